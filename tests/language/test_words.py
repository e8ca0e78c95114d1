import pytest

from core.language.lists import listed
from core.language.typos import corrected
from core.language.words import plural, singular, with_article

VOCABULARY = ["well", "wells", "shell", "cheaper", "temperature", "licence", "pricing", "county", "form", "farm"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("chepaer", "cheaper"),
        ("cheper", "cheaper"),
        ("cheapper", "cheaper"),
        ("temprture", "temperature"),
        ("licance", "licence"),
        ("counti", "counti"),
        ("wall", "wall"),
        ("shelf", "shelf"),
        ("pricking", "pricking"),
        ("frm", "frm"),
        ("we11s", "we11s"),
    ],
)
def test_a_typo_is_corrected_and_another_word_is_not(typed, meant):
    assert corrected(typed, VOCABULARY) == meant


def test_a_typo_of_two_words_stays():
    assert corrected("stck", ["stack", "stock"]) == "stck"
    assert corrected("stck", ["stack"]) == "stack"


@pytest.mark.parametrize(
    ("one", "many"), [("county", "counties"), ("box", "boxes"), ("person", "people"), ("gpu", "gpus"), ("api", "apis")]
)
def test_singular_and_plural(one, many):
    assert (singular(many), plural(one)) == (one, many)


@pytest.mark.parametrize("word", ["status", "analysis", "series", "gas", "class"])
def test_a_word_that_only_looks_plural_stays(word):
    assert singular(word) == word


def test_lists():
    assert [listed("abc"[:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listed([1, 2], "or") == "1 or 2"
    assert listed(range(1202), limit=2) == "0, 1 and 1,200 more"


@pytest.mark.parametrize("said", ["an order", "an hour", "an ID", "an update", "a user", "a unit", "a URL", "a well"])
def test_the_article_follows_the_sound(said):
    assert with_article(said.split()[1]) == said
