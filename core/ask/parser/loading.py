"""A collection's lexicon, made once for each version of it and of the user's synonym file."""

from pathlib import Path

from core.ask.parser.lexicon import Lexicon, parse_synonyms
from core.ask.schema import Schema
from core.errors import InputError
from core.memo import Memo
from core.records.graph import Entity
from core.store.base import Index

SYNONYM_FILE = "synonyms.txt"
# These hold a whole graph's entities, so only a few are kept.
_SCHEMAS, _LEXICONS = Memo(capacity=4), Memo(capacity=4)


def own_synonyms(home: Path) -> str:
    try:
        return (home / SYNONYM_FILE).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeError) as error:
        raise InputError(f"{home / SYNONYM_FILE} can't be read as UTF-8 text: {error}") from None


def load_lexicon(index: Index, home: Path) -> Lexicon:
    version, text = index.collection.records_version, own_synonyms(home)

    def make_schema() -> Schema:
        return Schema(map(Entity.from_document, index.scan()), index.graph().edges())

    def make_lexicon() -> Lexicon:
        return Lexicon(_SCHEMAS.one("schema", version, make_schema)[0], parse_synonyms(text, str(home / SYNONYM_FILE)))

    return _LEXICONS.one(version, text, make_lexicon)[0]
