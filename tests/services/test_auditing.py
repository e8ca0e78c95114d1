import json

import pytest

from core.errors import InputError
from core.history.visitor import OWNER, Visitor
from core.records.example import Example
from tests.app_runner import button, html_of, opened
from tests.readers.files import flow, stored, upload

TAX = {"title": "File a state tax return", "description": "Prepare and e-file a resident's state income tax return."}
INVOICE = {"title": "Send an invoice", "description": "Write an invoice and email it to the customer."}
PRICED = {"download_cost": 0, "execution_cost": 5}
WORKFLOWS = [
    flow("invoice", **INVOICE, **PRICED),
    flow("invoice_copy", **INVOICE | {"title": "Send an Invoice!"}),
    flow("remind", title="Chase a late payment", description="TBD", parent_id="invoice_copy", **PRICED),
    flow("ohio", **TAX, **PRICED, state="OH"),
    flow("utah", **TAX, **PRICED, state="UT"),
    flow("trip", title="Plan a trip", description="Plan a holiday with flights and hotels.", **PRICED),
    flow("travel", title="Plan a holiday trip", description="Plans a trip, with hotels and flights.", **PRICED),
]


@pytest.fixture
def engine(make_engine, home):
    engine = make_engine(home=home)
    engine.catalogue.import_paths([upload("team.json", WORKFLOWS)])
    return engine


def test_twins_stubs_and_missing_prices(engine, planscope):
    found = engine.auditing.audit()
    assert [(one.kind, {one.keep.workflow_id, one.other.workflow_id}) for one in found.twins] == [
        ("duplicate", {"invoice", "invoice_copy"}),
        ("near twin", {"trip", "travel"}),
    ]
    assert found.twins[0].keep.workflow_id == "invoice"
    assert [one.workflow.workflow_id for one in (*found.stubs, *found.unpriced)] == ["remind", "invoice_copy"]
    assert json.loads(planscope("audit", "--json").out) == found.model_dump(mode="json")
    assert "Duplicates and near twins: 2" in planscope("audit", "workflows").out


def test_gaps_come_from_history_until_they_are_filled(engine):
    asker = engine.for_visitor(OWNER, "test")
    for request in ("Tune my piano", "Walk my dog", "Plan a trip, and walk the dog", "Plan a trip"):
        asker.plan(request)
    asker.plan("Send an invoice", filters={"state": "UT"})
    gaps = engine.auditing.audit().gaps
    assert [(gap.times, gap.text.split()[-1]) for gap in gaps] == [(2, "dog"), (1, "piano")]
    engine.catalogue.import_paths([upload("b.json", [flow("dog", title="Walk a dog", description="Walks your dog.")])])
    found = asker.auditing.audit()
    assert ([gap.text for gap in found.gaps], found.runs) == (["Tune my piano"], 5)
    assert asker.auditing.audit().runs == 5


def test_a_retired_twin_hands_over_its_examples_and_children_until_that_is_undone(engine):
    engine.learning.teach(
        "workflows", [Example("Bill them", ("invoice_copy", "remind"), (("invoice_copy", "remind"),))]
    )
    before = stored(engine, "workflows"), engine.learning.examples("workflows")
    retired = engine.auditing.retire("workflows", "invoice_copy", "invoice")
    after = stored(engine, "workflows")
    assert ("invoice_copy" in after, after["remind"]["parent_id"]) == (False, "invoice")
    assert engine.learning.get("workflows", "Bill them").edges == (("invoice", "remind"),)
    with pytest.raises(InputError, match="no record 'invoice_copy'"):
        engine.auditing.retire("workflows", "invoice", "invoice_copy")
    engine.auditing.restore(retired)
    assert (stored(engine, "workflows"), engine.learning.examples("workflows")) == before


def test_a_guest_can_neither_audit_nor_retire(engine):
    guest = engine.for_visitor(Visitor("guest", trusted=False), "test").auditing
    for attempt in (guest.audit, lambda: guest.retire("workflows", "trip", "travel")):
        with pytest.raises(InputError):
            attempt()
    assert "trip" in stored(engine, "workflows")


def test_the_tab_lights_up_a_plan_and_retires_a_twin(engine):
    with opened("catalogue", engine, light="Send an invoice", catalogue_tab="Audit") as app:
        app.session_state["catalogue_tab"] = "Audit"
        figure = json.loads(app.run().get("plotly_chart")[0].proto.spec)
        (lit,) = (trace for trace in figure["data"] if trace.get("name") == "In the plan")
        assert lit["customdata"][0][0].startswith("invoice")
        for view, text in {"Stubs": "placeholder", "Missing prices": "No costs", "Twins": "same title"}.items():
            app.session_state["catalogue_tab"] = "Audit"
            assert text in html_of(app.segmented_control("audit").set_value(view).run())
        app.session_state["catalogue_tab"] = "Audit"
        button(app, "Retire invoice_copy").click().run()
        assert len(stored(engine, "workflows")) == len(WORKFLOWS) - 1
        app.session_state["catalogue_tab"] = "Audit"
        button(app, "Undo").click().run()
        assert len(stored(engine, "workflows")) == len(WORKFLOWS)
