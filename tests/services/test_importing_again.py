import json

import pytest

from core.errors import InputError
from core.history.visitor import Visitor
from core.readers.files.source import Choices
from core.records.example import Example
from core.retrieval.indexing import Update, apply_update
from core.services.reimport import Policy
from tests.fakes import WordEmbedder
from tests.readers.files import flow, stored, upload, zipped

HEAD = "Ref,Workflow,Description,Setup cost,Run cost\n"
FIRST = HEAD + "1,Pay,Pays a bill,2,10\n2,Hire,Hires a cook,3,20\n3,Fax,Sends a fax,4,30\n"
SECOND = HEAD + "1.0,Pay,Pays a bill,2,15\n2,Recruit,Hires a cook,3,20\n4,Mail,Sends a mail,5,40\n"


@pytest.fixture
def engine(make_engine, home):
    engine = make_engine(WordEmbedder(), home=home)
    load(engine, FIRST)
    return engine


def load(engine, text, collection="team", name="a.csv", choices=Choices(), **policy):  # noqa: B008
    return engine.catalogue.import_paths([upload(name, text)], collection, choices=choices, policy=Policy(**policy))


def edit(engine, id, collection="team", **fields):
    engine.catalogue.save_workflow(collection, engine.catalogue.record(collection, id).payload | fields)


def write(engine, update):
    apply_update(engine.workspace.store, engine.workspace.embedder, "team", "workflows", lambda index: update)


def undo(engine, collection="team"):
    return engine.catalogue.undo_import(engine.catalogue.last_import(collection))


def changes(listed):
    return [(one.id, one.field, one.stored, one.in_file) for one in listed]


def test_the_preview_lists_each_difference_and_stores_nothing(engine):
    edit(engine, "1", execution_cost="3,000")
    before = stored(engine, "team")
    found = engine.catalogue.preview(engine.catalogue.read([upload("a.csv", SECOND)]), "team").differences
    assert changes(found.fields) == [("2", "title", "Hire", "Recruit")]
    assert changes(found.edits) == [("1", "execution_cost", "3,000", "15")]
    assert ([one.id for one in found.new], [one.id for one in found.missing]) == (["4"], ["3"])
    assert stored(engine, "team") == before


def test_edits_stay_until_the_user_or_the_file_gives_them_up(engine):
    edit(engine, "1", execution_cost=99, tags=["mine"])
    edit(engine, "2", title="Recruit", download_cost=None)
    for text in (SECOND, SECOND + "\n", "Ref,Setup cost\n1,2\n", SECOND):
        load(engine, text)
    held = stored(engine, "team")
    assert (held["1"]["execution_cost"], held["1"]["tags"], held["2"].get("download_cost")) == (99, ["mine"], None)
    load(engine, FIRST)
    assert stored(engine, "team")["2"]["title"] == "Hire"  # The file had agreed with that edit.
    load(engine, SECOND, overwrite_edits=True)
    assert (stored(engine, "team")["1"]["execution_cost"], stored(engine, "team")["1"].get("tags")) == (15, None)
    assert b"edited" not in engine.catalogue.export("team")


def test_sync_is_undone_with_its_edits_and_examples(engine):
    edit(engine, "1", execution_cost=99)
    write(engine, Update(examples=[Example("settle up", ("1",)).document(), Example("beep", ("3",)).document()]))
    before = stored(engine, "team")
    report = load(engine, SECOND, sync=True, overwrite_edits=True, forget_examples=True)
    assert (report.removed, set(stored(engine, "team")), engine.collection("team").examples) == (1, {*"124"}, 0)
    assert load(engine, SECOND).replaced == 0  # An import that changes nothing is not the last import.
    undo(engine)
    assert (stored(engine, "team"), engine.collection("team").examples) == (before, 2)
    assert engine.catalogue.last_import("team") is None
    load(engine, SECOND, sync=True)
    assert (stored(engine, "team")["1"]["execution_cost"], engine.collection("team").examples) == (99, 2)


def test_undo_never_loses_a_later_edit(engine):
    load(engine, SECOND)
    edit(engine, "3", title="Telex")
    undo(engine)
    assert stored(engine, "team")["3"]["title"] == "Telex"
    load(engine, SECOND)
    edit(engine, "4", title="Post")
    with pytest.raises(InputError, match="4 changed after it"):
        undo(engine)


