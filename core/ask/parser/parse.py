"""The local reasoner. It tries each way to read a question's phrases, and takes the simplest that uses every word."""

import itertools
import math
import re
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from core.ask.parser.grammar.ages import BIRTH
from core.ask.parser.grammar.composing import Composed, compose
from core.ask.parser.grammar.sentence import Sentence, Unreadable, quoted
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.mentions import Mention
from core.ask.query import Query
from core.ask.types import Status

MAX_MENTIONS = 60
MAX_READINGS = 400


@dataclass(frozen=True)
class Reading:
    """With no `query`, `problem` says why. With the status "described", the query only picks what to describe."""

    mentions: tuple[Mention, ...]
    status: Status
    query: Query | None = None
    problem: str = ""
    unread: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()


def read(mentions: tuple[Mention, ...], lexicon: Lexicon) -> Reading:
    if refusal := _unknown_words(mentions, lexicon):
        return refusal
    if len(mentions) > MAX_MENTIONS or math.prod(len(m.senses) for m in mentions) > 50 * MAX_READINGS:
        return Reading(mentions, "not_understood", problem="The question is too involved. Ask it in parts.")
    choices = sorted(itertools.product(*(m.senses for m in mentions)), key=lambda senses: sum(s.cost for s in senses))
    composed: list[tuple[int, Composed]] = []
    faults: list[Unreadable] = []
    for senses in choices[:MAX_READINGS]:
        try:
            one = compose(Sentence.of(mentions, senses, lexicon))
            composed.append((one.cost + sum(sense.cost for sense in senses), one))
        except Unreadable as fault:
            faults.append(fault)
    if not composed:
        return _refusal(mentions, faults[0], lexicon)
    cheapest = min(cost for cost, _ in composed)
    best = list({one.query: one for cost, one in composed if cost == cheapest}.values())
    if len(best) > 1:
        words = [m.text for m in mentions if m.names_data and len(m.senses) > 1]
        words = words or [m.text for m in mentions if len(m.senses) > 1]
        problem = f"{quoted(words)} can be read in more than one way here. Say which kind of thing you mean."
        return Reading(mentions, "ambiguous", problem=problem, unread=tuple(words))
    return Reading(mentions, "described" if best[0].describe else "answered", best[0].query)


def _unknown_words(mentions: tuple[Mention, ...], lexicon: Lexicon) -> Reading | None:
    unknown = [m for m in mentions if not m.senses or m.senses[0].meanings[0].kind == "unclear"]
    named = [m for m in mentions if m.names_data or (not unknown and _asks_of_age(m, lexicon))]
    words = tuple(m.text for m in unknown)
    ids = [m for m in unknown if re.search(r"\d", m.text) and not m.fault]
    if (not named and not ids) or (len(unknown) > len(named) and not ids):
        return Reading(mentions, "out_of_scope", unread=words)
    if not unknown:
        return None
    if faulty := next((m for m in unknown if m.fault), None):
        return Reading(mentions, "ambiguous", problem=f"{quoted([faulty.text])} {faulty.fault}.", unread=words)
    names = ids or [m for m in unknown if _is_captioned(m, mentions)]
    if names:
        return not_found(mentions, [m.text for m in names], lexicon)
    problem = f"I did not understand {quoted(words)}, and leaving that out could change the answer."
    return Reading(mentions, "not_understood", problem=problem, unread=words, suggestions=_near(words[0], lexicon))


def _asks_of_age(mention: Mention, lexicon: Lexicon) -> bool:
    ranks = mention.senses[0].meanings[0].kind in ("oldest", "youngest")
    return ranks and any(words & {"age", *BIRTH} for *_, words in lexicon.attributes)


def _refusal(mentions: tuple[Mention, ...], fault: Unreadable, lexicon: Lexicon) -> Reading:
    as_typed = tuple(replace(m, senses=(), corrected="") if m.corrected else m for m in mentions)
    if refusal := _unknown_words(as_typed, lexicon):  # The corrections led nowhere, so they were not typos.
        return refusal
    numbers = [m for m in mentions if m.text in fault.words and m.text.isdigit() and len(m.senses) == 1]
    names = [m.text for m in numbers if len(m.text) > 5 or _is_captioned(m, mentions)]
    if names:
        return not_found(mentions, names, lexicon)
    return Reading(mentions, fault.status, problem=str(fault), unread=fault.words)


def _is_captioned(mention: Mention, mentions: tuple[Mention, ...]) -> bool:
    """Whether it stands beside a noun that says what it would be, as in "Barnett region"."""
    at = next(n for n, other in enumerate(mentions) if other is mention)
    nouns = ("type", "attribute") if mention.text.isdigit() else ("type",)
    beside = (other for other in mentions[max(at - 1, 0) : at + 2] if not other.plural)
    return any(sense.meanings[0].kind in nouns for other in beside for sense in other.senses)


def not_found(mentions: tuple[Mention, ...], names: list[str], lexicon: Lexicon) -> Reading:
    problem = f"{quoted(names)} is not in the data."
    return Reading(mentions, "not_found", problem=problem, unread=tuple(names), suggestions=_near(names[0], lexicon))


def _near(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Names that it may have been meant for. They are only offered: a near id is another thing."""
    found = process.extract(text, lexicon.names, scorer=fuzz.ratio, processor=_bare, score_cutoff=72, limit=3)
    return tuple(name for name, score, _ in found if score >= found[0][1] - 5)


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.lower())
