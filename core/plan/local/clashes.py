"""Workflows that are near a phrase and yet can't do it: for another place, year or product, or the opposite action."""

import numpy as np

from core.plan.local.arrays import Array, best_match, floats
from core.plan.local.candidates import Candidates
from core.plan.local.scope import action_clash, place_or_year_clash, product_clash
from core.text import stem

UNNAMED = 0.35  # Some word of a title is at least this far from every word of the request.
Clashes = dict[tuple[int, int], str]
"""The reason, by phrase and workflow."""


def place_clashes(found: Candidates, title_missing: Array) -> Clashes:
    clashes = {
        (row, column): reason
        for column, profile in enumerate(found.profiles)
        if profile.scope.places or profile.scope.years
        for row, asked in enumerate(found.scopes)
        if (reason := place_or_year_clash(profile.scope, asked))
    }
    return _stand_ins(found, clashes, title_missing) | clashes


def job_clashes(found: Candidates) -> Clashes:
    products = {key: name for p in found.profiles for key, name in p.products.items() if key in found.scopes[0].words}
    clashes = {}
    for column, profile in enumerate(found.profiles):
        others = {key: name for key, name in products.items() if stem(key) not in profile.mentions}
        for row in np.flatnonzero(found.plain_cosine[:, column] > found.cosines.unrelated_texts).tolist():
            asked = found.scopes[row]
            reason = profile.title_products and product_clash(profile.scope, profile.title_products, asked, others)
            if reason := reason or action_clash(profile.scope, profile.stems, asked):
                clashes[row, column] = reason
    return clashes


def as_table(clashes: Clashes, found: Candidates) -> Array:
    table = np.zeros_like(found.cosine)
    for cell in clashes:
        table[cell] = 1
    return table


def _stand_ins(found: Candidates, clashes: Clashes, title_missing: Array) -> Clashes:
    """Workflows tied to no place that would only stand in for their twins, which are tied to other places.

    A catalogue with a return for Ohio and one for Illinois has none for New York, and the federal one won't do.
    """
    cosine, limits = found.plain_cosine, found.cosines
    placed = floats([bool(p.scope.places) for p in found.profiles])
    elsewhere = as_table(clashes, found) * placed * floats([[bool(asked.places)] for asked in found.scopes])
    if not elsewhere.any():
        return {}
    nearest_twin = best_match(cosine * elsewhere, floats(found.between >= limits.twin))
    as_near = nearest_twin >= np.maximum(cosine - limits.as_near, limits.unrelated_texts)
    cells = np.argwhere(as_near * (1 - placed) * (title_missing[0] > UNNAMED)).tolist()
    return {(row, at): "It is like the workflows for other places, and is not for this one." for row, at in cells}
