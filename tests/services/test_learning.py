import json

import pytest

from core.errors import InputError
from core.history.visitor import Visitor
from core.records.example import Example
from tests.fakes import WordEmbedder

WORKFLOWS = [
    {"workflow_id": "post", "title": "Post a job", "description": "Publish a job advert."},
    {"workflow_id": "screen", "title": "Screen CVs", "description": "Rank the applicants."},
]
LABELS = [
    {"query": "hire an engineer", "workflows": ["post", "Screen CVs"], "edges": [["post", "screen"]], "also": []},
    {"query": "walk my dog", "workflows": []},
]


@pytest.fixture
def write(tmp_path):
    def write(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture
def engine(make_engine, home, write):
    engine = make_engine(WordEmbedder(), home=home)
    engine.import_files(write("workflows.jsonl", WORKFLOWS))
    return engine


def seen(engine):
    return [example.query for example in engine.workspace.context("workflows").searcher.examples.items]


def test_a_label_file_is_learned_once(engine, write):
    first = engine.learn(write("labels.jsonl", LABELS))
    assert engine.learning.examples("workflows") == [
        Example("hire an engineer", ("post", "screen"), (("post", "screen"),)),
        Example("walk my dog"),
    ]
    version, embedded = engine.collection("workflows").version, len(engine.workspace.embedder.texts)
    again = engine.learn(write("labels.jsonl", LABELS))
    assert (first.added, first.total, again.added, again.unchanged) == (2, 2, 0, 2)
    assert (engine.collection("workflows").version, len(engine.workspace.embedder.texts)) == (version, embedded)


def test_a_file_with_a_bad_row_teaches_nothing(engine, write):
    with pytest.raises(InputError, match=r"labels.jsonl.* 3.*no workflow 'pots'"):
        engine.learn(write("labels.jsonl", [*LABELS, {"query": "x", "workflows": ["pots"]}]))
    with pytest.raises(InputError, match="has no record 'pots'"):
        engine.learning.teach("workflows", [Example("x", ("pots",))])
    assert seen(engine) == []


def test_examples_are_replaced_hidden_and_withdrawn_by_their_request(engine, write):
    engine.learn(write("labels.jsonl", LABELS))
    assert engine.learning.teach("workflows", [Example("Walk  my dog", ("post",), source="feedback")]).replaced == 1
    assert engine.learning.get("workflows", "walk my DOG").records == ("post",)
    assert seen(engine.hiding(["HIRE an engineer"])) == ["Walk my dog"]
    assert [one.query for one in engine.learning.withdraw("workflows", ["walk my dog", "unknown"])] == ["Walk my dog"]
    assert seen(engine) == ["hire an engineer"]


def test_a_guest_teaches_nothing(engine, write):
    guest = engine.for_visitor(Visitor("guest", trusted=False), None)
    for attempt in (
        lambda: guest.learn(write("labels.jsonl", LABELS)),
        lambda: guest.learning.teach("workflows", [Example("x")]),
        lambda: guest.learning.withdraw("workflows", ["x"]),
        lambda: guest.learning.examples("workflows"),
    ):
        with pytest.raises(InputError, match="Visitors to a shared dashboard can't"):
            attempt()
