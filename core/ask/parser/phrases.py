"""Stage 4: neighbouring terms are joined into phrases, such as "between 3 and 5" and then "price between 3 and 5".

There are three layers, each of which reads only what the one before made. Within a layer, the longest pattern that
fits at the leftmost place wins, so the order in which the rules are written does not matter.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from core.ask.parser.senses import DATA
from core.ask.parser.terms import BE, DO, HAVE, VERBS, Attempt, Term, Terms, Unreadable, holds_years, misfit
from core.ask.query import Bound, Operand, Period
from core.ask.schema.attributes import number_text
from core.ask.units import convert
from core.language import dates

Rule = Callable[..., Term | None]
"""It takes the attempt and a term for each part of its pattern, None for one left out. It returns None to pass."""
RANKS = "max|min|most|least|top|bottom|more|fewer|first|last|commonest|rarest|sorted"
_OPS = {
    "above": ">", "more": ">", "after": ">", "below": "<", "fewer": "<", "before": "<", "exactly": "=",
    "at_least": ">=", "or_more": ">=", "since": ">=", "at_most": "<=", "or_less": "<=", "until": "<=",
}  # fmt: skip
_OF_TIME = ("after", "before", "since", "until")
_DENIABLE = (*DATA, "filter", "limit", "number", "period", "month", "having")
_ASKING = ("which", "count", "distinct", "list", "commonest", "rarest")


class Layer:
    def __init__(self) -> None:
        self._patterns: dict[str, list[tuple[list[set[str] | None], Rule]]] = defaultdict(list)

    def rule(self, pattern: str) -> Callable[[Rule], Rule]:
        """A pattern is kinds of term in a row. `a|b` is either, and `a?` may be left out."""

        def add(rule: Rule) -> Rule:
            parts = [[set(part.rstrip("?").split("|")), *[None] * part.endswith("?")] for part in pattern.split()]
            for variant in itertools.product(*parts):
                for kind in next(filter(None, variant)):
                    self._patterns[kind].append((list(variant), rule))
                    self._patterns[kind].sort(key=lambda entry: -sum(map(bool, entry[0])))
            return rule

        return add

    def apply(self, terms: Terms, attempt: Attempt) -> list[Term]:
        joined, at = list(terms), 0
        while at < len(joined):
            for variant, rule in self._patterns.get(joined[at].kind, ()):
                wanted = list(filter(None, variant))
                own = joined[at : at + len(wanted)]
                if len(own) == len(wanted) and all(t.kind in kinds for t, kinds in zip(own, wanted, strict=True)):
                    given = iter(own)
                    if made := rule(attempt, *(next(given) if kinds else None for kinds in variant)):
                        text = " ".join(dict.fromkeys(term.text for term in own))
                        joined[at : at + len(own)] = [made.but(text=text, lead=own[0].lead, follows=own[0].follows)]
                        break
            else:
                at += 1
        return joined


LITERALS, CONDITIONS = Layer(), Layer()


def join_phrases(terms: Terms, attempt: Attempt) -> list[Term]:
    return _with_negation(CONDITIONS.apply(LITERALS.apply(terms, attempt), attempt))


# Layer 1: limits, lists, compound names and superlatives.


@LITERALS.rule("above|below|at_least|at_most|exactly|after|before|since|until number|period")
def _limit(_: Attempt, word: Term, literal: Term) -> Term | None:
    op = _OPS[word.kind]
    bounds = (_bound(op, literal.number),) if literal.kind == "number" else ()
    periods = tuple(_open_period(op, period) for period in literal.periods[:1])
    if word.kind not in (*_OF_TIME, "at_most", "or_more", "or_less", "exactly"):
        periods = literal.periods if word.text == "over" else ()  # "Over 2004" is during it.
    return literal.but(kind="limit", bounds=bounds, periods=periods, role=word.kind) if bounds or periods else None


@LITERALS.rule("more|fewer than number")
def _limit_with_than(attempt: Attempt, word: Term, _: Term, number: Term) -> Term | None:
    return _limit(attempt, word, number)


@LITERALS.rule("number|period or_more|or_less")
def _limit_behind(attempt: Attempt, literal: Term, word: Term) -> Term | None:
    return _limit(attempt, word, literal)


@LITERALS.rule("between? number|period number|period")
def _range(attempt: Attempt, between: Term | None, low: Term, high: Term) -> Term | None:
    if not (between or high.led_by("to", "through", "thru")):
        return _alternatives(attempt, low, None, high)
    unit, bounds, periods = high.unit or low.unit, list[Bound](), list[Period]()
    if low.kind == high.kind == "number":
        ends = sorted([convert(low.number, low.unit or unit, unit) or low.number, high.number])
        bounds = [_bound(">=", ends[0]), _bound("<=", ends[1])]
    if low.periods and high.periods:
        periods = [Period(first=low.periods[0].first, last=high.periods[0].last)]
    return Term("limit", unit=unit, bounds=tuple(bounds), periods=tuple(periods), items=(low, high), role="between")


@LITERALS.rule("limit inclusive")
def _inclusive(_: Attempt, limit: Term, __: Term) -> Term | None:
    return limit if limit.role in ("between", "at_most", "at_least", "since", "until") else None


@LITERALS.rule("number|period or|versus number|period")
def _alternatives(_: Attempt, one: Term, word: Term | None, other: Term) -> Term | None:
    if not (word or other.led_by("and", ",")) or bool(one.periods) != bool(other.periods):
        return None
    return one.but(periods=one.periods + other.periods, items=(*(one.items or [one]), other), joint="or")


@LITERALS.rule("value or|versus|plus? value")
def _values(attempt: Attempt, one: Term, word: Term | None, other: Term) -> Term | None:
    if one.type == other.type and one.column != other.column and word:
        one, other = _by_label(one, attempt), _by_label(other, attempt)
    if one.column != other.column or not (word or other.lead[:1] in (("and",), (",",), ("&",))):
        return None
    if other.led_by(*BE, *DO, *HAVE):
        return None
    joint = word.kind if word else "and" if other.led_by("and", "&") else one.joint or "or"
    return one.but(values=one.values + other.values, words=(), items=(*(one.items or [one]), other), joint=joint)


def _by_label(value: Term, attempt: Attempt) -> Term:
    """A thing's name as its id, so that "Bower or 01542500" is one list."""
    named = (e.label for e in attempt.schema.types[value.type].members if {*e.texts(value.attribute)} & {*value.values})
    labels = tuple(named) if attempt.is_name(value) and not value.items else ()
    return value.but(attribute="label", values=labels, words=()) if labels else value


