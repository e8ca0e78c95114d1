"""Any table as entities, one a row; and tables of edges between them."""

import calendar
import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath

from core.errors import InputError
from core.language.words import singular
from core.readers.files.source import Source
from core.readers.structured.documents import UNTYPED_SUFFIXES
from core.readers.tabular.cells import plain_name
from core.readers.tabular.columns import UNIT, column_reader, column_unit, is_date, is_number
from core.readers.tabular.tables import Row, Table, all_names, is_table, read_tables
from core.records.graph import UNNAMED, Entity, GraphPart, NamedEdge, Origin, Value
from core.text import fold, split_identifiers

EDGE_COLUMNS = {
    "source": ["source_id", "from", "from_id", "src", "subject"],
    "target": ["target_id", "to", "to_id", "dst", "object"],
    "relation": ["edge_type", "relationship", "type", "predicate", "edge", "label"],
    "source_type": ["from_type"],
    "target_type": ["to_type"],
}
_PERIOD = "|".join(name.lower() for name in (*calendar.month_name[1:], *calendar.month_abbr[1:], "sept"))
_NO_TYPE = re.compile(rf"(?:{_PERIOD}|[qhw]|fy|week|year|sheet|tabelle|feuil|hoja|ark|data|copy|[\W\d_])*")


def recognises(source: Source) -> bool:
    if not is_table(source):
        return False
    # A file that ends in `.txt`, or in nothing, is prose unless its rows fill two or more columns.
    return source.suffix not in UNTYPED_SUFFIXES or any(
        table.rows and all(len(row.cells) > 1 for row in table.rows) for table in read_tables(source)
    )


def read(source: Source) -> GraphPart:
    part, path = GraphPart(complete=True), PurePath(source.name)
    by_type: dict[str, list[Table]] = {}
    for table in read_tables(source, known=["id", "name", *all_names(EDGE_COLUMNS)]):
        if columns := _edge_columns(table):
            part.named_edges += [_edge(row, columns) for row in table.rows]
        elif table.rows:
            named = table.sheet and not _NO_TYPE.fullmatch(table.sheet.lower())
            by_type.setdefault(_type_name(table.sheet if table.sheet and named else path.stem), []).append(table)
    taken: set[str] = set()
    for type, tables in by_type.items():
        for table in tables:
            part.entities += _entities(table, type, path, _sheet_attribute(table, tables), taken)
    if not (part.entities or part.named_edges):
        raise InputError(f"{source.name}: there are no rows under the header.")
    return part


