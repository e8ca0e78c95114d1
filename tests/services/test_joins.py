"""Foreign keys: found, shown, and changed by the user."""

import json
from dataclasses import replace

import pytest

from core.charts.schema import schema_diagram
from core.errors import InputError
from core.records.outline import ColumnOutline, JoinOutline, Outline, TypeOutline

CUSTOMERS = "customers.csv", b"customer_id,name,city\n1,Ann,Oslo\n2,Bo,Rome\n3,Cy,Oslo\n"
ORDERS = "orders.csv", b"order_id,customer_id,payer,amount\nA,1,2,10\nB,1,2,20\nC,2,3,40\nD,9,3,80\n"
FOUND = "order.customer_id → customer.customer_id (by name and values; 1 of 4 match no row)"
PAYER = {"order.customer_id": "", "order.payer": "customer.customer_id"}


def summaries(outline):
    return [key.summary for key in outline.foreign_keys]


def test_a_preview_shows_a_key_to_an_earlier_import(engine):
    engine.catalogue.import_paths([CUSTOMERS], "shop")
    draft = engine.catalogue.read([ORDERS], "shop")
    assert summaries(engine.catalogue.preview(draft, "shop").outline) == [FOUND]
    chosen = engine.catalogue.preview(replace(draft, foreign_keys=PAYER), "shop").outline
    assert summaries(chosen) == ["order.payer → customer.customer_id (your choice)"]
    assert [type.name for type in engine.joins.outline("shop").types] == ["customer"]


def test_a_choice_changes_answers_outlasts_imports_and_exports_and_can_be_undone(engine):
    def total(collection="shop"):
        return engine.ask("total amount in Oslo", collection).value

    engine.catalogue.import_paths([CUSTOMERS, ORDERS], "shop")
    assert total() == 30
    assert engine.joins.set_foreign_keys("shop", PAYER).unjoined == ["order.customer_id"]
    engine.catalogue.import_paths([CUSTOMERS, ORDERS], "shop")
    engine.catalogue.import_paths([("shop.json", engine.catalogue.export("shop"))], "copy")
    assert (total(), total("copy")) == (120, 120)
    assert summaries(engine.joins.set_foreign_keys("shop", dict.fromkeys(PAYER))) == [FOUND]
    assert total() == 30


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"order.buyer": ""}, "no column 'order.buyer'. The columns are: "),
        ({"orderz.payer": ""}, "The tables are: customer, order"),
        ({"order.payer": "customer.city"}, "tells its table's rows apart: customer.customer_id"),
        ({"order.payer": "customer.name"}, "No value of order.payer is in customer.name"),
    ],
)
def test_a_key_that_joins_nothing_is_refused(engine, choice, message):
    version = engine.catalogue.import_paths([CUSTOMERS, ORDERS], "shop").version
    with pytest.raises(InputError, match=message):
        engine.joins.set_foreign_keys("shop", choice)
    assert engine.collection("shop").version == version


def test_keys_on_the_command_line(planscope, tmp_path):
    def run(*arguments):
        return planscope(*arguments).out

    (folder := tmp_path / "shop").mkdir()
    for name, data in (CUSTOMERS, ORDERS):
        (folder / name).write_bytes(data)
    assert FOUND in run("import", folder, "--preview")
    assert "by your choice: order.customer_id" in run("import", folder, "--key", "order.customer_id=none")
    assert json.loads(run("schema", "--json"))["joins"] == []
    assert FOUND in run("schema", "graph", "--key", "order.customer_id=auto")


def test_names_stay_text_in_the_diagram():
    name = '"]<b>&'
    column = ColumnOutline(name=name, kind="text", is_key=False, can_refer=True, is_target=True)
    join = JoinOutline(source=name, relation=name, target=name, matched=1, filled=1)
    drawn = schema_diagram(Outline(types=(TypeOutline(name=name, rows=1, columns=(column,)),), joins=(join,)))
    assert name not in drawn and drawn.count("&quot;]&lt;b&gt;&amp;") == 3
