"""A need is one part of a request, with every nearby workflow's score for it and the evidence behind each score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.language.lists import listed
from core.plan.local.arrays import Array, floats
from core.plan.local.parts import NO_WORKFLOW
from core.plan.local.precedents import Precedent
from core.plan.local.scope import Scope, same_place
from core.plan.local.selection import CLASH, Pick, Selector
from core.plan.local.suppliers import Supply

MATCHED_WORD = 0.6
RUNNER_UP = 0.9  # No other workflow comes nearer to the pick's score than this share of it.
EXPLAINED_WORKFLOWS = 16  # Only the best few are given a reason of their own.


@dataclass(frozen=True)
class Need:
    """`workflow_id` does it, and `equivalents` would do it as well. `depends_on` holds other needs' positions.

    `siblings` do the same kind of job, and may stand in where a filter bars the workflow. `listed_in` is the clause
    that the need is an item of, if it is one. `settled` marks one that an example or an exclusion has decided.
    """

    text: str
    searched: str
    rationale: str
    workflow_id: str | None
    scores: Mapping[str, float]
    reasons: Mapping[str, str]
    scope: Scope = field(default_factory=lambda: Scope.of(""))
    task_type: str | None = None
    equivalents: tuple[str, ...] = ()
    siblings: tuple[str, ...] = ()
    depends_on: tuple[int, ...] = ()
    implied: bool = False
    again: bool = False
    settled: bool = False
    listed_in: str | None = None

    @property
    def best(self) -> float:
        return max(self.scores.values(), default=0)

    @classmethod
    def supplying(cls, supply: Supply) -> "Need":
        own, reason = supply.workflow, f"“{supply.needed_by.name}” needs the {supply.name}, and this supplies it."
        scores, reasons = {own.id: supply.probability}, {own.id: reason}
        return cls(own.name, own.name, reason, own.id, scores, reasons, task_type=own.task_type, implied=True)


class Needs:
    """`details` are clauses that add to the part before them. `out` has the reason why a workflow is ruled out."""

    def __init__(
        self,
        selector: Selector,
        parts: Sequence[Pick],
        details: Sequence[int],
        belief: Array,
        taught: Sequence[Precedent],
        out: Mapping[str, str],
    ) -> None:
        self._selector, self._match, self._found = selector, selector.match, selector.match.found
        self._parts, self._details, self._belief, self._taught, self._out = parts, details, belief, taught, out
        self._ids = [profile.id for profile in self._found.profiles]

    def all(self, waits: Sequence[set[int]]) -> list[Need]:
        return [self._need(at, tuple(sorted(parents))) for at, parents in enumerate(waits)]

    def _need(self, at: int, depends_on: tuple[int, ...]) -> Need:
        found, part = self._found, self._parts[at]
        phrase, own = (
            found.phrases[part.phrase],
            None if part.workflow == NO_WORKFLOW else found.profiles[part.workflow],
        )
        precedent = next((p for p in self._taught if self._selector.overlap[part.phrase, p.phrase] > 0.5), None)
        scores, same = self._scores(part, precedent), np.flatnonzero(self._match.leader == part.workflow).tolist()
        explained = {
            *np.argsort(-scores)[:EXPLAINED_WORKFLOWS].tolist(),
            *np.argsort(-found.plain_cosine[part.phrase])[:5].tolist(),
        }
        again = own is not None and any(other.workflow == part.workflow for other in self._parts[:at])
        text = own.name if own and not again and self._shares_its_phrase(part) else self._text(part)
        return Need(
            text=text,
            searched=own.name if own and part.implied else phrase.searched,
            rationale=part.implied or _rationale(own is not None, again, phrase.kind == "item"),
            workflow_id=own.id if own else None,
            scores=dict(zip(self._ids, scores.tolist(), strict=True)),
            reasons={self._ids[column]: self._reason(part, column, precedent) for column in explained}
            | dict(self._out),
            scope=found.scopes[part.phrase],
            task_type=own.task_type if own else None,
            equivalents=tuple(self._ids[column] for column in same if column != part.workflow and scores[column]),
            siblings=self._siblings(part) if own else (),
            depends_on=depends_on,
            implied=bool(part.implied),
            again=again,
            settled=precedent is not None,
            listed_in=found.clause_of(phrase).text if phrase.kind == "item" else None,
        )

    def _shares_its_phrase(self, part: Pick) -> bool:
        """Where several workflows do one phrase, each is shown by its own title, unless it is plainly the main one."""
        sharing = [other for other in self._parts if other.phrase == part.phrase and other.workflow != part.workflow]
        return bool(part.implied) or any(other.implied or other.probability > part.probability for other in sharing)

    def _text(self, part: Pick) -> str:
        """The phrase, with the clauses that add to it, so that none is dropped unseen."""
        phrases = self._found.phrases
        own, starts = phrases[part.phrase], sorted(phrases[other.phrase].start for other in self._parts)
        added = [
            phrases[row].text
            for row in self._details
            if max((start for start in starts if start < phrases[row].start), default=starts[0]) == own.start
            and not self._selector.overlap[row, part.phrase]
        ]
        return "; ".join([own.text, *(text[0].lower() + text[1:] for text in added)])

    def _scores(self, part: Pick, precedent: Precedent | None) -> Array:
        share = self._match.share[part.phrase]
        if part.workflow == NO_WORKFLOW:
            scores = self._belief * (share if part.phrase else 1) * (1 - precedent.probability if precedent else 1)
            scores[[other.workflow for other in self._parts if other.workflow != NO_WORKFLOW]] = 0
        else:  # The others divide what doubt there is, and none passes the pick.
            rivals = (1 - part.probability) * share / max(1 - share[part.workflow], 1e-6) * (not part.implied)
            scores = np.minimum(rivals, RUNNER_UP * part.probability)
            scores *= 1 - (1 - CLASH) * self._match.comparison.clashing[part.phrase]
            scores[[other.workflow for other in self._parts if other.workflow != NO_WORKFLOW]] = 0
            scores[part.workflow] = part.probability
        if not precedent:
            scores = scores[self._match.leader]
        return floats(scores * [id not in self._out for id in self._ids])

    def _siblings(self, part: Pick) -> tuple[str, ...]:
        found, own = self._found, self._found.profiles[part.workflow]
        alike = found.between[part.workflow] >= found.cosines.same_task
        return tuple(
            other.id
            for column, other in enumerate(found.profiles)
            if alike[column] and other.title[:1] == own.title[:1] and other is not own and other.id not in self._out
            if not self._match.comparison.clashing[part.phrase, column]
        )

    def _reason(self, part: Pick, column: int, precedent: Precedent | None) -> str:
        found, id = self._found, self._ids[column]
        if precedent:
            said = "" if id in precedent.example.records else "which needs other workflows"
            said = "which nothing does" if precedent.example.refusal else said
            return f"Learned from the example “{precedent.example.query}”{', ' * bool(said)}{said}."
        if clash := self._match.comparison.clashes.get((part.phrase, column)):
            return clash
        if part.implied and column == part.workflow:
            return part.implied
        rows = np.flatnonzero(found.holds[part.phrase] * found.explained[:, column] >= MATCHED_WORD)[:4].tolist()
        said = "Matches " + ", ".join(f"“{found.words[row]}”" for row in rows) if rows else "No word in common"
        if same_place(scope := found.profiles[column].scope, found.scopes[part.phrase]):
            said += f"; is for {listed(sorted(place.name for place in scope.places))}"
        cosine = found.plain_cosine[part.phrase]
        said += f"; similarity {cosine[column]:.2f}"
        if len(cosine) > 1:
            said += f", against {np.delete(cosine, column).max():.2f} for the nearest other"
        near = found.neighbours.cosine[part.phrase] * found.neighbours.labels[:, column]
        if near.size and near.max() > max(cosine[column], found.cosines.related):
            return f"Like the example “{found.neighbours.items[int(near.argmax())].query}” ({near.max():.2f}). {said}."
        return f"{said}."


def _rationale(has_workflow: bool, again: bool, in_list: bool) -> str:
    if again:
        return "The same work again, on other inputs."
    if not has_workflow:
        return "A request that no workflow of the other parts covers."
    return "An item of a list, with a workflow of its own." if in_list else "A request with a workflow of its own."
