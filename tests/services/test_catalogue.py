import json
import subprocess
import sys
from unittest.mock import patch

import pytest

from core.errors import InputError
from core.records.workflow import Workflow
from core.services.catalogue import Catalogue
from core.services.editing import edited, free_form_yaml, step_rows
from tests.fakes import WordEmbedder
from tests.readers.files import flow, stored, upload, zipped

TOOL = {"id": "t", "name": "Tool", "description": "Edits code.", "license": "MIT"}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(upload(name, content)[1])
        return path

    return write


def test_an_import_replaces_by_id_and_embeds_only_new_text(engine, write):
    engine.import_files(write("a.json", [flow("a", steps=["x", "y"]), flow("b")]))
    report = engine.import_files(write("a.json", [flow("a", steps=["x"]), flow("b"), flow("c")]))
    assert (report.added, report.replaced, report.unchanged, report.embedded, report.total) == (1, 1, 1, 1, 3)
    (collection,) = engine.collections()
    assert (collection.name, collection.children) == ("workflows", 1)
    assert engine.import_files(write("a.json", [flow("b")])).embedded == 0
    assert engine.collections() == [collection]


def test_a_preview_tells_what_an_import_does_and_stores_nothing(engine, write):
    engine.import_files(write("a.json", [flow("a"), flow("b")]))
    before, texts = engine.collections(), len(engine.workspace.embedder.texts)
    draft = engine.catalogue.read([write("b.json", [flow("a", year=2025), flow("b"), flow("c")])])
    preview = engine.catalogue.preview(draft)
    assert (engine.collections(), len(engine.workspace.embedder.texts)) == (before, texts)
    assert preview == engine.catalogue.store(draft).model_copy(
        update={"version": None, "embedded": 0, "undoable": False}
    )


def test_unchanged_files_are_not_parsed_again_until_anything_changes(engine, write):
    path = write("a.json", [flow("a"), flow("b")])
    engine.import_files(path)
    with patch.object(Catalogue, "read", autospec=True, side_effect=Catalogue.read) as read:
        again = engine.import_files(path)
        assert (again.added, again.unchanged, again.stored, read.call_count) == (0, 2, True, 0)
        engine.catalogue.save_workflow("workflows", flow("a", year=2025))
        assert (engine.import_files(path).unchanged, read.call_count) == (2, 1)  # The edit stays.
        assert engine.import_files(write("a.json", [flow("a"), flow("c")])).added == 1
        engine.catalogue.delete("workflows")
        assert engine.import_files(path).added == 2


@pytest.mark.parametrize("bad", ["{", [flow("c", download_cost=-1)], [flow("b")], [TOOL]])
def test_a_bad_named_file_changes_nothing(engine, write, bad):
    engine.import_files(write("a.json", [flow("a")]))
    before = engine.collections()
    with pytest.raises(InputError, match=r"bad\.json"):
        engine.import_files(write("good.json", [flow("b")]), write("bad.json", bad))
    assert engine.collections() == before


def test_a_folder_skips_and_reports_bad_files(engine, write, tmp_path):
    files = {"a.json": [flow("a")], "b/again.json": [flow("a"), flow("z")], "c.json": "{", "tools.json": [TOOL]}
    litter = {".git/x.json": [flow("hidden")], "~$a.xlsx": "lock"}
    packed = {"d.zip": zipped({"../../d.json": [flow("d")], "__MACOSX/._d.json": "x", "in.zip": zipped({})})}
    for name, content in (files | litter | packed).items():
        write(name, content)
    folder = tmp_path / "files"
    report = engine.import_files(folder, folder / "a.json", collection="Mixed Bag")
    assert set(stored(engine, "mixed-bag")) == {"a", "d"}
    reasons = [skipped.reason for skipped in report.skipped]
    expected = ["duplicate id 'a'", "cut off", "a zip inside a zip", "holds tools, not workflows"]
    assert all(words in reason for words, reason in zip(expected, reasons, strict=True))
    assert list(tmp_path.parent.glob("**/d.json")) == []


def test_nothing_to_import_says_why(engine, write, tmp_path):
    with pytest.raises(InputError, match=r"(?s)every file was skipped.*a\.json: line 1"):
        engine.import_files(write("a.json", "{").parent)
    with pytest.raises(InputError, match=r"missing\.json: No such file"):
        engine.import_files(tmp_path / "missing.json")


@pytest.mark.parametrize("name", ["../up", "a/b", "", ".", "a" * 65])
def test_a_collections_name_is_never_a_path(engine, write, name):
    catalogue = engine.catalogue
    for action in (
        lambda name: engine.import_files(write("a.json", [flow("a")]), collection=name),
        catalogue.delete,
        catalogue.export,
    ):
        with pytest.raises(InputError, match="can't name a collection"):
            action(name)
    assert engine.collections() == []


def test_an_uploads_name_is_never_a_path(engine, write):
    on_disk = write("a.json", [flow("on_disk")])
    engine.catalogue.import_paths([upload(str(on_disk), [flow("uploaded")])])
    assert set(stored(engine, "workflows")) == {"uploaded"}
    assert engine.catalogue.suggest_name("../../Workflows.json") == "workflows-2"


