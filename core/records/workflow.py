"""A reusable workflow, and the documents that index it and its steps."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from core.language.cost_units import TOKENS, unit_named
from core.results import Frozen
from core.store.base import Document, Index
from core.text import keyword, split_identifiers, terms

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Cost = Annotated[int | float, Field(ge=0, le=1e15)]
OLDER_NAMES = {"token_cost": "download_cost", "execution_tokens": "execution_cost"}
SEARCHED_INPUTS, SEARCHED_OUTPUTS = 3, 1
_STEP_TEXT = ("thought", "action")
_STEP_OTHER_TEXT = ("title", "name", "description", "text")


class Node(Frozen):
    """A step of a workflow, as the second index holds it."""

    node_id: str
    node_type: Literal["step", "subtask", "module"]
    title: str
    text: str
    capability: str | None
    parent_node_id: str | None
    ordinal: int


class Workflow(BaseModel):
    """Unknown keys are kept. A cost of 0 is a cost; None is unknown."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)

    workflow_id: Text
    title: Text
    description: Text
    task_type: str | None = None
    download_cost: Cost | None = None
    execution_cost: Cost | None = None
    tags: tuple[str, ...] = ()
    state: str | None = None
    year: int | None = None
    rating: float | None = None
    requirements: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    parent_id: str | None = None
    child_ids: tuple[str, ...] = ()
    depth: int | None = None
    steps: Any = None
    edge_cases: Any = None
    domain_knowledge: Any = None
    # These are free-form too, as users' own records may have long had keys of the same names.
    cost_unit: Any = None
    """What the two costs are counted in, if not tokens. It is the same throughout a collection."""
    call: Any = None
    """How an API operation or a tool is called: an object with the keys that docs/formats.md lists."""
    trigger: Any = None
    """What starts it, in words."""
    credential_types: Any = None
    """A list of the kinds of credential that it needs, never their values."""
    source_name: Any = None
    """The API or server that it belongs to."""
    source_file: Any = None
    """The file that it was imported from."""

    @model_validator(mode="before")
    @classmethod
    def _modernise(cls, record: Any) -> Any:
        if not isinstance(record, dict):
            return record
        record = {key: value for key, value in record.items() if value is not None or key not in cls.model_fields}
        for old, new in OLDER_NAMES.items():
            if old in record and new not in record:
                record[new] = record.pop(old)
        return record

    @classmethod
    def from_document(cls, document: Document) -> "Workflow":
        return cls.model_validate(document.payload)

    @property
    def priced(self) -> bool:
        return self.download_cost is not None or self.execution_cost is not None

    @property
    def priced_in(self) -> str:
        return unit_named(self.cost_unit) if isinstance(self.cost_unit, str) else TOKENS

    @property
    def full_text(self) -> str:
        """What broad search sees."""
        inputs, outputs = self.inputs, self.outputs
        if isinstance(self.call, dict):  # A schema lists dozens of fields, which would drown the description.
            inputs, outputs = inputs[:SEARCHED_INPUTS], outputs[:SEARCHED_OUTPUTS]
        labels = [self.task_type, *self.tags, self.state, self.year, *inputs, *outputs]
        labelled = ", ".join(dict.fromkeys(split_identifiers(str(label)) for label in labels if label))
        return f"{split_identifiers(self.title)}. {self.description} {labelled}".strip()

    def nodes(self) -> list[Node]:
        """The steps, nested ones too, depth first."""
        nodes: list[Node] = []

        def visit(steps: Any, parent: str | None) -> None:
            for label, step in _entries(steps):
                fields = step if isinstance(step, dict) else {"thought": step}
                nested = fields.get("steps") or fields.get("substeps")
                said = _texts(fields, _STEP_TEXT) if fields.get("thought") else []
                said = said or _texts(fields, _STEP_OTHER_TEXT + _STEP_TEXT) or _texts(fields, tuple(fields))
                node = Node(
                    node_id=f"{self.workflow_id}_step_{len(nodes) + 1}",
                    node_type=("subtask" if parent else "module") if nested else "step",
                    title=next(iter([*_texts(fields, ("title", "name")), *said, label]), "") or "Step",
                    text=" ".join(said) or label or "Step",
                    capability=next(iter(_texts(fields, ("capability", "action"))), None),
                    parent_node_id=parent,
                    ordinal=len(nodes) + 1,
                )
                nodes.append(node)
                visit(nested, node.node_id)

        visit(self.steps, None)
        return nodes

    def document(self) -> Document:
        text = self.full_text
        keywords = {name: [getattr(self, name)] for name in ("task_type", "state", "year", "parent_id")}
        keywords |= {name: getattr(self, name) for name in ("tags", "inputs", "outputs", "child_ids")}
        keywords["cost_unit"] = [self.priced_in if self.priced and self.priced_in != TOKENS else None]
        return Document(
            id=self.workflow_id,
            text=text,
            terms=tuple(terms(text)),
            payload=self.model_dump(mode="json", exclude_defaults=True),
            keywords={name: [keyword(v) for v in values if v] for name, values in keywords.items() if any(values)},
            numbers={} if self.rating is None else {"rating": self.rating},
            children=tuple(
                Document(node.node_id, split_identifiers(node.text), tuple(terms(node.text)), node.model_dump())
                for node in self.nodes()
            ),
        )


def cost_unit_of(index: Index) -> str:
    """The unit of a collection's costs."""
    return unit_named(min(index.facets("cost_unit"), default=TOKENS))


def _entries(steps: Any) -> Iterator[tuple[str, Any]]:
    """Steps are free-form: a list, an object of named steps or of named lists of them, or one value."""
    if isinstance(steps, dict) and not _is_one_step(steps):
        for name, step in steps.items():
            yield str(name), {"title": name, "steps": step} if isinstance(step, list) else step
    elif steps:
        for step in steps if isinstance(steps, list | tuple) else [steps]:
            if step:
                yield "", {"steps": step} if isinstance(step, list) else step


def _is_one_step(fields: dict[str, Any]) -> bool:
    holds_steps = any(isinstance(value, dict) and _texts(value, _STEP_TEXT) for value in fields.values())
    return bool(_texts(fields, _STEP_TEXT)) or (bool(_texts(fields, _STEP_OTHER_TEXT)) and not holds_steps)


def _texts(fields: dict[str, Any], keys: tuple[str, ...]) -> list[str]:
    return [value.strip() for key in keys if isinstance(value := fields.get(key), str) and value.strip()]
