"""Which phrases of a request become its parts: those with a workflow, those that repeat one, and those left over."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.plan.local.arrays import mean_over, row_max
from core.plan.local.english import CUES, DETAIL_STEMS, READER_STEMS, is_verb
from core.plan.local.literals import arguments
from core.plan.local.phrases import Phrase
from core.plan.local.scope import proper_names
from core.plan.local.selection import Pick, Selector
from core.text import stem

NO_WORKFLOW = -1
EXPLAINED = 0.45  # A clause with this share of its words in the chosen workflows only adds detail to them.
REPEAT_SCORE = 3.0  # How far below its own phrase a workflow may match another that asks for it again, in log-odds.
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 2)} | {str(count): count for count in range(2, 33)}
_EACH = re.compile(rf"\beach of (?:the |my |our )?({'|'.join(_COUNTS)})\b", re.I)


def with_repeats(selector: Selector, picks: Sequence[Pick]) -> list[Pick]:
    """Each pick once for each run of it that the request asks for."""
    picks = [pick for pick in picks if not _is_ditto(selector.match.found.phrases[pick.phrase])]
    picks = [pick for pick in picks if not _is_anothers_step(selector, pick, picks)]
    return [run for pick in picks for run in _runs(selector, pick, picks)]


def left_over(selector: Selector, picks: Sequence[Pick]) -> tuple[list[int], list[int]]:
    """The requests that no pick was made for: those that the plan leaves undone, and those that only add detail."""
    seen, undone, details = list(picks), list[int](), list[int]()
    is_new = _new_jobs(selector, [pick.workflow for pick in picks])
    for row, phrase in enumerate(selector.match.found.phrases):
        if _is_request(phrase) and phrase.subordinator != "after" and not _taken(selector, row, seen):
            if is_new[row] and not _announces(phrase, selector.match.found.phrases):
                undone.append(row)
            elif phrase.kind == "clause":
                details.append(row)
            else:
                continue
            seen.append(Pick(NO_WORKFLOW, row, 0))
    return undone, details


def _is_request(phrase: Phrase) -> bool:
    return phrase.asks and phrase.kind in ("clause", "item") and phrase.subordinator in ("", "before", "after")


def _is_ditto(phrase: Phrase) -> bool:
    """Whether it only asks for the work before it again: "do the same for my wife"."""
    return phrase.clause > 0 and CUES["ditto"].match(phrase.text) is not None


def _is_anothers_step(selector: Selector, pick: Pick, picks: Sequence[Pick]) -> bool:
    """Whether a surer pick has all of its phrase's words among its steps, while its own workflow lacks some."""
    found = selector.match.found
    rows = np.flatnonzero(found.holds[pick.phrase]).tolist()
    if pick.implied or len(rows) < 2 or found.explained[rows, pick.workflow].min() >= EXPLAINED * 2:
        return False
    surer = (found.profiles[other.workflow] for other in picks if other.probability > pick.probability)
    return any({stem(found.words[row]) for row in rows} <= own.step_terms for own in surer)


def _taken(selector: Selector, phrase: int, picks: Sequence[Pick]) -> bool:
    """A pick for a whole sentence takes only the clause that suits it best, and no item that it clashes with."""
    is_item, clashes = selector.match.found.phrases[phrase].kind == "item", selector.match.comparison.clashes
    able = (pick for pick in picks if not (is_item and (phrase, pick.workflow) in clashes))
    return any(selector.overlap[phrase, selector.narrowed(pick)] > 0 for pick in able)


