"""What running a typed query gives."""

from dataclasses import dataclass, field

from core.ask.executor.measures import Measured
from core.ask.schema import RowSet
from core.ask.types import AnswerValue, Group, Status


@dataclass
class Outcome:
    """`subjects` are the rows behind the value, and `deciding` those of the measured rows that the value rests on.

    `groups` are in order, and `kept` are those that won. With a limit, `groups` has only the first few dozen more.
    `sides` are the two numbers of a comparison. `sql` is what was run, with its bound values as comments.
    """

    status: Status = "answered"
    problem: str = ""
    value: AnswerValue = None
    unit: str | None = None
    subjects: RowSet | None = None
    deciding: RowSet | None = None
    measured: Measured | None = None
    groups: list[Group] = field(default_factory=list)
    kept: list[Group] = field(default_factory=list)
    group_unit: str | None = None
    sides: tuple[float, float] | None = None
    notes: list[str] = field(default_factory=list)
    sql: str = ""

    @property
    def one_row_each(self) -> bool:
        return bool(self.groups) and all(group.rows == 1 for group in self.groups)

    def ran(self, sql: str) -> None:
        self.sql = f"{self.sql}\n\n{sql}".lstrip()
