"""Replies of the USGS OGC API and of the EIA's API v2."""

import json

import pytest

from core.errors import InputError
from tests.readers.graph.files import rdb, read, rows

NEXT = [{"rel": "self", "href": "https://api.waterdata.usgs.gov/ogcapi/v0"}, {"rel": "next", "href": "?cursor=1"}]
HEADER = "x,y,monitoring_location_id,parameter_code,statistic_id,time,value,unit_of_measure\n"


def geojson(*properties, **page):
    point = {"type": "Point", "coordinates": [-89.35, 43.2]}
    features = [
        {"type": "Feature", "id": f"f{n}", "geometry": point, "properties": p} for n, p in enumerate(properties)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features, **page})


def daily(day, value, **more):
    said = {"monitoring_location_id": "USGS-05427718", "parameter_code": "00060", "statistic_id": "00003"}
    return said | {"time": day, "value": value, "unit_of_measure": "ft^3/s", "time_series_id": "90a0ea0b6d99"} | more


def test_daily_values_come_in_any_order_and_null_is_a_gap():
    part = read(
        "daily.json", geojson(daily("2025-01-03", "30"), daily("2025-01-01", "10.5"), daily("2025-01-02", None))
    )
    site, series = part.entities
    assert (site.id, site.attributes) == ("usgs_site:05427718", {"latitude": 43.2, "longitude": -89.35})
    assert (series.label, series.attributes["statistic"], series.attributes["unit"]) == ("00060", "daily mean", "ft3/s")
    assert part.series[0].at.tolist() == [20250101e6, 20250102e6, 20250103e6]
    assert str(part.series[0].values.tolist()) == "[10.5, nan, 30.0]"
    assert part.notes == []


def test_a_further_page_and_utc_are_noted():
    part = read("now.geojson", geojson(daily("2025-01-01T00:15:00+00:00", "1", statistic_id="00011"), links=NEXT))
    assert part.series[0].at.tolist() == [20250101001500]
    assert "further page" in part.notes[0] and "UTC" in part.notes[1]
    both = geojson(daily("2025-01-01", "1"), links=NEXT) + geojson(daily("2025-01-02", "2"), links=NEXT[:1])
    assert read("pages.json", both).notes == []


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "-89.35,43.2,USGS-05427718,00060,00003,2025-01-13,10.5,ft^3/s\n",
        HEADER.replace(",", ";") + "-89,35;43,2;USGS-05427718;60;3;13.01.2025;10,5;ft^3/s\n",
        "Daily values\n\n" + HEADER.upper() + "-89.35,43.2,USGS-05427718,60,3,1/13/2025,10.5,ft^3/s\n",
    ],
)
def test_csv_gives_what_geojson_does_however_it_was_saved(text):
    ours, theirs = read("a.csv", text), read("a.json", geojson(daily("2025-01-13", "10.5", time_series_id=None)))
    assert [(e.id, e.attributes) for e in ours.entities] == [(e.id, e.attributes) for e in theirs.entities]
    assert ours.series == theirs.series


def test_a_csv_of_just_one_pages_length_is_noted():
    text = HEADER + "".join(f",,USGS-05427718,00060,00003,2025-01-{day:02},1,ft^3/s\n" for day in range(1, 11))
    assert "further page" in read("a.csv", text).notes[0]


def test_locations_metadata_and_old_downloads_meet_in_one_site(load):
    location = {"monitoring_location_number": "05427718", "monitoring_location_name": "YAHARA RIVER AT WINDSOR"}
    location |= {"state_name": "Wisconsin", "drainage_area": 73.6, "altitude": None}
    about = {"monitoring_location_id": "USGS-05427718", "parameter_code": "00045", "unit_of_measure": "in"}
    ask = load(
        {
            "old.rdb": rdb(["site_no datetime 7_00060_00003", "05427718 2025-01-01 10", "05427718 2025-01-02 20"]),
            "daily.json": geojson(daily("2025-01-02", "20"), daily("2025-01-03", "60")),
            "locations.json": geojson(location),
            "series.json": geojson(about | {"computation_period_identifier": "Points"}),
        }
    )
    assert ask("mean flow at Windsor").value == 30
    assert ask("how many gauges in Wisconsin").value == 1
    assert ask("drainage area of 05427718").value == 73.6
    assert ask("how many series does 05427718 have").value == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (geojson(daily("2025-01-01", "1"), daily("soon", "2")), "feature 2: 'soon' is not a clear date"),
        (geojson(daily("2025-01-01", "1O")), "feature 1, value: '1O' is not a number"),
        (geojson(daily(None, "1")), "feature 1: a value with no time"),
        (geojson(daily("2025-01-01", "1"), {"value": "1"}), "feature 2: it needs a monitoring_location_id"),
        (geojson(daily("2025-01-01", "1"), None), "feature 2: not a GeoJSON feature"),
        (geojson(links=NEXT[:1]), "returned nothing"),
    ],
)
def test_a_bad_usgs_reply_says_where(text, message):
    with pytest.raises(InputError, match=message):
        read("a.json", text)


