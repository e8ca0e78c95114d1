"""The fields of a request's body, or of a function's arguments, as parameters."""

from typing import Any

from core.readers.structured.loose import as_text, is_true
from core.readers.workflows import prose
from core.readers.workflows.apis.naming import Parameter, is_id
from core.readers.workflows.apis.schemas import Schemas


def body_parameters(schemas: Schemas, schema: Any) -> list[Parameter]:
    """A field that the server fills in (`readOnly`) is none. A list of objects has the parameters of one."""
    shape = schemas.shape(schema)
    if not shape.properties and len(shape.variants) == 1:
        shape = schemas.shape(shape.variants[0])
    parameters = []
    for name, value in shape.properties.items():
        field, inner = schemas.resolve(value), schemas.shape(value)
        if not is_true(field.get("readOnly")):
            holds_ids = any(is_id(key) for one in map(schemas.shape, inner.variants) for key in one.properties)
            description = prose.plain_text(as_text(field.get("description"))[:500])
            parameters.append(Parameter(name, description, name in shape.required, holds_ids=holds_ids))
    return parameters
