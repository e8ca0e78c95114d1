"""The shape in which a model writes a typed query.

A query has conditions in three places, and a schema that spelt them out three times would be too large for Claude.
So the model lists them once for each step, and says what each is on.
"""

from typing import Literal, TypeVar

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from core.ask.query import Condition, Link, Measure, Query, Step
from core.results import Frozen

Part = TypeVar("Part", bound=BaseModel)


class _Condition(Condition):
    __doc__ = Condition.__doc__
    on: str = Field("step", description='"step", "measure", or "link 1" for the first link, and so on.')


class _Link(Link):
    __doc__ = Link.__doc__
    conditions: SkipJsonSchema[tuple[Condition, ...]] = ()


class _Measure(Measure):
    __doc__ = Measure.__doc__
    conditions: SkipJsonSchema[tuple[Condition, ...]] = ()


class _Step(Step):
    conditions: tuple[_Condition, ...] = ()
    links: tuple[_Link, ...] = ()
    measure: _Measure | None = None

    def step(self) -> Step:
        places: dict[str, list[Condition]] = {"step": []}
        places |= {f"link {n}": list(link.conditions) for n, link in enumerate(self.links, 1)}
        places |= {"measure": list(self.measure.conditions)} if self.measure else {}
        for condition in self.conditions:
            if (place := condition.on.strip().lower()) not in places:
                raise ValueError("A condition is on a part that the step lacks.")
            places[place].append(_as(Condition, condition))
        links = [_as(Link, link, conditions=places[f"link {n}"]) for n, link in enumerate(self.links, 1)]
        measure = self.measure and _as(Measure, self.measure, conditions=places["measure"])
        return _as(Step, self, conditions=places["step"], links=links, measure=measure)


class Reply(Frozen):
    verdict: Literal["query", "open", "not_found", "unclear", "out_of_scope"]
    steps: tuple[_Step, ...] = Field(max_length=2)
    compare: Literal["difference", "ratio", "percent_change", ">", "<"] | None = None
    unread: tuple[str, ...]

    @property
    def query(self) -> Query | None:
        """Raises ValueError if the parts don't fit together."""
        steps = [step.step() for step in self.steps]
        if len(steps) == 2 and self.compare:
            return Query(**dict(steps[0]), versus=steps[1], compare=self.compare)
        return Query(**dict(steps[-1]), among=steps[0] if len(steps) == 2 else None) if steps else None


def _as(kind: type[Part], part: BaseModel, **changes: object) -> Part:
    return kind(**{name: getattr(part, name) for name in kind.model_fields} | changes)
