import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from core.errors import InputError
from core.evaluation.labels import expected
from core.evaluation.names import Names
from core.readers.files.source import Source
from core.readers.labels import kind_of, read_labels, typed_value
from core.store.base import Collection, Document
from tests.evaluation.data import WORKFLOWS


class Listed:
    """As much of an index as names need."""

    def __init__(self, kind):
        self.collection = Collection("mine", kind, 7, 0, "model", 1, "v", 1, "")
        twins = [{"workflow_id": id, "title": "Twin"} for id in ("twin_a", "twin_b")]
        self._documents = [Document(w["workflow_id"], "", (), w) for w in WORKFLOWS + twins]

    def ids(self):
        return [document.id for document in self._documents]

    def scan(self):
        return iter(self._documents)


def read(name, content, kind="workflows"):
    return read_labels(
        Source(name, content if isinstance(content, bytes) else content.encode()), Names(lambda: Listed(kind))
    )


def workbook(rows):
    book, data = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


CLEAN = [("Taxes", ("taxes",)), ("Both", ("slides", "resume")), ("Café", ())]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(json.dumps({"query": query, "workflows": ids}) for query, ids in CLEAN)),
        ("a.json", json.dumps({"queries": [{"Task": query, "Expected": ids} for query, ids in CLEAN]})),
        ("a.csv", 'query,workflows\nTaxes,taxes\nBoth,"slides, resume"\nCafé,\n'),
        (
            "a.csv",
            "My labels\r\n\r\nQUERY;Expected workflows\r\nTaxes;TAXES\r\n\r\nBoth;slides|resume\r\nCafé;none\r\n",
        ),
        ("a.csv", "query,workflows\nTaxes,File taxes\nBoth,slides; Polish a resume\nCafé,No plan\n".encode("cp1252")),
        ("a.tsv", "query\texpected-workflows\nTaxes\t['taxes']\nBoth\t['slides', 'resume']\nCafé\t[]\n"),
        (
            "a.xlsx",
            workbook(
                [
                    ["Query", "Workflows"],
                    ["Taxes", "taxes"],
                    ["Both", "Make slides, with charts\nPolish a résumé"],
                    ["Café", None],
                ]
            ),
        ),
    ],
    ids=range(7),
)
def test_files_as_people_save_them_give_the_same_labels(name, content):
    assert [(label.query, label.workflows) for label in read(name, content).labels] == CLEAN


def test_edges_are_chains_and_a_blank_is_not_the_same_as_none():
    text = "query,workflows,edges\na,taxes;trip;slides,taxes -> trip → slides\nb,taxes;trip,none\nc,taxes;trip,\n"
    assert [label.edges for label in read("a.csv", text).labels] == [(("taxes", "trip"), ("trip", "slides")), (), None]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "", "a.jsonl: no labelled queries"),
        ("a.csv", "", "a.csv: no labelled queries"),
        ("a.csv", "query,workflows\n", "a.csv: no labelled queries"),
        ("a.csv", "query,notes\na,b\n", "need the columns 'query' and 'workflows', and this has 'query', 'notes'"),
        ("a.csv", "query,workflows\na,taxes\nb,taxs\n", "line 3: .* no workflow 'taxs' .did you mean 'taxes'"),
        ("a.csv", "query,workflows\na,taxes\n,trip\n", 'line 3: there is no "query"'),
        ("a.csv", "query,workflows\na,twin\n", "line 2: 'twin' names more than one workflow"),
        ("a.csv", "query,workflows\na,tbd\n", "line 2: .* no workflow 'tbd'"),
        ("a.csv", "query,workflows,edges\na,taxes,taxes\n", "line 2: an edge is a pair"),
        ("a.jsonl", '{"query": "a", "workflows": []}\n{"query": "b"}', 'line 2: there is no "workflows"'),
        ("a.jsonl", '{"query": "a", "workflows": []}\n{"query": "b", oops}', "line 2"),
        ("a.jsonl", '{"query": "a", "workflows": []}\n{"query": "b", "workflows": [{}]}', "line 2: expected a list"),
        ("a.jsonl", '{"query": "a", "workflows": []}\n"b"', "line 2: expected an object"),
    ],
)
def test_a_fault_is_named_with_its_row(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_row_taken_for_a_footnote_is_reported():
    labels = read("a.csv", "query,workflows\na,taxes\nb,trip\n\nExported on Monday\n")
    assert len(labels.labels) == 2
    assert "line 5" in labels.notices[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("21", 21),
        ("20,37", 20.37),
        ("02489500", "02489500"),
        ("15/9-13", "15/9-13"),
        ("2019-03", "2019-03"),
        ("GR; RHOB", ("GR", "RHOB")),
        ('["GR"]', ("GR",)),
        ('"BOGALUSA, LA"', "BOGALUSA, LA"),
        ("", None),
    ],
)
def test_typed_values(text, value):
    assert typed_value(text) == value


