"""A guest's plan doesn't quote what the owner's users asked.

It is done to the finished result, as the evidence in the memo is shared by all visitors.
"""

import re
from typing import Any, TypeVar

from pydantic import BaseModel

from core.retrieval.examples import Examples

M = TypeVar("M", bound=BaseModel)
# These come with the catalogue, or are written from its text, as the sample's are.
PUBLIC_SOURCES = ("field", "model")
_QUOTATION = re.compile(r"\b([Tt])he example “")


def without_private_examples(result: M, examples: Examples) -> M:
    """Wherever a reason says "the example “…”" of a private one, it then says "an example"."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: own if name == "query" else cleaned(own) for name, own in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(cleaned, value))
        return _unquoted(value, examples) if isinstance(value, str) else value

    fields = result.model_dump()
    return result if (new := cleaned(fields)) == fields else result.model_validate(new)


def _unquoted(text: str, examples: Examples) -> str:
    if not (opening := _QUOTATION.search(text)):
        return text
    rest = text[opening.end() :]
    # An example may hold quotation marks itself, so the longest text that is one ends the quotation.
    for end in reversed([mark.start() for mark in re.finditer("”", rest)]):
        if example := examples.get(rest[:end]):
            article = "An" if opening[1] == "T" else "an"
            said = opening[0] + rest[: end + 1] if example.source in PUBLIC_SOURCES else f"{article} example"
            return text[: opening.start()] + said + _unquoted(rest[end + 1 :], examples)
    return text
