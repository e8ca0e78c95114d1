"""Stage 6: a frame becomes one step of a typed query."""

from core.ask.parser.frame import Frame
from core.ask.parser.steps.listing import listing
from core.ask.parser.steps.measuring import measuring
from core.ask.parser.terms import Attempt, first, misfit
from core.ask.query import Step


def step_of(frame: Frame, attempt: Attempt) -> Step:
    if (asked := first(frame.terms, "id")) and frame.head and frame.head.kind == "type":
        type = attempt.schema.types[frame.head.type]
        if type.numbered or (frame.rank and type.label_from and type.key and type.is_table):
            raise misfit(asked)  # The answer would give the row's name or place instead.
    measured = frame.amount or frame.key or frame.rank or frame.asks in ("share", "spread")
    timed = frame.head and frame.head.kind == "grain"
    return measuring(frame, attempt) if measured or timed else listing(frame, attempt)
