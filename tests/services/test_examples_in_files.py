"""Examples in a workflow's field, in exports, and with the sample data."""

import json

import pytest

from core.errors import InputError
from core.paths import SAMPLE_DATA
from core.records.example import Example, example_id
from core.services.exporting import FORMATS
from tests.readers.files import flow, stored, upload

SAMPLES = {"workflows": "workflows.json", "tools": "tools.jsonl", "graph": "graph.jsonl"}


def taught(engine, collection="workflows"):
    return {example.query: (*example.records, example.source) for example in engine.examples(collection)}


def import_(engine, *workflows):
    return engine.catalogue.import_paths([upload("a.json", list(workflows))])


@pytest.mark.parametrize(
    "file",
    [
        upload("a.json", [flow("a", examples=["Fix it, please", " mend  it"])]),
        upload("a.json", [flow("a", Example_Requests=[{"query": "Fix it, please"}, {"text": "mend it"}])]),
        ("a.csv", b'Workflow ID,Title,Description,Examples\na,A,Does a,"Fix it, please; mend it"\n'),
        ("a.csv", b'workflow id;title;description;sample requests\na;A;Does a;"- Fix it, please\n- mend it"\n'),
    ],
)
def test_a_field_or_column_teaches_and_stays_out_of_the_searched_text(engine, file):
    report = engine.catalogue.import_paths([file])
    assert taught(engine) == {"Fix it, please": ("a", "field"), "mend it": ("a", "field")}
    assert "with 2 examples" in report.summary
    assert "mend" not in engine.catalogue.record("workflows", "a").text


def test_examples_follow_the_field_but_an_import_keeps_what_was_learned(engine):
    import_(engine, flow("a", examples=["one", "two", "three"]), flow("b"))
    engine.learning.teach("workflows", [Example("two", ("b",), source="feedback"), Example("four", ("a",))])
    import_(engine, flow("a", examples=["two"]), flow("b", examples=["three", "five"]))
    learned = {"two": ("b", "feedback"), "four": ("a", "file")}
    assert taught(engine) == learned | {"three": ("b", "field"), "five": ("b", "field")}
    engine.catalogue.save_workflow("workflows", flow("b", examples=["five"]))
    assert "three" not in taught(engine)
    engine.catalogue.remove("workflows", ["b"])
    assert taught(engine) == learned
    assert [one.query for one in engine.learning.set_aside("workflows", engine.examples())] == ["two"]


def test_a_withdrawn_example_leaves_the_field_too(engine):
    import_(engine, flow("a", examples="one; two"))
    engine.withdraw_examples("ONE")
    engine.catalogue.import_paths([("a.csv", engine.catalogue.export("workflows", "csv"))], "other")
    assert taught(engine, "other") == taught(engine) == {"two": ("a", "field")}


def test_what_in_a_field_teaches_nothing_is_named(engine):
    report = import_(engine, flow("a", examples=["shared", {"input": 1}]), flow("b", examples=["Shared", "x" * 5_000]))
    assert taught(engine) == {}
    assert ["both a and b" in report.notes[0], "Some examples of a are not" in report.notes[1]] == [True, True]
    assert engine.catalogue.workflow("workflows", "a").examples == ["shared", {"input": 1}]


@pytest.mark.parametrize(("kind", "format"), [(kind, format) for kind in FORMATS for format in FORMATS[kind]])
def test_an_export_carries_the_examples(engine, kind, format):
    engine.import_files(SAMPLE_DATA / SAMPLES[kind], collection="one")
    ids = () if kind == "graph" else tuple(engine.workspace.index("one").ids()[3:5])
    examples = [
        Example('=1+1, "Łódź"', ids, (ids,) if ids else None, "suggestion"),
        Example("nothing does this", source="feedback"),
        Example("007", reading={"word": {"column": [1, None]}}, source="model"),
    ]
    engine.learning.teach("one", examples)
    engine.catalogue.import_paths([(f"out.{format}", engine.catalogue.export("one", format))], "other")
    assert set(engine.examples("other")) == set(examples)
    assert stored(engine, "other") == stored(engine, "one")


def test_an_old_export_undoes_no_later_correction_and_a_damaged_one_is_refused(engine):
    import_(engine, flow("a"), flow("b"))
    engine.learning.teach("workflows", [Example("one", ("a",))])
    old = engine.catalogue.export("workflows")
    engine.learning.teach("workflows", [Example("one", ("b",), source="feedback")])
    engine.catalogue.import_paths([("old.json", old)])
    assert taught(engine) == {"one": ("b", "feedback")}
    for damaged in ([{"records": ["a"]}], [{"query": " "}], "text"):
        with pytest.raises(InputError, match=r"a\.json.*learned_examples"):
            import_(engine, flow("a", learned_examples=damaged))


def test_unchanged_samples_are_given_their_examples_once(engine):
    engine.import_files(SAMPLE_DATA / "workflows.json")
    engine.catalogue.ensure_samples(only="workflows")
    examples, index = engine.examples(), engine.workspace.index("workflows")
    assert {example.source for example in examples} == {"model"}
    assert {id for example in examples for id in example.records} == set(index.ids())
    labels = (SAMPLE_DATA / "labelled_plans.jsonl").read_bytes().splitlines()
    assert {example_id(json.loads(line)["query"]) for line in labels}.isdisjoint(example.id for example in examples)
    engine.withdraw_examples(*(example.query for example in examples))
    engine.catalogue.ensure_samples(only="workflows")
    assert engine.examples() == []


def test_a_users_own_workflows_are_given_no_sample_examples(engine):
    engine.import_files(SAMPLE_DATA / "workflows.json")
    import_(engine, flow("federal_return_2025"))
    engine.catalogue.ensure_samples(only="workflows")
    assert engine.examples() == []
