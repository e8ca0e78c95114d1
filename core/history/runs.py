"""Submitted requests, each with its whole result, so that it reopens as it was whatever has changed since."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Any, NamedTuple

from core.errors import InputError, StoreError
from core.history.conditions import conditions_key
from core.history.database import timestamp
from core.history.visitor import Visitor
from core.limits import checked_query
from core.records.example import example_id
from core.results import Frozen, Pipeline, Result
from core.store.database import Database
from core.text import fold, keyword

TOTAL = "whole request"
_RESULT_TYPES = {
    "plan": ("core.plan.types", "Plan"),
    "find": ("core.find.types", "Found"),
    "ask": ("core.ask.types", "Answer"),
}
_JOINED = "runs LEFT JOIN (SELECT run_id, verdict FROM feedback) ON run_id = id"
# A request waits once, however often and in whatever letter case it was sent, and not at all when it has a label.
_WAITING = """confidence < ? AND NOT dismissed AND verdict IS NULL
    AND id IN (SELECT max(id) FROM runs GROUP BY collection, keyword(query), conditions)
    AND (collection, keyword(query), conditions)
        NOT IN (SELECT collection, keyword(json_extract(label, '$.query')), conditions FROM feedback)"""
_LONGEST_DAYS = 365_000  # Further back than this overflows a date.


class Run(Frozen):
    """What a list shows of a run. `verdict` is its feedback's, and `origin` the surface that it came from."""

    id: int
    created: datetime
    pipeline: Pipeline
    collection: str
    revision: int
    reasoner: str
    query: str
    answer: str
    confidence: float
    elapsed_ms: float
    tokens: int
    verdict: str | None
    origin: str


class StageTime(NamedTuple):
    """Over the `runs` that had the stage."""

    pipeline: str
    stage: str
    runs: int
    median_ms: float
    p95_ms: float


@dataclass(frozen=True)
class Selection:
    """Which runs. Every word of `text` must be in the request or the answer; `waiting` keeps the review queue.

    `among` keeps the runs of those collections.
    """

    text: str = ""
    pipeline: str | None = None
    collection: str | None = None
    among: tuple[str, ...] | None = None
    ids: tuple[int, ...] | None = None
    waiting: bool = False