@pytest.mark.shared
def test_the_services_own_replies(engine, shared):
    report = engine.import_files(shared / "data" / "usgs-ogc", collection="graph")
    assert (report.files, [one.file.rpartition("/")[2] for one in report.skipped]) == (5, ["SOURCES.md"])
    assert engine.ask("mean flow at USGS-05427718").value == 23.65
    assert engine.ask("highest gage height at 06904500").value == 1.76


def eia(*records, total=None, route="/v2/electricity/retail-sales/data/", frequency="monthly", offset=0):
    response = {"total": str(total or len(records)), "dateFormat": "YYYY-MM", "frequency": frequency, "data": records}
    request = {"command": route, "params": {"api_key": "SECRET", "offset": offset}}
    return json.dumps({"response": response, "request": request, "apiVersion": "2.1.8"})


def sale(period, state, sales):
    name = {"CO": "Colorado", "UT": "Utah", "US": "U.S. Total"}[state]
    return {"period": period, "stateid": state, "stateDescription": name, "sales": sales, "sales-units": "GWh"}


def test_an_eia_reply_is_a_table_with_units_and_gaps():
    first, second = rows("a.json", eia(sale("2024-01", "CO", "4.5"), sale("2024-02", "CO", "W")))
    assert (first.type, first.label, first.units) == ("monthly_electricity_retail_sale", "CO 2024-01", {"sales": "GWh"})
    assert first.attributes == {"period": "2024-01", "stateid": "CO", "state_description": "Colorado", "sales": 4.5}
    assert "sales" not in second.attributes


@pytest.mark.parametrize(
    ("period", "read_as"),
    [
        ("2024", {"year": 2024}),
        ("2024-Q3", {"period": "2024-07", "quarter": "Q3"}),
        ("2024-01-05T07-05", {"period": "2024-01-05 07:00"}),
    ],
)
def test_eia_periods(period, read_as):
    (row,) = rows("a.json", eia({"period": period, "value": 1, "units": "MBBL"}))
    assert row.attributes == read_as | {"units": "MBBL", "value": 1}


def test_eia_pages_add_up_and_a_revision_replaces(engine, load, tmp_path):
    (tmp_path / "one.json").write_text(eia(sale("2024-01", "CO", "4"), sale("2024-01", "US", "90"), total=3))
    further, totals = engine.import_files(tmp_path / "one.json", collection="graph").notes
    assert "row 2 of 3" in further and "offset=2" in further and "U.S. Total" in totals
    load({"two.json": eia(sale("2024-02", "CO", "5"), total=3, offset=2)})
    ask = load({"revised.json": eia(sale("2024-01", "CO", "6"))})
    assert ask("total sales in Colorado").value == 11
    assert b"SECRET" not in engine.catalogue.export("graph")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (eia(), "no rows"),
        (eia({"period": "2024-01", "stateid": "CO"}), "no values"),
        (eia(sale("2024-01", "CO", "1"), sale("2024-02", "CO", "1,5x")), "row 2, sales: '1,5x' is not a number"),
        (eia(sale("spring", "CO", "1")), "row 1: 'spring' is not a year"),
        (eia({"value": 1}), "not as the EIA's API gives them"),
    ],
)
def test_a_bad_eia_reply_says_where(text, message):
    with pytest.raises(InputError, match=message):
        read("a.json", text)
