import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.exports import to_csv
from core.paths import SAMPLE_DATA
from core.readers.draft import read_draft
from core.readers.files.source import Source
from core.readers.tabular.tables import read_tables
from core.services.exporting import FORMATS, write_records
from tests.readers.files import flow, records, stored, upload

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "'=1", "''+1"]
SAMPLES = {"workflows": "workflows.json", "tools": "tools.jsonl", "graph": "graph.jsonl"}
TEXT = st.text(max_size=8) | st.sampled_from([*FORMULAS, "n/a", "NO", "007", "1e3", "a, b", "[1]", "x\r\ny", "_x000D_"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
WORDS = TEXT.filter(str.strip)
WORKFLOWS = st.fixed_dictionaries(
    {"workflow_id": WORDS, "title": WORDS, "description": WORDS},
    optional={
        "state": TEXT,
        "tags": st.lists(TEXT, max_size=2),
        "rating": st.floats(0, 5),
        "download_cost": st.floats(0, 1e6),
    }
    | dict.fromkeys(["steps", "edge_cases", "owner", "category", "Step 1", "other_fields", "action"], VALUES),
)


@pytest.mark.parametrize(("kind", "format"), [(kind, format) for kind in FORMATS for format in FORMATS[kind]])
def test_the_samples_import_back_to_the_same_thing(engine, kind, format):
    engine.import_files(SAMPLE_DATA / SAMPLES[kind], collection="one")
    data = engine.catalogue.export("one", format)
    engine.catalogue.import_paths([(f"out.{format}", data)], "other")
    assert stored(engine, "other") == stored(engine, "one")
    assert engine.catalogue.export("other") == engine.catalogue.export("one")


@pytest.mark.parametrize("format", FORMATS["workflows"])
@given(flows=st.lists(WORKFLOWS, min_size=1, max_size=3, unique_by=lambda one: one["workflow_id"].strip()))
def test_any_workflows_import_back_to_the_same_thing(format, flows):
    before = records("in.json", flows)
    assert records(f"out.{format}", write_records("workflows", before, format)) == before


def test_no_cell_is_a_formula_and_each_reads_back():
    data = to_csv([{"=name": text, "number": -5} for text in FORMULAS])
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == [f"'{text}" for text in ["=name", *FORMULAS]]
    assert rows[1][1] == "-5"
    assert [row.text("=name") for row in read_tables(Source("a.csv", data))[0].rows] == FORMULAS


def test_an_unknown_format_lists_the_known_ones(engine):
    engine.catalogue.store(read_draft([upload("a.json", [flow("a")])]))
    with pytest.raises(InputError, match="json, jsonl, yaml, csv"):
        engine.catalogue.export("workflows", "pdf")


@pytest.mark.shared
@pytest.mark.parametrize("file", ["plan/marketplace/workflows.json", "plan/toole/workflows.json", "find/tools.jsonl"])
def test_the_benchmark_catalogues_import_back_from_csv(engine, shared, file):
    engine.import_files(shared / "bench" / file, collection="one")
    engine.catalogue.import_paths([("out.csv", engine.catalogue.export("one", "csv"))], "other")
    assert stored(engine, "other") == stored(engine, "one")
