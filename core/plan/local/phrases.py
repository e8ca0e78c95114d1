"""Every phrase of a request that might ask for one workflow: sentences, clauses, list items and modifiers.

The phrases overlap on purpose. Which of them become subtasks is settled by how well they match the catalogue.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from core.plan.local.english import ASKER, IGNORED, OPENER, VERB_STEMS, content_words, is_verb
from core.plan.local.literals import masked, plain
from core.text import stem

Kind = Literal["whole", "sentence", "clause", "item", "head", "modifier"]
MAX_PHRASES = 48

_SENTENCE_END = re.compile(r"[.?!;]+[\"”']?(?:\s+|$)|\n|(?:^|(?<=\s))(?:\d{1,2}[.)]|[-*•]|->|→)\s+", re.M)
_TRIGGER = r"whenever|when|every time|each time|any ?time|as soon as|if"
_SUBORDINATOR = rf"after|before|once|{_TRIGGER}|while|since|because|so that|so|until"
_JOINT = re.compile(
    rf"[,:] +(?!\d)| +(?=(?:and|&|\+|then|but|plus|as well as|along with|followed by|{_SUBORDINATOR}) )", re.I
)
_SUBORDINATE = re.compile(rf"({_SUBORDINATOR}) +(?:you(?:'ve| have)? )?", re.I)
_STATE_QUESTION = re.compile(
    r"(?:is|are|was|were|did|has|have) (?!there\b|it possible|you\b)|(?:check|see|tell me|know) (?:if|whether)\b", re.I
)
_LIST_WORD = re.compile(r"(?:&|\+|along with|followed by) +", re.I)
_QUESTION = re.compile(r"(?:what|which|who|where|how|why|is|are|do|does|did|should|any)(?:'s)?\b", re.I)
_STATEMENT = re.compile(r"(?:i|we|you|it|they|he|she|there|here)\b", re.I)
_BACKGROUND = re.compile(r"(?:i|we|it|they|he|she|there|here|my|our|the|this|that|these|their|his|her|thanks?)\b", re.I)
_DETERMINER = re.compile(r"(?:a|an|the|my|our|some|any|its|their|his|her|one|two|for|to|in|on)\b", re.I)
_MODIFIER = re.compile(
    r" (?:(?P<input>based on|according to|as per|using)|with|from|by|(?:in order )?to(?= (?P<verb>\w+) ))\b *", re.I
)
_TAKES_OBJECT = re.compile(r"[a-z]+(?<!ing)(?<!ed)(?<![^s]s) (?:(?:my|our|the|an?|some) |(?:me|him|them)\b)", re.I)
_FIRST_WORD = re.compile(r"(?:\w{4,}ly )?([\w-]+)( \w+)?")
_HEAD = re.compile(r".*\b(?:about|for|in|to|on|of|from|with)\b|[\w-]+(?: (?:me|us|up|out))?", re.I)


@dataclass(frozen=True)
class Phrase:
    """`text` is shown as the subtask and `searched` is matched. `lead` holds the connectives that came before it.

    `subordinator` is a word such as "after" that opens the clause. `clause` numbers the clause that it starts in.
    `verbal` is false for a fragment, such as "one employer, nothing fancy". A trigger or condition ("when a job
    fails") is no request of its own, and ends the text of the clause that it belongs to.
    """

    kind: Kind
    start: int
    end: int
    text: str
    asks: bool
    lead: str = ""
    subordinator: str = ""
    sentence: int = 0
    clause: int = 0
    verbal: bool = False

    @cached_property
    def searched(self) -> str:
        return self.text if self.kind == "whole" else plain(self.text)

    @cached_property
    def words(self) -> list[str]:
        return content_words(self.searched)

    @property
    def asks_state(self) -> bool:
        """Whether it asks how something stands, as "is the door locked?" does, and orders no change."""
        return bool(_STATE_QUESTION.match(self.text))


@dataclass
class _Piece:
    """The text between two joints, less its openers."""

    lead_start: int
    start: int
    end: int
    asked: bool
    subordinator: str
    opens: Literal["order", "question", "statement", "noun"]


def phrases(request: str) -> list[Phrase]:
    """The whole request comes first."""
    text = request.replace("’", "'")
    mask = masked(text)
    found: list[Phrase] = []
    for number, (start, end) in enumerate(_between(_SENTENCE_END, mask, 0, len(mask))):
        found += _sentence(text, mask, start, end, number, max((s.clause + 1 for s in found), default=0))
    found = [replace(part, text=part.text[0].upper() + part.text[1:]) for part in found]
    unique = {(s.start, s.searched): s for s in reversed(found) if s.words}
    kept = [s for s in found if unique.get((s.start, s.searched)) is s]
    if len(kept) >= MAX_PHRASES:
        kept = [s for s in kept if s.kind == "clause" and s.asks][:MAX_PHRASES]
    return [Phrase("whole", 0, len(text), " ".join(request.split()), True), *kept]


def opens_with_order(request: str) -> bool:
    mask = masked(request)
    return any(piece.opens == "order" for piece in _pieces(mask, 0, len(mask))[:1])


def _between(separator: re.Pattern[str], mask: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop, resume in [*(match.span() for match in separator.finditer(mask, start, end)), (end, end)]:
        if body := mask[start:stop].strip():
            first = mask.index(body, start)
            yield first, first + len(body)
        start = resume


def _pieces(mask: str, start: int, end: int) -> list[_Piece]:
    pieces: list[_Piece] = []
    lead_start, asked = start, False
    for first, last in _between(_JOINT, mask, start, end):
        subordinator = ""
        while True:
            if match := ASKER.match(mask, first, last):
                asked = True
            elif match := OPENER.match(mask, first, last) or _LIST_WORD.match(mask, first, last):
                pass
            elif not subordinator and (match := _SUBORDINATE.match(mask, first, last)):
                subordinator = match[1].lower()
            else:
                break
            first = match.end()
        if first < last:
            pieces.append(
                _Piece(lead_start, first, last, asked, subordinator, _opening(mask[first:last], subordinator))
            )
            lead_start, asked = last, False
    return pieces


def _opening(piece: str, subordinator: str) -> Literal["order", "question", "statement", "noun"]:
    word = match[1].lower() if (match := _FIRST_WORD.match(piece)) else ""
    inflected = word.endswith(("ing", "ed")) and stem(word.removeprefix("re-")) in VERB_STEMS
    if is_verb(word) or (inflected and (subordinator or not match or not match[2] or _DETERMINER.match(match[2], 1))):
        return "order"
    if _QUESTION.match(piece):
        return "question"
    if word not in IGNORED and _TAKES_OBJECT.match(piece):  # A verb that the list lacks, as in "walk my dog".
        return "order"
    return "statement" if _STATEMENT.match(piece) else "noun"


def _clauses(pieces: list[_Piece], mask: str) -> list[list[_Piece]]:
    """A piece that opens with a noun continues the clause before it, as an item of a list."""
    clauses: list[list[_Piece]] = []
    for piece in pieces:
        last_word = piece is pieces[-1] and " " not in mask[piece.start : piece.end]
        sequenced = "then" in mask[piece.lead_start : piece.start].lower()
        verbal = piece.opens != "noun" and not last_word
        if not clauses or verbal or piece.asked or piece.subordinator or sequenced:
            clauses.append([piece])
        else:
            clauses[-1].append(piece)
    return clauses


def _sentence(text: str, mask: str, start: int, end: int, sentence: int, earlier: int) -> Iterator[Phrase]:
    clauses = _clauses(_pieces(mask, start, end), mask)
    found: list[Phrase] = []
    inner: list[list[Phrase]] = []
    asks = True  # A clause with no sign of its own is of the same mood as the one before it.
    for number, pieces in enumerate(clauses):
        head, last = pieces[0], pieces[-1]
        background = head.opens == "statement" or (not number and bool(_BACKGROUND.match(mask, head.start)))
        asks = head.asked or head.opens in ("order", "question") or (asks and not background)
        words = text[head.start : last.end]
        if " " not in words and head.opens == "order":  # In "find and book a hotel", both verbs take the object.
            following = (text[later[0].start : later[-1].end] for later in clauses[number + 1 :])
            words += next((" " + other.partition(" ")[2] for other in following if " " in other), "")
        lead, verbal = text[head.lead_start : head.start], head.opens != "noun" or head.asked
        found.append(
            Phrase(
                "clause", head.start, last.end, words, asks, lead, head.subordinator, sentence, earlier + number, verbal
            )
        )
        inner.append(list(_within(found[-1], pieces, text, mask)) if asks else [])
    found = _with_conditions(found, text)
    for clause in found:
        yield clause
        yield from inner[clause.clause - earlier]
    if len(found) > 1:
        words, asks = text[found[0].start : end], any(clause.asks for clause in found)
        yield replace(found[0], kind="sentence", end=end, text=words, asks=asks, subordinator="")


def _with_conditions(clauses: list[Phrase], text: str) -> list[Phrase]:
    """Each trigger joins the clause before it or, where it opens the sentence or follows "and", the one after it."""

    def is_trigger(clause: Phrase) -> bool:
        done_by_us = text[: clause.start].rstrip().endswith(("you", "you've", "you have"))  # "When you have saved it"
        return bool(re.fullmatch(_TRIGGER, clause.subordinator)) and not done_by_us

    main = {at: clause for at, clause in enumerate(clauses) if not is_trigger(clause)}
    for at, trigger in enumerate(clauses):
        if at not in main:
            before, after = [n for n in main if n < at][-1:], [n for n in main if n > at][:1]
            if not (owners := after + before if "and" in trigger.lead.split() else before + after):
                return clauses
            own = main[owners[0]]
            main[owners[0]] = replace(
                own,
                start=min(own.start, trigger.start),
                end=max(own.end, trigger.end),
                text=f"{own.text} {trigger.subordinator} {trigger.text}",
                asks=own.asks or own.verbal,
            )
    return list(main.values())


def _within(clause: Phrase, pieces: list[_Piece], text: str, mask: str) -> Iterator[Phrase]:
    """The items of a list, and phrases such as "based on the keywords" that may imply work of their own."""
    for piece in pieces:
        if len(pieces) > 1 and content_words(plain(text[piece.start : piece.end])):
            words, lead = _item(text, mask, pieces[0], piece), text[piece.lead_start : piece.start]
            yield replace(clause, kind="item", start=piece.start, end=piece.end, text=words, lead=lead)
        for match in _MODIFIER.finditer(mask, piece.start, piece.end):
            rest, names_input = text[match.end() : piece.end], bool(match["input"])
            is_phrase = not match["verb"] or is_verb(match["verb"].lower())
            if is_phrase and len(content_words(plain(rest))) + names_input > 1:
                yield replace(clause, kind="modifier", start=match.end(), end=piece.end, text=rest)
                if names_input and len(content_words(own := text[piece.start : match.start()])) > 1:
                    yield replace(clause, kind="head", start=piece.start, end=match.start(), text=own)


def _item(text: str, mask: str, head: _Piece, piece: _Piece) -> str:
    """A list item, with the verb that it shares with the first one or, for a bare name, all that comes before it."""
    words = text[piece.start : piece.end]
    if piece is head:
        return re.sub(r"\b(?:both|each of) ", "", words)
    preposition = re.match(r"(?:one )?(for|in|to|from) ", words)
    if preposition and (at := mask.rfind(f" {preposition[1]} ", head.start, head.end)) > 0:
        return f"{text[head.start : at]} {words.removeprefix('one ')}"
    shared = _HEAD.match(mask, head.start, head.end)
    if shared and (words[0].isupper() or words.startswith(("my ", "our "))):
        return f"{text[head.start : shared.end()]} {words}"
    verb = re.match(r"[\w-]+(?: (?:me|us|up|out)\b)?", text[head.start : head.end])
    return f"{verb[0]} {words}" if verb and head.opens == "order" else words
