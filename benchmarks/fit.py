"""Fit the local reasoner's four linear models and write them to the model's calibration file.

    python -m benchmarks.fit

`benchmarks.quality --held-out` uses the same fitting with one catalogue left out at a time.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.labelled import OWN, engine_with_suites, suites
from core.calibration import calibration_for
from core.engine import Engine
from core.plan.local.english import is_verb
from core.plan.local.features import fit_features
from core.plan.local.ordering import edge_features, in_order
from core.plan.local.picking import LIKELY, Picker
from core.plan.local.scene import Scene, survey
from core.plan.local.tables import Features, floats
from core.plan.local.weights import Linear, Weights
from core.records.workflow import Workflow
from core.retrieval.indexing import Update, apply_update
from core.store.filters import Filter

# What one question counts for. The largest suite would drown the others; a right refusal counts half as much again.
SUITE_WEIGHTS = {"multimedia": 3.0, "sealtools": 0.7, "toole": 3.0, "marketplace": 3.0}
OWN_WEIGHT, BARE_WEIGHT, TINY_WEIGHT, REFUSAL_WEIGHT = 1.75, 0.8, 0.5, 1.5
ABSENT_WEIGHT, SWAPPED_WEIGHT = 0.3, 0.45
RUNNERS_UP = (1.0, 0.3, 0.2, 0.2)  # In each round the best few workflows are examples, the best one most.
# Conflicts are left to the later models, so that a near miss for another state still takes its share of a stretch.
NOT_IN_FIT = ("conflict", "reversed", "description_found", "labels_found")
REVIEWED_BY = (
    "bias odds mean_share novel_cosine novel_word vague sentence_taken twin_taken first_share whole_title_missing "
    "whole_title_complete whole_labelled explicable plan_explained supplies_input typed"
)
# In picking, these helped on the catalogues that they were fitted on and hurt on the others.
NOT_IN_PICK = ("whole_labelled", "plan_explained", "vague", "mean_share", "first_share", "twin_taken")
FIRST_GUESS = {"bias": -2.5, "share": 4.0, "taken": -2.0}


@dataclass(frozen=True)
class Example:
    suite: str
    weight: float
    question: dict[str, Any]
    scene: Scene
    alone: Features
    right: NDArray[np.bool_]


def examples(engine: Engine) -> list[Example]:
    """Every suite as it is. The small ones come again as users bring catalogues: bare of tags, and tiny.

    Two kinds of made-up request teach refusal: a question put to a tiny catalogue that lacks its workflows, and a
    title's verb with the object of a title from another catalogue.
    """
    space, chance, found = engine.workspace, random.Random(0), []

    def add(suite: str, collection: str, question: dict[str, Any], weight: float, *filters: Filter) -> None:
        scene = survey(question["query"], space.context("workflows", collection).searcher, filters)
        right = np.array([profile.id in question["workflows"] for profile in scene.profiles])
        weight *= 1 if question["workflows"] else REFUSAL_WEIGHT
        found.append(Example(suite, weight, question, scene, fit_features(scene), right))

    orders = {name: _orders(engine, name) for name in (*OWN, "sample")}
    for name, suite in suites().items():
        for question in suite.questions:
            add(name, name, question, SUITE_WEIGHTS.get(name, OWN_WEIGHT))
        if name in (*OWN, "sample", "marketplace"):
            ids, bare = space.index(name).ids(), _strip(engine, name)
            for question in suite.questions:
                add(name, bare, question, BARE_WEIGHT)
                few = frozenset(question["workflows"] + chance.sample(ids, chance.randint(1, 6)))
                add(name, chance.choice([name, bare]), question, TINY_WEIGHT, Filter("id", few))
                if question["workflows"]:
                    others = chance.sample([id for id in ids if id not in question["workflows"]], chance.randint(3, 10))
                    lacking = Filter("id", frozenset(others))
                    add(name, chance.choice([name, bare]), question | {"workflows": []}, ABSENT_WEIGHT, lacking)
            foreign = [rest for other, own in orders.items() if other != name for _, _, rest in own]
            for id, verb, _ in orders.get(name, ()):
                for filters in ([], [Filter("id", frozenset([id, *chance.sample(ids, chance.randint(3, 10))]))]):
                    swapped = {"query": f"{verb} {chance.choice(foreign)}", "workflows": []}
                    add(name, chance.choice([name, bare]), swapped, SWAPPED_WEIGHT, *filters)
    return found


def _orders(engine: Engine, name: str) -> list[tuple[str, str, str]]:
    """The id, the verb and the rest of each title that opens with a verb."""
    titles = ((own.id, *own.payload["title"].partition(" ")) for own in engine.workspace.index(name).scan())
    return [(id, verb, rest) for id, verb, _, rest in titles if rest and is_verb(verb.lower())]


def _strip(engine: Engine, name: str) -> str:
    space, required = engine.workspace, ("workflow_id", "title", "description")
    bare = [Workflow(**{key: own.payload[key] for key in required}).document() for own in space.index(name).scan()]
    return apply_update(
        space.store, space.embedder, f"{name}-bare", "workflows", lambda _: Update(bare)
    ).collection.name


def fit_all(data: Sequence[Example]) -> Weights:
    """`pick` is fitted on the rounds that its previous version plays, so it takes two passes."""
    fit = _fit_ranking(data)
    pickers = [Picker(example.scene, fit, example.alone) for example in data]
    pick = _fit_logistic(_round_rows(data, pickers, FIRST_GUESS))
    pick = _fit_logistic(_round_rows(data, pickers, pick))
    played = [
        (example, picker, picks)
        for example, picker in zip(data, pickers, strict=True)
        if (picks := [round.best for round in list(picker.rounds(pick))[:-1]])
    ]
    review_rows: list[Rows] = []
    edge_rows: list[Rows] = []
    for example, picker, picks in played:
        seen = picker.review_features(picks)
        right = example.right[[one.workflow for one in picks]]
        review_rows.append(({name: seen[name] for name in REVIEWED_BY.split()}, right, [example.weight] * len(picks)))
        ordered = in_order(example.scene, [one for one in picks if one.probability >= LIKELY])
        ids = [example.scene.profiles[one.workflow].id for one in ordered]
        for (a, b), signs in edge_features(example.scene, ordered).items() if "edges" in example.question else ():
            if signs.pop("hinted") and {ids[a], ids[b]} <= set(example.question["workflows"]):
                columns = {name: floats([value]) for name, value in signs.items()}
                edge_rows.append((columns, [[ids[a], ids[b]] in example.question["edges"]], [example.weight / 2]))
    return Weights(fit, pick, _fit_logistic(review_rows), _fit_logistic(edge_rows))


Rows = tuple[Features, Any, Any]  # features, labels and weights, all of one length


def _round_rows(data: Sequence[Example], pickers: Sequence[Picker], weights: Linear) -> Iterable[Rows]:
    for example, picker in zip(data, pickers, strict=True):
        for round in picker.rounds(weights):
            best = np.argsort(-round.probability)[: min(len(RUNNERS_UP), np.count_nonzero(round.probability))]
            features = {name: values[best] for name, values in round.features.items() if name not in NOT_IN_PICK}
            yield features, example.right[best], example.weight * np.array(RUNNERS_UP[: len(best)])


def _fit_logistic(rows: Iterable[Rows]) -> Linear:
    features, labels, weights = zip(*rows, strict=True)
    names = [name for name in features[0] if name != "bias"]
    table = np.array([np.concatenate([own[name] for own in features]) for name in names], float).T
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.1)
    model = LogisticRegression(C=0.3, solver="newton-cholesky")
    model.fit((table - mean) / spread, np.concatenate(labels), np.concatenate(weights))
    slopes = model.coef_[0] / spread
    return _rounded(["bias", *names], [model.intercept_[0] - slopes @ mean, *slopes])


def _fit_ranking(data: Sequence[Example]) -> Linear:
    """A softmax over each asking clause's workflows. Labels are by request, so any right workflow counts as a hit."""
    names = [name for name in data[0].alone if name not in NOT_IN_FIT]
    tables, rights, weights = [], [], []
    for example in (example for example in data if example.right.any()):
        parts, table = example.scene.stretches, np.stack([example.alone[name] for name in names], axis=-1)
        rows = [s for s, part in enumerate(parts) if part.kind == "clause" and part.asks and not part.subordinator]
        rows += [0] * int(example.right.sum() == 1)
        tables += [table[row] for row in rows]
        rights += [example.right] * len(rows)
        weights += [example.weight * min(1, example.right.sum() / len(rows)) for _ in rows]
    sizes, right, weight = list(map(len, rights)), np.concatenate(rights), np.array(weights) / sum(weights)
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    table = np.concatenate(tables).astype(float)
    table /= (spread := np.maximum(table.std(axis=0), 0.1))
    slack, decay = 0.02, 2e-3  # The slack bounds the loss of a clause that no workflow is meant for.

    def loss(slopes: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        share = np.exp(table @ slopes)
        share /= np.add.reduceat(share, starts)[group]
        hit = np.add.reduceat(share * right, starts)
        slope = share * (right - hit[group]) * (weight / (hit + slack))[group]
        return decay * slopes @ slopes - weight @ np.log(hit + slack), 2 * decay * slopes - table.T @ slope

    return _rounded(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / spread)


def _rounded(names: Sequence[str], values: Iterable[float]) -> Linear:
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}


if __name__ == "__main__":
    calibration_for().model_copy(update={"plan": asdict(fit_all(examples(engine_with_suites())))}).save()