def test_undoing_a_first_import_removes_the_collection_once_and_not_for_a_guest(engine):
    last = engine.catalogue.last_import()
    with pytest.raises(InputError):
        engine.for_visitor(Visitor("guest", trusted=False), None).catalogue.undo_import(last)
    engine.catalogue.undo_import(last)
    assert engine.collections() == []
    load(engine, SECOND)
    with pytest.raises(InputError, match="no longer the last import"):
        engine.catalogue.undo_import(last)


def test_sync_spares_what_could_not_be_read(engine):
    with pytest.raises(InputError, match="rows that were skipped"):
        load(engine, SECOND + "3,Fax,Sends a fax,4,lots\n", choices=Choices(skip_bad_rows=True), sync=True)
    with pytest.raises(InputError, match="only a few fields"):
        load(engine, "Ref,Price\n1,5\n", sync=True)
    load(engine, zipped({f"{id}.json": [flow(id)] for id in "abc"}), "files", "old.zip")
    load(engine, zipped({"a.json": [flow("a")], "b.json": "[{"}), "files", "new.zip", sync=True)
    assert set(stored(engine, "files")) == {"a", "b"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "Ref,Price\n1.0,5\n2,\n9,1\n"),
        ("p.csv", "Workflow,Run cost\npay,5\nNothing,1\n"),
        ("p.json", [{"workflow_id": 1, "execution_cost": 5}, {"workflow_id": 9, "execution_cost": 1}]),
    ],
)
def test_a_list_of_prices_updates_only_those(engine, name, text):
    expected = stored(engine, "team")
    expected["1"]["execution_cost"] = 5
    report = load(engine, text, name=name)
    assert (stored(engine, "team"), len(report.skipped), report.differences.missing) == (expected, 1, ())
    with pytest.raises(InputError, match="can only update workflows that are stored"):
        engine.catalogue.import_paths([upload(name, text)], "fresh", kind="workflows")


def test_a_mended_title_keeps_its_id(engine):
    text = "Workflow,Description\nPay,Pays a bill\n{},Predicts the sales\n"
    load(engine, text.format("Forcast"), "plain")
    reports = [load(engine, text.format("Forecast") + end, "plain") for end in ("", "\n")]
    assert [(one.added, one.replaced) for one in reports] == [(0, 1), (0, 0)]
    assert stored(engine, "plain")["forcast"]["title"] == "Forecast"


def test_an_id_that_an_earlier_release_stored_with_its_point_is_still_updated(engine):
    edit_of_old = engine.catalogue.workflow("team", "3").model_copy(update={"workflow_id": "7.0"})
    write(engine, Update([edit_of_old.document()]))
    assert load(engine, HEAD + "7.0,Fax,Sends a fax,4,31\n").replaced == 1


def test_the_matching_collection_is_offered(engine):
    def match(text):
        return engine.catalogue.matching([upload("copy (2).csv", text)])

    assert [match(SECOND), match("Ref,Price\n1,5\n2,6\n")] == ["team", "team"]
    assert [match(HEAD + "1,Bake,Bakes,1,1\n2,Brew,Brews,1,1\n"), match("")] == [None, None]
    assert load(engine, SECOND, None).matches == "team"


def test_a_collection_has_one_unit_which_its_plans_and_exports_carry(engine):
    dollars = FIRST.replace("cost", "cost ($)")
    with pytest.raises(InputError, match=r"in USD, but those of 'team'.*in tokens"):
        load(engine, HEAD + "9,Bake,Bakes,$1,$1\n")
    with pytest.raises(InputError, match="other one is in tokens"):
        load(engine, "Ref,Run cost\n1,$1\n2,$1\n3,$1\n")
    assert load(engine, dollars).cost_unit == "USD"
    assert "collection holds: USD" in load(engine, HEAD + "9,Bake,Bakes,1,1\n").notes[-1]
    with pytest.raises(InputError, match="in EUR"):
        edit(engine, "1", execution_cost="€5")
    pricing = engine.plan("Pay a bill", "team", tau=0, min_match=0).pricing
    assert (pricing.total_cost_tokens, pricing.unit) == (12, "USD")
    for format in ("csv", "json"):
        load(engine, engine.catalogue.export("team", format), format, f"x.{format}")
        assert stored(engine, format) == stored(engine, "team")
    load(engine, FIRST, choices=Choices(unit="Credit"), sync=True)
    assert engine.catalogue.cost_unit("team") == "credits"


