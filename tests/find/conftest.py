from datetime import date

import pytest

from core.find.parser.intent import read_intent
from core.paths import SAMPLE_DATA


@pytest.fixture(scope="session")
def tools_home(make_engine, tmp_path_factory):
    home = tmp_path_factory.mktemp("tools")
    make_engine(home=home).import_files(SAMPLE_DATA / "tools.jsonl")
    return home


@pytest.fixture(scope="session")
def finder(make_engine, tools_home):
    """An engine on the sample tools, which no test may change."""
    return make_engine(home=tools_home)


@pytest.fixture(scope="session")
def inventory(finder):
    return finder.tools.inventory(finder.workspace.index("tools"))[0]


@pytest.fixture(scope="session")
def read(finder):
    """A request's intent among the sample tools, on a fixed day."""
    search = finder.tools._local_search("", None)
    return lambda text: read_intent(text, search.inventory, date(2026, 12, 25), (), search.meanings)
