"""A graph's tables and joins as a diagram, in Graphviz's language."""

from html import escape

from core.charts import theme
from core.charts.words import count
from core.records.outline import Outline, TypeOutline

COLUMNS_SHOWN = 6
TYPES_SHOWN = 40
NAME_CHARS = 28
_LOOK = f'fontname="sans-serif" fontsize=11 fontcolor="{theme.INK}"'


def schema_diagram(outline: Outline) -> str:
    """A foreign key runs from its column to the one that it refers to. Edges are dashed. Names are only ever labels."""
    joined = {name for join in outline.joins for name in (join.source, join.target)}
    types = sorted(outline.types, key=lambda type: type.name not in joined)[:TYPES_SHOWN]
    nodes = {type.name: f"t{at}" for at, type in enumerate(types)}
    ports = {(type.name, column.name): f"c{at}" for type in types for at, column in enumerate(type.columns)}
    lines = [f"{nodes[type.name]} [label=<{_box(type, outline)}>]" for type in types]
    for join in (join for join in outline.joins if join.source in nodes and join.target in nodes):
        source, target = nodes[join.source], nodes[join.target]
        if not join.target_column:
            lines.append(f"{source} -> {target} [style=dashed label=<{_text(join.relation)}>]")
            continue
        source += f":{ports[join.source, join.relation]}:e"
        target += (
            f":{ports.get((join.target, join.target_column), 'name')}:{'w' if join.source != join.target else 'e'}"
        )
        orphans = f'label="{join.filled - join.matched:,} unmatched"' * (join.matched < join.filled)
        lines.append(f'{source} -> {target} [color="{theme.WEAK if orphans else theme.ACCENT}" {orphans}]')
    head = [
        "graph [rankdir=LR bgcolor=transparent nodesep=0.25 ranksep=0.55 pad=0.1]",
        f"node [shape=plain {_LOOK}]",
        f'edge [color="{theme.NEUTRAL}" arrowsize=0.7 {_LOOK}]',
    ]
    return "\n".join(["digraph {", *head, *lines, "}"])


def _box(type: TypeOutline, outline: Outline) -> str:
    """The columns that take part in a join are always shown, and others while there is room."""
    joining = {key.relation for key in outline.foreign_keys if key.source == type.name}
    joining |= {key.target_column for key in outline.foreign_keys if key.target == type.name}
    columns = sorted(enumerate(type.columns), key=lambda one: (not one[1].is_key, one[1].name not in joining))
    shown = columns[: max(COLUMNS_SHOWN, len(joining) + 1)]
    cells = [
        f'<td port="name" bgcolor="{theme.ACCENT}28"><b>{_text(type.name)}</b><br/>{count(type.rows, "row")}</td>',
        *(f'<td port="c{at}" align="left">{_text(one.name)}{" (id)" * one.is_key}</td>' for at, one in shown),
        *[f'<td align="left"><i>and {len(columns) - len(shown):,} more</i></td>'] * (len(shown) < len(columns)),
    ]
    rows = "".join(f"<tr>{cell}</tr>" for cell in cells)
    return f'<table border="1" color="{theme.NEUTRAL}" cellborder="0" cellspacing="0" cellpadding="3">{rows}</table>'


def _text(name: str) -> str:
    short = name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS - 1]}…"
    return escape("".join(c if c.isprintable() else " " for c in short)).replace("\\", "\\\\")
