"""A table whose rows are edges: a source, a target and perhaps a relation."""

from core.errors import InputError
from core.readers.graph.naming import snake_case, type_name
from core.readers.tabular.by_column import Sheet
from core.readers.tabular.cells import plain_name
from core.readers.tabular.tables import Table
from core.records.graph import NamedEdge

EDGE_COLUMNS = {
    "source": ["source_id", "from", "from_id", "src", "subject"],
    "target": ["target_id", "to", "to_id", "dst", "object"],
    "relation": ["edge_type", "relationship", "type", "predicate", "edge", "label"],
    "source_type": ["from_type"],
    "target_type": ["to_type"],
}


def holds_edges(table: Table) -> bool:
    """A table of flights has "from" and "to" too, but other columns beside them."""
    columns = table.match(EDGE_COLUMNS)
    others = {plain_name(name) for name in table.header if name not in columns.values()} - {"id", "weight"}
    return {"source", "target"} <= set(columns) and (not others or plain_name(columns["target"]).startswith("target"))


def read_edges(sheet: Sheet) -> list[NamedEdge]:
    columns, edges = sheet.table.match(EDGE_COLUMNS), []
    for row in range(len(sheet.lines)):
        cells = {field: sheet.cells[column].text(row) for field, column in columns.items()}
        if not (cells["source"] and cells["target"]):
            raise InputError(f"{sheet.where(row)}: an edge needs both {columns['source']!r} and {columns['target']!r}.")
        types = [type_name(cells.get(f"{end}_type") or end) for end in ("source", "target")]
        relation = snake_case(cells.get("relation", "")) or "linked_to"
        edges.append(NamedEdge(cells["source"], relation, cells["target"], sheet.where(row), *types))
    return edges
