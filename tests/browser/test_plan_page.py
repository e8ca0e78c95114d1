import json
import shutil
import socket
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.demos import demos
from tests.browser import driver
from tests.browser.driver import click_on, settle, visit
from tests.claude_server import ClaudeServer, Scripted
from tests.pages import scene
from tests.pages.scene import TASK

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=document.title=1> <b>b</b> ![i](/i) $x$ **b** %{x} #000037 </script>"
MARKDOWN = "[l](/x.test) ![i](/i) http://a.test www.a.test a@b.test $x$ :red[r] :smile: :material/home: a -> b"


@pytest.fixture(scope="module")
def scripted():
    server = ClaudeServer()
    server.script = scene.script
    yield server
    server.close()


@pytest.fixture(scope="module")
def bakery(tmp_path_factory, make_engine, scripted, sample_home):
    """A dashboard whose default workflows are the scene's, judged by the scripted Claude."""
    folder = tmp_path_factory.mktemp("bakery")
    engine = make_engine(home=shutil.copytree(sample_home, folder / "home"))
    engine.catalogue.delete("workflows")
    scene.stock(engine, folder)
    odd = {"workflow_id": MARKDOWN, "title": MARKUP, "description": MARKUP, "steps": [MARKUP], "edge_cases": [MARKUP]}
    scene.stock(engine, folder, [odd, scene.CATALOGUE[0]], "odd")
    with driver.serving(folder / "home", **scene.environment(scripted)) as server:
        yield server


def parameters(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def boxes(page):
    return page.locator(".st-key-plan_dag .bars .point")


def test_type_a_query_move_tau_until_the_plan_flips_and_click_a_node(page, bakery):
    visit(page, bakery.url("plan"))
    page.get_by_label("Your request").fill(TASK)
    page.keyboard.press("Enter")
    expect(page.locator(".ps-headline")).to_contain_text("Two workflows together score 0.93")
    expect(boxes(page)).to_have_count(2)

    slider = page.locator(".st-key-tau").get_by_role("slider")
    for _ in range(15):
        slider.press("ArrowLeft")
    expect(page.locator(".ps-headline")).to_contain_text("Afternoon at the cafe scores 0.70")
    expect(boxes(page)).to_have_count(1)
    assert parameters(page) == {"task": TASK, "tau": "0.7"}

    page.get_by_role("button", name="Reset to defaults").click()
    expect(boxes(page)).to_have_count(2)
    settle(page)
    assert parameters(page) == {"task": TASK}
    click_on(page, boxes(page).first)
    for said in ("Fold in the flour", "Keep the oven shut", "Weighed Sponge cake."):
        expect(page.get_by_text(said)).to_be_visible()


def test_a_click_on_the_map_moves_the_sliders_and_changes_the_plan(page, bakery):
    visit(page, bakery.url("plan", task=TASK, view="Decision map"))
    click_on(page, page.locator(".st-key-plan_map .nsewdrag"), x=0.5, y=0.8)
    expect(page.locator(".ps-headline")).to_contain_text("Afternoon at the cafe scores 0.70")
    expect(page.locator(".st-key-tau")).to_contain_text("0.50")
    expect(page.locator(".st-key-epsilon")).to_contain_text("0.20")

    visit(page, page.url)
    expect(page.locator(".ps-headline")).to_contain_text("Afternoon at the cafe scores 0.70")
    click_on(page, page.locator(".st-key-plan_map .nsewdrag"), x=0.8, y=0.95)
    expect(page.locator(".ps-headline")).to_contain_text("Two workflows together")


def test_stages_appear_while_claude_is_still_at_work(page, bakery, scripted, monkeypatch):
    monkeypatch.setattr(scripted, "script", lambda system, data: Scripted(scene.script(system, data), delay=1.5))
    page.goto(bakery.url("plan", task="Filter coffee | Sponge cake", max_depth=0))
    expect(page.locator(".ps-row:has(.ps-working)")).to_contain_text("✓ judge")
    assert page.locator(".ps-headline").count() == 0
    expect(page.locator(".ps-headline")).to_be_visible()
    expect(page.locator(".ps-working")).to_have_count(0)


def test_the_presentation_hides_the_controls_and_keeps_their_values(page, bakery):
    visit(page, bakery.url("plan", task=TASK, tau=0.8))
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_text("The catalogue was searched")).to_be_visible()
    expect(page.locator(".st-key-tau")).to_be_hidden()
    settle(page)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("split into 2 subtasks")).to_be_visible()
    page.get_by_role("button", name="Exit").click()
    expect(page.locator(".st-key-tau")).to_be_visible()
    assert parameters(page) == {"task": TASK, "tau": "0.8"}


