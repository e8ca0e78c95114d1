import pytest

from tests.find.test_reading import labels

BOUND = "cheaper than Cursor: under $20 a month"
WINDOWS = "like Cursor but cheaper, on Windows"


def edit(finder, *edits, request=WINDOWS):
    return finder.find(request, edits=[{"label": label, "text": text} for label, text in edits])


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([("on windows", "on linux")], ["like Cursor", BOUND, "on linux"]),
        ([("on windows", "on linux"), ("on linux", "")], ["like Cursor", BOUND]),
        ([("like Cursor", "Zed")], ["like Zed", "cheaper than Zed: under $15 a month", "on windows"]),
        ([("", "like Zed")], ["like Cursor", "like Zed", "cheaper than Zed: under $15 a month", "on windows"]),
        ([(BOUND, BOUND.replace("20", "12"))], ["like Cursor", "on windows", "under $12 a month"]),
        ([(BOUND, "12")], ["like Cursor", "on windows", "under $12 a month"]),
        (
            [(BOUND, BOUND.replace("Cursor", "Zed"))],
            ["like Cursor", "on windows", "cheaper than Zed: under $15 a month", "not Zed"],
        ),
    ],
)
def test_an_edit_replaces_its_chip(finder, edits, expected):
    found = edit(finder, *edits)
    assert (labels(found.intent), found.intent.unapplied) == (expected, ())


def test_a_dropped_reference_and_a_required_one_move_the_bound_too(finder):
    found = finder.find(WINDOWS, drop=["like Cursor"], require=["like Zed"])
    assert "cheaper than Zed: under $15 a month" in labels(found.intent)
    assert all(match.tool.budget_price < 15 for match in found.results)


@pytest.mark.parametrize(
    ("label", "text"), [("on windows", "qwfp zxcv"), ("like Cursor", "like Blorptron"), ("", "?!")]
)
def test_text_that_cannot_be_read_changes_nothing_and_is_reported(finder, label, text):
    found, plain = edit(finder, (label, text)), finder.find(WINDOWS)
    assert (found.intent.chips, found.intent.topic) == (plain.intent.chips, plain.intent.topic)
    assert f"“{text}” was not applied" in found.answer and found.confidence < plain.confidence


def test_a_compared_tool_is_replaced(finder):
    assert [m.id for m in edit(finder, ("Zed", "Windsurf"), request="cursor vs zed").results] == ["cursor", "windsurf"]
    assert [m.id for m in edit(finder, ("Zed", "Windsurf"), request="how much is zed").results] == ["windsurf"]
