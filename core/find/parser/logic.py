"""The words between marks say which are negated, which are only preferred, and which are alternatives."""

import re
from dataclasses import dataclass, replace

from core.find.constraints import constraint, describe, opposite, relative_bound
from core.find.inventory import Inventory
from core.find.parser.request import Mark, MarkedRequest
from core.find.parser.wording import GLUE, NEGATOR, pattern
from core.find.types import Condition, Constraint
from core.records.tool import OPEN_SOURCE

_LEAD = rf":?(?: {GLUE})* ?$"
_NEGATED = re.compile(rf"\b{NEGATOR}{_LEAD}")
_VERB = r"(?: (?!find|see|know|mind|care|but|and)\w+){1,2}"
_DENIED = re.compile(rf"\b(?:{pattern('denials')}(?: {GLUE})*{_VERB}|{pattern('dislikes')}){_LEAD}")
_AVOIDED = re.compile(r"[AL]?GPL|SSPL|BSL|paid")
_PREFERRED = re.compile(rf"\b{pattern('prefers_before')},?(?: {NEGATOR})?{_LEAD}")
_INDIFFERENT = re.compile(rf"\b{pattern('indifferent_before')}{_LEAD}")
_JOINT = re.compile(rf"(?: {GLUE})*? ?(,? ?(?:and/or|or|vs|nor|and)\b|[,/+]|)(?: either| else)?(?: {GLUE})* ?")
_AFTER = {
    name: re.compile(rf",?(?: {GLUE})*? {pattern(f'{name}_after')}\b")
    for name in ("prefers", "refuses", "indifferent", "allows")
}


@dataclass
class Term:
    """`joint` is the word that joins it to the term before, or None if other words stand between."""

    mark: Mark
    joint: str | None
    negated: bool
    hard: bool


def constraints(terms: list[Term]) -> list[Constraint]:
    groups: list[list[Term]] = []
    for at, term in enumerate(terms):
        if groups and _is_alternative(groups[-1][-1], term, terms[at:]):
            groups[-1].append(term)
        else:
            groups.append([term])
    made = [_constraint(group) for group in groups]
    return list({wanted.label: wanted for wanted in made}.values())


def terms_of(request: MarkedRequest, inventory: Inventory) -> list[Term]:
    marks = sorted(request.marks, key=lambda mark: mark.start)
    starts = [0, *(mark.end for mark in marks)]
    gaps = [request.text[start : mark.start] for start, mark in zip(starts, marks, strict=False)]
    joints = [found[1].strip(", ") or found[1] if (found := _JOINT.fullmatch(gap)) else None for gap in gaps]
    terms: list[Term] = []
    waived = False  # Whether the last mark doesn't matter. The rest of its list then doesn't either.
    for at, (mark, before) in enumerate(zip(marks, gaps, strict=True)):
        after = {name: said.match(request.text, mark.end) for name, said in _AFTER.items()}
        indifferent, negator, preferred = (said.search(before) for said in (_INDIFFERENT, _NEGATED, _PREFERRED))
        negator = negator or (_DENIED.search(before) if is_often_avoided(mark.condition) else None)
        for found in filter(None, (indifferent, negator, preferred)):
            request.take(starts[at] + found.start(), mark.start)
        for found in filter(None, after.values()):
            request.take(*found.span())
        unwelcome = is_often_avoided(mark.condition)
        joint, waived = None if waived else joints[at], bool(indifferent or (waived and joints[at] in ("or", "nor")))
        if waived or after["indifferent"] or (after["allows"] and unwelcome and not negator):
            continue
        if after["refuses"] and mark.condition.field == "cost" and mark.condition.low is None:  # "$25 is too much"
            mark = replace(mark, condition=Condition(field="cost", low=mark.condition.high), label="")
        term = Term(mark, joint if terms else None, bool(negator or after["refuses"] or mark.negated), mark.hard)
        term.hard &= not (preferred or after["prefers"])
        if term.negated and mark.relative and mark.relative.way == "dearer":  # "no more than X"
            same = mark.relative.model_copy(update={"way": "same"})
            condition, label = relative_bound(inventory[same.tool_id], same)
            term.mark, term.negated = replace(mark, condition=condition, label=label, relative=same), False
        if term.joint is not None:
            _spread(terms[-1], term, before, joints[at + 1 : at + 3])
            terms[-1].negated |= bool(after["refuses"]) and terms[-1].mark.condition.field == mark.condition.field
        if term.negated:
            request.keep(mark.start, mark.end, wanted=False)
        terms.append(term)
    return terms


def is_often_avoided(condition: Condition) -> bool:
    """Closed source, copyleft, paying and a high price."""
    if condition.field == "cost":
        return condition.high is None
    return condition.field in ("license", "pricing") and (
        condition.negated or any(map(_AVOIDED.match, condition.values))
    )


def _spread(last: Term, term: Term, between: str, later_joints: list[str | None]) -> None:
    """A negation or a "preferably" covers a whole list. "not GPL, AGPL or MPL" is one; "not Windows, Linux" is not."""
    one, other = last.mark.condition, term.mark.condition
    alike = one.field == other.field and bool(one.values and other.values)
    if term.joint == ",":
        kin = alike and one.values[0].endswith("GPL") and other.values[0].endswith("GPL")
        in_list = kin or (alike and not {"or", "nor", "and"}.isdisjoint(later_joints))
    else:
        in_list = term.joint in ("or", "nor") or (alike and term.joint != "")
    # In "not GPL and open source", and in "not GPL and must be MIT", the second is wanted.
    wanted = (other.values == (OPEN_SOURCE,) and not other.negated) or re.search("must|should|need", between)
    term.negated |= last.negated and in_list and (term.joint == "nor" or not wanted)
    if term.joint == "or" and last.mark.hard and term.mark.hard:
        last.hard = term.hard = last.hard and term.hard
    elif term.joint != "," and last.mark.hard:
        term.hard &= last.hard


def _is_alternative(last: Term, term: Term, following: list[Term]) -> bool:
    if term.joint is None or last.negated or term.negated:
        return False
    one, other = last.mark.condition, term.mark.condition
    if one.field == other.field == "license" and (OPEN_SOURCE,) not in (one.values, other.values):
        return True  # Nobody asks for two licences at once.
    alike = [later.joint for later in following if later.mark.condition.field == one.field]
    return term.joint in ("or", "and/or", "vs") or (term.joint == "," and one.field == other.field and "or" in alike)


def _constraint(group: list[Term]) -> Constraint:
    labels = {}
    for term in group:
        condition = opposite(term.mark.condition) if term.negated else term.mark.condition
        own = term.mark.label if condition.values or not term.negated else ""
        labels[condition] = f"{'not ' * term.negated}{own}" if own else describe(condition)
    relative = group[0].mark.relative if len(group) == 1 and not group[0].negated else None
    hard = any(term.hard for term in group)
    return constraint(list(labels), hard=hard, label=" or ".join(labels.values()), relative=relative)
