"""The pins have wheels for every system and Python that the README names."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.install

_PINS = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
VARYING = {line.partition("==")[0] for line in _PINS if "; " in line}
# uv's name for the system, pip's names for its wheels, the oldest macOS, and the oldest and newest Python.
SYSTEMS = {
    "windows": ("x86_64-pc-windows-msvc", ["win_amd64"], "", ["3.11", "3.14"]),
    "intel-mac": ("x86_64-apple-darwin", ["macosx_13_0_x86_64"], "13.0", ["3.11", "3.13"]),
    "apple-mac-13": ("aarch64-apple-darwin", ["macosx_13_0_arm64"], "13.0", ["3.11", "3.13"]),
    "apple-mac-14": ("aarch64-apple-darwin", ["macosx_14_0_arm64"], "14.0", ["3.14"]),
    "linux": (
        "x86_64-manylinux_2_28",
        ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(5, 29))],
        "",
        ["3.11", "3.14"],
    ),
}


@pytest.mark.parametrize(("system", "python"), [(name, python) for name, own in SYSTEMS.items() for python in own[3]])
def test_the_pins_download(system, python, tmp_path):
    """pip reads markers for the machine that it runs on, so uv resolves. pip then fetches the pins that vary."""
    target, platforms, macos, _ = SYSTEMS[system]
    resolve = ["uv", "pip", "compile", ROOT / "pyproject.toml", "--constraint", ROOT / "constraints.txt"]
    listed = run([*resolve, "--extra", "test", "--python-platform", target], python, macos)
    pins = [line for line in listed.splitlines() if line.partition("==")[0] in VARYING]
    flags = [f"--platform={platform}" for platform in platforms]
    run(["pip", "download", "--no-deps", "--dest", tmp_path, *flags, *pins], python, macos)
    assert {wheel.name.partition("-")[0] for wheel in tmp_path.glob("*.whl")} == VARYING


def run(command, python, macos):
    ran = subprocess.run(
        [sys.executable, "-m", *command, "--only-binary", ":all:", "--python-version", python],
        env=os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {}),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout
