"""Which stretches of a request become its parts: those with a workflow, those that repeat one, and those left over."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.plan.local.clauses import Stretch
from core.plan.local.english import CUES
from core.plan.local.features import stand_ins
from core.plan.local.literals import arguments
from core.plan.local.picking import LIKELY, Pick, Picker
from core.plan.local.setting import proper_names
from core.plan.local.tables import mean_over, row_max
from core.text import stem

NO_WORKFLOW = -1
EXPLAINED = 0.45  # A clause with this share of its words in the chosen workflows only adds detail to them.
REPEAT_FIT = 3.0
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 2)} | {str(count): count for count in range(2, 33)}
_EACH = re.compile(rf"\beach of (?:the |my |our )?({'|'.join(_COUNTS)})\b", re.I)


def divide(picker: Picker, picks: Sequence[Pick]) -> list[Pick]:
    """One entry a part."""
    picks = [pick for pick in picks if not _is_ditto(picker.scene.stretches[pick.stretch])]
    likely = [pick for pick in picks if pick.probability >= LIKELY]
    parts = [run for pick in likely for run in _runs(picker, pick, likely)]
    doubtful = {pick.stretch: pick for pick in sorted(picks, key=lambda pick: pick.probability) if pick not in likely}
    return parts + [doubtful.get(s, Pick(NO_WORKFLOW, s, 0)) for s in _left_over(picker, parts)]


def _is_request(stretch: Stretch) -> bool:
    return stretch.asks and stretch.kind in ("clause", "item") and stretch.subordinator in ("", "before", "after")


def _is_ditto(stretch: Stretch) -> bool:
    """Whether it only asks for the work before it again: "do the same for my wife"."""
    return stretch.clause > 0 and CUES["ditto"].match(stretch.text) is not None


def _taken(picker: Picker, stretch: int, parts: Sequence[Pick]) -> bool:
    return any(picker.overlap[stretch, part.stretch] > 0 for part in parts)


def _runs(picker: Picker, pick: Pick, parts: Sequence[Pick]) -> list[Pick]:
    """The pick once, or once for each subject where the request asks for it on several."""
    stretches, others = picker.scene.stretches, [part for part in parts if part is not pick]
    home = stretches[pick.stretch]
    if count := _EACH.search(home.text):
        return [pick] * _COUNTS[count[1].lower()]
    fit = picker.fit[:, pick.workflow]
    suits = (picker.fit.argmax(axis=1) == pick.workflow) & (fit >= fit[pick.stretch] - REPEAT_FIT)
    free = [(s, own) for s, own in enumerate(stretches) if _is_request(own) and not _taken(picker, s, others)]
    items = [s for s, own in free if own.kind == "item" and own.clause == home.clause and suits[s]]
    homes = items if len(items) > 1 and CUES["each"].search(picker.scene.clause_of(home).text) else [pick.stretch]
    next_pick = min((start for p in others if (start := stretches[p.stretch].start) > home.start), default=math.inf)
    for s, own in free:
        if own.kind == "clause" and own.clause != home.clause:
            said_again = _verb(own) == _verb(home) or CUES["again"].search(f"{own.lead} {own.text}")
            if (suits[s] and said_again) or (_is_ditto(own) and home.start < own.start < next_pick):
                homes.append(s)
    by_subject = {_subject(stretches[s]): s for s in reversed(homes)}
    # A part with no subject of its own says the same thing in other words, unless the next is an outright ditto.
    if not any(_is_ditto(stretches[s]) for s in homes):
        by_subject.pop(frozenset(), None)
    return [replace(pick, stretch=s) for s in sorted(by_subject.values())] if len(by_subject) > 1 else [pick]


def _verb(stretch: Stretch) -> list[str]:
    return [stem(word) for word in stretch.words[:1]]


def _subject(stretch: Stretch) -> frozenset[str]:
    people = (person.lower() for person in CUES["people"].findall(stretch.text))
    return proper_names(stretch.text).union(people, arguments(stretch.text))


def _left_over(picker: Picker, parts: Sequence[Pick]) -> Iterator[int]:
    """Requests that no chosen workflow has to do with, so that the plan can say what it leaves undone."""
    scene, chosen, cosine = picker.scene, [part.workflow for part in parts], picker.alone["cosine"]
    limits = scene.cosines
    related, vague = row_max(cosine[:, chosen]), scene.vectors @ scene.vague
    explained = mean_over(row_max(scene.explained[:, chosen])[None], scene.holds.T * scene.word_weight[:, None])[0]
    explained += row_max(picker.alone["in_steps"][:, chosen])
    nearest = np.arange(len(cosine)), picker.fit.argmax(axis=1)
    blocked = (picker.alone["conflict"] + stand_ins(scene, picker.alone))[nearest] * (cosine[nearest] > limits.related)
    seen = list(parts)
    for s, stretch in enumerate(scene.stretches):
        if not _is_request(stretch) or stretch.subordinator == "after" or _taken(picker, s, seen):
            continue
        says_enough = stretch.kind == "clause" and stretch.verbal and len(stretch.words) > 1 and vague[s] < limits.vague
        new_topic = explained[s] < EXPLAINED and (
            related[s] < limits.related or cosine[nearest][s] > related[s] + limits.much_nearer
        )
        if blocked[s] or (says_enough and new_topic and not _announces(stretch, picker)):
            seen.append(Pick(NO_WORKFLOW, s, 0))
            yield s


def _announces(stretch: Stretch, picker: Picker) -> bool:
    """Whether it only says what the requests after it are about: "Help me with my move. First, ..."."""
    after = next((own for own in picker.scene.stretches if own.sentence == 1), None)
    if stretch.sentence or after is None or CUES["addition"].search(after.lead) or CUES["sequence"].search(after.lead):
        return False
    return bool(CUES["announces"].search(f"{stretch.lead} {after.lead}"))