def _runs(selector: Selector, pick: Pick, picks: Sequence[Pick]) -> list[Pick]:
    """The pick once, or once for each subject where the request asks for it on several."""
    found, others = selector.match.found, [other for other in picks if other is not pick]
    phrases, own, score = found.phrases, found.phrases[pick.phrase], selector.match.score
    if count := _EACH.search(own.text):
        return [pick] * _COUNTS[count[1].lower()]
    suits = (score.argmax(axis=1) == pick.workflow) & (
        score[:, pick.workflow] >= score[pick.phrase, pick.workflow] - REPEAT_SCORE
    )
    free = [(row, p) for row, p in enumerate(phrases) if _is_request(p) and not _taken(selector, row, others)]
    items = [row for row, p in free if p.kind == "item" and p.clause == own.clause and suits[row]]
    rows = items if len(items) > 1 and CUES["each"].search(found.clause_of(own).text) else [pick.phrase]
    next_pick = min((start for p in others if (start := phrases[p.phrase].start) > own.start), default=math.inf)
    for row, other in free:
        if other.kind == "clause" and other.clause != own.clause:
            said_again = _verb(other) == _verb(own) or CUES["again"].search(f"{other.lead} {other.text}")
            if (suits[row] and said_again) or (_is_ditto(other) and own.start < other.start < next_pick):
                rows.append(row)
    by_subject = {_subject(phrases[row]): row for row in reversed(rows)}
    # A part with no subject of its own says the same thing in other words, unless the next is an outright ditto.
    if not any(_is_ditto(phrases[row]) for row in rows):
        by_subject.pop(frozenset(), None)
    return [replace(pick, phrase=row) for row in sorted(by_subject.values())] if len(by_subject) > 1 else [pick]


def _verb(phrase: Phrase) -> list[str]:
    return [stem(word) for word in phrase.words[:1]]


def _subject(phrase: Phrase) -> frozenset[str]:
    people = (person.lower() for person in CUES["people"].findall(phrase.text))
    return proper_names(phrase.text).union(people, arguments(phrase.text))


def _new_jobs(selector: Selector, chosen: list[int]) -> list[bool]:
    """For each phrase, whether it asks for something that none of the chosen workflows has to do with."""
    match, found, limits = selector.match, selector.match.found, selector.match.found.cosines
    in_steps = set().union(*(found.profiles[column].step_terms for column in chosen))
    known = np.maximum(row_max(found.explained[:, chosen]), [stem(word) in in_steps for word in found.words])
    explained = mean_over(known[None], found.holds.T * found.word_weight[:, None])[0]
    related, nearest = row_max(found.plain_cosine[:, chosen]), match.score.argmax(axis=1)
    result = []
    for row, phrase in enumerate(found.phrases):
        verb, near = phrase.text.partition(" ")[0].lower(), found.plain_cosine[row, nearest[row]]
        rivals = [nearest[row], *(column for column in chosen if found.profiles[column].scope.places)]
        blocked = (match.comparison.clashing[row, rivals] * found.plain_cosine[row, rivals] > limits.related).any()
        blocked &= not match.comparison.features["same_scope"][row, chosen].any()
        acts = is_verb(verb) and stem(verb) not in READER_STEMS | DETAIL_STEMS and verb in found.words
        new_action = acts and known[found.words.index(verb)] < EXPLAINED
        says_enough = phrase.verbal and len(phrase.words) > 1 and found.vague_phrase[row] < limits.vague
        another = near > related[row] + limits.much_nearer
        new_topic = explained[row] < EXPLAINED and (related[row] < limits.related or another)
        new_topic |= another and near >= limits.twin  # Its words may be scattered over the chosen workflows.
        result.append(bool(blocked or (phrase.kind == "clause" and (new_action or (says_enough and new_topic)))))
    return result


def _announces(phrase: Phrase, phrases: Sequence[Phrase]) -> bool:
    """Whether it only says what the requests after it are about: "Help me with my move. First, ..."."""
    after = next((own for own in phrases if own.sentence == 1), None)
    if phrase.sentence or after is None or CUES["addition"].search(after.lead) or CUES["sequence"].search(after.lead):
        return False
    return bool(CUES["announces"].search(f"{phrase.lead} {after.lead}"))
