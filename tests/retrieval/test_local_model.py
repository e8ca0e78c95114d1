"""The real local model."""

import os
import subprocess
import sys

import numpy as np
import pytest

from core.errors import ModelError
from core.retrieval.embedders import OnnxEmbedder
from core.settings import DEFAULT_EMBEDDING_MODEL
from tests.conftest import ROOT
from tests.loopback import Loopback, Reply

TEXTS = [
    "Submit my income tax return",
    "File taxes",
    "Book a family holiday in Japan " * 8,
    "",
    "word " * 3_000,
    "東京",
]


@pytest.fixture
def model(engine):
    return engine.workspace.embedder


def test_like_meanings_are_near(model):
    vectors = model.embed(TEXTS, "document")
    assert (vectors.shape, vectors.dtype) == ((6, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]


def test_a_vector_does_not_depend_on_its_batch(model):
    alone = np.concatenate([model.embed([text], "document") for text in TEXTS])
    assert model.embed(TEXTS, "document") == pytest.approx(alone, abs=1e-5)


def test_a_folder_serves_in_place_of_the_hub(model, tmp_path):
    with pytest.raises(ModelError, match=r"has no onnx/model\.onnx"):
        OnnxEmbedder(folder=tmp_path).load()
    (tmp_path / "tokenizer.json").symlink_to(model._files.path("tokenizer.json"))
    (tmp_path / "model.onnx").write_bytes(b"half a download")
    local = OnnxEmbedder(folder=tmp_path)
    with pytest.raises(ModelError, match="can't be loaded"):
        local.load()
    (tmp_path / "model.onnx").unlink()
    (tmp_path / "model.onnx").symlink_to(model._files.path("onnx/model.onnx"))
    assert np.array_equal(local.embed(["tax"], "query"), model.embed(["tax"], "query"))


def test_a_model_that_cannot_be_downloaded_says_how_to_bring_it(tmp_path):
    """In a process of its own, as the hub's client reads its address once."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "PLANSCOPE_EMBEDDING"))}
    command = [sys.executable, "-c", "from core.cli import main; main()", "import", ROOT / "sample_data/workflows.json"]
    with Loopback(lambda _: Reply({"error": "blocked"}, 403)) as hub:
        environment |= {
            "HF_ENDPOINT": hub.url,
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "PYTHONPATH": str(ROOT),
        }
        ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert any(DEFAULT_EMBEDDING_MODEL in request.path for request in hub.requests)
    assert ran.returncode == 1
    assert "can't be downloaded" in ran.stderr
    assert "set PLANSCOPE_EMBEDDING_PATH" in ran.stderr
    assert "Traceback" not in ran.stderr