def _name(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", fold(split_identifiers(UNIT.sub("", text) or text))))[:100]


def _edge_columns(table: Table) -> dict[str, str]:
    """A table of flights has "from" and "to" too, but other columns beside them."""
    columns = table.match(EDGE_COLUMNS)
    if {"source", "target"} <= set(columns):
        others = {plain_name(name) for name in table.header if name not in columns.values()} - {"id", "weight"}
        return columns if not others or plain_name(columns["target"]).startswith("target") else {}
    if len(table.header) == 2 and all(_name(name).endswith("_id") for name in table.header):
        return dict(zip(("source", "target"), table.header, strict=True))
    return {}


def _edge(row: Row, columns: dict[str, str]) -> NamedEdge:
    ends = [row.text(columns[end]) for end in ("source", "target")]
    if not all(ends):
        raise InputError(f"{row.where}: an edge needs both {columns['source']!r} and {columns['target']!r}.")
    types = [
        _type_name(row.text(columns.get(f"{end}_type")) or _name(columns[end]).removesuffix("_id"))
        for end in ("source", "target")
    ]
    relation = _name(row.text(columns.get("relation"))) or "linked_to"
    return NamedEdge(ends[0], relation, ends[1], row.where, *types)


def _type_name(text: str) -> str:
    """“Sales 2024 (1)” holds things of the type sale."""
    words = [word for word in _name(text).split("_") if word and not word.isdigit() and word != "copy"] or ["row"]
    return "_".join([*words[:-1], singular(words[-1])])


def _sheet_attribute(table: Table, alike: list[Table]) -> dict[str, Value]:
    """What tells the rows of several sheets of one type apart."""
    if len(alike) == 1:
        return {}
    columns = {_name(column) for other in alike for column in other.header}
    years = [re.findall(r"\d+", other.sheet or "") for other in alike]
    dated = all(len(found) == 1 and re.fullmatch(r"(19|20)\d\d", found[0]) for found in years)
    if dated and "year" not in columns and len({found[0] for found in years}) == len(alike):
        return {"year": int(years[alike.index(table)][0])}
    return {"sheet" if "sheet" not in columns else "workbook_sheet": table.sheet or ""}


def _entities(table: Table, type: str, path: PurePath, shared: Mapping[str, Value], taken: set[str]) -> list[Entity]:
    """`taken` has the ids so far. A row whose id an earlier sheet has is kept beside that one, under its content."""
    special = table.match(
        {
            "entity_type": ["node_type", *(["type", "kind"] if type in ("node", "entity") else [])],
            "id": [f"{type}_id", f"{type}_no", f"{type}_number", "entity_id", "node_id", "key", "sku", "code"],
            "label": ["name", "title", f"{type}_name", type, "full_name"],
        }
    )
    ids, labels = _key_column(table, special), special.get("label")
    if not (labels or ids) and table.header and _is_key(table, first := table.header[0]):
        labels = first if not any(is_number(t) or is_date(t) for t in (r.text(first) for r in table.rows)) else None
    ids = ids or (labels if labels and _is_key(table, labels) else None)
    names = _attribute_names([c for c in table.header if c not in (ids, labels, special.get("entity_type"))])
    readers = {column: column_reader(table, column, name) for column, name in names.items()}
    units = {name: unit for column, name in names.items() if (unit := column_unit(table, column))}
    file = path.name if table.sheet is None else f"{path.name}, sheet {table.sheet}"
    entities, repeats = [], Counter[str]()
    for number, row in enumerate(table.rows, 1):
        own = _type_name(kind) if (kind := row.text(special.get("entity_type"))) else type
        attributes = {names[column]: value for column, read in readers.items() if (value := read(row)) is not None}
        attributes |= shared
        digest = hashlib.blake2b(repr((row.text(labels), attributes)).encode(), digest_size=8).hexdigest()
        repeats[digest] += 1
        key = row.text(ids)
        label = row.text(labels) or key or f"{own} {number}"
        id = f"{own}:{key}" if key and f"{own}:{key}" not in taken else f"{own}{UNNAMED}{digest}:{repeats[digest]}"
        while id in taken:
            id += "+"
        taken.add(id)
        entities.append(
            Entity(
                id=id,
                type=own,
                label=label,
                aliases=(key,) if key and (key != label or shared) else (),
                attributes=attributes,
                units={name: unit for name, unit in units.items() if isinstance(attributes.get(name), int | float)},
                origins=(Origin(file=file, line=row.line),),
            )
        )
    return entities


def _is_key(table: Table, column: str) -> bool:
    return len({row.text(column) for row in table.rows} - {""}) == len(table.rows)


def _key_column(table: Table, special: dict[str, str]) -> str | None:
    """A column named just "id" must tell the rows apart. Another, such as an order's number on its lines, need not."""
    if (column := special.get("id")) is None or plain_name(column) != "id":
        return column if column and _is_key(table, column) else None
    first: dict[tuple[str, str], Row] = {}
    for row in table.rows:
        other = first.setdefault((_type_name(row.text(special.get("entity_type"))), row.text(column)), row)
        if row.text(column) and other is not row:
            raise InputError(
                f"{row.where}: the id {row.text(column)[:40]!r} is on line {other.line} too. "
                "Give each row its own id, or rename the column to keep both rows."
            )
    return column


def _attribute_names(columns: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for column in columns:
        name = _name(column) or "column"
        taken = name in ("id", "label", *names.values())
        names[column] = f"{name[:90]}_{len(names) + 1}" if taken else name
    return names
