"""An example that says the same as a request, or as one of its clauses, settles which workflows do it.

Selection weighs examples as evidence, which a description can outweigh. A correction must not be outweighed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.plan.local.candidates import Candidates
from core.plan.local.literals import plain
from core.plan.local.scope import Scope, action_clash, place_or_year_clash
from core.plan.local.selection import Pick, Selector
from core.records.example import Example

SAME_REQUEST = 0.99  # The probability of a workflow that was taught for this very request.
PARAPHRASE = (0.6, 0.9)  # And for the farthest and the nearest paraphrase.


@dataclass(frozen=True)
class Precedent:
    example: Example
    phrase: int
    probability: float


def precedents(selector: Selector, picks: Sequence[Pick], exact: Example | None) -> list[Precedent]:
    """One for the whole request, or else one for each clause that has any."""
    found = selector.match.found
    if exact is not None:
        return [Precedent(exact, 0, SAME_REQUEST)]
    clauses = [row for row, phrase in enumerate(found.phrases) if phrase.kind == "clause" and phrase.asks]
    whole = _paraphrased(selector, picks, 0)
    if whole and (len(clauses) < 2 or whole.probability >= PARAPHRASE[1] or len(whole.example.records) >= len(picks)):
        return [whole]
    return [own for row in clauses if len(clauses) > 1 and (own := _paraphrased(selector, picks, row))]


def follow(selector: Selector, picks: Sequence[Pick], precedent: Precedent) -> list[Pick]:
    """The picks, with the example's workflows in place of those that were made for its phrase."""
    columns = {profile.id: column for column, profile in enumerate(selector.match.found.profiles)}
    replaced = {pick.workflow: pick for pick in _within(selector, picks, precedent.phrase)}
    result = [pick for pick in picks if pick.workflow not in replaced]
    best = selector.match.share[precedent.phrase]
    for column in sorted(
        (columns[id] for id in precedent.example.records), key=lambda at: (at not in replaced, -best[at])
    ):
        if all(pick.workflow != column for pick in result):
            own = replaced.get(column) or Pick(column, precedent.phrase or selector.phrase_for(column, result), 0)
            crowded = column not in replaced and any(own.phrase == pick.phrase for pick in result)
            implied = f"The example “{precedent.example.query}” has this step too." if crowded else ""
            result.append(Pick(column, own.phrase, max(own.probability, precedent.probability), implied))
    return result


def _within(selector: Selector, picks: Sequence[Pick], phrase: int) -> list[Pick]:
    return [pick for pick in picks if not phrase or selector.overlap[pick.phrase, phrase] > 0.5]


def _paraphrased(selector: Selector, picks: Sequence[Pick], phrase: int) -> Precedent | None:
    found = selector.match.found
    near, limits = found.neighbours, found.cosines
    if not near.items or near.cosine[phrase].max() < limits.paraphrase:
        return None
    row = int(near.cosine[phrase].argmax())
    example, cosine = near.items[row], float(near.cosine[phrase, row])
    others = [set(other.records) != set(example.records) for other in near.items]
    if cosine - near.cosine[phrase][others].max(initial=0) < limits.as_near or example.reading is not None:
        return None
    rivals = [
        p.workflow for p in _within(selector, picks, phrase) if found.profiles[p.workflow].id not in example.records
    ]
    if not {p.id for p in found.profiles}.issuperset(example.records) or _says_more(found, phrase, row, rivals):
        return None
    return Precedent(example, phrase, float(np.interp(cosine, (limits.paraphrase, limits.equivalent), PARAPHRASE)))


def _says_more(found: Candidates, phrase: int, row: int, rivals: Sequence[int]) -> bool:
    """Whether the phrase differs from the example in a way that matters: another place, action or workflow."""
    taught, asked = Scope.of(plain(found.neighbours.items[row].query)), found.scopes[phrase]
    if place_or_year_clash(taught, asked) or action_clash(taught, (), asked):
        return True
    for column in rivals:
        profile = found.profiles[column]
        nearer = found.plain_cosine[phrase, column] - found.neighbours.vectors[row] @ profile.vector
        if nearer > found.cosines.much_nearer or profile.title_products.keys() & (asked.words - taught.words):
            return True
    return False
