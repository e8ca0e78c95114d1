"""Statements about a named tool, wishes in other words, and what is reported as not read."""

import pytest

from tests.find.test_reading import labels

CHEAPER = "like Cursor; cheaper than Cursor: under $20"


def ids(found):
    return [match.id for match in found.results]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Cursor is closed source and expensive, suggest a replacement", CHEAPER.replace(";", "; open source;")),
        ("Copilot is paid, I want a free one", "like GitHub Copilot; free"),
        ("I use Cursor but it's proprietary", "like Cursor; open source"),
        ("Cursor's closed source. Alternatives?", "like Cursor; open source"),
        ("We use Cursor, which is proprietary, and want to switch", "like Cursor; open source"),
        ("The problem with Windsurf is that it is not open source", "like Windsurf; open source"),
        ("Zed doesn't run on Windows, what else is there?", "like Zed; on windows"),
        ("Claude Code has no free tier, suggest another", "like Claude Code; free"),
        ("Zed is GPL, we need something else", "like Zed; not GPL licence"),
        ("Cursor costs $20 a month and I want out", CHEAPER),
        ("Cursor is too expensive, I need something under $10", "like Cursor; under $10"),
        ("Cursor is paid and Zed is free, which is better?", "Cursor; Zed"),
        ("alternative to Cursor that is closed source", "like Cursor; not open source"),
        ("something like Zed as long as it's open source", "like Zed; open source"),
        (
            "Windsurf doubled its prices, and we need it to work on Linux",
            CHEAPER.replace("Cursor", "Windsurf") + "; on linux",
        ),
        ("like Cursor without having to pay for it", "like Cursor; free"),
        ("like Cursor, on Linux. Doesn't have to be free or open source", "like Cursor; on linux"),
        ("Cursor lost two of my files", "like Cursor"),
        ("Cursor rules generator", ""),
        ("goose eggs recipe", ""),
        ("Something similar to Cursor at a reduced cost", CHEAPER),
        ("Looking to cut costs on Cursor", CHEAPER),
        ("Cursor substitute with more modest fees", CHEAPER),
        ("like Cursor, ideally at a friendlier price", CHEAPER.replace("; ", "; preferably ")),
        ("like Cursor, price is irrelevant", "like Cursor"),
        ("like Cursor, I don't mind what it costs", "like Cursor"),
        ("vector database, we have no funds at all", "free"),
        ("like Cursor but I want to be able to tinker with its code", "like Cursor; open source"),
        ("code editor for my Apple laptop", "on macos"),
        ("code editor, not for Apple users", "not on macos"),
        ("see why my llm bill is so high", ""),
        ("cheaper alternative to IntelliJ", "like IntelliJ IDEA; cheaper than IntelliJ IDEA: under $14.08"),
        ("compare IntelliJ, Cursor and Zed", "IntelliJ IDEA; Cursor; Zed"),
        ("compare Cursor Windsurf Zed", "Cursor; Windsurf; Zed"),
        ("compare Cursor with Windsurf and with Zed", "Cursor; Windsurf; Zed"),
    ],
)
def test_readings(read, request_, expected):
    assert "; ".join(labels(read(request_))).replace(" a month", "") == expected


@pytest.mark.parametrize(
    ("request_", "phrase", "choice"),
    [
        ("Zed is open source, anything like it?", "open source", "open source"),
        ("coding agent, must support MCP", "must support mcp", "features: mcp"),
        ("vector database hosted in Switzerland", "hosted in switzerland", None),
        ("Cursor is slow and buggy, what else?", "slow and buggy", None),
        ("editor for a Mint machine", "mint machine", "on linux"),
    ],
)
def test_what_set_no_constraint_is_reported_and_offered(read, request_, phrase, choice):
    intent = read(request_)
    (unread,) = intent.phrases
    assert (unread.text, unread.read_as, next(iter(unread.choices), None)) == (phrase, None, choice)
    assert f"“{phrase}” was not applied" in intent.unapplied[0] and intent.confidence < 0.8 and not intent.constraints


def test_what_was_said_of_a_tool_can_be_made_a_wish(finder):
    found = finder.find("Zed is open source and pricey, anything like it?", read_as={"open source": "open source"})
    assert (labels(found.intent)[:2], found.intent.unapplied) == (["like Zed", "open source"], ())
    assert "cheaper than Zed" in labels(found.intent)[2]


def test_a_reading_by_meaning_is_stated_in_the_answer(finder):
    assert "“cut costs” was read as “cheaper”" in finder.find("Looking to cut costs on Cursor").answer


def test_an_unknown_name_in_a_comparison_is_reported(finder):
    found = finder.find("compare Cursor, Blorptron and Zed")
    assert ids(found) == ["cursor", "zed"] and "no tool called “blorptron”" in found.answer and found.confidence < 0.8


def test_a_plan_with_no_stated_price_is_not_free(finder):
    assert {"amp", "intellij-idea", "continue"}.isdisjoint(ids(finder.find("completely free code editor", top_k=50)))
    assert "Zed costs least of those with a known price" in finder.find("Amp vs Cursor vs Zed").answer
    found = finder.find("like Cursor but cheaper", top_k=50)
    assert next(match for match in found.results if match.id == "amp").difference.price is None
    assert "Only the free plan is known to fit" in found.answer