def test_find_and_ask_labels_come_from_sheets_too():
    (tools,) = read("a.csv", "query,relevant,allowed\nq,taxes,taxes;trip\n", "tools").labels
    assert (tools.relevant, tools.allowed) == (("taxes",), ("taxes", "trip"))
    values = read("a.csv", "question;answer\na;1,5\nb;1,234\nc;\n", "graph").labels
    assert list(map(expected, values)) == [1.5, 1.234, None]


def test_the_fields_suggest_a_kind():
    files = {"a.csv": b"query,relevant\na,b", "b.jsonl": b'{"query": "a", "value": 1}', "c.csv": b"query,expected\na,b"}
    assert [kind_of(Source(*file)) for file in files.items()] == ["tools", "graph", "workflows"]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("taxes"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)
RECORDS = st.fixed_dictionaries(
    {"query": st.just("q") | VALUES}, optional=dict.fromkeys(["id", "workflows", "edges", "relevant", "value"], VALUES)
)
FILES = st.one_of(
    RECORDS.map(lambda record: ("a.jsonl", json.dumps(record).encode())),
    st.text('taxes,;->"[]1.\n ').map(lambda body: ("a.csv", f"query,expected,edges\n{body}".encode())),
    st.tuples(st.sampled_from(["a.csv", "a.xlsx", "a.json", "a.pdf"]), st.binary(max_size=40)),
)


@given(FILES, st.sampled_from(["workflows", "tools", "graph"]))
def test_any_file_gives_labels_or_one_of_our_errors(file, kind):
    try:
        assert read(*file, kind).labels
    except InputError as error:
        assert file[0] in str(error)


@pytest.mark.parametrize(
    "content",
    [
        "Query,Workflows,Expected workflows\na,invoice,taxes; trip\n",
        "Query,Workflow,Expected\na,invoice,taxes; trip\n",
        "Query,Expected workflow,Expected workflow 2,Expected workflow 3\na,taxes,trip,\n",
        "Query,Workflow #1,Workflow #2\na,taxes,trip\n",
        "Query,Workflow,Workflow\na,taxes,trip\n",
        "User query,Correct workflows\na,taxes; trip\n",
    ],
)
def test_the_columns_of_what_is_expected_are_read_and_no_others(content):
    (label,) = read("a.csv", content).labels
    assert (label.query, label.workflows) == ("a", ("taxes", "trip"))


def test_the_user_maps_columns_and_is_told_which_were_read():
    source, names = Source("a.csv", b"Said,Wanted,Workflows\na,taxes,trip\n"), Names(lambda: Listed("workflows"))
    labels = read_labels(source, names, {"said": "query", "Wanted": "workflows"})
    assert (labels.labels[0].workflows, labels.columns) == (("taxes",), (("Said", "query"), ("Wanted", "workflows")))
    with pytest.raises(InputError, match="no column 'Asked'"):
        read_labels(source, names, {"Asked": "query"})


@pytest.mark.parametrize("order", ["taxes -> trip -> taxes", "taxes -> trip; trip -> taxes", "trip -> trip"])
def test_a_circular_order_is_never_used(order):
    with pytest.raises(InputError, match="line 2: the order goes round in a circle"):
        read("a.csv", f"query,workflows,edges\na,taxes; trip,{order}\n")
    labels = read("a.jsonl", json.dumps({"query": "a", "workflows": ["taxes", "trip"], "edges": order}))
    assert labels.labels[0].edges is None
    assert "circle" in labels.notices[0]
