"""One reading as a typed query: one step, two that are compared, or one that is about what another picks."""

from typing import Any

from core.ask.parser.frame import AGGREGATES, THINGS, frame_of, is_closed, settle
from core.ask.parser.phrases import join_phrases
from core.ask.parser.steps import step_of
from core.ask.parser.terms import RELATIVE, VERBS, Attempt, Term, Terms, first, misfit, of_kind
from core.ask.query import Query, Step

_COMPARING = ("minus", "divided", "difference", "ratio", "change", "range")


def compose(words: Terms, attempt: Attempt) -> Query:
    terms = settle(join_phrases(words, attempt), attempt)
    if not terms:
        raise misfit()
    if first(terms, "describe"):
        return _described(terms, attempt)
    if compared := _comparison(terms, attempt):
        return compared
    if nested := _same_as(terms, attempt) or _nested(terms, attempt):
        outer, inner = nested
        return Query(**dict(_step(outer, attempt)), among=_picking(_step(inner, attempt)))
    return Query(**dict(_step(terms, attempt)))


def _step(terms: Terms, attempt: Attempt) -> Step:
    if not terms:
        raise misfit()
    return step_of(frame_of(terms, attempt), attempt)


def _described(terms: Terms, attempt: Attempt) -> Query:
    step = _step([term for term in terms if term.kind not in ("which", "list")], attempt)
    if step.measure:
        raise misfit(*of_kind(terms, "describe"))
    return Query(**dict(step) | {"attribute": "label"})


def _comparison(terms: Terms, attempt: Attempt) -> Query | None:
    """“A minus B”, "how many more A than B", "is A higher than B", "the change from A to B"."""
    cue, than = first(terms, *_COMPARING), first(terms, "than")
    degree = next((term for term in of_kind(terms, "rank") if term.role in ("more", "fewer")), None)
    if not cue and degree and than and (is_closed(terms) or degree.follows in ("count", "much")):
        cue = degree
    if not cue or (cue.kind == "minus" and any(term.operands for term in terms)):
        return None
    percent = first(terms, "share") if cue.kind in ("change", "difference") or cue is degree else None
    closed = is_closed(terms)
    kept = [term for term in terms if term not in (cue, percent, than) and term.kind != "between"]
    if cue.kind == "range":
        one, other = ([Term("rank", role=role), *kept] for role in ("max", "min"))
    else:
        pivot = than or (cue if cue.kind in ("minus", "divided") else None)
        one, other = _sides(
            kept, terms.index(pivot) - sum(t not in kept for t in terms[: terms.index(pivot)]) if pivot else None, cue
        )
    if cue.kind == "change" or (cue.role == "fewer" and not closed):
        one, other = other, one
    steps = [_number(side, attempt) for side in (one, other)]
    how: Any = "ratio" if cue.kind in ("ratio", "divided") else "percent_change" if percent else "difference"
    if closed and cue is not degree:
        raise misfit(cue)
    return Query(**dict(steps[0]), versus=steps[1], compare=("<" if cue.role == "fewer" else ">") if closed else how)


def _sides(terms: Terms, pivot: int | None, cue: Term) -> tuple[list[Term], list[Term]]:
    """Each side has its own of whatever both name, and shares the rest: "sales in 2020 minus in 2019"."""
    if pivot is None and (pair := next((term for term in terms if len(term.items) == 2), None)):
        kinds = {"kind": "filter", "role": "value"} if pair.kind == "filter" else {}
        one, other = (
            [item.but(lead=pair.lead, **kinds) if term is pair else term for term in terms] for item in pair.items
        )
        return one, other
    if pivot is None:
        pivot = next(
            (at for at, term in enumerate(terms) if (at and term.led_by("and", "to")) or term.kind == "versus"), 0
        )
    left, right = (
        terms[:pivot],
        [term.but(lead=tuple(w for w in term.lead if w != "and")) for term in terms[pivot:] if term.kind != "versus"],
    )
    contrasts = {_slot(term) for term in left} & {_slot(term) for term in right}
    if not contrasts:
        raise misfit(cue)
    whole = all(first(side, *AGGREGATES, "count") and first(side, "type", "column") for side in (left, right))
    if whole and not any(slot[0] == "filter" for slot in contrasts) and first(terms, "filter"):
        raise misfit(cue)  # "A in York minus B" may or may not want B in York too.
    return [*left, *(t for t in right if _slot(t) not in contrasts)], [
        *(t for t in left if _slot(t) not in contrasts),
        *right,
    ]


def _slot(term: Term) -> tuple[str, ...]:
    if term.kind == "filter":
        return "filter", *term.column
    if term.periods:
        return "filter", "time"
    return ("aggregate",) if term.kind in (*AGGREGATES, "rank") else (term.kind,)


def _number(side: Terms, attempt: Attempt) -> Step:
    terms = [
        term.but(lead=()) if not at else term for at, term in enumerate(side) if term.kind not in ("which", "much")
    ]
    terms = [term.but(lead=()) if not at else term for at, term in enumerate(terms)]
    if not (any(map(attempt.is_amount, terms)) or first(terms, "count", "share", "rate")):
        terms.insert(0, Term("count"))
    step = _step(terms, attempt)
    if step.output not in ("value", "count"):
        raise misfit(*side)
    return step


