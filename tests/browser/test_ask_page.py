import pytest

from tests.browser.driver import click_on, settle, visit

pytestmark = pytest.mark.browser


def test_a_click_expands_a_node(dashboard, page):
    visit(page, dashboard.url("ask", question="what is 15/9-13 called?"))
    nodes = page.locator(".scatterlayer .point")
    assert nodes.count() == 1
    click_on(page, nodes.first)
    page.get_by_text("Back to the answer's nodes").wait_for()
    settle(page)
    assert nodes.count() == 23
