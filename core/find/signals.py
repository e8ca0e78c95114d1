"""How well each tool fits a topic or a reference tool, as the few numbers that the feature reranker weighs.

Every signal is measured against the whole catalogue, so a tool's score doesn't depend on which others passed a filter.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from core.find.inventory import Inventory
from core.find.ontology import ONTOLOGY_FITS, stems
from core.find.types import Intent
from core.retrieval.embedders import unit
from core.retrieval.searcher import Searcher
from core.store.base import Vectors

SIGNALS = ("meaning", "theme", "words", "features", "category")
THEME_SHARPNESS = 1.3
FEEDBACK_TOOLS = 6
MOST_THEMES = 256


def standard(scores: Vectors) -> Vectors:
    """In standard deviations from the catalogue's mean, which suits any embedding model."""
    scaled: Vectors = (scores - scores.mean(axis=-1, keepdims=True)) / (scores.std(axis=-1, keepdims=True) + 1e-6)
    return scaled


class Overlap:
    """Likeness of sets of words or tags, in which the rarer ones count for more."""

    def __init__(self, sets: Sequence[frozenset[str]]) -> None:
        holders = defaultdict(list)
        for row, items in enumerate(sets):
            for item in items:
                holders[item].append(row)
        self._sets = sets
        self._rows = {item: np.array(rows) for item, rows in holders.items()}
        self._weights = {item: float(np.log1p(len(sets) / len(rows))) for item, rows in holders.items()}
        self._shared = {item for item, rows in holders.items() if len(rows) > 1}
        self._norms = np.sqrt(self._total(self._shared, power=2)) + 1e-6

    def share(self, items: Iterable[str]) -> Vectors:
        """How much of `items` each set holds. Those that no set holds don't count."""
        known = self._rows.keys() & items
        return self._total(known, power=1) / (sum(map(self._weights.__getitem__, known)) or 1)

    def cosine(self, row: int) -> Vectors:
        likeness: Vectors = self._total(self._sets[row] & self._shared, power=2) / self._norms / self._norms[row]
        return likeness

    def _total(self, items: Collection[str], power: int) -> Vectors:
        total = np.zeros(len(self._sets), np.float32)
        for item in sorted(items):
            total[self._rows[item]] += self._weights[item] ** power
        return total


class Space:
    """A catalogue's tools, placed for comparison.

    A theme is a text's mix of the ontology's features, by meaning. In a catalogue of another field than the
    ontology's, the tools themselves stand for the features.
    """

    def __init__(self, inventory: Inventory, searcher: Searcher) -> None:
        self._vectors = inventory.vectors
        mean = self._vectors.mean(axis=0)
        self._centred = unit(self._vectors - mean)
        listed = inventory.ontology.features
        if np.mean([not own.isdisjoint(listed) for own in inventory.features]) >= ONTOLOGY_FITS:
            self._meanings = searcher.embed_words([feature.means or name for name, feature in listed.items()])
        else:
            self._meanings = self._vectors[:: math.ceil(len(self._vectors) / MOST_THEMES)]
        self._themes = _mix(self._centred @ unit(self._meanings - mean).T)
        self._words = Overlap(inventory.terms)
        self.features = Overlap(inventory.features)
        self._categories = np.array([tool.category or "" for tool in inventory.tools])

    def topic(self, intent: Intent, vectors: Sequence[Vectors]) -> Vectors:
        """A row of `SIGNALS` for each tool. `vectors` are those of the topic and then of its paraphrases."""
        query = vectors[0] + np.mean(vectors[1:], axis=0) if vectors[1:] else vectors[0]
        return np.column_stack(
            [
                standard(self._vectors @ query),
                self._themes @ _mix(self._meanings @ query),
                self._words.share(stems(intent.topic)),
                self.features.share(intent.features),
                np.isin(self._categories, intent.categories),
            ]
        )

    def reference(self, row: int) -> Vectors:
        """A row of `SIGNALS` for each tool, against the tool in this row."""
        others = np.arange(len(self._vectors)) != row  # Its likeness to itself would swamp a small catalogue.
        return np.column_stack(
            [
                standard(self._centred @ self._centred[row] * others),
                self._themes @ self._themes[row],
                standard(self._words.cosine(row) * others),
                self.features.cosine(row),
                self._same_category(row),
            ]
        )

    def agreement(self, rows: Sequence[int], scores: Sequence[float]) -> Vectors:
        """Relevance feedback: each tool's likeness in words and category to the other best tools so far."""
        best = list(rows[:FEEDBACK_TOOLS])
        weights = np.tile(np.array(scores[: len(best)], np.float32), (len(self._vectors), 1))
        weights[best, range(len(best))] = 0
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9
        kinds = (self._words.cosine, self._same_category)
        return np.column_stack([(np.column_stack(list(map(like, best))) * weights).sum(axis=1) for like in kinds])

    def _same_category(self, row: int) -> Vectors:
        same: Vectors = ((self._categories == self._categories[row]) & (self._categories != "")).astype(np.float32)
        return same


def _mix(affinity: Vectors) -> Vectors:
    return unit(np.exp(THEME_SHARPNESS * standard(affinity)))
