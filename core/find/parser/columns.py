"""Filters on any column of the catalogue: "written in Rust or Go", "1,000 to 5,000 stars", "with SSO"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.find.columns import UNITS, Column, converted
from core.find.inventory import Inventory
from core.find.names import MAX_WORDS, TOKEN
from core.find.ontology import search_term, stems
from core.find.parser.name_finder import is_content
from core.find.parser.prices import AFTERWARD, BOUND, bounded
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, IGNORED, word_set
from core.find.types import Condition
from core.language.money import BILLING_PERIOD, CURRENCY, NUMBER, number

_UNIT = "|".join([*sorted(UNITS, key=len, reverse=True), "%", "percent", "million", r"(?:/|out of )\d+"])
_N = rf"(?<![\w.])\$?{NUMBER}\d*"
QUANTITY = (
    rf"(?:(?:between |from )?(?P<low>{_N})(?: ?(?P<low_unit>{_UNIT}))?(?: ?- ?| to | through |(?<=\w) and )(?=\$?\d)"
    rf"|(?P<bound>{BOUND}) ?(?:an? )?)?(?P<n>{_N})(?P<plus>\+)?(?: ?(?P<unit>{_UNIT}))?(?![a-z\d])"
)
_AFTERWARD = re.compile(rf" ?({AFTERWARD}|or better)(?![a-z])(?! ?\$?\d)")
_LINK = r"(?: (?:of|is|are|at|must|should|be|count|score|that|thats))*"
_QUANTITY_AFTER = re.compile(rf"{_LINK}(?P<denied> not?)?:? ?{QUANTITY}(?: stars?\b)?")
_QUANTITY_BEFORE = re.compile(rf"(?<![a-z]){QUANTITY}(?: (?P<after>{AFTERWARD}))?[ -]?(?:of |(?P<adjective>[a-z]+) )?$")
_SECOND_BOUND = re.compile(
    rf",? (?:and|but|or)(?P<denied> not?)? (?={BOUND}){QUANTITY}(?= ?(?:$|[,.;]|and |or |with ))"
)
_MONEY_AFTER = re.compile(rf" ?{CURRENCY}|{BILLING_PERIOD}")
_MONEY_COLUMN = frozenset(stems("fee price cost usd dollars charge"))
_TO_VALUE = re.compile(
    rf"{_LINK}(?: (?:with|in|to|for|on|as|by|includes?))?(?P<denied> not|nt)? ?(?P<sign>[:=]|!=)? ?(?:either |the )?"
)
_JOINT = re.compile(r"(?:,? (?P<word>or|nor|and|and/or) |, ?| ?/ ?)(?:(?:in|with|on|for) )?(?:the )?")
_LEAD = re.compile(
    r"\b(?:(?:[a-z]{2,}ed|written|built|made) )?(?:in|with|on|for|from|using|as) (?:either |the |an? )?$"
)
_SCALE_WORDS = word_set("scale_words")


class Span(NamedTuple):
    start: int
    end: int
    column: Column


def column_names(request: MarkedRequest, columns: Sequence[Column]) -> Iterator[Span]:
    """Each run of unread words that names a column. The column that most of the run names wins."""
    found, end = list(TOKEN.finditer(request.rest)), 0
    for at, first in enumerate(found):
        named = [column for column in columns if search_term(first[0]) in column.name_stems]
        if named and first.start() >= end and request.is_unread(*first.span()):
            runs = {column: _name_run(found[at : at + MAX_WORDS], column) for column in named}
            best = max(runs, key=lambda column: (runs[column], -len(column.name_stems)))
            end = runs[best]
            own = "[ _]".join(map(re.escape, TOKEN.findall(best.name.lower())))
            whole = re.search(rf"\b{own}$", request.rest[:end])
            yield Span(min(first.start(), whole.start() if whole else end), end, best)


def _name_run(found: Sequence[re.Match[str]], column: Column) -> int:
    end, own = found[0].end(), set(stems(column.name))
    for word in found[1:]:
        if word.string[end : word.start()] not in (" ", "_", " (", " of ") and word[0] != "of":
            break
        if word[0] != "of":
            if search_term(word[0]) not in own:
                break
            end = word.end() + word.string.startswith(")", word.end())
    return end


def read_named_columns(request: MarkedRequest, inventory: Inventory) -> None:
    """A column's name beside a quantity or beside its values."""
    names = list(column_names(request, [*inventory.columns.values(), *inventory.own_columns]))
    measures = {name.start for name in names if name.column.kind == "number"}
    for name in names:
        # Of two names in a row, the first only qualifies the second: "4 star rating".
        qualifies = name.end + 1 in measures and request.rest[name.end - 1] != "s"
        if qualifies or not request.is_unread(name.start, name.end):
            continue
        if name.column.kind in ("number", "year"):
            _read_quantity(request, name)
        elif name.column.kind == "text":
            _read_named_values(request, name)


