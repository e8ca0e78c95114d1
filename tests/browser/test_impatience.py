"""Double clicks, Back, reload, a change of theme, a projector and a phone."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from core.history.runs import Selection
from tests.browser import driver
from tests.browser.driver import settle, visit

pytestmark = pytest.mark.browser

TASK = "Clean this CSV, then forecast sales"
BAN = json.dumps({"banned": ["sales_forecast"]})


@pytest.fixture(scope="module")
def own_home(sample_home, tmp_path_factory):
    return shutil.copytree(sample_home, tmp_path_factory.mktemp("impatience") / "home")


@pytest.fixture(scope="module")
def server(own_home):
    with driver.serving(own_home) as server:
        yield server


@pytest.fixture
def engine(own_home, make_engine):
    return make_engine(home=own_home)


def second_click(page, box):
    """The late half of a double click, on whatever is there by then."""
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)


def test_a_double_click_deletes_the_ticked_run_alone(page, server, engine):
    runs, plan = engine.history.runs, engine.plan(TASK)
    ticked = [runs.add(plan) for _ in range(3)][1]
    others = [id for id in runs.ids(Selection()) if id != ticked]
    visit(page, server.url("history", run=ticked))
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete 1 ticked run").dblclick(delay=80)
    expect(page.get_by_text(f"Deleted run {ticked}.")).to_be_visible()
    settle(page)
    assert runs.ids(Selection()) == others


def test_a_double_click_never_presses_the_button_that_takes_the_first_ones_place(page, server, engine):
    history, plan = engine.history, engine.plan(TASK)
    for number in range(3):
        history.runs.add(plan.model_copy(update={"query": f"Doubt {number}", "confidence": 0.1}))
    waiting = history.runs.count(history.review_queue())
    visit(page, server.url("review"))
    page.get_by_role("button", name="Dismiss").first.click()
    expect(page.get_by_text("is dismissed")).to_be_visible()
    settle(page)
    second_click(page, page.get_by_role("button", name="Dismiss").first.bounding_box())
    assert history.runs.count(history.review_queue()) == waiting - 1


def test_back_returns_to_the_whole_view(page, server):
    request, what_if = page.get_by_label("Your request"), page.get_by_text("What if:")
    visit(page, server.url("plan", task=TASK, tau=0.7, edits=BAN))
    page.get_by_role("link", name="Tuning").click()
    expect(page.get_by_text("plans are exactly right")).to_be_visible(timeout=120_000)
    page.go_back()
    expect(request).to_have_value(TASK)
    expect(what_if).to_be_visible()
    expect(page.get_by_role("slider", name="Good enough")).to_have_value("0.7")
    settle(page)

    request.fill("Book a hotel")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator(".ps-headline")).to_contain_text("hotel")
    expect(what_if).to_have_count(0)
    settle(page)
    page.go_back()
    expect(request).to_have_value(TASK)
    expect(what_if).to_be_visible()


def test_a_link_from_another_page_keeps_the_controls_that_both_pages_have(page, server):
    visit(page, server.url("tuning", tau=0.5))
    page.get_by_role("link", name="Open in Plan").first.click()
    expect(page.get_by_label("Your request")).not_to_have_value("")
    settle(page)
    expect(page.get_by_role("slider", name="Good enough")).to_have_value("0.5")


def test_the_why_not_pick_outlasts_a_reload(page, server):
    visit(page, server.url("plan", task=TASK, view="Why not?"))
    page.get_by_role("combobox", name="Expected another workflow").fill("hotel_booking")
    page.get_by_role("option").first.click()
    page.wait_for_url("**why_not=hotel_booking*")
    page.reload()
    expect(page.locator(".ps-card .ps-title", has_text="hotel")).to_be_visible()


def test_a_charts_text_follows_a_change_of_theme(page, server):
    visit(page, server.url("plan", task=TASK))
    label = page.locator(".st-key-plan_dag .textpoint text").first
    expect(label).to_have_css("fill", "rgb(29, 34, 51)")
    page.get_by_test_id("stMainMenu").get_by_role("button").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    expect(label).to_have_css("fill", "rgb(230, 232, 240)")


@pytest.mark.parametrize(
    ("name", "view"),
    [
        ("plan", {"task": TASK, "edits": BAN}),
        ("find", {"request": "like Cursor but cheaper"}),
        ("ask", {"question": "how many curves does 15/9-13 have?"}),
    ],
)
def test_every_slide_fits_a_projector_and_shows_the_what_if(page, server, name, view):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, server.url(name, slide=1, **view))
    steps = page.locator(".ps-steps > *")
    for number in range(steps.count()):
        if number:
            page.get_by_role("button", name="Next").click()
        expect(steps.nth(number)).to_have_class("ps-badge")
        settle(page)
        page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollHeight <= innerHeight")
        expect(page.get_by_text("What if:").locator("visible=true")).to_have_count(int("edits" in view))


def test_a_phone_has_a_wide_query_box_and_whole_words(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, server.url("find", request="Cursor vs Zed vs Windsurf"))
    assert page.get_by_label("Your request").bounding_box()["width"] > 280
    broken = """table => {
        const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT), range = new Range(), found = [];
        while (texts.nextNode()) {
            for (const word of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
                range.setStart(texts.currentNode, word.index);
                range.setEnd(texts.currentNode, word.index + word[0].length);
                if (range.getClientRects().length > 1) found.push(word[0]);
            }
        }
        return found;
    }"""
    assert page.locator(".ps-versus table").first.evaluate(broken) == []
