"""The typed query that both reasoners make of a question. The descriptions go into a model's prompt."""

from typing import Literal

from pydantic import ConfigDict, Field

from core.results import Frozen

Aggregate = Literal["count", "sum", "mean", "median", "stdev", "min", "max", "share"]


class _Part(Frozen):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Bound(_Part):
    op: Literal[">", ">=", "<", "<=", "="]
    number: float


class Period(_Part):
    """Both ends are included. Each is YYYY, YYYY-MM, YYYY-MM-DD or YYYY-MM-DD hh:mm; an empty one is open."""

    first: str | None = None
    last: str | None = None


class Condition(_Part):
    """On one attribute, or on "label". It holds if any one of `values` or `periods` does, and all of `bounds` do."""

    attribute: str
    values: tuple[str, ...] = Field((), description="Whole text values.")
    contains: tuple[str, ...] = Field((), description="Phrases that the text holds as whole words.")
    periods: tuple[Period, ...] = ()
    bounds: tuple[Bound, ...] = ()
    negated: bool = False
    of: str = Field("", description="The joined type that has the attribute, if not this one.")
    minus: str = Field("", description="Bounds test the attribute less this one (dates in days), or less (mean).")
    either: bool = Field(False, description="Of the conditions so marked, one is enough.")
    tested: bool = Field(False, description="What `all` or `share` tests. The others pick what is tested.")


class Link(_Part):
    """The entity is joined, by the shortest path, to one of this type that meets the conditions."""

    entity_type: str
    conditions: tuple[Condition, ...] = ()
    relation: str | None = Field(None, description="Only by one edge of this type.")
    incoming: bool = Field(False, description="Between entities of one type: the edge starts at the other one.")
    lacks: bool = False
    every: bool = Field(False, description="Joined to all such entities, not to one.")
    by_value: bool = Field(False, description="Test all the entities that share the listed value as one.")
    tested: bool = False


class Operand(_Part):
    """One step of arithmetic on each row. `discount` multiplies by 1 less the attribute. Dates subtract to days."""

    op: Literal["plus", "minus", "times", "over", "discount"]
    attribute: str
    of: str = ""


class Measure(_Part):
    """The numbers asked about: an attribute, the rows of series, or else the entities themselves, to count."""

    entity_type: str = Field(description="The query's own type, or one joined to it.")
    conditions: tuple[Condition, ...] = ()
    relation: str | None = Field(None, description="Only those joined by an edge of this type.")
    attribute: str | None = None
    operands: tuple[Operand, ...] = Field((), description="Applied to the attribute from left to right.")
    series: bool = False
    periods: tuple[Period, ...] = Field((), description="For a series against time.")
    depths: tuple[Bound, ...] = Field((), description="For a series against depth.")
    depth_unit: str | None = None
    bounds: tuple[Bound, ...] = Field((), description="On each value of a series, in its own unit.")
    gaps: bool = Field(False, description="Count the gaps of a series, not its values.")


class Step(_Part):
    entity_type: str
    conditions: tuple[Condition, ...] = ()
    links: tuple[Link, ...] = ()
    attribute: str = Field("label", description="What to list, count the distinct values of, or group by.")
    distinct: bool = Field(False, description="Count different values of the attribute, not entities.")
    measure: Measure | None = None
    aggregate: Aggregate | None = Field(None, description="Null reads the single value. share: the tested percent.")
    group_by: Literal["entity", "year", "month", "day", "position"] | None = Field(
        None, description="entity: by `attribute`. position: each depth or time of the measure."
    )
    having: tuple[Bound, ...] = Field((), description="On each group's aggregate.")
    order: Literal["highest", "lowest", "earliest", "latest"] | None = None
    limit: int | None = Field(None, description="How many groups to keep. Ties with the last are kept too.")
    skip: int = Field(0, description="1 for the second best, and so on.")
    beyond: str = Field("", description="Keep only the groups that come before this one in the order.")
    combine: Literal["sum", "mean", "median", "min", "max", "difference", "change"] | None = Field(
        None, description="Makes one number of the groups' aggregates. change: the later less the earlier."
    )
    output: Literal["one", "list", "count", "exists", "all", "value", "table", "unit"] = Field(
        description="one, list, count, exists: of the entities or the groups. value: a number. table: the groups' "
        "numbers. all: whether every entity passes what is tested. unit: the measure's."
    )
    unit: str | None = Field(None, description="The unit that the answer is asked in.")

    @property
    def types(self) -> list[str]:
        joined = [condition.of for part in self.parts for condition in part.conditions]
        joined += [operand.of for operand in self.measure.operands] if self.measure else []
        return list(dict.fromkeys([*(part.entity_type for part in self.parts), *filter(None, joined)]))

    @property
    def parts(self) -> "list[Step | Link | Measure]":
        """Those that have a type and conditions."""
        return [self, *self.links, self.measure] if self.measure else [self, *self.links]


class Query(Step):
    among: Step | None = Field(None, description="Run first: only entities joined to those it lists are kept.")
    versus: Step | None = Field(None, description="A second number, which `compare` sets this step's against.")
    compare: Literal["difference", "ratio", "percent_change", ">", "<"] = "difference"
