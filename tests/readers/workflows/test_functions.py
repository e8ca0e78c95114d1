import pytest

from core.errors import InputError
from core.readers.draft import read_draft
from tests.readers.files import by_id, records, upload

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}, "why": {"type": "string"}}, "required": ["id"]}
NAMED = {"name": "cancel_order", "description": "Cancel an order."}


def tool(name, description="", **fields):
    return {"name": name, "description": description, "inputSchema": {"type": "object"}} | fields


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "function", "function": NAMED | {"parameters": SCHEMA}}],
        {"model": "m", "tools": [NAMED | {"type": "function", "parameters": SCHEMA}, {"type": "web_search"}]},
        {"functions": [NAMED | {"parameters": SCHEMA}]},
        [NAMED | {"input_schema": SCHEMA}, {"type": "bash_20250124", "name": "bash"}],
        {"tools": [{"functionDeclarations": [NAMED | {"parameters": SCHEMA}]}]},
        NAMED | {"input_schema": SCHEMA},
    ],
)
def test_function_definitions_read_alike_whoever_they_were_written_for(content):
    assert records("a.json", content) == [
        {
            "workflow_id": "cancel_order",
            "title": "Cancel order",
            "description": "Cancel an order.",
            "inputs": ["order_id"],
            "call": {"protocol": "function", "name": "cancel_order", "input_schema": SCHEMA},
        }
    ]


def test_an_mcp_tool_keeps_its_server_hints_and_output():
    hints = {"title": "Open a ticket", "readOnlyHint": False, "destructiveHint": False}
    tools = [tool("create_ticket", annotations=hints, outputSchema=SCHEMA)]
    found = by_id("a.json", {"jsonrpc": "2.0", "result": {"serverInfo": {"name": "desk"}, "tools": tools}})
    ticket = found["create_ticket"]
    assert (ticket["title"], ticket["outputs"]) == ("Open a ticket", ["ticket_id", "ticket_why"])
    expected = {"protocol": "mcp", "server": "desk", "read_only": False, "destructive": False, "output_schema": SCHEMA}
    assert expected.items() <= ticket["call"].items()


def test_a_further_page_is_pointed_out():
    assert "nextCursor" in read_draft([upload("a.json", {"tools": [tool("a")], "nextCursor": "2"})]).notes[0]


def test_a_tool_without_a_name_says_where():
    with pytest.raises(InputError, match=r"a\.json, tool 2: a tool needs a name"):
        records("a.json", [tool("a"), tool("")])


def test_a_list_of_software_is_not_taken_for_functions():
    model = {"name": "Llama", "description": "A model.", "license": "MIT", "parameters": {"count": "7B"}}
    assert read_draft([upload("a.json", {"tools": [model]})]).kind == "tools"
