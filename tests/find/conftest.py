import pytest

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
