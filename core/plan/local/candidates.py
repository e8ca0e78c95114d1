"""The workflows near any phrase of a request, and how their vectors and words match the phrases'."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.calibration import Cosines
from core.plan.local.arrays import Array, best_match, floats, membership
from core.plan.local.literals import plain
from core.plan.local.models import Adapter
from core.plan.local.neighbours import Neighbours, nearest_examples
from core.plan.local.phrases import Phrase
from core.plan.local.profile import Profile
from core.plan.local.request import Request
from core.plan.local.scope import Scope, same_place
from core.retrieval.embedders import unit
from core.retrieval.examples import Examples
from core.retrieval.fusion import best_ids
from core.retrieval.searcher import Searcher
from core.store.base import Vectors
from core.store.bm25 import idf
from core.text import stem

NEAR_WHOLE, NEAR_PART, NEAR_EXAMPLES = 16, 6, 6
SAME_ROOT = 0.75  # For words that start alike but stem apart, as "summary" and "summarize" do.
# Requests that ask for nothing in particular. A workflow near their mean is near every request.
VAGUE = (
    "Can you help me with something?",
    "I need some information.",
    "Please do this for me.",
    "What is the best way to do it?",
    "Write something about this topic.",
    "Tell me more and explain why.",
    "I have a question about my project.",
    "Give me a list of ideas.",
)


@dataclass(frozen=True)
class Candidates:
    """Arrays are indexed by phrase (P), workflow (W), the request's words (Q) and the workflows' words (V)."""

    cosines: Cosines
    phrases: list[Phrase]
    scopes: list[Scope]  # P
    profiles: list[Profile]
    cosine: Array  # P × W, after the adapter
    plain_cosine: Array  # P × W, as search has it
    title_cosine: Array  # P × W
    cosine_less_a_word: Array  # P × W: what is left without the word that counts most
    word_cosine: Array  # P × V
    between: Array  # W × W: the workflows' cosines to one another
    vague_phrase: Array  # P
    vague_workflow: Array  # W
    words: list[str]
    word_weight: Array  # Q: rarity in the catalogue, from 0 to 1
    holds: Array  # P × Q
    first_word: NDArray[np.intp]  # P
    vocabulary: list[str]
    vocabulary_weight: Array  # V
    title: Array  # V × W
    description: Array  # V × W
    labels: Array  # V × W
    alike: Array  # Q × V: from 0 for unrelated words to 1
    explained: Array  # Q × W: the best match among the workflow's words
    neighbours: Neighbours

    def as_clause(self, phrase: Phrase) -> Phrase:
        """A whole request of one clause, without the courtesies before its verb. Any other phrase as it is."""
        clauses = [own for own in self.phrases if own.kind == "clause"]
        return clauses[0] if phrase.kind == "whole" and len(clauses) == 1 else phrase

    def clause_of(self, phrase: Phrase) -> Phrase:
        return next((own for own in self.phrases if own.kind == "clause" and own.clause == phrase.clause), phrase)


def retrieve(request: Request, searcher: Searcher, examples: Examples) -> tuple[list[Profile], list[list[int]]]:
    """The workflows that search or an example puts near a phrase, and each phrase's nearest examples.

    Search uses the default fusion here, so that the scores don't move with the user's weight.
    """
    texts = [phrase.searched for phrase in request.phrases]
    pools, nearest = searcher.pools(texts), nearest_examples(np.stack(searcher.embed(texts)), examples)
    ids = {id for row, pool in enumerate(pools) for id in best_ids(pool, NEAR_PART if row else NEAR_WHOLE)}
    if exact := examples.get(request.typed):
        ids.update(exact.records)
    ids.update(id for rows in nearest for row in rows[:NEAR_EXAMPLES] for id in examples.items[row].records)
    return searcher.records(sorted(ids), Profile.from_document), nearest


def compare(
    request: Request,
    profiles: list[Profile],
    searcher: Searcher,
    examples: Examples,
    nearest: list[list[int]],
    adapter: Adapter,
    cosines: Cosines,
) -> Candidates:
    phrases, whole = request.phrases, Scope.of(plain(request.phrases[0].text))
    own_words = [[word for word in phrase.words if word not in whole.place_words] for phrase in phrases]
    words = list(dict.fromkeys(word for own in own_words for word in own)) or [phrases[0].text[:24] or "nothing"]
    fields = [word for p in profiles for word in (*p.title, *p.description, *p.labels)]
    vocabulary = list(dict.fromkeys(fields)) or words[:1]
    frequency = np.array(searcher.frequencies([stem(word) for word in (*words, *vocabulary)]))
    size = searcher.index.collection.count + 10  # The ten keep rarity meaningful in a tiny catalogue.
    rarity = floats(idf(np.maximum(frequency, 1), size) / idf(1, size))
    embedded = searcher.embed_words([*words, *vocabulary, *(p.name for p in profiles), *VAGUE])
    asked_words, known_words, titles, vague = np.split(
        embedded, np.cumsum([len(words), len(vocabulary), len(profiles)])
    )
    alike = _alike(words, vocabulary, asked_words @ known_words.T, cosines.unrelated_words)
    title = membership(vocabulary, [p.title for p in profiles])
    description = membership(vocabulary, [p.description for p in profiles])
    labels, holds = membership(vocabulary, [p.labels for p in profiles]), membership(words, own_words).T
    vectors, workflows = np.stack(searcher.embed([p.searched for p in phrases])), floats([p.vector for p in profiles])
    adapted, descriptions, titles = adapter.requests(vectors), adapter.workflows(workflows), adapter.workflows(titles)
    cosine, title_cosine = adapted @ descriptions.T, adapted @ titles.T
    if tied := [same_place(p.scope, whole) for p in profiles if whole.places]:
        # A place neither helps the workflows that share it, nor hinders those that have none.
        places = searcher.embed_words(sorted(place.name for place in whole.places))
        placeless = adapter.requests(_projected_out(vectors, places))
        less, title_less = placeless @ descriptions.T, placeless @ titles.T
        cosine = np.where(tied, less, np.maximum(less, cosine))
        title_cosine = np.where(tied, title_less, np.maximum(title_less, title_cosine))
    return Candidates(
        cosines=cosines,
        phrases=phrases,
        scopes=[whole, *(Scope.of(phrase.searched).within(whole) for phrase in phrases[1:])],
        profiles=profiles,
        cosine=cosine,
        plain_cosine=vectors @ workflows.T,
        title_cosine=title_cosine,
        cosine_less_a_word=_less_a_word(vectors, workflows, asked_words, holds),
        word_cosine=vectors @ known_words.T,
        between=workflows @ workflows.T,
        vague_phrase=vectors @ vague.mean(axis=0),
        vague_workflow=workflows @ vague.mean(axis=0),
        words=words,
        word_weight=rarity[: len(words)],
        holds=holds,
        first_word=np.array([words.index(own[0]) if own else 0 for own in own_words]),
        vocabulary=vocabulary,
        vocabulary_weight=rarity[len(words) :],
        title=title,
        description=description,
        labels=labels,
        alike=alike,
        explained=best_match(alike, title + description + labels),
        neighbours=Neighbours.of(vectors, [p.id for p in profiles], descriptions, examples, nearest, adapter),
    )


def _projected_out(vectors: Vectors, directions: Vectors) -> Vectors:
    basis = np.linalg.qr(directions.T).Q
    return unit(vectors - vectors @ basis @ basis.T)


def _less_a_word(phrases: Vectors, workflows: Vectors, words: Vectors, holds: Array) -> Array:
    through_word = (phrases @ words.T * holds)[:, :, None] * (words @ workflows.T)
    return floats(phrases @ workflows.T - through_word.max(axis=1))


def _alike(first: Sequence[str], second: Sequence[str], cosine: Array, unrelated: float) -> Array:
    def same(key: Callable[[str], str]) -> Array:
        codes: dict[str, int] = {}
        rows, columns = (np.array([codes.setdefault(key(w), len(codes)) for w in own]) for own in (first, second))
        return floats(rows[:, None] == columns)

    by_meaning = np.clip((cosine - unrelated) / (1 - unrelated), 0, 1)
    return floats(np.maximum(by_meaning, np.maximum(same(stem), SAME_ROOT * same(lambda word: word[:6]))))
