import pytest

from core.paths import SAMPLE_DATA
from tests.fakes import WordEmbedder


@pytest.fixture
def wordy(make_engine, home):
    return make_engine(WordEmbedder(512), home=home)


@pytest.fixture(scope="session")
def sample(make_engine, tmp_path_factory):
    """The sample workflows, with the real model."""
    engine = make_engine(home=tmp_path_factory.mktemp("sample"))
    engine.import_files(SAMPLE_DATA / "workflows.json")
    return engine
