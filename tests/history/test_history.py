import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from core.errors import InputError, StoreError
from core.history.database import timestamp
from core.history.overrides import Override, Overrides
from core.history.runs import Selection, stage_times
from core.history.visitor import OWNER, Visitor
from core.readers.files.source import Source
from core.trace import Span
from tests.evaluation.data import WORKFLOWS

GUEST = Visitor("guest-1", trusted=False)
ALL = Selection()
BOTH = "File my taxes and plan a trip"


@pytest.fixture
def plan(stocked):
    return stocked.plan(BOTH)


@pytest.fixture
def history(stocked):
    return stocked.history


def edit(home, statement, *values):
    with closing(sqlite3.connect(home / "history.db")) as db, db:
        db.execute(statement, values)


def ids(history, selection=ALL):
    return [run.id for run in history.runs.search(selection)]


def test_a_run_reopens_as_it_was_after_its_collection_has_gone(stocked, plan, make_engine, home):
    id = stocked.history.runs.add(plan)
    stocked.workspace.store.delete("workflows")
    assert make_engine(home=home).history.runs.open(id) == plan.model_copy(update={"run_id": id})


def test_search_takes_words_in_any_order_case_or_accent_and_no_operators(history, plan):
    first, second = (
        history.runs.add(plan.model_copy(update={"query": q, "answer": ""})) for q in ("Café crème", "5% off")
    )
    assert ids(history, Selection("CREME cafe")) == [first]
    assert ids(history, Selection("%")) == [second]
    assert ids(history, Selection("' OR 1=1 --")) == ids(history, Selection(pipeline="ask")) == []


def test_a_guest_reads_only_their_own_runs_and_changes_nothing(stocked, history, plan):
    guest = stocked.for_visitor(GUEST, "test")
    owners, own = history.runs.add(plan), guest.plan(BOTH).run_id
    assert ids(history) == [own, owners]
    history = guest.history
    assert ids(history) == [own]
    assert len(history.export(ALL, "jsonl").splitlines()) == 1
    assert {row.runs for row in history.percentiles(ALL)} == {1}
    with pytest.raises(InputError, match=f"no run {owners}"):
        history.runs.open(owners)
    for action in (
        lambda: history.runs.delete(ALL),
        lambda: history.runs.dismiss([own]),
        lambda: history.feedback.confirm(own, plan),
        lambda: history.feedback.withdraw(own),
        lambda: history.training_examples(None),
        lambda: guest.lab.correct(plan, {"workflows": []}, ""),
        lambda: history.presets.save("workflows", "mine", {}, ""),
        lambda: history.presets.use("workflows", "none"),
        lambda: history.presets.delete("workflows", None),
    ):
        with pytest.raises(InputError, match="can't"):
            action()


def test_old_runs_expire_but_their_feedback_stays(history, plan, home, make_engine):
    old = history.runs.add(plan)
    history.feedback.confirm(old, plan)
    edit(home, "UPDATE runs SET created = ?", timestamp(days_ago=91))
    for_ever = make_engine(home=home, history_days=0).history
    assert (ids(history), ids(for_ever)) == ([], [old])
    new = history.runs.add(plan)
    assert ids(for_ever) == [new] != [old]
    assert history.feedback.of(old).label.query == BOTH


def test_deleting_takes_only_the_selection(history, plan):
    first, second = history.runs.add(plan), history.runs.add(plan)
    assert history.runs.delete(Selection(ids=())) == 0
    assert history.runs.delete(Selection(ids=(second, 10**30))) == 1
    assert ids(history) == [first]


