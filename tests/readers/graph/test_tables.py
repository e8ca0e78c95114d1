"""Entity and edge tables, the EIA workbook, and Planscope's own format."""

import io
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.graph import entities
from core.readers.graph.export import export
from tests.readers.graph.files import LIBRARY, read, rows


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in cells:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_columns_are_typed_by_what_they_hold():
    text = "Stock list\n\nSKU;Name;Zip;Unit price;Share;Added;Tags\n"
    text += "07;Bolt;02134;1.234,5 €;12%;13.02.2024;a|b\n8;Nut;9;2,5 €;n/a;;\n"
    bolt, nut = rows("Spare Parts 2024 (1).csv", text)
    assert (bolt.id, bolt.type, bolt.label, bolt.aliases) == ("spare_part:07", "spare_part", "Bolt", ("07",))
    assert bolt.attributes == {
        "zip": "02134",
        "unit_price": 1234.5,
        "share": 12,
        "added": "2024-02-13",
        "tags": ("a", "b"),
    }
    assert bolt.units == {"unit_price": "€", "share": "%"}
    assert nut.attributes == {"zip": "9", "unit_price": 2.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,size\n1,1\n2,2\n3,3\n4,4\n5,5O\n", r"t\.csv, line 6, column 'size'"),
        ("id,size\n1,1\n2,#DIV/0!\n3,3\n", r"t\.csv, line 3, column 'size'"),
        ("id,size\n1,1\n1,2\n", r"t\.csv, line 3: the id '1' is on line 2"),
        ("id,size\n1,1\n1,1\n", r"t\.csv, line 3: the id '1' is on line 2"),
        ("id,day\n1,01/02/2024\n2,03/04/2024\n", r"t\.csv, line 2, column 'day'.* could be"),
        ("id,price\n1,$1\n2,€2\n", "mixes"),
        ("source,target\na,\nb,c\n", r"t\.csv, line 2: an edge needs both"),
        ("id,name\n", "no rows"),
    ],
)
def test_a_bad_table_says_where(text, message):
    with pytest.raises(InputError, match=message):
        read("t.csv", text)


def test_prose_is_not_a_table():
    assert not entities.recognises(
        Source("LICENSE", b"The licence\n\nAnyone may use it, copy it, or sell it.\nThanks.\n")
    )


def test_an_edge_to_nothing_fails_the_import_and_loses_nothing(load):
    ask = load(LIBRARY)
    with pytest.raises(InputError, match=r"more\.csv, line 3: nothing has the id or name 'b99'"):
        load({"more.csv": "source,relation,target\na4,wrote,b1\na4,wrote,b99\n"})
    assert ask("authors with no books").value == ["Olof Lind"]


def test_a_junction_table_joins_tables_whose_ids_overlap(load):
    ask = load({"pupils.csv": "id,name\n1,Ada\n2,Bo\n", "clubs.csv": "id,name\n1,Chess\n2,Choir\n"})
    load({"members.csv": "pupil_id,club_id\n1,2\n2,2\n"})
    assert ask("which clubs does Ada have").value == ["Choir"]


def test_rows_without_ids_are_replaced_by_their_tables_new_copy(load):
    load({"sales.csv": "shop,amount\nLeeds,5\nLeeds,5\nYork,7\n"})
    ask = load({"sales.csv": "shop,amount\nLeeds,5\nLeeds,5\nYork,9\n"})
    assert (ask("how many sales").value, ask("total amount").value) == (3, 19)
    assert ask("which shop had the most sales").value == "Leeds"


def test_each_sheet_is_a_type():
    found = rows("zoo.xlsx", workbook(Animals=[["name", "legs"], ["Emu", 2]], Keepers=[["name", "age"], ["Sam", 30]]))
    assert [(e.type, e.label, e.attributes) for e in found] == [
        ("animal", "Emu", {"legs": 2}),
        ("keeper", "Sam", {"age": 30}),
    ]


def test_sheets_that_share_ids_keep_every_row(engine, tmp_path):
    def load(**years):
        sheets = {year: [["id", "name", "litres"], [1, "Daisy", n], [2, "Bella", n + 10]] for year, n in years.items()}
        (tmp_path / "herd.xlsx").write_bytes(workbook(**sheets))
        return engine.import_files(tmp_path / "herd.xlsx", collection="graph")

    assert load(**{"2024": 10, "2025": 11}).contents == {"herd": 4}
    questions = ["total litres", "total litres in 2024", "total litres of Daisy", "who has the most litres"]
    assert [engine.ask(question).value for question in questions] == [62, 30, 21, "Bella"]
    load(**{"2024": 10, "2025": 12})
    assert engine.ask("total litres").value == 64