def test_samples_come_once_and_never_back(engine, make_engine, home, write):
    engine.import_files(write("mine.json", [TOOL]))
    engine.catalogue.ensure_samples()
    counts = {collection.name: collection.count for collection in engine.collections()}
    assert (counts["tools"], counts["workflows"] >= 60, "graph" in counts) == (1, True, True)
    engine.catalogue.delete("workflows")
    later = make_engine(WordEmbedder(), home=home)
    later.catalogue.ensure_samples()
    assert [collection.name for collection in later.collections()] == ["graph", "tools"]


def test_browsing_searches_filters_and_pages(engine, write):
    flows = [flow("ohio_tax", task_type="tax_filing"), flow("utah_tax", task_type="tax_filing"), flow("trip")]
    engine.import_files(write("a.json", flows))

    def found(**options):
        return [record.id for record in engine.catalogue.browse("workflows", **options).records]

    assert found(limit=1, offset=1) == ["trip"]
    assert found(search="utah")[0] == "utah_tax"
    assert found(search="ohi") == ["ohio_tax"]
    assert found(group="Tax filing") == ["ohio_tax", "utah_tax"]
    assert engine.catalogue.facets("workflows", "task_type") == {"tax filing": 2}


def test_a_family_follows_links_from_either_end_and_survives_a_cycle(engine, write):
    flows = [flow("top", child_ids=["mid", "gone"]), flow("mid"), flow("low", parent_id="mid")]
    engine.import_files(write("a.json", [*flows, flow("x", parent_id="y"), flow("y", parent_id="x")]))

    def shape(branch):
        return {branch.id if branch.workflow else f"{branch.id}?": [shape(child) for child in branch.children]}

    assert shape(engine.catalogue.family("workflows", "low")) == {"top": [{"mid": [{"low": []}]}, {"gone?": []}]}
    assert shape(engine.catalogue.family("workflows", "x")) == {"y": [{"x": []}]}


def test_an_edit_keeps_what_the_editor_does_not_show(engine, write):
    steps = [{"step": 1, "thought": "Open", "check": {"a": 1}}, {"step": 2, "thought": "Shut"}, "Leave"]
    engine.import_files(write("a.json", [flow("a", steps=steps, depth=1, owner="NO")]))
    old = engine.catalogue.workflow("workflows", "a")
    rows, yaml = step_rows(old), free_form_yaml(old)
    assert Workflow.model_validate(edited(old, {}, rows, yaml)) == old
    rows = [rows[0] | {"number": 2.5, "text": "Open wide"}, rows[1], {"text": "Wave", "action": "wave"}]
    engine.catalogue.save_workflow("workflows", edited(old, {"download_cost": "0"}, rows, yaml))
    steps = [
        {"step": 1, "thought": "Shut"},
        {"step": 2, "thought": "Open wide", "check": {"a": 1}},
        {"thought": "Wave", "action": "wave"},
    ]
    assert stored(engine, "workflows") == {"a": flow("a", steps=steps, depth=1, owner="NO", download_cost=0)}


def test_saving_a_removed_workflow_does_not_bring_it_back(engine, write):
    engine.import_files(write("a.json", [flow("a"), flow("b")]))
    engine.catalogue.remove("workflows", ["a"])
    with pytest.raises(InputError, match="has no record 'a'"):
        engine.catalogue.save_workflow("workflows", flow("a"))
    engine.catalogue.remove("workflows", ["b"])
    assert engine.catalogue.browse("workflows", "b").total == 0


def test_the_commands_from_import_to_delete(planscope, write, tmp_path):
    sheet = write("a.csv", "Title;Blurb\n[red]Tax\x1b[2J;Files it\n")
    preview = planscope("import", sheet, "--map", "Blurb=description", "--preview")
    assert ("Would import 1 workflow" in preview.out, "[red]Tax" in preview.out, "\x1b" in preview.out) == (
        True,
        True,
        False,
    )
    assert planscope("collections", "--json").out == ""
    assert (
        json.loads(planscope("import", sheet, "--map", "Blurb=description", "-c", "mine", "--json").out)["added"] == 1
    )
    assert json.loads(planscope("collections", "--json").out)["count"] == 1
    assert planscope("export", "mine", "-o", tmp_path / "out.yaml").code == 0
    assert "1 unchanged" in planscope("import", tmp_path / "out.yaml", "-c", "mine").out
    refused = planscope("delete", "mine")
    assert (refused.code, "--yes" in refused.err) == (1, True)
    assert planscope("delete", "mine", "--yes").code == 0
    assert "no collections" in planscope("collections").out


def test_a_preview_loads_nothing_heavy(write):
    script = "import sys; from core import cli\ntry: cli.main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, "import", write("a.json", [flow("a")]), "--preview", "--json"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "core.readers.draft" in loaded
    assert loaded.isdisjoint({"onnxruntime", "streamlit", "pandas", "plotly", "openpyxl", "networkx", "lasio", "yaml"})
