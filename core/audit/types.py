"""What an audit finds. Each list has what matters most first."""

from datetime import datetime
from typing import Literal

from core.results import Frozen


class Audited(Frozen):
    """`uses` counts the plans in history that had this workflow."""

    workflow_id: str
    title: str
    description: str
    source_file: str | None
    uses: int


class Twins(Frozen):
    """Two workflows that the planner can hardly tell apart. `keep` is the more used, or else the more complete."""

    kind: Literal["duplicate", "near twin"]
    keep: Audited
    other: Audited
    similarity: float
    reason: str


class Flaw(Frozen):
    workflow: Audited
    reason: str


class Gap(Frozen):
    """Requests and subtasks of like meaning that nothing did. `times` counts runs, and `text` is the commonest."""

    text: str
    times: int
    wordings: tuple[str, ...]
    last_asked: datetime
    run_ids: tuple[int, ...]
    nearest_id: str | None = None
    nearest_title: str | None = None


class Audit(Frozen):
    """`runs` is how many plans of history were looked through."""

    collection: str
    workflows: int
    runs: int
    twins: tuple[Twins, ...]
    stubs: tuple[Flaw, ...]
    unpriced: tuple[Flaw, ...]
    gaps: tuple[Gap, ...]
    notices: tuple[str, ...] = ()

    @property
    def nothing_is_priced(self) -> bool:
        return sum(flaw.reason == NO_COSTS for flaw in self.unpriced) == self.workflows


NO_COSTS = "no costs"


class Place(Frozen):
    """A point on the map: a workflow, or with no id, a request or a gap. Like meanings lie near each other."""

    id: str | None = None
    label: str
    group: str | None = None
    x: float
    y: float


class CatalogueMap(Frozen):
    """`workflows` is a sample where there are more than `MAX_POINTS`, but always has those of the plan."""

    workflows: tuple[Place, ...]
    total: int
    gaps: tuple[Place, ...] = ()
    request: Place | None = None
