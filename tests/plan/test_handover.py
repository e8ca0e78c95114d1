"""The bundle, the runbook and the diagram."""

import json
import re
import subprocess

import jsonschema
import pytest
from markdown_it import MarkdownIt

from core.errors import InputError
from core.plan.handover.bundle import json_schema
from core.plan.handover.hazards import hazards
from core.records.workflow import Workflow
from tests.browser.driver import chromium, new_page
from tests.conftest import ROOT
from tests.plan.scripted import Table, parts, stock, workflow

MERMAID = "mermaid@13.0.0"
TASK = "find review delete"
CALL = {"protocol": "http", "method": "DELETE", "path": "/users/{id}", "destructive": True}
SCHEMA = {"type": "object", "description": "```"}
TITLES = [
    'Say "hi" [now] (really) {ok} <b>bold</b> &amp; | pipe',
    "end",
    '"] --> x["y',
    "`code` **stars** _under_ # hash; %% comment \\n $$x$$ fa:fa-car",
    "1. Set direction LR www.example.com",
    "- Café 東京 ![x](http://localhost/x.png) #35;",
]


@pytest.fixture
def engine(wordy):
    steps = [{"title": "Query", "code": ["SELECT 1;\nSELECT 2;"], "steps": ["Page through"]}]
    return stock(
        wordy,
        workflow("find", inputs=["email"], outputs=["User ID"], steps=steps, edge_cases={"no_user": "Stop."}),
        workflow("delete", inputs=["user_id", "reason"], call=CALL | {"input_schema": SCHEMA}, source_file="api.yaml"),
    )


@pytest.fixture
def plan(engine):
    split = parts("find", "review", "delete", review={"depends_on": ["find"]}, delete={"depends_on": ["review"]})
    return Table({("find", "find"): 0.9, ("delete", "delete"): 0.9}, {TASK: split}).plan(engine, TASK)


def titled(engine):
    ids = [f"w{number}" for number in range(len(TITLES))]
    stock(
        engine,
        *(Workflow(workflow_id=id, title=t, description=t, steps=[t]) for id, t in zip(ids, TITLES, strict=True)),
    )
    split = parts(*ids, TITLES[0], w1={"depends_on": ["w0", TITLES[0]]})
    return Table({(id, id): 0.9 for id in ids}, {TASK: split}).plan(engine, TASK, edits={"pinned": ids})


def test_a_bundle_says_where_each_input_comes_from(engine, plan):
    bundle = engine.bundle(plan)
    assert [[(own.name, own.from_node) for own in node.inputs] for node in bundle.nodes] == [
        [("email", None)],
        [("user_id", "n1"), ("reason", None)],
    ]
    assert (bundle.user_inputs, bundle.stages, bundle.pricing) == (("email", "reason"), plan.stages, plan.pricing)
    assert [(part.subtask, part.needed_by) for part in bundle.undone] == [("review", ("n2",))]
    assert [node.workflow for node in bundle.nodes] == [
        engine.catalogue.workflow("workflows", id) for id in ("find", "delete")
    ]


def test_a_bundle_meets_the_published_schema_and_has_no_diagnostics(engine, plan):
    published = json.loads((ROOT / "docs" / "bundle.schema.json").read_text())
    assert published == json_schema(), "Run `make schema`."
    written = json.loads(engine.export_plan(plan, "bundle"))
    jsonschema.validate(written, published)
    assert not written.keys() & {"trace", "broad", "parts", "decisions", "options"}


def test_a_plan_that_the_collection_has_outdated_is_not_handed_over(engine, plan):
    stock(engine, workflow("find", execution_cost=1))
    with pytest.raises(InputError, match="find has a new price"):
        engine.bundle(plan)
    with pytest.raises(InputError, match="The formats are"):
        engine.export_plan(plan, "pdf")


