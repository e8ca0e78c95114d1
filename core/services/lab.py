"""Labelled queries: read them, evaluate and tune on them, and save presets and corrections."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from core.charts.words import count
from core.errors import InputError, PlanscopeError
from core.evaluation import learning_curve as curves
from core.evaluation.labels import LabelSet, named_ids
from core.evaluation.names import Names
from core.evaluation.savings import Saving, savings
from core.evaluation.scoring import Evaluation
from core.evaluation.study import Budget, Options, Progress, Study
from core.evaluation.tuning import Tuning
from core.history.feedback import FeedbackEntry
from core.history.presets import NO_PRESET
from core.memo import Memo
from core.paths import SAMPLE_DATA
from core.plan.types import DecisionMap, Plan, PlanOptions
from core.readers import labels as label_files
from core.readers.examples import label_of
from core.readers.files.source import Source
from core.results import Pipeline, Result
from core.services.generating import Generating
from core.services.history import History
from core.services.learning import Learned
from core.services.plans import PlanService
from core.services.teaching import Teaching
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection, Kind
from core.text import keyword

PIPELINES: dict[Kind, Pipeline] = {"workflows": "plan", "tools": "find", "graph": "ask"}
SAMPLE_LABELS: dict[Kind, str] = {
    "workflows": "labelled_plans.jsonl",
    "tools": "labelled_finds.jsonl",
    "graph": "labelled_questions.jsonl",
}
MAX_CHOICES = 5_000  # A longer list makes a picker crawl.


class Lab:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace.for_visitor(workspace.visitor, origin=None)  # A study would flood history.
        self._origin = workspace.origin or ""
        self._plans = PlanService(self._workspace)
        self._history = History(workspace)
        self.generating = Generating(self._workspace)
        self._teaching = Teaching(self._workspace)
        self._names = workspace.shared("record names", lambda: Memo(capacity=2))

    def collection(self, name: str | None, source: Source | None = None) -> Collection:
        """The named one or, without a name, the default one of the kind that the label file suggests."""
        kind = label_files.kind_of(source) if source and not name else "workflows"
        return self._workspace.index(name or DEFAULT_COLLECTIONS[kind]).collection

    def read_labels(self, source: Source, collection: str, columns: Mapping[str, str] = {}) -> LabelSet:
        """`columns` maps a header to the field that it holds; "" leaves it out."""
        self._workspace.visitor.must_be_trusted("upload labels")
        return label_files.read_labels(source, self._names_in(collection), columns)

    def label_columns(self, source: Source, collection: str, columns: Mapping[str, str]) -> dict[str, str]:
        """Each of the file's columns with the field that it is read as, or "". The rows need not be valid."""
        return label_files.columns_of(source, self.collection(collection).kind, columns)

    def sample_labels(self, collection: str) -> LabelSet | None:
        """The shipped set, for a default collection that still holds the sample data."""
        kind = self.collection(collection).kind
        if collection != DEFAULT_COLLECTIONS[kind]:
            return None
        source = Source("the model-labelled sample set", (SAMPLE_DATA / SAMPLE_LABELS[kind]).read_bytes())
        try:
            return label_files.read_labels(source, self._names_in(collection))
        except InputError:
            return None

    def feedback_labels(self, collection: str) -> LabelSet:
        entries, notices = self._usable_verdicts(collection)
        return LabelSet("feedback", tuple(entry.label for entry in entries), tuple(notices))

    def example_labels(self, collection: str) -> LabelSet:
        """Some of the collection's own examples. Like any label, each is scored with itself left out."""
        self._workspace.visitor.must_be_trusted("list examples")
        kind, examples = self.collection(collection).kind, self._workspace.examples(collection).items
        labels = [label for example in examples if (label := label_of(example, kind))]
        return LabelSet("the collection's examples", curves.evenly(labels))

    def _usable_verdicts(self, collection: str) -> tuple[list[FeedbackEntry], list[str]]:
        """The newest verdict on each bare request, less those that name a record which has since gone; and notices."""
        names = self._names_in(collection)
        pipeline = PIPELINES[names.collection.kind]
        entries = [entry for entry in self._history.feedback.all(names.collection.name) if entry.pipeline == pipeline]
        newest: dict[str, FeedbackEntry] = {}
        for entry in entries:
            if not entry.conditions:
                newest.setdefault(keyword(entry.label.query), entry)
        usable = [entry for entry in newest.values() if names.ids.issuperset(named_ids(entry.label))]
        notices = []
        if gone := len(newest) - len(usable):
            notices.append(
                f"Feedback on {gone:,} of {len(newest):,} queries names a record that has gone, and was left out."
            )
        if conditional := sum(bool(entry.conditions) for entry in entries):
            notices.append(f"Left out: {count(conditional, 'verdict')} given under a filter or an edit.")
        return usable, notices

    def options(self, collection: str, preset: str | None = None, **overrides: Any) -> Options:
        """All the options of a study of plans, fixed now, so that a change of preset can't reach into it."""
        if self.collection(collection).kind == "workflows":
            return dict(self._plans.options(collection, preset, **overrides))
        if preset is not None or any(value is not None for value in overrides.values()):
            raise InputError("Presets and thresholds are for collections of workflows.")
        return {}

    def study(
        self, labels: LabelSet, collection: str, reasoner: str | None = None, without: Sequence[str] = ()
    ) -> Study:
        """It makes no model call until its budget allows some.

        Each query is run without its own example, and without the examples for the queries in `without`.
        """
        if not labels.labels:
            raise InputError("There are no labelled queries. Give a label file, or mark some runs right or wrong.")
        kind, budget = self.collection(collection).kind, Budget(self._workspace.settings.call_cap)
        workspace = self._workspace.hiding(without)

        def run(query: str, **options: Any) -> Result:
            return _runner(workspace.hiding([query]), kind)(query, collection, reasoner=reasoner, **options)

        def map(query: str, **options: Any) -> DecisionMap:
            return PlanService(workspace.hiding([query])).decision_map(query, collection, reasoner=reasoner, **options)

        return Study(
            labels.labels, run, map if kind == "workflows" else None, budget, partial(self.options, collection)
        )

    def learning_curve(
        self, labels: LabelSet, collection: str, options: Options, progress: Progress | None = None
    ) -> list[curves.CurvePoint]:
        """The local reasoner's scores with none, some and all of the examples."""
        some = LabelSet(labels.name, curves.evenly(labels.labels))
        return curves.learning_curve(
            self._workspace.examples(collection).items,
            lambda without: self.study(some, collection, "local", without).evaluate(options, progress),
        )

    def needs(self, collection: str, evaluation: Evaluation | None) -> list[curves.Need]:
        """The workflows that most need examples."""
        examples = self._workspace.examples(collection)
        return curves.needs(sorted(self._names_in(collection).ids), lambda id: len(examples.rows_of(id)), evaluation)

    def hybrid_savings(self, labels: LabelSet, collection: str, progress: Progress | None = None) -> list[Saving]:
        """Each query is planned as the hybrid reasoner would try it, but without its own example."""
        runs = []
        for done, label in enumerate(labels.labels, 1):
            plans = PlanService(self._workspace.hiding([label.query]))
            runs.append((label, plans.plan(label.query, collection, reasoner="local", **dict(PlanOptions()))))
            if progress:
                progress("Counting the calls saved", done, len(labels.labels))
        return savings(runs, self._workspace.settings.hybrid_confidence)

    def apply(self, tuning: Tuning, options: Options, collection: str, name: str) -> None:
        """Save the best setting as the preset in use, with any other option that it was tuned under."""
        unset = self.options(collection, NO_PRESET)
        others = {key: options[key] for key in ("max_depth", "fusion", "max_subtasks") if options[key] != unset[key]}
        self._history.presets.save(collection, name, tuning.best._asdict() | others, tuning.summary)

    def choices(self, collection: str) -> dict[str, str]:
        """Titles by id, to pick a correction from. A very large collection gives none, and ids are typed."""
        names = self._names_in(collection)
        return names.titles if names.collection.count <= MAX_CHOICES else {}

    def confirm(self, result: Result, note: str = "") -> FeedbackEntry:
        """Mark this very result right. A whole plan becomes an example; a list or a partial plan says too little."""
        self._workspace.visitor.must_be_trusted("give feedback")
        run_id = self._run_of(result)
        earlier, entry = self._history.feedback.of(run_id), self._history.feedback.confirm(run_id, result, note)
        self._teach(entry if isinstance(result, Plan) and not (result.nodes and result.undone) else None, earlier)
        return entry

    def correct(self, result: Result, fields: Mapping[str, Any], note: str = "") -> FeedbackEntry:
        """Save a correction, and learn it. `fields` are a label file's; a `value` is read as in a sheet's cell."""
        self._workspace.visitor.must_be_trusted("give feedback")
        typed = {"value": label_files.typed_value(fields["value"])} if "value" in fields else {}
        names = self._names_in(result.provenance.collection)
        try:
            label = label_files.make_label({**fields, **typed, "id": "", "query": result.query}, names)
        except ValueError as error:
            raise InputError(f"The correction was not saved: {error}.") from None
        run_id = self._run_of(result)
        earlier, label = self._history.feedback.of(run_id), label.model_copy(update={"id": f"run-{run_id}"})
        self._teach(entry := self._history.feedback.correct(run_id, result, label, note), earlier)
        return entry

    def withdraw(self, run_id: int) -> bool:
        """Remove a run's verdict, and say whether it had one. An earlier verdict on the request then stands again."""
        self._workspace.visitor.must_be_trusted("change feedback")
        entry, was_there = self._history.feedback.of(run_id), self._history.feedback.withdraw(run_id)
        self._teach(None, entry)
        return was_there

    def unlearned_feedback(self, collection: str) -> list[FeedbackEntry]:
        """Verdicts that are not among the examples, such as those that an earlier release stored."""
        return self._teaching.unlearned(collection, self._usable_verdicts(collection)[0])

    def learn_feedback(self, collection: str) -> Learned:
        return self._teaching.learn_verdicts(collection, self.unlearned_feedback(collection))

    def _teach(self, new: FeedbackEntry | None, gone: FeedbackEntry | None) -> None:
        try:
            if gone:
                self._teaching.forget_verdict(gone)
            if new and new.conditions:
                self._teaching.learn_subtasks(new)
            elif new:
                self._teaching.learn_verdicts(new.collection, [new])
        except PlanscopeError as error:
            raise type(error)(f"The feedback is saved, but the examples could not follow it. {error}") from None

    def _run_of(self, result: Result) -> int:
        """A result that a slider move or an edit gave is not in history, so a verdict on it stores it first."""
        return result.run_id or self._history.runs.add(result, self._origin)

    def _names_in(self, collection: str) -> Names:
        version = self.collection(collection).records_version
        return self._names.one(collection, version, lambda: Names(partial(self._workspace.index, collection)))[0]


def _runner(workspace: Workspace, kind: Kind) -> Callable[..., Result]:
    if kind == "tools":
        from core.services.tools import ToolService

        return ToolService(workspace).find
    if kind == "graph":
        from core.services.graph import GraphService

        return GraphService(workspace).ask
    return PlanService(workspace).plan
