"""Any file gives a result or one of our errors, and one past a limit is refused under a cap on memory and time."""

import json
import resource
import struct
import subprocess
import sys
import zipfile
import zlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import limits
from core.errors import InputError
from core.exports import to_csv
from core.readers.draft import read_draft
from core.readers.files.source import Source
from core.readers.structured.documents import read_documents
from core.readers.tools.records import ALIASES
from core.readers.workflows.fields import STEP_COLUMNS, WORKFLOW_COLUMNS
from core.readers.workflows.n8n_graph import in_order, read_nodes
from tests.readers.files import upload, workbook, zipped
from tests.readers.workflows.test_bpmn import CLAIM
from tests.readers.workflows.test_functions import SCHEMA, tool
from tests.readers.workflows.test_github_actions import RELEASE
from tests.readers.workflows.test_markdown import RUNBOOK, SKILL
from tests.readers.workflows.test_n8n import chain, export, node
from tests.readers.workflows.test_openapi import LIBRARY
from tests.readers.workflows.test_records import FILES

ODD = ["", "-1", "1,234", "1e999", "9" * 400, "²", "٣", "01/02/03", "[1, {}]", "{1: 2}", "a; b", "x.stickyNote", "A"]
TEXT = st.sampled_from(ODD) | st.text(max_size=6)
NAMES = st.sampled_from(
    [*WORKFLOW_COLUMNS, *STEP_COLUMNS, *ALIASES, "step 1", "nodes", "workflows", "type", "main", "A"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just(10**400) | st.just("\ud800") | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=10,
)
KINDS = st.sampled_from([None, "workflows", "tools", "graph"])
SEEDS = [upload(*file) for file in FILES.items()] + [("a.zip", zipped({"a.json": chain("webhook", "slack")}))]
SEEDS += map(upload, ("a.bpmn", "a.yml", "a.md", "SKILL.md"), (CLAIM, RELEASE, RUNBOOK, SKILL))
CATALOGUES = [
    LIBRARY,
    {"result": {"tools": [tool("a", "Does a.", inputSchema=SCHEMA, outputSchema=SCHEMA, annotations={"title": "A"})]}},
    read_documents(Source("a.yml", RELEASE.encode()))[0].value,
]
CAP_BYTES, CAP_CPU_SECONDS = 400 * limits.MB, 10


def survives(name, content, kind=None):
    with suppress(InputError):
        for document in read_draft([upload(name, content)], kind=kind).update(None).documents:
            json.dumps([document.id, document.text, document.payload], allow_nan=False, ensure_ascii=False).encode()


@given(st.sampled_from(["", ".csv", ".json", ".yaml", ".xlsx", ".zip", ".las", ".txt"]), st.binary() | st.text(), KINDS)
def test_any_bytes(suffix, content, kind):
    survives(f"a{suffix}", content, kind)


@settings(max_examples=200)
@given(
    st.sampled_from(SEEDS),
    st.floats(0, 1),
    st.integers(0, 8),
    st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b"*", b"!!int "]),
)
def test_any_damage_to_a_good_file(seed, where, lost, gained):
    name, data = seed
    at = int(where * len(data))
    survives(name, data[:at] + gained + data[at + lost :])


@given(st.dictionaries(NAMES, VALUES, max_size=4), st.sampled_from([".json", ".yaml"]), KINDS)
def test_any_values_in_a_record(fields, suffix, kind):
    survives(f"a{suffix}", [{"id": "a", "name": "b", "description": "c"} | fields], kind)


def places(value):
    """Each container within a value, with one of its keys."""
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@settings(max_examples=150)
@given(st.sampled_from(CATALOGUES), st.data(), VALUES)
def test_any_value_anywhere_in_another_programs_catalogue(catalogue, data, value):
    catalogue = json.loads(json.dumps(catalogue))
    container, key = data.draw(st.sampled_from(places(catalogue)))
    container[key] = value
    survives("a.json", catalogue)


