"""Stand-ins for tests that are not about the embedding model."""

import zlib

import numpy as np

from core.retrieval.embedders import unit
from core.text import terms


class WordEmbedder:
    """Texts are near when they share words. Keeps every text that it was asked for."""

    name = "test/words"

    def __init__(self, dimensions=64):
        self.dimensions = dimensions
        self.texts = []

    def load(self):
        pass

    def embed(self, texts, mode):
        self.texts += texts
        vectors = np.full((len(texts), self.dimensions), 0.01, np.float32)
        for row, text in enumerate(texts):
            for term in terms(text):
                vectors[row, zlib.crc32(term.encode()) % self.dimensions] += 1
        return unit(vectors)
