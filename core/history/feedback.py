"""What people said of a run. Each verdict is a labelled query, and stays when its run expires."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, cast

from core.evaluation.labels import LABEL_TYPES, AskLabel, FindLabel, Label, PlanLabel, named_ids
from core.evaluation.metrics import edges_of, workflows_of
from core.evaluation.scoring import outcome
from core.history.conditions import conditions_key
from core.history.database import timestamp
from core.history.visitor import Visitor
from core.limits import checked_query
from core.results import Frozen, Pipeline, Result
from core.store.database import Database
from core.text import keyword

if TYPE_CHECKING:
    from core.find.types import Found
    from core.plan.types import Plan

Verdict = Literal["right", "corrected"]


class FeedbackEntry(Frozen):
    """`given` is what the run gave: its `outcome`, the `candidates` that it scored, and its `options`.

    `conditions` are the filters and edits that the verdict holds under. With any, it is no label for the bare request.
    """

    run_id: int
    created: datetime
    pipeline: Pipeline
    collection: str
    verdict: Verdict
    note: str
    label: Label
    given: dict[str, Any]
    conditions: dict[str, Any]

    def was_given_on(self, result: Result) -> bool:
        """Whether this result of the same request has the outcome, and the order, that the verdict was about."""
        shown = json.loads(json.dumps(_what_was_given(result)))
        return all(self.given.get(part, shown[part]) == shown[part] for part in ("outcome", "edges"))

    def training_example(self) -> dict[str, Any]:
        """A line of a label file, with each scored candidate marked as a positive or a negative."""
        wanted = named_ids(self.label)
        return {
            **self.label.model_dump(mode="json"),
            **self.model_dump(mode="json", include={"created", "pipeline", "collection", "verdict", "note"}),
            **({"conditions": self.conditions} if self.conditions else {}),
            "given": self.given["outcome"],
            "candidates": [each | {"positive": each["id"] in wanted} for each in self.given["candidates"]],
        }


class Feedback:
    """Only trusted visitors give or read it, since it feeds the labels that settings are tuned on."""

    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database = database
        self._visitor = visitor

    def confirm(self, run_id: int, result: Result, note: str = "") -> FeedbackEntry:
        """`run_id` must be this very result's. Surfaces go through `Lab`, which sees to that."""
        return self._add(run_id, result, "right", label_of(run_id, result), note)

    def correct(self, run_id: int, result: Result, label: Label, note: str = "") -> FeedbackEntry:
        return self._add(run_id, result, "corrected", label, note)

    def withdraw(self, run_id: int) -> bool:
        """Whether there was any to withdraw."""
        self._visitor.must_be_trusted("change feedback")
        with self._database.write() as db:
            db.execute("PRAGMA secure_delete = ON")
            return db.execute("DELETE FROM feedback WHERE run_id = ?", [run_id]).rowcount > 0

    def of(self, run_id: int) -> FeedbackEntry | None:
        return next(iter(self._select("run_id = ?", run_id)), None)

    def standing(self, result: Result) -> FeedbackEntry | None:
        """The newest verdict on this request under these conditions, whichever result it was given on."""
        same = "collection = ? AND conditions = ? AND keyword(json_extract(label, '$.query')) = ?"
        request = result.provenance.collection, conditions_key(result), keyword(result.query)
        return next(iter(self._select(same, *request)), None)

    def all(self, collection: str | None = None) -> list[FeedbackEntry]:
        """Newest first."""
        return self._select("collection = coalesce(?, collection)", collection)

    def _add(self, run_id: int, result: Result, verdict: Verdict, label: Label, note: str) -> FeedbackEntry:
        self._visitor.must_be_trusted("give feedback")
        note = checked_query(note) if note.strip() else ""
        given = json.dumps(_what_was_given(result))
        source = [result.pipeline, result.provenance.collection]
        row = [run_id, timestamp(), self._visitor.id, *source, verdict, note, label.model_dump_json(), given]
        with self._database.write() as db:
            insert = "INSERT OR REPLACE INTO feedback VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            db.execute(insert, [*row, conditions_key(result)])
        return self._select("run_id = ?", run_id)[0]

    def _select(self, condition: str, *values: object) -> list[FeedbackEntry]:
        self._visitor.must_be_trusted("read feedback")
        columns = ", ".join(FeedbackEntry.model_fields)
        query = f"SELECT {columns} FROM feedback WHERE {condition} ORDER BY created DESC, run_id DESC"
        with self._database.read() as db:
            db.create_function("keyword", 1, keyword, deterministic=True)
            rows = [dict(zip(FeedbackEntry.model_fields, row, strict=True)) for row in db.execute(query, values)]
        for row in rows:
            row.update(label=LABEL_TYPES[row["pipeline"]].model_validate_json(row["label"]))
            row.update(given=json.loads(row["given"]), conditions=json.loads(row["conditions"]))
        return [FeedbackEntry(**row) for row in rows]


def label_of(run_id: int, result: Result) -> Label:
    """The label that the result meets exactly."""
    id = f"run-{run_id}"
    if result.pipeline == "plan":
        plan = cast("Plan", result)
        return PlanLabel(id=id, query=result.query, workflows=workflows_of(plan), edges=edges_of(plan))
    if result.pipeline == "find":
        return FindLabel(id=id, query=result.query, relevant=tuple(m.id for m in cast("Found", result).results))
    return AskLabel(id=id, query=result.query, value=outcome(result))


def _what_was_given(result: Result) -> dict[str, Any]:
    return {
        "outcome": outcome(result),
        "edges": edges_of(cast("Plan", result)) if result.pipeline == "plan" else (),
        "candidates": _candidates(result),
        **result.model_dump(mode="json", include={"options"}),
    }


def _candidates(result: Result) -> list[dict[str, Any]]:
    if result.pipeline == "find":
        return [match.model_dump(include={"id", "rank", "score", "signals"}) for match in cast("Found", result).results]
    if result.pipeline == "ask":
        return []
    plan = cast("Plan", result)
    judged = [(plan.query, plan.broad), *((part.subtask.text, part.candidates) for part in plan.parts)]
    return [
        {"id": each.workflow_id, "text": text, "rank": each.hit.rank, "score": each.score}
        for text, candidates in judged
        for each in candidates
        if each.score is not None
    ]
