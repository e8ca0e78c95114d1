"""Signs that running a workflow destroys something: its call's hints or, where it has none, its words."""

import json
import re

from core.records.workflow import Workflow
from core.text import split_identifiers

_VERBS = (
    "delete|erase|wipe|purge|destroy|overwrite|terminate|revoke|uninstall|decommission|tear down"
    "|(?:drop|truncate) (?:the |an? |old )*(?:table|database|schema|collection|index)s?"
)
_NOT_NEGATED = r"(?<!not )(?<!n't )(?<!n’t )(?<!never )"
_IN_A_STEP = re.compile(rf"{_NOT_NEGATED}\b(?:{_VERBS})\b", re.IGNORECASE)
# Within a step these are mostly harmless: "remove stray spaces", "reset the counter".
_IN_A_TITLE = re.compile(rf"{_IN_A_STEP.pattern}|^(?:remove|cancel|clear|reset|deactivate)\b", re.IGNORECASE)
_COMMANDS = re.compile(
    r"\brm -[a-z]*[rf]|\bgit (?:push (?:-f|--force)|reset --hard)|\b(?:terraform|pulumi) destroy|\bhelm uninstall"
    r"|\bkubectl delete|\bDELETE FROM|\b(?:DROP|TRUNCATE) (?:TABLE|DATABASE|SCHEMA)"
)


def hazards(workflow: Workflow) -> tuple[str, ...]:
    call = workflow.call if isinstance(workflow.call, dict) else {}
    if call.get("destructive") is True:
        return ("It is a DELETE call." if call.get("method") == "DELETE" else "Its source marks it as destructive.",)
    if call.get("read_only") is True or call.get("destructive") is False:
        return ()
    found = []
    if verb := _IN_A_TITLE.search(split_identifiers(workflow.title)):
        found.append(f"Its title says “{verb[0].lower()}”.")
    for step in workflow.nodes():
        if verb := _IN_A_STEP.search(split_identifiers(f"{step.title} {step.text} {step.capability or ''}")):
            found.append(f"Its step “{step.title}” says “{verb[0].lower()}”.")
    code = json.dumps(workflow.steps, default=str).replace(r"\n", " ")
    found += [f"A step runs “{command}”." for command in dict.fromkeys(_COMMANDS.findall(code))]
    if not found and call.get("protocol") == "mcp":  # The protocol's default for a tool with no hint.
        found.append("Its server doesn't say that it is read-only or harmless.")
    return tuple(found)
