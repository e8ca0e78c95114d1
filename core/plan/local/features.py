"""How well each workflow matches each phrase of a request, taken alone. No feature names a catalogue or a word."""

from itertools import pairwise

import numpy as np

from core.plan.local.arrays import Features, best_match, floats, lead_over_others, mean_over, membership
from core.plan.local.candidates import Candidates
from core.plan.local.english import READER_STEMS, is_verb, word_pairs
from core.plan.local.roles import roles
from core.plan.local.scope import same_place
from core.text import stem, terms


def match_features(found: Candidates) -> Features:
    """Each array is phrases × workflows."""
    features = {
        "cosine": found.cosine,
        "cosine_lead": lead_over_others(found.cosine, found.cosines.unrelated_texts),
        "title_cosine": found.title_cosine,
        "cosine_less_a_word": found.cosine_less_a_word,
        "near_everything": found.vague_workflow,
        **found.neighbours.features,
        **_workflow_words(found),
        **_request_words(found),
        **_direction(found),
        **_scope(found),
        **_mood(found),
    }
    return {name: np.broadcast_to(values, found.cosine.shape) for name, values in features.items()}


def _workflow_words(found: Candidates) -> Features:
    """How much of what the workflow says of itself is in the phrase."""
    weight = found.vocabulary_weight[:, None]
    title, description, labels = found.title * weight, found.description * weight, found.labels * weight
    said = best_match(found.alike.T, found.holds.T).T
    return {
        "topic_word": best_match(said * weight.T, membership(found.vocabulary, [p.topic for p in found.profiles])),
        "title_found": mean_over(said, title),
        "title_missing": best_match((1 - said) * weight.T, found.title),
        "title_mass": np.log1p(said @ title),
        "word_cosine": best_match(found.word_cosine, title + description + labels),
        "description_found": mean_over(said, description),
        "description_mass": np.log1p(said @ description),
        "labels_mass": np.log1p(said @ labels),
    }


def _request_words(found: Candidates) -> Features:
    """How much of the phrase the workflow accounts for."""
    weights, stems = found.holds.T * found.word_weight[:, None], [stem(word) for word in found.words]
    said = [set(terms(example.query)) for example in found.neighbours.items]
    in_examples = np.minimum(floats([[term in own for own in said] for term in stems]) @ found.neighbours.labels, 1)
    pairs = [word_pairs(phrase.words) for phrase in found.phrases]
    return {
        "explained": mean_over(found.explained.T, weights).T,
        "in_examples": mean_over((in_examples * (1 - found.explained)).T, weights).T,
        "verb_in_examples": in_examples[found.first_word],
        "verb_explained": found.explained[found.first_word],
        "word_pairs": np.log1p(floats([[len(own & p.pairs) for p in found.profiles] for own in pairs])),
        **_swapped_words(found),
        **_verb_and_object(found),
    }


def _verb_and_object(found: Candidates) -> Features:
    """An order whose verb and object are both in a title names that workflow, whatever place or purpose follows."""
    in_title, row = best_match(floats(found.alike == 1), found.title), {word: n for n, word in enumerate(found.words)}
    verb, both = np.zeros((2, *found.cosine.shape), np.float32)
    for number, phrase in enumerate(found.phrases):
        words = [row[word] for word in found.as_clause(phrase).words if word in row]
        if words and is_verb(found.words[words[0]]):
            same = floats([found.words[words[0]] in p.title for p in found.profiles])  # Not "get followed artists".
            verb[number] = same * found.word_weight[words[0]]
            both[number] = same * in_title[words[1:2]].sum(axis=0)
    return {"verb_in_title": verb, "order_in_title": both}


def _swapped_words(found: Candidates) -> Features:
    """A word of the title beside one that the workflow knows nothing of: "hotel room" is not "meeting room"."""
    in_title, unknown = best_match(floats(found.alike == 1), found.title), 1 - found.explained
    row = {word: number for number, word in enumerate(found.words)}
    modifier, object = np.zeros((2, *found.cosine.shape), np.float32)
    for number, phrase in enumerate(found.phrases):
        if pairs := [(row[a], row[b]) for a, b in pairwise(word for word in phrase.words if word in row)]:
            first, second = map(list, zip(*pairs, strict=True))
            modifier[number] = (unknown[first[1:]] * in_title[second[1:]]).max(axis=0, initial=0)
            object[number] = in_title[first[0]] * unknown[second[0]]
    return {"other_modifier": modifier, "other_object": object}


def _direction(found: Candidates) -> Features:
    said = [roles(phrase.searched) for phrase in found.phrases]
    source = membership(found.words, [own.source for own in said])
    target = membership(found.words, [own.target for own in said])
    takes = best_match(found.alike, membership(found.vocabulary, [p.source for p in found.profiles])).T
    gives = best_match(found.alike, membership(found.vocabulary, [p.target for p in found.profiles])).T
    crossed = mean_over(np.maximum(takes - gives, 0), target) + mean_over(np.maximum(gives - takes, 0), source)
    return {"same_source": mean_over(takes, source).T, "same_target": mean_over(gives, target).T, "reversed": crossed.T}


def _scope(found: Candidates) -> Features:
    """Whether the phrase names the place, year and products that the workflow is tied to."""
    same, unnamed, other = np.zeros((3, *found.cosine.shape), np.float32)
    whole = found.scopes[0]
    named = {key for p in found.profiles for key in p.products} & whole.words
    for column, profile in enumerate(found.profiles):
        own = profile.scope
        if own.places or own.years:
            newest = max(max(p.scope.years, default="") for p in found.profiles if p.title == profile.title)
            for row, asked in enumerate(found.scopes):
                same[row, column] = same_place(own, asked) or bool(own.years & asked.years)
                same[row, column] -= bool(own.years) and not asked.years and newest not in own.years
                unnamed[row, column] = bool(own.places) and not same_place(own, asked)
        if profile.title_products:
            unnamed[:, column] += len(profile.title_products.keys() - whole.words) / len(profile.title_products)
        if profile.products and (lacking := {key for key in named if stem(key) not in profile.mentions}):
            other[:, column] = [bool(lacking & asked.words) for asked in found.scopes]
    return {"same_scope": same, "name_absent": unnamed, "other_product": other}


def _mood(found: Candidates) -> Features:
    """A question about a state wants a workflow that looks, and an order one that acts."""
    reads, changes = floats([p.only_reads for p in found.profiles]), floats([p.changes for p in found.profiles])
    moods = [found.as_clause(phrase) for phrase in found.phrases]
    state = floats([phrase.asks_state for phrase in moods])[:, None]
    verbs = [phrase.text.partition(" ")[0].lower() for phrase in moods]
    order = floats([is_verb(verb) and stem(verb) not in READER_STEMS for verb in verbs])[:, None]
    return {
        "state_read": state * reads,
        "state_changed": state * changes,
        "order_read": order * reads,
        "order_read_only": order * reads * floats([p.is_call for p in found.profiles]),
        "order_unmet": order * (1 - found.explained[found.first_word]),
    }