def _same_as(terms: Terms, attempt: Attempt) -> tuple[list[Term], list[Term]] | None:
    """“Staff in the same office as Ann” first finds Ann's office, and then the others in it."""
    if not (same := first(terms, "same")):
        return None
    at = terms.index(same)
    if len(own := terms[at + 1 :]) != 2 or own[1].kind != "filter" or not own[1].led_by("as"):
        raise misfit(same)
    shared, named = own
    if shared.kind not in ("type", "column") or not attempt.is_name(named) or attempt.holds(shared, "date"):
        raise misfit(same)
    others = [term for term in terms[:at] if term.kind != "other"]
    return [*others, named.but(negated="non", lead=())], [shared.but(lead=()), named.but(lead=("of",))]


def _nested(terms: Terms, attempt: Attempt) -> tuple[list[Term], list[Term]] | None:
    """“The city of the oldest customer” first picks the customer. Gives the outer terms and the inner."""
    if not (rank := first(terms, "rank")) or rank.role in ("more", "fewer", "sorted"):
        return None
    at = terms.index(rank)
    span = _before_its_noun(terms, at, attempt) or _after_its_noun(terms, at, attempt)
    if not span:
        return None
    start, end, noun = span
    inner, outer = list(terms[start:end]), [*terms[:start], *terms[end:]]
    asked = [term for term in outer if term.kind in THINGS and term.role != "verb"]
    circumstance = first(outer, "when", "where") and rank.role not in ("first", "last")
    if not (asked or circumstance or (first(outer, "when") and noun)):
        return None
    if noun and all(term.kind == "type" and term.type == noun.type for term in asked) and asked:
        return None
    if all(term.kind == "column" for term in asked) and not first(outer, *AGGREGATES, "count"):
        moved = [term for term in outer if term.kind in ("filter", "limit", "number", "period", *VERBS)]
        inner, outer = inner + moved, [term for term in outer if term not in moved]
    if noun is None:
        ranked = next(term for term in inner if term.type)
        inner.insert(0, noun := Term("type", "", ranked.type))
    if first(outer, "when") and not asked:
        outer.append(Term("type", "", noun.type, role="verb"))
    return outer, [inner[0].but(lead=()), *inner[1:]]


def _before_its_noun(terms: Terms, at: int, attempt: Attempt) -> tuple[int, int, Term | None] | None:
    """“The oldest employee”: the superlative, then only words that lead up to the noun."""
    rank, noun = terms[at], None
    if rank.role in ("most", "least"):
        return None
    for term in terms[at + 1 :]:
        if term.lead or term.kind not in ("column", "filter", "type", *AGGREGATES):
            break
        if term.kind == "type":
            noun = term
            break
    if noun is None:
        owner = rank.led_by("of", "for") and any(term.kind == "column" for term in terms[:at])
        amount = first(terms[at + 1 : at + 2], "column")
        adjective = (
            amount
            and amount.text == rank.text
            and any(
                attempt.is_amount(t) and t.column != amount.column and not (t.follows == "which" and not t.lead)
                for t in terms[:at]
            )
        )
        return (at, len(terms), None) if amount and (owner or adjective) else None
    later = terms[terms.index(noun) + 1 :]
    end = next(
        (
            term
            for term in later
            if term.kind in VERBS
            or term.role == "verb"
            or term.led_by("s")
            or (term.is_participle and term.kind == "column" and rank.role not in ("first", "last"))
        ),
        None,
    )
    if rank.role in ("first", "last") and not (end and end.led_by("s")):
        end = None
    if (
        end is None
        and later
        and later[-1].kind == "column"
        and not later[-1].lead
        and later[-1].follows == "type"
        and rank.role not in ("first", "last")
    ):
        end = later[-1]  # "How much does the cheapest book cost"
    return at, terms.index(end) if end else len(terms), noun


def _after_its_noun(terms: Terms, at: int, attempt: Attempt) -> tuple[int, int, Term | None] | None:
    """“The employee who took the most orders”: a noun, then a clause with the superlative in it."""
    nouns = [
        t
        for t in terms[:at]
        if (t.kind == "type" and t.role != "verb") or attempt.holds(t, "text") or t.kind == "grain"
    ]
    if not nouns:
        return None
    start = terms.index(noun := nouns[-1])
    if not any(
        term.led_by(*RELATIVE, "with", "having") or term.kind in ("who", "which") for term in terms[start + 1 : at + 1]
    ):
        return None
    if noun.kind == "grain" and start and any(term.kind in THINGS for term in terms[:start]):
        raise misfit(noun)
    while start and not terms[start].lead and terms[start - 1].kind == "filter":
        start -= 1
    return start, len(terms), noun


def _picking(step: Step) -> Step:
    """As a first step, it hands on all the winners' rows, and not only those that were measured."""
    if step.output not in ("one", "list"):
        raise misfit()
    if not (step.measure and step.attribute != "label" and step.measure.entity_type == step.entity_type):
        return step
    if step.order == "lowest" and step.aggregate == "count" and step.conditions:
        raise misfit()
    measure = step.measure.model_copy(update={"conditions": step.measure.conditions + step.conditions})
    return step.model_copy(update={"measure": measure, "conditions": ()})
