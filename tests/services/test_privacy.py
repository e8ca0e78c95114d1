"""What a guest's plan says of the examples."""

import pytest

from core.history.visitor import Visitor
from core.records.example import Example
from tests.pages import scene

SECRET = "Get ready for the “Zebra” merger party"


@pytest.mark.parametrize("task", ["Get ready for the merger party", SECRET.lower()])
@pytest.mark.parametrize(
    ("source", "quoted"), [("feedback", False), ("suggestion", False), ("file", False), ("model", True)]
)
def test_a_guest_is_quoted_only_the_catalogues_examples(engine, tmp_path, task, source, quoted):
    scene.stock(engine, tmp_path)
    engine.learning.teach("workflows", [Example(SECRET, ("cake", "coffee"), source=source)])
    guest = engine.for_visitor(Visitor("someone", trusted=False), "dashboard")
    for visitor, sees in ((guest, quoted), (engine, True), (guest, quoted)):  # They share the memo.
        plan = visitor.plan(task)
        assert "example" in plan.nodes[0].reason
        assert ("Zebra" in plan.model_dump_json()) == sees
        assert ("Zebra" in visitor.plans.decision_map(task).model_dump_json()) == sees
    assert ("Zebra" in guest.history.runs.open(plan.run_id).model_dump_json()) == quoted
