"""Which of a workflow's fields were edited in the app, so that a later import can leave them alone.

The names are keywords of the stored document. So they go wherever the collection goes, and stay out of its exports.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from core.store.base import Document

_KEY = "edited_fields"
_SET_BY_IMPORTS = ("cost_unit", "source_file")


def edited_fields(document: Document) -> list[str]:
    return list(document.keywords.get(_KEY, ()))


def marked(document: Document, fields: Iterable[str]) -> Document:
    names = sorted(set(fields).difference(_SET_BY_IMPORTS))
    return replace(document, keywords={**document.keywords, _KEY: names}) if names else document


def as_edit_of(old: Document, new: Document) -> Document:
    """The new version, with the old one's marks and one for each field that it changes."""
    return marked(new, [*edited_fields(old), *differing(old.payload, new.payload)])


def differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [name for name in {**new, **old} if old.get(name) != new.get(name)]
