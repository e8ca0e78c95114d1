"""Which stretches of a request become its parts: those with a workflow, those that repeat one, and those left over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.planning.local.clauses import Stretch
from core.planning.local.english import CUES, content_words
from core.planning.local.literals import arguments
from core.planning.local.picking import LIKELY, Pick, Picker
from core.planning.local.setting import proper_names
from core.planning.local.tables import mean_over, row_max
from core.text import stem

NO_WORKFLOW = -1
PLAUSIBLE = 0.25
# A clause this close to a chosen workflow, by cosine or by the share of its words, only adds detail to it.
RELATED, EXPLAINED = 0.3, 0.45
VAGUE = 0.25
REPEAT_FIT = 3.0
_EACH = re.compile(r"\beach of (?:the |my |our )?(two|three|four|[234])\b", re.I)
_COUNTS = {"two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}


def divide(picker: Picker, picks: Sequence[Pick]) -> list[Pick]:
    """One entry a part. A doubtful pick counts only where its clause has no better one."""
    parts = [pick for pick in picks if pick.probability >= LIKELY]
    for pick in sorted(picks, key=lambda pick: -pick.probability):
        stretch = picker.scene.stretches[pick.stretch]
        if PLAUSIBLE <= pick.probability < LIKELY and _is_request(stretch) and not _taken(picker, pick.stretch, parts):
            parts.append(pick)
    parts = [run for pick in parts for run in _runs(picker, pick, parts)]
    return [*parts, *_left_over(picker, parts)]


def _is_request(stretch: Stretch) -> bool:
    return stretch.asks and stretch.kind in ("clause", "item") and stretch.subordinator in ("", "before", "after")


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
    clause = next((own for own in stretches if own.kind == "clause" and own.clause == home.clause), home)
    items = [s for s, own in free if own.kind == "item" and own.clause == home.clause and suits[s]]
    homes = items if len(items) > 1 and CUES["each"].search(clause.text) else [pick.stretch]
    for s, own in free:
        if own.kind == "clause" and own.clause != home.clause:
            follows = own.clause > home.clause and not any(
                home.start < stretches[p.stretch].start < own.start for p in others
            )
            said_again = _verb(own) == _verb(home) or CUES["again"].search(f"{own.lead} {own.text}")
            if (suits[s] and said_again) or (follows and CUES["ditto"].search(own.text)):
                homes.append(s)
    by_subject = {_subject(stretches[s]): s for s in reversed(homes)}
    if len(by_subject) < 2 or (len(by_subject) == 2 and not _subject(stretches[homes[-1]])):
        return [pick]
    return [replace(pick, stretch=s) for s in sorted(by_subject.values())]


def _verb(stretch: Stretch) -> list[str]:
    return [stem(word) for word in content_words(stretch.searched)[:1]]


def _subject(stretch: Stretch) -> frozenset[str]:
    people = (person.lower() for person in CUES["people"].findall(stretch.text))
    return proper_names(stretch.text).union(people, arguments(stretch.text))


def _left_over(picker: Picker, parts: Sequence[Pick]) -> Iterator[Pick]:
    """Requests that no chosen workflow has to do with, so that the plan can say what it leaves undone."""
    scene, chosen = picker.scene, [part.workflow for part in parts]
    related = row_max(picker.alone["cosine"][:, chosen])
    explained = mean_over(row_max(scene.explained[:, chosen])[None], scene.holds.T * scene.word_weight[:, None])[0]
    in_steps = row_max(picker.alone["in_steps"][:, chosen])
    blocked = picker.alone["conflict"][np.arange(len(related)), picker.fit.argmax(axis=1)]
    vague = scene.vectors @ scene.vague
    seen = list(parts)
    for s, stretch in enumerate(scene.stretches):
        if not _is_request(stretch) or stretch.subordinator == "after" or _taken(picker, s, seen):
            continue
        new_topic = related[s] < RELATED and explained[s] + in_steps[s] < EXPLAINED and vague[s] < VAGUE
        if blocked[s] or (
            new_topic and stretch.kind == "clause" and stretch.verbal and not _announces(stretch, picker)
        ):
            seen.append(Pick(NO_WORKFLOW, s, 0))
            yield seen[-1]


def _announces(stretch: Stretch, picker: Picker) -> bool:
    """Whether it only says what the requests after it are about: "Help me with my move. First, ..."."""
    after = next((own for own in picker.scene.stretches if own.sentence == 1), None)
    if stretch.sentence or after is None or CUES["addition"].search(after.lead) or CUES["sequence"].search(after.lead):
        return False
    return bool(CUES["announces"].search(f"{stretch.lead} {after.lead}"))
