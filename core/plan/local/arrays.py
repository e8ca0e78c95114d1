"""Small array operations on tables of words, phrases and workflows."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float32]
Features = dict[str, Array]


def floats(values: ArrayLike) -> Array:
    return np.asarray(values, np.float32)


def membership(names: Sequence[str], groups: Sequence[Iterable[str]]) -> Array:
    """Names × groups: 1 where the group holds the name."""
    row = {name: number for number, name in enumerate(names)}
    table = np.zeros((len(names), len(groups)), np.float32)
    cells = [row[name] * len(groups) + n for n, group in enumerate(groups) for name in group if name in row]
    table.flat[cells] = 1
    return table


def best_match(similarity: Array, members: Array) -> Array:
    """For each row of `similarity` (A × B) and each group in `members` (B × G), the best similarity to a member."""
    groups, rows = np.nonzero(members.T)
    result = np.zeros((len(similarity), members.shape[1]), np.float32)
    if len(rows):
        starts = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
        result[:, groups[starts]] = np.maximum.reduceat(similarity[:, rows], starts, axis=1)
    return result


def mean_over(values: Array, weights: Array) -> Array:
    """The weighted mean of each row of `values` (A × B), for each column of `weights` (B × G)."""
    return floats(values @ weights / np.maximum(weights.sum(axis=0), 1e-6))


def row_max(table: Array) -> Array:
    """Each row's largest value, or 0 if that is larger."""
    return floats(np.maximum.reduce(table, axis=1, initial=0))


def lead_over_others(scores: Array, floor: float) -> Array:
    """Each score less the best other one in its row, or less `floor` if that is higher."""
    padded = np.concatenate([scores, np.full((len(scores), 2), floor, np.float32)], axis=1)
    top = np.partition(padded, -2, axis=1)
    return floats(scores - np.where(scores >= top[:, -1:], top[:, -2:-1], top[:, -1:]))
