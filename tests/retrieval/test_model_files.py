"""Pooling, prefixes and external weights, with a real ONNX model that only looks each word up in a table."""

import json

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from core.errors import ModelError
from core.retrieval import model_files
from core.retrieval.embedders import OnnxEmbedder
from core.settings import DEFAULT_EMBEDDING_MODEL
from tests.plan.scripted import stock, workflow

WORDS = ["?", "a", "b", "ask", "doc"]


def message(*fields):
    """Protobuf, from (field number, value) pairs."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    def field(number, value):
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        value = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(value)) + value

    return b"".join(field(*pair) for pair in fields)


def lookup_model():
    """states = Gather(table, input_ids), with the table in model.onnx_data. The numbers are onnx.proto's."""
    ids, states = (message((1, n), (2, message((1, message((1, t)))))) for n, t in [("input_ids", 7), ("states", 1)])
    place = message((1, "location"), (2, "model.onnx_data"))
    table = message((1, len(WORDS)), (1, len(WORDS)), (2, 1), (8, "table"), (13, place), (14, 1))
    gather = message((1, "table"), (1, "input_ids"), (2, "states"), (4, "Gather"))
    graph = message((1, gather), (2, "lookup"), (5, table), (11, ids), (12, states))
    return message((1, 8), (7, graph), (8, message((2, 13))))


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "model"
    (folder / "onnx").mkdir(parents=True)
    (folder / "1_Pooling").mkdir()
    (folder / "onnx/model.onnx").write_bytes(lookup_model())
    np.eye(len(WORDS), dtype="<f4").tofile(folder / "onnx/model.onnx_data")
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def configure(folder, pooling=None, **general):
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling or {}))
    (folder / "config_sentence_transformers.json").write_text(json.dumps(general))


def seen(embedder, texts, mode="document"):
    return [[WORDS[at] for at in np.flatnonzero(vector)] for vector in embedder.embed(texts, mode)]


@pytest.mark.parametrize(
    ("name", "pooling", "words"),
    [
        ("own/plain", {}, [["a", "b"], ["a", "b"]]),
        ("own/plain", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [["a"], ["b"]]),
        ("own/plain", {"pooling_mode": "lasttoken"}, [["b"], ["a"]]),
        ("own/plain", {"pooling_mode_max_tokens": True}, [["a", "b"], ["a", "b"]]),
        ("own/bge-tuned", {"pooling_mode_mean_tokens": True}, [["a", "b"], ["a", "b"]]),
        ("own/bge-export", {}, [["a"], ["b"]]),
    ],
)
def test_pooling_comes_from_the_files_and_only_failing_that_from_the_name(folder, name, pooling, words):
    configure(folder, pooling)
    assert seen(OnnxEmbedder(name, folder), ["a b", "b b b a"]) == words


def test_prefixes_come_from_the_files(folder):
    configure(folder, prompts={"query": "ask ", "passage": "doc "})
    model = OnnxEmbedder("own/e5-tuned", folder)
    assert (seen(model, ["a"], "query"), seen(model, ["a"])) == ([["a", "ask"]], [["a", "doc"]])


@pytest.mark.parametrize(("pooling", "fault"), [({"pooling_mode": "weightedmean"}, "pools by"), ([1], "unknown shape")])
def test_a_configuration_that_cannot_be_followed_is_refused(folder, pooling, fault):
    configure(folder, pooling)
    with pytest.raises(ModelError, match=fault):
        OnnxEmbedder("own/plain", folder).embed(["a"], "query")


def test_a_collection_keeps_the_pooling_that_it_was_embedded_with(folder, make_engine, home):
    stock(make_engine(OnnxEmbedder("own/plain", folder), home=home), workflow("one", "a b"))
    configure(folder, {"pooling_mode": "cls"})
    engine = stock(make_engine(model := OnnxEmbedder("own/plain", folder), home=home), workflow("two", "b a"))
    searcher = engine.workspace.context("workflows").searcher
    assert model.name != searcher.index.collection.embedding_model == "own/plain"
    assert seen(searcher.embedder, ["a b"]) == [["a", "b"]]
    assert np.count_nonzero(searcher.index.get(["two"])["two"].vector) == 3


def test_the_hub_gives_external_weights_and_the_default_models_pinned_revision(folder, tmp_path, monkeypatch):
    """The hub's cache keeps each file as a link to a blob, under the blob's hash."""
    asked = []

    def download(repository, name, revision):
        asked.append((name, revision))
        blob, link = tmp_path / "hub/blobs" / str(len(asked)), tmp_path / "hub/snapshots" / repository / name
        for path in (blob, link):
            path.parent.mkdir(parents=True, exist_ok=True)
        blob.write_bytes((folder / name).read_bytes())
        link.symlink_to(blob)
        return link

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *args, **options: None)
    assert seen(OnnxEmbedder("own/large"), ["a"]) == [["a"]]
    asked.clear()
    model_files.ModelFiles(DEFAULT_EMBEDDING_MODEL, None).model_and_tokenizer()
    assert asked == [(name, model_files.DEFAULT_REVISION) for name in ("onnx/model.onnx", "tokenizer.json")]