def test_the_routers_overrides_go_with_their_runs(stocked, history, plan, home):
    overrides = Overrides(stocked.workspace.history_database, OWNER)
    for query in ("old", BOTH.upper(), "never run"):
        overrides.add(Override(query, "tools", 0.1))
    edit(home, "UPDATE overrides SET created = ? WHERE query = 'old'", timestamp(days_ago=91))
    first, _ = history.runs.add(plan), history.runs.add(plan.model_copy(update={"query": "other"}))
    assert [one.query for one in overrides.all()] == [BOTH.upper(), "never run"]
    history.runs.delete(Selection(ids=(first,)))
    assert [one.query for one in overrides.all()] == ["never run"]
    history.runs.delete(ALL)
    assert overrides.all() == ()


def test_a_doubtful_request_waits_once_until_it_is_labelled_or_dismissed(history, plan):
    doubtful, waiting = plan.model_copy(update={"confidence": 0.3}), Selection(waiting=True)
    history.runs.add(plan.model_copy(update={"confidence": 0.6, "query": "sure"}))
    first, again = history.runs.add(doubtful), history.runs.add(doubtful.model_copy(update={"query": BOTH.upper()}))
    assert ids(history, waiting) == [again]
    history.feedback.confirm(first, doubtful)
    assert ids(history, waiting) == []
    history.feedback.withdraw(first)
    assert ids(history, waiting) == [again]
    history.runs.dismiss([again])
    assert ids(history, waiting) == []


def test_a_correction_is_a_label_that_overrides_the_file(stocked, history, plan, labels):
    stocked.lab.confirm(plan)
    stocked.lab.correct(plan, {"workflows": ["Plan a trip", "invoice"], "edges": [("trip", "invoice")]})
    merged = labels.corrected_by(stocked.lab.feedback_labels("workflows")).labels
    assert len(merged) == len(labels.labels)
    assert (merged[-1].query, merged[-1].workflows, merged[-1].edges) == (
        BOTH,
        ("trip", "invoice"),
        (("trip", "invoice"),),
    )
    with pytest.raises(InputError, match="no workflow 'nope'"):
        stocked.lab.correct(plan, {"workflows": ["nope"]})


def test_feedback_that_names_a_removed_workflow_is_left_out_with_a_notice(stocked, history, plan, tmp_path):
    stocked.lab.correct(plan, {"workflows": ["resume"]})
    stocked.workspace.store.delete("workflows")
    (tmp_path / "fewer.json").write_text(json.dumps(WORKFLOWS[:2]))
    stocked.import_files(tmp_path / "fewer.json")
    feedback = stocked.lab.feedback_labels("workflows")
    assert (feedback.labels, len(feedback.notices)) == ((), 1)


def test_training_examples_mark_candidates_and_read_back_as_labels(stocked, history, plan):
    stocked.lab.correct(plan, {"workflows": ["trip"]}, "No taxes this year")
    data = history.training_examples()
    example = json.loads(data)
    assert {(c["id"], c["positive"]) for c in example["candidates"]} >= {("trip", True), ("taxes", False)}
    assert (example["verdict"], example["note"]) == ("corrected", "No taxes this year")
    read_back = stocked.lab.read_labels(Source("a.jsonl", data), "workflows")
    assert read_back.labels == stocked.lab.feedback_labels("workflows").labels


def test_a_verdict_after_a_slider_move_gets_a_run_of_its_own(stocked, history):
    stored = stocked.for_visitor(OWNER, "test").plan(BOTH)
    first, moved = stocked.lab.confirm(stored), stocked.plan(BOTH, epsilon=1)
    assert not history.feedback.standing(moved).was_given_on(moved)
    second = stocked.lab.confirm(moved)
    assert history.runs.open(second.run_id).options.epsilon == second.given["options"]["epsilon"] == 1
    assert history.feedback.of(stored.run_id) == first
    assert history.feedback.standing(moved).was_given_on(moved)
    stocked.lab.withdraw(second.run_id)
    assert stocked.lab.feedback_labels("workflows").labels == (first.label,)


