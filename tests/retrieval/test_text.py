"""Stored collections hold these terms and keywords: if a value here must change, so must the stored format."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text import keyword, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("File my Ohio taxes, please!", "file ohio tax"),
        ("team_stats parseHTTPResponse", "team stat pars http respons parsehttprespons"),
        ("W-2 and W2", "w2 w2"),
        ("Café CAFE\u0301 Straße", "cafe cafe strass"),
        ("東京へ trip", "東 京 へ trip"),
        ("Привет мир", "привет мир"),
        ("15/9-13", "15 9 13"),
        ('title:(a OR b*) -"x"', "titl b x"),
        ("not without", "not without"),
        ("the of …", ""),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected.split()


@pytest.mark.parametrize("name", ["LinkedIn", "YouTube", "GitHub"])
def test_a_name_is_found_in_any_letter_case(name):
    assert terms(name.lower()) == terms(name.upper())
    assert set(terms(name.lower())) <= set(terms(name))


@given(st.text())
def test_terms_survive_being_stored_with_spaces_between(text):
    assert " ".join(terms(text)).split() == terms(text)


def test_keywords_have_one_spelling():
    assert {keyword(value) for value in ("New York", " new_york ", "NEW  YÓRK")} == {"new york"}
    assert keyword(2024) == keyword("2024")
