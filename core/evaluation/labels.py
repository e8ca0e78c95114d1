"""A query with the outcome that it should have. Field names are those of the label files."""

from dataclasses import dataclass

from pydantic import ConfigDict, Field

from core.results import Frozen, Pipeline
from core.text import keyword

Value = int | float | str | tuple[str, ...] | None
ITEMS_SHOWN = 12


class _Label(Frozen):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    id: str
    query: str


class PlanLabel(_Label):
    """No workflows means that no plan is right. Without `edges`, the order is not scored.

    A workflow under `also` may be in the plan or not.
    """

    workflows: tuple[str, ...]
    edges: tuple[tuple[str, str], ...] | None = None
    also: tuple[str, ...] = Field(default=(), exclude_if=lambda ids: not ids)


class FindLabel(_Label):
    """No relevant tools means that none qualifies. `allowed` lists all the tools that meet the constraints."""

    relevant: tuple[str, ...]
    allowed: tuple[str, ...] | None = None


class AskLabel(_Label):
    """No value means that the data can't answer."""

    value: Value


Label = PlanLabel | FindLabel | AskLabel
LABEL_TYPES: dict[Pipeline, type[Label]] = {"plan": PlanLabel, "find": FindLabel, "ask": AskLabel}


def expected(label: Label) -> Value:
    if isinstance(label, PlanLabel):
        return label.workflows
    return label.relevant if isinstance(label, FindLabel) else label.value


def named_ids(label: Label) -> tuple[str, ...]:
    """The records that a collection must hold for the label to be met."""
    wanted = None if isinstance(label, AskLabel) else expected(label)
    return wanted if isinstance(wanted, tuple) else ()


def in_words(value: Value) -> str:
    if isinstance(value, tuple):
        rest = f" and {len(value) - ITEMS_SHOWN:,} more" if len(value) > ITEMS_SHOWN else ""
        return ", ".join(value[:ITEMS_SHOWN]) + rest or "nothing"
    return "nothing" if value is None else str(value)


@dataclass(frozen=True)
class LabelSet:
    """`notices` say what was left out. `columns` pairs each column that was read with its field."""

    name: str
    labels: tuple[Label, ...]
    notices: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()

    @property
    def refusals(self) -> int:
        return sum(expected(label) in (None, ()) for label in self.labels)

    def corrected_by(self, other: "LabelSet") -> "LabelSet":
        """Both sets. Where they label the same query, the other one's label stands."""
        newer = {keyword(label.query) for label in other.labels}
        kept = tuple(label for label in self.labels if keyword(label.query) not in newer)
        name = f"{self.name} and {other.name}" if other.labels else self.name
        return LabelSet(name, kept + other.labels, self.notices + other.notices, self.columns)
