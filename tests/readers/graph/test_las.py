import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from tests.readers.graph.files import las, read

FOUR = ("DEPT.M", "GR.GAPI", "RHOB.G/CC", "NPHI.V/V")


def curves(part):
    labels = {entity.id: entity.label for entity in part.entities}
    return {labels[s.id]: [None if math.isnan(v) else v for v in s.values] for s in part.series}


def test_wrapped_rows_put_every_value_in_its_own_curve():
    part = read("w.las", las("100 50\n2.1 0.3\n101 60\n2.2 0.4", FOUR, wrap="YES"))
    assert curves(part) == {"DEPT": [100, 101], "GR": [50, 60], "RHOB": [2.1, 2.2], "NPHI": [0.3, 0.4]}


def test_stars_as_null_and_a_dos_end_of_file():
    part = read("w.las", las("1 5\n2 ****\n3 7", null="****") + "\x1a")
    assert curves(part)["GR"] == [5, None, 7]


@pytest.mark.parametrize(
    "rows",
    ["1 5.5\n2 -999.25", "1\t5.5\r\n\r\n2\t-999.2500", "1,5.5\n2,-999.25", "1, 5.5\n2, NaN", "1 5,5\n2 -999,25",
     "# note\n1 5.5\n2-999.25", "2 -1.#IND\n1 5.5"],
)  # fmt: skip
def test_rows_as_other_programs_write_them(rows):
    assert curves(read("w.txt", las(rows))) == {"DEPT": [1, 2], "GR": [5.5, None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (las("1 5\n2\n3 7"), r"w\.las, line 12: a row of 1 values, for 2 curves"),
        (las("1 5 9\n2 6 9"), r"w\.las, line 11: a row of 3 values"),
        (las("1 5\n2 6x"), r"w\.las, line 12: '6x'"),
        (las("100\n50 2.1 0.3\n101\n60 2.2\n102\n70 2.3 0.5", FOUR, wrap="YES"), r"w\.las, line 15"),
        (las("100 50\n2.1 0.3\n101 60\n2.2", FOUR, wrap="YES"), r"w\.las, line 15"),
        (las("1 5", version="3.0"), r"w\.las: LAS version 3\.0"),
        (b"LASF\0\0", "LiDAR"),
        ("", "no curves|not a text"),
    ],
)
def test_a_bad_file_is_named_with_its_line(content, message):
    with pytest.raises(InputError, match=message):
        read("w.las", content)


@pytest.mark.parametrize(
    ("header", "version", "label", "attributes"),
    [
        ("WELL. 007 : WELL\nAPI . 05001095820000 : API", "2.0", "05001095820000", {"name": "007"}),
        ("WELL. WELL: Scorpio E1\nUWI . UNIQUE WELL ID: 0123", "1.2", "0123", {"name": "Scorpio E1"}),
        ("WELL. Scorpio E1 : WELL", "1.2", "Scorpio E1", {"name": "Scorpio E1"}),
        ("WELL. 16/1-6 A  Verdandi : WELL\nUWI. 16/1-6 A :", "2.0", "16/1-6 A", {"name": "Verdandi", "block": "16/1"}),
        ("WELL. NO 15/9-F-11 T2 Volve : WELL", "2.0", "15/9-F-11 T2", {"name": "Volve", "quadrant": "15"}),
    ],
)
def test_a_wells_id_and_name(header, version, label, attributes):
    well = read("w.las", las("1 5", well=header, version=version)).entities[0]
    assert well.label == label
    assert attributes.items() <= well.attributes.items()


def test_a_date_with_colons():
    header = "WELL. A : WELL\nDATE. 2020-08-09 20:01:10 : Export {yyyy-MM-dd HH:mm:ss}"
    assert read("w.las", las("1 5", well=header).encode("utf-16")).entities[1].attributes["log_date"] == "2020-08-09"


def test_a_wells_files_add_up_and_a_copy_does_not(load):
    ask = load({"run1/w.las": las("1 5\n2 7"), "run2/w.las": las("3 2.5", ("DEPT.M", "RHOB.G/CC"))})
    ask = load({"copy.las": las("1 5\n2 7").replace("\n", "\r\n")})
    assert ask("how many wells").value == 1
    assert ask("how many LAS files").value == 2
    assert ask("wells with GR and RHOB").value == ["15/9-13"]
    assert ask("how many GR samples in 15/9-13").value == 2