@given(st.lists(NAMES, max_size=4), st.lists(st.lists(TEXT, min_size=7, max_size=7), max_size=4), KINDS)
def test_any_cells_in_a_sheet(header, rows, kind):
    header = ["id", "name", "description", *header]
    survives("a.csv", to_csv((dict(zip(header, row, strict=False)) for row in rows), header), kind)


@given(
    st.lists(st.dictionaries(st.sampled_from(["name", "type", "id", "position", "parameters", "notes"]), VALUES)),
    VALUES,
    VALUES,
)
def test_any_values_in_an_n8n_export(nodes, connections, other):
    fields = dict.fromkeys(["name", "id", "tags", "description"], other)
    survives("a.json", {"nodes": [node("A"), *nodes], "connections": {"A": {"main": connections}, "B": other}} | fields)


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef"), st.sampled_from(["main", "ai_tool"]))))
def test_any_connections_keep_every_node_and_the_order_of_those_without_a_loop(links):
    def ordered(links):
        return [one.name for one in in_order(read_nodes(export([node(name) for name in "fbdace"], *links))[0])]

    assert sorted(ordered(links)) == list("abcdef")
    forward = [link for link in links if link[0] < link[1]]
    order = ordered(forward)
    assert all(order.index(source) < order.index(target) for source, target, _ in forward)


def declaring(data, size):
    """The zip, with another unpacked size in its directory's last entry."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def bomb():
    """A zip whose one member declares 100 bytes and unpacks to a gigabyte."""
    packer = zlib.compressobj(wbits=-15)
    megabyte = packer.compress(bytes(limits.MB)) + packer.flush(zlib.Z_FULL_FLUSH)
    data = bytearray(declaring(zipped({"a.json": megabyte * 1024}, zipfile.ZIP_STORED), 100))
    data[data.rindex(b"PK\x01\x02") + 10] = zipfile.ZIP_DEFLATED
    return bytes(data)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
PAST_A_LIMIT = {
    "large.json": (sparse, "larger than the limit of 500 MB"),
    "large.zip": (lambda _: declaring(zipped({"a": "x"}), 2**31), "unpacks to more than the limit of 1,024 MB"),
    "large.xlsx": (lambda _: declaring(workbook(A=[[1]]), 2**29), "unpacks to more than the limit of 256 MB"),
    "lying.zip": (lambda _: bomb(), "damaged"),
    "lying.xlsx": (lambda _: bomb(), "can't be read as a workbook"),
    "bzip2.zip": (lambda _: zipped({"a.json": "[]"}, zipfile.ZIP_BZIP2), "unusual method"),
    "many.zip": (lambda _: zipped({"a": ""}) * 50_001, "50,000 files"),
    "cells.csv": (lambda _: "a,b\n" * 10_000_001, "20,000,000 cells"),
    "deep.json": (lambda _: "[" * 1_000_000, "50 levels"),
    "just_too_deep.json": (lambda _: "[" * 51 + "]" * 51, "50 levels"),
    "deep.yaml": (lambda _: "[" * 1_000_000, "50 levels"),
    "laughs.yaml": (lambda _: LAUGHS, "aliases pass the limit"),
    "aliases.yaml": (lambda _: "- &a x\n" + "- *a\n" * 10_001, "aliases pass the limit"),
    "itself.yaml": (lambda _: "&a [*a]", "50 levels"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, monkeypatch, name):
    make, message = PAST_A_LIMIT[name]
    if content := make(tmp_path / name):
        (tmp_path / name).write_bytes(upload(name, content)[1])

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_CPU_SECONDS, CAP_CPU_SECONDS))

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Its buffers, one a core, would count against the cap.
    command = [sys.executable, "-c", "from core.cli import main; main()", "import", tmp_path / name]
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False)
    assert name in ran.stderr
    assert message in ran.stderr
