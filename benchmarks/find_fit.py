"""Fit and cross-validate the feature reranker and the subject check: `python -m benchmarks.find_fit [--write]`."""

import json
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.find import Question, catalogues, quality, questions
from benchmarks.find_subject import fit_subject
from benchmarks.timing import report
from core.calibration import calibration_for
from core.engine import Engine
from core.find import relevance
from core.find.inventory import Inventory
from core.find.parser.intent import read_intent
from core.find.retrieval import Mask, best_rows, filters_of
from core.find.signals import Space, standard
from core.retrieval.searcher import Searcher
from core.services.tools import ToolService
from core.store.base import Vectors

FOLDS = 4
POOL = 80
STAND_INS = 4


@dataclass(frozen=True)
class Example:
    question: str
    model: str
    signals: Vectors
    allowed: Mask
    relevant: Mask


def opened(engine: Engine, collection: str) -> tuple[Inventory, Searcher]:
    searcher = engine.workspace.context("tools", collection, reasoner="local").searcher
    return engine.tools.inventory(searcher.index)[0], searcher


def examples(asked: Sequence[Question], inventory: Inventory, searcher: Searcher, space: Space) -> list[Example]:
    """Few questions name a reference, so some of each one's relevant tools stand in as the reference too."""
    made, random = [], np.random.default_rng(0)
    for question in asked:
        intent = read_intent(question["query"], inventory, date.today())
        if not question["relevant"] or intent.about_named:
            continue
        allowed = inventory.meeting([constraint for constraint in filters_of(intent) if constraint.hard])
        relevant = np.array([tool.id in question["relevant"] for tool in inventory.tools])
        model = "reference" if intent.tools else "topic"
        signals = relevance.gather(intent, inventory, space, searcher)[model]
        made.append(Example(question["id"], model, signals, allowed, relevant))
        for row in random.permutation(np.flatnonzero(relevant))[: STAND_INS * bool(intent.tools)]:
            others = np.arange(len(allowed)) != row
            made.append(Example(question["id"], model, space.reference(row), allowed & others, relevant))
    return made


def logistic(model: str, tables: Sequence[Vectors], labels: Sequence[Mask]) -> dict[str, float]:
    fitted = LogisticRegression(max_iter=1000).fit(np.concatenate(tables), np.concatenate(labels))
    values = np.append(fitted.coef_[0], fitted.intercept_).astype(float).round(2).tolist()
    return dict(zip([*relevance.MODELS[model], "bias"], values, strict=True))


def fit(training: Sequence[Example], space: Space) -> dict[str, dict[str, float]]:
    """On each example's likeliest tools, as those are what the reranker sees."""
    pools = [best_rows(standard(example.signals.T).sum(axis=0), example.allowed, POOL) for example in training]
    labels = [example.relevant[pool] for example, pool in zip(training, pools, strict=True)]
    weights = {}
    for model in ("topic", "reference"):
        own = [at for at, example in enumerate(training) if example.model == model]
        weights[model] = logistic(model, [training[at].signals[pools[at]] for at in own], [labels[at] for at in own])
    tables = []
    for example, pool in zip(training, pools, strict=True):
        first = relevance.weigh({example.model: example.signals}, weights)
        tables.append(relevance.feedback_signals(first, space, best_rows(first.log_odds, example.allowed, 10))[pool])
    return weights | {"feedback": logistic("feedback", tables, labels)}


def main() -> None:
    with catalogues() as engine:
        asked = questions("bench")
        inventory, searcher = opened(engine, "bench")
        space = Space(inventory, searcher)
        training = examples(asked, inventory, searcher, space)
        calibration = calibration_for(engine.workspace.embedder.name)
        others = {**calibration.find, "subject": fit_subject(engine)}
        gains: dict[int, list[float]] = {1: [], 3: []}
        for fold in range(FOLDS):
            held = [question for question in asked[fold::FOLDS] if question["relevant"]]
            rest = [example for example in training if example.question not in {question["id"] for question in held}]
            service = ToolService(engine.workspace, others | fit(rest, space))
            for cycles, own in gains.items():
                own += [quality(service, "bench", [question], max_cycles=cycles)["ndcg10"] for question in held]
        for cycles, own in gains.items():
            report(f"ndcg10 with at most {cycles} rounds, cross-validated", statistics.fmean(own))
        weights = others | fit(training, space)
    if "--write" in sys.argv:
        calibration.model_copy(update={"find": weights}).save()
    print(json.dumps(weights, indent=2))


if __name__ == "__main__":
    main()
