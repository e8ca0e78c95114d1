from core.paths import SAMPLE_DATA
from tests.store.fixtures import *  # noqa: F403


def test_every_store_finds_the_same_tools(make_engine, store_settings, finder):
    engine = make_engine(**store_settings)
    engine.import_files(SAMPLE_DATA / "tools.jsonl")
    for request in ("like Cursor but cheaper", "MIT vector database"):
        assert [m.id for m in engine.find(request).results] == [m.id for m in finder.find(request).results]
