"""All that the local reasoner makes of one request, small enough to memoise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.plan.local.clauses import MAX_STRETCHES
from core.plan.local.dividing import NO_WORKFLOW, divide
from core.plan.local.features import opposites, stand_ins
from core.plan.local.ordering import dependencies, in_order
from core.plan.local.picking import LIKELY, Pick, Picker
from core.plan.local.scene import Scene
from core.plan.local.setting import Setting
from core.plan.local.tables import Array, floats
from core.plan.local.weights import Weights

MATCHED_WORD = 0.6
STAND_IN = 0.2


@dataclass(frozen=True)
class Need:
    """One part of the request. The arrays follow `Reading.ids`; `matches` is `words` × workflows.

    `listed_in` is the clause that it is an item of, if it is one.
    """

    text: str
    searched: str
    workflow_id: str | None
    depends_on: tuple[int, ...]
    again: bool
    listed_in: str | None
    setting: Setting
    probability: Array
    cosine: Array
    words: tuple[str, ...]
    matches: Array

    @property
    def best(self) -> float:
        return float(self.probability.max(initial=0))

    def matched_words(self, column: int) -> list[str]:
        return [word for word, match in zip(self.words, self.matches[:, column], strict=True) if match >= MATCHED_WORD]


@dataclass(frozen=True)
class Reading:
    """`ids` gives each workflow near the request its column. `shortlist` has them likeliest first."""

    ids: dict[str, int]
    shortlist: tuple[str, ...]
    needs: tuple[Need, ...]
    notices: tuple[str, ...]


def read(picker: Picker, weights: Weights) -> Reading:
    scene = picker.scene
    rounds = list(picker.rounds(weights.pick))
    picks = picker.reviewed([round.best for round in rounds[:-1]], weights.review)
    doubt = floats(1 - (1 - STAND_IN) * np.maximum(stand_ins(scene, picker.alone), opposites(scene)))
    picks = [replace(p, probability=p.probability * float(doubt[p.stretch, p.workflow])) for p in picks]
    belief = rounds[-1].probability * doubt[rounds[-1].homes, np.arange(len(scene.profiles))]
    belief[[pick.workflow for pick in picks]] = [pick.probability for pick in picks]
    parts = in_order(scene, divide(picker, picks))
    if len(parts) < 2 and not any(part.probability >= LIKELY for part in parts):
        parts = [Pick(NO_WORKFLOW, 0, 0)]
    waits = _waits(scene, parts, weights)
    needs = [_need(picker, parts, index, belief, waits[index]) for index in range(len(parts))]
    if len(needs) == 1:
        needs = [replace(needs[0], text=scene.stretches[0].text or "Nothing")]
    ids = [profile.id for profile in scene.profiles]
    shortlist = tuple(ids[column] for column in np.argsort(-belief, kind="stable"))
    return Reading(
        {id: column for column, id in enumerate(ids)}, shortlist, tuple(needs), tuple(_notices(scene, parts))
    )


def _notices(scene: Scene, parts: Sequence[Pick]) -> Iterator[str]:
    if len(scene.stretches) > MAX_STRETCHES:
        yield f"The request is long: only {MAX_STRETCHES} of its clauses were read one by one. Try it in pieces."
    dated = [p for p in parts if p.probability >= LIKELY and scene.profiles[p.workflow].setting.years]
    asked = set().union(*(scene.settings[part.stretch].years for part in dated))
    if years := asked.difference(*(scene.profiles[part.workflow].setting.years for part in dated)):
        yield f"No workflow in the plan is for {' or '.join(sorted(years))}."


def _waits(scene: Scene, parts: Sequence[Pick], weights: Weights) -> list[tuple[int, ...]]:
    likely = [index for index, part in enumerate(parts) if part.probability >= LIKELY]
    found = dict(zip(likely, dependencies(scene, [parts[index] for index in likely], weights.edge), strict=True))
    return [tuple(likely[parent] for parent in found.get(index, ())) for index in range(len(parts))]


def _need(picker: Picker, parts: Sequence[Pick], index: int, belief: Array, waits: tuple[int, ...]) -> Need:
    scene, part = picker.scene, parts[index]
    stretch, share = scene.stretches[part.stretch], picker.share[part.stretch]
    if part.workflow == NO_WORKFLOW:
        probability = belief * (share if part.stretch else 1)
        probability[[other.workflow for other in parts if other.workflow != NO_WORKFLOW]] = 0
    else:  # The others divide what doubt there is, and none passes the pick.
        rivals = share / max(1 - share[part.workflow], 1e-6)
        probability = np.minimum(np.minimum(belief, (1 - part.probability) * rivals), 0.9 * part.probability)
        probability[part.workflow] = part.probability
    rows = np.flatnonzero(scene.holds[part.stretch])
    return Need(
        text=stretch.text,
        searched=stretch.searched,
        workflow_id=None if part.workflow == NO_WORKFLOW else scene.profiles[part.workflow].id,
        depends_on=waits,
        again=part.workflow != NO_WORKFLOW and any(other.workflow == part.workflow for other in parts[:index]),
        listed_in=scene.clause_of(stretch).text if stretch.kind == "item" else None,
        setting=scene.settings[part.stretch],
        probability=floats(probability),
        cosine=picker.alone["cosine"][part.stretch].copy(),
        words=tuple(scene.words[row] for row in rows),
        matches=scene.explained[rows],
    )
