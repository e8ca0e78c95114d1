"""Make sample_data/graph.jsonl again from ../shared/data/energy."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from benchmarks.timing import SHARED
from core.paths import SAMPLE_DATA
from core.readers.files.source import Source
from core.readers.graph import building, export
from core.readers.registry import detect
from core.records.graph import Entity, GraphPart
from core.store.graph import Range, Rows

CREDIT = (
    "Well logs: FORCE 2020 (Bormann, Aursand, Dilib, Dischington and Manral; Zenodo record 4351156), CC BY 4.0, with "
    "data from the Norwegian Offshore Directorate under NLOD 2.0. Water data: U.S. Geological Survey, public domain. "
    "Production: U.S. Energy Information Administration, Drilling Productivity Report, public domain."
)
NOTE = "An extract. Logs hold only some of their rows, site 03451500 only 2004 and 2005, and regions 2018 onwards."
WELLS = ["15_9-13", "16_2-6", "16_5-3", "25_11-15", "25_8-7", "31_2-1", "31_2-7", "32_2-1"]
GAUGES = ["03451500.rdb", "RDB1Example.txt", "hf_mult_flags.json", "hf_two_sites_two_params_iv.json"]
KEPT_ROWS = {"31_2-7": Range(1500, 1600), "32_2-1": Range(900, 1000), "03451500": Range(2004e10, 2006e10)}
FIRST_MONTH = "2018-01"


def main() -> None:
    folder = SHARED / "data" / "energy"
    paths = [folder / "las" / f"{well}.las" for well in WELLS] + [folder / "usgs" / name for name in GAUGES]
    paths += [folder / "usgs" / "waterservices_peaks.txt", folder / "eia" / "dpr-data.xlsx"]
    parts = [_cut(_read(path), KEPT_ROWS.get(path.stem, Range())) for path in paths]
    update = building.build(parts, None).update
    assert update.graph
    entities = [Entity.from_document(document) for document in update.documents]
    whole = GraphPart(entities, list(update.graph.edges), list(update.graph.series))
    (SAMPLE_DATA / "graph.jsonl").write_bytes(export.write(whole, credit=CREDIT, note=NOTE))


def _read(path: Path) -> GraphPart:
    source = Source.from_path(path)
    return cast("GraphPart", detect(source).reader.read(source))


def _cut(part: GraphPart, kept: Range) -> GraphPart:
    entities = [e for e in part.entities if str(e.attributes.get("month", FIRST_MONTH)) >= FIRST_MONTH]
    ids = {entity.id for entity in entities}
    series = [rows for one in part.series if (rows := Rows((), (kept,)).select(one))]
    for entity in entities:
        if "row_count" in entity.attributes:
            entity.attributes["row_count"] = len(series[0].at)
    return replace(part, entities=entities, edges=[edge for edge in part.edges if edge.target in ids], series=series)


if __name__ == "__main__":
    main()
