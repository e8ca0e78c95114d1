import json

import pytest

from core.errors import InputError
from core.readers.draft import read_draft
from core.readers.structured.yaml_values import to_yaml
from core.records.workflow import Workflow
from tests.readers.files import by_id, upload


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def thing(*fields, **others):
    return {"type": "object", "properties": {name: {"type": "string"} for name in fields} | others}


def many(schema):
    return {"type": "array", "items": schema}


def operation(id, returns=None, *parameters, **fields):
    response = {"content": {"application/json": {"schema": returns}}} if returns else {}
    return {"operationId": id, "parameters": list(parameters), "responses": {"200": response}} | fields


def query(name, description="", required=True):
    return {"name": name, "in": "query", "required": required, "description": description}


def api(paths, title="Library", **schemas):
    return {"openapi": "3.0.3", "info": {"title": title}, "paths": paths, "components": {"schemas": schemas}}


LIBRARY = api(
    {
        "/v1/books/{id}": {"get": operation("getBook", ref("BookDto")), "delete": operation("dropBook")},
        "/v1/authors/{author}/books": {"get": operation("booksBy", thing("total", data=many(ref("SimpleBook"))))},
        "/v1/me/books": {"put": operation("keep", None, query("ids", required=False))},
        "/v1/me/following": {"put": operation("follow", None, query("ids", "The IDs of the authors."))},
        "/v1/loans": {"post": operation("borrow", thing("id", "bookId", "due"), query("bookIDs"), query("days"))},
        "/v1/shelves/{name}": {"get": operation("shelf", thing("name", "room"))},
    },
    SimpleBook=thing("id", "title"),
    BookDto={"allOf": [ref("SimpleBook"), thing(writers=many(ref("shop.v1.Author")), sequel=ref("BookDto"))]},
    **{"shop.v1.Author": thing("id", "name", books=many(ref("BookDto")))},
)


@pytest.mark.parametrize(
    ("id", "inputs", "outputs"),
    [
        ("getBook", ["book_id"], ["book_id", "author_id", "book_title"]),
        ("booksBy", ["author_id"], ["book_id", "book_title"]),
        ("keep", ["book_id"], []),
        ("follow", ["author_id"], []),
        ("borrow", ["book_id", "days"], ["loan_id", "book_id", "loan_due"]),
    ],
)
def test_an_id_has_one_name_wherever_it_is_taken_or_given(id, inputs, outputs):
    found = by_id("a.json", LIBRARY)[id]
    assert (found.get("inputs", []), found.get("outputs", [])) == (inputs, outputs)


def test_a_thing_that_is_found_by_name_chains_by_its_own_name_only():
    shelf = by_id("a.json", LIBRARY)["shelf"]
    assert shelf["inputs"] == shelf["outputs"][:1]
    assert shelf["inputs"][0].endswith("_name")


@pytest.mark.parametrize("name", ["a.yaml", "a.txt", "openapi"])
def test_yaml_reads_as_json_does(name):
    assert by_id(name, "# The library\n" + to_yaml(LIBRARY)) == by_id("a.json", LIBRARY)


def test_a_call_has_what_a_caller_needs():
    document = LIBRARY | {
        "servers": [{"url": "https://me:pw@{region}.books.test", "variables": {"region": {"default": "eu"}}}],
        "security": [{"token": []}],
        "components": LIBRARY["components"] | {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
    found = by_id("a.json", document)
    call = {"protocol": "http", "server": "https://eu.books.test", "method": "DELETE", "path": "/v1/books/{id}"}
    assert found["dropBook"]["call"] == call | {"read_only": False, "destructive": True}
    assert (found["dropBook"]["credential_types"], found["dropBook"]["source_name"]) == (["bearer"], "Library")
    schema = found["getBook"]["call"]["output_schema"]
    assert schema["allOf"][0] == thing("id", "title")
    assert schema["allOf"][1]["properties"]["sequel"] == {"title": "BookDto"}


def test_swagger_2_has_its_body_among_the_parameters():
    body = {"in": "body", "name": "body", "schema": {"$ref": "#/definitions/Order"}}
    order = thing("item", id={"readOnly": True}) | {"required": ["id", "item"]}
    post = {"parameters": [body, {"in": "header", "name": "X-Key", "required": True}], "responses": {"201": body}}
    document = {"swagger": "2.0", "host": "shop.test", "basePath": "/v2", "paths": {"/orders": {"post": post}}}
    found = by_id("a.json", document | {"definitions": {"Order": order}})["post_orders"]
    assert (found["title"], found["inputs"], found["outputs"]) == ("POST /orders", ["item"], ["order_id", "order_item"])
    assert found["call"]["server"] == "https://shop.test/v2"


def test_the_searched_text_has_no_boilerplate_markup_or_long_lists():
    wide = thing("id", *(f"field{n}" for n in range(60)))
    told = "Lists **{}**, as [shown](https://x.test). Needs the admin scope."
    paths = {f"/{name}": {"get": operation(name, wide, description=told.format(name))} for name in ("cats", "b", "c")}
    cats = Workflow.model_validate(by_id("a.json", api(paths))["cats"])
    assert cats.full_text == "Cats. Lists cats, as shown. cat id"
    assert "admin scope" in cats.domain_knowledge[0]


def test_a_reference_out_of_the_file_is_reported_and_not_followed(tmp_path):
    (tmp_path / "pet.json").write_text(json.dumps(thing("id")))
    paths = {"/pets": {"get": operation("pets", {"$ref": "pet.json"})}, "/loop": {"$ref": "#/paths/~1loop"}}
    (tmp_path / "a.json").write_text(json.dumps(api(paths)))
    draft = read_draft([tmp_path / "a.json"])
    assert [one.payload.get("outputs") for one in draft.update(None).documents] == [None]
    assert "pet.json" in draft.notes[0]


def test_schemas_that_double_at_each_level_stay_small():
    schemas = {f"S{n}": thing(**dict.fromkeys("abcd", ref(f"S{n + 1}"))) for n in range(60)}
    found = by_id("a.json", api({"/a": {"get": operation("a", ref("S0"))}}, **schemas))
    assert len(json.dumps(found)) < 30_000


def test_an_operation_id_that_is_used_twice_loses_nothing():
    assert list(by_id("a.json", api({"/a": {"get": operation("x"), "put": operation("x")}}))) == ["x", "x_2"]


def test_a_description_with_no_operations_is_refused():
    with pytest.raises(InputError, match="no operations"):
        read_draft([upload("a.json", api({}))])
