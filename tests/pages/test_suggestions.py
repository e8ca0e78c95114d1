"""Did you mean, and implied steps, on the Plan and Home pages."""

import pytest

from tests.app_runner import html_of, opened
from tests.pages import scene

VAGUE = "Something sweet"
PAGES = [("plan", {"task": VAGUE}), ("home", {"q": VAGUE, "to": "Plan"})]


@pytest.fixture(autouse=True)
def _cake_is_likely(monkeypatch):
    monkeypatch.setitem(scene.SCORES, (VAGUE, "cake"), 0.3)


def pick(app):
    (button,) = (button for button in app.button if button.label == "Plan with this")
    return button.click().run()


@pytest.mark.parametrize(("page", "parameters"), PAGES)
def test_one_click_plans_with_a_suggestion_and_teaches_until_it_is_undone(bakery, page, parameters):
    with opened(page, bakery, **parameters) as app:
        assert "Did you mean" in html_of(app)
        shown = html_of(pick(app))
        assert "Did you mean" not in shown
        assert "this request means Sponge cake" in shown
        assert [(example.query, example.records) for example in bakery.examples()] == [(VAGUE, ("cake",))]
        assert "Did you mean" in html_of(app.button("undo_pick").click().run())
        assert bakery.examples() == []


def test_a_guests_pick_plans_and_teaches_nothing(bakery):
    with opened("plan", bakery, address="0.0.0.0", task="Bake a cake", min_match="1.0", tau="1.0") as app:
        assert "for this plan only" in html_of(app)
        next(button for button in app.button if button.label == "Plan with this").click().run()
        assert "Did you mean" not in html_of(app)
    assert bakery.examples() == []


@pytest.mark.parametrize(("page", "key"), [("plan", "task"), ("home", "q")])
def test_implied_steps_are_drawn_so_and_a_link_turns_them_off(bakery, claude, page, key):
    def script(system, data):
        reply = scene.script(system, data)
        for subtask in reply.get("subtasks", [])[1:]:
            subtask["implied"] = True
        return reply

    claude.script, parameters = script, {key: scene.TASK, "to": "Plan"}
    with opened(page, bakery, **parameters) as app:
        assert "1 implied step" in html_of(app)
        assert app.get("plotly_chart")[0].proto.spec.count("Implied step") == 1
        assert "implied step" not in html_of(app.toggle("implied_steps").set_value(False).run())
    with opened(page, bakery, **parameters, implied_steps="False") as app:
        assert "implied step" not in html_of(app)
        assert app.toggle("implied_steps").value is False


@pytest.mark.parametrize("priced", [f"{VAGUE} under 3,000 tokens", f"{VAGUE}, as cheaply as possible"])
def test_a_pick_teaches_the_task_without_its_words_about_price(bakery, priced):
    with opened("plan", bakery, task=priced) as app:
        assert "Your pick is learned" in html_of(app)
        assert "this request means Sponge cake" in html_of(pick(app))
    assert [(example.query, example.records) for example in bakery.examples()] == [(VAGUE, ("cake",))]
