import json
import shutil

import pytest

from tests.mcp.helpers import TOOLS, WORKFLOWS


@pytest.fixture(scope="session")
def _stocked_home(make_engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    engine = make_engine(home=folder / "home")
    files = {
        "workflows.json": json.dumps(WORKFLOWS),
        "tools.jsonl": "\n".join(map(json.dumps, TOOLS)),
        "graph.csv": "city,people\nOslo,709\nBergen,291\nBodø,53\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        engine.import_files(folder / name, collection=name.partition(".")[0])
    return folder / "home"


@pytest.fixture
def stocked_home(_stocked_home, home):
    return shutil.copytree(_stocked_home, home)


@pytest.fixture
def engine(make_engine, stocked_home):
    return make_engine(home=stocked_home)
