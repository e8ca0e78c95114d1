import pytest

from core.language.places import places_in


@pytest.mark.parametrize(
    ("town", "region", "inside"),
    [
        ("I live in Toledo", "Ohio", True),
        ("a week in Kyoto", "Japan", True),
        ("a flat in Fresno", "United States", True),
        ("a house in Portland, Maine", "Oregon", False),
        ("a trip to Porto", "Spain", False),
    ],
)
def test_a_town_lies_within_its_state_and_country(town, region, inside):
    ((narrow,), (wide,)) = places_in(town), places_in(f"in {region}")
    assert narrow.overlaps(wide) == inside


@pytest.mark.parametrize("text", ["a nice mobile reading app", "roast a turkey", "email Charlotte the totals"])
def test_a_plain_word_is_no_place(text):
    assert not places_in(text)
