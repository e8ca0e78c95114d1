"""Workflows whose ids come from their names, in one import or over several."""

import pytest

from tests.readers.files import flow, records, stored, upload
from tests.readers.workflows.test_functions import tool
from tests.readers.workflows.test_openapi import api, operation

WEB = [tool("search", "Search the web."), tool("fetch", "Fetch a page.")]
DOCS = [tool("search", "Search our manuals."), tool("edit", "Edit a manual.")]


@pytest.fixture
def load(engine):
    def load(*files):
        engine.catalogue.import_paths([upload(*file) for file in files], "all")
        return {id: record["description"] for id, record in stored(engine, "all").items() if "search" in id}

    return load


def test_two_sources_keep_their_namesakes_and_find_them_again(load):
    both = {"search": "Search the web.", "docs:search": "Search our manuals."}
    assert load(("web.json", WEB), ("docs.json", DOCS)) == both
    assert load(("docs.json", DOCS), ("web.json", WEB)) == both
    assert load(("docs.json", [tool("search", "Find it."), DOCS[1]])) == both | {"docs:search": "Find it."}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("tools.json", WEB), ("tools.json", DOCS)),
        (("a.csv", "Title,Description\nSearch,The web\n"), ("b.csv", "Title,Description\nSearch,Our manuals\n")),
        (("a.json", [flow("search")]), ("search.md", "# Search\nLook in the manuals.")),
        (
            ("a.json", api({"/a": {"get": operation("search")}})),
            ("a.json", api({"/b": {"get": operation("search")}}, "B")),
        ),
    ],
)
def test_a_later_import_does_not_replace_another_sources_namesake(load, first, second):
    before = load(first)
    after = load(second)
    assert len(after) == 2
    assert before.items() < after.items()
    assert load(second) == after


def test_a_renamed_file_is_the_same_source(engine, load):
    load(("web.json", WEB))
    assert engine.catalogue.import_paths([upload("web (1).json", WEB)], "all").unchanged == 2


def test_a_list_with_only_titles_and_descriptions_imports():
    listed = [{"Title": "File a return", "description": "Taxes."}, {"title": "File a return", "description": "Goods."}]
    assert [one["workflow_id"] for one in records("a.json", listed)] == ["file_a_return", "file_a_return_2"]


def test_a_record_keeps_its_source_file_through_an_export(engine, load):
    load(("web.json", WEB), ("mine.json", [flow("a")]))
    engine.catalogue.import_paths([("all.csv", engine.catalogue.export("all", "csv"))], "copy")
    assert [one.source_file for one in engine.catalogue.workflows("copy")] == ["mine.json", "web.json", "web.json"]
    assert stored(engine, "copy") == stored(engine, "all")
