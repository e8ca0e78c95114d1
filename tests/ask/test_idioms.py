"""An idiom gives the answer of its plain wording, and a word that only looks like one gives no number."""

import pytest

from tests.readers.graph.files import rdb

PLAINLY = {
    "sites that record flow": "sites with flow",
    "does asheville record flow": "does asheville have flow",
    "mean flow at asheville over 2004": "mean flow at asheville in 2004",
    "max flow at asheville over 2004": "max flow at asheville in 2004",
    "total oil production over every region in jan 2020": "total oil production in jan 2020",
    "sum the oil production of every region for jan 2020": "total oil production in jan 2020",
    "how many flow readings at karthaus aren't null": "how many valid flow readings at karthaus",
    "mean GR in 31/2-7 ignoring missing values": "mean GR in 31/2-7",
    "what is 25/8-7 known as": "name of 25/8-7",
    "which well is known as Grane": "UWI of Grane",
    "mean GR over the whole of 31/2-7": "mean GR in 31/2-7",
    "asheville gauge max flow": "highest flow at asheville",
    "which well starts at the greatest depth": "which well has the highest start depth",
    "how many months of production data for the Bakken": "how many monthly records does the Bakken have",
    "oil production data for the permian in march 2020": "permian oil production march 2020",
    "permian oil Mar-20": "permian oil production march 2020",
    "whihc sitse have rain": "sites with rain",
    "which well reaches the greatest depth": "deepest well",
    "is there a list of wells w/o PEF": "wells without PEF",
    "which wells did we not get RXO for?": "wells without RXO",
    "what depth do the logs in 31/2-7 start from": "start depth of 31/2-7",
    "out of 15/9-13, 31/2-7 and 25/8-7, which has the most curves": "which has more curves, 15/9-13 or 25/8-7",
    "what did the Asheville gauge record for discharge on 2005-07-04": "flow at asheville on 2005-07-04",
    "are there wells that don't come with PEF? List them.": "wells without PEF",
    "do you have the Permian's oil production for March 2020?": "permian oil production march 2020",
    "if you add up every region, how much oil was produced in jan 2020": "total oil production in jan 2020",
    "when exactly was the highest flow at asheville": "when was the highest flow at asheville",
    "which curves are in 25/8-7 as well as in 15/9-13": "curves in both 25/8-7 and 15/9-13",
    "which curves in 25/8-7 are also in 15/9-13": "curves in both 25/8-7 and 15/9-13",
    "who produced the most oil in jan 2020": "which region produced the most oil in jan 2020",
    "where was DTS run": "wells with DTS",
    "which sites log rain": "sites with rain",
    "how much rain fell at asheville in 2004": "total rain at asheville in 2004",
    "how many of the 8 wells have DTS": "how many wells have DTS",
    "total wells with DTS": "how many wells have DTS",
    "which blocks have only one well": "which blocks have exactly 1 well",
    "at what depth does logging begin in 31/2-7": "start depth of 31/2-7",
    "how many wells start shallower than 200 m": "how many wells have a start depth under 200 m",
    "which well's log starts closest to surface": "which well has the lowest start depth",
    "how deep is the deepest well": "highest stop depth",
    "where is GR highest in 31/2-7": "at what depth is GR highest in 31/2-7",
    "avg GR 31/2-7 where depth is between 1500 and 1600": "mean GR in 31/2-7 from 1500 to 1600 m",
    "mean flow at asheville for the years 2004 through 2005": "mean flow at asheville from 2004 to 2005",
    "which carried more water on average, karthaus or bower": "higher mean flow: karthaus or bower",
}
# No rule reads these. Each is declined, or gets the value of its plain wording.
RARE = {
    "the record flow at asheville": "highest flow at asheville",
    "asheville gauge record flow": "highest flow at asheville",
    "extra curves in 25/8-7 compared with 15/9-13": "curves in 25/8-7 but not in 15/9-13",
    "what's in 25/8-7 that isn't in 15/9-13": "curves in 25/8-7 but not in 15/9-13",
    "wells in the Johan Sverdrup field": "johan sverdrup wells",
    "wells drilled in block 31/2": "wells in block 31/2",
    "overlap in curves between 25/8-7 and 15/9-13": "curves in both 25/8-7 and 15/9-13",
    "everything in block 31/2": "wells in block 31/2",
    "what are all of the wellbores we've got loaded": "list wells",
    "Good morning! Any chance you could tell me what's in 31/2-7, curves only": "curves of 31/2-7",
    "excluding the null values, how many flow readings has karthaus got": "how many valid flow readings at karthaus",
    "which of the two has more curves, 15/9-13 or 25/8-7": "which has more curves, 15/9-13 or 25/8-7",
    "how much water was flowing past asheville on 2005-07-04": "flow at asheville on 2005-07-04",
    "comparing 15/9-13 with 25/8-7, which has more curves": "which has more curves, 15/9-13 or 25/8-7",
    "how many Texas counties are listed under the Permian": "how many Texas counties are in the Permian",
    "Q16 wells": "wells in quadrant 16",
    "NO 31/2-7 logs": "curves of 31/2-7",
    "how many days in 2004 did asheville flow top 5,000 cfs": "how many days in 2004 was asheville flow above 5000",
    "how many days did asheville flow drop below 900 cfs": "how many days was asheville flow below 900",
    "permian bopd march 2020": "permian oil production march 2020",
    "permian plus bakken oil in jan 2020": "total oil production of permian and bakken in jan 2020",
    "how many wells share block 31/2": "how many wells are in block 31/2",
    "which blocks have a single well": "which blocks have exactly 1 well",
    "deepest GR reading in 31/2-7": "last GR value in 31/2-7",
    "how high did the river get at Bower (gage height)": "max gage height at Bower",
    "what USGS parameter codes does 03451500 report": "parameters of 03451500",
    "what is being measured at Karthaus": "parameters of Karthaus",
    "karthaus flow vs bower flow, which is higher": "higher mean flow: karthaus or bower",
    "compare curve counts for 15/9-13 and 25/8-7, which has more": "which has more curves, 15/9-13 or 25/8-7",
}
DECLINED = [
    "when was 31/2-7 drilled",
    "wells drilled in 2020",
    "which field is 15/9-13 in",
    "extra curves in 25/8-7",
    "how many of the 9 wells have DTS",
    "mean GR in the top 100 m of 31/2-7",
    "mean flow at asheville in fall 2004",
    "how many months did permian rigs drop",
    "biggest drop in permian rig count",
    "oil production on the Texas side of the Permian in jan 2020",
    "permian oil in jan 2019 vs bakken oil in jan 2020",
    "how many readings are in the 31/2-7 file",
    "mean flow at bower in the morning",
    "how many estimated flow values at asheville",
    "how many months did permian rigs drop by more than 50",
    "max flow at asheville in 2004 and max flow in 2005",
    "sites with an altitude under 03198000",
    "wells with only GR",
    "wells whose id starts with 31/2",
    "wells with a GR curve only",
    "which curve in 31/2-7 starts deepest",
    "how many water wells are there",
]


