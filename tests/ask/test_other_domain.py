"""Books, authors and publishers: nothing in the code or the synonyms knows of them."""

import pytest

from core.errors import InputError
from tests.readers.graph.files import LIBRARY

ANSWERS = {
    "how many books are there?": 6,
    "list the crime books": ["Cold Harbour", "Night Ferry", "Night Market"],
    "what genre is Small Engines": "science",
    "price of night ferry": 9.99,
    "how many pages does The Salt Road have": 410,
    "how much does b4 cost": 31,
    "average price of crime books": pytest.approx(12.33),
    "total pages of all books": 1965,
    "which book has the most pages": "Small Engines",
    "cheapest book": "Night Ferry",
    "the 2 most expensive books": ["Small Engines", "The Salt Road"],
    "books under $13": ["Cold Harbour", "Night Ferry"],
    "books with more than 300 pages and a price below 20": ["Cold Harbour", "Night Market"],
    "books with no price": ["The Glass Orchard"],
    "how many books were published in 2021": 2,
    "books published before March 2019": ["Night Market", "Small Engines"],
    "when was Cold Harbour published": "2021-01-20",
    "which book was published first": "Small Engines",
    "which year had the most books": "2021",
    "which books are not in print": ["Cold Harbour", "Night Market"],
    "books tagged winter": ["Cold Harbour", "The Glass Orchard"],
    "books with the tags sea and winter": ["Cold Harbour"],
    "what is the most common genre": "crime",
    "how many different genres": 4,
    "number of books per genre": ["crime: 3", "history: 1", "poetry: 1", "science: 1"],
    "which genre has the highest average price": "science",
    "authors from Sweden": ["Olof Lind", "Tomas Berg"],
    "authors with a birth year after 1980": ["Olof Lind", "Tomas Berg"],
    "what country is Tanaka from": "Japan",
    "who wrote Night Market": ["Ines Duarte", "Tomas Berg"],
    "who wrote Night Ferry?": "Tomas Berg",
    "who reviewed Night Ferry?": "Mei Tanaka",
    "which books has Mei Tanaka reviewed": ["Night Ferry"],
    "which author wrote the most books": "Tomas Berg",
    "which author reviewed the most books": "Mei Tanaka",
    "authors with no books": ["Olof Lind"],
    "who mentors Tomas Berg": "Ines Duarte",
    "who does Tomas Berg mentor": "Olof Lind",
    "who is mentored by Ines Duarte": "Tomas Berg",
    "which publishers have books by Portugal authors": ["Harbor House"],
    "how many books does Finch Press have": 2,
    "what is the genre of the most expensive book": "science",
    "is Night Ferry a crime book?": "yes",
    "which has more pages, Night Ferry or Cold Harbour?": "Cold Harbour",
    "how many hardback books are there": None,
    "average price in euros": None,
    "price of Night Train": None,
    "how many curves does 15/9-13 have": None,
}


@pytest.mark.parametrize(("question", "value"), ANSWERS.items())
def test_answers(graphs, question, value):
    answer = graphs.ask(question, "library")
    assert answer.value == value, (answer.answer, answer.understood)


def test_two_hops(graphs):
    answer = graphs.ask("which authors have a book with the publisher in Leeds", "library")
    assert answer.value == ["Ines Duarte", "Mei Tanaka"]
    assert answer.metadata.relationship_detection["hops"] == 1


def test_a_users_synonyms_apply_at_once(engine, load):
    ask = load(LIBRARY)
    assert ask("how many whodunnits are there").value is None
    engine.graph.save_synonyms("# mine\ncrime book = whodunnit\nhighest pages = longest\n")
    assert ask("how many whodunnits are there").value == 3
    assert ask("what is the longest book").value == "Small Engines"


def test_a_bad_synonym_line_is_named_and_not_saved(engine):
    with pytest.raises(InputError, match="line 2"):
        engine.graph.save_synonyms("a = b\nno equals sign")
    assert engine.graph.synonyms() == ""


def test_more_matches_than_any_retrieval_limit(load):
    ask = load({"parcels.csv": "id,depot,weight (kg)\n" + "".join(f"p{n},D{n % 3},{n}\n" for n in range(1200))})
    answer = ask("how many parcels have a weight above 99 kg")
    assert (answer.value, answer.source_count, answer.metadata.initial_retrieval_count) == (1100, 1100, 100)
    assert ask("total weight of depot D1 in grams").value == 1000 * sum(range(1, 1200, 3))