def test_sheets_named_for_months_are_one_type():
    cells = [["shop", "amount"], ["Leeds", 5], ["Leeds", 5]]
    entities = rows("sales.xlsx", workbook(Jan=cells, Feb=cells))
    assert len({entity.id for entity in entities}) == 4
    assert {(entity.type, entity.attributes["sheet"]) for entity in entities} == {("sale", "Jan"), ("sale", "Feb")}


def test_one_id_in_two_files_of_an_import_is_refused(load):
    with pytest.raises(InputError, match=r"herd 2025\.csv, line 2: the id '1' is in herd 2024\.csv, line 2 too"):
        load({"herd 2024.csv": "id,litres\n1,10\n", "herd 2025.csv": "id,litres\n1,11\n"})


def test_a_row_that_two_tables_have_counts_twice_unless_one_is_a_copy(load):
    first = "shop,amount\nLeeds,5\nLeeds,1\n"
    ask = load({"sales 1.csv": first, "sales 1 copy.csv": first, "sales 2.csv": "shop,amount\nLeeds,5\nLeeds,2\n"})
    assert ask("total amount").value == 13


def test_a_workbooks_formats_give_units(engine, tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "moisture", "rent"], ["North", 0.14, 20], ["South", 0.18, 30]):
        book.active.append(row)
    for line in (2, 3):
        book.active[f"B{line}"].number_format, book.active[f"C{line}"].number_format = "0%", '0 "kr"'
    book.save(tmp_path / "fields.xlsx")
    engine.import_files(tmp_path / "fields.xlsx", collection="graph")
    for limit in ("15", "15%"):
        assert engine.ask(f"fields with moisture over {limit}").value == ["South"]
    assert engine.ask("total rent").answer.startswith("50 kr")


def test_the_eia_workbook():
    measures = ["Production per rig", "Legacy production change", "Total production"]
    region = [
        ["Bakken Region", None, "Oil (bbl/d)", None, None, "Natural gas (Mcf/d)"],
        ["Month", "Rig count", *measures, *measures],
        [datetime(2023, 2, 1), None, 1, -2, 3, 4, -5, 6],
        ["Source: EIA"],
    ]
    counties = [["State", "County", "StateID", "CountyID", "Region"], ["ND", "McKenzie", 38, "053", "Bakken Region"]]
    part = read("dpr.xlsx", workbook(Bakken_Region=region, RegionCounties=counties))
    record = part.entities[1]
    assert record.attributes == {
        "month": "2023-02", "oil_production_per_rig": 1, "legacy_oil_production_change": -2, "oil_production": 3,
        "gas_production_per_rig": 4, "legacy_gas_production_change": -5, "gas_production": 6,
    }  # fmt: skip
    assert (record.units["oil_production"], record.units["gas_production"]) == ("bbl/d", "Mcf/d")
    assert [edge.target for edge in part.edges] == ["eia_record:Bakken:2023-02", "county:ND:MCKENZIE"]


@pytest.mark.parametrize("collection", ["graph", "library"])
def test_an_export_imports_back_to_the_same_graph(graphs, engine, tmp_path, collection):
    before = graphs.workspace.index(collection)
    (tmp_path / "out.jsonl").write_bytes(export(before))
    engine.import_files(tmp_path / "out.jsonl", collection="again")
    after = engine.workspace.index("again")
    assert after.digests() == before.digests()
    assert after.graph().dump() == before.graph().dump()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"planscope_graph": 3}', "graph format 3"),
        ('{"entity": {"id": "a"}}', r"line 2: entity\.type"),
        ('{"series": {"id": "a", "at": [1], "values": [1]}}', "line 2: no entity above"),
    ],
)
def test_a_bad_export_says_where(line, message):
    with pytest.raises(InputError, match=message):
        read("g.jsonl", '{"planscope_graph": 1}\n' + line)


CELLS = st.sampled_from(
    ["", "id", "name", "source", "target", "1", "007", "1,5", "2020-13", "2020-01", "%", "(", "é", "a;b"]
)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=5))
def test_any_table_gives_a_part_or_our_error(cells):
    try:
        part = entities.read(Source("t.tsv", "\n".join(map("\t".join, cells)).encode()))
    except InputError as error:
        assert "t.tsv" in str(error)
    else:
        assert all(row.document() for table in part.tables for row in table.entities(np.arange(len(table))))


@pytest.mark.parametrize("error", ["#DIV/0!", "#REF!", "#NAME?", "####", "Err:502"])
def test_formula_errors_do_not_turn_numbers_to_text(error):
    with pytest.raises(InputError, match=r"t\.csv, line 3, column 'size'"):
        read("t.csv", f"id,size\n1,1\n2,{error}\n3,{error}\n4,{error}\n")


def test_a_hash_tag_is_not_a_formula_error():
    entities = rows("t.csv", "id,tag\n1,1\n2,#RED\n3,#BLUE\n")
    assert [entity.attributes["tag"] for entity in entities] == ["1", "#RED", "#BLUE"]
