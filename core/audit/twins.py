"""Duplicates, and near twins: workflows so alike that a search for one finds the other just as well."""

from collections.abc import Callable, Iterator, Sequence
from math import isqrt
from typing import Literal, NamedTuple

import numpy as np

from core.calibration import Cosines
from core.records.workflow import Workflow
from core.retrieval.fusion import Hit
from core.store.base import Vectors
from core.text import words

MAX_PAIRS = 500
NEIGHBOURS = 3
"""Each workflow is paired with this many at most, so that fifty copies of one don't make 1,225 pairs."""
TIE = 0.95
"""A hit with this share of another's score is as good as it."""
ALL_PAIRS_UP_TO = 20_000
_BLOCK = 512


class Pair(NamedTuple):
    kind: Literal["duplicate", "near twin"]
    first: Workflow
    second: Workflow
    cosine: float
    reason: str


def find_twins(
    workflows: Sequence[Workflow], vectors: Vectors, cosines: Cosines, search: Callable[[list[str]], list[list[Hit]]]
) -> list[Pair]:
    """Duplicates first, then the most alike."""
    alike = _copies(workflows) | set(_nearest_pairs(vectors, cosines.same_task))
    scored = sorted(((float(vectors[a] @ vectors[b]), a, b) for a, b in alike), key=lambda one: (-one[0], one[1:]))
    candidates = [(cosine, workflows[a], workflows[b]) for cosine, a, b in scored]
    candidates = [(cosine, a, b) for cosine, a, b in candidates if not _are_variants(a, b)][:MAX_PAIRS]
    titles = list(dict.fromkeys(one.title for _, *pair in candidates for one in pair))
    scores = {title: {hit.id: hit.score for hit in hits} for title, hits in zip(titles, search(titles), strict=True)}
    pairs = []
    for cosine, first, second in candidates:
        if _wording(first) == _wording(second):
            pairs.append(Pair("duplicate", first, second, cosine, "They have the same title and description."))
        elif reason := _confusion(first, second, scores) or _confusion(second, first, scores):
            pairs.append(Pair("near twin", first, second, cosine, reason))
        elif cosine >= 1 - cosines.as_near:
            pairs.append(Pair("near twin", first, second, cosine, "They are described in nearly the same terms."))
    return sorted(pairs, key=lambda pair: pair.kind != "duplicate")


def _confusion(wanted: Workflow, other: Workflow, scores: dict[str, dict[str, float]]) -> str:
    if words(wanted.title) == words(other.title):
        return "They have the same title."
    found = scores[wanted.title]
    if other.workflow_id in found and found[other.workflow_id] >= TIE * found.get(wanted.workflow_id, 0):
        return f"A search for “{wanted.title}” finds “{other.title}” just as well."
    return ""


def _are_variants(first: Workflow, second: Workflow) -> bool:
    """Those for another state or year, and a parent and its child, are alike on purpose."""
    if any(a and b and a != b for a, b in ((first.state, second.state), (first.year, second.year))):
        return True
    return any(
        a.parent_id == b.workflow_id or a.workflow_id in b.child_ids for a, b in ((first, second), (second, first))
    )


def _wording(workflow: Workflow) -> tuple[str, ...]:
    return *words(workflow.title), "", *words(workflow.description)


def _copies(workflows: Sequence[Workflow]) -> set[tuple[int, int]]:
    """Their tags may differ, and with them their vectors."""
    firsts: dict[tuple[str, ...], int] = {}
    pairs = ((firsts.setdefault(_wording(workflow), at), at) for at, workflow in enumerate(workflows))
    return {(first, at) for first, at in pairs if first != at}


def _nearest_pairs(vectors: Vectors, at_least: float) -> Iterator[tuple[int, int]]:
    for rows in _neighbourhoods(vectors):
        among = vectors[rows]
        for start in range(0, len(rows), _BLOCK):
            # Each row is compared with those before it.
            block = np.tril(among[start : start + _BLOCK] @ among[: start + _BLOCK].T, start - 1)
            for at in np.flatnonzero(block.max(axis=1) >= at_least):
                close = np.flatnonzero(block[at] >= at_least)
                for other in close[np.argsort(-block[at, close], kind="stable")[:NEIGHBOURS]]:
                    yield int(rows[other]), int(rows[start + at])


def _neighbourhoods(vectors: Vectors) -> list[np.ndarray]:
    """All rows together or, where that is too slow, those that share their nearest in a sample. Twins mostly do."""
    if len(vectors) <= ALL_PAIRS_UP_TO:
        return [np.arange(len(vectors))]
    sample = vectors[:: isqrt(len(vectors)) * 4]
    nearest = (vectors @ sample.T).argmax(axis=1)
    return [np.flatnonzero(nearest == at) for at in np.unique(nearest)]
