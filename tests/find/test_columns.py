"""A catalogue of another field, with columns of its own."""

import pytest

from core.errors import InputError
from core.history.visitor import Visitor
from core.records.example import Example

CATALOGUE = """name,description,price,language,GitHub stars,released,Audited,storage,has_sso,regions,effort
Lockbox,Encrypted backup to the cloud,4,Rust,"5,200",2021,01/03/2026,2 TB,yes,EU; US,low
Snappy,Incremental backup with snapshots,Free,Go,900,2016,28/02/2026,500 GB,no,US,high
Wizard,Backup for laptops,9,C#,0,2022,02/03/2026,unlimited,yes,EU,low
Taper,Backup to tape and disk,Free,C,3100,2012,15/11/2025,,no,Asia; EU,high
Chatter,Team chat server,Free,Go,12000,2019,05/01/2026,10 GB,yes,US,low
Taxly,Prepare and file income tax returns,10,Java,10,2019,05/01/2026,1 GB,no,US,low
"""
ALL = "lockbox snappy taper wizard"


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    path = tmp_path_factory.mktemp("columns") / "tools.csv"
    path.write_text(CATALOGUE)
    return path


@pytest.fixture(scope="module")
def backups(make_engine, catalogue):
    engine = make_engine(home=catalogue.parent / "home")
    engine.import_files(catalogue)
    return engine


@pytest.fixture
def pupil(engine, catalogue):
    engine.import_files(catalogue)
    return engine


def ids(found):
    return " ".join(sorted(match.id for match in found.results))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("written in Rust or Go", "lockbox snappy"),
        ("language: rust or cobol", "lockbox"),
        ("in C", "taper"),
        ("not written in C# or C", "lockbox snappy"),
        ("whose language is not Go", "lockbox taper wizard"),
        ("with between 900 and 4000 stars", "snappy taper"),
        ("with 3k+ GitHub stars under $1", "taper"),
        ("stars above 100 and below 4000", "snappy taper"),
        ("released 2016-2021", "lockbox snappy"),
        ("released in 2012 or 2022", "taper wizard"),
        ("released after 2012 and before 2022", "lockbox snappy"),
        ("released 2021 or later", "lockbox wizard"),
        ("audited on or after 1 March 2026", "lockbox wizard"),
        ("audited after 1 March 2026", "wizard"),
        ("audited no later than 2026-02-28", "snappy taper"),
        ("with at least 1 TB of storage", "lockbox wizard"),
        ("with SSO", "lockbox wizard"),
        ("without SSO", "snappy taper"),
        ("regions: EU and US", "lockbox"),
        ("in Asia or the EU", "lockbox taper wizard"),
        ("with low effort", "lockbox wizard"),
        ("in Go or with over 5000 stars", "lockbox snappy"),
    ],
)
def test_any_column_filters_and_its_chip_reads_as_itself(backups, words, expected):
    found = backups.find(f"backup tool {words}")
    assert (ids(found), found.intent.unapplied) == (expected, ())
    again = backups.find("backup tool", require=[wanted.label for wanted in found.intent.constraints])
    assert (ids(again), again.intent.unapplied) == (expected, ())


@pytest.mark.parametrize(
    ("words", "choice"),
    [
        ("with high availability", "effort: high"),
        ("written in Haskell", "language: haskell"),
        ("since 2020", "released since 2020"),
    ],
)
def test_an_unsure_filter_is_offered_and_not_applied(backups, words, choice):
    found = backups.find(f"backup tool {words}")
    assert not found.intent.constraints and choice in found.intent.phrases[0].choices
    picked = backups.find(found.query, read_as={found.intent.phrases[0].text: choice})
    assert len(picked.intent.constraints) == 1 and not picked.intent.unapplied


def test_what_is_on_topic_comes_from_the_catalogue(backups, finder):
    assert ids(backups.find("file my income tax return")) == "taxly"
    assert finder.find("file my income tax return").outcome == "off_topic"
    assert backups.find("knitting patterns").outcome == "off_topic"
    assert backups.find("knitting patterns", on_topic=True).outcome != "off_topic"


def test_the_built_in_features_stay_out_of_another_field(backups):
    assert not backups.find("backup for my phone before spring").intent.chips


def test_what_others_do_is_no_wish(backups):
    assert not backups.find("tax returns for clients who never pay on time").intent.constraints


def test_a_taught_phrase_is_read_from_then_on(pupil):
    assert ids(pupil.find("backup that is procurement approved")) != "lockbox wizard"
    pupil.tools.explain("procurement approved", "with SSO")
    for wording in ("Procurement-approved backup", "backup approved by procurement"):
        assert ids(pupil.find(wording)) == "lockbox wizard"
    (near,) = pupil.find("backup rejected by procurement").intent.phrases
    assert (near.read_as, near.choices) == (None, ("with sso",))
    assert not pupil.find("procurement tool").intent.phrases
    pupil.tools.explain("high availability", "")
    assert not pupil.find("backup with high availability").intent.unapplied
    with pytest.raises(InputError, match="could not be read"):
        pupil.tools.explain("snazzy", "qwfp")
    guest = pupil.for_visitor(Visitor("guest", trusted=False), None).tools
    assert guest.explain("snazzy", "free") is None and not pupil.learning.get("tools", "snazzy")
    with pytest.raises(InputError, match="can't teach"):
        guest.pick("snazzy", "taper")


def test_what_is_taught_does_not_spoil_what_the_grammar_reads(pupil):
    pupil.tools.explain("high", "")
    assert ids(pupil.find("backup, effort: high")) == "snappy taper"
    assert pupil.tools.explain("free", "") is None and pupil.tools.explain("Lockbox", "not Lockbox") is None


def test_a_picked_tool_answers_that_request_and_those_like_it(pupil):
    assert pupil.find("keep the auditors happy").outcome == "off_topic"
    pupil.tools.pick("keep the auditors happy", "taper")
    for wording in ("keep the auditors happy", "make our auditor happy"):
        assert pupil.find(wording).results[0].id == "taper"
    assert "taper" not in ids(pupil.find("keep the auditors happy, with SSO"))


def test_an_example_can_say_that_no_tool_does_it(pupil):
    assert pupil.find("tape measure").results
    pupil.learning.teach("tools", [Example("tape measure"), Example("backup in Java")])
    assert pupil.find("a tape measure").outcome == "off_topic"
    assert ids(pupil.find("backup in Go")) == "snappy"
