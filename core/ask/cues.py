"""How much of a text is about a graph, for the router. Nothing is embedded."""

from dataclasses import dataclass
from pathlib import Path

from core.ask.parser.loading import load_lexicon
from core.ask.parser.mentions import find_mentions
from core.ask.parser.parse import read
from core.ask.schema import Schema


@dataclass(frozen=True)
class Cues:
    """`share` is the part of the content phrases that name the collection's types, attributes and values.

    `readable` is true if every word fits a query; `missing` if it asks about an id or name that the data lacks.
    """

    share: float
    named: tuple[str, ...]
    readable: bool
    missing: bool


def cues(schema: Schema, home: Path, text: str) -> Cues:
    lexicon = load_lexicon(schema, home)
    mentions = find_mentions(text, lexicon)
    reading = read(mentions, lexicon)
    named = tuple(mention.text for mention in mentions if mention.names_data)
    content = len(named) + sum(not mention.is_known for mention in mentions)
    missing = reading.status == "not_found" and bool(named) and content - len(named) <= 1
    return Cues(len(named) / content if content else 0.0, named, reading.query is not None, missing)
