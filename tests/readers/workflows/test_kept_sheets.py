"""Sheets as people keep them: merged cells, headings, prices, bad cells and other workbook formats."""

import io

import openpyxl
import pytest
import xlwt

from core.errors import InputError
from core.readers.draft import read_draft
from core.readers.faults import BadRows
from core.readers.files.source import Choices
from tests.readers.files import by_id, flow, records, upload, workbook, zipped

GROUPED = [
    ["Category", "Workflow", "Description", "Run cost"],
    ["Finance", "Pay", "Pays a bill", 5],
    [None, "Bill", "Sends a bill", 6],
    [None, "Hire", "Hires a cook", 7],
]


def values(found, field):
    return [record.get(field) for record in found]


def xlsx():
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(Flows=GROUPED))), io.BytesIO()
    book.active.merge_cells("A2:A3")
    book.save(saved)
    return saved.getvalue()


def xls():
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Flows")
    sheet.write_merge(1, 2, 0, 0, "Finance")
    for line, row in enumerate(GROUPED):
        for at, value in enumerate(row):
            if value not in (None, "Finance"):
                sheet.write(line, at, value)
    book.save(saved)
    return saved.getvalue()


def ods(number='office:value-type="float"', repeated=1):
    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        kind = f'{number} office:value="{value}"' if isinstance(value, int) else 'office:value-type="string"'
        span = ' table:number-rows-spanned="2"' * (value == "Finance")
        return f"<table:table-cell {kind}{span}><text:p>{value}</text:p></table:table-cell>"

    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    rows = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in GROUPED)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Flows">{rows}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_a_merged_cell_holds_for_the_rows_that_it_spans_and_no_others(make):
    found = records(f"a.{make.__name__}", make())
    assert values(found, "task_type") == ["Finance", "Finance", None]
    assert values(found, "execution_cost") == [5, 6, 7]


def test_an_ods_keeps_its_currency_and_is_measured_before_it_is_built():
    assert (
        values(records("a.ods", ods('office:value-type="currency" office:currency="EUR"')), "cost_unit") == ["EUR"] * 3
    )
    with pytest.raises(InputError, match="more than the limit"):
        records("a.ods", ods(repeated=9_000_000))


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("Workflow,Description\nMoney\nA,x\nB,x\n\nPeople\nC,x\n", ["Money", "Money", "People"]),
        ("ID,Workflow,Description\n1,A,x\nHR,,\n2,B,x\n", [None, "HR"]),
        ("Workflow,Description,Type\nMONEY,,\nA,x,tax\nB,x,\n", ["tax", "MONEY"]),
        ("Type,Workflow,Description\ntax,A,x\n,B,x\nhr,C,x\n,D,x\n", ["tax", "tax", "hr", "hr"]),
        ("Type,Workflow,Description\ntax,A,x\n,B,x\ntax,C,x\n,D,x\n", ["tax", None, "tax", None]),
    ],
)
def test_groups_give_their_workflows_a_type(text, types):
    assert values(records("a.csv", text), "task_type") == types


@pytest.mark.parametrize("rows", ["A,x\nHalf done,\nB,x", "Half done,\nA,x\nB,x"])
def test_a_workflow_with_only_a_title_is_not_taken_for_a_heading(rows):
    with pytest.raises(InputError, match=r"half_done.*no description"):
        records("a.csv", f"Workflow,Description\n{rows}\n")


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Tokens (setup),Tokens (per run)", "2,8", (2, 8, None)),
        ("Price per use,One-off fee", "8,Free", (0, 8, None)),
        ("Price", "8", (0, 8, None)),
        ("Price", "", (None, None, None)),
        ("Setup cost", "2", (2, 0, None)),
        ("Setup cost,Run cost", ",8", (None, 8, None)),
        ("Cost centre,Monthly fee", "2,8", (None, None, None)),
        ("Setup cost (USD),Run cost (USD)", '"1,200",1.125', (1200, 1.125, "USD")),
        ("Setup cost,Run cost", "€2,3", (2, 3, "EUR")),
        ("Cost (CAD)", "$3", (0, 3, "CAD")),
        ("Cost,Currency", "3,gbp", (0, 3, "GBP")),
        ("Credits", "3", (0, 3, "credits")),
        ("Run cost (k tokens)", "3", (0, 3, "thousand tokens")),
    ],
)
def test_costs_and_their_unit(header, cells, expected):
    (found,) = records("a.csv", f"Workflow,Description,{header}\nA,x,{cells}\n")
    assert (found.get("download_cost"), found.get("execution_cost"), found.get("cost_unit")) == expected


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("Cost\nA,x,$1\nB,x,$2\nC,x,€3", "line 4.*in EUR, but the other costs are in USD"),
        ("Setup cost (USD),Run cost (tokens)\nA,x,1,2", "one unit of cost"),
        ("Cost,Currency\nA,x,1,USD\nB,x,1,EUR", "one unit of cost"),
    ],
)
def test_two_units_are_never_added_up(rest, message):
    with pytest.raises(InputError, match=message):
        records("a.csv", f"Workflow,Description,{rest}\n")


