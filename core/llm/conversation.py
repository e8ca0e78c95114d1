"""One request's calls to a model: structured replies, a disk cache, a cap on calls and a count of tokens.

Instructions go in the system prompt, which comes from a data file. Users' and catalogues' text goes in the user turn
as JSON values, so it can't close a tag or pose as an instruction.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

from core.llm.base import LastingFailure, Model, OverCap, Prompt, TextListener, Unavailable
from core.llm.schema import Reply, parse, strict_schema
from core.results import Usage
from core.store.cache import DiskCache, cache_key


@cache
def prompt(package: str, name: str) -> str:
    """The text of `prompts/<name>.md` in a pipeline's package."""
    return files(package).joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


class Conversation:
    """Any thread may use it. With `max_calls` 0, or after a lasting failure, it answers from the cache alone."""

    def __init__(self, model: Model, replies: DiskCache, max_calls: int) -> None:
        self.provider = model.provider
        self.label = model.label
        self.name = model.name
        self.identity = model.identity
        self._model = model
        self._replies = replies
        self._max_calls = max_calls
        self._counts: Counter[str] = Counter()
        self._failure: LastingFailure | None = None
        self._lock = Lock()

    @property
    def usage(self) -> Usage:
        with self._lock:
            return Usage(**self._counts)

    def ask(
        self, system: str, data: Mapping[str, Any], schema: type[Reply], check: Callable[[Reply], object] | None = None
    ) -> Reply:
        """A reply that fits `schema` and that `check` doesn't reject with a ValueError. Only such ones are cached."""

        def read(text: str) -> Reply:
            try:
                reply = parse(text, schema)
                if check:
                    check(reply)
            except ValueError:
                raise Unavailable(f"{self.label}'s reply was not valid") from None
            return reply

        key = cache_key(*self.identity, system, data, strict_schema(schema))
        if (known := self._recall(key)) is not None:
            return read(known)
        reply = read(text := self._call(system, data, strict_schema(schema), None))
        self._replies.put({key: text.encode()})
        return reply

    def write(self, system: str, data: Mapping[str, Any], on_text: TextListener | None = None) -> str:
        """A reply in prose, streamed: `on_text` hears each piece."""
        key = cache_key(*self.identity, system, data)
        if (known := self._recall(key)) is not None:
            if on_text:
                on_text(known)
            return known
        text = self._call(system, data, None, on_text)
        self._replies.put({key: text.encode()})
        return text

    def _recall(self, key: str) -> str | None:
        if (stored := self._replies.get([key]).get(key)) is None:
            return None
        with self._lock:
            self._counts["cached_calls"] += 1
        return stored.decode()

    def _call(
        self, system: str, data: Mapping[str, Any], schema: dict[str, Any] | None, on_text: TextListener | None
    ) -> str:
        with self._lock:
            if self._failure:
                raise LastingFailure(*self._failure.args)
            if self._counts["calls"] >= self._max_calls:
                self._counts["denied_calls"] += 1
                raise OverCap(f"the cap of {self._max_calls} model calls was reached")
            self._counts["calls"] += 1
        try:
            reply = self._model.complete(Prompt(system, json.dumps(data, ensure_ascii=False), schema), on_text)
        except LastingFailure as failure:
            self._failure = failure
            raise
        with self._lock:
            self._counts.update(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        if reply.ending == "refused":
            raise Unavailable(f"{self.label} declined to answer")
        if reply.ending == "cut off":
            raise Unavailable(f"{self.label}'s reply was cut off")
        if reply.ending == "invalid" or not reply.text.strip():
            raise Unavailable(f"{self.label}'s reply was not valid")
        return reply.text
