"""A typed query in plain words, and the spelling of numbers, lists and names that all texts share."""

import calendar
from collections.abc import Sequence

from core.ask.executor.listing import with_tests
from core.ask.executor.selection import picking, tested
from core.ask.parser.lexicon import Lexicon
from core.ask.query import Bound, Condition, Link, Measure, Period, Query, Step
from core.language.lists import listed
from core.language.words import plural
from core.records.graph import Entity

LISTED = 40
AGGREGATES = {
    "count": "number of", "sum": "total", "mean": "mean", "median": "median", "stdev": "standard deviation of",
    "min": "lowest", "max": "highest", "share": "percentage of",
}  # fmt: skip
_OPS = {">": "above", ">=": "at least", "<": "below", "<=": "at most", "=": "exactly"}
_OPERATORS = {"plus": "plus", "minus": "minus", "times": "times", "over": "divided by", "discount": "less the"}
_COMPARED = {
    "difference": "{}, minus {}", "ratio": "{}, divided by {}",
    "percent_change": "the percentage by which {} exceeds {}",
    ">": "whether {} is above {}", "<": "whether {} is below {}",
}  # fmt: skip
_DEPTH_OPS = {">": "deeper than", ">=": "from", "<": "shallower than", "<=": "down to", "=": "at"}


def number(value: float, unit: str | None = None) -> str:
    if value and abs(value) < 1e-3:
        digits = f"{value:.4g}"
    else:
        digits = f"{value:,.{max(1, 6 - len(str(int(abs(value)))))}f}".rstrip("0").rstrip(".")
    return (
        digits
        if not unit
        else f"{unit}{digits}"
        if unit in "$€£"
        else f"{digits}%"
        if unit == "%"
        else f"{digits} {unit}"
    )


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def facts(entity: Entity) -> str:
    """An entity's attributes in a line."""
    return "; ".join(
        f"{_spaced(name)} "
        + (number(value, entity.units.get(name)) if isinstance(value, int | float) else ", ".join(entity.texts(name)))
        for name, value in entity.attributes.items()
    )


