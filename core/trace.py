"""The record of what a request did: one span a stage, in the order in which they started."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any


@dataclass(slots=True)
class Span:
    """One stage. `inputs` and `outputs` hold plain JSON values; `depth` counts the spans around it."""

    name: str
    start_ms: float
    depth: int = 0
    duration_ms: float = 0.0
    inputs: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, Any] = field(default_factory=dict)
    decision: str = ""
    reason: str = ""
    cached: bool = False
    tokens: int = 0


SpanListener = Callable[[Span], None]


class Tracer:
    """Collects one request's spans, on that request's thread. `listener` hears of each as it finishes."""

    def __init__(self, listener: SpanListener | None = None) -> None:
        self.spans: list[Span] = []
        self._listener = listener
        self._started = perf_counter()
        self._depth = 0

    @property
    def elapsed_ms(self) -> float:
        return (perf_counter() - self._started) * 1000

    @contextmanager
    def span(self, name: str, **inputs: Any) -> Iterator[Span]:
        span = Span(name, self.elapsed_ms, self._depth, inputs=inputs)
        self.spans.append(span)
        self._depth += 1
        try:
            yield span
        finally:
            self._depth -= 1
            span.duration_ms = self.elapsed_ms - span.start_ms
        if self._listener:
            self._listener(span)
