"""Doctor's trial of a model. Only a real call shows an empty balance or a refused schema, so it makes a few."""

from collections.abc import Mapping

from pydantic import BaseModel

from core.errors import ModelError
from core.llm.base import Model, Prompt, Unavailable
from core.llm.schema import parse, strict_schema

PROBE_TOKENS = 1_000  # Room for a model that thinks first.
SCHEMA_TOKENS = 16  # A schema is accepted or refused before the reply starts.
_QUESTION = "Answer briefly.", '{"question": "Are you ready?"}'


class _Probe(BaseModel):
    ready: bool


def check_model(model: Model, replies: Mapping[str, type[BaseModel]]) -> str:
    """`replies` are the shapes that the pipelines ask for, by the name of their job."""
    trying = "a first call"
    try:
        calls = [probe := model.complete(Prompt(*_QUESTION, strict_schema(_Probe), PROBE_TOKENS))]
        try:
            parse(probe.text, _Probe)
        except ValueError:
            fault = "ignores JSON schemas" if probe.ending == "finished" else "gave no whole reply to a short question"
            raise Unavailable(f"{model.label} {fault}") from None
        for job, reply in replies.items():
            trying = f"the schema for {job}"
            calls.append(model.complete(Prompt(*_QUESTION, strict_schema(reply), SCHEMA_TOKENS)))
    except Unavailable as cause:
        raise ModelError(
            f"On {trying}, {cause}. Until that is mended, the local reasoner stands in. Check the account, the "
            f"network and PLANSCOPE_{model.provider.upper()}_URL."
        ) from None
    tokens = sum(call.input_tokens + call.output_tokens for call in calls)
    return f"{model.name} answers, and accepts all {len(replies)} schemas ({tokens:,} tokens spent)"
