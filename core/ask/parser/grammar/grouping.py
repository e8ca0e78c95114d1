"""Questions whose rows fall into groups: "which region…", "how many days…", "…for each well", "A or B?"."""

from typing import NamedTuple

from core.ask.parser.grammar.bounding import COMPARATIVES
from core.ask.parser.grammar.operations import NOT_OF_ALL, Fields
from core.ask.parser.grammar.quantity import AGGREGATES, ORDERS, Quantity, aggregate_of
from core.ask.parser.grammar.roles import Roles
from core.ask.parser.grammar.sentence import GRAINS, Sentence, Term, Unreadable, misfit, quoted

TOP = 5  # How many "the top regions" are.
_GRAIN_OF_LENGTH = {4: "year", 7: "month", 10: "day"}


class Grouping(NamedTuple):
    """With `asked`, the answer names groups; without, it gives their numbers."""

    by: str
    asked: bool


def find_grouping(sentence: Sentence, roles: Roles, quantity: Quantity, *, compared: bool) -> Grouping | None:
    if roles.each and roles.focus and not roles.counting and roles.focus.kind != "points":
        raise Unreadable("I can group by only one thing at a time.", [roles.each.text])
    term, comparing = roles.each or roles.focus, any(word.kind in COMPARATIVES for word in quantity.words)
    if term and term.kind != "points":
        return Grouping(_grouped_by(term, quantity), not roles.each)
    if compared:
        return Grouping(
            "entity", comparing or (sentence.has("which") and any(w.kind in ORDERS for w in quantity.words))
        )
    dates = next((term for term in sentence.terms if len(term.periods) > 1), None)
    if dates and (comparing or dates.joint in ("or", "versus", "than") or sentence.has("difference", "change")):
        grains = {_GRAIN_OF_LENGTH.get(len(p.first or "")) if p.first == p.last else None for p in dates.periods}
        if len(grains) > 1 or not (grain := grains.pop()):
            raise Unreadable("I can compare only whole years, months or days.", [dates.text])
        return Grouping(_grouped_by(Term(grain, dates.text), quantity), comparing)
    if word := sentence.take("monthly", "yearly"):
        return Grouping(_grouped_by(Term(word.kind.removesuffix("ly"), word.text), quantity), False)
    return None


def _grouped_by(term: Term, quantity: Quantity) -> str:
    if term.kind in ("type", "attribute"):
        return "entity"
    timed = "time" in quantity.type.axes if quantity.series else len(quantity.type.dates) == 1
    if timed == (term.kind == "axis") or not (timed or quantity.series):
        raise Unreadable(f"These values have no one {quoted([term.text])}.", [term.text])
    if term.kind == "day" and quantity.grain == "month" and term.text.lower() == "days":
        raise Unreadable("These figures are by month, not by day.", [term.text], "not_found")
    return term.kind if term.kind in GRAINS else "position"


def of_groups(sentence: Sentence, roles: Roles, quantity: Quantity, grouping: Grouping, key: tuple[str, str]) -> Fields:
    """`key` is the type and attribute that name a group of entities."""
    sentence.take("versus")
    rank, outer, inner = _take_words(sentence, roles, quantity, grouping)
    if roles.counting and grouping.by in GRAINS and not (sentence.has("points", "valid") or "data" in sentence.said):
        quantity.bound_to_some()
    change = sentence.take("difference", *(["change"] if grouping.by != "entity" else []))
    aggregate = aggregate_of(inner) if inner else _unspoken_aggregate(roles, quantity, grouping, rank)
    if not aggregate and (outer or change):
        aggregate = quantity.usual("most" if outer else "higher")
    fields: Fields = {"group_by": grouping.by, "aggregate": aggregate}
    if quantity.bounded and (roles.tally or inner or aggregate == "sum"):
        fields["having"] = quantity.bound_aggregate()
    else:
        quantity.bound_rows()
    if change or outer:
        return fields | {"combine": change.kind if change else outer and aggregate_of(outer), "output": "value"}
    if rank:
        fields |= _ranking(sentence, roles, quantity, grouping, rank, key)
    if grouping.asked and sentence.yes_or_no and not rank:
        if sentence.has("all", "every"):
            raise Unreadable(NOT_OF_ALL)
        return fields | {"output": "exists"}
    if grouping.asked and roles.counting:
        return fields | {"output": "count"}
    if not grouping.asked or not (rank or quantity.bounded or aggregate == "count"):
        return fields | {"output": "table"}
    plural = roles.focus if roles.focus and roles.focus.plural else None
    several = fields["limit"] != 1 or (plural and plural.lead in ("which", "what")) if rank else plural
    return fields | {"output": "list" if several else "one"}


