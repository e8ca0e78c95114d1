"""New rows of one type are laid over the stored ones. Nothing is counted twice, and nothing is lost by chance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from core.errors import InputError
from core.records import columns
from core.records.columns import Array, Mask, Positions
from core.records.table import FILE, LINE, Table, stack


def merge(stored: Table | None, files: Sequence[Table]) -> tuple[Table, Counter[str]]:
    """The table afterwards, and how many of the files' rows are "added", "replaced" and "unchanged".

    A row replaces the stored one with its key. A row with no key can't be told from its edited self, so a file's new
    copy replaces all such rows that came from a file of its name, as well as any row that it repeats exactly.
    """
    if stored is None and len(files) == 1:
        return files[0], Counter(added=len(files[0]))
    tables = _aligned([*([stored] if stored else []), *files])
    whole = replace(stack(tables), key=max(table.key for table in tables))
    source = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    new = source >= bool(stored)
    content = _row_numbers(
        [one for name, one in whole.columns.items() if name not in (FILE, LINE)] or [whole.columns[LINE]]
    )
    exact = _combined(content, _occurrence(_combined(content, source)))
    keys = columns.codes(whole.columns[whole.key]) if whole.key else np.full(len(whole), -1)
    has_id = np.concatenate([table.has_id for table in tables])
    wanted = new & ~_copies(exact, source, new) & ~_repeats(whole, keys, content, has_id & new)
    names = columns.codes(whole.columns[FILE])
    by_key = np.isin(keys, keys[new & (keys >= 0)])
    outdated = ~new & (by_key | (~has_id & (np.isin(names, names[new]) | np.isin(exact, exact[new]))))
    placed = _combined(exact, _row_numbers([whole.columns[FILE], whole.columns[LINE]]))
    same = wanted & np.isin(placed, placed[~new])
    known = wanted & ((has_id & np.isin(keys, keys[~new])) | np.isin(exact, exact[~new]))
    counts = Counter(added=int((wanted & ~known).sum()), replaced=int((known & ~same).sum()), unchanged=int(same.sum()))
    if stored and counts["unchanged"] == wanted.sum() == outdated.sum() and _described_alike(stored, whole):
        return stored, counts
    kept = np.split(wanted | (~new & ~outdated), np.cumsum(list(map(len, tables)))[:-1])
    parts = [
        one if rows.all() else one.take(np.flatnonzero(rows))
        for one, rows in zip(tables, kept, strict=True)
        if rows.any()
    ]
    result = replace(stack(parts), key=whole.key, label=whole.label, foreign_keys=whole.foreign_keys)
    return result.without_empty_columns(), counts


def _described_alike(one: Table, other: Table) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in ("key", "label", "units", "foreign_keys"))


def _aligned(tables: Sequence[Table]) -> list[Table]:
    """Files may call the key "id" or "order_id". A column that repeats in one file is the key of none."""
    key = next((table.key for table in reversed(tables) if table.key), "")
    label = next((table.label for table in reversed(tables) if table.label), ())
    held = {name for table in tables if table.key == key for name in table.columns}
    renamed = []
    for table in tables:
        names = {table.key: key} if table.key and table.key not in held and key not in table.columns else {}
        if len(label) == len(table.label) == 1 and not {label[0], table.label[0]} & {key, table.key}:
            names |= (
                {table.label[0]: label[0]}
                if table.label[0] not in tables[-1].columns and label[0] not in table.columns
                else {}
            )
        own = {names.get(name, name): column for name, column in table.columns.items()}
        renamed.append(replace(table, columns=own, key=names.get(table.key, table.key)))
    key = key if all(table.key == key or key not in table.columns for table in renamed) else ""
    return [replace(table, key=key if key in table.columns else "", label=label) for table in renamed]


def _copies(exact: Positions, source: Positions, new: Mask) -> Mask:
    """The rows of each file whose rows are all in one other file too. Of two equal files, the first stays."""
    copies = np.zeros(len(exact), bool)
    shared = np.bincount(exact[new], minlength=len(exact))[exact] > 1
    sizes = np.bincount(source)
    for file in np.flatnonzero(np.bincount(source, shared & new) == sizes).tolist():
        holding = np.bincount(source[new & ~copies & np.isin(exact, exact[source == file])], minlength=len(sizes))
        others = [other for other in np.flatnonzero(holding == sizes[file]).tolist() if other != file]
        if any(other < file or sizes[other] > sizes[file] for other in others):
            copies |= source == file
    return copies


def _repeats(whole: Table, keys: Positions, content: Positions, keyed: Mask) -> Mask:
    """The rows whose key an earlier file of the import has. They must say the same there."""
    rows = np.flatnonzero(keyed)
    _, first, which = np.unique(keys[rows], return_index=True, return_inverse=True)
    firsts = rows[first][which]
    for at in np.flatnonzero(content[rows] != content[firsts])[:1]:
        own, other = whole.cells(np.array([rows[at], firsts[at]]))
        raise InputError(
            f"{own[FILE]}, line {own[LINE]}: the id {str(own[whole.key])[:40]!r} is in {other[FILE]}, "
            f"line {other[LINE]} too, with other values. To keep both rows, rename the id column. "
            "To replace one, import the files in turn."
        )
    repeats = np.zeros(len(keys), bool)
    repeats[rows[rows != firsts]] = True
    return repeats


def _row_numbers(some: Iterable[Array]) -> Positions:
    """A number for each row, the same for rows that are equal in all these columns."""
    numbers = None
    for column in some:
        if not columns.is_text(column):
            column = pc.dictionary_encode(pc.binary_join(column, "\n") if columns.is_list(column) else column)
        own = columns.codes(column) + 1
        numbers = own if numbers is None else _combined(numbers, own)
    assert numbers is not None
    return numbers


def _combined(one: Positions, other: Positions) -> Positions:
    return columns.codes(pc.dictionary_encode(one.astype(np.int64) * (int(other.max()) + 1) + other))


def _occurrence(numbers: Positions) -> Positions:
    """0 where a number first occurs, 1 where it occurs again, and so on."""
    order = np.argsort(numbers, kind="stable")
    occurrence = np.empty(len(numbers), np.int64)
    occurrence[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return occurrence
