"""A labelled set on one version of a collection, with one reasoner: evaluate it, sweep it, tune on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar, cast

from core.errors import InputError
from core.evaluation.labels import Label, PlanLabel
from core.evaluation.scoring import Evaluation, Scored, score, summarise
from core.evaluation.sweep import Rectangles, Surface, Sweep
from core.evaluation.tuning import Objective, Setting, Tuning, tune, variants
from core.memo import Memo
from core.plan.types import DecisionMap, Plan, Region
from core.results import Result

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
Options = dict[str, Any]
Work = Literal["evaluate", "sweep", "tune"]
NOTICES_SHOWN = 3


@dataclass
class Budget:
    """The model calls that a whole study may make. It starts at none, so nothing is spent unasked."""

    per_request: int
    cap: int = 0
    calls: int = 0
    tokens: int = 0

    @property
    def left(self) -> int:
        return max(self.cap - self.calls, 0)

    @staticmethod
    def suggested_cap(estimate: int) -> int:
        """A rehearsal stands the local reasoner in for the model, whose answers may open more branches."""
        return estimate * 2

    def allow(self, calls: int) -> None:
        """Up to this many more, in place of whatever was left."""
        self.cap = self.calls + calls

    def spend(self, calls: int, tokens: int) -> None:
        self.calls += calls
        self.tokens += tokens


class _Row(NamedTuple):
    scored: Scored
    notices: tuple[str, ...]
    region: Region | None

    def holds(self, options: Options) -> bool:
        return self.region is None or self.region.holds(options["tau"], options["epsilon"])


class Study:
    """`run` and `map` take a query, `max_calls` and options. Only a study of plans has `map`, and can sweep or tune.

    `in_use` gives the options that the collection's plans start from now.

    Recent results are kept until the budget's cap changes.
    """

    def __init__(
        self,
        labels: Sequence[Label],
        run: Callable[..., Result],
        map: Callable[..., DecisionMap] | None,
        budget: Budget,
        in_use: Callable[[], Options],
    ) -> None:
        self.labels = labels
        self.budget = budget
        self._first_ms: dict[int, float] = {}
        self._run, self._map = run, map
        self._in_use = in_use
        self._kept = Memo(capacity=12)

    def evaluate(self, options: Options, progress: Progress | None = None) -> Evaluation:
        """After a move of τ_good or ε, only the queries whose run it changes are run again."""
        known: dict[Label, _Row] = self._keep("rows", _whole_plane(options), dict)
        stale = [label for label in self.labels if label not in known or not known[label].holds(options)]
        for label in _each(stale, "Evaluating", progress):
            result = self._run(label.query, max_calls=min(self.budget.per_request, self.budget.left), **options)
            self.budget.spend(result.usage.calls, result.usage.tokens)
            scored = replace(score(label, result), elapsed_ms=self._unshortened_ms(result))
            known[label] = _Row(scored, result.notices, result.region if isinstance(result, Plan) else None)
        rows = [known[label] for label in self.labels]
        notices = Counter(notice for row in rows for notice in row.notices)
        return summarise([row.scored for row in rows], self._counted(notices))

    def sweep(self, options: Options, progress: Progress | None = None) -> Sweep:
        def make() -> Sweep:
            _, (queries,), notices = self._explore([options], "Mapping τ_good × ε", progress)
            return Sweep.of(queries, notices)

        return self._keep("sweep", _whole_plane(options), make)

    def tune(
        self,
        options: Options,
        objective: Objective = "exact",
        max_price: float | None = None,
        progress: Progress | None = None,
    ) -> Tuning:
        """Search τ_good, ε, the minimum match and the dense weight. The gain is over the options in use."""
        if max_price is not None and not 0 <= max_price < float("inf"):
            raise InputError("A price cap is a number, 0 or more.")
        in_use = self._in_use()
        start = self._setting(in_use)
        tried = self._variants(options | start._asdict())
        queries, columns, notices = self._explore([*tried.values(), in_use], "Trying settings", progress)
        *searched, before = map(Surface, columns)
        surfaces = dict(zip(tried, searched, strict=True))
        return replace(tune(surfaces, queries, start, objective, max_price, before), notices=notices)

    def estimate(self, work: Work, options: Options, progress: Progress | None = None) -> int:
        """About how many model calls the work still needs, from a rehearsal that makes none."""

        def first_need(query: str, tried: Iterable[Options]) -> int:
            return next(filter(None, (self._mapper()(query, max_calls=0, **each).calls_needed for each in tried)), 0)

        def needed(query: str) -> int:
            if work == "evaluate":
                return self._run(query, max_calls=0, **options).usage.denied_calls
            if work == "sweep":
                return first_need(query, [options])
            # Variants share most of their calls, so one from each end of the range stands for them all.
            tried = list(self._variants(options).values())
            return (low := first_need(query, tried)) and low + first_need(query, reversed(tried))

        def make() -> int:
            return sum(needed(label.query) for label in _each(self.labels, "Estimating model calls", progress))

        rehearsed = options if work == "evaluate" else _whole_plane(options)
        return self._keep(f"estimate {work} after {self.budget.calls}", rehearsed, make)

    def _explore(
        self, tried: Sequence[Options], work: str, progress: Progress | None
    ) -> tuple[list[str], list[tuple[Rectangles, ...]], tuple[str, ...]]:
        """The queries that could be mapped in full, and their cells under each of `tried`.

        One query meets all the options in turn, so that its evidence is still in the memo however large the set.
        """
        queries, rows, notices = [], [], Counter[str]()
        for label in _each(self.labels, work, progress):
            planes = []
            for options in tried:
                planes.append(plane := self._mapper()(label.query, max_calls=self.budget.left, **options))
                self.budget.spend(plane.calls_made, plane.tokens)
                if plane.calls_needed:
                    notices["Left out, because the cap on model calls was reached."] += 1
                    break
            else:
                queries.append(label.query)
                rows.append([Rectangles.score(cast(PlanLabel, label), plane) for plane in planes])
                notices.update({notice for plane in planes for notice in plane.notices})
        if not rows:
            raise InputError("The cap on model calls was reached before any query was explored. Allow more calls.")
        return queries, list(zip(*rows, strict=True)), self._counted(notices)

    def _mapper(self) -> Callable[..., DecisionMap]:
        if self._map is None:
            raise InputError("Only a collection of workflows has thresholds to tune.")
        return self._map

    def _setting(self, options: Options) -> Setting:
        self._mapper()
        return Setting(*(options[name] for name in Setting._fields))

    def _variants(self, options: Options) -> dict[tuple[float, float], Options]:
        pairs = variants(self._setting(options))
        return {(match, weight): options | {"min_match": match, "dense_weight": weight} for match, weight in pairs}

    def _unshortened_ms(self, result: Result) -> float:
        """The run's time with each stage as slow as when this study first saw it. A replay would flatter a setting."""
        spans = [span for span in reversed(result.trace) if span.depth == 0]  # Of repeats, the first did the work.
        stages = {hash((result.query, s.name, repr(s.inputs))): s.duration_ms for s in spans}
        return result.elapsed_ms + sum(self._first_ms.setdefault(stage, ms) - ms for stage, ms in stages.items())

    def _keep(self, work: str, options: Options, make: Callable[[], T]) -> T:
        return self._kept.one((work, self.budget.cap), frozenset(options.items()), make)[0]

    def _counted(self, notices: Counter[str]) -> tuple[str, ...]:
        common = notices.most_common(NOTICES_SHOWN)
        return tuple(f"{number:,} of {len(self.labels):,} queries: {notice}" for notice, number in common)


def _whole_plane(options: Options) -> Options:
    return {name: value for name, value in options.items() if name not in ("tau", "epsilon")}


def _each(labels: Sequence[Label], work: str, progress: Progress | None) -> Iterator[Label]:
    for done, label in enumerate(labels, 1):
        yield label
        if progress:
            progress(work, done, len(labels))
