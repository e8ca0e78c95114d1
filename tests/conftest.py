import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from core import cli
from core.engine import Engine
from core.retrieval.embedders import OnnxEmbedder
from core.settings import Settings
from tests.claude_server import ClaudeServer

ROOT = Path(__file__).resolve().parent.parent

# These stage kills, full disks and memory caps with calls that only POSIX has.
collect_ignore = ["readers/test_any_input.py", "commands/test_faults.py", "store/test_interruptions.py"] * (
    os.name == "nt"
)

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_settings(tmp_path_factory):
    """No test reads the user's keys or `.env`, or writes to the user's data folder."""
    aliases = {field.validation_alias for field in Settings.model_fields.values()}
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            ours = name.startswith(("PLANSCOPE_", "ANTHROPIC_")) and not name.startswith("PLANSCOPE_TEST_")
            if name in aliases or (ours and name != "PLANSCOPE_EMBEDDING_PATH"):
                patch.delenv(name)
        patch.setenv("PLANSCOPE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANSCOPE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def make_engine():
    """`Engine(**settings)`, but with the real model loaded once for all tests, or with the `embedder` given."""
    model = OnnxEmbedder(folder=Settings().embedding_path)

    def make(embedder=model, **settings):
        engine = Engine(**settings)
        engine.workspace.embedder = embedder
        return engine

    return make


@pytest.fixture
def engine(make_engine, home):
    return make_engine(home=home)


@pytest.fixture
def claude():
    """A scripted server. `make_engine(**claude.settings)` talks to it."""
    server = ClaudeServer()
    yield server
    server.close()


@pytest.fixture(scope="session")
def shared():
    """The benchmark data, for tests marked `shared`."""
    return ROOT.parent / "shared"


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def planscope(monkeypatch, capsys):
    """Run the command in this process: `planscope("plan", "…", "--json")`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["planscope", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return Ran(stopped.value.code, *capsys.readouterr())

    return run
