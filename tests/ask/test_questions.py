"""Questions to the sample graph. The values were worked out from the source files with pandas and lasio."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.ask.parser.english import language
from core.ask.types import Answer
from core.errors import InputError
from core.paths import SAMPLE_DATA

LABELLED = [json.loads(line) for line in (SAMPLE_DATA / "labelled_questions.jsonl").read_text().splitlines()]
SAME = {
    21: [
        "curve count 15/9-13",
        "how many logs for well 15 9 13?",
        "HOW MANY CURVES DOES 15-9-13 HAVE",
        "# of curvs in 15_9-13",
    ],
    4914188.7: [
        "permian oil 2020-03",
        "how much crude did the Permian produce in Mar '20?",
        "oil output, permian basin, 03/2020",
        "hey, could you tell me the Permian's oil production for March of 2020 (bbl/d)",
    ],
    3100: [
        "flow at asheville on July 4th, 2005",
        "discharge USGS-03451500 4 Jul 2005",
        "streamflow at 3451500 on 04.07.2005",
        "daily mean flow, french broad at asheville, 2005/7/4",
    ],
    62.443669: [
        "avg GR 31/2-7 1500-1600m",
        "mean gamma in 31/2-7 from 1.5 to 1.6 km",
        "mean GR below 1,500 m in 31/2-7",
    ],
}
ANSWERS = {
    "wells with DTS but no RMIC": ["16/2-6", "32/2-1"],
    "which wells have neither SP nor MUDWEIGHT": ["16/2-6", "16/5-3", "32/2-1"],
    "which region has the second most counties": "Permian",
    "which blocks have no DTS": ["15/9", "25/11", "25/8", "31/2"],
    "how many curves do 15/9-13 and 25/8-7 share": 20,
    "how many curves does 25/8-7 have that 15/9-13 doesn't": 3,
    "wells with more than 21 curves": ["25/8-7"],
    "which wells have more curves than 15/9-13": ["25/8-7"],
    "permian share of oil production in jan 2020": 100 * 4837398.8 / 9185564.7,
    "other wells in the same block as 31/2-7": ["31/2-1"],
    "johan sverdrup wells": ["16/2-6", "16/5-3"],
    "what is the name of the well with the most curves": "Krap 1",
    "does 15/9-13 have both DTS and PEF": "no",
    "do all wells have GR": "yes",
    "do all wells have DTS": "no",
    "does 31/2-7 have more than 25 curves": "no",
    "start depth of 15/9-13 in feet": 82.020997,
    "wells with DTS or in block 31/2": ["16/2-6", "16/5-3", "31/2-1", "31/2-7", "32/2-1"],
    "how many parameters does 03451500 have": 3,
    "which sites have time series in Georgia": ["02177000"],
    "USGS number of the Chattooga River gauge": ["02177000"],
    "how many days in 2004 was the flow at asheville above 5,000 cfs": 26,
    "how many valid flow readings at karthaus": 399,
    "how many missing flow values at karthaus": 39,
    "flow at bower on 2019-02-17 at 2pm": 974,
    "which had the higher mean flow, karthaus or 01541000": "01542500",
    "total oil production across all regions in Jan 2020": 9185564.7,
    "which regions produced more than 1 million bbl/d of oil in June 2019": ["Bakken", "Eagle Ford", "Permian"],
    "what month did bakken oil production peak": "2019-11",
    "how much did permian oil production change from jan 2019 to jan 2020": 860957.9,
    "how many states does the Niobrara span": 4,
    "which region is Niobrara county in": "Niobrara",
    "which states have counties in both the Permian and the Haynesville": ["TX"],
}
DECLINED = {
    "curves of 15/9-13 A": ("not_found", "15/9-13 A"),
    "mean flow at 03451501": ("not_found", "03451501"),
    "barnett region gas production in june 2019": ("not_found", "barnett"),
    "max DTS in 15/9-13": ("not_found", "no such values"),
    "how many days was flow at asheville above 5000 cfs in 2015": ("not_found", "in that range"),
    "oil production in Midland county in jan 2020": ("not_found", "not for each county"),
    "is mean flow higher at asheville or 01594440": ("not_found", "01594440"),
    "mean GR in the sandstone of 31/2-7": ("not_understood", "sandstone"),
    "mean flow at asheville in summer 2004": ("not_found", "summer"),
    "mean flow at asheville in 2004 in kg": ("not_understood", "kg"),
    "permian rig count last year": ("not_understood", "last"),
    "flow at 12345678": ("not_found", "12345678"),
    "mean density where GR is above 100 in 31/2-7": ("not_understood", "where"),
    "what does the gauge at Bower measure": ("not_understood", "measure"),
    "oil output, permain basin, 03/2020": ("not_found", "Did you mean Permian?"),
    "flow at asheville on 03/04/2004": ("ambiguous", "2004-03-04 or 2004-04-03"),
    "permian production in march 2020": ("ambiguous", "gas production, or"),
    "permian oil production in 2019": ("ambiguous", "12 values"),
    "total permian oil production in 2019": ("ambiguous", "don't add up"),
    "max resistivity in 31/2-7": ("ambiguous", "RDEP"),
    "best olive oil for frying": ("not_understood", "frying"),
}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        *((line["query"], line["value"]) for line in LABELLED),
        *((question, value) for value, questions in SAME.items() for question in questions),
        *ANSWERS.items(),
    ],
)
def test_answers(graphs, question, value):
    answer = graphs.ask(question)
    assert answer.value == (pytest.approx(value) if isinstance(value, float) else value), answer.answer
    assert Answer.model_validate_json(answer.model_dump_json()) == answer


@pytest.mark.parametrize("question", DECLINED)
def test_declines_and_says_why(graphs, question):
    answer, (status, said) = graphs.ask(question), DECLINED[question]
    assert (answer.value, answer.status) == (None, status), answer.answer
    assert said in answer.answer


def test_a_near_id_is_only_suggested(graphs):
    answer = graphs.ask("what curves does 15/9-1 have")
    assert (answer.value, answer.status, answer.suggestions) == (None, "not_found", ("15/9-13",))


def test_a_corrected_word_is_owned_up_to(graphs):
    assert graphs.ask("total precipitaion at asheville in 2004").notices == (
        "I read “precipitaion” as “precipitation”.",
    )


def test_the_query_in_words(graphs):
    said = graphs.ask("avg GR 31/2-7 1500-1600m").understood
    assert said == "The mean gamma ray (GR) from 1,500 m down to 1,600 m, for well 31/2-7."


THINGS = [
    "wells", "well", "curves", "15/9-13", "31/2-7", "GR", "DTS", "block", "31/2", "name", "start depth", "flow", "rain",
    "asheville", "sites", "state", "PA", "altitude", "permian", "bakken", "regions", "counties", "oil", "rigs", "3",
    "1500 m", "2004", "2020", "jan 2020", "2004-09-08", "1-2", "cfs", "feet", "daily mean", "log date", "deepest", ",",
]  # fmt: skip
ROLES = sorted({roles[0]: " ".join(key) for key, roles in reversed(language().items())}.values())


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(THINGS) | st.sampled_from(ROLES), min_size=1, max_size=7).map(" ".join)
    | st.text(max_size=30)
)
def test_any_question_gives_an_answer_or_our_error(graphs, question):
    try:
        answer = graphs.ask(question)
    except InputError as error:
        assert "empty" in str(error)
    else:
        assert (answer.value is not None) == (answer.status == "answered")
