"""What a single workflow lacks."""

import re

from core.audit.types import NO_COSTS
from core.records.workflow import Workflow
from core.text import terms

MIN_NEW_WORDS = 2
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:todo|tbd|tbc|wip|fixme|placeholder|coming soon|to be (?:written|added|done))(?: ?[:-].{0,60})?"
    r"|lorem ipsum.*|n/?a|none|test|x+|(?:no )?description(?: here)?|)\W*",
    re.IGNORECASE | re.DOTALL,
)


def stub_reason(workflow: Workflow) -> str | None:
    """Why there is too little here for a request in other words to find it."""
    if _PLACEHOLDER.fullmatch(workflow.description):
        return "its description is a placeholder"
    if len(set(terms(workflow.description)) - set(terms(workflow.title))) < MIN_NEW_WORDS and not workflow.nodes():
        return "its description adds little to its title, and it has no steps"
    return None


def missing_costs(workflow: Workflow) -> str | None:
    missing = [name for name in ("download", "execution") if getattr(workflow, f"{name}_cost") is None]
    return None if not missing else f"no {missing[0]} cost" if len(missing) == 1 else NO_COSTS
