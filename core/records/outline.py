"""A graph's types and joins as plain values, for a preview or a diagram."""

from collections.abc import Mapping

from core.results import Frozen

KeyChoices = Mapping[str, str | None]
"""For each "table.column", the "table.column" that it refers to; "" for nothing, or None to have it detected."""


class ColumnOutline(Frozen):
    name: str
    kind: str
    is_key: bool
    can_refer: bool
    """Whether it could be a foreign key."""
    is_target: bool
    """Whether it tells the rows apart, so that a foreign key could refer to it."""
    unjoined: bool = False
    """Whether the user said that it refers to nothing."""


class TypeOutline(Frozen):
    name: str
    rows: int
    columns: tuple[ColumnOutline, ...]


class JoinOutline(Frozen):
    """A foreign key has a `target_column`, and its `relation` is its own column. Other joins are edges.

    `matched` of a foreign key's `filled` cells have a row in the target.
    """

    source: str
    relation: str
    target: str
    target_column: str = ""
    why: str = "edges"
    matched: int
    filled: int

    @property
    def column(self) -> str:
        return f"{self.source}.{self.relation}"

    @property
    def refers_to(self) -> str:
        return f"{self.target}.{self.target_column}"

    @property
    def summary(self) -> str:
        orphans = f"; {self.filled - self.matched:,} of {self.filled:,} match no row" * (self.matched < self.filled)
        return f"{self.column} → {self.refers_to} ({self.why}{orphans})"


class Outline(Frozen):
    types: tuple[TypeOutline, ...] = ()
    joins: tuple[JoinOutline, ...] = ()

    @property
    def foreign_keys(self) -> list[JoinOutline]:
        return [join for join in self.joins if join.target_column]

    @property
    def sources(self) -> list[str]:
        """The columns that could be foreign keys."""
        return [f"{type.name}.{column.name}" for type in self.types for column in type.columns if column.can_refer]

    @property
    def targets(self) -> list[str]:
        return [f"{type.name}.{column.name}" for type in self.types for column in type.columns if column.is_target]

    @property
    def unjoined(self) -> list[str]:
        return [f"{type.name}.{column.name}" for type in self.types for column in type.columns if column.unjoined]
