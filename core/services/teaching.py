"""What verdicts and picked suggestions teach a collection."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from core.ask.picks import as_examples
from core.ask.types import Answer, Choice
from core.errors import InputError, PlanscopeError
from core.evaluation.labels import named_ids
from core.history.conditions import conditions_of
from core.history.feedback import FeedbackEntry
from core.history.presets import NO_PRESET
from core.history.runs import Selection
from core.language.costs import read_price_words
from core.plan.types import Edits, Plan
from core.readers.examples import example_of
from core.records.example import Example, example_id
from core.services.history import History
from core.services.learning import Learned, Learning
from core.services.plans import PlanService
from core.services.workspace import Workspace

AGENT_ORIGIN = "MCP"


@dataclass(frozen=True)
class Pick:
    """`edits` make the request's next plan use the picked workflow. `taught` is None if nothing was learned."""

    edits: Edits
    taught: Example | None


class Teaching:
    """What was said under a filter or a what-if need not hold for the bare request, so it teaches nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._learning = Learning(workspace)

    def learns_pick(self, plan: Plan) -> bool:
        """A plan has suggestions where nothing matched at any price, so a pick among them holds at any price too."""
        price = {"budget", "prefer"} if plan.suggestions else set()
        return self._workspace.visitor.trusted and conditions_of(plan).keys() <= price

    def pick(self, plan: Plan, workflow_id: str) -> Pick:
        """Take up a suggestion. The workflow is pinned where no example can bring it into the plan, as for a guest."""
        collection, edits, taught = plan.provenance.collection, plan.options.edits, None
        if not self._workspace.index(collection).get([workflow_id]):
            raise InputError(f"The collection {collection!r} has no workflow {workflow_id[:80]!r}.")
        if self.learns_pick(plan):
            taught = Example(read_price_words(plan.query, plan.pricing.unit).task, (workflow_id,), source="suggestion")
            self._learning.teach(collection, [taught])
            plans = PlanService(self._workspace.for_visitor(self._workspace.visitor, origin=None))
            options = {"reasoner": plan.provenance.reasoner, "preset": NO_PRESET, **dict(plan.options)}
            if any(node.workflow_id == workflow_id for node in plans.plan(plan.query, collection, **options).nodes):
                return Pick(edits, taught)
        return Pick(edits.model_copy(update={"pinned": tuple(dict.fromkeys([*edits.pinned, workflow_id]))}), taught)

    def pick_reading(self, answer: Answer, choice: Choice) -> list[Example]:
        """Have the collection remember what the question's phrases mean. A guest's pick teaches nothing."""
        if not self._workspace.visitor.trusted:
            return []
        self._learning.teach(answer.provenance.collection, taught := as_examples(choice.picks))
        return taught

    def learn_subtasks(self, entry: FeedbackEntry) -> None:
        if examples := self._subtask_examples(entry):
            self._learning.teach(entry.collection, examples)

    def learn_verdicts(self, collection: str, entries: Sequence[FeedbackEntry]) -> Learned:
        return self._learning.teach(collection, self._examples(collection, entries))

    def unlearned(self, collection: str, entries: Sequence[FeedbackEntry]) -> list[FeedbackEntry]:
        """Those of the verdicts, one a request, that the examples don't agree with yet."""
        entries = [entry for entry in entries if not self._had_conditions(entry)]
        held = self._learning.of(collection, [entry.label.query for entry in entries])
        pairs = zip(entries, self._examples(collection, entries), strict=True)
        return [entry for entry, new in pairs if new.id not in held or not new.says_the_same(held[new.id])]

    def forget_verdict(self, gone: FeedbackEntry) -> None:
        """Undo what a withdrawn verdict taught, unless another verdict says the same."""
        example, feedback = example_of(gone.label, "feedback"), History(self._workspace).feedback
        if not self._workspace.store.open(gone.collection):
            return
        if gone.conditions:
            for taught in self._subtask_examples(gone):
                self._learning.take_back(gone.collection, taught)
            return
        others = (
            example_of(entry.label, "feedback") for entry in feedback.all(gone.collection) if not entry.conditions
        )
        if not any(other.id == example.id and other.says_the_same(example) for other in others):
            self._learning.take_back(gone.collection, example)

    def _subtask_examples(self, entry: FeedbackEntry) -> list[Example]:
        """An agent's own subtasks are requests and no what-if, so a verdict on their plan teaches each of them.

        A workflow that a correction adds is learned only where just one subtask is left for it to do.
        """
        runs = History(self._workspace).runs
        origins = [run.origin for run in runs.search(Selection(ids=(entry.run_id,)))]
        edits = entry.conditions.get("edits", {})
        if origins != [AGENT_ORIGIN] or [*entry.conditions, *edits] != ["edits", "subtasks"]:
            return []
        plan, right = runs.open(entry.run_id), set(named_ids(entry.label))
        parts = plan.parts if isinstance(plan, Plan) else ()
        done = {
            part.subtask.text: str(part.workflow_id) for part in parts if part.matched and part.workflow_id in right
        }
        left, added = [part.subtask.text for part in parts if part.subtask.text not in done], right - set(done.values())
        if len(left) == len(added) == 1:
            done[left[0]] = added.pop()
        return [Example(text, (id,), source="feedback") for text, id in done.items()]

    def _had_conditions(self, entry: FeedbackEntry) -> bool:
        """Format 1 kept no options with a verdict, but its run has them until that expires."""
        if "options" not in entry.given:
            with suppress(PlanscopeError):
                return bool(conditions_of(History(self._workspace).runs.open(entry.run_id)))
        return bool(entry.conditions)

    def _examples(self, collection: str, entries: Sequence[FeedbackEntry]) -> list[Example]:
        """A verdict is about the result, so a reading that was picked for the request stays."""
        held = self._learning.of(collection, [entry.label.query for entry in entries])
        examples = []
        for entry in entries:
            example, old = example_of(entry.label, "feedback"), held.get(example_id(entry.label.query))
            if old and old.reading and not example.refusal:
                example = replace(example, reading={**old.reading, **(example.reading or {})})
            examples.append(example)
        return examples
