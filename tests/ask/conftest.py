import pytest

from core.paths import SAMPLE_DATA
from tests.fakes import WordEmbedder
from tests.readers.graph.files import LIBRARY


@pytest.fixture
def engine(make_engine, home):
    return make_engine(WordEmbedder(), home=home)


@pytest.fixture
def load(engine, tmp_path):
    """Import files, given as {name: text}, and get a function that asks about them."""

    def load(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content)
        engine.import_files(*(tmp_path / name for name in files), collection="graph")
        return engine.ask

    return load


@pytest.fixture(scope="session")
def graphs(make_engine, tmp_path_factory):
    """An engine with the sample graph, and a library of books in the collection "library". Tests don't change it."""
    folder = tmp_path_factory.mktemp("library")
    for name, content in LIBRARY.items():
        (folder / name).write_text(content)
    engine = make_engine(WordEmbedder(), home=tmp_path_factory.mktemp("graphs"))
    engine.import_files(SAMPLE_DATA / "graph.jsonl", collection="graph")
    engine.import_files(folder, collection="library")
    return engine
