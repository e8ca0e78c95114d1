"""How the local reasoner cuts a request, before it looks at any catalogue."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.plan.local.literals import kinds, plain
from core.plan.local.phrases import MAX_PHRASES, phrases
from core.plan.local.roles import roles
from core.plan.local.scope import Scope, place_or_year_clash


def texts(request, kind="clause"):
    return [part.searched for part in phrases(request) if part.kind == kind and part.asks]


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("Please file my taxes and then plan a trip.", ["File my taxes", "Plan a trip"]),
        ("I have a shaky clip. Could you stabilize it?", ["Stabilize it"]),
        ("1. clean the data\n2) apply a filter", ["Clean the data", "Apply a filter"]),
        ("Find and book a hotel", ["Find a hotel", "Book a hotel"]),
        ("Translate 'Stop, and then run far away. Now!' into French", ["Translate into French"]),
        ("Email Dr. Lee the totals (net, and gross)", ["Email Dr. Lee the totals (net, and gross)"]),
        ("Count stock, revalue loans and amortize leases", ["Count stock", "Revalue loans", "Amortize leases"]),
        ("Count stock and re-run payroll", ["Count stock", "Re-run payroll"]),
        ("Email the totals, re-running the payroll", ["Email the totals", "Re-running the payroll"]),
        ("Report costs, resource use and prize money", ["Report costs, resource use and prize money"]),
        ("Compare salt and pepper prices", ["Compare salt and pepper prices"]),
    ],
)
def test_requests_are_cut_at_their_joints_and_nowhere_else(request_text, expected):
    assert texts(request_text) == expected


@pytest.mark.parametrize(
    "request_text", ["Page me when the backup fails", "When the backup fails, page me", "Page me if the backup fails."]
)
def test_a_trigger_is_no_request_of_its_own(request_text):
    (clause,) = texts(request_text)
    assert clause.startswith("Page me") and clause.endswith("backup fails")


def test_list_items_share_their_verb():
    assert texts("Book flights, a hotel and a car", "item") == ["Book flights", "Book a hotel", "Book a car"]
    assert texts("File returns in both Ohio and Iowa", "item") == ["File returns in Ohio", "File returns in Iowa"]


def test_arguments_read_as_their_kind():
    assert (
        plain("Transcribe the video file talk.mp4 from https://example.org/a") == "Transcribe the video file from URL"
    )
    assert kinds("Mix 'a.wav', b.png and 'hello there'") == ["audio", "image", "text"]


def test_what_goes_in_is_told_from_what_comes_out():
    assert (roles("Generate an image from text").target, roles("Extract text from an image").target) == (
        ("image",),
        ("text",),
    )


@pytest.mark.parametrize(
    ("workflow", "asked", "reason"),
    [
        ("Ohio return", "taxes for New York", "It is for Ohio, and the request is for New York."),
        ("2024 return", "my 2025 return", "It is for 2024, and the request is for 2025."),
        ("Homes in Columbus, Ohio", "homes in Dayton", "It is for Columbus, and the request is for Dayton."),
        ("West Virginia return", "Virginia return", "It is for West Virginia, and the request is for Virginia."),
        ("Ohio return", "I live in dayton", None),
        ("Tokyo trip", "a holiday in Japan", None),
        ("2024 return", "a $2000 refund", None),
        ("Ohio return", "file my taxes", None),
    ],
)
def test_a_conflict_is_named(workflow, asked, reason):
    assert place_or_year_clash(Scope.of(workflow), Scope.of(asked)) == reason


@given(
    st.lists(
        st.sampled_from(["and", "then", "find", "it", "a.csv", "'x", ",", ".", "(", "é", "1)", "for"]),
        min_size=1,
        max_size=200,
    )
)
def test_any_text_gives_the_whole_and_a_bounded_number_of_phrases(tokens):
    text = " ".join(tokens)
    whole, *parts = phrases(text)
    assert whole.text == text
    assert len(parts) <= MAX_PHRASES
    assert all(0 <= part.start < part.end <= len(text) and part.text for part in parts)