@LITERALS.rule("type|column column")
def _compound(attempt: Attempt, one: Term, column: Term) -> Term | None:
    """“Flipper length” in two words, or "customer country"."""
    if one.column == column.column and not column.led_by("by", "per", "each"):
        return one if one.operands else column
    if one.kind != "type" or one.type != column.type or column.lead or one.plural or column.is_participle:
        return None
    asked = attempt.holds(column, "text") and not attempt.attribute(column).refers_to
    return column if asked or one.led_by("by", "per", "each") else None


@LITERALS.rule("type type")
def _compound_noun(attempt: Attempt, one: Term, other: Term) -> Term | None:
    """“Product categories” are categories."""
    if one.type == other.type and not other.led_by("by", "per", "each", "with"):
        return one.but(plural=one.plural or other.plural)
    joined = attempt.schema.distance(one.type, other.type) == 1
    verb = (
        one.is_participle or other.is_participle or other.text.lower()[:4] != other.type[:4] or one.follows == "which"
    )
    return other if joined and not (one.plural or other.lead or verb) else None


@LITERALS.rule("column times|minus|plus|divided column")
def _arithmetic(attempt: Attempt, one: Term, word: Term, other: Term) -> Term | None:
    if not all(attempt.holds(term, "number", "date") for term in (one, other)):
        return None
    op: Any = "over" if word.kind == "divided" else word.kind
    if op in ("times", "over") and any(operand.op in ("plus", "minus") for operand in one.operands):
        raise misfit(one, word)
    operand = Operand(op=op, attribute=other.attribute, of="" if other.type == one.type else other.type)
    return one.but(operands=(*one.operands, operand))


