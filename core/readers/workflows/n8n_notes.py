"""What an n8n workflow's sticky notes say it is called and what it does, apart from how to set it up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.readers.workflows import prose

_DEFAULT_NOTE = re.compile(r"\W*I'm a note\W*Double click\W*to edit me.*", re.DOTALL)
_HEADING = re.compile(r"^[ \t]*(?:(#{1,6})[ \t]*(\S.*)|\*\*([^*\n]{1,100})\*\*:?[ \t]*|([^\n]{1,30}))$", re.MULTILINE)
_LEAD_IN = re.compile(
    r"try (?:it|me|this)(?: out)?|how (?:it|this(?: \w+)?|does (?:it|this)) works?|overview|description|summary|about"
    r"|intro(?:duction)?|purpose|goal|what (?:it|this(?: \w+)?) does|(?:please )?read(?: ?me| this)(?: first)?|notes?"
    r"|who(?: is|.s) (?:this|it) for|use cases?|(?:key )?features|start here|important|welcome"
    r"|(?:workflow|template) (?:overview|description|summary)|about this \w+",
    re.IGNORECASE,
)
"""Headings that say nothing themselves, over text that does."""
_SETUP = re.compile(
    r"(?:(?:quick|initial|required|how to|workflow) )?(?:set ?up|configur(?:e|ation)|install(?:ation)?|customi[sz]\w+)"
    r"(?: (?:steps?|instructions?|guide|required|notes?|this \w+|the workflow|it))?"
    r"|requirements?|prerequisites?|pre-requisites?|how to use(?: .*)?|instructions|getting started|before you .*"
    r"|need help|help|support|contact(?: me| us)?|author|credits?|credentials|to ?do|disclaimer|licen[cs]e",
    re.IGNORECASE,
)
"""Headings over text that is not about what the workflow does."""
_OPENING_WORDS = re.compile(r"\A\W*(?:try (?:it|me) out)\W+", re.IGNORECASE)
_SETUP_SENTENCE = re.compile(r"\W*set ?up(?: steps| instructions)?\W*[:!]", re.IGNORECASE)
_NUMBERED = re.compile(r"\W*(?:step\s*)?\d", re.IGNORECASE)


@dataclass(frozen=True)
class Notes:
    heading: str
    """One that can serve as the workflow's title, or nothing."""
    about: list[str]
    """What the notes say without their setup instructions, the longest (as a rule the overview) first."""
    whole: list[str]


def read_notes(markdown_notes: Sequence[str]) -> Notes:
    notes = [list(_sections(note)) for note in markdown_notes if not _DEFAULT_NOTE.fullmatch(note)]
    about = [" ".join(filter(None, (text for _, _, text, is_setup in note if not is_setup))) for note in notes]
    longest = max(range(len(notes)), key=lambda at: len(about[at]), default=0)
    order = sorted(range(len(notes)), key=lambda at: at != longest)
    # The highest heading is the likeliest title; of equals, that of the overview.
    headings = [
        (level, place, heading)
        for place, at in enumerate(order)
        for level, heading, _, is_setup in notes[at]
        if not is_setup and _can_be_title(heading)
    ]
    return Notes(
        min(headings, key=lambda one: one[:2])[2] if headings else "",
        [text for at in order if (text := _OPENING_WORDS.sub("", about[at]))],
        [text for at in order if (text := " ".join(filter(None, (text for _, _, text, _ in notes[at]))))],
    )


def _sections(note: str) -> Iterator[tuple[int, str, str, bool]]:
    """(level, heading, text with its heading, whether it is about setting up). A bold line is a low heading."""
    level, heading, start, setup_level = 0, "", 0, 0
    for found in [*_HEADING.finditer(note), None]:
        label = _label(found[2] or found[3] or found[4]) if found else ""
        is_stock = bool(_LEAD_IN.fullmatch(label) or _SETUP.fullmatch(label))
        if found and found[4] and not is_stock:
            continue
        body = prose.plain_text(note[start : found.start() if found else None])
        is_setup = bool(setup_level or _SETUP_SENTENCE.match(body))
        yield level, heading, f"{prose.sentence(heading)} {body}".strip(), is_setup
        if found:
            level, start = len(found[1] or "") or 7, found.end()
            heading = "" if _LEAD_IN.fullmatch(label) else label
            if _SETUP.fullmatch(label):
                setup_level = min(level, setup_level or level)
            elif level <= setup_level or is_stock:
                setup_level = 0


def _label(heading: str) -> str:
    """Without markup, or the emoji and punctuation around it."""
    text = prose.plain_text(heading[:500])
    start = next((at for at, char in enumerate(text) if char.isalnum()), 0)
    end = max((at for at, char in enumerate(text) if char.isalnum() or char in ')"'), default=-1)
    return text[start : end + 1]


def _can_be_title(heading: str) -> bool:
    """Not one word, a numbered stage or a paragraph."""
    return " " in heading and len(heading) <= prose.TITLE_CHARS and not _NUMBERED.match(heading)
