"""What verdicts and picks teach, and what Tuning may see of it."""

import json
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from core.evaluation.labels import LabelSet, PlanLabel
from core.history.visitor import OWNER, Visitor
from core.plan import pipeline
from core.records.example import Example
from tests.fakes import WordEmbedder
from tests.pages import scene

TASK = "Something sweet"


@pytest.fixture
def engine(make_engine, home, tmp_path):
    engine = make_engine(WordEmbedder(), home=home, reasoner="local").for_visitor(OWNER, "test")
    scene.stock(engine, tmp_path)
    return engine


def taught(engine):
    return [(example.query, example.records, example.source) for example in engine.examples()]


def correct(engine, *workflows, task=TASK, **options):
    return engine.lab.correct(engine.plan(task, **options), {"workflows": list(workflows)})


def test_a_correction_is_learned_with_its_order_and_an_empty_one_is_a_refusal(engine):
    engine.lab.correct(engine.plan(TASK), {"workflows": ["cake", "coffee"], "edges": [["cake", "coffee"]]})
    correct(engine, task="Bake a brick")
    assert engine.examples() == [
        Example(TASK, ("cake", "coffee"), (("cake", "coffee"),), "feedback"),
        Example("Bake a brick", source="feedback"),
    ]


@pytest.mark.parametrize(
    "options", [{"filters": {"task_type": "drinks"}}, {"edits": {"banned": ["cake"]}}, {"implied_steps": False}]
)
def test_a_verdict_or_pick_under_a_filter_or_what_if_teaches_nothing(engine, options):
    correct(engine, **options)
    engine.lab.confirm(engine.plan("Bake a cake", **options))
    pick = engine.teaching.pick(engine.plan(TASK, **options), "coffee")
    assert (taught(engine), engine.lab.unlearned_feedback("workflows")) == ([], [])
    assert (pick.taught, pick.edits.pinned) == (None, ("coffee",))


def test_withdrawn_verdicts_give_back_what_they_replaced_in_any_order(engine):
    engine.learning.teach("workflows", [Example(TASK, ("cafe",))])
    first, second, third = (correct(engine, id).run_id for id in ("cake", "coffee", "cake"))
    engine.lab.withdraw(second)
    engine.lab.withdraw(third)
    assert taught(engine) == [(TASK, ("cake",), "feedback")]
    engine.lab.withdraw(first)
    assert taught(engine) == [(TASK, ("cafe",), "file")]


def test_a_pick_plans_with_the_workflow_and_teaches_only_for_the_owner(engine):
    guest = engine.for_visitor(Visitor("guest", trusted=False), "test")
    for who, examples in ((guest, []), (engine, [(TASK, ("cake",), "suggestion")])):
        pick = who.teaching.pick(who.plan(TASK), "cake")
        assert "cake" in [node.workflow_id for node in who.plan(TASK, edits=pick.edits).nodes]
        assert taught(engine) == examples


def test_the_last_releases_feedback_is_offered_and_not_applied(engine, home):
    correct(engine, "cake")
    correct(engine, task="Bake a cake", filters={"task_type": "drinks"})
    engine.withdraw_examples(TASK)
    with closing(sqlite3.connect(home / "history.db")) as db, db:  # As format 1 held them.
        db.execute("UPDATE feedback SET conditions = '{}', given = json_remove(given, '$.options', '$.edges')")
    engine.plan(TASK)
    assert (taught(engine), [entry.label.query for entry in engine.lab.unlearned_feedback("workflows")]) == ([], [TASK])
    assert engine.lab.learn_feedback("workflows").added == 1
    assert (taught(engine), engine.lab.unlearned_feedback("workflows")) == ([(TASK, ("cake",), "feedback")], [])


@pytest.fixture
def seen(monkeypatch):
    """Each query that is planned or mapped, with the examples that it could see."""
    runs, gather = [], pipeline.gather

    def watch(context, *rest, **more):
        runs.append({example.query for example in context.searcher.examples.items})
        return gather(context, *rest, **more)

    monkeypatch.setattr(pipeline, "gather", watch)
    monkeypatch.setattr("core.plan.decision_map.gather", watch)
    return runs


def test_tuning_never_scores_a_query_with_its_own_example(engine, seen):
    engine.learning.teach("workflows", [Example(TASK, ("cake",)), Example("A hot drink", ("coffee",))])
    labels = LabelSet("labels", (PlanLabel(id="1", query=" something SWEET", workflows=("cake",)),))
    study, options = engine.lab.study(labels, "workflows"), engine.lab.options("workflows")
    study.evaluate(options)
    study.sweep(options)
    assert len(seen) >= 2
    assert all(examples == {"A hot drink"} for examples in seen)


def test_the_learning_curve_adds_examples_to_those_before(engine, seen):
    engine.learning.teach("workflows", [Example(f"Cake number {n}", ("cake",)) for n in range(16)])
    labels = LabelSet("labels", (PlanLabel(id="1", query="Brew coffee", workflows=("coffee",)),))
    curve = engine.lab.learning_curve(labels, "workflows", engine.lab.options("workflows"))
    assert [point.examples for point in curve] == list(map(len, seen)) == [0, 2, 4, 8, 16]
    assert all(before < after for before, after in pairwise(seen))


def test_the_workflows_that_go_wrong_need_examples_most(engine):
    engine.learning.teach("workflows", [Example(f"Host party {n}", ("cafe",)) for n in range(5)])
    labels = LabelSet("labels", (PlanLabel(id="1", query="Zzz", workflows=("coffee",)),))
    evaluation = engine.lab.study(labels, "workflows").evaluate(engine.lab.options("workflows"))
    assert engine.lab.needs("workflows", evaluation) == [("coffee", 0, 1, 0), ("cake", 0, 0, 0)]


def test_the_listed_examples_are_a_label_file_that_teaches_the_same(engine, tmp_path):
    examples = [
        Example(TASK, ("cake", "coffee"), (("cake", "coffee"),), "model"),
        Example("Bake a brick", source="feedback"),
        Example("Łódź", reading={"route": True}),
    ]
    engine.learning.teach("workflows", [*examples, Example("Host a party", ("cafe",))])
    engine.catalogue.remove("workflows", ["cafe"])
    (path := tmp_path / "examples.jsonl").write_bytes(engine.learning.export("workflows"))
    scene.stock(engine, tmp_path, collection="other")
    engine.learn(path, "other")
    assert engine.examples("other") == examples
    assert json.loads(path.read_text().splitlines()[0])["workflows"] == ["cake", "coffee"]
