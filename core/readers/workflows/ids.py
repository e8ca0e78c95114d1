"""Ids for workflows whose names are unique only within their source, so that two called "Search" are both kept.

The first to come has the plain id, `search`. A later one has its source before it, as in `github:search`. A source
that is imported again finds the ids that it was given.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import PurePosixPath

from core.readers.tabular.cells import slug
from core.records.workflow import Workflow
from core.text import terms

MIN_SHARED = 3
"""Two files of different names that share this many workflows, mostly unchanged, are versions of one source."""
SIMILAR = 0.5
_PLAIN_FILE_NAMES = frozenset({"skill", "readme", "index", "openapi", "swagger", "tools", "functions"})


def assign_ids(files: Sequence[Sequence[Workflow]], given: Iterable[str], stored: Sequence[Workflow]) -> list[Workflow]:
    """Each file's workflows under their final ids. `given` are the ids that other files of the import have chosen."""
    reserved = set(given)
    versions = _stored_versions(files, [one for one in stored if one.workflow_id not in reserved])
    taken = reserved | {one.workflow_id for one in stored}
    assigned = []
    for at, workflows in enumerate(files):
        for workflow in workflows:
            earlier = versions.get(at, {}).get(workflow.workflow_id)
            id = earlier.workflow_id if earlier else _free_id(workflow, taken)
            taken.add(id)
            assigned.append(_under(id, workflow))
    return assigned


def numbered(workflows: Iterable[Workflow]) -> list[Workflow]:
    """Namesakes within one file become `search`, `search_2` and so on."""
    distinct: dict[str, Workflow] = {}
    uses = Counter[str]()
    for workflow in workflows:
        id = workflow.workflow_id
        while id in distinct:
            uses[workflow.workflow_id] += 1
            id = f"{workflow.workflow_id}_{uses[workflow.workflow_id] + 1}"
        distinct[id] = _under(id, workflow)
    return list(distinct.values())


def _stored_versions(files: Sequence[Sequence[Workflow]], stored: Sequence[Workflow]) -> dict[int, dict[str, Workflow]]:
    """For each file, by its position: what its source has in the collection, under the ids that the file uses."""
    sources: dict[tuple[str, str], dict[str, Workflow]] = {}
    incoming = {one.workflow_id for workflows in files for one in workflows}
    for workflow in stored:
        id = workflow.workflow_id
        sources.setdefault(_source(workflow), {})[id if id in incoming else id.partition(":")[2] or id] = workflow
    holders: dict[str, list[tuple[str, str]]] = {}
    for source, held in sources.items():
        for id in held:
            holders.setdefault(id, []).append(source)
    pairs = []
    for at, workflows in enumerate(files):
        for source in {source for one in workflows for source in holders.get(one.workflow_id, [])}:
            if likeness := _likeness(workflows, sources[source]):
                pairs.append((likeness, -at, source))
    versions: dict[int, dict[str, Workflow]] = {}
    for _, negated, source in sorted(pairs, reverse=True):
        found = versions.setdefault(-negated, {})
        for id in (one.workflow_id for one in files[-negated]):
            if id not in found and id in sources[source]:
                found[id] = sources[source].pop(id)
    for _, negated, source in sorted(pairs, reverse=True):
        versions[-negated] |= _retitled(files[-negated], versions[-negated], sources[source])
    return versions


def _retitled(
    workflows: Sequence[Workflow], found: dict[str, Workflow], left: dict[str, Workflow]
) -> dict[str, Workflow]:
    """A mended title gives a new id. It is the same workflow if only it has the description of one that has gone.

    Once that is stored, the title is the same again, and the id is not. What is paired is taken out of `left`.
    """
    if not left or len(found) == len(workflows):
        return {}
    paired = {}
    for field in ("title", "description"):
        uses = Counter(getattr(one, field) for one in [*workflows, *found.values(), *left.values()])
        gone = {getattr(one, field): id for id, one in left.items() if one.call is None}
        for one in workflows:
            value = getattr(one, field)
            if one.workflow_id not in found and one.workflow_id not in paired and uses[value] == 2 and value in gone:
                paired[one.workflow_id] = left.pop(gone[value])
    return paired


def _likeness(workflows: Sequence[Workflow], held: dict[str, Workflow]) -> tuple[bool, bool, int, int] | None:
    """How surely the stored workflows are an earlier version of the file's, for sorting. None if they are not.

    Shared ids alone don't show it: the tools of two code hosts have much the same names.
    """
    shared = [(new, held[new.workflow_id]) for new in workflows if new.workflow_id in held]
    new, old = shared[0]
    unchanged = sum((a.title, a.description, a.call) == (b.title, b.description, b.call) for a, b in shared)
    similar = sum(_overlap(a.description, b.description) > SIMILAR for a, b in shared)
    # A workflow that was stored before sources were recorded may have come from any file.
    same_file = old.source_file in (new.source_file, None)
    same_name = _label(new) == _label(old)
    if new.source_name and old.source_name:
        matches = same_name and (same_file or 2 * similar >= len(shared))
    elif same_file or same_name:
        matches = 2 * similar >= len(shared) or (same_file and len(shared) == len(held))
    else:
        enough = len(shared) >= min(MIN_SHARED, len(workflows), len(held))
        matches = enough and 2 * unchanged > len(shared)
    return (same_file, same_name, unchanged, similar) if matches else None


def _overlap(one: str, other: str) -> float:
    first, second = set(terms(one)), set(terms(other))
    return len(first & second) / len(first | second) if first != second else 1


def _source(workflow: Workflow) -> tuple[str, str]:
    return str(workflow.source_name or ""), str(workflow.source_file or "")


def _label(workflow: Workflow) -> str:
    """A word for the workflow's source: its own name for itself, or else the file's name or that of its folder."""
    name, file = _source(workflow)
    path = PurePosixPath(file)
    stem = slug(path.name.partition(".")[0])
    return (slug(name) or (slug(path.parent.name) if stem in _PLAIN_FILE_NAMES else "") or stem)[:40] or "other"


def _free_id(workflow: Workflow, taken: set[str]) -> str:
    id, label = workflow.workflow_id, _label(workflow)
    candidates = chain([id, f"{label}:{id}"], (f"{label}_{n}:{id}" for n in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _under(id: str, workflow: Workflow) -> Workflow:
    return workflow if id == workflow.workflow_id else workflow.model_copy(update={"workflow_id": id})
