"""The columns of a table as Arrow arrays: whole numbers, numbers, texts, or lists of texts.

A column of texts holds each spelling once, in a dictionary that is sorted by `value_key`. Spellings that a filter
unites are then neighbours, and a value is found among a million by bisection. Stored tables rely on that order.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.records.graph import Value, value_key

Array = Any
"""An Arrow array. The library has no type annotations."""
Positions = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

TEXTS = pa.list_(pa.string())
# Lowering the case makes the key of any other text: it is printable ASCII, short, and spaced plainly.
_NEEDS_FOLDING = r"[^ -^`-~]|^ | $|  |.{201}"


def is_text(column: Array) -> bool:
    return bool(pa.types.is_dictionary(column.type))


def is_list(column: Array) -> bool:
    return bool(pa.types.is_list(column.type))


def as_numpy(column: Array) -> NDArray[Any]:
    """An empty cell among numbers becomes NaN."""
    numbers: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return numbers


def matching(texts: Array, pattern: str, *, ignore_case: bool = False) -> Mask:
    return as_numpy(pc.match_substring_regex(texts, pattern, ignore_case=ignore_case))


def value_keys(texts: Array) -> Array:
    """`value_key` of each text."""
    unusual = pc.match_substring_regex(texts, _NEEDS_FOLDING)
    keys = pc.ascii_lower(texts)
    if not unusual.true_count:
        return keys
    folded = [value_key(text) for text in texts.filter(unusual).to_pylist()]
    return pc.replace_with_mask(keys, unusual, pa.array(folded, pa.string()))


def text_column(texts: Array, picks: Positions | None = None) -> Array:
    """A column of the texts at `picks`, where -1 is an empty cell. The texts may repeat, or be null."""
    found = pc.dictionary_encode(texts)
    at = codes(found) if picks is None else np.append(codes(found), np.int32(-1))[picks]
    used = np.flatnonzero(np.bincount(at + 1, minlength=len(found.dictionary) + 1)[1:])
    order = used[as_numpy(pc.sort_indices(value_keys(found.dictionary.take(used))))]
    places = np.full(len(found.dictionary) + 1, -1, np.int32)
    places[order] = np.arange(len(order))
    return coded(places[at], found.dictionary.take(order))


def coded(at: Positions, dictionary: Array) -> Array:
    return pa.DictionaryArray.from_arrays(pa.array(at, pa.int32(), mask=at < 0), dictionary, safe=False)


def codes(column: Array) -> Positions:
    """Each cell's place in the dictionary, and -1 for an empty one."""
    return as_numpy(column.indices.fill_null(-1) if column.null_count else column.indices)


def as_text(column: Array) -> Array:
    """Plain strings, with a number spelt as it is typed: 3, not 3.0."""
    return column.dictionary_decode() if is_text(column) else column.cast(pa.string())


def column_of(values: Sequence[Value | None]) -> Array:
    """Numbers if they all are, lists if any is, and otherwise texts."""
    present = [value for value in values if value is not None]
    if all(isinstance(value, int | float) for value in present):
        whole = all(isinstance(value, int) and abs(value) < 2**63 for value in present)
        numbers = values if whole else [float(value) if isinstance(value, int | float) else None for value in values]
        return pa.array(numbers, pa.int64() if whole else pa.float64())
    if any(isinstance(value, tuple) for value in present):
        return pa.array([v if v is None or isinstance(v, tuple) else [str(v)] for v in values], TEXTS)
    return text_column(pa.array([None if value is None else str(value) for value in values], pa.string()))


def stacked(parts: Sequence[Array]) -> Array:
    """One column under another. Numbers become text beside text, and text a list of one beside lists."""
    filled = [part for part in parts if part.null_count < len(part)]
    if any(map(is_list, filled)):
        return pa.concat_arrays([part if is_list(part) else _as_lists(part) for part in parts])
    parts = [part if part.null_count < len(part) else pa.nulls(len(part)) for part in parts]
    if any(map(is_text, filled)):
        return text_column(pa.concat_arrays([as_text(part) for part in parts]))
    type = pa.int64() if all(pa.types.is_integer(part.type) for part in filled) else pa.float64()
    return pa.concat_arrays([part.cast(type, safe=False) for part in parts])


def taken(column: Array, rows: Positions) -> Array:
    """Those rows, without the spellings that only others had."""
    return text_column(column.dictionary, codes(column)[rows]) if is_text(column) else column.take(rows)


def constant(text: str | None, count: int) -> Array:
    return text_column(pa.array([text], pa.string()), np.zeros(count, np.int32))


def _as_lists(column: Array) -> Array:
    return pa.array([None if text is None else [text] for text in as_text(column).to_pylist()], TEXTS)
