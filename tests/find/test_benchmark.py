import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from core.find.parser.intent import read_intent
from core.find.retrieval import filters_of
from tests.fakes import WordEmbedder

pytestmark = pytest.mark.shared


def test_the_bars(shared):
    data = shared / "bench/find"
    command = [
        sys.executable,
        shared / "bench/score.py",
        "find",
        "--command",
        Path(sys.executable).with_name("planscope"),
    ]
    files = ["--data", data / "tools.jsonl", "--questions", data / "questions.jsonl"]
    bars = ["--max", "violations=0", "--min", "ndcg10=0.78", "--min", "abstains=0.83"]
    done = subprocess.run([*command, *files, *bars], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_filters_allow_exactly_what_the_labels_do(shared, make_engine):
    engine = make_engine(WordEmbedder())
    engine.import_files(shared / "bench/find/tools.jsonl")
    inventory, _ = engine.tools.inventory(engine.workspace.index("tools"))
    # The labels take a price in a plan's name, such as "169 USD/year", for unknown.
    yearly = {tool.id for tool in inventory.tools if any("/year" in plan.name for plan in tool.plans)}
    for question in map(json.loads, (shared / "bench/find/questions.jsonl").read_text().splitlines()):
        if question["allowed"]:
            hard = [c for c in filters_of(read_intent(question["query"], inventory, date.today())) if c.hard]
            allowed = {inventory.tools[row].id for row in np.flatnonzero(inventory.meeting(hard))}
            assert allowed - yearly == set(question["allowed"]) - yearly, question["query"]