def _read_quantity(request: MarkedRequest, name: Span) -> None:
    rest, column = request.rest, name.column
    after = _QUANTITY_AFTER.match(rest, name.end)
    before = _QUANTITY_BEFORE.search(rest, max(0, name.start - 60), name.start)
    if after and not column.name_stems & _MONEY_COLUMN and ("$" in after[0] or _MONEY_AFTER.match(rest, after.end())):
        after = None
    if before and ("$" in before[0] or before["adjective"] in IGNORED | CUES | {"or"}):
        before = None
    # A plural counts what stands before it: "over 100 stars under 20".
    found = before if before and (not after or rest[name.end - 1] == "s") else after
    start, end = min(name.start, found.start() if found else name.start), max(name.end, found.end() if found else 0)
    while found:
        later = _AFTERWARD.match(rest, end)
        unit = found["unit"] or next((word for word in rest[name.start : name.end].split() if word in UNITS), "")
        condition = quantity_condition(found, column, unit, later[1] if later else found.groupdict().get("after"))
        end = later.end() if later else end
        if condition is None:
            request.cannot_apply((start, end), f"{column.name} is in {column.unit}")
        else:
            request.mark((start, end), condition, negated=bool(found.groupdict().get("denied")))
        if found := _SECOND_BOUND.match(rest, end):
            start, end = found.start("bound"), found.end()


def quantity_condition(found: re.Match[str], column: Column, unit: str, afterward: str | None) -> Condition | None:
    """A bare number is a least amount, as in "5 users", but a year is that year."""

    def amount(text: str, unit: str) -> float | None:
        return converted(number(text.lstrip("$")) * (1e6 if unit == "million" else 1), unit, column.unit)

    if (value := amount(found["n"], unit)) is None:
        return None
    if found["low"]:
        low = amount(found["low"], found["low_unit"] or unit)
        return None if low is None else Condition(field=column.name, low=min(low, value), high=max(low, value))
    afterward = "+" if afterward == "or better" else afterward or found["plus"]
    return bounded(column.name, found["bound"], afterward, value, "exactly" if column.kind == "year" else "at least")


def _read_named_values(request: MarkedRequest, name: Span) -> None:
    rest, column = request.rest, name.column
    link = _TO_VALUE.match(rest, name.end)
    if link and (listed := _values_at(rest, link.end(), column, any_word=bool(link["sign"]))):
        _mark_values(request, name.start, listed, column, negated=bool(link["denied"] or link["sign"] == "!="))
        return
    for word in TOKEN.finditer(rest, max(0, name.start - 80), name.start):  # "in the CRM category"
        listed = _values_at(rest[: name.start], word.start(), column)
        if listed and listed[-1].end == name.start - 1 and request.is_unread(word.start(), name.start):
            _mark_values(request, word.start(), [*listed[:-1], listed[-1]._replace(end=name.end)], column)
            return


