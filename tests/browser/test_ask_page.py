import shutil

import pytest
from playwright.sync_api import expect

from tests.ask.test_choices import HOUSES
from tests.browser.driver import click_on, serving, settle, visit

pytestmark = pytest.mark.browser


def test_a_click_expands_a_node(dashboard, page):
    visit(page, dashboard.url("ask", question="what is 15/9-13 called?"))
    nodes = page.locator(".scatterlayer .point")
    assert nodes.count() == 1
    click_on(page, nodes.first)
    page.get_by_text("Back to the answer's nodes").wait_for()
    settle(page)
    assert nodes.count() == 23


def test_a_double_click_picks_a_reading_once_and_undo_asks_again(make_engine, sample_home, tmp_path, page):
    engine = make_engine(home=shutil.copytree(sample_home, tmp_path / "home"))
    (tmp_path / "houses.csv").write_text(HOUSES["houses.csv"])
    engine.import_files(tmp_path / "houses.csv", collection="houses")
    choices, headline = page.get_by_role("button", name="Read it so"), page.locator("p.ps-headline")
    with serving(engine.settings.home) as dashboard:
        visit(page, dashboard.url("ask", collection="houses", question="average price"))
        choices.last.dblclick()
        expect(headline).to_contain_text("180")
        expect(page.get_by_role("radio", name="Graph")).to_be_checked()
        settle(page)
        page.get_by_role("button", name="Undo").dblclick()
        expect(choices).to_have_count(2)
        settle(page)
        assert engine.examples("houses") == []
        choices.first.click()
        expect(headline).to_contain_text("300")
        page.reload()
        expect(headline).to_contain_text("300")
