"""Fit the check of whether a request is on topic, and measure it with each catalogue's field left out of the fit."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression

from benchmarks.timing import report
from core.engine import Engine
from core.find import subject
from core.find.parser.intent import read_intent

STRENGTH = 30


@dataclass(frozen=True)
class Catalogue:
    collection: str
    field: str
    on_topic: list[str]
    off_topic: list[str]


def _load(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _catalogues(engine: Engine) -> Iterator[Catalogue]:
    """The two of developer tools, which the engine has, and one for each other field."""
    lists = {name: [text.strip() for text in texts.split(";")] for name, texts in _load("find_subjects.yaml").items()}
    yield from (Catalogue(name, "developers", lists["tools"], lists["other"]) for name in ("bench", "sample"))
    fields = _load("find_fields.yaml")
    requests = {field: [text for entry in entries for text in entry[2:]] for field, entries in fields.items()}
    for field, entries in fields.items():
        path = engine.settings.home / f"{field}.json"
        path.write_text(json.dumps([{"name": name, "description": text, "price": 5} for name, text, *_ in entries]))
        engine.import_files(path, collection=field)
        others = [text for other, texts in requests.items() if other != field for text in texts]
        yield Catalogue(field, field, requests[field], others)


def fit_subject(engine: Engine) -> dict[str, float]:
    rows, labels, weights, fields = [], [], [], []
    for catalogue in _catalogues(engine):
        searcher = engine.workspace.context("tools", catalogue.collection, reasoner="local").searcher
        inventory = engine.tools.inventory(searcher.index)[0]
        for about, texts in ((True, catalogue.on_topic), (False, catalogue.off_topic)):
            topics = [read_intent(text, inventory, date.today()).topic or text for text in texts]
            rows += [subject.signals(*pair, inventory) for pair in zip(topics, searcher.embed(topics), strict=True)]
            labels += [about] * len(texts)
            fields += [catalogue.field] * len(texts)
            weights += [len(catalogue.on_topic) / len(texts)] * len(texts)  # Each catalogue's two classes weigh alike.
    table, about_tools, weight, field = map(np.array, (rows, labels, weights, fields))

    def fit(kept: Any) -> Any:
        return LogisticRegression(C=STRENGTH, max_iter=1000).fit(table[kept], about_tools[kept], weight[kept])

    accepted = np.zeros(len(table), bool)
    for name in set(fields):
        accepted[field == name] = fit(field != name).predict_proba(table[field == name])[:, 1] >= subject.ON_TOPIC
    for name, own in (("developer tools", field == "developers"), ("other fields", field != "developers")):
        report(f"{name}, left out: requests accepted", accepted[own & about_tools].mean())
        report(f"{name}, left out: off-topic requests declined", 1 - accepted[own & ~about_tools].mean())
    fitted = fit(np.ones(len(table), bool))
    values = np.append(fitted.coef_[0], fitted.intercept_).astype(float).round(2).tolist()
    return dict(zip([*subject.SIGNALS, "bias"], values, strict=True))
