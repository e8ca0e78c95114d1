"""What a request asks for, set apart from what it rules out and what it says is done, with its typos mended."""

import re
from dataclasses import dataclass

from core.language import spelling
from core.language.lists import listed
from core.plan.local.english import CUES, content_words
from core.plan.local.literals import masked
from core.plan.local.phrases import MAX_PHRASES, Phrase, phrases
from core.retrieval.searcher import Searcher
from core.text import stem

_CLAUSE_START = r"(?:^|(?<=[.,;:!?] )|\b(?:but|and) )"
_TO_CLAUSE_END = r"[^.,;!?\n]*?(?=[.,;!?]|$| (?:but|and then|then|so) | and (?:[a-z]+ (?:my|our|the|an?|it)|i|we)\b)"
_EXCLUSION = re.compile(
    rf"(?:{_CLAUSE_START}(?:please )?(?:(?:i|we) (?:don't|do not) (?:need|want)|(?:don't|do not)"
    r"(?! (?:forget|let|know|have|remember|understand|think|see|get|like)\b)|no need (?:to|for))"
    r"|(?:,|\bbut|\bjust) (?:not|no|skip|leave out)|(?<=[.;!] )(?:no(?! (?:idea|one|clue)\b)|skip|leave out)"
    r"|\b(?:without|except(?: for)?|excluding|any\w+ but|other than|instead of|rather than))"
    rf" (?P<what>{_TO_CLAUSE_END})",
    re.I | re.M,
)
_DONE = re.compile(
    rf"{_CLAUSE_START}(?P<what>(?:(?:the |my |our )?\w+ and (?=(?:\w+ ){{1,2}}are\b))?"
    r"(?=(?:(?! and | but )[^.,;!?\n])*?"
    r"\b(?:already|(?:is|are) (?:all )?(?:done|sorted|taken care of)))"
    rf"{_TO_CLAUSE_END})",
    re.I | re.M,
)


@dataclass(frozen=True)
class Request:
    """`phrases` open with the whole request. `excluded` and `done` are the passages that were taken out of it."""

    typed: str
    phrases: list[Phrase]
    excluded: list[str]
    done: list[str]
    foreign: bool
    notices: list[str]


def read_request(typed: str, known: spelling.Known) -> Request:
    """`known` says which words the catalogue has."""
    text = typed.replace("’", "'")
    if text[0] in '"“' and text[-1] in '"”' and '"' not in text[1:-1]:
        text = f" {text[1:-1]} "
    unknown = spelling.unknown_words(masked(text), known)
    typos = spelling.corrections(unknown, known)
    foreign = spelling.is_foreign(masked(text), [word for word in unknown if word not in typos])
    notices = []
    if typos and not foreign:
        text = re.sub(r"\w+", lambda word: typos.get(word[0].lower(), word[0]), text)
        notices.append(f"Read {listed(f'“{typo}” as “{meant}”' for typo, meant in typos.items())}.")
    text, excluded = _without(_EXCLUSION, text)
    rest, done = _without(_DONE, text)
    if not content_words(rest):  # "I already paid that bill" is a complaint, and all that there is to go on.
        done = []
    elif not CUES["pronoun"].search(rest):  # In "I already booked a table, cancel it", the rest needs those words.
        text = rest
    found = phrases(text)
    if len(found) > MAX_PHRASES:
        notices.append(
            f"The request is long: only {MAX_PHRASES} of its clauses were read one by one. Try it in pieces."
        )
    return Request(typed, found, excluded, done, foreign, notices)


def known_words(searcher: Searcher) -> spelling.Known:
    return lambda words: [count > 0 for count in searcher.index.frequencies([stem(word) for word in words])]


def _without(pattern: re.Pattern[str], text: str) -> tuple[str, list[str]]:
    """The text with each match blanked out, and what the matches name."""
    named = []
    for match in pattern.finditer(masked(text)):
        named.append(text[match.start("what") : match.end("what")])
        text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return text, named