@LITERALS.rule("grain between column column")
def _days_between(attempt: Attempt, days: Term, _: Term, start: Term, end: Term) -> Term | None:
    if days.text.lower() == "days" and attempt.holds(start, "date") and attempt.holds(end, "date"):
        return _arithmetic(attempt, end, Term("minus"), start)
    return None


@LITERALS.rule(f"top|bottom? number? ordinal? {RANKS} number?")
def _rank(
    _: Attempt, top: Term | None, n: Term | None, nth: Term | None, word: Term, behind: Term | None
) -> Term | None:
    count = n or behind
    if behind and (n or behind.lead or word.kind not in ("top", "bottom", "first", "last", "max", "min")):
        return None
    if count and (count.periods or count.unit or count.number < 1 or count.number % 1):
        return None
    if (n and (word.lead or (n.follows in ("type", "column") and not n.lead))) or (nth and word.lead):
        return None
    return Term("rank", role=word.kind, number=count.number if count else 0, skip=int(nth.number) - 1 if nth else 0)


@LITERALS.rule("not|non gaps points?")
def _not_missing(_: Attempt, __: Term, gaps: Term, ___: Term | None) -> Term:
    return gaps.but(kind="valid")


# Layer 2: a column with what it must be.


@CONDITIONS.rule("column not|non? limit|number|period|ordinal")
def _tested_column(attempt: Attempt, column: Term, denial: Term | None, test: Term) -> Term | None:
    asked = column.follows in _ASKING and not attempt.is_amount(column)
    if test.led_by(",", "and", "for", "with") or column.led_by("per", "each") or (asked and test.lead):
        return None
    when = test.periods and not (test.role in ("between", "above") and test.bounds and attempt.is_amount(column))
    if when and not test.led_by("of", *BE) and not _is_time(attempt, column):
        return None  # "Sales in 2020" are not sales of 2,020.
    if when and test.role == "above" and column.follows in ("mean", "sum", "max", "min"):
        return None
    made = column_test(attempt, column, test)
    return made and made.but(negated="non" if denial else "")


@CONDITIONS.rule("grain limit|number|period")
def _named_period(_: Attempt, grain: Term, when: Term) -> Term | None:
    """“The years 2004 to 2006”."""
    return when if when.periods and not when.lead and grain.led_by("the") and grain.follows != "which" else None


@CONDITIONS.rule("limit|number|ordinal column|type|grain or_more|or_less?")
def _counted(attempt: Attempt, test: Term, thing: Term, open_end: Term | None) -> Term | None:
    """“Over 300 pages” tests a column, and "over 3 orders" a count."""
    dated = test.periods and (test.kind == "number" or test.role in _OF_TIME or not test.bounds)
    if (thing.lead and not (test.unit and thing.lead == ("of",))) or dated:
        return None
    if open_end and test.kind == "number":
        test = test.but(kind="limit", bounds=(_bound(_OPS[open_end.kind], test.number),))
    if attempt.holds(thing, "number", "flag") and not (thing.plural and attempt.attribute(thing).is_code):
        return column_test(attempt, thing, test)
    if test.kind == "ordinal" or test.unit:
        return None
    if test.kind == "number" and not test.led_by(*HAVE):
        return thing.but(number=test.number) if thing.plural else None
    return thing.but(kind="having", role=thing.kind, bounds=test.bounds or (_bound("=", test.number),))


@CONDITIONS.rule("rank column than number|mean|median")
def _comparative(attempt: Attempt, rank: Term, column: Term, _: Term, number: Term) -> Term | None:
    if rank.role not in ("more", "fewer"):
        return None
    if number.kind != "number":
        return _against_column(attempt, column, rank, None, number, None)
    return column_test(attempt, column, number.but(kind="limit", bounds=(_bound(_OPS[rank.role], number.number),)))


