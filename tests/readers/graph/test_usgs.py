import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from tests.readers.graph.files import rdb, read, waterml

NOTES = "#    USGS 03451500 FRENCH BROAD R AT ASHEVILLE, NC\n"
NOTES += "#    111  00060  00003  Discharge, cubic feet per second (Mean)"
DAILY = "site_no datetime 111_00060_00003 111_00060_00003_cd"


def daily(*rows):
    return rdb([DAILY, *(f"03451500 {row} A" for row in rows)], notes=NOTES)


def test_leading_zeros_are_kept_or_put_back(load):
    ask = load(
        {"sites.txt": rdb(["site_no station_nm huc_cd", "03451500 A~AT~B,~NC 06010105", "2177000 C~NR~D,~TENN _"])}
    )
    assert ask("list the sites").value == ["02177000", "03451500"]
    assert ask("huc of site 3451500").value == "06010105"
    assert ask("sites in Tennessee").value == ["02177000"]


def test_no_data_and_ice_are_gaps(load):
    ask = load(
        {"a.rdb": daily("2004-01-01 10", "2004-01-02 -999999", "2004-01-03 Ice", "2004-01-04 _", "2004-01-05 30")}
    )
    assert ask("lowest flow at asheville").value == 10
    assert (ask("mean flow on the French Broad River").value, ask("mean flow at 03451500").unit) == (20, "ft3/s")
    assert ask("how many missing flow values at asheville").value == 3
    assert ask("flow at asheville on 2004-01-03").status == "not_found"


def test_a_peak_with_no_month_keeps_its_year(load):
    ask = load(
        {"p.txt": rdb(["site_no peak_dt peak_va gage_ht", "01594440 1881-00-00 900 _", "01594440 1902-03-00 70 3"])}
    )
    assert ask("annual peak flow at 01594440 in 1881").value == 900
    assert ask("when was the highest flow at 01594440").value == "1881"
    assert ask("when was the lowest annual peak flow at 01594440").value == "1902-03"
    assert ask("mean flow at 01594440").value is None


def test_columns_that_change_midway(load):
    second = ["site_no datetime 5_00010_00001 5_00010_00001_cd 6_00060_00003", "09071750 2004-01-01 8.5 A 70"]
    ask = load({"two.rdb": rdb([DAILY, "03451500 2004-01-01 10 A"], second)})
    assert ask("mean flow at 03451500").value == 10
    assert ask("mean flow at 09071750").value == 70
    assert ask("max water temperature at 09071750").value == 8.5


@pytest.mark.parametrize(
    "content",
    [
        rdb(["site_no datetime tz_cd 111_00060 222_00060", "03213700 2019-01-01~00:15 EST 10 20"]),
        waterml(
            "03213700", {111: [("2019-01-01T00:15:00.000-05:00", "10")], 222: [("2019-01-01T00:15:00-05:00", "20")]}
        ),
    ],
)
def test_two_methods_are_separate_series(load, content):
    ask = load({"iv.txt": content})
    assert ask("how many series does 03213700 have").value == 2
    assert ask("max flow at 03213700").value == 20
    assert "method 111 and by method 222" in ask("mean flow at 03213700").answer
    assert ask("mean flow at 03213700 by method 222").value == 20


def test_the_same_site_in_two_files_and_the_same_file_twice(engine, load):
    rows = [("2004-01-02T00:00:00.000", "20"), ("2004-01-03T00:00:00.000", "60")]
    files = {"a.rdb": daily("2004-01-01 10", "2004-01-02 20"), "b.json": waterml("03451500", {9: rows}, "00003")}
    load(files)
    version = engine.collections()[0].version
    ask = load(files)
    assert engine.collections()[0].version == version
    assert ask("how many sites").value == 1
    assert ask("how many flow readings at 03451500").value == 3
    assert [row["file"] for row in ask("mean flow at 03451500").sources] == ["a.rdb", "b.json", "b.json"]


def test_a_later_download_revises_a_value(load):
    load({"a.rdb": daily("2004-01-01 10", "2004-01-02 20")})
    ask = load({"b.rdb": daily("2004-01-02 30")})
    assert ask("mean flow at 03451500").value == 20


