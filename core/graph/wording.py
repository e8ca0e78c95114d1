"""A typed query and its outcome, in plain words."""

import calendar
from collections.abc import Iterable, Sequence

from core.graph.executing import Outcome
from core.graph.lexicon import Lexicon
from core.graph.query import Bound, Condition, Link, Measure, Period, Query, Step
from core.graph.tokens import plural
from core.records.graph import Entity

LISTED = 40
_OPS = {">": "above", ">=": "at least", "<": "below", "<=": "at most", "=": "exactly"}
_DEPTH_OPS = {">": "deeper than", ">=": "from", "<": "shallower than", "<=": "down to", "=": "at"}
_AGGREGATES = {
    "count": "number of",
    "sum": "total",
    "mean": "mean",
    "median": "median",
    "min": "lowest",
    "max": "highest",
}


def number(value: float, unit: str | None = None) -> str:
    digits = (
        f"{value:,.{max(0, 8 - len(str(int(abs(value)))))}f}" if abs(value) >= 1e-3 or not value else f"{value:.4g}"
    )
    digits = digits.rstrip("0").rstrip(".") if "." in digits and "e" not in digits else digits
    return digits if not unit else f"{unit}{digits}" if unit in "$€£" else f"{digits} {unit}"


def listed(items: Iterable[str], joint: str = "and", limit: int = LISTED) -> str:
    some = list(items)
    if len(some) > limit:
        return f"{', '.join(some[:limit])} and {len(some) - limit:,} more"
    return f" {joint} ".join(filter(None, [", ".join(some[:-1]), *some[-1:]]))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def facts(entity: Entity) -> str:
    """An entity's attributes in a line."""
    said = (
        f"{name.replace('_', ' ')} "
        + (number(value, entity.units.get(name)) if isinstance(value, int | float) else ", ".join(entity.texts(name)))
        for name, value in entity.attributes.items()
    )
    return "; ".join(said)