@CONDITIONS.rule("column above|below|after|before|rank|exactly|until|since than? mean|median|column column?")
def _against_column(
    attempt: Attempt, column: Term, word: Term, than: Term | None, other: Term, again: Term | None
) -> Term | None:
    op = _OPS.get(word.role or word.kind)
    if not op or (again and again.column != column.column) or not attempt.holds(column, "number", "date"):
        return None
    if other.kind == "column":
        comparable = attempt.attribute(other).kind == attempt.attribute(column).kind and not column.operands
        if other.type != column.type or other.column == column.column or not comparable or (word.role and not than):
            return None
    return column.but(kind="filter", words=(), bounds=(_bound(op, 0),), minus=other.attribute or f"({other.kind})")


@CONDITIONS.rule("above|below|rank than? mean|median column")
def _against_average(attempt: Attempt, word: Term, than: Term | None, mean: Term, column: Term) -> Term | None:
    return None if word.kind == "rank" and not than else _against_column(attempt, column, word, than, mean, None)


@CONDITIONS.rule("type id? number")
def _row_by_id(attempt: Attempt, noun: Term, _: Term | None, number: Term) -> Term | None:
    type = attempt.schema.types[noun.type]
    if number.lead or noun.plural or number.unit or noun.follows in _ASKING or type.numbered:
        return None
    if number.periods and not type.attributes[type.key or "label"].find(number.text):
        return None
    return column_test(attempt, noun.but(kind="column", attribute=type.key or "label"), number)


@CONDITIONS.rule("type|column|caption exactly|containing|not|non? value")
def _captioned(attempt: Attempt, caption: Term, word: Term | None, value: Term) -> Term | None:
    if caption.led_by("per", "each") or (caption.follows in _ASKING and (value.items or value.lead)):
        return None
    named = not value.lead or value.led_by("named", "called", "titled")
    if not _is_caption(attempt, caption, value) or (caption.kind == "type" and (caption.plural or not named)):
        return None
    if caption.led_by("by") and value.lead:
        return None
    attempt.cost -= 1
    return value.but(role="captioned", negated="non" if word and word.kind in ("not", "non") else "")


@CONDITIONS.rule("value type|column|caption")
def _caption_behind(attempt: Attempt, value: Term, caption: Term) -> Term | None:
    if caption.lead[:1] not in ((), ("as",)) or (caption.kind == "type" and caption.plural and not value.items):
        return None
    if not _is_caption(attempt, caption, value):
        return None
    attempt.cost -= 1
    return value.but(role="captioned")


@CONDITIONS.rule("column exactly? true|false")
def _flag(attempt: Attempt, column: Term, _: Term | None, truth: Term) -> Term | None:
    if not attempt.holds(column, "flag") or truth.led_by(*HAVE, "and"):
        return None
    return flag_test(attempt, column, yes=truth.kind == "true")


@CONDITIONS.rule("gaps|valid|not points? column points?")
def _emptiness(attempt: Attempt, word: Term, _: Term | None, column: Term, __: Term | None) -> Term | None:
    attribute, test = attempt.attribute(column), column.but(kind="filter", words=())
    if word.kind != "not":
        return test.but(negated="non" * (word.kind == "gaps"))
    if attribute.is_flag or word.text.lower() not in ("no", "without", "out of", "lack", "lacks", "lacking", "w/o"):
        return None
    if not attribute.has_zero:
        return test.but(negated="non")
    options = {"0": 0.0, "an empty cell": 0.0}
    zero = not attribute.empty or attempt.decide(f"no {column.text.lower()}", options) == "0"
    return test.but(bounds=(_bound("=", 0),)) if zero else test.but(negated="non")


@CONDITIONS.rule("column points? gaps|valid")
def _emptiness_behind(attempt: Attempt, column: Term, _: Term | None, word: Term) -> Term | None:
    return None if word.led_by(",", *HAVE) else _emptiness(attempt, word, None, column, None)


