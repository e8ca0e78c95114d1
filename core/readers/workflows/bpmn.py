"""BPMN 2.0 diagrams: each process is a workflow, and its tasks, in flow order, are the steps."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from core import limits
from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.structured.loose import filled
from core.readers.structured.values import TOO_DEEP
from core.readers.tabular.cells import slug
from core.readers.workflows import prose
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.flow import flow_order

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_MARK = re.compile(rb"\A[\s\xef\xbb\xbf\xfe\xff]*<.*omg\.org/spec/BPMN/", re.DOTALL)
_SUBPROCESSES = ("subProcess", "adHocSubProcess", "transaction")
_GENERATED_NAME = re.compile(r"(?:process|pool|participant|sid|id)?[\W_]*(?:\d\w{0,7}|[\da-f_-]{16,})?", re.IGNORECASE)
"""What modelling tools call a process that nobody named, such as `Process_0x1k9fz`."""


def recognises(source: Source) -> bool:
    return source.suffix in (".bpmn", ".bpmn2") or bool(_MARK.match(source.data[:20_000].replace(b"\0", b"")))


def read(source: Source) -> Contents:
    root = _parse(source)
    pools = {one.get("processRef"): _name(one) for one in root.iterfind("{*}collaboration/{*}participant")}
    contents, stem = Contents(ids="derived"), PurePosixPath(source.name).name.partition(".")[0]
    for process in root.iterfind("{*}process"):
        id = process.get("id", "").strip()
        where = f"{source.name}, process {id[:80]!r}"
        lanes = {
            (ref.text or "").strip(): _name(lane)
            for lane in process.iterfind(".//{*}lane")
            for ref in lane.iterfind("{*}flowNodeRef")
        }
        steps = _steps(process, lanes)
        if not steps and not _documentation(process):
            contents.notes.append(f"{where}: left out, as it has no tasks.")
            continue
        names = [_name(process), pools.get(id, ""), prose.title_from(id)]
        title = next((name for name in names if not _GENERATED_NAME.fullmatch(name)), prose.title_from(stem))
        fields = {
            "workflow_id": (slug(title) or title) if _GENERATED_NAME.fullmatch(id) else id,
            "title": title,
            "description": _description(process, steps),
            "tags": list(dict.fromkeys(filter(None, lanes.values()))),
            "steps": steps,
            "trigger": listed(dict.fromkeys(map(_trigger, process.iterfind("{*}startEvent"))), "or"),
        }
        contents.records.append((where, make_workflow(filled(fields), where)))
    if not contents.records:
        raise InputError(f"{source.name}: holds no BPMN process with tasks.")
    return contents


def _parse(source: Source) -> "Element":
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(source.text.lstrip())
    except DefusedXmlException:
        raise InputError(f"{source.name}: it declares XML entities, which are never expanded. Remove them.") from None
    except ElementTree.ParseError as error:
        raise InputError(f"{source.name}: not valid XML ({error}).") from None
    level = [root]
    for _ in range(limits.MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"{source.name}: {TOO_DEEP}.")
    return root


def _steps(scope: "Element", lanes: dict[str, str]) -> list[dict[str, Any]]:
    """The tasks of a process or subprocess. Gateways and events only set their order."""
    nodes = {id: element for element in scope if (id := element.get("id")) and _kind(element) != "sequenceFlow"}
    following: dict[str, list[str]] = {}
    conditions: dict[str, str] = {}
    for source, target, label in _flows(scope):
        if source in nodes and target in nodes:
            following.setdefault(source, []).append(target)
            conditions[target] = conditions.get(target) or (label and f"{_name(nodes[source])} {label}".strip())
    entered = {target for targets in following.values() for target in targets}
    starts_first = sorted(nodes, key=lambda id: (_kind(nodes[id]) != "startEvent", id in entered))
    steps = []
    for id in flow_order(starts_first, following):
        element, kind = nodes[id], _kind(nodes[id])
        if kind.lower().endswith("task") or kind in ("callActivity", *_SUBPROCESSES):
            title = _name(element) or prose.title_from(element.get("calledElement") or kind)
            told = _documentation(element)
            step = {
                "title": title,
                "thought": f"{prose.sentence(title)} {told}" if told else title,
                "capability": kind,
                "role": lanes.get(id),
                "when": conditions.get(id),
                "steps": _steps(element, lanes) if kind in _SUBPROCESSES else None,
                "unnamed": not _name(element) or None,
            }
            steps.append(filled(step))
    return steps


def _flows(scope: "Element") -> Iterator[tuple[str, str, str]]:
    """(source, target, label). A boundary event follows its task, and a link event jumps to its namesake."""
    for flow in scope.iterfind("{*}sequenceFlow"):
        yield flow.get("sourceRef", ""), flow.get("targetRef", ""), _name(flow)
    for event in scope.iterfind("{*}boundaryEvent"):
        yield event.get("attachedToRef", ""), event.get("id", ""), ""
    catches = {_link(event): event.get("id", "") for event in scope.iterfind("{*}intermediateCatchEvent")}
    for event in scope.iterfind("{*}intermediateThrowEvent"):
        if link := _link(event):
            yield event.get("id", ""), catches.get(link, ""), ""


def _link(event: "Element") -> str:
    return next((_name(link) or _name(event) for link in event.iterfind("{*}linkEventDefinition")), "")


def _trigger(start: "Element") -> str:
    """Such as "Order received (message)"."""
    kinds = [_kind(one).removesuffix("EventDefinition") for one in start if _kind(one).endswith("EventDefinition")]
    how = kinds[0] if kinds else "manual"
    return f"{_name(start)} ({how})" if _name(start) else how


def _description(process: "Element", steps: list[dict[str, Any]]) -> str:
    """Most diagrams have no documentation, so the labels of their events, tasks and decisions serve."""

    def named(path: str) -> list[str]:
        return [_name(element) for element in process.iterfind(path) if _name(element)]

    decisions = [_name(one) for one in process.iter() if _kind(one).endswith("Gateway") and _name(one)]
    tasks = ", then ".join(dict.fromkeys(_titles(steps)))
    parts = [_documentation(process), *named("{*}startEvent"), tasks, *decisions, *named("{*}endEvent")]
    told = " ".join(map(prose.sentence, dict.fromkeys(filter(None, parts))))
    return prose.shortened(told or ", then ".join(step["title"] for step in steps))


def _titles(steps: list[dict[str, Any]]) -> Iterator[str]:
    for step in steps:
        if not step.get("unnamed"):
            yield step["title"]
        yield from _titles(step.get("steps", []))


def _documentation(element: "Element") -> str:
    return prose.plain_text("\n".join("".join(one.itertext()) for one in element.iterfind("{*}documentation")))


def _name(element: "Element") -> str:
    return " ".join(element.get("name", "").split())


def _kind(element: "Element") -> str:
    return element.tag.rpartition("}")[2]
