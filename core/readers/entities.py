"""Any table as entities, one a row; and tables of edges between them."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath

from core.errors import InputError
from core.graph.tokens import singular
from core.readers.cells import NO_VALUE, date_readings, number_readings, plain_name, split_list
from core.readers.source import Source
from core.readers.tables import Row, Table, all_names, read_tables
from core.records.graph import UNNAMED, Entity, GraphPart, NamedEdge, Origin, Value, moment
from core.text import fold, split_identifiers

EDGE_COLUMNS = {
    "source": ["source_id", "from", "from_id", "src", "subject"],
    "target": ["target_id", "to", "to_id", "dst", "object"],
    "relation": ["edge_type", "relationship", "type", "predicate", "edge", "label"],
    "source_type": ["from_type"],
    "target_type": ["to_type"],
}
MOSTLY = 0.8  # A column with this share of numbers is one of numbers, and its other cells are mistakes.
_CODE = re.compile(r"(^|_)(id|code|zip|zipcode|postcode|phone|isbn|sku|no)$")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d{1,2},? )?\d{2,4}")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:\d{3}")
_SLIP = re.compile(r"-?inf|(?:about|approx\.?|ca\.?|~|[<>]) ?[\d.,]+", re.IGNORECASE)
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")


def read(source: Source) -> GraphPart:
    part = GraphPart(complete=True)
    for table in read_tables(source, known=["id", "name", *all_names(EDGE_COLUMNS)]):
        if columns := _edge_columns(table):
            part.named_edges += [_edge(row, columns) for row in table.rows]
        else:
            part.entities += _entities(table, PurePath(source.name))
    if not (part.entities or part.named_edges):
        raise InputError(f"{source.name}: there are no rows under the header.")
    return part


def _name(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", fold(split_identifiers(_UNIT.sub("", text) or text))))[:100]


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


def _entities(table: Table, path: PurePath) -> list[Entity]:
    named_sheet = table.sheet and not re.fullmatch(r"(sheet|tabelle|feuil|hoja|ark|data) ?\d*", table.sheet.lower())
    type = _type_name(table.sheet if table.sheet and named_sheet else path.stem)
    special = table.match(
        {
            "entity_type": ["node_type", *(["type", "kind"] if type in ("node", "entity") else [])],
            "id": [f"{type}_id", f"{type}_no", f"{type}_number", "entity_id", "node_id", "key", "sku", "code"],
            "label": ["name", "title", f"{type}_name", type, "full_name"],
        }
    )
    ids, labels = _key_column(table, special), special.get("label")
    if not (labels or ids) and table.header and _is_key(table, first := table.header[0]):
        labels = first if not any(_is_number(t) or _is_date(t) for t in (r.text(first) for r in table.rows)) else None
    ids = ids or (labels if labels and _is_key(table, labels) else None)
    names = _attribute_names([c for c in table.header if c not in (ids, labels, special.get("entity_type"))])
    readers = {column: _reader(table, column, name) for column, name in names.items()}
    units = {name: unit for column, name in names.items() if (unit := _unit(table, column))}
    file = path.name if table.sheet is None else f"{path.name}, sheet {table.sheet}"
    entities, repeats = [], Counter[str]()
    for number, row in enumerate(table.rows, 1):
        own = _type_name(kind) if (kind := row.text(special.get("entity_type"))) else type
        attributes = {names[column]: value for column, read in readers.items() if (value := read(row)) is not None}
        digest = hashlib.blake2b(repr((row.text(labels), attributes)).encode(), digest_size=8).hexdigest()
        repeats[digest] += 1
        key = row.text(ids)
        label = row.text(labels) or key or f"{own} {number}"
        entities.append(
            Entity(
                id=f"{own}:{key}" if key else f"{own}{UNNAMED}{digest}:{repeats[digest]}",
                type=own,
                label=label,
                aliases=(key,) if key and key != label else (),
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
        other = first.setdefault((row.text(special.get("entity_type")), row.text(column)), row)
        if row.text(column) and other.cells != row.cells:
            raise InputError(f"{row.where}: the id {row.text(column)[:40]!r} is on line {other.line} too.")
    return column


def _attribute_names(columns: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for column in columns:
        name = _name(column) or "column"
        taken = name in ("id", "label", *names.values())
        names[column] = f"{name[:90]}_{len(names) + 1}" if taken else name
    return names


def _is_number(text: str) -> bool:
    return bool(number_readings(text.removesuffix("%")))


def _is_date(text: str) -> bool:
    return moment(text[:19]) is not None or bool(_DATE.fullmatch(text) and date_readings(text))


def _unit(table: Table, column: str) -> str:
    if found := _UNIT.search(column):
        return found[1].strip()
    marks = {mark for row in table.rows for mark in re.findall(r"[$€£%]", row.text(column))}
    if len(marks) > 1 and all(_is_number(row.text(column)) for row in table.rows if column in row.cells):
        raise InputError(f"{table.name}, column {column!r}: it mixes {' and '.join(sorted(marks))}. Use one unit.")
    return marks.pop() if len(marks) == 1 else ""


def _reader(table: Table, column: str, name: str) -> Callable[[Row], Value | None]:
    """How the cells of a column are read: as numbers, dates, lists or text, by what the column holds."""
    texts = [text for row in table.rows if (text := row.text(column)).lower() not in NO_VALUE]
    coded = _CODE.search(name) or any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts)
    if texts and all(moment(text[:19]) is not None for text in texts):
        return lambda row: row.text(column)[:19].replace("T", " ") if moment(row.text(column)[:19]) else None
    texts = [text for text in texts if not _FORMULA_ERROR.fullmatch(text)]  # They say nothing of the column's kind.
    numbers, slips = sum(map(_is_number, texts)), sum(bool(_SLIP.fullmatch(text)) for text in texts)
    if (
        numbers
        and not coded
        and (numbers >= MOSTLY * len(texts) or (numbers > slips and numbers + slips == len(texts)))
    ):
        return lambda row: table.number(_without_percent(row, column), column)
    if texts and sum(map(_is_date, texts)) >= MOSTLY * len(texts):
        return lambda row: day.isoformat() if (day := table.date(row, column)) else None
    if any(re.search(r"[;|]|^\[.*\]$", text) for text in texts) and not any(". " in text for text in texts):
        return lambda row: tuple(split_list(row.text(column), commas=False)) or None
    return lambda row: " ".join(row.text(column).split()) or None


def _without_percent(row: Row, column: str) -> Row:
    text = row.text(column)
    return Row(row.where, row.line, {column: text[:-1].strip()}) if text.endswith("%") else row