def test_one_price_prices_workflows_that_had_none(engine):
    load(engine, [flow("a"), flow("b")], "api", "a.json")
    load(engine, "id,Price (EUR)\na,2\n", "api")
    assert stored(engine, "api") == {"a": flow("a", download_cost=0, execution_cost=2, cost_unit="EUR"), "b": flow("b")}


def test_the_command_line_advises_flags_syncs_and_undoes(planscope, tmp_path):
    (path := tmp_path / "a.csv").write_text(FIRST + "5,Bad,Bad,1,lots\n")
    assert "--skip-bad-rows" in planscope("import", path, "-c", "team").err
    assert planscope("import", path, "-c", "team", "--skip-bad-rows").code == 0
    path.write_text(SECOND)
    assert "Fax (3)" in planscope("import", path, "-c", "team", "--preview").out
    assert json.loads(planscope("import", path, "-c", "team", "--sync", "--json").out)["removed"] == 1
    assert [planscope("import", "--undo").code for _ in range(2)] == [0, 1]
    assert "Fax" in planscope("export", "team").out


def api(summary, title="Shop"):
    paths = {f"/{id}": {"get": {"operationId": id, "summary": f"{summary} the {id}"}} for id in ("pets", "toys")}
    return {"openapi": "3.0.0", "info": {"title": title}, "paths": paths}


@pytest.mark.parametrize("sync", [False, True])
def test_prices_stay_when_records_that_state_none_come_again(engine, sync):
    load(engine, api("List"), "api", "api.json")
    priced = load(engine, "id,Price (USD)\npets,2\ntoys,3\n", "api")
    assert "cost_unit" not in {one.field for one in priced.differences.fields}
    before = stored(engine, "api")
    report = load(engine, api("List"), "api", "api.json", sync=sync)
    assert (report.unchanged, stored(engine, "api")) == (2, before)
    assert "stored prices stay" in report.notes[-1]
    load(engine, api("List all"), "api", "api.json", sync=sync)
    pets = stored(engine, "api")["pets"]
    assert (pets["title"], pets["execution_cost"], pets["cost_unit"]) == ("List all the pets", 2, "USD")
    load(engine, api("List all", "Store"), "api", "store.json", sync=sync)
    assert "execution_cost" not in stored(engine, "api")["store:pets"]


def test_an_empty_price_takes_a_sync_to_clear_and_never_changes_its_unit(engine):
    load(engine, FIRST.replace("cost", "cost ($)"))
    emptied = FIRST.replace("2,10", ",")
    assert load(engine, emptied).replaced == 0
    with pytest.raises(InputError, match="such as '1', are in USD"):
        load(engine, emptied.replace("cost", "cost (EUR)"))
    found = load(engine, emptied, sync=True).differences
    assert changes(found.fields) == [("1", "download_cost", "2", ""), ("1", "execution_cost", "10", "")]


def test_a_price_edited_in_the_app_is_still_an_edit_after_a_file_with_none(engine):
    edit(engine, "1", execution_cost=99)
    load(engine, "Ref,Workflow,Description\n1,Pay,Pays a bill\n")
    assert (stored(engine, "team")["1"]["download_cost"], stored(engine, "team")["1"]["execution_cost"]) == (2, 99)
    assert changes(load(engine, FIRST).differences.edits) == [("1", "execution_cost", "99", "10")]


def test_undo_is_offered_only_if_it_would_work(planscope, make_engine, tmp_path, home):
    def said(text, collection="team"):
        (path := tmp_path / "a.csv").write_text(text)
        ran = planscope("import", path, "-c", collection)
        assert ran.code == 0
        return ran.out + ran.err

    said(FIRST)
    assert "--undo" in said(SECOND)
    for file in home.glob("imports.db*"):
        file.unlink()
    (home / "imports.db").write_bytes(b"damaged" * 100)
    for text in (said(FIRST), said(FIRST, "other")):
        assert ("can't be undone" in text, "--undo" in text) == (True, False)
    assert make_engine(home=home).catalogue.last_import("team") is None
    assert "imports.db is damaged" in planscope("import", "--undo").err
