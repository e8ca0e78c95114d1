"""The names of types and attributes, from those of files, sheets and columns."""

import re
from collections.abc import Iterable

from core.language.words import singular
from core.readers.tabular.column_kinds import UNIT
from core.text import fold, split_identifiers


def snake_case(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", fold(split_identifiers(UNIT.sub("", text) or text))))[:100]


def type_name(text: str) -> str:
    """“Sales 2024 (1)” holds things of the type sale."""
    words = [word for word in snake_case(text).split("_") if word and not word.isdigit() and word != "copy"] or ["row"]
    return "_".join([*words[:-1], singular(words[-1])])


def attribute_names(headings: Iterable[str], label: str | None) -> dict[str, str]:
    """A distinct name for each heading. Only the column that gives the `label` may be called that."""
    names: dict[str, str] = {}
    for heading in headings:
        name = snake_case(heading) or "column"
        taken = name in names.values() or (name == "label" and heading != label)
        names[heading] = f"{name[:90]}_{len(names) + 1}" if taken else name
    return names
