"""The three kinds of model that are fitted: a softmax over candidates, a logistic regression and a small network."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from core.plan.local.arrays import Array, Features, floats
from core.plan.local.models import Linear, Network

Rows = tuple[Features, Any, Any]
"""Features, labels and weights, all of one length."""
SLACK = 0.02  # It bounds the loss of a group in which nothing is meant.


def fit_softmax(names: Sequence[str], groups: Sequence[tuple[Array, Any, float]], decay: float = 2e-3) -> Linear:
    """Each group is a table of candidates × features, which candidates are right, and a weight. Any right one wins."""
    tables, rights, weights = zip(*groups, strict=True)
    sizes, right, weight = list(map(len, rights)), np.concatenate(rights), np.array(weights) / sum(weights)
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    table = np.concatenate(tables)
    table /= (spread := np.maximum(table.std(axis=0), 0.1))

    def loss(slopes: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        share = np.exp(table @ floats(slopes), dtype=float)
        share /= np.add.reduceat(share, starts)[group]
        hit = np.add.reduceat(share * right, starts)
        slope = share * (right - hit[group]) * (weight / (hit + SLACK))[group]
        return decay * slopes @ slopes - weight @ np.log(hit + SLACK), 2 * decay * slopes - floats(slope) @ table

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return _rounded(names, fitted.x / spread)


def fit_logistic(rows: Iterable[Rows], strength: float = 0.3) -> Linear:
    names, table, mean, spread, labels, weights = _standardised(rows)
    model = LogisticRegression(C=strength, solver="newton-cholesky").fit(table, labels, weights)
    slopes = model.coef_[0] / spread
    return _rounded(["bias", *names], [model.intercept_[0] - slopes @ mean, *slopes])


def fit_network(rows: Iterable[Rows], width: int = 16, count: int = 3, decay: float = 0.3, epochs: int = 20) -> Network:
    """`count` small networks, whose log-odds are averaged, as one wide one."""
    names, table, mean, spread, labels, weights = _standardised(rows)
    hidden, output, bias = [], [], 0.0
    for seed in range(count):
        model = MLPClassifier(
            (width,), alpha=decay, batch_size=512, learning_rate_init=3e-3, max_iter=epochs, random_state=seed
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is meant.
            model.fit(table, labels, weights / weights.mean())
        slopes = model.coefs_[0] / spread[:, None]
        hidden.append(np.vstack([slopes, model.intercepts_[0] - mean @ slopes]))
        output.append(model.coefs_[1][:, 0] / count)
        bias += model.intercepts_[1][0] / count
    return Network(tuple(names), floats(np.hstack(hidden)), floats([*np.concatenate(output), bias]))


def _standardised(rows: Iterable[Rows]) -> tuple[list[str], Array, Array, Array, Any, Array]:
    features, labels, weights = zip(*rows, strict=True)
    names = [name for name in features[0] if name != "bias"]
    table = floats([np.concatenate([own[name] for own in features]) for name in names]).T
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.1)
    return names, (table - mean) / spread, mean, spread, np.concatenate(labels), floats(np.concatenate(weights))


def _rounded(names: Sequence[str], values: Iterable[float]) -> Linear:
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}
