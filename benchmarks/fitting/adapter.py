"""Fit the adapter: a softmax over each catalogue's workflows, for every request that one or two of them do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.labelled import Suite
from core.plan.local.arrays import Array, floats, membership
from core.plan.local.models import Adapter
from core.retrieval.searcher import Searcher
from core.store.base import Vectors

SCALE = 20.0  # The temperature at which sentence-transformers models are trained.
DECAY, STEPS = 0.03, 15


@dataclass(frozen=True)
class Pairs:
    """One catalogue. `wanted` is requests × workflows, and each row sums to 1."""

    requests: Vectors
    workflows: Vectors
    wanted: Array

    @classmethod
    def of(cls, suite: Suite, searcher: Searcher) -> "Pairs":
        asked = [own for own in suite.questions + suite.examples if 1 <= len(own["workflows"]) <= 2]
        documents = list(searcher.index.scan())
        wanted = membership([own.id for own in documents], [own["workflows"] for own in asked]).T
        requests = np.stack(searcher.embed([own["query"] for own in asked]))
        vectors = floats([own.vector for own in documents if own.vector is not None])
        return cls(requests, vectors, wanted / wanted.sum(axis=1, keepdims=True))


def fit_adapter(catalogues: Sequence[Pairs], decay: float = DECAY) -> Adapter:
    size, count = catalogues[0].requests.shape[1], sum(len(own.requests) for own in catalogues)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        table = floats(flat).reshape(size + 1, size)
        total, slope = 0.0, np.zeros_like(table)
        for own in catalogues:
            asked, asked_length = _unit(own.requests + own.requests @ table[:-1] + table[-1])
            known, known_length = _unit(own.workflows + own.workflows @ table[:-1])
            log_share = log_softmax(SCALE * asked @ known.T, axis=1)
            total -= float((own.wanted * log_share).sum())
            error = SCALE * (np.exp(log_share) - own.wanted)
            by_request = _through_unit(error @ known, asked, asked_length)
            by_workflow = _through_unit(error.T @ asked, known, known_length)
            slope[:-1] += own.requests.T @ by_request + own.workflows.T @ by_workflow
            slope[-1] += by_request.sum(axis=0)
        return total / count + decay * float(flat @ flat), slope.ravel() / count + 2 * decay * flat

    fitted = minimize(loss, np.zeros((size + 1) * size), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
    table = floats(fitted.astype(np.float16)).reshape(size + 1, size)  # As it is stored.
    return Adapter(table[:-1], table[-1])


def _unit(vectors: Vectors) -> tuple[Vectors, Array]:
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / length, length


def _through_unit(slope: Array, unit: Vectors, length: Array) -> Array:
    """The gradient before a vector was scaled to unit length, from that after."""
    return floats((slope - unit * (slope * unit).sum(axis=1, keepdims=True)) / length)