class Runs:
    """The runs that one visitor may see: a guest finds only their own, by any method."""

    def __init__(self, database: Database, visitor: Visitor, keep_days: int, review_below: float) -> None:
        self._database = database
        self._visitor = visitor
        self._keep_days = min(keep_days, _LONGEST_DAYS)
        self._review_below = review_below

    def add(self, result: Result, origin: str = "") -> int:
        """Store a result as the visitor's, and return its run's number. Expired runs and overrides go."""
        row = {
            "created": timestamp(),
            "owner": self._visitor.id,
            "origin": origin,
            "conditions": conditions_key(result),
            "pipeline": result.pipeline,
            "collection": result.provenance.collection,
            "revision": result.provenance.collection_revision,
            "reasoner": result.provenance.reasoner,
            "query": result.query,
            "answer": result.answer,
            "confidence": result.confidence,
            "elapsed_ms": result.elapsed_ms,
            "tokens": result.usage.tokens,
            "searched": fold(f"{result.query}\n{result.answer}"),
            "stages": json.dumps(stage_times(result)),
            "result": zlib.compress(result.model_dump_json().encode()),
        }
        with self._database.write(durable=False) as db:
            db.execute("DELETE FROM runs WHERE created < ?", [self._oldest()])
            db.execute("DELETE FROM overrides WHERE created < ?", [self._oldest()])
            insert = f"INSERT INTO runs ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING id"
            return int(db.execute(insert, list(row.values())).fetchall()[0][0])

    def search(self, selection: Selection, limit: int = -1) -> list[Run]:
        """Newest first."""
        rows = self._select(", ".join(Run.model_fields), selection, limit)
        return [Run(**dict(zip(Run.model_fields, row, strict=True))) for row in rows]

    def ids(self, selection: Selection) -> list[int]:
        return [id for (id,) in self._select("id", selection)]

    def count(self, selection: Selection) -> int:
        return int(self._select("count(*)", selection)[0][0])

    def collections(self) -> list[str]:
        return sorted(name for (name,) in self._select("DISTINCT collection", Selection()))

    def stages(self, selection: Selection) -> Iterator[tuple[str, dict[str, float]]]:
        """Each run's pipeline and `stage_times`."""
        return ((pipeline, json.loads(ms)) for pipeline, ms in self._select("pipeline, stages", selection))

    def open(self, id: int) -> Result:
        rows = self._select("pipeline, result", Selection(ids=(id,)))
        if not rows:
            raise InputError(f"There is no run {id} in your history. It may have been deleted, or have expired.")
        try:
            module, name = _RESULT_TYPES[rows[0][0]]
            kind: type[Result] = getattr(import_module(module), name)
            return kind.model_validate_json(zlib.decompress(rows[0][1])).model_copy(update={"run_id": id})
        except (KeyError, ValueError, zlib.error):
            raise StoreError(f"Run {id} is damaged, or was stored by a newer Planscope.") from None

    def delete(self, selection: Selection) -> int:
        """Return how many were deleted. Their feedback stays. The router's overrides of their requests go."""
        self._visitor.must_be_trusted("delete runs")
        rows = self._select("id, query", selection)
        with self._database.write() as db:
            db.execute("PRAGMA secure_delete = ON")
            db.executemany("DELETE FROM runs WHERE id = ?", [(id,) for id, _ in rows])
            db.executemany("DELETE FROM overrides WHERE id = ?", [(example_id(query),) for _, query in rows])
            if rows or selection == Selection():  # An empty history keeps no request, not even one that had no run.
                db.execute("DELETE FROM overrides WHERE NOT EXISTS (SELECT 1 FROM runs)")
        return len(rows)

    def dismiss(self, ids: Sequence[int], dismissed: bool = True) -> None:
        """Take runs out of the review queue with no verdict, or put them back."""
        self._visitor.must_be_trusted("review runs")
        with self._database.write() as db:
            db.executemany("UPDATE runs SET dismissed = ? WHERE id = ?", [(dismissed, id) for id in ids])

    def _oldest(self) -> str:
        return timestamp(self._keep_days) if self._keep_days else ""

    def _select(self, columns: str, selection: Selection, limit: int = -1) -> list[Any]:
        words = fold(checked_query(selection.text)).split() if selection.text.strip() else []
        tests: dict[str, object] = {
            "created >= ?": self._oldest(),
            "owner = ?": None if self._visitor.trusted else self._visitor.id,
            "pipeline = ?": selection.pipeline,
            "collection = ?": selection.collection,
            "collection IN (SELECT value FROM json_each(?))": _as_json(selection.among),
            "id IN (SELECT value FROM json_each(?))": _as_json(selection.ids),
            "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(searched, value))": json.dumps(words),
            _WAITING: self._review_below if selection.waiting else None,
        }
        tests = {test: value for test, value in tests.items() if value is not None}
        query = f"SELECT {columns} FROM {_JOINED} WHERE {' AND '.join(tests)} ORDER BY id DESC LIMIT ?"
        with self._database.read() as db:
            db.create_function("keyword", 1, keyword, deterministic=True)
            return db.execute(query, [*tests.values(), limit]).fetchall()


def _as_json(values: Sequence[object] | None) -> str | None:
    return None if values is None else json.dumps(values)


def stage_times(result: Result) -> dict[str, float]:
    """Milliseconds by stage name, summed over a run. A stage inside one of its own name is not counted twice."""
    times = {TOTAL: result.elapsed_ms}
    around: list[str] = []
    for span in result.trace:
        del around[span.depth :]
        if span.name not in around:
            times[span.name] = times.get(span.name, 0) + span.duration_ms
        around.append(span.name)
    return times