def column_test(attempt: Attempt, column: Term, test: Term) -> Term | None:
    """The filter that a number, a date or a limit makes on this column, if it can hold such a thing."""
    attribute, made = attempt.attribute(column), column.but(kind="filter", words=(), items=(), number=0)
    if column.operands:
        return column.but(kind="having", role="column", bounds=test.bounds) if test.bounds else None
    if test.items and test.kind != "limit" and all(items := [column_test(attempt, column, i) for i in test.items]):
        made = made.but(items=tuple(items), joint="or")
    if attribute.kind == "date":
        return made.but(periods=test.periods) if test.periods else None
    if test.kind == "period" or (holds_years(attribute) and not test.periods and test.number < 1000 and not test.items):
        return None
    if attribute.kind == "text" or (test.items and test.kind == "number"):
        if test.kind == "limit":
            return None
        texts = [attribute.find(one.text) or number_text(one.number) for one in test.items or [test]]
        if attribute.kind == "text" and not all(map(attribute.find, texts)):
            raise Unreadable(f"“{column.text} {test.text}” is not in the data.", [test.text], "not_found")
        return made.but(values=tuple(texts))
    bounds = test.bounds or ((_bound("=", test.number),) if test.kind != "limit" else ())
    if test.unit and attribute.unit:
        numbers = [convert(bound.number, test.unit, attribute.unit) for bound in bounds]
        bounds = tuple(_bound(b.op, n) for b, n in zip(bounds, numbers, strict=True) if n is not None)
    elif test.unit and not _may_be_in(test.unit, column.attribute):
        return None
    elif test.unit == "%" and float(attribute.high or 0) <= 1:
        bounds = tuple(_bound(bound.op, bound.number / 100) for bound in bounds)
    return made.but(bounds=bounds) if bounds else None


def flag_test(attempt: Attempt, column: Term, *, yes: bool) -> Term:
    return column.but(kind="filter", role="flag", words=(), values=attempt.attribute(column).flag_values(yes=yes))


def _may_be_in(unit: str, name: str) -> bool:
    """For a column with no declared unit: money and percentages, or the unit that its name has."""
    named = any(convert(1, word, unit) == 1 for word in name.split("_"))
    return named or any(convert(1, unit, sign) == 1 for sign in "$€£%")


def _is_time(attempt: Attempt, column: Term) -> bool:
    return attempt.holds(column, "date") or holds_years(attempt.attribute(column))


def _is_caption(attempt: Attempt, caption: Term, value: Term) -> bool:
    if caption.type != value.type:
        return False
    return caption.attribute == value.attribute or (caption.attribute in ("", "label") and attempt.is_name(value))


def _bound(op: Any, number: float) -> Bound:
    return Bound(op=op, number=number)


def _open_period(op: str, period: Period) -> Period:
    start, end = dates.Period(period.first or "", period.last or "").days
    before, after = max(start, date(1, 1, 2)) - timedelta(1), end + timedelta(1)
    return {
        ">": Period(first=after.isoformat()), ">=": Period(first=period.first), "=": period,
        "<": Period(last=before.isoformat()), "<=": Period(last=period.last),
    }[op]  # fmt: skip


# Layer 3: what each "not" denies.


def _with_negation(terms: Terms) -> list[Term]:
    """It is the next thing that can be denied or, at the end ("that B lacks"), the one before."""
    done, waiting = list[Term](), None
    for term in terms:
        if term.kind in ("not", "non"):
            if waiting:
                raise misfit(waiting, term)
            waiting = term
        elif waiting and (
            waiting.text.lower() == "out of" or (waiting.text.lower(), term.kind) == ("missing", "series")
        ):
            raise misfit(waiting)  # "Out of A and B" denies neither, and "missing flow values" are gaps.
        elif waiting and not done and waiting.text.lower() == "no" and term.kind == "value":
            raise misfit(waiting)  # It is part of a name, or short for "number".
        elif waiting and term.kind in _DENIABLE and not term.negated:
            absent = waiting.kind == "not" and not waiting.led_by(*BE) and not waiting.text.lower().startswith(BE)
            word = "non" if waiting.kind == "non" else "no" if absent else "not"
            done.append(term.but(negated=word, lead=waiting.lead + term.lead + ("not",)))
            waiting = None
        elif waiting and term.kind not in (*VERBS, "all", "caption"):
            raise misfit(waiting)
        else:
            done.append(term)
    if waiting and done and done[-1].kind == "value" and not done[-1].negated:
        return [*done[:-1], done[-1].but(negated="no")]
    if waiting:
        raise misfit(waiting)
    return done
