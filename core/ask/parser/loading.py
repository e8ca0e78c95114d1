"""A collection's lexicon, made once for each version of it and of the user's synonym file."""

from pathlib import Path

from core.ask.parser.english import parse_synonyms
from core.ask.parser.lexicon import Lexicon
from core.ask.schema import Schema
from core.errors import InputError

SYNONYM_FILE = "synonyms.txt"


def own_synonyms(home: Path) -> str:
    try:
        return (home / SYNONYM_FILE).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeError) as error:
        raise InputError(f"{home / SYNONYM_FILE} can't be read as UTF-8 text: {error}") from None


def load_lexicon(schema: Schema, home: Path) -> Lexicon:
    text = own_synonyms(home)
    return schema.memo.one("lexicon", text, lambda: Lexicon(schema, parse_synonyms(text, str(home / SYNONYM_FILE))))[0]
