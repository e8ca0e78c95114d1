import io
from datetime import date, datetime

import openpyxl
import pytest

from core.errors import InputError
from core.readers.batch import read_batch
from core.readers.files.source import Source
from core.readers.structured.documents import read_records
from core.readers.tabular.cells import match_names, parse_date, parse_number, split_list
from core.readers.tabular.tables import read_tables
from tests.readers.files import upload, workbook


def table(text, name="a.csv", known=()):
    return read_tables(Source(*upload(name, text)), known)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["é", "ÉÀÈ", "São João, ação", "Größe", "Blåbær ½ °", "l’été – 5 €", "Œuvre", "a,b\n" * 3000 + "Zürich"]
)
def test_accents_survive_in_short_files(text, encoding):
    assert Source("a.csv", text.encode(encoding)).text == text


@pytest.mark.parametrize("text", ["税务申报", "Привет", "🎉 → ═══", "a\u200b\u00a0b ©®™", "coding: latin-1 é"])
def test_valid_utf8_is_never_taken_for_a_code_page(text):
    assert Source("a.csv", text.encode()).text == text


@pytest.mark.parametrize(
    "text",
    [
        'id,name,size\na,"x, y",1.5\nb,z,2\n',
        '```csv\nid,name,size\na,"x, y",1.5\nb,z,2\n```\n',
        "id;name;size\r\na;x, y;1,5\r\nb;z;2\r\n",
        "id\tname\tsize\ra\tx, y\t1.5\rb\tz\t2",
        "sep=|\nid|name|size\na|x, y|1.5\nb|z|2\n",
        "Report, March;;\nBy:;Ann;\n;;\n;id;name;size\n;a;x, y;1,5\n;;;\n;b;z;2\n",
        'id, name, size\na, "x, y", 1.5\nid, name, size\nb, z, 2\nTotal,,3.5\n\nSource: us\n',
        'id,name,size\n,,(m)\na,"x, y",1.5\nb,z,2\n',
    ],
)
def test_a_sheet_reads_alike_however_it_was_saved(text):
    found = table(text)
    assert found.header == ("id", "name", "size")
    rows = [(row.text("id"), row.text("name"), found.number(row, "size")) for row in found.rows]
    assert rows == [("a", "x, y", 1.5), ("b", "z", 2)]


def test_rows_know_their_line_and_what_is_left_out_is_noted():
    found = table('Title\n\nid,name\na,"two\nlines"\nb,x\n\nSource: us\n')
    assert [row.where for row in found.rows] == ["a.csv, line 4", "a.csv, line 6"]
    assert found.notes == ["a.csv, line 8: taken for a note or total under the table, and left out."]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("name,area,crop\nN,10,wheat\nS,20,wheat\nSubtotal,30,\nE,5,oat\nSubtotal,5,\nGrand total,35,\n", [4, 6, 7]),
        ("name,n\nN,10\nS,20\nTotal,30\nAverage,15\nMin,10\nMax,20\nCount,2\n", [4, 5, 6, 7, 8]),
        ("name,n\nN,10\nS,20\nWheat total,30\nE,1\nW,2\nTotal oats:,3\nTOTAL,33\n", [4, 7, 8]),
        ("crop,name,n\noat,N,1\noat,S,2\noat,Total,3\nrye,E,4\nrye,Total,4\n", [4, 6]),
        ("name,n\nTotal,30\nN,10\nS,20\n", [2]),
        ("name;n\nN;1.200,5\nS;800\nE;1\nAverage;667,2\n", [5]),
        ("name,n\nN,1\nS,2\nTotal,=SUM(B2:B3)\n", [4]),
        ("name,n\nShell,100\nBP,80\nTotal,60\n", []),
        ("name,country,n\nShell,UK,100\nBP,UK,80\nTotal,France,180\n", []),
        ("grade,n\nGood,10\nAverage,25\nPoor,4\n", []),
        ("grade,n\nGood,10\nPoor,20\nAverage,15\nGood,9\nAverage,3\nAverage,40\n", []),
        ("name,n\nDaisy,20\nBella,30\nMax,30\n", []),
        ("title,about,n\nHip,Assess,100\nKnee,Check,50\nTotal knee replacement,Replace,150\n", []),
    ],
)
def test_summary_rows_are_left_out_with_a_note_and_records_stay(text, lines):
    found = table(text)
    assert [row.line for row in found.rows] == [n for n in range(2, text.count("\n") + 1) if n not in lines]
    left_out = [note for note in found.notes if "left out" in note]
    assert left_out == [f"a.csv, line {n}: taken for a summary of other rows, and left out." for n in lines]