def test_logs_in_feet_and_in_metres(load):
    feet = las("1000 10\n2000 30", ("DEPT.F", "GR.API"), "WELL. 1/1-1 :\nSTOP.F 2000 :")
    ask = load({"a.las": feet, "b.las": las("305 50\n700 90", well="WELL. 1/1-2 :\nSTOP.M 700 :")})
    assert ask("deepest well").value == "1/1-2"
    assert ask("wells deeper than 650 m").value == ["1/1-2"]
    assert (ask("stop depth of 1/1-1").value, ask("stop depth of 1/1-1").unit) == (2000, "F")
    assert ask("mean GR between 300 and 400 m").value == 30
    assert ask("mean GR between 300 and 400").status == "ambiguous"


def test_series_that_must_not_be_pooled(load):
    one = las("1 2.5 1 3", ("DEPT.M", "RHOB.G/CC", "SP.MV", "SP.MV"), "WELL. 1/1-1 :")
    ask = load({"a.las": one, "b.las": las("1 2400", ("DEPT.M", "RHOB.K/M3"), "WELL. 1/1-2 :")})
    assert "different units" in ask("max density").answer
    assert "several curves named SP" in ask("mean SP in 1/1-1").answer
    assert ask("max density in 1/1-2 in g/cc").value == 2.4


@given(st.text("~AVWC.:#\n 0123456789-eYES*", max_size=60), st.integers(0, 130))
def test_any_damage_gives_a_part_or_our_error(junk, at):
    whole = las("1 5\n2 6")
    try:
        part = read("w.las", whole[:at] + junk + whole[at + 5 :])
    except InputError as error:
        assert "w.las" in str(error)
    else:
        assert all(entity.document() for entity in part.entities)


@pytest.mark.shared
def test_every_example_file(shared):
    folder = shared / "data" / "las-examples"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        well, file, *listed = read(name, (folder / name).read_bytes()).entities
        assert {
            "well": well.attributes["name"],
            "curves": len(listed),
            "rows": file.attributes["row_count"],
        } == expected
    with pytest.raises(InputError, match=r"version 3\.0"):
        read("3.las", (folder / "unsupported" / "sample_3.0.las").read_bytes())


def test_a_mnemonic_may_hold_dots():
    part = read("w.las", las("1 2 3", curves=("DEPT..1IN", "I. Res..OHM-M", "Sp. Pot..")))
    assert [(e.label, e.attributes.get("unit")) for e in part.entities[2:]] == [
        ("DEPT", ".1IN"),
        ("I. RES.", "OHM-M"),
        ("SP. POT.", None),
    ]


@pytest.mark.parametrize(
    ("data", "curves", "well"),
    [
        ("23:59:58 5\n00:00:03 7", ("TIME.HHMMSS", "ROP.M/H"), "DATE. 31-Dec-2020 :"),
        ("23:59:58 31-Dec-20 5\n00:00:03 01-Jan-21 7", ("TIME.HHMMSS", "DATE.D", "ROP.M/H"), ""),
        ("2020-12-31T23:59:58Z 5\n2021-01-01T00:00:03Z 7", ("TIME.", "ROP.M/H"), ""),
        ("2020-12-31 23:59:58 5\n2021-01-01 00:00:03 7", ("TIME.", "ROP.M/H"), ""),
        ("23:59:58/31-12-2020 5\n0:00:03/01-01-2021 7", ("TIME.", "ROP.M/H"), ""),
    ],
)
def test_a_clock_time_index(data, curves, well):
    part = read("w.las", las(data, curves=curves, well=f"WELL. A-1 :\n{well}"))
    assert (part.entities[-1].axis, part.entities[1].attributes["row_count"]) == ("time", 2)
    assert (part.series[-1].at.tolist(), part.series[-1].values.tolist()) == ([20201231235958, 20210101000003], [5, 7])


def test_clock_times_with_no_day_are_seconds():
    part = read("w.las", las("23:59 5\n00:01 7", curves=("TIME.HHMM", "ROP.M/H")))
    assert (part.entities[-1].axis, part.series[-1].at.tolist()) == ("index", [86_340, 86_460])


def test_a_log_against_time_is_asked_beside_one_against_depth(load):
    timed = las("10:00:00 5\n11:00:00 9", curves=("TIME.", "GR.GAPI"), well="WELL. 1/2-4 :\nDATE. 2020-03-01 :")
    ask = load({"a.las": las("100 20\n200 40", well="WELL. 1/2-3 :"), "b.las": timed})
    assert (ask("mean GR in 1/2-4").value, ask("mean GR between 50 and 150 m").value) == (7, 20)


def test_a_log_recorded_upwards_has_its_bottom_at_the_deep_end(load):
    ask = load({"up.las": las("1040 1\n1000 2", well="WELL. 1/2-3 :\nSTRT.M 1040 :\nSTOP.M 1000 :")})
    assert [ask(f"{end} depth of 1/2-3").value for end in ("start", "top", "bottom")] == [1040, 1000, 1040]
