import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle, visit

pytestmark = pytest.mark.browser


def test_a_citation_opens_its_record(dashboard, page):
    visit(page, dashboard.url("find", request="like Pinecone"))
    page.get_by_title("Open the record of Pinecone").first.click()
    expect(page.locator(".ps-record:popover-open")).to_contain_text("Standard (usage-based): $50")


def test_chips_are_edited_and_removed(dashboard, page):
    visit(page, dashboard.url("find", request="code editor under $10", require="open source"))
    cards = page.locator(".ps-tools").first
    expect(cards).not_to_contain_text("Zed")
    page.get_by_role("button", name="under $10 a month").click()
    field = page.get_by_label("Change it, and press Enter").last
    field.fill("under $16")
    field.press("Enter")
    settle(page)
    expect(cards).to_contain_text("Zed")
    expect(cards).not_to_contain_text("Trae")
    page.locator(".st-key-find_chips").get_by_role("button", name="open source").click()
    page.get_by_role("button", name="Remove").last.click()
    settle(page)
    expect(cards).to_contain_text("Trae")
    assert "require" not in page.url