class Wording:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._types = lexicon, lexicon.schema.types

    def nouns(self, type: str, count: int = 2) -> str:
        noun = self._lexicon.noun(type)
        return noun if count == 1 else plural(noun)

    def coverage(self) -> str:
        counts = sorted(((len(type.ids), name) for name, type in self._types.items()), key=lambda pair: pair[0])
        return listed((f"{count:,} {self.nouns(name, count)}" for count, name in counts), limit=12)

    def query(self, query: Query) -> str:
        among = f", for {self._step(query.among)}" if query.among else ""
        return sentence_case(self._step(query) + among + (f", in {query.unit}" if query.unit else "")) + "."

    def measure(self, query: Query) -> str:
        """What the numbers are of, for the axis of a plot."""
        if not (measure := query.measure):
            return ""
        labels = (value for c in measure.conditions if c.attribute == "label" for value in c.values)
        name = listed(map(self._lexicon.noun, labels), "or") if measure.series else measure.attribute
        return sentence_case((name or "value").replace("_", " "))

    def answer(self, query: Query, outcome: Outcome) -> str:
        value = outcome.value
        if query.output == "exists":
            return sentence_case(f"{value}.")
        if isinstance(value, int | float):
            return self._number_said(query, outcome, value)
        values = [value] if isinstance(value, str) else value or []
        if query.measure and outcome.kept and query.output != "value":
            return self._groups_said(query, outcome)
        if not values:
            return "None."
        named = [self._with_name(query, outcome, text) for text in values] if len(values) <= 8 else values
        things = self.nouns(query.entity_type) if query.attribute == "label" else "values"
        return f"{len(values):,} {things}: {listed(named)}." if len(values) > 3 else f"{listed(named)}."

    def _with_name(self, step: Step, outcome: Outcome, label: str) -> str:
        """A code alone says little: "00060 (discharge)"."""
        if step.attribute != "label" or not label[:1].isdigit():
            return label
        entities = (self._lexicon.schema.entities[id] for id in outcome.subjects)
        entity = next((entity for entity in entities if entity.label == label), None)
        name = entity and (entity.attributes.get("name") or str(entity.attributes.get("description", "")).split(",")[0])
        return f"{label} ({name})" if name else label

    def _number_said(self, query: Query, outcome: Outcome, value: float) -> str:
        if query.output == "count":
            if query.group_by not in (None, "entity"):
                return f"{value:,} {self._key(query, int(value))}."
            distinct = "different " if query.distinct and query.attribute == "label" else ""
            return f"{value:,} {distinct}{self._key(query, int(value))}."
        if query.measure and query.aggregate == "count" and not query.combine:
            things = "gaps" if query.measure.gaps else "values" if query.measure.series else None
            return f"{value:,} {things or self.nouns(query.measure.entity_type, int(value))}."
        detail = ""
        if query.output == "one":
            detail = f", where it is {number(outcome.kept[0].value, outcome.group_unit)}"
        elif query.group_by and not query.combine:
            detail = f", at {outcome.kept[0].key}"
        elif not query.group_by and outcome.groups[0].rows > 1 and query.aggregate:
            detail = f", the {_AGGREGATES[query.aggregate]} of {outcome.groups[0].rows:,} values"
        return f"{number(value, outcome.unit)}{detail}."

    def _groups_said(self, query: Query, outcome: Outcome) -> str:
        assert query.measure
        attribute = self._types[query.measure.entity_type].attributes.get(query.measure.attribute or "")
        if query.output == "table":
            return f"{listed(outcome.value if isinstance(outcome.value, list) else [])}{f' ({outcome.unit})' if outcome.unit else ''}."
        if (
            (attribute and attribute.kind == "date")
            or query.order in ("earliest", "latest")
            or not (query.order or query.having)
        ):
            keys = [
                self._with_name(query, outcome, group.key) if len(outcome.kept) <= 8 else group.key
                for group in outcome.kept
            ]
            return f"{listed(keys)}."
        unit = outcome.group_unit or (
            self.nouns(query.measure.entity_type) if query.aggregate == "count" and not query.measure.series else None
        )
        said = listed(f"{group.key} ({number(group.value, unit)})" for group in outcome.kept)
        if query.limit == 1 and len(outcome.kept) > 1:
            return f"A tie: {said}."
        if query.limit == 1:
            (best,), others = outcome.kept, outcome.groups[1:2]
            runner_up = "".join(f"; next is {other.key}, with {number(other.value, unit)}" for other in others)
            return f"{self._with_name(query, outcome, best.key)}, with {number(best.value, unit)}{runner_up}."
        return f"{said}."

    def _key(self, step: Step, count: int = 2) -> str:
        if step.group_by in (None, "entity") and step.attribute == "label":
            return self.nouns(step.entity_type, count)
        timed = step.measure and "depth" not in self._types[step.measure.entity_type].axes
        word = {"position": "time" if timed else "depth", "entity": None}.get(step.group_by or "entity", step.group_by)
        word = word or step.attribute.replace("_", " ")
        return word if count == 1 else plural(word)

    def _step(self, step: Step) -> str:
        subjects = self._subjects(step)
        if step.measure is None:
            what = (
                subjects
                if step.attribute == "label"
                else f"the {self._key(step, 1 + (step.output != 'one'))} of {subjects}"
            )
            lead = {
                "count": "the number of different " if step.distinct else "the number of ",
                "exists": "whether there are any ",
            }
            return lead[step.output] + what.removeprefix("the ").removeprefix("all ") if step.output in lead else what
        amount = self._amount(step, step.measure)
        if step.group_by is None:
            tested = f" is {self._bounds(step.having)}" if step.having else " is more than 0"
            return (
                f"whether the {amount} of {subjects}{tested}"
                if step.output == "exists"
                else f"the {amount}, for {subjects}"
            )
        tests = [f"the {amount} is {self._bounds(step.having)}"] if step.having else []
        if step.order in ("highest", "lowest"):
            doubled = amount.startswith(step.order)
            tests.append(f"the {amount}" if doubled else f"the {step.order} {amount}")
        if step.combine or step.output == "table":
            combined = {"difference": "the difference in ", None: ""}.get(
                step.combine, f"the {_AGGREGATES.get(step.combine or '')} of "
            )
            best = f", {step.order} {step.limit or ''} first".replace("  ", " ") if step.order else ""
            return f"{combined}the {amount} for each {self._key(step, 1)}, over {subjects}{best}"
        single = step.limit == 1
        order = f"{step.order} " if step.order in ("earliest", "latest") else ""
        keys = f"{step.limit or ''} ".lstrip() * (not single) + order + self._key(step, 1 if single else 2)
        lead = {"count": "the number of", "exists": "whether there are any", "value": "the value at the"}.get(
            step.output, "the"
        )
        joint = "where" if step.having else "with"
        return f"{lead} {keys} {joint} {' and '.join(tests) or amount.replace('number of', 'any', 1)}, among {subjects}"

    def _subjects(self, step: Step) -> str:
        text = self._things(step.entity_type, step.conditions)
        links = " and ".join(self._link(link) for link in step.links)
        return f"{text} {links}" if links else text if step.conditions else f"all {text}"

    def _things(self, type: str, conditions: Sequence[Condition]) -> str:
        named = next((c for c in conditions if c.attribute == "label" and c.values and not c.negated), None)
        head = self.nouns(type)
        if named:
            head = f"{self.nouns(type, len(named.values))} {listed(map(self.glossed, named.values), 'or', 8)}"
        rest = [self._condition(type, condition) for condition in conditions if condition is not named]
        return " ".join([head, *([f"whose {' and whose '.join(rest)}"] if rest else [])])

    def glossed(self, label: str) -> str:
        noun = self._lexicon.noun(label)
        return label if noun == label else f"{label} ({noun})"

    def _link(self, link: Link) -> str:
        things = ("all " if link.every else "") + self._things(link.entity_type, link.conditions)
        if link.relation:
            return f"{'not ' * link.lacks}joined {'from' if link.incoming else 'to'} {things} by “{link.relation.replace('_', ' ')}”"
        return (
            f"{'not ' * link.lacks}joined to {things}"
            if not self._types[link.entity_type].axes
            else f"{'without' if link.lacks else 'with'} {things}"
        )

    def _condition(self, type: str, condition: Condition) -> str:
        name, no = condition.attribute.replace("_", " "), "not " * condition.negated
        if condition.contains:
            return f"{name} {'lacks' if no else 'holds'} {listed((f'“{part}”' for part in condition.contains), 'or')}"
        unit = self._types[type].attributes[condition.attribute].unit
        said = listed(condition.values, "or", 8) or _periods(condition.periods) or self._bounds(condition.bounds, unit)
        return f"{name} is {no}{said or 'known'}"

    def _amount(self, step: Step, measure: Measure) -> str:
        labels = [c for c in measure.conditions if c.attribute in ("label", "description") and measure.series]
        rest = [c for c in measure.conditions if c not in labels]
        if measure.series:
            name = listed((self.glossed(value) for c in labels for value in c.values), "or") or "series"
            kinds = [c for c in rest if c.attribute == "statistic" and len(c.values) == 1]
            name = " ".join([*(c.values[0] for c in kinds), name])
            name += " gaps" if measure.gaps else " values" if step.aggregate == "count" else ""
            rest = [c for c in rest if c not in kinds]
        elif measure.attribute in (None, "label"):
            name = ("different " if measure.attribute else "") + self.nouns(measure.entity_type)
        else:
            name = (measure.attribute or "").replace("_", " ") + (" values" if step.aggregate == "count" else "")
        parts = [_AGGREGATES.get(step.aggregate or ""), name, self._bounds(measure.bounds), _periods(measure.periods)]
        parts += [f"{_DEPTH_OPS[b.op]} {number(b.number, measure.depth_unit)}" for b in measure.depths]
        parts += [
            _periods(c.periods) if c.periods and not c.negated else f"where {self._condition(measure.entity_type, c)}"
            for c in rest
        ]
        return " ".join(filter(None, parts))

    def _bounds(self, bounds: Sequence[Bound], unit: str | None = None) -> str:
        return " and ".join(f"{_OPS[bound.op]} {number(bound.number, unit)}" for bound in bounds)


def _periods(periods: Sequence[Period]) -> str:
    said = []
    for period in periods:
        first, last = _date(period.first), _date(period.last)
        whole = f"{'on' if len(period.first or '') > 7 else 'in'} {first}"
        said.append(
            whole
            if first == last
            else " ".join(filter(None, [first and f"from {first}", last and f"{'' if first else 'up '}to {last}"]))
        )
    return " or ".join(said)


def _date(text: str | None) -> str:
    return f"{calendar.month_name[int(text[5:])]} {text[:4]}" if text and len(text) == 7 else text or ""
