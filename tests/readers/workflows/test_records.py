import json

import pytest

from core.errors import InputError
from core.readers.draft import read_draft
from tests.readers.files import flow, records, upload, workbook

TRIP = {
    "workflow_id": "trip",
    "title": "Plan a trip",
    "description": "Books a café tour.",
    "download_cost": 0,
    "execution_cost": 1200,
    "tags": ["travel", "food"],
    "steps": ["Find flights", "Book, then pay"],
}
HEAD = "ID,Workflow name,Summary,Download cost,Execution cost (tokens),Keywords"
ROW = 'trip,Plan a trip,Books a café tour.,0,"1,200","travel, food"'
YAML = """
    Title: Plan a trip
    description: Books a café tour.
    token_cost: 0
    execution_tokens: "1200"
    tags: travel, food
    steps:
      - Find flights
      - Book, then pay
"""
FILES = {
    "wrapped.json": {"workflows": [TRIP]},
    "bare.json": [TRIP],
    "one.json": TRIP,
    "lines.jsonl": json.dumps(TRIP) + "\n\n",
    "no ending": json.dumps([TRIP]),
    "listed.yaml": "workflows:\n  - id: trip" + YAML,
    "keyed.yaml": "workflows:\n  trip:" + YAML,
    "semicolons.csv": f'{HEAD},Steps\n{ROW},"Find flights; Book, then pay"',
    "numbered.csv": f'{HEAD},Steps\n{ROW},"1. Find flights 2. Book, then pay"',
    "lines.csv": f'{HEAD},Steps\n{ROW},"• Find flights\n• Book, then pay"',
    "arrows.csv": f'{HEAD},Steps\n{ROW},"Find flights -> Book, then pay"',
    "columns.csv": f'{HEAD},Step 2,Step 1,Step 3\n{ROW},"Book, then pay",Find flights,',
    "continued.csv": f'{HEAD},Steps\n{ROW},Find flights\n,,,,,,"Book, then pay"',
    "book.xlsx": workbook(
        Flows=[
            ["Our flows"],
            [],
            [*HEAD.split(","), "Steps"],
            [*list(TRIP.values())[:5], "travel|food", "Find flights\nBook, then pay"],
        ],
        Notes=[["Ask Ann"]],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_workflow(name):
    assert records(name, FILES[name]) == [TRIP]


def test_one_row_a_step():
    text = """Process,Description,Step #,Step,Action,Owner,Team
Onboard,Adds a supplier,2,Verify the account,verify,Bo,Finance
Close,Closes the month,1,Export,,Cy,Finance
onboard,Adds a supplier,1,Collect the form,collect,Ann,Finance
,,10,Say hello,,,
"""
    onboard, close = records("a.csv", text)
    assert onboard == {
        "workflow_id": "onboard",
        "title": "Onboard",
        "description": "Adds a supplier",
        "Team": "Finance",
        "steps": [
            {"thought": "Collect the form", "action": "collect", "Owner": "Ann"},
            {"thought": "Verify the account", "action": "verify", "Owner": "Bo"},
            {"thought": "Say hello"},
        ],
    }
    assert (close["steps"], close["Owner"]) == ([{"thought": "Export"}], "Cy")


def test_a_description_that_differs_by_row_describes_the_steps():
    draft = read_draft([upload("a.csv", "Workflow,Step,Description\nClose,1,Export\nClose,2,Match\n")])
    (document,) = draft.update(None).documents
    assert [child.text for child in document.children] == ["Export", "Match"]
    assert document.payload["description"] == "Export. Match."
    assert any("no description column" in note for note in draft.notes)


def test_steps_on_a_sheet_of_their_own():
    steps = [["Workflow ID", "Step no", "Instruction"], [1, 1, "Open"], [1, 2, "Shut"]]
    book = workbook(Steps=steps, Flows=[["ID", "Name", "Description"], [1, "Door", "Uses a door"]])
    (door,) = records("a.xlsx", book)
    assert (door["workflow_id"], door["steps"]) == ("1", [{"thought": "Open"}, {"thought": "Shut"}])


def test_other_columns_can_be_mapped_or_left_out():
    text = "Kürzel;Name;Worum es geht;description;Geheim\na;Steuer;Reicht ein;alt;x\n"
    columns = {"kurzel": "workflow_id", "Worum es geht": "description", "Geheim": ""}
    expected = {"workflow_id": "a", "title": "Steuer", "description": "Reicht ein", "description 2": "alt"}
    assert records("a.csv", text, columns=columns) == [expected]
    with pytest.raises(InputError, match=r"no column 'Nope' to map\. The columns are: Kürzel"):
        records("a.csv", text, columns=columns | {"Nope": "tags"})
    with pytest.raises(InputError, match=r"can't be read as 'tgas'.*the fields are: workflow_id"):
        records("a.csv", text, columns=columns | {"Geheim": "tgas"})


def test_a_sheet_with_unknown_columns_says_how_to_map_them():
    with pytest.raises(InputError, match=r"no column for the title or the description.*Wat, Hoe.*Say which"):
        records("a.csv", "Wat,Hoe\nx,y\n", expected="workflows")


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("ID,Description\ncake,Bake a cake\n", "title"),
        ("ID,Steps\ncake,Mix; Bake\n", "title"),
        ("ID,Title,Price\ncake,Cake,4\n", "description"),
        ("Title,Price\nCake,4\n", "description"),
    ],
)
def test_a_sheet_with_nothing_to_update_asks_for_the_column_that_it_lacks(text, field):
    with pytest.raises(InputError, match=f"line 2: no {field}.*which column holds the {field}"):
        records("a.csv", text, expected="workflows")


