import pytest

from tests.app_runner import html_of, opened
from tests.fakes import WordEmbedder
from tests.readers.files import flow, stored, upload

HOSTILE = "<img src=x onerror=alert(1)> ![a](http://x.test/a.png) $x$"


@pytest.fixture
def engine(make_engine, home):
    return make_engine(WordEmbedder(), home=home)


@pytest.fixture(autouse=True)
def flows(engine):
    records = [flow("child", parent_id="parent", steps=["Sign the form"]), flow("parent", title=HOSTILE)]
    engine.catalogue.import_paths([upload("a.json", records)])


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_workflow_shows_its_family_and_steps_as_plain_text(engine):
    with opened("catalogue", engine, record="child") as app:
        shown = html_of(app)
        assert not app.exception
        assert shown.index("&lt;img src=x") < shown.index("Sign the form")
        assert "<img" not in shown
        assert [button.label for button in app.button if "![a]" in button.label] == []


def test_an_edit_is_checked_then_saved(engine):
    with opened("catalogue", engine, record="child") as app:
        app.button(key="edit").click().run()
        labelled(app.text_input, "Download cost").set_value("-5")
        labelled(app.button, "Save").click().run()
        assert "negative" in app.error[0].value
        labelled(app.text_input, "Download cost").set_value("5")
        labelled(app.button, "Save").click().run()
        assert not app.exception
    assert stored(engine, "workflows")["child"] == flow(
        "child", parent_id="parent", steps=["Sign the form"], download_cost=5
    )


def test_two_editors_keep_each_others_changes_and_a_conflict_is_shown(engine):
    def change_elsewhere(**fields):
        engine.catalogue.save_workflow("workflows", stored(engine, "workflows")["child"] | fields)

    with opened("catalogue", engine, record="child") as app:
        app.button(key="edit").click().run()
        change_elsewhere(download_cost=7, year=2025)
        labelled(app.text_input, "Download cost").set_value("5")
        labelled(app.button, "Save").click().run()
        assert "download cost is now 7" in app.warning[0].value
        assert stored(engine, "workflows")["child"]["download_cost"] == 7
        labelled(app.button, "Save mine anyway").click().run()
    saved = stored(engine, "workflows")["child"]
    assert (saved["download_cost"], saved["year"]) == (5, 2025)


def test_a_record_and_then_the_last_collection_can_be_deleted(engine):
    with opened("catalogue", engine, record="child") as app:
        app.button(key="remove_child").click().run()
        assert set(stored(engine, "workflows")) == {"parent"}
        app.button(key="delete_workflows").click().run()
        assert (engine.collections(), len(app.exception), len(app.error)) == ([], 0, 0)


def test_a_guest_can_only_look(engine):
    with opened("catalogue", engine, address="0.0.0.0", record="child") as app:
        app.session_state["catalogue_editing"] = "workflows", "child"
        app.run()
        assert "Sign the form" in html_of(app)
        assert {button.key.partition("_")[0] for button in app.button} == {"record", "link"}
        assert (len(app.get("file_uploader")), len(app.get("download_button"))) == (0, 0)


def test_a_link_to_a_type_holds_however_many_it_has(engine):
    records = [flow("w2", task_type="tax"), flow("w4", task_type="tax"), flow("inn", task_type="travel")]
    engine.catalogue.import_paths([upload("b.json", records)])
    with opened("catalogue", engine, group="tax") as app:
        assert "2 workflows" in [caption.value for caption in app.caption]


@pytest.mark.parametrize(("rows", "said"), [(1, "Imported 1 order from"), (1000, "Imported 1,000 orders from")])
def test_an_import_counts_its_rows_in_good_english(engine, tmp_path, rows, said):
    (tmp_path / "orders.csv").write_text("order_id,amount\n" + "".join(f"{n},5\n" for n in range(rows)))
    assert engine.import_files(tmp_path / "orders.csv", collection="shop").summary.startswith(said)
