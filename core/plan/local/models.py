"""The local reasoner's fitted models. `benchmarks.fit` makes them, and the embedding model's calibration holds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.calibration import Calibration, Cosines, calibration_for
from core.plan.local.arrays import Array, Features, floats
from core.retrieval.embedders import unit
from core.store.base import Vectors

Linear = Mapping[str, float]


@dataclass(frozen=True)
class Adapter:
    """A linear map that moves requests nearer to the workflows that do them. Stored vectors stay as they are."""

    matrix: Array | None = None
    request_shift: Array | None = None

    def workflows(self, vectors: Vectors) -> Vectors:
        return vectors if self.matrix is None else unit(vectors + vectors @ self.matrix)

    def requests(self, vectors: Vectors) -> Vectors:
        if self.matrix is None or self.request_shift is None:
            return vectors
        return unit(vectors + vectors @ self.matrix + self.request_shift)


@dataclass(frozen=True)
class Network:
    """A logistic model with one hidden layer. The last row of `hidden` and the last value of `output` are biases."""

    features: tuple[str, ...]
    hidden: Array
    output: Array

    def probability(self, features: Features) -> Array:
        table = floats([features[name] for name in self.features]).T
        return logistic(np.maximum(table @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output[:-1] + self.output[-1])


@dataclass(frozen=True)
class Models:
    """`match` ranks workflows for a phrase and `select` says which belong in the plan. The others are logistic."""

    cosines: Cosines
    adapter: Adapter
    match: Linear
    select: Network
    goal: Linear
    member: Linear
    supplier: Linear
    edge: Linear

    @staticmethod
    @cache
    def of(embedding_model: str) -> "Models":
        """Another embedding model borrows the weights, but not the adapter, which maps one model's vectors."""
        calibration = calibration_for(embedding_model)
        arrays = {name: floats(values) for name, values in calibration.arrays.items()}
        own = calibration.is_for(embedding_model)
        adapter = Adapter(arrays["adapter"], arrays["request_shift"]) if own else Adapter()
        network = Network(calibration.network_features, arrays["hidden"], arrays["output"])
        return Models(calibration.cosines, adapter, select=network, **calibration.plan)

    def save(self, calibration: Calibration) -> None:
        linear = {name: getattr(self, name) for name in ("match", "goal", "member", "supplier", "edge")}
        adapter = {"adapter": self.adapter.matrix, "request_shift": self.adapter.request_shift}
        arrays: dict[str, NDArray[np.floating]] = {name: np.asarray(own, np.float16) for name, own in adapter.items()}
        arrays |= {"hidden": self.select.hidden, "output": self.select.output}
        calibration.model_copy(update={"plan": linear, "network_features": self.select.features}).save(arrays)


def weigh(weights: Linear, features: Features) -> Array:
    table = floats([features[name] for name in weights])
    return floats(floats(list(weights.values())) @ table.reshape(len(table), -1)).reshape(table.shape[1:])


def logistic(log_odds: Array) -> Array:
    return floats(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))
