"""Which columns of a label file hold the query and what is expected of it."""

import re
from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.readers import batch
from core.readers.tabular.cells import plain_name
from core.store.base import Kind
from core.text import fold, split_identifiers

ANY_KIND = ("expected", "expected ids", "label", "gold", "ground truth", "correct")
# The first field is the one that a label must have.
FIELDS: dict[Kind, dict[str, tuple[str, ...]]] = {
    "workflows": {"workflows": ("workflow ids", "plan"), "edges": ("dependencies", "order"), "also": ("optional",)},
    "tools": {"relevant": ("relevant tools", "tools", "tool ids"), "allowed": ("allowed tools",)},
    "graph": {"value": ("answer",)},
}
LISTS = frozenset({"workflows", "relevant", "allowed", "edges", "also"})  # These may be spread over columns.
_EXPECTED = ("expected", "correct", "right", "gold", "true", "target")
_QUERY_NOUNS = ("query", *batch.FIELDS["query"], "utterance")


def fields_of(kind: Kind) -> list[str]:
    return [*batch.FIELDS, *FIELDS[kind]]


def expectation(kind: Kind) -> str:
    return next(iter(FIELDS[kind]))


def known_names(kind: Kind) -> list[str]:
    return [name for names in _aliases(kind).values() for name in names]


def suggested_kind(headers: Sequence[str]) -> Kind:
    stems = set(map(_stem, headers)) - set(map(_stem, ANY_KIND))
    return next((kind for kind in FIELDS if stems & set(map(_stem, _aliases(kind)[expectation(kind)]))), "workflows")


def choose_columns(headers: Sequence[str], kind: Kind, mapping: Mapping[str, str]) -> dict[str, str]:
    """The field of each column that is read. `mapping` is the user's choice, in which "" leaves a column out."""
    chosen = _mapped(headers, kind, mapping)
    for field, aliases in _aliases(kind).items():
        if field in chosen.values():
            continue
        free = [header for header in headers if header not in chosen]
        candidates = ([header for header in free if _stem(header) == _stem(alias)] for alias in aliases)
        found = next(filter(None, candidates), [])
        if field == "query" and not found:
            found = [header for header in free if _last_word(header) in _QUERY_NOUNS]
        chosen |= dict.fromkeys(found if field in LISTS else found[:1], field)
    return {header: chosen[header] for header in headers if chosen.get(header)}


def remapped(columns: Mapping[str, str], column: str, field: str) -> dict[str, str]:
    """The mapping with one column changed. A field that takes one column leaves the column that had it."""
    others = {name: "" if had == field and field not in LISTS else had for name, had in columns.items()}
    return others | {column: field}


def _aliases(kind: Kind) -> dict[str, tuple[str, ...]]:
    """Each field's names, best first. Beside "Expected workflows", a bare "Workflows" is what some run gave."""
    aliases = {field: (field, *others) for field, others in batch.FIELDS.items()}
    for field, others in FIELDS[kind].items():
        marked = [f"{word} {name}" for word in _EXPECTED for name in (field, *others)]
        if field == expectation(kind):
            aliases[field] = (*marked, *(name for name in ANY_KIND if name != "label"), field, *others, "label")
        else:
            aliases[field] = (*marked, field, *others)
    return aliases


def _mapped(headers: Sequence[str], kind: Kind, mapping: Mapping[str, str]) -> dict[str, str]:
    by_name = {plain_name(header): header for header in reversed(headers)}
    chosen: dict[str, str] = {}
    for name, field in mapping.items():
        if field and field not in fields_of(kind):
            raise InputError(f"A label has no field {field!r}. The fields are: {', '.join(fields_of(kind))}.")
        if header := name if name in headers else by_name.get(plain_name(name)):
            if field and field not in LISTS and field in chosen.values():
                raise InputError(f"Two columns are mapped to {field!r}, which takes one.")
            chosen[header] = field
    return chosen


def _stem(name: str) -> str:
    """One spelling for "Expected workflows", "expected_workflow" and "Expected workflow #2"."""
    return re.sub(r"(?:number)?\d+$", "", plain_name(name)).removesuffix("s")


def _last_word(header: str) -> str:
    return "".join(re.findall(r"[^\W_]+", fold(split_identifiers(header)))[-1:])
