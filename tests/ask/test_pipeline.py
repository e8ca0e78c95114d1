"""What comes with a value: the walk, the metadata, the sources and the plot."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.ask.cues import cues
from core.errors import InputError
from core.paths import SAMPLE_DATA
from core.services.schemas import load_schema
from tests.fakes import WordEmbedder
from tests.store.fixtures import *  # noqa: F403


def test_one_well_with_21_curves_expands_by_22(graphs):
    answer = graphs.ask("What curves for well 15_9-13?")
    metadata = answer.metadata
    assert (answer.route, metadata.expansion_ratio, metadata.num_results_after_traversal) == ("relationship", 22, 22)
    assert (metadata.direct_count, metadata.targeted_search, metadata.graph_traversal_applied) == (1, True, True)
    assert metadata.retrieved_entity_types == ("well", "las_curve")
    assert [node.label for node in answer.subgraph.nodes if node.hop == 0] == ["15/9-13"]
    assert len(answer.subgraph.edges) == 21
    assert {row["file"] for row in answer.sources} == {"15_9-13.las"}
    assert {"expand", "read", "compute", "traverse", "search", "rerank"} <= set(metadata.timings)


def test_an_attribute_needs_no_walk(graphs):
    answer = graphs.ask("What is the well name for well 15_9-13?")
    assert (answer.route, answer.metadata.attribute_detected, answer.metadata.expansion_ratio) == (
        "attribute",
        "name",
        None,
    )


def test_the_controls_change_the_context_and_never_the_value(graphs):
    question = "oil production in december 2021 for the region that contains Midland county"
    answers = [graphs.ask(question, hops=hops, top_k=1 + hops, dense_weight=hops / 2) for hops in (0, 1, 2)]
    assert {answer.value for answer in answers} == {5070840.5}
    assert [answer.metadata.expansion_ratio for answer in answers] == [None, 2, 3]
    assert [answer.metadata.num_results for answer in answers] == [1, 2, 3]


def test_synonyms_expand_the_question(graphs):
    metadata = graphs.ask("max gamma ray in 32/2-1").metadata
    assert (metadata.query_expanded, metadata.expanded_query) == (True, "max gamma ray in 32/2-1 GR")
    assert (metadata.detected_aggregation_type, metadata.auto_filter["domain"]) == ("max", ["subsurface"])


def test_the_callers_filters(graphs):
    assert graphs.ask("how many wells", domains=["subsurface"]).value == 8
    assert graphs.ask("how many wells", entity_types=["region"]).status == "out_of_scope"
    with pytest.raises(InputError, match="Choose from: energy, subsurface, surface_water"):
        graphs.ask("how many wells", domains=["space"])


def test_an_extreme_cites_its_row_and_marks_it_on_the_plot(graphs):
    answer = graphs.ask("highest daily mean flow at asheville")
    row = {"of": "03451500", "series": "00060 daily mean", "time": "2004-09-08", "value": 34700, "unit": "ft3/s"}
    assert answer.sources == (row | {"file": "03451500.rdb"},)
    assert answer.plot.marked == (("2004-09-08", 34700),)
    (line,) = answer.plot.lines
    assert len(line.at) < 731 and max(line.values) == 34700


def test_all_source_rows_can_be_had(graphs):
    answer = graphs.ask("mean gamma ray in 31/2-7 between 1500 and 1600 m")
    values = [row["value"] for row in graphs.graph.rows(answer)]
    assert (len(answer.sources), answer.source_count, len(values), answer.plot.axis) == (100, 657, 657, "depth")
    assert sum(values) / len(values) == pytest.approx(answer.value)


def test_a_node_expands_to_its_neighbours(graphs):
    answer = graphs.ask("what is 15/9-13 called")
    assert len(graphs.graph.expand(answer, ["well:15/9-13", "no such node"]).nodes) == 23


def test_an_open_question_quotes_the_records(graphs):
    answer = graphs.ask("tell me about well 15/9-13")
    assert (answer.route, answer.value, answer.sources[0]["file"]) == ("generated", None, "15_9-13.las")
    assert "name Sleipner East Appr" in answer.answer and answer.answer.endswith(
        "21 curves and LAS file 15_9-13.las. [1]"
    )


def test_cues_for_the_router(graphs):
    def of(text):
        return cues(load_schema(graphs.workspace.index("graph")), graphs.settings.home, text)

    assert (of("rig count in the bakken in 2020").share, of("mean rig count in the bakken").readable) == (1, True)
    assert of("curves in 15/9-1").missing
    assert (of("plan a trip to Tokyo").share, of("plan a trip to Tokyo").readable) == (0, False)


def test_both_stores_give_the_labelled_answers(make_engine, store_settings):
    engine = make_engine(WordEmbedder(), **store_settings)
    engine.import_files(SAMPLE_DATA / "graph.jsonl", collection="graph")
    for line in map(json.loads, (SAMPLE_DATA / "labelled_questions.jsonl").read_text().splitlines()):
        wanted = pytest.approx(line["value"]) if isinstance(line["value"], float) else line["value"]
        assert engine.ask(line["query"]).value == wanted


def test_the_command(planscope, tmp_path):
    (tmp_path / "pets.csv").write_text("name,weight (kg)\n[red]Rex,30\nTom,4\n")
    assert planscope("import", tmp_path / "pets.csv", "-c", "pets").code == 0
    shown = planscope("ask", "which pet has the highest weight", "-c", "pets").out
    assert "[red]Rex, with 30 kg" in shown and "pets.csv" in shown
    ran = planscope("ask", "what is the capital of France", "-c", "pets", "--json")
    assert (ran.code, json.loads(ran.out)["value"]) == (0, None)


@pytest.mark.shared
def test_the_benchmark(shared):
    bench = shared / "bench"
    command = [sys.executable, bench / "score.py", "ask", "--data", shared / "data" / "energy", "--misses"]
    command += [
        "--questions",
        bench / "ask" / "questions.jsonl",
        "--command",
        Path(sys.executable).with_name("planscope"),
    ]
    bars = ["--min", "accuracy=0.95", "--max", "wrong=0.02", "--min", "abstains=1"]
    done = subprocess.run([*command, *bars], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