def test_the_hour_that_repeats_in_autumn_counts_twice_and_only_twice(load):
    content = waterml("03213700", {1: [("2019-11-03T01:00:00.000-04:00", "1"), ("2019-11-03T01:00:00.000-05:00", "3")]})
    ask = load({"a.json": content, "b.json": content})
    assert ask("how many flow readings at 03213700").value == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.rdb", daily("01/02/2004 10"), r"a\.rdb, line 6: '01/02/2004'"),
        ("a.rdb", daily("2004-01-02 1,5"), r"a\.rdb, line 6, column '111_00060_00003'"),
        ("a.rdb", daily("2004-01-02 1 2 3"), r"a\.rdb, line 6: 7 cells"),
        ("a.rdb", "# No sites found\n", "no rows"),
        ("a.json", waterml("1", {}).replace("siteCode", "code"), r"a\.json, time series 1: .*siteCode"),
        ("a.json", waterml("1", {1: [("soon", "1")]}), r"a\.json, time series 1"),
    ],
)
def test_a_bad_file_says_where(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@given(st.text('\t\n#-019:_"{}[],a', max_size=12), st.integers(0, 600), st.booleans())
def test_any_damage_gives_a_part_or_our_error(junk, at, as_json):
    whole = waterml("03213700", {1: [("2019-11-03T01:00:00", "1")]}) if as_json else daily("2004-01-01 10")
    start = 45 if as_json else 0
    try:
        part = read("a.json" if as_json else "a.rdb", whole[: start + at] + junk + whole[start + at + 3 :])
    except InputError as error:
        assert str(error).startswith("a.")
    else:
        assert all(entity.document() for entity in part.entities)


def test_a_name_may_end_in_a_plain_word(load):
    rows = ["site_no station_nm", "03193000 KANAWHA~R~AT~KANAWHA~FALLS,~WV", "03198000 KANAWHA~R~AT~CHARLESTON,~WV"]
    assert load({"sites.txt": rdb(rows)})("site no for Kanawha Falls").value == "03193000"


RESAVED = [
    ["#    USGS 03451500 FRENCH BROAD R AT ASHEVILLE, NC", "", "", "", ""],
    ["agency_cd", *DAILY.split()],
    ["5s", "15s", "20d", "14n", "10s"],
    ["USGS", "3451500", "2004-01-01", "10.5", "A"],
    ["USGS", "3451500", "2004-01-02", "Ice", "A"],
    ["USGS", "3451500", "2004-01-03", "20.5", "A"],
]


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), (";", ".")])
def test_an_rdb_file_saved_by_a_spreadsheet(load, delimiter, mark, start):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([cell.replace(".", mark) for cell in row] for row in RESAVED)
    ask = load({"flow.csv": start + saved.getvalue()})
    assert ask("mean flow at asheville").value == 15.5
    assert ask("name of site 03451500").value == "FRENCH BROAD R AT ASHEVILLE, NC"


def test_an_unquoted_comma_does_not_shift_the_columns():
    text = "agency_cd,site_no,station_nm,alt_va\n5s,15s,50s,8s\nUSGS,03451500,A AT B, NC,\n"
    with pytest.raises(InputError, match=r"line 3: 5 cells under a header of 4\. Put quotes"):
        read("sites.csv", text)


def test_anyones_table_of_sites_is_not_an_rdb_file():
    (visit,) = read("visits.csv", "agency_cd,site_no,crew\nUSGS,03451500,Ann\n").tables
    assert visit.name == "visit"


@pytest.mark.parametrize(
    ("first", "second"),
    [("9/1/2012~1:15~PM", "9/13/2012~0:00"), ("01/09/2012~13:15", "13/09/2012"), ("1~Sep~2012~13:15", "13.9.2012")],
)
def test_the_files_other_dates_settle_those_that_a_spreadsheet_respelled(first, second):
    (series,) = read("a.rdb", daily(f"{first} 10", f"{second} 20")).series
    assert list(series.at) == [20120901131500, 20120913000000]


@pytest.mark.parametrize("day", ["9/1/2012", "9/13/50", "9/13/2012~25:00"])
def test_a_date_that_stays_unclear_names_its_line(day):
    with pytest.raises(InputError, match=r"a\.rdb, line 6: .* is not a clear date"):
        read("a.rdb", daily(f"{day} 10"))
