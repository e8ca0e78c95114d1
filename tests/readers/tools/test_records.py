import io
import json
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.exports import to_csv
from core.readers.draft import read_draft
from core.readers.faults import BadRows
from core.readers.files.source import Choices, Source
from core.readers.tools import records
from core.readers.tools.prices import read_plans
from core.records.tool import Tool

FULL = {
    "id": "quill",
    "name": "Quill",
    "aliases": ["Quill IDE"],
    "description": "An editor, with chat.",
    "category": "IDE",
    "license": "Apache-2.0 OR MIT",
    "platforms": ["linux", "macos"],
    "features": ["chat", "open source"],
    "plans": [{"name": "Hobby", "usd_per_month": 0}, {"name": "Enterprise", "usd_per_month": None}],
    "as_of": "2026-04-25",
    "stars": 1200,
}


def read(text, name="tools.csv"):
    source = Source(name, text if isinstance(text, bytes) else text.encode())
    assert records.recognises(source)
    return [tool for _, tool in records.read(source).records]


def test_every_format_gives_the_same_tool():
    expected = [Tool.model_validate(FULL)]
    payload = expected[0].document().payload
    assert read(json.dumps(FULL), "a.jsonl") == expected
    assert read(json.dumps({"tools": [payload]}), "a.json") == expected
    assert read(to_csv([payload])) == expected


def test_a_spreadsheet_as_people_make_it():
    book = openpyxl.Workbook()
    for row in (
        ["Our tools"],
        [],
        ["Tool", "Summary", "Price (USD/year)", "Licence", "OS", "Open source?", "Last checked"],
        ["Quill C++", "An editor", 240, "n/a", "Mac/Linux", "Yes", date(2026, 4, 25)],
    ):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    (tool,) = read(saved.getvalue(), "a.xlsx")
    assert (tool.id, tool.entry_price, tool.license, tool.platforms) == ("quill-c++", 20, None, ("Mac", "Linux"))
    assert (tool.open_source, tool.as_of) == (True, date(2026, 4, 25))


@pytest.mark.parametrize(
    ("price", "plans"),
    [
        ("20", [("Paid", 20)]),
        ("0", [("Free", 0)]),
        ("1.95E+01", [("Paid", 19.5)]),
        ("$１９．５/mo", [("Paid", 19.5)]),
        ("Free", [("Free", 0)]),
        ("", []),
        ("from $9.99/mo", [("Paid", 9.99)]),
        ("$1,200 per year", [("Paid", 100)]),
        ("$10 / month, billed annually", [("Paid", 10), ("billed annually", None)]),
        ("$10-20", [("Paid", 10), ("Paid", 20)]),
        ("Free / $20", [("Free", 0), ("Paid", 20)]),
        ("Free; Max 5x: $100; Enterprise", [("Free", 0), ("Max 5x", 100), ("Enterprise", None)]),
        ("Freemium", [("Free", 0), ("Paid", None)]),
        ("Contact sales", [("Contact sales", None)]),
        ("14-day free trial", [("14-day free trial", None)]),
        ("$49/month, minimum 3 users", [("Paid", 49), ("minimum 3 users", None)]),
        ("$49/month, minimum 3", [("Paid", 49), ("minimum 3", None)]),
        ("$99/month, free support", [("Paid", 99), ("free support", None)]),
        ("Free for 5 users; Pro 12 per user", [("Free for 5 users", 0), ("Pro", 12)]),
        ("Contact sales, 10+ seats", [("Contact sales", None), ("10+ seats", None)]),
        ("2.9% per sale", [("2.9% per sale", None)]),
        ("$1.2k", [("Paid", 1200)]),
        ("10-20", [("Paid", 10), ("Paid", 20)]),
        ("20 USD a month", [("Paid", 20)]),
        ("$3/week", [("Paid", 13)]),
        ("$60/quarter", [("Paid", 20)]),
        ("$60 per 6 months", [("Paid", 10)]),
        ("$120/year ($12 if monthly)", [("Paid", 10)]),
        ("$0.50 per hour", [("$0.50 per hour", None)]),
    ],
)
def test_a_plain_price_column(price, plans):
    (tool,) = read(f'name,description,price\nQuill,An editor,"{price}"\n')
    assert [(plan.name, plan.usd_per_month) for plan in tool.plans] == plans