class Wording:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._types = lexicon, lexicon.schema.types

    def nouns(self, type: str, count: int = 2) -> str:
        noun = self.lexicon.noun(type)
        return noun if count == 1 else plural(noun)

    def glossed(self, label: str) -> str:
        noun = self.lexicon.noun(label)
        return label if noun == label or label in self._types else f"{noun} ({label})"

    def coverage(self) -> str:
        counts = sorted((type.count, name) for name, type in self._types.items())
        return listed((f"{count:,} {self.nouns(name, count)}" for count, name in counts), limit=12)

    def measure(self, query: Query) -> str:
        """What the numbers are of, for the axis of a plot."""
        if not (measure := query.measure):
            return ""
        labels = (value for c in measure.conditions if c.attribute == "label" for value in c.values)
        name = listed(map(self.lexicon.noun, labels), "or", LISTED) if measure.series else measure.attribute
        return sentence_case(_spaced(name or "value"))

    def key(self, step: Step, count: int = 2) -> str:
        """What a step lists or groups by: "wells", "blocks", "months"."""
        if step.group_by in (None, "entity"):
            word = self.lexicon.noun(step.entity_type) if step.attribute == "label" else _spaced(step.attribute)
        elif step.group_by == "position":
            word = "depth" if step.measure and "depth" in self._types[step.measure.entity_type].axes else "time"
        else:
            word = str(step.group_by)
        return word if count == 1 else plural(word)

    def query(self, query: Query, *, one_row_each: bool = False) -> str:
        """With `one_row_each`, the aggregate made no difference, and is left unsaid."""
        quiet = one_row_each and query.aggregate != "count"
        text = self._step(query.model_copy(update={"aggregate": None}) if quiet else query)
        if query.versus:
            text = _COMPARED[query.compare].format(text, self._step(query.versus))
        among = f", only for {self._step(query.among)}" if query.among else ""
        return sentence_case(text + among + (f", in {query.unit}" if query.unit else "")) + "."

    def _step(self, step: Step) -> str:
        step = with_tests(step) if step.output == "all" and step.links else step
        subjects = self._things(step.entity_type, picking(step.conditions))
        links = " and ".join(self._link(step, link) for link in picking(step.links))
        if step.output == "all":
            return f"whether all {f'{subjects} {links}'.strip()} are {self._tests(step)}".removesuffix(" are ")
        subjects = f"{subjects} {links}" if links else subjects if picking(step.conditions) else f"all {subjects}"
        if step.measure is None:
            return self._plain(step, subjects)
        amount = self._amount(step, step.measure)
        if step.output == "unit":
            return f"the unit of the {amount.removeprefix('number of ')}, for {subjects}"
        if step.group_by:
            return self._grouped(step, amount, subjects)
        if step.output != "exists":
            return f"the {amount}, for {subjects}"
        return f"whether the {amount} is {_bounds(step.having) or 'above 0'}, for {subjects}"

    def _tests(self, step: Step) -> str:
        """What `all` or a share tests."""
        parts = [part for part in step.parts if not isinstance(part, Link)]
        said = [f"whose {self._condition(part.entity_type, c)}" for part in parts for c in tested(part.conditions)]
        return "ones " + " and ".join([*said, *(self._link(step, link) for link in tested(step.links))])

    def _plain(self, step: Step, subjects: str) -> str:
        if step.attribute != "label":
            subjects = f"the {self.key(step, 1 if step.output == 'one' else 2)} of {subjects}"
        bare = subjects.removeprefix("the ").removeprefix("all ")
        if step.output == "count":
            return f"the number of {'different ' * step.distinct}{bare}"
        return f"whether the data has {bare}" if step.output == "exists" else subjects

    def _grouped(self, step: Step, amount: str, subjects: str) -> str:
        if step.combine or step.output == "table":
            lead = f"the {AGGREGATES[step.combine]} of " if step.combine in AGGREGATES else ""
            lead = f"the {step.combine} in " if step.combine and not lead else lead
            best = f", {' '.join(map(str, filter(None, [step.order, step.limit])))} first" if step.order else ""
            return f"{lead}the {amount} for each {self.key(step, 1)}, over {subjects}{best}"
        tests = [f"a {amount} {_bounds(step.having)}"] if step.having else []
        if step.beyond:
            tests.append(f"a {'higher' if step.order == 'highest' else 'lower'} {amount} than {step.beyond}")
        elif step.order in ("highest", "lowest"):
            place = {0: "", 1: "second ", 2: "third "}.get(step.skip, f"number {step.skip + 1} ")
            tests.append(f"the {place}{step.order} {amount.removeprefix(f'{step.order} ')}")
        leads = {"count": "the number of", "exists": "whether there are", "value": "the value at the"}
        words = [
            leads.get(step.output, "the"),
            str(step.limit) if step.limit not in (None, 1) else "",
            step.order if step.order in ("earliest", "latest") else "",
            self.key(step, step.limit or 2),
            "with",
            " and ".join(tests) or amount.removeprefix("number of "),
        ]
        return f"{' '.join(filter(None, words))}, for {subjects}"

    def _things(self, type: str, conditions: Sequence[Condition]) -> str:
        named = next(
            (c for c in conditions if c.attribute == "label" and c.values and not (c.negated or c.of or c.either)), None
        )
        head = self.nouns(type)
        if named:
            head = f"{self.nouns(type, len(named.values))} {listed(map(self.glossed, named.values), 'or', 8)}"
        rest = [f"whose {self._condition(type, c)}" for c in conditions if c is not named and not c.either]
        if options := [self._condition(type, c) for c in conditions if c.either]:
            rest.append(f"whose {' or '.join(options)}")
        return f"{head} {' and '.join(rest)}".strip()

    def _link(self, step: Step, link: Link) -> str:
        things = "all " * link.every + self._things(link.entity_type, link.conditions)
        if link.relation:
            way = "from" if link.incoming else "to"
            return f"{'not ' * link.lacks}joined {way} {things} by “{_spaced(link.relation)}”"
        owns = (
            self.lexicon.schema.has_many(step.entity_type, link.entity_type) or not self._types[step.entity_type].owned
        )
        return f"{('with', 'without')[link.lacks] if owns else ('of', 'not in')[link.lacks]} {things}"

    def _condition(self, type: str, condition: Condition) -> str:
        type, name = condition.of or type, _spaced(condition.attribute)
        if condition.of:
            name = self.nouns(type, 1) + f"'s {name}" * (name != "label")
        name = "name" if name == "label" else name
        if condition.contains:
            parts = listed((f"“{part}”" for part in condition.contains), "or", LISTED)
            return f"{name} {'lacks' if condition.negated else 'holds'} {parts}"
        attribute = self._types[type].attributes[condition.attribute]
        if condition.minus and len(condition.bounds) == 1 and not condition.bounds[0].number:
            other = _spaced(condition.minus.strip("()"))
            return f"{name} is {'not ' * condition.negated}{_OPS[condition.bounds[0].op]} the {other}"
        name += f" less the {_spaced(condition.minus.strip('()'))}" * bool(condition.minus)
        unit = attribute.unit
        said = listed(condition.values, "or", 8) or _periods(condition.periods) or _bounds(condition.bounds, unit)
        return f"{name} is {'not ' * condition.negated}{said or 'known'}"

    def _amount(self, step: Step, measure: Measure) -> str:
        conditions, variant = picking(measure.conditions), self._types[measure.entity_type].traits.variant
        if measure.series:
            kinds = [c for c in conditions if c.attribute == variant and not c.negated]
            labels = [c for c in conditions if c.attribute == "label" and c.values and not c.negated]
            name = listed((self.glossed(value) for c in labels for value in c.values), "or", LISTED) or "series"
            name = " ".join([*(c.values[0] if len(c.values) == 1 else c.values[0].split()[0] for c in kinds), name])
            name += " gaps" if measure.gaps else " values" * (step.aggregate == "count")
            conditions = [c for c in conditions if c not in kinds + labels]
        elif measure.attribute in (None, "label"):
            name = "different " * bool(measure.attribute) + self.nouns(measure.entity_type)
        else:
            name = _spaced(measure.attribute or "") + " values" * (step.aggregate == "count")
            name += "".join(f" {_OPERATORS[o.op]} {_spaced(f'{o.of} {o.attribute}'.strip())}" for o in measure.operands)
        name += (
            f" that {'is from' if measure.attribute else 'are'} {self._tests(step)}"
            if step.aggregate == "share"
            else ""
        )
        parts = [AGGREGATES.get(step.aggregate or ""), name, _bounds(measure.bounds), _periods(measure.periods)]
        parts += [f"{_DEPTH_OPS[bound.op]} {number(bound.number, measure.depth_unit)}" for bound in measure.depths]
        parts.append(measure.relation and f"joined by “{_spaced(measure.relation)}”")
        for c in conditions:
            own = c.attribute == measure.attribute and c.bounds
            unit = self._types[c.of or measure.entity_type].attributes[c.attribute].unit
            short = "" if c.negated else _bounds(c.bounds, unit) if own else _periods(c.periods)
            parts.append(short or f"where {self._condition(measure.entity_type, c)}")
        return " ".join(filter(None, parts))


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _bounds(bounds: Sequence[Bound], unit: str | None = None) -> str:
    def spelt(value: float) -> str:  # A year has no comma.
        return f"{value:g}" if abs(value) < 1e4 and float(value).is_integer() and not unit else number(value, unit)

    return " and ".join(f"{_OPS[bound.op]} {spelt(bound.number)}" for bound in bounds)


def _periods(periods: Sequence[Period]) -> str:
    said = []
    for period in periods:
        first, last = _date(period.first), _date(period.last)
        if first == last:
            said.append(f"{'on' if len(period.first or '') > 7 else 'in'} {first}")
        else:
            said.append(f"from {first} to {last}" if first and last else f"from {first}" if first else f"up to {last}")
    return " or ".join(said)


def _date(text: str | None) -> str:
    return f"{calendar.month_name[int(text[5:])]} {text[:4]}" if text and len(text) == 7 else text or ""
