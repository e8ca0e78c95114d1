import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from core.exports import to_csv
from core.paths import SAMPLE_DATA
from tests.browser import driver

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def own_home(sample_home, tmp_path_factory):
    return shutil.copytree(sample_home, tmp_path_factory.mktemp("tuning") / "home")


@pytest.fixture(scope="module")
def server(own_home):
    """Its ε of 1 never allows a composite plan, so there is much to gain."""
    with driver.serving(own_home, SCORE_IMPROVEMENT_EPSILON="1") as server:
        yield server


def slider(page, label):
    return page.get_by_role("slider", name=label)


def test_upload_labels_apply_best_and_the_preset_is_in_use(page, server, own_home, planscope, monkeypatch):
    labels = [json.loads(line) for line in (SAMPLE_DATA / "labelled_plans.jsonl").read_bytes().splitlines()][::3]
    sheet = to_csv({"Query": row["query"], "Expected workflows": "; ".join(row["workflows"])} for row in labels)
    driver.visit(page, server.url("tuning"))
    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet})
    expect(page.get_by_text(re.compile(f"of {len(labels)} plans are exactly right"))).to_be_visible()
    driver.settle(page)

    page.get_by_label("Preset name").fill("From my sheet")
    page.get_by_role("button", name="Apply best").click()
    expect(page.get_by_text("Saved as the preset “From my sheet”.")).to_be_visible(timeout=120_000)
    expect(page.get_by_text(re.compile("95% interval"))).to_be_visible()
    driver.settle(page)

    monkeypatch.setenv("PLANSCOPE_HOME", str(own_home))
    preset = json.loads(planscope("presets", "--json").out)
    epsilon = preset["options"]["epsilon"]
    assert (preset["name"], preset["active"], epsilon < 1) == ("From my sheet", True, True)
    assert json.loads(planscope("plan", "Do my 1040", "--json").out)["options"]["epsilon"] == epsilon
    expect(slider(page, "Gain needed")).to_have_value(f"{epsilon:g}")

    driver.visit(page, server.url("plan"))
    expect(page.get_by_role("combobox", name="Preset in use")).to_have_value("From my sheet")
    expect(slider(page, "Gain needed")).to_have_value(f"{epsilon:g}")


def test_a_heat_map_click_moves_the_sliders_and_a_worst_query_opens_with_them(page, server):
    driver.visit(page, server.url("tuning"))
    cell = page.locator(".st-key-heat_map .scatterlayer .trace").last.locator(".point").nth(9 * 20 + 16)
    driver.click_on(page, cell)
    expect(slider(page, "Good enough")).to_have_value("0.5")
    expect(slider(page, "Gain needed")).to_have_value("0.8")
    driver.settle(page)

    page.get_by_role("link", name="Open in Plan").first.click()
    expect(page.get_by_role("textbox", name="Your request")).to_have_value(re.compile(r"\w+"))
    expect(slider(page, "Good enough")).to_have_value("0.5")
    expect(slider(page, "Gain needed")).to_have_value("0.8")


def test_ticking_two_runs_compares_them(page, server, own_home, make_engine):
    engine = make_engine(home=own_home)
    for tau in (0.31, 0.92):
        engine.history.runs.add(engine.plan("Do my 1040 for 2025", tau=tau))
    driver.visit(page, server.url("history"))
    grid = page.get_by_test_id("stDataFrame")
    grid.click(position={"x": 16, "y": 50})
    expect(page.get_by_role("link", name="Run it again now")).to_be_visible()
    driver.settle(page)
    grid.click(position={"x": 16, "y": 83})
    expect(page.get_by_role("row", name="τ_good 0.31 0.92 changed")).to_be_visible()
