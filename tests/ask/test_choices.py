"""A question that can be read in several ways asks, and a pick answers it."""

import pytest

from core.errors import InputError
from tests.app_runner import html_of, opened
from tests.fakes import WordEmbedder

HOUSES = {
    "houses.csv": """house_id,town,list_price,sale_price,weight_kg,closed_date
1,Ely,100,90,5,2023-01-02
2,Ely,200,150,7,2023-01-02
3,Rye,600,300,30,2024-05-06
"""
}


def sale_price(answer):
    return next(at for at, choice in enumerate(answer.choices, 1) if "sale price" in choice.understood)


def test_a_pick_answers_and_is_remembered_for_other_questions(engine, load):
    unsure = load(HOUSES)("average price")
    assert (unsure.status, unsure.value, len(unsure.choices)) == ("ambiguous", None, 2)
    picked = engine.pick(unsure, sale_price(unsure))
    assert (picked.value, picked.exact) == (180, True)
    assert engine.ask("highest price in Ely").value == 150


def test_picks_given_as_an_option_hold_for_that_question_alone(load):
    unsure = (ask := load(HOUSES))("average price")
    assert ask("average price", picks=unsure.choice(sale_price(unsure)).picks).value == 180
    assert ask("average price").status == "ambiguous"


@pytest.mark.parametrize("number", [0, 3])
def test_a_choice_that_is_not_there(engine, load, number):
    with pytest.raises(InputError, match="this question has 2"):
        engine.pick(load(HOUSES)("average price"), number)


@pytest.mark.parametrize(("address", "remembered"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_a_click_answers_and_only_the_owners_is_remembered(engine, load, address, remembered):
    number = sale_price(load(HOUSES)("average price"))
    with opened("ask", engine, address=address, question="average price") as app:
        [button for button in app.button if button.label == "Read it so"][number - 1].click().run()
        assert "180" in html_of(app) and "✓ Exact" in html_of(app)
        assert (engine.ask("average price").value == 180) == remembered
        if remembered:
            app.button(key="undo_pick").click().run()
            assert engine.ask("average price").value is None


def test_a_guess_is_not_called_exact_until_it_is_confirmed(engine, load):
    guessed = load(HOUSES)("average sale prcie")
    assert (guessed.value, guessed.exact) == (180, False)
    with opened("ask", engine, question=guessed.query) as app:
        assert "Rests on a guess" in html_of(app) and "✓ Exact" not in html_of(app)
        next(button for button in app.button if button.label == "Yes, this").click().run()
        assert "✓ Exact" in html_of(app)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("total kilos in Ely", 12),
        ("the heaviest house, in kg", 30),
        ("how many did we close in 2023", 2),
        ("Ely's share of the sale price", pytest.approx(100 * 240 / 540)),
        ("other houses in the same town as house 1", ["2"]),
    ],
)
def test_units_dated_verbs_shares_and_sameness(load, question, value):
    answer = load(HOUSES)(question)
    assert answer.value == value, (answer.answer, answer.understood)


def test_a_pick_wins_over_a_model(make_engine, home, claude, load):
    load(HOUSES)
    claude.script = lambda system, data: {"verdict": "unclear", "steps": [], "unread": ["price"]}
    engine = make_engine(WordEmbedder(), home=home, **claude.settings)
    unsure = engine.ask("average price")
    picked = engine.ask("average price", picks=unsure.choice(sale_price(unsure)).picks)
    assert (unsure.provenance.reasoner, picked.provenance.reasoner, picked.value) == ("claude", "local", 180)
    with opened("ask", engine, question="average price") as app:
        [button for button in app.button if button.label == "Read it so"][sale_price(unsure) - 1].click().run()
        assert "180" in html_of(app) and "✓ Exact" in html_of(app)
    assert (engine.ask("highest price in Ely").value, len(claude.requests)) == (150, 1)


def test_the_command_lists_the_choices_and_remembers_a_pick(make_engine, home, tmp_path, planscope):
    (tmp_path / "houses.csv").write_text(HOUSES["houses.csv"])
    engine = make_engine(home=home)
    engine.import_files(tmp_path / "houses.csv", collection="graph")
    number = sale_price(engine.ask("average price"))
    assert f"--pick {number}" in planscope("ask", "average price").out
    assert "180" in planscope("ask", "average price", "--pick", number).out
    assert "150" in planscope("ask", "highest price in Ely").out
