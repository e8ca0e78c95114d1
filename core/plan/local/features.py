"""How well each workflow fits each stretch of a request, taken alone. No feature names a catalogue or a word."""

import numpy as np

from core.plan.local.english import UNDOERS, UNDOING_STEMS, is_verb, word_pairs
from core.plan.local.roles import roles
from core.plan.local.scene import Scene
from core.plan.local.setting import agrees, conflict
from core.plan.local.tables import Array, Features, best_match, floats, lead_over_others, mean_over, membership
from core.retrieval.embedders import unit
from core.text import stem

UNNAMED = 0.35  # A word of the title is this far from any in the request.


def fit_features(scene: Scene) -> Features:
    """Each array is stretches × workflows."""
    cosine = scene.vectors @ scene.workflow_vectors.T
    return {
        "cosine": cosine,
        "cosine_lead": lead_over_others(cosine, scene.cosines.unrelated_texts),
        "near_everything": np.broadcast_to(scene.workflow_vectors @ scene.vague, cosine.shape),
        **_workflow_words(scene),
        **_request_words(scene),
        **_direction(scene),
        **_setting(scene),
    }


def _workflow_words(scene: Scene) -> Features:
    """How much of what the workflow says of itself is found in the stretch."""
    weight = scene.vocabulary_weight[:, None]
    title, description, labels = scene.title * weight, scene.description * weight, scene.labels * weight
    found = best_match(scene.alike.T, scene.holds.T).T
    topic = best_match(found * weight.T, membership(scene.vocabulary, [p.topic for p in scene.profiles]))
    return {
        "topic_word": topic,
        "topic_lead": lead_over_others(topic, 0),
        "title_found": mean_over(found, title),
        "title_missing": best_match((1 - found) * weight.T, scene.title),
        "title_mass": np.log1p(found @ title),
        "title_cosine": scene.vectors @ unit(title.T @ scene.vocabulary_vectors).T,
        "word_cosine": best_match(scene.vectors @ scene.vocabulary_vectors.T, title + description + labels),
        "description_found": mean_over(found, description),
        "description_mass": np.log1p(found @ description),
        "labels_found": mean_over(found, labels),
        "labels_mass": np.log1p(found @ labels),
    }


def _request_words(scene: Scene) -> Features:
    """How much of the stretch the workflow accounts for."""
    weights = scene.holds.T * scene.word_weight[:, None]
    in_steps = floats([[term in p.step_terms for p in scene.profiles] for term in map(stem, scene.words)])
    pairs = [word_pairs(part.words) for part in scene.stretches]
    return {
        "explained": mean_over(scene.explained.T, weights).T,
        "in_steps": mean_over((in_steps * (1 - scene.explained)).T, weights).T,
        "verb_explained": scene.explained[scene.first_word],
        "word_pairs": np.log1p(floats([[len(own & p.pairs) for p in scene.profiles] for own in pairs])),
    }


def _direction(scene: Scene) -> Features:
    said = [roles(part.searched) for part in scene.stretches]
    source = membership(scene.words, [own.source for own in said])
    target = membership(scene.words, [own.target for own in said])
    takes = best_match(scene.alike, membership(scene.vocabulary, [p.source for p in scene.profiles])).T
    gives = best_match(scene.alike, membership(scene.vocabulary, [p.target for p in scene.profiles])).T
    crossed = mean_over(np.maximum(takes - gives, 0), target) + mean_over(np.maximum(gives - takes, 0), source)
    return {"same_source": mean_over(takes, source).T, "same_target": mean_over(gives, target).T, "reversed": crossed.T}


def _setting(scene: Scene) -> Features:
    clash, same, unnamed = np.zeros((3, len(scene.stretches), len(scene.profiles)), np.float32)
    said = set(scene.words)
    for w, profile in enumerate(scene.profiles):
        own = profile.setting
        if own.places or own.years or own.names:
            newest = max(max(p.setting.years, default="") for p in scene.profiles if p.title == profile.title)
            for s, asked in enumerate(scene.settings):
                placed = agrees(own, asked)
                clash[s, w] = conflict(own, asked) is not None
                same[s, w] = not clash[s, w] and (placed or bool(own.years & asked.years))
                same[s, w] -= bool(own.years) and not asked.years and newest not in own.years
                unnamed[s, w] = bool(profile.names or own.places) and not (placed or profile.names & said)
    return {"conflict": clash, "same_setting": same, "name_absent": unnamed}


def stand_ins(scene: Scene, alone: Features) -> Array:
    """1 where a workflow tied to no place would only stand in for its twins that are tied to other places.

    A catalogue with a return for Ohio and one for Illinois has none for New York, and the federal one won't do.
    """
    cosine, placed = alone["cosine"], floats([bool(p.setting.places) for p in scene.profiles])
    elsewhere = alone["conflict"] * placed * floats([[bool(asked.places)] for asked in scene.settings])
    if not elsewhere.any():
        return np.zeros_like(cosine)
    twins = floats(scene.workflow_vectors @ scene.workflow_vectors.T >= scene.cosines.twin)
    as_near = best_match(cosine * elsewhere, twins) >= np.maximum(
        cosine - scene.cosines.as_near, scene.cosines.unrelated_texts
    )
    return floats(as_near * (1 - placed) * (alone["title_missing"][0] > UNNAMED))


def opposites(scene: Scene) -> Array:
    """1 where a stretch takes something back, and the workflow's title orders something else: "Book a flight"."""
    undoes = floats([bool(part.words) and part.words[0] in UNDOERS for part in scene.stretches])
    if not undoes.any():
        return np.zeros((len(undoes), len(scene.profiles)), np.float32)
    other_orders = [
        any(map(is_verb, p.title[:1])) and UNDOING_STEMS.isdisjoint(map(stem, (*p.title, *p.description, *p.labels)))
        for p in scene.profiles
    ]
    return undoes[:, None] * floats(other_orders)
