"""A reply of the EIA's API, version 2, as a table. Replies of one route and frequency add up to one table."""

import math
import re
from collections import Counter
from pathlib import PurePath
from typing import Any

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.graph.naming import attribute_names, type_name
from core.readers.structured.documents import is_structured, read_documents
from core.records.columns import column_of
from core.records.graph import GraphPart, Value, moment
from core.records.table import FILE, LINE, UNIT_OF, Table

Record = dict[str, Any]
_UNITS = ("units", "unit")
_WHOLE = re.compile(r"^(all|total)\b|\btotal$|^u\.?s\.?$|^united states$", re.IGNORECASE)


def recognises(source: Source) -> bool:
    ends = (source.data[:20_000] + source.data[-20_000:]).replace(b"\0", b"")
    marked = b'"apiVersion"' in ends or b'"dateFormat"' in ends or (b'"period"' in ends and b'"frequency"' in ends)
    if not (marked and b'"response"' in ends and is_structured(source)):
        return False
    replies = [document.value for document in read_documents(source)]
    return all(isinstance(reply, dict) and isinstance(reply.get("response"), dict) for reply in replies)


def read(source: Source) -> GraphPart:
    part = GraphPart(complete=True)
    for document in read_documents(source):
        response, request = document.value["response"], document.value.get("request") or {}
        records = response.get("data")
        if not (isinstance(records, list) and records):
            raise InputError(f"{document.where}: the reply has no rows. Ask for the route's /data, with data[] set.")
        try:
            parameters = request.get("params") or {}  # They hold the user's key, so nothing else is kept of them.
            route = re.sub(r"^/?v2/|/data/?$", "", request.get("command", "")) or PurePath(source.name).stem
            name = type_name(f"{response.get('frequency', '')} {route}"[:100])
            part.tables.append(_table(name, records, parameters.get("data") or [], source, document.where))
            reached, total = int(parameters.get("offset") or 0) + len(records), int(response.get("total") or 0)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f"{document.where}: its rows or its request are not as the EIA's API gives them."
            ) from None
        if reached < total:
            part.notes.append(
                f"{source.name}: it ends at row {reached:,} of {total:,}, so the service has a further page. "
                f"Download it with offset={reached}, or answers will miss those rows."
            )
        part.notes += [f"{source.name}: {note}" for note in _totals_among(records)]
    return part


def _table(name: str, records: list[Record], asked: list[str] | str, source: Source, where: str) -> Table:
    """A row is known by its facets and its period, so that a revised figure replaces the old one."""
    fields = list(dict.fromkeys(field for record in records for field in record))
    asked = [asked] if isinstance(asked, str) else asked
    measures = [field for field in fields if f"{field}-units" in fields or field == "value" or field in asked]
    if not measures:
        raise InputError(f"{where}: the rows have no values. Add data[0]=value, or another column, to the request.")
    facets = [field for field in fields if field not in (*measures, "period") and not field.endswith("-units")]
    names = attribute_names(["id", "period", "year", "quarter", *measures, *facets], None)
    rows: dict[str, dict[str, Value | None]] = {}
    for number, record in enumerate(records, 1):
        row = {names[field]: str(record.get(field) or "").strip() or None for field in facets}
        codes = [text for field, text in row.items() if text and not re.search("name|description", field)]
        cells: dict[str, Value | None] = {"id": " ".join([*codes, str(record["period"])])}
        cells |= _period(str(record["period"]), f"{where}, row {number}") | row
        for field in measures:
            cells[names[field]] = _number(record.get(field), f"{where}, row {number}, {field}")
            cells[UNIT_OF + names[field]] = next(filter(None, map(record.get, (f"{field}-units", *_UNITS))), None)
        if rows.setdefault(str(cells["id"]), cells | {LINE: number}) | {LINE: 0} != cells | {LINE: 0}:
            rows[f"{cells['id']} #{number}"] = cells | {"id": f"{cells['id']} #{number}", LINE: number}
    values = {
        column: [row.get(column) for row in rows.values()]
        for column in dict.fromkeys(c for row in rows.values() for c in row)
    }
    units = {}
    for column in (names[field] for field in measures):
        if held := Counter(str(unit) for unit in values[UNIT_OF + column] if unit):
            units[column] = held.most_common(1)[0][0]
        if len(held) < 2:
            del values[UNIT_OF + column]
    values[FILE] = [PurePath(source.name).name] * len(rows)
    return Table(
        name, {column: column_of(cells) for column, cells in values.items()}, "id", (), units
    ).without_empty_columns()


def _period(text: str, where: str) -> dict[str, Value | None]:
    """A quarter is dated to its first month. An hour stays on the clock that it is given in."""
    if re.fullmatch(r"\d{4}", text):
        return {"year": int(text)}
    if quarter := re.fullmatch(r"(\d{4})-?Q([1-4])", text):
        return {"period": f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}", "quarter": f"Q{quarter[2]}"}
    dated = re.sub(r"T(\d\d)(?:[+-]\d\d(?::\d\d)?)?$", r" \1:00", text)
    if moment(dated) is None:
        raise InputError(f"{where}: {text[:40]!r} is not a year, quarter, month, day or hour.")
    return {"period": dated}


def _number(cell: object, where: str) -> int | float | None:
    """Numbers come as text. A word, such as W for withheld, is a gap."""
    if not re.search(r"\d", text := "" if cell is None else str(cell)):
        return None
    try:
        if math.isfinite(number := float(text)):
            return int(number) if number.is_integer() else number
    except ValueError:
        pass
    raise InputError(f"{where}: {text[:40]!r} is not a number.")


def _totals_among(records: list[Record]) -> list[str]:
    """The service lists "U.S. Total" and "all sectors" beside their parts."""
    totals = []
    for field in (field for field in records[0] if re.search("name|description", field, re.IGNORECASE)):
        texts = {str(record.get(field)) for record in records}
        totals += [text for text in sorted(texts) if len(texts) > 1 and _WHOLE.search(text)]
    if not totals:
        return []
    return [f"it lists totals beside their parts ({', '.join(totals[:3])}). In a sum, name which rows you mean."]
