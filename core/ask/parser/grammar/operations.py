"""The words that compute, such as "average" and "how many", where the answer is one number or plain entities."""

from typing import Any

from core.ask.parser.grammar.quantity import AGGREGATES, ORDERS, Quantity, aggregate_of
from core.ask.parser.grammar.roles import Roles
from core.ask.parser.grammar.sentence import Sentence, Unreadable

Fields = dict[str, Any]
"""Those of a `Step` that say what is computed."""

NOT_OF_ALL = "Ask which ones meet that, rather than whether all do."


def of_entities(sentence: Sentence, roles: Roles, subject: str, attribute: str) -> Fields:
    if roles.each:
        raise Unreadable(f"Say what to work out for each {roles.each.text}.", [roles.each.text])
    for word in sentence.free("both"):  # "Sites that share HUC 05050004"
        shared = sentence.after(word)
        if shared.kind == "value" and shared.type == subject and shared.attribute != "label" and not shared.items:
            sentence.drop(word)
    if roles.counting:
        for word in sentence.free("total", "sum"):
            word.used = True
        by_name = sentence.schema.types[subject].axes and any(term.negated for term in sentence.free("value"))
        distinct = bool(by_name) or sentence.has("distinct", "both", "every") or attribute != "label"
        return {"output": "count", "distinct": distinct}
    if any(term.joint == "versus" for term in sentence.terms):
        raise Unreadable("Say what to compare them by.")
    if any(term.joint == "and" and sentence.is_series(term) for term in sentence.terms):
        sentence.take("total")  # "With RXO and PEF together"
    if sentence.yes_or_no:
        return {"output": "all" if _asks_of_all(sentence, subject) else "exists"}
    implied = any(term.type == subject and not term.text for term in sentence.free("type"))
    return {
        "output": "list" if implied or (roles.focus and (roles.focus.plural or roles.focus.lead == "any")) else "one"
    }


def _asks_of_all(sentence: Sentence, subject: str) -> bool:
    """For "do all wells have DTS?" and "do A and B have DTS?", one that does is not enough."""
    words = [t for t in sentence.terms if t.kind in ("all", "every", "each") and sentence.after(t).type == subject]
    lists = [term for term in sentence.free("value") if term.type == subject and term.items and term.joint != "or"]
    tests = [term for term in sentence.free("value", "attribute") if term not in lists]
    if (words or lists) and len(tests) > 1 and sum(term.type != subject for term in tests) != 1:
        raise Unreadable(NOT_OF_ALL)
    for word in words:
        word.used = True
    return bool(words or lists)


def of_one_number(sentence: Sentence, roles: Roles, quantity: Quantity) -> Fields:
    if not (quantity.series or quantity.tally) and sentence.take("unit_of"):
        return {"aggregate": "count", "output": "unit"}
    if sentence.yes_or_no:
        return _of_yes_or_no(sentence, roles, quantity)
    quantity.bound_rows()
    if quantity.tally:
        quantity.take_peaks()
        quantity.take("sum")
        return {"aggregate": "count", "output": "value"}
    if not quantity.is_date and (end := quantity.take("first", "last")):
        if not (quantity.series or len(quantity.type.dates) == 1):
            raise Unreadable(f"This has no one date to tell which is the {end.text}.", [end.text])
        return {"group_by": "position", "order": ORDERS[end.kind], "limit": 1, "output": "value"}
    quantity.take_statistic(keep=1)
    word = quantity.take(*AGGREGATES, "most", "least", "top", "bottom", "first", "last")
    if word and word.kind in ORDERS and ((skip := quantity.take_place(word)) or sentence.free("limit")):
        limit = sentence.take("limit")
        best = {"order": ORDERS[word.kind], "limit": int(limit.number) if limit else 1, "skip": skip}
        rows = "position" if quantity.series or quantity.level else "entity"
        return {"aggregate": aggregate_of(word), "group_by": rows, "output": "table" if limit else "value", **best}
    if word and quantity.total and quantity.level and not (quantity.series or quantity.one_time):
        # "The highest total rig count" adds the regions up first.
        return {"aggregate": "sum", "group_by": quantity.grain, "combine": aggregate_of(word), "output": "value"}
    aggregate = aggregate_of(word) if word else quantity.implied()
    of_several = any(term.kind == "type" and term.plural for term in sentence.terms)
    if not (aggregate or quantity.series or quantity.level) and of_several and roles.measured and roles.measured.plural:
        return {"group_by": "entity", "output": "table"}
    return {"aggregate": aggregate, "output": "value"}


def _of_yes_or_no(sentence: Sentence, roles: Roles, quantity: Quantity) -> Fields:
    if sentence.has("all", "every"):
        raise Unreadable(NOT_OF_ALL)
    word = quantity.take(*AGGREGATES)
    if quantity.bounded and (word or roles.tally or quantity.total):
        aggregate = "count" if quantity.tally else aggregate_of(word) if word else quantity.implied()
        return {"aggregate": aggregate, "having": quantity.bound_aggregate(), "output": "exists"}
    if word:  # "Is there a highest…" wants the number.
        return {"aggregate": aggregate_of(word), "output": "value"}
    quantity.bound_rows()
    return {"aggregate": "count", "output": "exists"}
