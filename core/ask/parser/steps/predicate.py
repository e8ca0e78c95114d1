"""Tells what a question tests from what picks the rows that are tested."""

from core.ask.parser.frame import Frame
from core.ask.parser.terms import (
    BE,
    DO,
    RELATIVE,
    VERBS,
    Attempt,
    Term,
    Terms,
    first,
    misfit,
)


def predicate(frame: Frame, rest: Terms, attempt: Attempt) -> list[Term]:
    """What "all" or "what percent" tests. The other terms pick the rows that are tested."""
    cue = first(frame.terms, "share", "rate", "all") or frame.terms[0]
    tests = [
        term
        for term in rest
        if term.kind == "filter"
        or term.negated
        or term.led_by("have", "has", "had")
        or term.follows in VERBS
        or term.role == "verb"
    ]
    if cue.kind == "rate" and cue.follows in ("column", "value", "filter"):
        said = frame.terms[frame.terms.index(cue) - 1]
        return _some([term for term in tests if term.text == said.text], cue)
    if cue.kind == "share" and cue.follows in ("value", "filter") and cue.lead in ((), ("s",)):  # "Leeds's share of"
        said = frame.terms[frame.terms.index(cue) - 1]
        return _some([term for term in tests if term.text == said.text], cue)
    later = frame.terms[frame.terms.index(cue) + 1 :]
    if frame.rank and not first(later, "filter"):  # "Which carrier cancels the highest share of its flights"
        return _some([term for term in tests if term.role == "flag" and term.follows in ("type", "column")], cue)
    tests = [term for term in tests if any(term.text == t.text for t in later) and not term.led_by("among", "amongst")]
    for at, term in enumerate(later[1:], 1):
        verb = term.led_by(*BE, *DO, "have", "has", "had") or term.kind in VERBS or term.role in ("verb", "present")
        if (
            verb
            and not term.led_by(*RELATIVE)
            and (own := [t for t in tests if any(t.text == o.text for o in later[at:])])
        ):
            return [t for t in own if t.role != "time" or own[0].kind == "type"] or own
    if len(tests) < 2 or cue.kind != "share" or tests[-1].role == "flag" or tests[-1].led_by(*RELATIVE):
        return _some(tests[-1:], cue)
    options = {term.text: 0.0 for term in tests if term.role != "time"}
    chosen = attempt.decide(f"share of {' '.join(options).lower()}", options or {tests[-1].text: 0})
    return [term for term in tests if term.text == chosen]


def _some(tested: list[Term], cue: Term) -> list[Term]:
    if not tested:
        raise misfit(cue)
    return tested