@pytest.mark.parametrize(
    ("licence", "is_open"),
    [
        *((name, True) for name in ("MIT", "GPLv3", "Apache License 2.0", "BSD-3-Clause", "AGPL-3.0 OR Commercial")),
        *((name, False) for name in ("Proprietary", "Subscription", "Per seat", "Perpetual", "Freeware")),
        *((name, None) for name in ("Custom", "See website", "BUSL-1.1", "Limited")),
    ],
)
def test_only_a_known_open_licence_is_open_source(licence, is_open):
    assert read(f"name,description,licence\nQuill,An editor,{licence}\n")[0].open_source is is_open


def test_decimal_commas():
    assert read("name;description;price\nQuill;An editor;9,99\n")[0].entry_price == 9.99


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,description,price\nA,One,5\nB,,5\n", "line 3: description"),
        ("name,description,price\nA,One,€5\n", "line 2: the price is in €"),
        ("name,description,price\nA,One,200 kr\n", "line 2: the price is in kr"),
        ("name,description,price\nA,One,CA$20\n", r"line 2: the price is in CA\$"),
        ("name,description,price\nA,One,-5\n", "line 2: the price is below 0"),
        ("name,description,price\nA,One,#DIV/0!\n", "line 2: '#DIV/0!' is not a price"),
        ("name,description\nA,One\na,Two\n", "line 3: the id 'a' is also that of tools.csv, line 2"),
        ("name,price,licence\nA,5,MIT\n", "no description column"),
    ],
)
def test_faults_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_other_things_with_a_name_and_a_description_are_not_tools():
    assert not records.recognises(Source("a.csv", b"name,description,depth,field\nA-1,A well,3000,Troll\n"))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("a1 $.,;-/[]{}", max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "price", "x"]), inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(list(records.ALIASES)), VALUES, max_size=3))
def test_any_record_gives_a_tool_or_our_error(fields):
    with suppress(InputError):
        source = Source("a.json", json.dumps({"name": "A", "description": "B"} | fields).encode())
        ((_, tool),) = records.read(source).records
        assert Tool.from_document(tool.document()) == tool


@pytest.mark.parametrize(
    ("plan", "monthly"),
    [
        ("169 USD/year", 14.08),
        ({"name": "Pro", "price": "$120 per user per year"}, 10),
        ({"name": "Pro", "price": 120, "billing": "annual"}, 10),
        ({"name": "Pro", "usd_per_year": 120}, 10),
        ({"name": "Pro", "annual_fee": 120}, 10),
        ({"name": "Pro", "price_usd_month": 10}, 10),
        ({"name": "Pro", "usd_per_month": 10, "billing": "annual"}, 10),
        ({"name": "Ultimate (169 USD/year)", "usd_per_month": None}, 14.08),
        ({"name": "Basic (49 CNY/month)", "usd_per_month": None}, None),
        ({"name": "Starter ($5/month of credit)", "usd_per_month": None}, None),
    ],
)
def test_a_yearly_price_is_read_wherever_it_stands(plan, monthly):
    assert Tool(name="T", description="D", plans=read_plans([plan], "plans")).entry_price == monthly


def test_bad_cells_are_listed_together_and_their_rows_can_be_skipped():
    text = "name,description,price,checked\nA,One,5,\nB,Two,€5,soon\nC,,5,\na,Four,6,\nE,Five,7,never\nF,Six,8,\n"
    with pytest.raises(BadRows) as raised:
        read(text)
    assert [fault.split("line ")[1][0] for fault in raised.value.faults] == [*"33456"]
    contents = records.read(Source("a.csv", text.encode(), choices=Choices(skip_bad_rows=True)))
    assert [(tool.id, tool.entry_price) for _, tool in contents.records] == [("a", 5), ("f", 8)]
    assert (len(contents.skipped), contents.unreadable) == (5, True)


def test_a_graphs_table_says_that_its_bad_rows_cannot_be_skipped():
    with pytest.raises(InputError, match=r"line 3.*doesn't apply to graph data"):
        read_draft([("wells.csv", b"id,depth\na,1\na,2\n")], choices=Choices(skip_bad_rows=True))
