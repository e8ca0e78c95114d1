"""A question becomes a typed query, a few readings to choose from, or a reason why it has none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.ask.parser.english import is_glue
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.linking import Embed, Picks, link, near_values
from core.ask.parser.search import NEAR, Candidate, candidates
from core.ask.parser.senses import Mention
from core.ask.parser.terms import Decision, Unreadable, quoted
from core.ask.query import Query
from core.ask.types import Status

MAX_MENTIONS = 60
MAX_CHOICES = 4
TIE = 1
"""Readings whose costs differ by less than this are equally likely."""


@dataclass(frozen=True)
class Option:
    """A reading to choose, and the decisions that set it apart."""

    query: Query
    decisions: tuple[Decision, ...]

    @property
    def label(self) -> str:
        return "; ".join(dict.fromkeys(decision.in_words for decision in self.decisions))


@dataclass(frozen=True)
class Reading:
    """With no `query`, `problem` says why. With the status "described", the query only picks what to describe.

    `picked` marks one that follows what the user said a phrase means.
    """

    mentions: tuple[Mention, ...]
    status: Status
    query: Query | None = None
    problem: str = ""
    unread: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    picked: bool = False


def read(
    spelt: tuple[Mention, ...],
    lexicon: Lexicon,
    picks: Picks | None = None,
    embed: Embed | None = None,
    value_of: Callable[[Query], object] = lambda query: query,
) -> Reading:
    """`value_of` runs a query. Readings that give the same value need no choice between them."""
    if len(spelt) > MAX_MENTIONS:
        return Reading(spelt, "not_understood", problem="The question is too involved. Ask it in parts.")
    picks = picks or {}
    mentions = link(spelt, lexicon, embed, picks)
    found, faults = candidates(mentions, lexicon.schema, picks) if mentions else ([], [])
    if usable := [one for one in found if not one.needs_a_pick]:
        picked = any(picks.get(decision.key) == decision.means for decision in usable[0].decisions)
        return replace(_best_of(usable, mentions, value_of), picked=picked)
    refusal = _refusal(mentions, faults, lexicon)
    return refusal if refusal.status == "out_of_scope" else replace(refusal, options=_options(found[:MAX_CHOICES]))


def _best_of(found: Sequence[Candidate], mentions: tuple[Mention, ...], value_of: Callable[[Query], object]) -> Reading:
    best = found[0]
    if best.describes:
        return Reading(mentions, "described", best.query)
    near = [one for one in found[: 2 * MAX_CHOICES] if one.cost < best.cost + NEAR and not one.describes]
    by_value: dict[str, Candidate] = {}
    for one in near if near[1:] else ():
        if (value := value_of(one.query)) is not None or one is best:
            by_value.setdefault(repr(value), one)
    rivals = list(by_value.values())[1:MAX_CHOICES]
    options = _options([best, *rivals])
    if rivals and rivals[0].cost < best.cost + TIE:
        words = tuple(
            dict.fromkeys(d.text for option in options for d in option.decisions if d.text and d.trust == "sure")
        )
        readings = ", or ".join(option.label for option in options)
        problem = f"{quoted(words) or 'That'} can be read in more than one way here{readings and ': '}{readings}."
        return Reading(mentions, "ambiguous", problem=problem, unread=words, options=options)
    guesses = tuple(dict.fromkeys(decision.in_words for decision in options[0].decisions)) if options else ()
    return Reading(mentions, "answered", best.query, guesses=guesses, options=options)


def _options(found: Sequence[Candidate]) -> tuple[Option, ...]:
    shared = set.intersection(*({*one.decisions} for one in found)) if found else set()
    options = []
    for one in found:
        own = [decision for decision in one.decisions if decision.trust != "sure" or decision not in shared]
        options.append(Option(one.query, tuple([decision for decision in own if not is_glue(decision.key)] or own)))
    return tuple(option for option in options if option.decisions)


def _refusal(mentions: tuple[Mention, ...], faults: Sequence[Unreadable], lexicon: Lexicon) -> Reading:
    unknown = [m for m in mentions if m.corrected or all(s.trust == "offer" or s.kind == "caption" for s in m.senses)]
    named = [m for m in mentions if m.names_data and m not in unknown]
    ids = [m for m in unknown if re.search(r"\d", m.text) and not m.fault]
    words = tuple(m.text for m in unknown)
    offered = any(sense.meanings[-1].type and sense.cost < 3.5 for m in unknown for sense in m.senses)
    if (not ids and len(unknown) > len(named) + offered) or not (named or unknown):
        return Reading(mentions, "out_of_scope", unread=words)
    if faulty := next((m for m in unknown if m.fault), None):
        return Reading(mentions, "ambiguous", problem=f"{quoted([faulty.text])} {faulty.fault}.", unread=words)
    if names := ids or [m for m in unknown if _is_captioned(m, mentions) or near_values(m.text, lexicon)]:
        return not_found(mentions, [m.text for m in names], lexicon)
    if unknown or not faults:
        problem = f"I did not understand {quoted(words) or 'that'}, and leaving it out could change the answer."
        return Reading(mentions, "not_understood", problem=problem, unread=words)
    fault = min(
        faults[:8], key=lambda fault: (fault.status == "not_understood", not any(map(str.isdigit, fault.words)))
    )
    if numbers := [word for word in fault.words if word.isdigit() and (len(word) > 5 or fault.status == "not_found")]:
        return not_found(mentions, numbers, lexicon)
    return Reading(mentions, fault.status, problem=str(fault), unread=fault.words)


def _is_captioned(mention: Mention, mentions: tuple[Mention, ...]) -> bool:
    """Whether it stands beside a noun that says what it would be, as in "Barnett region"."""
    at = next(n for n, other in enumerate(mentions) if other is mention)
    beside = (other for other in mentions[max(at - 1, 0) : at + 2] if not other.plural and other is not mention)
    return any(sense.kind == "type" for other in beside for sense in other.senses)


def not_found(mentions: tuple[Mention, ...], names: list[str], lexicon: Lexicon) -> Reading:
    problem, near = f"{quoted(names)} is not in the data.", tuple(near_values(names[0], lexicon))
    return Reading(mentions, "not_found", problem=problem, unread=tuple(names), suggestions=near)