def _take_words(
    sentence: Sentence, roles: Roles, quantity: Quantity, grouping: Grouping
) -> tuple[Term | None, Term | None, Term | None]:
    """The word that ranks the groups, the one that makes one number of them all, and each group's aggregate."""
    if grouping.by in ("position", "day") or not (grouping.asked or roles.each or grouping.by != "entity"):
        quantity.take_statistic(keep=1)
    if roles.counting:
        quantity.take_peaks()
    rank = outer = None
    tested = quantity.bounded and [word.kind in AGGREGATES for word in quantity.words] == [True]  # "Max GR above 200"
    if grouping.asked and not tested and (not roles.counting or sentence.has("than")):
        rank = quantity.take("top", "bottom", "rank", *COMPARATIVES) or quantity.take(*ORDERS)
    if rank and rank.kind in ("top", "rank"):
        quantity.take("most", "rank")
    adjective = next((term for term in sentence.terms if term.kind in ("monthly", "yearly")), None)
    leads = adjective and sentence.before(adjective).kind in AGGREGATES  # "Average annual rain"
    if not grouping.asked and (leads or (quantity.words and len(quantity.words) + quantity.tally + quantity.total > 1)):
        outer = quantity.take(*AGGREGATES, "most", "least")
    if rank and grouping.by != "entity":
        quantity.take_peaks()
    quantity.take_statistic(keep=1)
    return rank, outer, None if quantity.tally else quantity.take(*AGGREGATES)


def _unspoken_aggregate(roles: Roles, quantity: Quantity, grouping: Grouping, rank: Term | None) -> str | None:
    by_time = rank is not None and rank.kind in ("first", "last") and not quantity.is_date
    across_places = not quantity.series and grouping.by in (quantity.grain, "position")
    if quantity.tally or by_time:
        return "count"
    if quantity.total and (across_places or not quantity.level):
        return "sum"
    if rank and across_places and quantity.level:  # A month's production is that of all its regions.
        return "sum"
    if rank:
        own_rows = grouping.by == "position" or (grouping.by == "entity" and rank.kind in AGGREGATES)
        return (
            aggregate_of(rank)
            if quantity.series and own_rows
            else quantity.usual("most" if quantity.total else rank.kind)
        )
    if grouping.asked and (roles.counting or quantity.series or quantity.bounded):
        return "count"  # "Which sites have flow data in 2019" asks only where there are rows.
    return "sum" if not quantity.level and (quantity.series or roles.each) else quantity.implied()


def _ranking(
    sentence: Sentence, roles: Roles, quantity: Quantity, grouping: Grouping, rank: Term, key: tuple[str, str]
) -> Fields:
    order = ORDERS[rank.kind]
    if rank.kind in ("first", "last") and quantity.is_date:
        order = "lowest" if rank.kind == "first" else "highest"
    elif rank.kind in ("first", "last") and grouping.by == "entity":
        raise misfit([rank])
    if rank.kind in COMPARATIVES and (than := sentence.take("than")):
        rival = sentence.after(than)
        if (rival.type, rival.attribute) != key or len(rival.values) != 1 or rival.negated:
            raise misfit([than, rival])
        rival.used = True
        return {"order": order, "beyond": rival.values[0], "limit": None}
    if limit := sentence.take("limit"):
        return {"order": order, "limit": int(limit.number)}
    several = rank.kind == "top" and roles.focus and roles.focus.plural
    return {
        "order": order,
        "limit": None if sentence.has("rank") else TOP if several else 1,
        "skip": quantity.take_place(rank),
    }
