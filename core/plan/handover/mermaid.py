"""A plan's DAG as a Mermaid flowchart."""

import re

from core.plan.handover.bundle import Bundle

# All else becomes an entity code. Mermaid's lexer reads "direction LR" as a statement, even between quotes.
_UNSAFE = re.compile(r"[^\w ,.?'’“”/-]|_|(?<=direction) |^-|(?<=\d)\.(?= )|(?<=www)\.")


def mermaid(plan: Bundle) -> str:
    """Parts left undone have a dashed border and dotted arrows."""
    lines = ["flowchart LR"]
    lines += [f'    {node.id}["{_label(node.workflow.title)}"]' for node in plan.nodes]
    lines += [f"    {parent} --> {node.id}" for node in plan.nodes for parent in node.depends_on]
    for number, part in enumerate(plan.undone, 1):
        lines.append(f'    u{number}["Left undone: {_label(part.subtask)}"]:::undone')
        lines += [f"    u{number} -.-> {id}" for id in part.needed_by]
    if plan.undone:
        lines.append("    classDef undone stroke-dasharray: 5 5")
    elif not plan.nodes:
        lines.append('    none["No plan"]')
    return "\n".join(lines) + "\n"


def _label(text: str) -> str:
    tidy = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return _UNSAFE.sub(lambda found: f"#{ord(found[0])};", tidy) or "?"
