import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

from tests.claude_server import KEY


def test_eval_prints_one_object_and_takes_thresholds(stocked, planscope, label_file):
    usual, strict = (json.loads(planscope("eval", label_file, "--json", *more).out) for more in ((), ("--epsilon", 1)))
    assert {"node_f1", "edge_f1", "exact", "abstains", "ndcg5", "ece", "median_ms"} <= usual.keys()
    assert (usual["queries"], strict["mean_nodes"]) == (8, 1)
    assert usual["node_f1"] > strict["node_f1"]


def test_apply_best_saves_a_preset_that_plan_uses_until_told_otherwise(stocked, planscope, label_file):
    def epsilon(*flags):
        return json.loads(planscope("plan", "File my taxes", "--json", *flags).out)["options"]["epsilon"]

    stocked.history.presets.save("workflows", "mine", {"epsilon": 0.97})
    tuning = json.loads(planscope("eval", label_file, "--apply-best", "mine", "--json").out)["tuning"]
    assert tuning["tuned"] > tuning["before"]
    assert json.loads(planscope("presets", "--json").out)["options"] == tuning["best"]
    assert (epsilon(), epsilon("--epsilon", 0.33)) == (tuning["best"]["epsilon"], 0.33)
    planscope("presets", "use", "none")
    assert (epsilon(), epsilon("--preset", "mine")) == (0.1, tuning["best"]["epsilon"])
    planscope("presets", "delete", "mine")
    assert "no presets" in planscope("presets").out


def test_with_claude_eval_states_its_estimate_and_needs_a_cap(with_claude, claude, planscope, label_file, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("PLANSCOPE_CLAUDE_URL", claude.settings["claude_url"])
    refused = planscope("eval", label_file)
    assert (refused.code, claude.requests) == (1, [])
    assert "--max-calls" in refused.err
    capped = json.loads(planscope("eval", label_file, "--max-calls", 4, "--json").out)
    assert capped["claude_calls"] == len(claude.requests) == 4
    assert "local reasoner" in capped["notices"][0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eval"], "Give a file"),
        (["eval", "missing.csv"], "missing.csv"),
        (["eval", "--feedback"], "no labelled queries"),
        (["eval", "--feedback", "--max-price", 3], "go with --apply-best"),
        (["presets", "use", "nope"], "no preset 'nope'"),
        (["history", "show", 7], "no run 7"),
        (["history", "delete"], "--all"),
    ],
)
def test_mistakes_get_a_message(stocked, planscope, arguments, message):
    ran = planscope(*arguments)
    assert (ran.code, ran.out) == (1, "")
    assert message in ran.err


def test_history_lists_shows_compares_exports_and_deletes(stocked, planscope):
    first = json.loads(planscope("plan", "File my taxes", "--json").out)
    planscope("plan", "Plan a trip")
    assert json.loads(planscope("history", "list", "my taxes", "--json").out)["id"] == 1
    assert json.loads(planscope("history", "show", 1, "--json").out) == first
    assert "Plan a trip" in planscope("history", "compare", 1, 2).out
    assert "whole request" in planscope("history", "timings").out
    assert planscope("history", "delete", 1).out == "Deleted 1 run.\n"
    assert json.loads(planscope("history", "export").out)["id"] == 2


@pytest.mark.shared
@pytest.mark.parametrize(
    ("verb", "data", "questions", "step"),
    [
        ("plan", "bench/plan/multimedia/workflows.json", "bench/plan/multimedia/questions.jsonl", 6),
        ("plan", "bench/plan/toole/workflows.json", "bench/plan/toole/questions.jsonl", 14),
        ("find", "bench/find/tools.jsonl", "bench/find/questions.jsonl", 1),
        ("ask", "data/energy", "bench/ask/questions.jsonl", 1),
    ],
)
def test_eval_agrees_with_the_benchmarks_scorer(shared, planscope, tmp_path, verb, data, questions, step):
    labels = tmp_path / "labels.jsonl"
    lines = (shared / questions).read_bytes().splitlines()[::step]
    ordered = (line for line in lines if nx.is_directed_acyclic_graph(nx.DiGraph(json.loads(line).get("edges", []))))
    labels.write_bytes(b"\n".join(ordered))  # We don't score an order that goes round in a circle.
    command = Path(sys.executable).with_name("planscope")
    scorer = [sys.executable, shared / "bench/score.py", verb, "--data", shared / data, "--questions", labels]
    printed = subprocess.run([*scorer, "--command", command], capture_output=True, text=True, check=True).stdout
    theirs = {name: float(value) for name, value in (figure.split("=") for figure in printed.split())}
    planscope("import", shared / data, "--collection", "bench")
    ours = json.loads(planscope("eval", labels, "--collection", "bench", "--json").out)
    del theirs["median_ms"]
    assert len(theirs) >= 3
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=0.00051)
