"""Workflows that are near a phrase and yet can't do it: for another place, year or product, or the opposite action."""

import numpy as np
from numpy.typing import NDArray

from core.plan.local.arrays import Array, Features, best_match, floats, row_max
from core.plan.local.candidates import Candidates
from core.plan.local.english import OPPOSITES, is_verb
from core.plan.local.phrases import Phrase
from core.plan.local.profile import Profile
from core.plan.local.scope import PARTICLES, action_clash, place_or_year_clash, product_clash
from core.text import stem

UNNAMED = 0.35  # Some word of a title is at least this far from every word of the request.
SAME_WORD = 0.5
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


def place_alone(found: Candidates, features: Features) -> Clashes:
    """A shared place is no match. The rest of the phrase must be near, and not be the order in another's title."""
    placed = floats([bool(p.scope.places) for p in found.profiles])
    shared = placed * floats([[bool(asked.places)] for asked in found.scopes])
    rival = row_max(features["order_in_title"] * (1 - placed) * found.cosine)[:, None]
    outdone = rival * (features["verb_in_title"] == 0) > np.maximum(found.cosine, 0)
    verbs = floats([is_verb(word) for word in found.words]) * (np.arange(len(found.words)) == found.first_word[:, None])
    objects = found.holds * (1 - verbs * (found.holds.sum(axis=1, keepdims=True) > 1))
    has_a_word = best_match(found.explained.T, objects.T).T >= SAME_WORD
    far = found.cosine < np.where(has_a_word, found.cosines.unrelated_texts, found.cosines.related)
    return _where(shared * (outdone | far), "It shares only a place with the request.")


def job_clashes(found: Candidates) -> Clashes:
    products = {key: name for p in found.profiles for key, name in p.products.items() if key in found.scopes[0].words}
    clashes = {}
    for column, profile in enumerate(found.profiles):
        others = {key: name for key, name in products.items() if stem(key) not in profile.mentions}
        for row in np.flatnonzero(found.plain_cosine[:, column] > found.cosines.unrelated_texts).tolist():
            asked = found.scopes[row]
            reason = profile.title_products and product_clash(profile.scope, profile.title_products, asked, others)
            reason = reason or action_clash(profile.scope, profile.stems, asked)
            if reason := reason or _undoes(found.as_clause(found.phrases[row]), profile):
                clashes[row, column] = reason
    return clashes


def left_over_clashes(found: Candidates, jobs: Clashes) -> Clashes:
    """Where the workflow on a phrase's subject does the opposite, one on another subject doesn't inherit the phrase."""
    on_subject = row_max(as_table(jobs, found) * found.cosine)[:, None] >= found.cosines.related
    return _where(on_subject & (found.cosine < found.cosines.related), "It is on another subject.")


def _undoes(phrase: Phrase, profile: Profile) -> str | None:
    """An order to sell, cancel or stop, beside a workflow that is labelled with the opposite and never says so."""
    verb = phrase.text.partition(" ")[0].lower()
    for pair in (pair for pair, undoing in OPPOSITES.get(verb, ()) if undoing):
        doing, undoing = ({stem(w) for w, own in OPPOSITES.items() if (pair, side) in own} for side in (False, True))
        if undoing.isdisjoint(profile.stems) and (own := [word for word in profile.labels if stem(word) in doing]):
            return f"It is about “{own[0]}”, and the request is to {verb}."
    return None


def state_clashes(found: Candidates) -> Clashes:
    """“Is it locked?” is no order to lock or unlock, and "is it on?" none to turn it on or off."""
    clashes = {}
    for row, phrase in enumerate(map(found.as_clause, found.phrases)):
        if not phrase.asks_state:
            continue
        *before, last = phrase.text.lower().rstrip("?!. ").split()
        states = {stem(word.removeprefix("un")) for word in (last, *(w for w in before if w.endswith("ed")))}
        for column, profile in enumerate(found.profiles):
            verb = profile.name.partition(" ")[0].lower()
            switches = last in PARTICLES and any("_" in own for own in profile.scope.actions.values())
            if profile.changes and (switches or stem(verb.removeprefix("un")) in states):
                clashes[row, column] = "It would change something, and the request only asks how it stands."
    return clashes


def _where(table: Array | NDArray[np.bool_], reason: str) -> Clashes:
    return {(cell[0], cell[1]): reason for cell in np.argwhere(table).tolist()}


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
    return _where(
        as_near * (1 - placed) * (title_missing[0] > UNNAMED),
        "It is like the workflows for other places, and is not for this one.",
    )
