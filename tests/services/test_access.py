"""A surface gets the guards and the history from its view of the engine, and does nothing itself."""

import ast
import json

import pytest

from core.errors import InputError
from core.history.runs import Selection
from core.history.visitor import OWNER, Visitor
from core.readers.files.source import Source
from tests.conftest import ROOT

GUEST = Visitor("guest-1", trusted=False)
TASK = "Bake a cake"
CAKE = {"workflow_id": "cake", "title": TASK, "description": "Bake a sponge cake."}


@pytest.fixture
def file(engine, tmp_path):
    (path := tmp_path / "cake.json").write_text(json.dumps([CAKE]))
    engine.import_files(path)
    return path


def test_a_guest_changes_nothing(engine, file):
    before, guest = engine.collections(), engine.for_visitor(GUEST, "test")
    for action in (
        lambda: guest.import_files(file),
        lambda: guest.catalogue.read([file]),
        lambda: guest.catalogue.store(engine.catalogue.read([file]), "new"),
        lambda: guest.catalogue.export("workflows"),
        lambda: guest.catalogue.delete("workflows"),
        lambda: guest.catalogue.remove("workflows", ["cake"]),
        lambda: guest.catalogue.save_workflow("workflows", CAKE | {"year": 2025}),
        lambda: guest.graph.save_synonyms("a = b"),
        lambda: guest.tools.start_ontology(),
        lambda: guest.lab.read_labels(Source("a.csv", b"query,workflows"), "workflows"),
    ):
        with pytest.raises(InputError, match="shared dashboard"):
            action()
    assert engine.collections() == before


def test_a_guest_spends_nothing_whatever_is_asked_for(engine, file, make_engine, home, claude):
    guest = make_engine(engine.workspace.embedder, home=home, **claude.settings).for_visitor(GUEST, "test")
    assert {guest.plan(TASK, reasoner=name).provenance.reasoner for name in (None, "claude")} == {"local"}
    guest.plans.decision_map(TASK, reasoner="claude", max_calls=10)
    assert claude.requests == []


def test_only_a_surfaces_own_requests_reach_history(engine, file):
    surface = engine.for_visitor(OWNER, "test")
    assert engine.plan(TASK).run_id is surface.without_history().plan(TASK).run_id is None
    labels = surface.lab.read_labels(Source("a.csv", b"query,workflows\nBake a cake,cake"), "workflows")
    surface.lab.study(labels, "workflows").evaluate(surface.lab.options("workflows"))
    stored = surface.query(TASK)
    assert [run.id for run in engine.history.runs.search(Selection())] == [stored.run_id]
    assert "run_id" not in stored.model_dump()


def test_no_surface_reaches_past_the_services():
    files = [path for folder in ("pages", "core/commands", "core/mcp") for path in (ROOT / folder).rglob("*.py")]
    assert files
    for path in files:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        reached = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert not reached & {"workspace", "_workspace"}, path