def download(page, name, folder):
    if not page.get_by_role("button", name=name).is_visible():
        page.get_by_role("button", name="Export").click()
        settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_the_plan_downloads_as_json_and_as_a_report_that_is_live_offline(page, bakery, tmp_path):
    visit(page, bakery.url("plan", task=TASK))
    assert json.loads(download(page, "JSON", tmp_path).read_text())["pricing"]["total_cost_tokens"] == 1500
    report = download(page, "Report", tmp_path)
    page.context.set_offline(True)
    page.goto(report.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    box = page.locator(".bars .point").first.bounding_box()
    expect(page.get_by_text("Fold in the flour")).to_be_hidden()
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    expect(page.get_by_text("Fold in the flour")).to_be_visible()


def assert_plain(page):
    where = page.locator("[data-testid=stMain], main").first
    assert where.locator("img, .katex, a[href*='.test']").count() == 0
    assert page.title() != "1"


def test_markup_in_a_catalogue_or_a_request_stays_text_in_every_tab_and_in_the_report(page, bakery, tmp_path):
    edits = json.dumps({"pinned": [MARKDOWN]})
    visit(page, bakery.url("plan", task=f"{MARKUP} | Sponge cake | {MARKDOWN}", collection="odd", edits=edits))
    expect(page.locator(".st-key-plan_dag")).to_contain_text("<img src=x")
    click_on(page, boxes(page).first)
    expect(page.locator(".ps-list li", has_text=MARKUP)).to_have_count(2)
    tabs = page.get_by_role("radiogroup", name="Details").get_by_role("radio")
    expect(tabs).to_have_count(10)
    for tab in tabs.all():
        tab.click()
        settle(page)
        assert_plain(page)
    assert MARKDOWN in page.get_by_role("button", name="Pinned").first.inner_text().replace("\u2060", "")

    page.goto(download(page, "Report", tmp_path).as_uri())
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator(".js-plotly-plot").first).to_contain_text("<img src=x")
    assert_plain(page)


def test_markdown_in_an_error_message_stays_text(page, bakery):
    visit(page, bakery.url("plan", task=TASK, edits=json.dumps({"pinned": [MARKDOWN]})))
    assert MARKDOWN in page.get_by_test_id("stAlert").inner_text().replace("\u2060", "")
    assert_plain(page)


def test_a_cold_server_opens_a_link_and_an_example_runs_on_the_sample_data(page, sample_home):
    with driver.serving(sample_home) as cold:
        visit(page, cold.url("plan"))
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.locator(".st-key-examples_0 button").click()
        expect(page.get_by_label("Your request")).to_have_value(demos("plan")[0].query)
        expect(boxes(page).first).to_be_visible()


@pytest.mark.parametrize(("host", "accepted"), [("localhost", True), ("rebound.test", False)])
def test_on_loopback_only_local_host_names_are_answered(bakery, host, accepted):
    with socket.create_connection(("127.0.0.1", bakery.port)) as loopback:
        try:
            with connect(f"ws://{host}:{bakery.port}/_stcore/stream", sock=loopback):
                answered = True
        except InvalidStatus:
            answered = False
    assert answered is accepted
