import pytest
from playwright.sync_api import expect

from core.demos import demos
from tests.browser.driver import settle, visit

pytestmark = pytest.mark.browser


def test_an_example_is_answered_on_the_first_screen_and_opens_in_its_own_page(page, dashboard):
    visit(page, dashboard.url())
    page.locator(".st-key-examples_plan_0 button").click()
    expect(page.get_by_text("Sent to Plan")).to_be_visible()
    settle(page)
    verdict = page.locator(".ps-headline").inner_text()

    page.get_by_role("link", name="Open in Plan").click()
    expect(page.locator(".st-key-tau")).to_be_visible()
    expect(page.get_by_label("Your request")).to_have_value(demos("plan")[0].query)
    expect(page.locator(".ps-headline")).to_have_text(verdict)
