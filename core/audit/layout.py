"""Vectors as points in a plane, with neighbours kept together (t-SNE: van der Maaten and Hinton, 2008).

scikit-learn has this, but is too large to install for one chart. A few hundred landmarks are laid out exactly, and
anything else, such as a request, is placed among the landmarks nearest to it.
"""

from dataclasses import dataclass

import numpy as np

from core.store.base import Vectors

LANDMARKS = 600
NEIGHBOURS = 12
ROUNDS, EARLY_ROUNDS, EARLY_PULL = 300, 80, 4.0
_SHARPNESS = 25.0
"""In placing a vector, a landmark whose cosine is 0.1 lower counts a twelfth as much."""


@dataclass(frozen=True)
class Layout:
    landmarks: Vectors
    points: Vectors

    def place(self, vectors: Vectors) -> Vectors:
        cosines = vectors @ self.landmarks.T
        nearest = np.argsort(-cosines, axis=1)[:, :3]
        top = np.take_along_axis(cosines, nearest, axis=1)
        weights = np.exp(_SHARPNESS * (top - top[:, :1]))
        placed: Vectors = np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), self.points[nearest])
        return placed


def lay_out(vectors: Vectors) -> tuple[Layout, Vectors]:
    """The layout, and every vector's point. The same vectors always give the same map."""
    rows = evenly_spaced(len(vectors), LANDMARKS)
    layout = Layout(vectors[rows], _tsne(vectors[rows]))
    points = layout.place(vectors)
    points[rows] = layout.points
    return layout, points


def evenly_spaced(total: int, at_most: int) -> np.ndarray:
    return np.linspace(0, total - 1, min(total, at_most)).round().astype(np.intp)


def _tsne(vectors: Vectors) -> Vectors:
    count = len(vectors)
    if count < 3:
        return np.eye(count, 2, dtype=np.float32)
    attraction = _affinities(vectors)
    centred = vectors - vectors.mean(axis=0)
    points: Vectors = np.linalg.eigh(centred @ centred.T)[1][:, -2:] * np.float32(0.01)  # The two principal axes.
    points += np.random.default_rng(0).standard_normal(points.shape, np.float32) * 1e-4  # Copies must come apart.
    velocity = np.zeros_like(points)
    for step in range(ROUNDS):
        squares = (points**2).sum(axis=1)
        nearness = 1 / (1 + squares[:, None] + squares - 2 * points @ points.T)
        np.fill_diagonal(nearness, 0)
        forces = (attraction * (EARLY_PULL if step < EARLY_ROUNDS else 1) - nearness / nearness.sum()) * nearness
        gradient = forces.sum(axis=1)[:, None] * points - forces @ points
        velocity = 0.8 * velocity - count / EARLY_PULL * gradient
        points = points + velocity
    return points


def _affinities(vectors: Vectors) -> Vectors:
    """How strongly each pair attracts: by each one's rank among the other's neighbours. They sum to 1."""
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -2)
    ranks = np.argsort(np.argsort(-cosines, axis=1, kind="stable"), axis=1)
    weights = np.where(ranks < min(NEIGHBOURS, len(vectors) - 1), 1 / (1 + ranks), 0)
    affinities: Vectors = ((weights + weights.T) / (2 * weights.sum())).astype(np.float32)
    return affinities
