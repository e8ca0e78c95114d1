"""A query's outcome as a short sentence."""

from core.ask.answer.wording import AGGREGATES, LISTED, Wording, number, sentence_case
from core.ask.executor.execute import Outcome
from core.ask.query import Measure, Query
from core.language.lists import listed

NAMED = 8


def say(query: Query, outcome: Outcome, words: Wording) -> str:
    value = outcome.value
    if outcome.sides:
        return _compared(query, outcome, outcome.sides)
    if query.output in ("exists", "all"):
        return sentence_case(f"{value}.")
    if isinstance(value, int | float):
        return f"{_number(query, outcome, value, words)}."
    if query.measure and outcome.kept and query.output != "value":
        return f"{_groups(query, query.measure, outcome, words)}."
    values = [value] if isinstance(value, str) else value or []
    said = listed(_named(query, outcome, values, words), limit=LISTED) or "None"
    return f"{len(values):,} {words.key(query)}: {said}." if len(values) > 3 else f"{said}."


def _compared(query: Query, outcome: Outcome, sides: tuple[float, float]) -> str:
    """A sign is easy to misread, so the sentence says which side is larger."""
    one, other = (number(side, None if query.compare != "difference" else outcome.unit) for side in sides)
    how = "equals" if sides[0] == sides[1] else "is larger than" if sides[0] > sides[1] else "is smaller than"
    value = (
        number(outcome.value, outcome.unit)
        if isinstance(outcome.value, int | float)
        else sentence_case(str(outcome.value))
    )
    return f"{value}: the first, {one}, {how} the second, {other}."


def _named(query: Query, outcome: Outcome, labels: list[str], words: Wording) -> list[str]:
    """A code alone says little, so a few get their names: "00060 (Discharge)"."""
    if query.attribute != "label" or query.group_by not in (None, "entity") or len(labels) > NAMED:
        return labels
    entities = words.lexicon.schema.entities.many(outcome.subjects.first(1_000) if outcome.subjects else ())
    names = {e.label: "".join(e.texts("name")) or "".join(e.texts("description")).split(",")[0] for e in entities}
    return [f"{label} ({names[label]})" if label[0].isdigit() and names.get(label) else label for label in labels]


def _number(query: Query, outcome: Outcome, value: float, words: Wording) -> str:
    if query.output == "count":
        return (
            f"{value:,} {'different ' * (query.distinct and query.attribute == 'label')}{words.key(query, int(value))}"
        )
    said = number(value, outcome.unit)
    if query.measure and query.aggregate == "count" and query.combine in (None, "min", "max", "mean", "difference"):
        return f"{said} {_counted(query.measure, int(value), words)}"
    if query.output == "one":
        return f"{said}, where it is {number(outcome.kept[0].value, outcome.group_unit)}"
    if query.group_by:
        return said if query.combine else f"{said}, at {outcome.kept[0].key}"
    rows = outcome.groups[0].rows
    if query.aggregate == "share":
        return f"{said}, over {rows:,} rows"
    if rows > 1 and query.aggregate:
        return f"{said}, the {AGGREGATES[query.aggregate].removesuffix(' of')} of {rows:,} values"
    return said


def _counted(measure: Measure, count: int, words: Wording) -> str:
    if measure.series or measure.attribute not in (None, "label"):
        return ("gap" if measure.gaps else "value") + "s" * (count != 1)
    return words.nouns(measure.entity_type, count)


def _groups(query: Query, measure: Measure, outcome: Outcome, words: Wording) -> str:
    def amount(value: float) -> str:
        return number(value, _counted(measure, int(value), words) if query.aggregate == "count" else outcome.group_unit)

    attribute = words.lexicon.schema.types[measure.entity_type].attributes.get(measure.attribute or "")
    keys = _named(query, outcome, [group.key for group in outcome.kept], words)
    ranked = query.order in ("highest", "lowest") or query.having or query.output == "table"
    if not ranked or (attribute and attribute.kind == "date"):
        return listed(keys, limit=LISTED)
    if query.limit == 1 and len(outcome.kept) == 1:
        others = [] if query.group_by == "position" else outcome.groups[query.skip + 1 :][:1]
        runner_up = "".join(f"; next is {other.key}, with {amount(other.value)}" for other in others)
        return f"{keys[0]}, with {amount(outcome.kept[0].value)}{runner_up}"
    return "A tie: " * (query.limit == 1) + listed(
        (f"{group.key} ({amount(group.value)})" for group in outcome.kept), limit=LISTED
    )
