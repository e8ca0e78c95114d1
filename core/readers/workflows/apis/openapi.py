"""OpenAPI 3 and Swagger 2 descriptions: each operation is a workflow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.structured.documents import is_structured, read_documents
from core.readers.structured.loose import as_dict, as_list, as_text, filled, is_true
from core.readers.tabular.cells import slug
from core.readers.workflows import prose
from core.readers.workflows.apis.naming import Naming, Parameter
from core.readers.workflows.apis.parameters import body_parameters
from core.readers.workflows.apis.schemas import Schemas
from core.readers.workflows.fields import make_workflow

METHODS = ("get", "put", "post", "delete", "patch", "head", "options", "trace", "query")
_READING_METHODS = ("get", "head", "options", "trace", "query")
_SWAGGER_SCHEMA_KEYS = ("type", "format", "items", "enum", "default", "minimum", "maximum", "pattern")
_NOT_A_RESOURCE = re.compile(r"v\d[\w.]*|[\d.-]*|api|rest|.*[{}].*", re.IGNORECASE)
_LOGIN_IN_URL = re.compile(r"(?<=//)[^/@]*@")


@dataclass(frozen=True)
class _Operation:
    method: str
    path: str
    fields: dict[str, Any]
    parameters: list[dict[str, Any]]
    """Those outside the body, with references resolved."""
    body: Any
    response: Any

    @property
    def subject(self) -> str:
        """The last fixed segment of the path: "tracks" in `/albums/{id}/tracks`."""
        return next(filter(None, map(_fixed, reversed(self.path.split("/")))), "")


def recognises(source: Source) -> bool:
    if not is_structured(source):
        return False
    document = next((as_dict(one.value) for one in read_documents(source)), {})
    return as_text(document.get("openapi") or document.get("swagger"))[:1].isdigit()


def read(source: Source) -> Contents:
    document, *others = (as_dict(one.value) for one in read_documents(source))
    if any(others):
        raise InputError(f"{source.name}: an OpenAPI file holds one document, and this has more. Split it.")
    schemas = Schemas(document)
    operations = list(_operations(document, schemas))
    if not operations:
        raise InputError(f"{source.name}: an OpenAPI description with no operations.{_unresolved(schemas)}")
    parameters = [_parameters(operation, schemas) for operation in operations]
    naming = Naming(parameter for own in parameters for parameter in own)
    told = [prose.plain_text(as_text(operation.fields.get("description"))) for operation in operations]
    api = as_text(as_dict(document.get("info")).get("title"))
    contents = Contents(ids="derived", source_name=api)
    for operation, own, whole, description in zip(
        operations, parameters, told, prose.without_boilerplate(told), strict=True
    ):
        where = f"{source.name}, {operation.method.upper()} {operation.path[:80]}"
        fields = _texts(operation, description, whole)
        summary, writes = f"{fields['title']} {fields['description']}", operation.method not in _READING_METHODS
        fields |= {
            "workflow_id": as_text(operation.fields.get("operationId")) or slug(f"{operation.method} {operation.path}"),
            "inputs": naming.inputs(own, operation.subject, summary, writes=writes),
            "outputs": naming.outputs(schemas, operation.response, operation.subject, summary),
            "call": _call(operation, document, schemas),
            "credential_types": _credential_types(operation, document, schemas),
        }
        contents.records.append((where, make_workflow(filled(fields), where)))
    if schemas.unresolved:
        contents.notes.append(
            f"{source.name}: some operations, inputs or outputs may be missing.{_unresolved(schemas)}"
        )
    return contents


def _operations(document: dict[str, Any], schemas: Schemas) -> Iterator[_Operation]:
    for path, item in as_dict(document.get("paths")).items():
        shared = {} if path.startswith("x-") else schemas.resolve(item)
        for method in (key for key in shared if key.lower() in METHODS and isinstance(shared[key], dict)):
            fields = filled({key: shared.get(key) for key in ("summary", "description", "servers")})
            fields |= schemas.resolve(shared[method])
            given = map(schemas.resolve, [*as_list(shared.get("parameters")), *as_list(fields.get("parameters"))])
            by_place = {(as_text(one.get("in")), as_text(one.get("name"))): one for one in given}
            swagger_body = next((one for (place, _), one in by_place.items() if place == "body"), None)
            body = swagger_body or schemas.resolve(fields.get("requestBody"))
            parameters = [one for (place, name), one in by_place.items() if name and place != "body"]
            response = _schema_of(_success(as_dict(fields.get("responses")), schemas))
            yield _Operation(method.lower(), path, fields, parameters, _schema_of(body), response)


def _success(responses: dict[str, Any], schemas: Schemas) -> dict[str, Any]:
    """The first 2xx response that has a body. `default` is as a rule the error, unless there is no 2xx."""
    codes = sorted(code for code in responses if code.startswith("2")) or ["default"]
    return next(filter(_schema_of, (schemas.resolve(responses.get(code)) for code in codes)), {})


def _schema_of(holder: dict[str, Any]) -> Any:
    """That of a parameter, body or response. Of several media types, JSON is preferred."""
    content = as_dict(holder.get("content"))
    offered = (as_dict(content[media]).get("schema") for media in sorted(content, key=lambda m: "json" not in m))
    return holder.get("schema") or next(filter(None, offered), None)


def _parameters(operation: _Operation, schemas: Schemas) -> list[Parameter]:
    """Headers and cookies are left out: they carry credentials and versions, not the output of other calls."""
    segments = operation.path.split("/")
    in_path = {
        name: _fixed(before)
        for before, segment in zip(["", *segments], segments, strict=False)
        for name in re.findall(r"\{([^{}]+)\}", segment)
    }
    found = {name: Parameter(name, required=True, collection=collection) for name, collection in in_path.items()}
    for one in operation.parameters:
        name, schema = as_text(one["name"]), schemas.resolve(_schema_of(one))
        if one.get("in") not in ("header", "cookie"):
            description = prose.plain_text(as_text(one.get("description") or schema.get("description")))
            is_choice = "enum" in schema or "enum" in one
            required = is_true(one.get("required")) or name in in_path
            found[name] = Parameter(name, description, required, "" if is_choice else in_path.get(name, ""))
    return [*found.values(), *body_parameters(schemas, operation.body)]


def _fixed(segment: str) -> str:
    """The segment without an ending such as `.json` or `:cancel`; empty for a parameter or a version."""
    return "" if _NOT_A_RESOURCE.fullmatch(segment) else re.split(r"[.:?#]", segment)[0]


def _texts(operation: _Operation, description: str, whole_description: str) -> dict[str, Any]:
    summary = prose.plain_text(as_text(operation.fields.get("summary"))).removesuffix(".")
    id = as_text(operation.fields.get("operationId"))
    name = prose.title_from(id) if id else f"{operation.method.upper()} {operation.path}"
    if len(summary) > prose.TITLE_CHARS:
        summary, description = "", f"{summary}. {description}".strip()
    tags = [as_text(tag) for tag in as_list(operation.fields.get("tags"))]
    kept = prose.shortened(description or prose.sentence(summary or name), prose.DESCRIPTION_CHARS // 2)
    return {
        "title": summary or name,
        "description": kept,
        "tags": [*tags, *(["deprecated"] if is_true(operation.fields.get("deprecated")) else [])],
        "domain_knowledge": [whole_description] if whole_description not in kept else None,
    }


def _call(operation: _Operation, document: dict[str, Any], schemas: Schemas) -> dict[str, Any]:
    parameters = [
        {
            "name": one["name"],
            "in": one.get("in"),
            "required": is_true(one.get("required")) or one.get("in") == "path",
            "description": as_text(one.get("description")),
            "schema": schemas.copy(_schema_of(one) or {key: one[key] for key in _SWAGGER_SCHEMA_KEYS if key in one}),
        }
        for one in operation.parameters
    ]
    call = {
        "protocol": "http",
        "server": _server(operation, document),
        "method": operation.method.upper(),
        "path": operation.path,
        "read_only": operation.method in _READING_METHODS,
        "destructive": True if operation.method == "delete" else None,
        "parameters": list(map(filled, parameters)),
        "input_schema": schemas.copy(operation.body),
        "output_schema": schemas.copy(operation.response),
    }
    return filled(call)


def _server(operation: _Operation, document: dict[str, Any]) -> str:
    server = as_dict(next(iter(as_list(operation.fields.get("servers") or document.get("servers"))), None))
    url = as_text(server.get("url"))
    for name, variable in as_dict(server.get("variables")).items():
        url = url.replace(f"{{{name}}}", as_text(as_dict(variable).get("default"))[:200])[:2_000]
    if host := as_text(document.get("host")):
        schemes = as_list(document.get("schemes")) or ["https"]
        url = f"{'https' if 'https' in schemes else as_text(schemes[0])}://{host}"
    return _LOGIN_IN_URL.sub("", url + as_text(document.get("basePath")))


def _credential_types(operation: _Operation, document: dict[str, Any], schemas: Schemas) -> list[str]:
    """Such as "oauth2", "apiKey" or "bearer"."""
    defined = as_dict(as_dict(document.get("components")).get("securitySchemes") or document.get("securityDefinitions"))
    required = as_list(operation.fields.get("security", document.get("security")))
    schemes = {name: schemas.resolve(defined.get(name)) for one in required for name in as_dict(one)}
    return list(dict.fromkeys(as_text(one.get("scheme") or one.get("type")) or name for name, one in schemes.items()))


def _unresolved(schemas: Schemas) -> str:
    if not schemas.unresolved:
        return ""
    references = listed([reference[:80] for reference in schemas.unresolved], limit=3)
    return f" Only references within the file are followed, and these are not in it: {references}."
