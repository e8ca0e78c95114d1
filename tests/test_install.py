"""The package as a user gets it: in an empty environment, away from the checkout."""

import json
import os
import socket
import subprocess
import sys
import time
import venv
import zipfile

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    """A URL of the files as they stand, committed or not."""
    repository = tmp_path_factory.mktemp("source") / "planscope.git"
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, "commit", "--quiet", "--no-verify", "--message", "Snapshot"], cwd=ROOT, check=True)
    return f"git+{repository.as_uri()}"


def test_the_wheel_puts_only_planscope_and_core_at_the_top(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"core", "planscope.py"}
    assert "core/_bundle/.streamlit/config.toml" in names


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_serves_the_dashboard_and_plans(origin, request, tmp_path):
    from tests.browser.driver import chromium, new_page, visit

    venv.create(tmp_path / "env", with_pip=True)
    bin, source = tmp_path / "env" / "bin", request.getfixturevalue(origin)
    install = [bin / "pip", "install", "--quiet", "--no-compile", "--constraint", ROOT / "constraints.txt", source]
    subprocess.run(install, check=True)
    assert not list((tmp_path / "env").glob("lib/*/site-packages/torch"))

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    server = subprocess.Popen([bin / "planscope"], cwd=tmp_path, env=os.environ | settings)
    try:
        deadline = time.monotonic() + 300
        while server.poll() is None and time.monotonic() < deadline:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        with chromium() as browser:
            visit(page := new_page(browser), f"http://127.0.0.1:{port}/")
            page.get_by_role("textbox").first.fill("Forecast our sales, then analyze customer churn")
            page.keyboard.press("Enter")
            page.get_by_text("Two workflows together score").first.wait_for()
    finally:
        server.kill()
        server.wait()

    ran = subprocess.run([bin / "planscope", "plan", "Forecast our sales", "--json"], cwd=tmp_path, capture_output=True)
    assert [node["workflow_id"] for node in json.loads(ran.stdout)["nodes"]] == ["sales_forecast"]
