"""A model's three jobs: read the request, judge a shortlist, and write the answer. It filters nothing itself."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from core.context import Context
from core.find.columns import Column
from core.find.constraints import FIELDS, PRICING, constraint, relative_bound
from core.find.inventory import Inventory
from core.find.parser.intent import describe_topic, ruled_out
from core.find.reasoner import Material, Reasoner, Understood, Written
from core.find.types import Claim, Condition, Constraint, Goal, Intent, Named, Relative, UnknownName
from core.llm.base import Unavailable
from core.llm.conversation import Conversation, prompt
from core.records.tool import Tool

MAX_PARAPHRASES = 3
_PRICES = {"cost", "plan_price", "pricing"}


class _Condition(BaseModel):
    field: str
    values: list[str] = []
    low: float | None = None
    high: float | None = None
    strict: bool = False
    since: date | None = None
    until: date | None = None
    negated: bool = False


class _Constraint(BaseModel):
    any_of: list[_Condition]
    hard: bool = True


class Reading(BaseModel):
    about_tools: bool
    goal: Goal
    topic: str
    paraphrases: list[str] = []
    comparison: Literal["similar_to", "alternative_to", "vs"] | None = None
    tools: list[str] = []
    ruled_out: list[str] = []
    cheaper_than: list[str] = []
    cheapest_first: bool = False
    features: list[str] = []
    constraints: list[_Constraint] = []


class _Score(BaseModel):
    id: str
    score: float


class Scores(BaseModel):
    scores: list[_Score]


class ModelReasoner:
    def __init__(self, model: Conversation, local: Reasoner, context: Context, inventory: Inventory) -> None:
        self._model = model
        self._local = local
        self._context = context
        self._inventory = inventory

    def read(self, request: str, today: date) -> Understood:
        local = self._local.read(request, today)
        try:
            return Understood(_read(self._model, request, local.intent, self._inventory, today), subject_checked=True)
        except Unavailable as cause:
            self._context.fell_back("the reading of the request", cause)
            return local

    def judge(self, request: str, intent: Intent, tools: Sequence[Tool]) -> list[float] | None:
        try:
            return _judge(self._model, request, [self._inventory[tool.id] for tool in intent.tools], tools)
        except Unavailable as cause:
            self._context.fell_back("the reranking", cause)
            return None

    def write(self, request: str, intent: Intent, material: Material, faults: Sequence[Claim]) -> Written:
        if material.results:
            try:
                text = _write(self._model, request, intent, material.sources, len(material.results), faults)
                return Written(text, self._model.label)
            except Unavailable as cause:
                self._context.fell_back("the answer", cause)
        return self._local.write(request, intent, material, faults)


def _read(model: Conversation, request: str, local: Intent, inventory: Inventory, today: date) -> Intent:
    """Names and prices are looked up here. What `local` found of a field that the model passed over still holds."""
    data = {
        "request": request,
        "today": today.isoformat(),
        "platforms": sorted(inventory.platforms)[:50],
        "features": [name for name, _ in inventory.feature_frequency.most_common(120)],
        "other_fields": {name: _column(column) for name, column in list(inventory.columns.items())[:50]},
    }
    reading = model.ask(prompt(__package__, "intent"), data, Reading, _check_reading)
    unknown: list[UnknownName] = []

    def resolve(names: Sequence[str]) -> list[Named]:
        found = {name: inventory.names.resolve(name) for name in names}
        unknown.extend(UnknownName(typed=n, suggestions=inventory.names.suggestions(n)) for n in names if not found[n])
        return list({named.id: named for named in found.values() if named}.values())

    tools = resolve(reading.tools)
    constraints, unapplied = _constraints(reading, inventory)
    for rival in resolve(reading.cheaper_than):
        relative = Relative(tool_id=rival.id)
        condition, label = relative_bound(inventory[rival.id], relative)
        constraints.append(constraint([condition], label=label, relative=relative))
    constraints += map(ruled_out, resolve(reading.ruled_out))
    # No named tool is lost because the model passed over it.
    said = {tool.id for tool in tools} | {c.values[0] for own in constraints for c in own.any_of if c.field == "id"}
    missed = [tool for tool in local.tools if tool.id not in said]
    if local.about_named and reading.goal == local.goal:
        tools += missed
    elif not (local.about_named or reading.goal in ("compare", "analyze")):
        constraints += map(ruled_out, missed)
    covered = {_subject(condition) for wanted in constraints for condition in wanted.any_of}
    constraints += [c for c in local.constraints if c.hard and covered.isdisjoint(map(_subject, c.any_of))]
    intent = Intent(
        goal=reading.goal if tools or reading.goal not in ("compare", "analyze") else "find",
        topic=reading.topic.strip(),
        paraphrases=tuple(filter(str.strip, reading.paraphrases[:MAX_PARAPHRASES])),
        comparison=reading.comparison,
        tools=tuple(tools),
        unknown_names=tuple(dict.fromkeys(unknown)),
        features=tuple(feature for feature in reading.features if feature in inventory.feature_frequency),
        constraints=tuple({wanted.label: wanted for wanted in constraints}.values()),
        cheapest_first=reading.cheapest_first,
        unapplied=tuple(unapplied) or local.unapplied,
        phrases=tuple(phrase for phrase in local.phrases if phrase.read_as is None and not unapplied),
        limit=local.limit,
        about_tools=reading.about_tools,
    )
    return describe_topic(intent, inventory)


def _judge(model: Conversation, request: str, references: Sequence[Tool], tools: Sequence[Tool]) -> list[float]:
    def check(reply: Scores) -> None:
        if sorted(s.id for s in reply.scores) != sorted(t.id for t in tools) or not all(
            0 <= s.score <= 1 for s in reply.scores
        ):
            raise ValueError("not one score from 0 to 1 for each tool")

    by_id = sorted(tools, key=lambda tool: tool.id)  # The same shortlist in another order is then a cache hit.
    data = {"request": request, "references": list(map(_record, references)), "tools": list(map(_record, by_id))}
    scores = {s.id: s.score for s in model.ask(prompt(__package__, "rerank"), data, Scores, check).scores}
    return [scores[tool.id] for tool in tools]


def _write(
    model: Conversation, request: str, intent: Intent, sources: Sequence[Tool], results: int, faults: Sequence[Claim]
) -> str:
    """The first `results` of the sources are the ranked results. `faults` are those of an earlier draft."""
    data = {
        "request": request,
        "goal": intent.goal,
        "constraints": [wanted.label for wanted in intent.constraints],
        "sources": [{"number": n, "is_result": n <= results} | _record(tool) for n, tool in enumerate(sources, 1)],
        "faults_of_the_last_draft": [fault.model_dump(exclude={"supported"}) for fault in faults],
    }
    return " ".join(model.write(prompt(__package__, "answer"), data).split())


def _column(column: Column) -> str | list[str]:
    """Its kind or, for a column of text, some of its values."""
    return list(column.values.values())[:20] or " ".join(filter(None, [column.kind, column.unit]))


def _record(tool: Tool) -> dict[str, Any]:
    shown = {"id", "name", "category", "license", "platforms", "features", "plans", "as_of"}
    return tool.model_dump(mode="json", include=shown) | {
        "description": tool.description[:600],
        "price": tool.price_label,
    }


def _check_reading(reading: Reading) -> None:
    for wanted in reading.constraints:
        conditions = Constraint(label="", any_of=[c.model_dump() for c in wanted.any_of]).any_of
        for c in conditions:
            bounds, days = c.low is not None or c.high is not None, bool(c.since or c.until)
            needed = {"cost": bounds, "plan_price": bounds, "as_of": days, "id": False}.get(c.field, bool(c.values))
            if c.field == "pricing":
                needed = len(c.values) == 1 and c.values[0] in PRICING
            if not (needed if c.field in FIELDS else c.values or bounds or days):
                raise ValueError("a condition lacks what its field needs")


def _constraints(reading: Reading, inventory: Inventory) -> tuple[list[Constraint], list[str]]:
    constraints, unapplied = [], []
    for wanted in reading.constraints:
        fields = [c.field if c.field in FIELDS else inventory.field_named(c.field) for c in wanted.any_of]
        conditions = [
            Condition(**c.model_dump() | {"field": f or c.field}) for c, f in zip(wanted.any_of, fields, strict=True)
        ]
        made = constraint(conditions, hard=wanted.hard)
        if all(fields):
            constraints.append(made)
        else:
            unapplied.append(
                f"“{made.label}” was not applied: {inventory.lacks(conditions[fields.index(None)].field)}."
            )
    return constraints, unapplied


def _subject(condition: Condition) -> str:
    return (
        "price" if condition.field in _PRICES else condition.values[0] if condition.field == "id" else condition.field
    )
