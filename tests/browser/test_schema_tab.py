import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle, visit
from tests.services.test_joins import CUSTOMERS, ORDERS

pytestmark = pytest.mark.browser


def test_a_foreign_key_is_chosen_in_the_preview_changed_later_and_seen_in_the_sql(dashboard, page):
    def click(name, role="button"):
        settle(page)
        page.get_by_role(role, name=name, exact=True).scroll_into_view_if_needed()  # Scrolling would close a menu.
        settle(page)
        page.get_by_role(role, name=name, exact=True).click()

    def set_key(column, target):
        for box, option in (("Column", column), ("Refers to", target)):
            click(box, "combobox")
            page.get_by_role("option", name=option, exact=True).click()
        settle(page)
        page.get_by_role("button", name="Set the key").dblclick()

    arrows = page.locator("[data-testid=stGraphVizChart] .edge")
    visit(page, dashboard.url("catalogue", catalogue_tab="Import files"))
    files = [{"name": name, "mimeType": "text/csv", "buffer": data} for name, data in (CUSTOMERS, ORDERS)]
    page.locator("input[type=file]").set_input_files(files)
    expect(arrows).to_contain_text("1 unmatched")
    set_key("order.payer", "customer.name")
    expect(page.get_by_text("No value of order.payer is in customer.name")).to_be_visible()
    set_key("order.payer", "customer.customer_id")
    expect(arrows).to_have_count(2)
    click("Import into “customers”")
    expect(page.get_by_test_id("stToastText")).to_contain_text("Imported 3 customers")
    click("Schema", "tab")
    expect(arrows).to_have_count(2)
    set_key("order.customer_id", "(nothing)")
    expect(arrows).to_have_count(1)
    page.reload()
    expect(page.get_by_role("row", name="order.customer_id nothing your choice")).to_be_visible()

    visit(page, dashboard.url("ask", collection="customers", question="total amount in Oslo"))
    expect(page.locator("p.ps-headline")).to_contain_text("120")
    page.get_by_text("SQL", exact=True).click()
    expect(page.get_by_test_id("stCode")).to_contain_text('"payer#row"')
