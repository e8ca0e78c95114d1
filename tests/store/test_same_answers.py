"""All three pipelines give the same results on both stores, on the sample data with the real model."""

import json

import pytest

from core.demos import demos
from core.paths import SAMPLE_DATA
from tests.store.fixtures import Server

pytestmark = pytest.mark.server


@pytest.fixture(scope="module")
def engines(make_engine, tmp_path_factory):
    with Server() as server:
        pair = [make_engine(home=tmp_path_factory.mktemp("home"), **settings) for settings in ({}, server.settings)]
        for engine in pair:
            engine.catalogue.ensure_samples()
        assert [engine.workspace.store.name for engine in pair] == ["embedded", "elasticsearch"]
        yield pair


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if not str(key).endswith(("_ms", "timings")):
                yield from leaves(part, f"{path}/{key}")
    else:
        yield path, value


@pytest.mark.parametrize(("pipeline", "labels"), [("plan", "plans"), ("find", "finds"), ("ask", "questions")])
def test_every_field_of_every_result_agrees(engines, pipeline, labels):
    labelled = (SAMPLE_DATA / f"labelled_{labels}.jsonl").read_bytes().splitlines()
    queries = [example.query for example in demos(pipeline)] + [json.loads(line)["query"] for line in labelled]
    for query in queries:
        embedded, elastic = (
            dict(leaves(getattr(engine, pipeline)(query).model_dump(mode="json", exclude={"provenance", "trace"})))
            for engine in engines
        )
        # Sums may differ in their last bits, and so a rounded score in its last digit.
        near = {k: pytest.approx(v, rel=1e-9, abs=2e-4) for k, v in embedded.items() if isinstance(v, float)}
        assert elastic == embedded | near, query