def test_columns_that_differ_only_in_brackets_are_mapped_apart():
    text = "Workflow,Description,Amount (a),Amount (b)\nA,x,1,2\n"
    (found,) = records("a.csv", text, columns={"amount (B)": "download_cost", "Amount (a)": "execution_cost"})
    assert (found["download_cost"], found["execution_cost"]) == (2, 1)
    with pytest.raises(InputError, match=r"could be 'Amount \(a\)' or 'Amount \(b\)'"):
        records("a.csv", text, columns={"Amount": "download_cost"})


def test_a_price_makes_workflows_only_of_a_list_that_says_so():
    rows = [["Name", "Description", "Category", "Price"], ["A", "x", "y", 5]]
    kinds = [read_draft([upload("a.xlsx", workbook(**{tab: rows}))]).kind for tab in ("Workflows", "Sheet1")]
    assert kinds == ["workflows", "tools"]
    assert read_draft([upload("a.csv", "name,city,price\nA,Oslo,5\n")]).kind == "graph"


MESSY = "Workflow,Description,Rating,Cost,Step\nA,x,High,lots,one\n,,,,two\nB,,4,1,one\nC,x,4,-1,one\nD,x,4,free,one\n"


def test_all_bad_cells_are_listed_and_their_workflows_can_be_skipped():
    with pytest.raises(BadRows) as caught:
        records("a.csv", MESSY)
    causes = ["'High' is not", "'lots' is not", "no description", "negative"]
    assert all(cause in fault for cause, fault in zip(causes, caught.value.faults, strict=True))
    assert "--" not in str(caught.value)
    draft = read_draft([upload("a.csv", MESSY)], choices=Choices(skip_bad_rows=True))
    assert ([one.id for one in draft.update(None).documents], len(draft.skipped)) == (["d"], 4)


def test_a_column_can_be_kept_as_it_is():
    (found,) = records(
        "a.csv", "Workflow,Description,Rating,Price\nA,x,High,ask\n", columns={"rating": "keep", "Price": "keep"}
    )
    assert (found["Rating as written"], found["Price as written"], found.get("rating")) == ("High", "ask", None)


def test_a_sheet_can_be_left_out():
    book = workbook(Live=GROUPED[:2], Retired=[GROUPED[0], GROUPED[2]])
    assert any("'Live' (1) and 'Retired' (1)" in note for note in read_draft([upload("a.xlsx", book)]).notes)
    assert list(by_id("a.xlsx", book, choices=Choices(("retired",)))) == ["pay"]
    with pytest.raises(InputError, match=r"no sheet 'Old' to leave out. The sheets are: Live, Retired"):
        records("a.xlsx", book, choices=Choices(("Old",)))


def test_a_last_row_that_is_cut_short_is_refused_or_skipped():
    text = "Workflow,Description,Cost,Owner\nA,x,1200,Ann\nB,x,18"
    with pytest.raises(BadRows, match=r"line 3: the file stops after 3 of this row's 4 cells"):
        records("a.csv", text)
    assert list(by_id("a.csv", text, choices=Choices(skip_bad_rows=True))) == ["a"]
    assert len(records("a.csv", text + "\n")) == len(records("a.csv", text.replace(",Ann", ""))) == 2


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Windows-1252"), ("utf-8", "UTF-8"), ("utf-16", "UTF-16")])
def test_the_encoding_is_named(encoding, name):
    draft = read_draft([upload("a.csv", "Workflow,Description\nCafé,x\n".encode(encoding))])
    assert (draft.encodings, any(name in note for note in draft.notes)) == ([name], encoding == "cp1252")


def test_an_id_with_a_zero_after_its_point_is_the_whole_number():
    text = "Workflow ID,Title,Description,Parent\n1001.0,A,x,\n1.10,B,x,1001.0\n"
    assert [(one["workflow_id"], one.get("parent_id")) for one in records("a.csv", text)] == [
        ("1001", None),
        ("1.10", "1001"),
    ]
    assert list(by_id("a.json", [flow(1001.0), flow("007")])) == ["1001", "007"]


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("id,title,description,Price (USD),Example requests", "workflows"),
        ("id,name,description,Price,Inputs", "workflows"),
        ("id,name,description,Price,Rating", "tools"),
        ("Licence,name,description,Price,Example prompts", "tools"),
    ],
)
def test_a_price_beside_the_fields_of_a_task_is_a_workflows(header, kind):
    assert read_draft([upload("a.csv", f"{header}\na,Pay,Pays a bill,2,4\n")]).kind == kind
