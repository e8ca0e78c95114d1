"""The quality bars, through the benchmark's own scorer and the installed command. No suite here is in the fit.

Each bar stands just under the figure in docs/figures.md, so that a loss is noticed.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.labelled import training_suites

pytestmark = pytest.mark.shared
COMMAND = shlex.quote(str(Path(sys.executable).with_name("planscope")))
BARS = {
    "everyday": "--min node_f1=0.78 --max refused=0.15 --min abstains=0.7 --min sure_right=0.93",
    "everyday examples": "--min node_f1=0.85 --max refused=0.10 --min abstains=0.7 --min sure_right=0.93",
    "assistant": "--min node_f1=0.775 --max refused=0.125 --min abstains=0.69 --min sure_right=0.93",
    "assistant examples": "--min node_f1=0.85 --min abstains=0.80 --min sure_right=0.93",
    "spotify": "--min node_f1=0.52",
    "toole": "--min node_f1=0.53 --min ndcg5=0.65 --min abstains=0.42",
    "toole examples": "--min node_f1=0.585 --min ndcg5=0.74",
    "multimedia": "--min node_f1=0.83 --min edge_f1=0.525 --max ece=0.08",
    "sealtools": "--min node_f1=0.89 --max ece=0.08",
    "marketplace": "--min node_f1=0.95 --min abstains=1",
}
# The cases of cases/plan.json that don't hold. docs/planning.md names their kinds among its limits.
OPEN_CASES = ("deploy the new version", "hotel room in Lisbon", "insurance claim for my car")


@pytest.mark.parametrize("name", BARS)
def test_the_suite_meets_its_bars(shared, name):
    suite, *examples = name.split()
    folder = shared / "bench" / "plan" / suite
    data = folder / ("openapi.json" if suite == "spotify" else "workflows.json")
    files = ["--data", data, "--questions", folder / "questions.jsonl", "--command", COMMAND]
    files += ["--examples", folder / "examples.jsonl"] * len(examples)
    ran = subprocess.run(
        [sys.executable, shared / "bench" / "score.py", "plan", *files, *BARS[name].split()],
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_no_scored_request_is_in_the_fit(shared):
    fitted = {question["query"].lower() for suite in training_suites().values() for question in suite.questions}
    lines = (
        line
        for path in (shared / "bench" / "plan").glob("*/questions.jsonl")
        for line in path.read_text(encoding="utf-8").splitlines()
    )
    scored = {json.loads(line)["query"].lower() for line in lines}
    assert fitted and scored and not fitted & scored


@pytest.mark.parametrize("pipeline", ["plan", "find", "ask"])
def test_the_cases_hold(shared, pipeline, monkeypatch):
    command = [sys.executable, shared / "bench" / "cases.py", shared / "bench" / "cases" / f"{pipeline}.json"]
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    ran = subprocess.run(command, capture_output=True, text=True)
    *failed, summary = ran.stdout.splitlines()
    assert summary.endswith("cases hold"), ran.stdout + ran.stderr
    assert [line for line in failed if not any(case in line for case in OPEN_CASES)] == []
