"""A model as the reasoner. It writes the same typed query, and is held to the question's ids, dates and numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from core.ask.answer.records import record_text
from core.ask.model_reply import Reply
from core.ask.parser import validation
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.parse import Reading, not_found
from core.ask.parser.senses import Mention
from core.ask.parser.terms import quoted
from core.ask.reasoner import Reasoner
from core.context import Context
from core.llm.base import Unavailable
from core.llm.conversation import Conversation, prompt
from core.llm.schema import field_guide

SHOWN_VALUES = 30
TOO_LITTLE = "NOT ENOUGH"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class ModelReasoner:
    def __init__(self, model: Conversation, local: Reasoner, context: Context, lexicon: Lexicon) -> None:
        self._model = model
        self._local = local
        self._context = context
        self._lexicon = lexicon

    def read(self, question: str, mentions: tuple[Mention, ...]) -> Reading:
        local = self._local.read(question, mentions)
        sure = self._context.local_from is not None and local.status == "answered" and not local.guesses
        if sure or local.picked:
            if local.status != "described":  # The model still writes an open answer.
                self._context.stay_local()
            return local
        try:
            reading = _read(question, mentions, self._lexicon, self._model)
        except Unavailable as cause:
            self._context.fell_back("the reading of the question", cause)
            return local
        if reading.query is None:
            return replace(reading, options=local.options)
        confirmed = reading.query == local.query and not local.guesses
        return reading if confirmed else replace(reading, guesses=(f"the question as {self._model.label} read it",))

    def describe(
        self, question: str, narrow: Sequence[str], wide: Sequence[str], on_text: Callable[[str], None] | None
    ) -> tuple[str, Sequence[str]]:
        try:
            for ids in dict.fromkeys([tuple(narrow), tuple(wide)]):
                with self._context.stage("write", records=len(ids)) as span:
                    text = _write(question, [record_text(id, self._lexicon) for id in ids], self._model, on_text)
                    span.decision = "written" if text else "too little context"
                if text:
                    return text, ids
            return "", wide
        except Unavailable as cause:
            self._context.fell_back("the writing", cause)
            return self._local.describe(question, narrow, wide, on_text)


def _read(question: str, mentions: tuple[Mention, ...], lexicon: Lexicon, model: Conversation) -> Reading:
    data = {"types": _types(lexicon), "phrases": _phrases(mentions), "question": question}
    system = prompt("core.ask", "read") + field_guide(Reply)
    reply = model.ask(system, data, Reply, lambda reply: _check(reply, mentions, lexicon))
    unread = tuple(word for word in reply.unread if word.lower() in question.lower())
    if reply.verdict == "out_of_scope":
        return Reading(mentions, "out_of_scope")
    if reply.verdict == "not_found":
        return not_found(mentions, list(unread) or [question], lexicon)
    if reply.verdict == "unclear" or (reply.verdict == "query" and reply.unread):
        problem = (
            f"I did not understand {quoted(unread) or 'a part of it'}, and leaving that out could change the answer."
        )
        return Reading(mentions, "not_understood", problem=problem, unread=unread)
    if reply.query:
        strangers = [
            m.text for m in mentions if not (m.is_known or m.fault) and re.search(r"\d[/_-]\d+-\d|\d{5}", m.text)
        ]
        if missing := strangers or validation.unknown_values(reply.query, lexicon.schema):
            return not_found(mentions, missing, lexicon)
    return Reading(mentions, "answered" if reply.verdict == "query" else "described", reply.query)


def _write(
    question: str, records: Sequence[str], model: Conversation, on_text: Callable[[str], None] | None
) -> str | None:
    """None if the records hold too little."""
    numbered = [f"[{n}] {record}" for n, record in enumerate(records, 1)]
    text = model.write(prompt("core.ask", "answer"), {"question": question, "records": numbered}, on_text).strip()
    if text.startswith(TOO_LITTLE):
        return None
    cited = [int(n) for n in re.findall(r"\[(\d{1,4})\]", text)]
    if not cited or not all(1 <= n <= len(records) for n in cited):
        raise Unavailable(f"{model.label}'s answer did not cite the records")
    if set(_NUMBER.findall(re.sub(r"\[\d+\]", "", text))) - set(_NUMBER.findall(" ".join(records))):
        raise Unavailable(f"{model.label}'s answer had a number that is not in the records")
    return text


def _check(reply: Reply, mentions: Sequence[Mention], lexicon: Lexicon) -> None:
    if reply.verdict == "query" and not reply.steps:
        raise ValueError("A query has one or two steps.")
    if not (query := reply.query):
        return
    validation.check_query(query, lexicon.schema)
    if reply.verdict == "query" and not reply.unread:
        written = query.model_dump_json(exclude_defaults=True)
        kinds = [{sense.kind for sense in mention.senses} for mention in mentions]
        if {"period"} in kinds and '"periods"' not in written:
            raise ValueError("The query leaves out the question's date.")
        if {"number"} in kinds and not re.search(r'"(periods|number|limit|contains)"', written):
            raise ValueError("The query leaves out the question's number.")


def _types(lexicon: Lexicon) -> dict[str, Any]:
    return {
        type.name: {
            "called": lexicon.noun(type.name),
            "axis": sorted(type.axes),
            "joined_to": {other: sorted(relations) for other, relations in sorted(type.joins.items())},
            "attributes": {
                name: {
                    "kind": attribute.kind,
                    "unit": attribute.unit,
                    "some_values": _some(sorted(attribute.values.values())),
                }
                for name, attribute in type.attributes.items()
            },
        }
        for type in lexicon.schema.types.values()
    }


def _some(values: list[str]) -> list[str]:
    return [text[:80] for text in (values if len(values) <= SHOWN_VALUES else values[:3])]


def _phrases(mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    return [
        {"phrase": mention.text, "type": m.type, "attribute": m.attribute, "values": list(m.values[:SHOWN_VALUES])}
        for mention in mentions
        for sense in mention.senses
        for m in sense.meanings
        if m.kind == "value" and sense.trust != "offer"
    ]