@pytest.mark.parametrize("conditions", [{"edits": {"banned": ["trip"]}}, {"filters": {"min_rating": 5.0}}])
def test_a_verdict_under_conditions_never_labels_the_bare_request(stocked, history, plan, conditions):
    bare, narrowed = stocked.lab.confirm(plan), stocked.lab.confirm(stocked.plan(BOTH, **conditions))
    assert (bare.conditions, narrowed.conditions) == ({}, conditions)
    assert history.feedback.standing(plan) == bare
    exported = stocked.lab.read_labels(Source("a.jsonl", history.training_examples()), "workflows")
    for labels in (stocked.lab.feedback_labels("workflows"), exported):
        assert labels.labels == (bare.label,)
        assert "under a filter or an edit" in labels.notices[0]


def test_a_deleted_collections_runs_leave_the_review_queue(stocked, history, plan):
    id = history.runs.add(plan.model_copy(update={"confidence": 0.3}))
    assert ids(history, history.review_queue()) == [id]
    stocked.catalogue.delete("workflows")
    assert (ids(history, history.review_queue()), ids(history)) == ([], [id])


def test_a_label_file_is_kept_and_never_written_over(history, make_engine, home):
    names = [history.label_sheets.add("workflows", "mine.csv", data) for data in (b"a", b"b", b"a")]
    assert names == ["mine.csv", "mine (2).csv", "mine.csv"]
    assert make_engine(home=home).history.label_sheets.open("workflows", "mine.csv").data == b"a"


def test_a_comparison_marks_what_changed(with_claude):
    left, right = with_claude.plan(BOTH), with_claude.plan(BOTH, epsilon=0.9)
    facts = {fact.name: fact for fact in with_claude.history.compare(left, right)}
    assert (facts["ε"][2:], facts["Plan"][2:]) == (("0.1", "0.9"), ("composite", "direct"))
    assert not facts["τ_good"].changed
    assert [facts["taxes"].right, facts["trip"].right].count(None) == 1


def test_percentiles_sum_a_stage_within_a_run_but_not_within_itself(history, plan):
    def traced(ms):
        spans = (Span("refine", 0, 0, ms), Span("refine", 0, 1, 1000), Span("refine", 0, 0, ms))
        return plan.model_copy(update={"trace": spans})

    assert stage_times(traced(2))["refine"] == 4
    for ms in range(21):
        history.runs.add(traced(ms))
    assert ("plan", "refine", 21, 20, 38) in history.percentiles(ALL)


def test_exports_hold_the_trace_and_no_formula(history, plan):
    history.runs.add(plan.model_copy(update={"query": "=1+1"}))
    assert json.loads(history.export(ALL, "jsonl"))["trace"][0]["name"] == plan.trace[0].name
    (row,) = csv.DictReader(io.StringIO(history.export(ALL, "csv").decode("utf-8-sig")))
    assert (row["query"], json.loads(row["options"])["tau"]) == ("'=1+1", 0.85)


def test_a_damaged_run_gives_a_message(history, plan, home):
    id = history.runs.add(plan)
    edit(home, "UPDATE runs SET result = x'00'")
    with pytest.raises(StoreError, match="damaged"):
        history.runs.open(id)


def test_presets_are_by_collection_with_one_in_use(engine, home, make_engine):
    presets, elsewhere = engine.history.presets, make_engine(home=home).history.presets
    assert presets.values("a") == {}
    assert not home.exists()
    presets.save("a", "First", {"tau": 0.1})
    presets.save("a", "second", {"tau": 0.2})
    assert [elsewhere.values("a"), elsewhere.values("A", "first")] == [{"tau": 0.2}, {"tau": 0.1}]
    assert elsewhere.values("b") == elsewhere.values("a", "None") == {}
    presets.use("a", "FIRST")
    assert elsewhere.values("a") == {"tau": 0.1}
    presets.delete("a", "first")
    assert elsewhere.values("a") == {}
    with pytest.raises(InputError, match="Its presets are: second"):
        presets.values("a", "first")
    with pytest.raises(InputError, match="other than 'none'"):
        presets.save("a", " None ", {})
