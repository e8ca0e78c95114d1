"""MCP `tools/list` replies, and OpenAI, Anthropic and Gemini function definitions: each tool is a workflow."""

from collections.abc import Iterator
from typing import Any

from core.errors import InputError
from core.readers.contents import Contents
from core.readers.files.source import Source, once
from core.readers.structured.documents import Record, is_structured, read_documents
from core.readers.structured.loose import as_dict, as_text, filled
from core.readers.workflows import prose
from core.readers.workflows.apis.naming import Naming
from core.readers.workflows.apis.parameters import body_parameters
from core.readers.workflows.apis.schemas import Schemas
from core.readers.workflows.fields import make_workflow
from core.text import words

_INPUT_KEYS = ("inputSchema", "input_schema", "parameters", "parametersJsonSchema")
_OUTPUT_KEYS = ("outputSchema", "output_schema", "response")
_WRAPPERS = ("result", "tools", "functions", "functionDeclarations", "function_declarations", "function")
_HINTS = {"read_only": "readOnlyHint", "destructive": "destructiveHint", "idempotent": "idempotentHint"}


def recognises(source: Source) -> bool:
    return is_structured(source) and any(_is_definition(record.value) for record in _definitions(source)[:50])


def read(source: Source) -> Contents:
    replies = [as_dict(one.value) for one in read_documents(source)]
    replies = [as_dict(reply.get("result")) or reply for reply in replies]
    server = next(filter(None, (as_dict(reply.get("serverInfo")) for reply in replies)), {})
    contents = Contents(ids="derived", source_name=as_text(server.get("name")))
    tools = []
    for record in _definitions(source):
        kind = as_text(record.fields.get("type"))
        if as_text(record.fields.get("name")) and (_input_schema(record.fields) or kind in ("", "function", "custom")):
            tools.append(record)
        elif kind not in ("", "function"):
            contents.notes.append(f"{record.where}: left out, as {kind[:40]!r} is built into the model's service.")
        else:
            raise InputError(f"{record.where}: a tool needs a name.")
    told = [prose.plain_text(as_text(tool.fields.get("description"))) for tool in tools]
    for tool, whole, description in zip(tools, told, prose.without_boilerplate(told), strict=True):
        fields = _fields(tool.fields, description, whole, as_text(server.get("address") or server.get("name")))
        contents.records.append((tool.where, make_workflow(fields, tool.where)))
    if replies[-1].get("nextCursor"):
        contents.notes.append(f"{source.name}: it has a nextCursor, so the server has more tools than this page.")
    return contents


@once
def _definitions(source: Source) -> list[Record]:
    records = []
    for document in read_documents(source):
        found = list(_unwrapped(document.value))
        records += [Record(f"{document.where}, tool {n}", value) for n, value in enumerate(found, 1)]
    return records


def _unwrapped(value: Any) -> Iterator[Any]:
    """The tools in a list, a JSON-RPC reply, a request to a model, or several pages of those."""
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item)
    elif isinstance(value, dict) and value and not value.keys() & {"workflow_id", "steps", "nodes"}:
        inner = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list | dict)]
        if inner and not _is_definition(value):
            yield from _unwrapped(inner)
        elif not value.keys() & {"jsonrpc", "serverInfo"}:
            yield value


def _is_definition(value: Any) -> bool:
    """A name and a schema of arguments. A list of software has names too, and may have "parameters"."""
    if not isinstance(value, dict) or not as_text(value.get("name")):
        return False
    schema = _input_schema(value)
    is_schema = as_text(schema.get("type")).lower() in ("object", "dict") or isinstance(schema.get("properties"), dict)
    return is_schema or "inputSchema" in value or "input_schema" in value or value.get("type") == "function"


def _input_schema(tool: dict[str, Any]) -> dict[str, Any]:
    return next(filter(None, (as_dict(tool.get(key)) for key in _INPUT_KEYS)), {})


def _fields(tool: dict[str, Any], description: str, whole_description: str, server: str) -> dict[str, Any]:
    name, annotations = as_text(tool["name"]), as_dict(tool.get("annotations"))
    title = as_text(tool.get("title") or annotations.get("title")) or prose.title_from(name)
    takes = _input_schema(tool)
    gives = next(filter(None, (as_dict(tool.get(key)) for key in _OUTPUT_KEYS)), {})
    parameters = body_parameters(Schemas(takes), takes)
    naming, subject = Naming(parameters), _subject(name)
    call = {
        "protocol": "mcp" if "inputSchema" in tool else "function",
        "server": server,
        "name": name,
        **{hint: annotations[key] for hint, key in _HINTS.items() if isinstance(annotations.get(key), bool)},
        "input_schema": takes,
        "output_schema": gives,
    }
    kept = prose.shortened(description or prose.sentence(title), prose.DESCRIPTION_CHARS // 2)
    fields = {
        "workflow_id": name,
        "title": title,
        "description": kept,
        "inputs": naming.inputs(parameters, subject, title, writes=False),
        "outputs": naming.outputs(Schemas(gives), gives, subject, title),
        "domain_knowledge": [whole_description] if whole_description not in kept else None,
        "call": filled(call),
    }
    return filled(fields)


def _subject(name: str) -> str:
    """What a tool acts on: "order" in `cancel_order` and in `get_order_details_by_id`."""
    said = words(name)
    end = next((at for at, word in enumerate(said) if at and word in ("by", "for", "from", "to", "in")), len(said))
    return next((word for word in reversed(said[:end]) if word not in ("details", "info", "information")), "")
