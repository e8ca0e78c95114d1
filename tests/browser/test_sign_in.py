"""Signing in and out through oidc-provider, an OpenID Certified server from npm."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.driver import settle, visit

pytestmark = [pytest.mark.browser, pytest.mark.install]

PACKAGE = "oidc-provider@9.13.3"
BRIEF_S = 25
SECRETS = """[auth]
redirect_uri = "{redirect}"
cookie_secret = "a long string that is only for this test"
client_id = "planscope"
client_secret = "only for this test"
server_metadata_url = "http://127.0.0.1:{port}/.well-known/openid-configuration"
client_kwargs = {{ prompt = "login" }}
"""


@pytest.fixture(scope="module")
def shared_dashboard(sample_home, tmp_path_factory):
    folder, port, provider_port = tmp_path_factory.mktemp("openid"), driver.free_port(), driver.free_port()
    redirect = f"http://127.0.0.1:{port}/oauth2callback"
    (folder / "secrets.toml").write_text(SECRETS.format(redirect=redirect, port=provider_port))
    script = shutil.copy(Path(__file__).parent / "openid/provider.mjs", folder)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, PACKAGE], check=True)
    command = ["node", script, str(provider_port), redirect, str(BRIEF_S)]
    settings = {
        "STREAMLIT_SECRETS_FILES": str(folder / "secrets.toml"),
        "PLANSCOPE_SHARED": "1",
        "PLANSCOPE_ALLOWED_USERS": "ana@example.com, brief@example.com, unverified@example.com",
    }
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert "listening\n" in provider.stdout
            with driver.serving(sample_home, port=port, **settings) as server:
                yield server
        finally:
            provider.kill()


def sign_in(page, address):
    page.get_by_role("button", name="Sign in").click()
    page.locator("[name=login]").fill(address)
    page.locator("[name=password]").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def sign_out(page):
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("button", name="Yes, sign me out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def may_teach(page, server):
    visit(page, server.url("find", request="like Zed"))
    expect(page.locator(".ps-tools").first).to_be_visible()
    return page.get_by_role("button", name="Correct it").is_visible()


def test_only_a_verified_address_on_the_list_is_trusted_and_only_until_it_signs_out(shared_dashboard, page):
    access = page.locator(".st-key-access")
    assert not may_teach(page, shared_dashboard)
    for address, why in [("bo@example.com", "is not on the list"), ("unverified@example.com", "no verified address")]:
        sign_in(page, address)
        expect(access).to_contain_text(why)
        assert not may_teach(page, shared_dashboard)
        sign_out(page)
    sign_in(page, "Ana@Example.com")
    expect(access).to_contain_text("Signed in as ana")
    assert may_teach(page, shared_dashboard)
    sign_out(page)
    assert not may_teach(page, shared_dashboard)


def test_an_expired_sign_in_ends_in_an_open_tab_and_after_a_reload(shared_dashboard, page, make_engine, sample_home):
    feedback = make_engine(home=sample_home).history.feedback
    before = feedback.all()
    assert not may_teach(page, shared_dashboard)  # The slow first request is made before the clock starts.
    sign_in(page, "brief@example.com")
    assert may_teach(page, shared_dashboard)
    page.wait_for_timeout(BRIEF_S * 1000)
    page.get_by_role("button", name="Yes, it's right").click()
    settle(page)
    expect(page.locator(".st-key-access")).to_contain_text("has expired")
    assert feedback.all() == before and not may_teach(page, shared_dashboard)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("[name=login]")).to_be_visible()