def test_unknown_keys_are_kept():
    record = flow("a", category="mine", name="other", usage={"runs": 3})
    assert records("a.json", [record]) == [record]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", [flow("a"), flow("b"), flow("a")], "a.json, record 3: duplicate id 'a'.*a.json, record 1"),
        ("a.json", [flow("a"), flow("b", token_cost=-1)], r"a.json, record 2 \('b'\): token_cost: .*negative"),
        ("a.json", [flow("a", download_cost=True)], "download_cost: true is not a number"),
        ("a.json", [flow("a", title=" ")], r"record 1 \('a'\): no title"),
        ("a.json", [{"id": "a", "name": "b"}], r"record 1 \('a'\): no description"),
        ("a.json", [flow("a"), "text"], "record 2: expected an object"),
        ("a.json", {"workflows": []}, "holds no workflows"),
        ("a.csv", f"{HEAD}\n{ROW}\n{ROW}", "a.csv, line 3: duplicate id 'trip'.*line 2"),
        ("a.csv", f"{HEAD},Steps\n{ROW},x\n{ROW},x", "line 3: duplicate id 'trip'"),
        ("a.csv", f"{HEAD},Steps\n{ROW},x\ntrip,Other,,,,,y", "line 3: duplicate id 'trip', with another title"),
        ("a.csv", f"{HEAD}\na,b,c,-5,1,", r"line 2 \('a'\): download_cost: .*negative"),
        ("a.csv", f"{HEAD}\na,b,c,cheap,1,", "line 2, column 'Download cost': 'cheap' is not a number"),
        ("a.csv", f"{HEAD}\n,b,c,1,1,", "line 2: no workflow_id"),
        ("a.csv", "Title,Steps\nTea,Boil; Pour\n,Mix; Bake\n", "line 3: no title.*'tea'.*one new step"),
        ("a.csv", "Title,Description,Step\nTea,Hot,Boil\n,Sweet,Mix\n", "line 3: no title.*another description"),
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.xlsx", b"PK\x03\x04 cut", "a.xlsx: damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0\0", "Save it as a plain .xlsx"),
    ],
)
def test_a_fault_names_the_file_and_the_record(name, content, message):
    with pytest.raises(InputError, match=message):
        records(name, content)


@pytest.mark.parametrize(
    ("text", "expected", "kind"),
    [
        ("id,title,description,cost\na,b,c,5", None, "workflows"),
        ("name,description,tags\na,b,c", None, "tools"),
        ("name,description,tags\na,b,c", "workflows", "workflows"),
        ("name,description,inputs\na,b,c", None, "workflows"),
        ("name,description,price,license\na,b,5,MIT", None, "tools"),
        ("name,depth,steps,city\na,5,9000,Oslo", None, "graph"),
        ("name,description,depth,city,operator,field\na,b,5,c,d,e", None, "graph"),
    ],
)
def test_the_kind_is_told_from_the_content(text, expected, kind):
    assert read_draft([upload("a.csv", text)], expected=expected).kind == kind