def test_a_runbook_holds_all_that_it_takes_and_warns_first(engine, plan):
    text = engine.export_plan(plan, "markdown")
    opening = text.partition("## ")[0]
    assert "destructive.** Get the owner's consent before step 2" in opening
    assert "left undone.** “review”" in opening and "before step 2." in opening
    for fact in (
        "user_id (from step 1)",
        "reason, for step 2",
        "Page through",
        "Stop.",
        "DELETE",
        "/users/{id}",
        "api.yaml",
    ):
        assert fact in text
    blocks = [token.content for token in MarkdownIt().parse(text) if token.type == "fence"]
    assert blocks == ["SELECT 1;\nSELECT 2;\n", json.dumps(SCHEMA) + "\n"]


def test_a_catalogues_text_stays_text_in_a_runbook(wordy):
    tokens = MarkdownIt().parse(wordy.export_plan(titled(wordy), "markdown"))
    lines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for line in lines for child in line} <= {"text", "strong_open", "strong_close"}
    shown = ["".join(child.content for child in line) for line in lines]
    assert [shown.count(title) for title in TITLES] == [2] * len(TITLES)  # As the description, and as a step.


@pytest.mark.parametrize(
    ("fields", "destructive"),
    [
        ({"title": "Cancel an order"}, True),
        ({"steps": ["Copy the rows", "Then delete the originals"]}, True),
        ({"steps": [{"title": "Tidy", "code": ["cd x\nrm -rf build"]}]}, True),
        ({"call": {"protocol": "mcp", "name": "write_file"}}, True),
        ({"call": {"protocol": "mcp", "destructive": False}}, False),
        ({"title": "Delete preview", "call": {"read_only": True}}, False),
        ({"steps": ["Remove stray spaces without deleting rows", "Do not delete the backup"]}, False),
    ],
)
def test_what_counts_as_destructive(fields, destructive):
    assert bool(hazards(Workflow(**{"workflow_id": "w", "title": "A job", "description": "d"} | fields))) == destructive


def test_the_command_prints_each_format_and_writes_the_report(engine, planscope, monkeypatch, tmp_path):
    monkeypatch.setattr("core.services.workspace.make_embedder", lambda *_: engine.workspace.embedder)
    ask = "plan", "find", "--pin", "find"
    assert json.loads(planscope(*ask, "--format", "bundle").out)["nodes"][0]["workflow"]["workflow_id"] == "find"
    assert planscope(*ask, "--format", "markdown").out.startswith("# Runbook: find\n")
    assert (
        planscope(*ask, "--format", "mermaid", "--report", tmp_path / "r.html").out == 'flowchart LR\n    n1["find"]\n'
    )
    assert "Page through" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert planscope(*ask, "--format", "mermaid", "--json").code == 1
    assert "No such file" in planscope(*ask, "--report", tmp_path / "absent" / "r.html").err


@pytest.mark.browser
def test_mermaid_itself_draws_every_title_as_it_is(wordy, tmp_path):
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tmp_path, MERMAID], check=True)
    draw = """async source => {
        document.body.innerHTML = (await mermaid.render('plan', source)).svg;
        const all = selector => [...document.querySelectorAll(selector)];
        all('tspan + tspan').forEach(line => line.prepend('\\n'));
        return [all('.node').map(node => node.textContent), all('.flowchart-link').length];
    }"""
    with chromium() as browser:
        page = new_page(browser)
        page.add_script_tag(path=tmp_path / "node_modules" / "mermaid" / "dist" / "mermaid.min.js")
        labels, arrows = page.evaluate(draw, wordy.export_plan(titled(wordy), "mermaid"))
    titles = sorted([*TITLES, f"Left undone: {TITLES[0]}"])
    for label, title in zip(sorted(labels), titles, strict=True):
        # A line breaks at a space, which it drops, or at punctuation.
        assert re.fullmatch(" ?".join(map(re.escape, label.split("\n"))), title)
    assert arrows == 2
