"""Set up `.venv` and use it, on any system: `python start.py [run | test | install EXTRA...]`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(extra: str) -> None:
    """`extra` is "app" for none. Nothing is done while the requirements are as they were."""
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    stamp = ENVIRONMENT / f".has-{extra}"
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        package = "." if extra == "app" else f".[{extra}]"
        print(f"Installing {package} into .venv", flush=True)
        python("-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", package)
        stamp.touch()


def python(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT, env=os.environ | {"PYTHONUTF8": "1"}):
        sys.exit(status)


def main(verb: str = "run", *extras: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Planscope needs Python 3.11 or later: try `make PYTHON=python3.12`, or `py -3.12 start.py`.")
    if verb == "run":
        install("app")
        python("-c", "from core.cli import main; main()")
    elif verb == "test":
        install("test")
        python("-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "loadfile")
    elif verb == "install":
        for extra in extras:
            install(extra)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
