"""A request laid against the catalogue: its stretches, the workflows near any of them, and how their words match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.calibration import Cosines, calibration_for
from core.plan.local.clauses import Stretch, stretches
from core.plan.local.literals import plain
from core.plan.local.profile import Profile
from core.plan.local.setting import Setting
from core.plan.local.tables import Array, best_match, floats, membership
from core.retrieval.fusion import best_ids
from core.retrieval.searcher import Searcher
from core.store.base import Pool, Vectors
from core.store.bm25 import idf
from core.store.filters import Filter
from core.text import stem

NEAR_WHOLE, NEAR_PART = 12, 6
SAME_ROOT = 0.75  # For words that start alike but stem apart, as "summary" and "summarize" do.
CROWD = slice(3, 10)  # The hits that show how near any workflow comes to a text.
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
class Scene:
    """Arrays are indexed by stretch (S), workflow (W), the request's words (Q) and the workflows' words (V)."""

    cosines: Cosines
    stretches: list[Stretch]
    profiles: list[Profile]
    vectors: Vectors  # S × dimensions
    workflow_vectors: Vectors  # W × dimensions
    vague: Vectors
    crowd: Array  # S
    words: list[str]
    word_weight: Array  # Q: rarity in the catalogue, from 0 to 1
    holds: Array  # S × Q
    first_word: NDArray[np.intp]  # S
    vocabulary: list[str]
    vocabulary_weight: Array  # V
    title: Array  # V × W
    description: Array  # V × W
    labels: Array  # V × W
    vocabulary_vectors: Vectors  # V × dimensions
    alike: Array  # Q × V: from 0 for unrelated words to 1
    explained: Array  # Q × W: the best match among the workflow's words
    settings: list[Setting]  # S

    def clause_of(self, stretch: Stretch) -> Stretch:
        return next((own for own in self.stretches if own.kind == "clause" and own.clause == stretch.clause), stretch)


def survey(request: str, searcher: Searcher, filters: Sequence[Filter]) -> Scene:
    """The judge's features use the default fusion, so that they don't move with the user's weight."""
    parts, cosines = stretches(request), calibration_for(searcher.embedder.name).cosines
    texts = [part.searched for part in parts]
    pools = searcher.pools(texts, filters)
    ids = sorted({id for row, pool in enumerate(pools) for id in best_ids(pool, NEAR_PART if row else NEAR_WHOLE)})
    profiles = searcher.records(ids, Profile.from_document)
    own_words = [part.words for part in parts]
    words = list(dict.fromkeys(word for own in own_words for word in own)) or [request[:24]]
    fields = [word for p in profiles for word in (*p.title, *p.description, *p.labels)]
    vocabulary = list(dict.fromkeys(fields)) or words[:1]
    frequency = np.array(searcher.frequencies([stem(word) for word in (*words, *vocabulary)]))
    size = searcher.index.collection.count + 10  # The ten keep rarity meaningful in a tiny catalogue.
    rarity = (idf(np.maximum(frequency, 1), size) / idf(1, size)).astype(np.float32)
    word_vectors = searcher.embed_words([*words, *vocabulary])
    alike = _alike(
        words, vocabulary, word_vectors[: len(words)] @ word_vectors[len(words) :].T, cosines.unrelated_words
    )
    title = membership(vocabulary, [p.title for p in profiles])
    description = membership(vocabulary, [p.description for p in profiles])
    labels = membership(vocabulary, [p.labels for p in profiles])
    whole = Setting.of(plain(request))
    vectors = np.stack(searcher.embed(texts))
    return Scene(
        cosines=cosines,
        stretches=parts,
        profiles=profiles,
        vectors=vectors,
        workflow_vectors=np.array([p.vector for p in profiles], np.float32).reshape(len(ids), vectors.shape[1]),
        vague=searcher.embed_words(VAGUE).mean(axis=0),
        crowd=np.array([_crowd(pool, cosines.unrelated_texts) for pool in pools], np.float32),
        words=words,
        word_weight=rarity[: len(words)],
        holds=membership(words, own_words).T,
        first_word=np.array([words.index(own[0]) if own else 0 for own in own_words]),
        vocabulary=vocabulary,
        vocabulary_weight=rarity[len(words) :],
        title=title,
        description=description,
        labels=labels,
        vocabulary_vectors=word_vectors[len(words) :],
        alike=alike,
        explained=best_match(alike, title + description + labels),
        settings=[
            Setting.of(text).within(whole) if whole.places or whole.years or whole.names else whole for text in texts
        ],
    )


def _crowd(pool: Pool, unrelated: float) -> float:
    padded = np.concatenate([np.sort(pool.cosine)[::-1], np.full(CROWD.stop, unrelated)])
    return float(padded[CROWD].mean())


def _alike(first: Sequence[str], second: Sequence[str], cosine: Array, unrelated: float) -> Array:
    def same(key: Callable[[str], str]) -> Array:
        codes: dict[str, int] = {}
        rows, columns = (np.array([codes.setdefault(key(w), len(codes)) for w in own]) for own in (first, second))
        return floats(rows[:, None] == columns)

    by_meaning = np.clip((cosine - unrelated) / (1 - unrelated), 0, 1)
    return floats(np.maximum(by_meaning, np.maximum(same(stem), SAME_ROOT * same(lambda word: word[:6]))))
