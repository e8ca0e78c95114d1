import pytest

from tests.fakes import WordEmbedder


@pytest.fixture
def engine(make_engine, home):
    """These tests are about files and collections, so the embedder is a quick stand-in."""
    return make_engine(WordEmbedder(), home=home)
