import json

import pytest

from core.readers.files.source import Source
from tests.evaluation.data import LABELS, WORKFLOWS, json_lines, judge_by_words


@pytest.fixture
def stocked(engine, tmp_path):
    """An engine whose default collection holds `WORKFLOWS`."""
    path = tmp_path / "workflows.json"
    path.write_text(json.dumps(WORKFLOWS))
    engine.import_files(path)
    return engine


@pytest.fixture
def label_file(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(json_lines(LABELS))
    return path


@pytest.fixture
def labels(stocked, label_file):
    return stocked.lab.read_labels(Source.from_path(label_file), "workflows")


@pytest.fixture
def with_claude(stocked, make_engine, home, claude):
    claude.script = judge_by_words
    return make_engine(home=home, **claude.settings)
