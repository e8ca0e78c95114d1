"""A home that an earlier Planscope wrote still opens, whole. If this fails, add a migration: don't freeze again."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.history.runs import Selection
from tests.store.freeze import DATABASES, EXAMPLE, FILES, QUESTION, REQUEST, TASK, fill, open_engine, thaw

FROZEN = sorted(Path(__file__).with_name("frozen").iterdir())
FIRST = ("graph", "tools", "workflows")  # The collections that every frozen home has.


@pytest.fixture(params=FROZEN, ids=lambda folder: folder.name)
def engine(request, home):
    thaw(request.param, home)
    return open_engine(home)


def test_its_collections_answer(engine):
    listed = [(c.name, c.kind, c.count, c.children) for c in engine.collections() if c.name in FIRST]
    assert listed == [("graph", "graph", 4, 0), ("tools", "tools", 2, 0), ("workflows", "workflows", 2, 2)]
    workflow = engine.catalogue.workflow("workflows", "ohio")
    assert (workflow.rating, workflow.owner) == (4.5, {"team": "Café"})
    steps = engine.workspace.index("workflows").children("ohio")
    assert [step.text for step in steps] == ["Gather the W-2 forms collect", "Submit the return"]
    assert engine.workspace.index("workflows").facets("state") == {"ohio": 1}
    assert [node.workflow_id for node in engine.plan(TASK).nodes] == ["ohio"]
    assert [match.id for match in engine.find(REQUEST).results] == ["quill"]
    assert engine.ask(QUESTION).value == 2
    assert engine.ask("what is the mean GR in well 1/2-3?").value == 60.25


@pytest.mark.parametrize("engine", FROZEN[1:], ids=lambda folder: folder.name, indirect=True)
def test_its_tables_examples_and_last_import_open(engine):
    assert engine.ask("total amount of orders of Åsa", "shop").value == 6.5
    assert engine.ask("how many orders in March 2024", "shop").value == 1
    assert [example.reading for example in engine.learning.examples("shop")] == [{"means": "order amount"}]
    plan = engine.plan(EXAMPLE, "priced")
    assert ([node.workflow_id for node in plan.nodes], plan.pricing.unit) == (["mow"], "USD")
    engine.catalogue.undo_import(engine.catalogue.last_import("priced"))
    assert engine.collection("priced").count == 1


def test_its_history_presets_and_feedback_open(engine):
    history = engine.history
    runs = history.runs.search(Selection())
    assert [(run.pipeline, run.query) for run in runs] == [("ask", QUESTION), ("find", REQUEST), ("plan", TASK)]
    answer, found, plan = (history.runs.open(run.id) for run in runs)
    assert (answer.value, found.results[0].id, plan.nodes[0].workflow_id, plan.options.tau) == (2, "quill", "ohio", 0.6)
    assert answer.trace and found.trace and plan.trace
    assert history.presets.values("workflows", "strict") == {"tau": 0.95}
    assert (history.presets.active("workflows").note, engine.plan(TASK).options.tau) == ("tuned on 2 labels", 0.6)
    counted, corrected, confirmed = history.feedback.all()
    assert (counted.label.value, confirmed.label.workflows) == (2, ("ohio",))
    assert (corrected.verdict, corrected.label.relevant, corrected.note) == (
        "corrected",
        ("slate",),
        "Slate has a trial",
    )


def test_it_takes_new_writes(engine, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text.replace("trip", "tour").replace("1/2-3", "1/2-4"), encoding="utf-8")
        engine.import_files(tmp_path / name)
    assert [collection.count for collection in engine.collections() if collection.name in FIRST] == [8, 2, 3]
    assert engine.history.runs.add(engine.plan(TASK)) == 4


def test_it_ends_up_with_the_tables_of_a_new_home(engine, home, tmp_path):
    """So a released migration can't be edited unnoticed."""

    def layout(path):
        with closing(sqlite3.connect(path)) as db:
            return {name: (sql or "").split() for name, sql in db.execute("SELECT name, sql FROM sqlite_master")}

    (new := tmp_path / "new").mkdir()
    fill(new)
    engine.import_files(new / "workflows.json", collection="other"), engine.history.runs.count(Selection())
    for name in DATABASES:
        assert layout(home / f"{name}.db") == layout(new / f"{name}.db")


def test_no_request_leaves_a_snapshot_open(engine, home):
    """One that was kept, in a memo for instance, would make the write-ahead log grow for ever."""
    results = engine.plan(TASK), engine.find(REQUEST), engine.ask(QUESTION)
    with closing(sqlite3.connect(home / "store.db", timeout=0, isolation_level=None)) as db:
        db.execute("UPDATE collections SET revision = revision + 1")
        busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not busy, [result.pipeline for result in results]
