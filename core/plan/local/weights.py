"""The local reasoner's linear models."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.plan.local.tables import Array, Features, floats

Linear = Mapping[str, float]


@dataclass(frozen=True)
class Weights:
    """`fit` ranks workflows for a stretch, `pick` and `review` give a workflow's probability, and `edge` an edge's."""

    fit: Linear
    pick: Linear
    review: Linear
    edge: Linear


def weigh(weights: Linear, features: Features) -> Array:
    table = floats([features[name] for name in weights])
    return floats(floats(list(weights.values())) @ table.reshape(len(table), -1)).reshape(table.shape[1:])


def logistic(logit: Array) -> Array:
    return floats(1 / (1 + np.exp(-np.clip(logit, -30, 30))))