def read_bare_values(request: MarkedRequest, inventory: Inventory) -> None:
    """A yes-or-no column by its name, and a value without its column's name, where it can mean nothing else."""
    for name in column_names(request, [column for column in inventory.columns.values() if column.kind == "flag"]):
        if name.column.name_stems <= set(
            stems(request.rest[name.start : name.end])
        ) or name.column.name_stems.isdisjoint(inventory.frequency):
            said = re.compile(r" ?[:=] ?(?:(no|false)|yes|true)\b| (?:support|compliant|certified)\b|").match(
                request.rest, name.end
            )
            value = "no" if said and said[1] else "yes"
            request.mark(
                (name.start, said.end() if said else name.end), Condition(field=name.column.name, values=(value,))
            )
    for word in TOKEN.finditer(request.rest):
        columns = inventory.columns_by_first_word.get(word[0], ()) if request.is_unread(*word.span()) else ()
        lists = {column: listed for column in columns if (listed := _values_at(request.rest, word.start(), column))}
        if lists:
            longest = max(listed[-1].end for listed in lists.values())
            _read_bare_list(
                request, inventory, word.start(), {c: own for c, own in lists.items() if own[-1].end == longest}
            )


def _read_bare_list(
    request: MarkedRequest, inventory: Inventory, start: int, lists: dict[Column, list["_Value"]]
) -> None:
    (column, listed), *others = lists.items()
    end, lead = listed[-1].end, _LEAD.search(request.rest, 0, start)
    typed = request.text[start:end]
    if len(listed) == 1 and (
        typed in (IGNORED | CUES) - {"enterprise"} or typed in inventory.platforms or typed.isdigit()
    ):
        return
    following = re.compile(r" ([a-z]+)").match(request.rest, end)
    ends_phrase = not (following and is_content(following[1]))
    cued = len(listed) > 1 or bool(lead and ends_phrase)
    if len(typed) < 3 and not (cued or request.has_capital(typed)):  # "go", "c"
        return
    plain = typed not in _SCALE_WORDS and not inventory.is_said_of_others(column, listed[0].value)
    if others or not (cued or plain):
        choices = [f"{own.name}: {' or '.join(value.value for value in values)}" for own, values in lists.items()]
        request.cannot_apply((start, end), "it may be a filter, or only part of the subject", choices, keep=True)
    else:
        _mark_values(request, lead.start() if lead else start, listed, column)


class _Value(NamedTuple):
    """`joint` is the word before it in a list."""

    value: str
    start: int
    end: int
    joint: str


def _values_at(text: str, at: int, column: Column, *, any_word: bool = False) -> list[_Value]:
    """The column's values listed from here. After "or", a last word that no tool has is one too."""
    listed: list[_Value] = []
    joint = ""
    while found := _value_at(text, at, column, any_word=any_word and not listed, last_word=joint in ("or", "nor")):
        listed.append(_Value(found[0], at, found[1], joint))
        if not (more := _JOINT.match(text, found[1])):
            break
        at, joint = more.end(), more["word"] or ""
    return listed


def _value_at(text: str, at: int, column: Column, *, any_word: bool, last_word: bool) -> tuple[str, int] | None:
    found = list(TOKEN.finditer(text, at, at + 80))[:MAX_WORDS]
    if not found or text[at : found[0].start()] not in ("", "."):
        return None
    for size in range(len(found), 0, -1):
        key, end = tuple(word[0] for word in found[:size]), found[size - 1].end()
        value = column.values.get(key) or column.values.get((*key[:-1], key[-1].removesuffix("s")))
        if value and "\0" not in text[at:end]:
            return value, end
    closes = re.compile(r" ?(?:$|[,.;?]|or )").match(text, found[0].end())
    return (found[0][0], found[0].end()) if any_word or (last_word and closes and is_content(found[0][0])) else None


def _mark_values(
    request: MarkedRequest, start: int, listed: list[_Value], column: Column, negated: bool = False
) -> None:
    """In a column of lists, "A and B" wants both. Any other list wants one of its values."""
    if column.holds_lists and listed[-1].joint == "and":
        for value in listed:
            span = (start if value is listed[0] else value.start, value.end)
            request.mark(span, Condition(field=column.name, values=(value.value,)), negated=negated)
    else:
        values = tuple(dict.fromkeys(value.value for value in listed))
        request.mark((start, listed[-1].end), Condition(field=column.name, values=values), negated=negated)