@pytest.mark.parametrize(("idiom", "plain"), PLAINLY.items())
def test_an_idiom_is_its_plain_wording(graphs, idiom, plain):
    answer, expected = graphs.ask(idiom), graphs.ask(plain).value
    assert expected
    assert answer.value == expected, (answer.answer, answer.understood)


@pytest.mark.parametrize(("idiom", "plain"), RARE.items())
def test_a_rare_idiom_never_gets_another_value(graphs, idiom, plain):
    answer, expected = graphs.ask(idiom), graphs.ask(plain).value
    assert expected
    assert answer.value in (None, expected), (answer.answer, answer.understood)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("any well with DTS in quad 32?", "32/2-1"),
        ("of all our wells, which one has the most logs", ["25/8-7"]),
        ("is the mean flow at karthaus higher than the mean flow at bower", "yes"),
    ],
)
def test_the_wording_sets_the_form_of_the_value(graphs, question, value):
    assert graphs.ask(question).value == value


@pytest.mark.parametrize("question", DECLINED)
def test_a_look_alike_gives_no_number(graphs, question):
    answer = graphs.ask(question)
    assert answer.value is None, answer.understood


def test_groups_with_none_are_the_fewest(graphs):
    assert graphs.ask("which quadrant has the fewest wells with DTS").value == ["15", "25", "31"]
    assert graphs.ask("which block in quadrant 25 has the fewest wells with DTS").value == ["25/11", "25/8"]


def test_a_plural_superlative_is_a_list(graphs):
    assert graphs.ask("which wells have the most curves").value == ["25/8-7"]


SITES = [
    "site_no station_nm alt_va",
    "03000001 N~F~ELK~R~NR~MT~HOPE,~WV 1",
    "03000002 2121~ELK~RIVER~AT~SUTTON,~WV 2",
    "03000003 ELK~RIVER~BELOW~SUTTON~DAM,~WV 3",
    "03000004 ELK~R~NR~MT~HOPE,~WV 4",
]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("altitude of the north fork elk river near mount hope", 1),
        ("altitude of elk r at sutton", 2),
        ("altitude of elk river below sutton dam", 3),
        ("how many gauges are at sutton", 2),
        ("altitude of n f elk river", 1),
        ("altitude of elk river near mt hope", 4),
        ("how many gauges are on the Elk River", 4),
    ],
)
def test_names_in_full_or_in_short(load, question, value):
    assert load({"sites.txt": rdb(SITES)})(question).value == value
