"""The feature reranker: small logistic models, whose weights `benchmarks.find_fit` fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.calibration import Weights
from core.find import subject
from core.find.inventory import Inventory
from core.find.signals import SIGNALS, Space
from core.find.types import Intent
from core.retrieval.searcher import Searcher
from core.store.base import Vectors

MODELS = {
    "topic": SIGNALS,
    "reference": SIGNALS,
    "feedback": ("first score", "words of the best", "category of the best"),
    "examples": ("nearness",),
    "subject": subject.SIGNALS,
}
REFERENCE_SHARE = 0.6  # With both, the topic mostly qualifies the reference: "like X, self-hosted".
PREFERENCE_BONUS = 1.0  # In log-odds, for a preference that is no longer a filter.


def chance(log_odds: Vectors) -> Vectors:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))), np.float32)


@dataclass(frozen=True)
class Relevance:
    """Every tool's log-odds of being wanted, and the signals behind them by model."""

    log_odds: Vectors
    signals: Mapping[str, Vectors]

    def explain(self, row: int) -> dict[str, float]:
        return {
            name if model == "feedback" else f"{model} {name}": round(value, 3)
            for model, table in self.signals.items()
            for name, value in zip(MODELS[model], table[row].tolist(), strict=True)
        }


def weigh(signals: Mapping[str, Vectors], weights: Weights) -> Relevance:
    shares = {"topic": 1 - REFERENCE_SHARE, "reference": REFERENCE_SHARE}
    log_odds = [_apply(model, table, weights) for model, table in signals.items()]
    return Relevance(np.average(log_odds, axis=0, weights=[shares[model] for model in signals]), signals)


def with_examples(first: Relevance, support: Vectors, weights: Weights) -> Relevance:
    if not support.any():
        return first
    table = support[:, None]
    return Relevance(first.log_odds + _apply("examples", table, weights), {**first.signals, "examples": table})


def feedback_signals(first: Relevance, space: Space, rows: Sequence[int]) -> Vectors:
    """`rows` are the best tools of an earlier round, in order."""
    return np.column_stack([first.log_odds, space.agreement(rows, chance(first.log_odds[list(rows)]).tolist())])


def with_feedback(first: Relevance, space: Space, rows: Sequence[int], weights: Weights) -> Relevance:
    table = feedback_signals(first, space, rows)
    return Relevance(_apply("feedback", table, weights), {**first.signals, "feedback": table})


def gather(intent: Intent, inventory: Inventory, space: Space, searcher: Searcher) -> dict[str, Vectors]:
    """The signals that this intent has: of its topic, of its reference tools, both or neither."""
    signals = {}
    if intent.topic:
        signals["topic"] = space.topic(intent, searcher.embed([intent.topic, *intent.paraphrases]))
    if intent.tools:
        signals["reference"] = np.mean([space.reference(inventory.rows[tool.id]) for tool in intent.tools], axis=0)
    return signals


def about_tools(signals: Vectors, weights: Weights) -> float:
    """The chance that a topic is one of the catalogue's."""
    return float(chance(_apply("subject", signals, weights)))


def _apply(model: str, table: Vectors, weights: Weights) -> Vectors:
    log_odds: Vectors = table @ np.array([weights[model][name] for name in MODELS[model]]) + weights[model]["bias"]
    return log_odds