def test_a_total_that_does_not_add_up_is_kept_with_a_note():
    (note,) = table("name,n\nShell,100\nBP,80\nTotal,60\n").notes
    assert "line 4" in note
    assert "kept" in note


@pytest.mark.parametrize(
    ("value", "format", "text", "number"),
    [
        (0.14, "0%", "14%", 14),
        (0.07125, "0.0%", "7.1250%", 7.125),
        (14, '0"%"', "14%", 14),
        (20, "[$€-407]#,##0.00", "€20", 20),
        (-1200.5, '_("$"* #,##0.00_);_("$"* (#,##0.00)', "-$1200.5", -1200.5),
        (20, "#,##0.00\\ £", "£20", 20),
        (20, '#,##0 "kr"', "20 kr", 20),
        (20, "#,##0.00\\ _€", "20", 20),
        (20, "[$-409]0.00;[Red]0", "20", 20),
    ],
)
def test_a_workbooks_percentages_and_money_are_read_as_shown(value, format, text, number):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "n"])
    book.active.append(["a", value])
    book.active["B2"].number_format = format
    book.save(saved)
    found = table(saved.getvalue(), "a.xlsx")
    assert (found.rows[0].text("n"), found.number(found.rows[0], "n")) == (text, number)


def test_known_names_find_the_header_under_a_title_as_wide_as_it():
    assert table("Made by,Ann\nid,query\n1,hello\n", known=["id", "query"]).header == ("id", "query")


def test_known_names_among_the_values_are_not_the_header():
    assert table("Nr,Was,Art,Wer\n1,Task,Process,Ann\n", known=["task", "process"]).header[0] == "Nr"


def test_columns_get_distinct_names():
    assert table("a,a,,a 2,b\n1,2,3,4,5\n").header == ("a", "a 2", "column 3", "a 2 2", "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\na,x\nb,y, z\nc,w\n", "line 3: 3 cells under a header of 2"),
        ('id,name\na,"x\nb,y\n', "line 2: a quote"),
    ],
)
def test_a_row_that_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        _ = table(text).rows


@pytest.mark.parametrize(
    ("text", "number"),
    [("$1,234.50", 1234.5), ("1.234,5 €", 1234.5), ("1 200", 1200), ("1'200", 1200), ("0,125", 0.125), ("(5)", -5),
     ("−5", -5), ("1,234,567", 1234567), ("1.2E+03", 1200), ("800 tokens", 800), ("0", 0), ("n/a", None),
     ("１９．５", 19.5)],
)  # fmt: skip
def test_numbers_as_people_type_them(text, number):
    assert parse_number(text) == number


def test_other_numbers_settle_an_ambiguous_one():
    for text, number in (("a;b\n1.234;2,5\n", 1234), ("a;b\n1.234;2.5\n", 1.234), ('a,b\n"1,234",x\n', 1234)):
        found = table(text)
        assert found.number(found.rows[0], "a") == number
    found = table("a;b\n1.234;x\n")
    assert found.number(found.rows[0], "a", whole=True) == 1234
    with pytest.raises(InputError, match=r"line 2, column 'a': '1\.234' could be 1234 or 1\.234"):
        found.number(found.rows[0], "a")


