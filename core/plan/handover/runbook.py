"""A plan as a Markdown runbook, which a person or an agent can follow with nothing else at hand."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from core.language.costs import cost, price
from core.language.lists import listed
from core.plan.handover.bundle import Bundle, BundleNode

_MARKUP = re.compile(r"[\\`*\[\]<>|~$#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_STEP_TEXT = ("title", "name", "thought", "description", "text")
_CALL_HEADING = ("protocol", "server", "method", "path", "name", "read_only", "destructive", "idempotent")
_CALL_PARTS = {"parameters": "Parameters", "input_schema": "Input schema", "output_schema": "Output schema"}


def runbook(plan: Bundle) -> str:
    names = {node.id: f"step {number}" for number, node in enumerate(plan.nodes, 1)}
    blocks = [f"# Runbook: {_text(plan.query)}", _text(plan.summary), *_warnings(plan, names)]
    if plan.nodes:
        blocks += _overview(plan, names)
    for node in plan.nodes:
        blocks += _node(node, names)
    return "\n\n".join(blocks) + "\n"


def _warnings(plan: Bundle, names: Mapping[str, str]) -> Iterator[str]:
    if risky := [f"{names[node.id]} ({_text(node.workflow.title)})" for node in plan.nodes if node.destructive]:
        yield f"> **Warning: destructive.** Get the owner's consent before {listed(risky)}."
    for part in plan.undone:
        first = f" Do it by other means before {listed(names[id] for id in part.needed_by)}." if part.needed_by else ""
        yield f"> **Warning: left undone.** “{_text(part.subtask)}”. {_text(part.reason)}{first}"
    for notice in plan.notices:
        yield f"> **Note.** {_text(notice)}"


def _overview(plan: Bundle, names: Mapping[str, str]) -> Iterator[str]:
    totals = plan.pricing
    total = price(totals.total_cost_tokens, totals.unit).removeprefix("price ")
    yield (
        f"Price: {total} (downloads {cost(totals.total_download_cost)}, runs {cost(totals.total_execution_cost)}). "
        f"Parts done: {plan.coverage}. Collection: {_text(plan.collection)}."
    )
    if plan.user_inputs:
        yield "## What you must supply"
        users = {
            name: [names[n.id] for n in plan.nodes if any(own.name == name and not own.from_node for own in n.inputs)]
            for name in plan.user_inputs
        }
        yield "\n".join(f"- {_text(name)}, for {listed(steps)}" for name, steps in users.items())
    if len(plan.nodes) > 1:
        yield "## Order"
        titles = {node.id: f"{_text(node.workflow.title)} ({names[node.id]})" for node in plan.nodes}
        yield "\n".join(
            f"{number}. {'Side by side: ' * (len(ids) > 1)}{'; '.join(titles[id] for id in ids)}"
            for number, ids in enumerate(plan.stages, 1)
        )


def _node(node: BundleNode, names: Mapping[str, str]) -> Iterator[str]:
    workflow = node.workflow
    yield f"## {names[node.id].capitalize()}: {_text(workflow.title)}"
    if node.destructive:
        yield f"> **Warning: destructive.** {_text(' '.join(node.warnings))}"
    yield _text(workflow.description)
    inputs = (f"{own.name} (from {names[own.from_node] if own.from_node else 'you'})" for own in node.inputs)
    facts = {
        "For": node.subtask + " (implied by the request)" * node.implied,
        "After": listed(names[id] for id in node.depends_on),
        "Starts on": workflow.trigger,
        "Takes": ", ".join(inputs),
        "Gives": ", ".join(workflow.outputs),
        "Requires": list(workflow.requirements),
        "Credentials": workflow.credential_types,
        "Confidence": f"{node.confidence:.2f}",
        "Cost": f"download {cost(workflow.download_cost)}, run {cost(workflow.execution_cost)}",
        "Source": " · ".join(
            str(own) for own in (workflow.workflow_id, workflow.source_name, workflow.source_file) if own
        ),
    }
    yield "\n".join(_bullets(facts))
    if workflow.call:
        yield from _call(workflow.call)
    if workflow.steps:
        yield from ("### Do", "\n".join(_steps(workflow.steps)))
    for heading, value in (("Edge cases", workflow.edge_cases), ("Good to know", workflow.domain_knowledge)):
        if value:
            yield from (f"### {heading}", "\n".join(_bullets(value)))


def _call(call: Any) -> Iterator[str]:
    yield "### Call"
    if not isinstance(call, dict):
        yield "\n".join(_bullets(call))
        return
    if heading := {key: call[key] for key in _CALL_HEADING if key in call}:
        yield "\n".join(_bullets(heading))
    for key, value in call.items():
        if key not in _CALL_HEADING:
            yield f"{_text(_CALL_PARTS.get(key, key))}:"
            yield "\n".join(_fenced(json.dumps(value, ensure_ascii=False, default=str), "json"))


def _steps(steps: Any) -> Iterator[str]:
    """A numbered list. Steps are free-form, and every field of one is kept."""
    if isinstance(steps, dict) and not steps.keys() & set(_STEP_TEXT):
        steps = [{"title": name, "steps": step} for name, step in steps.items()]
    for number, step in enumerate(steps if isinstance(steps, list | tuple) else [steps], 1):
        fields = dict(step) if isinstance(step, dict) else {"steps" if isinstance(step, list) else "text": step}
        said = [str(fields.pop(key)) for key in _STEP_TEXT if fields.get(key)] or [fields.pop("action", "Step")]
        if isinstance(fields.get("step"), int):
            del fields["step"]
        code, nested = fields.pop("code", None), fields.pop("steps", None) or fields.pop("substeps", None)
        inner = list(_bullets(fields))
        for block in code if isinstance(code, list) else filter(None, [code]):
            inner += _fenced(str(block))
        marker = f"{number}. "
        yield marker + _text(": ".join(dict.fromkeys(map(str, said))))
        yield from (" " * len(marker) + line for line in (*inner, *(_steps(nested) if nested else ())))


def _bullets(value: Any) -> Iterator[str]:
    """Any JSON value as a list. A flat object within a list, such as an edge case, stays on one line."""
    if isinstance(value, dict):
        for key, item in value.items():
            if _is_flat(item) and item not in (None, ""):
                yield f"- {_field(key, item)}"
            elif item:
                yield f"- **{_name(key)}:**"
                yield from (f"  {line}" for line in _bullets(item))
    elif isinstance(value, list | tuple):
        for item in value:
            if isinstance(item, dict) and all(map(_is_flat, item.values())):
                yield "- " + " · ".join(_field(key, own) for key, own in item.items())
            else:
                yield from _bullets(item)
    else:
        yield f"- {_text(value)}"


def _is_flat(value: Any) -> bool:
    return not isinstance(value, dict | list | tuple)


def _field(key: object, value: object) -> str:
    return f"**{_name(key)}:** {_text({True: 'yes', False: 'no'}[value] if isinstance(value, bool) else value)}"


def _name(key: object) -> str:
    words = str(key).replace("_", " ").strip()
    return _text(words[:1].upper() + words[1:])


def _fenced(code: str, language: str = "") -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return [fence + language, *(_printable(line.expandtabs(4)) for line in code.splitlines()), fence]


def _text(value: object) -> str:
    """Markdown that shows the value as it is, on one line."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(_printable(str(value)).split())))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