@pytest.mark.parametrize("text", ["2024-03-15", "15.03.2024", "3/15/24", "15 Mar 2024", "March 15, 2024", "45366"])
def test_dates_as_people_type_them(text):
    assert parse_date(text) == date(2024, 3, 15)


def test_other_dates_settle_an_ambiguous_one():
    found = table("a,b\n01/02/2024,01/02/2024\n13/02/2024,01/03/2024\n")
    assert found.date(found.rows[0], "a") == date(2024, 2, 1)
    with pytest.raises(InputError, match="could be 2024-02-01 or 2024-01-02"):
        found.date(found.rows[0], "b")


@pytest.mark.parametrize(
    "text", ["a, b (c, d)", "a; b (c, d)", "- a\n- b (c, d)", '["a", "b (c, d)"]', "['a', 'b (c, d)']"]
)
def test_lists_in_a_cell(text):
    assert split_list(text) == ["a", "b (c, d)"]


def test_a_fields_own_name_wins_over_an_alias():
    aliases = {"title": ["name"], "run_cost": []}
    assert match_names(["Name", "TÍTLE", "Run cost ($)"], aliases) == {"title": "TÍTLE", "run_cost": "Run cost ($)"}


def test_a_workbooks_cells_keep_their_meaning():
    rows = [["id", "size", "day", "sum"], [7.0, 1.234, datetime(2024, 2, 1), "=B2*2"]]
    found = table(workbook(Data=rows), "a.xlsx")
    (row,) = found.rows
    assert (row.text("id"), found.number(row, "size"), found.date(row, "day")) == ("7", 1.234, date(2024, 2, 1))
    with pytest.raises(InputError, match=r"sheet 'Data', row 2, column 'sum': '=B2\*2' is not a number"):
        found.number(row, "sum")


def test_yaml_keeps_what_was_typed():
    text = "- &one {state: NO, id: 007, at: 12:30, day: 2024-01-01, cost: 0}\n- {<<: *one, id: b}\n"
    first, second = (record.value for record in read_records(Source(*upload("a.yml", text))))
    assert first == {"state": "NO", "id": "007", "at": "12:30", "day": "2024-01-01", "cost": 0}
    assert second == first | {"id": "b"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"a": 1}\n\n{"a": }\n', "a.jsonl, line 3, column 7: not valid JSON"),
        ("a.json", '[{"a": 1},\n]', "line 2, column 1: JSON allows no comma"),
        ("a.json", '[{"a": 1}', "cut off"),
        ("a.json", '{"a": 1, "a": 2}', "'a' appears twice"),
        ("a.yaml", "- id: a\n  title: x\n  id: b\n", "'id' appears twice"),
        ("a.yaml", "a: b: c\n", "a.yaml, line 1: not valid YAML"),
        ("a.yaml", "a: !!python/name:os.getcwd\n", "not valid YAML"),
    ],
)
def test_a_broken_file_names_the_place_and_the_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read_records(Source(*upload(name, text)))


def test_a_batch_keeps_its_ids(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 7, "query": " a "}\n\n{"ID": "007", "Query": "b"}\n{"query": "c"}\n')
    (tmp_path / "a.csv").write_text("Id;Question\n007;b, c\n")
    assert read_batch(tmp_path / "a.jsonl") == [(7, "a"), ("007", "b"), (3, "c")]
    assert read_batch(tmp_path / "a.csv") == [("007", "b, c")]


@pytest.mark.parametrize("last", ['{"id": 2}', '{"query": " "}', f'{{"query": "{"x" * 5000}"}}'], ids=range(3))
def test_a_batch_is_checked_to_its_end_first(tmp_path, last):
    (tmp_path / "a.jsonl").write_text('{"id": 1, "query": "a"}\n' + last)
    with pytest.raises(InputError, match=r"a\.jsonl, line 2"):
        read_batch(tmp_path / "a.jsonl")
