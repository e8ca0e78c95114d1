import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle, visit

pytestmark = pytest.mark.browser
SHEET = "Our processes\n\nProcess;Blurb;Step\nOnboard a café;Checks its papers;Collect the form\n;;Verify the account\n"


def test_a_sheet_is_previewed_mapped_imported_edited_exported_and_deleted(dashboard, page):
    def click(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()
        settle(page)

    visit(page, dashboard.url("catalogue"))
    click("Import files", "tab")
    page.locator("input[type=file]").set_input_files(
        {"name": "team.csv", "mimeType": "text/csv", "buffer": SHEET.encode("cp1252")}
    )
    expect(page.get_by_text("1 workflow with 2 steps from 1 file")).to_be_visible()
    page.get_by_role("combobox", name="Blurb").scroll_into_view_if_needed()  # Scrolling would close the menu.
    settle(page)
    click("Blurb", "combobox")
    click("description", "option")
    expect(page.get_by_text("no description column")).to_have_count(0)
    click("Import into “team”")
    expect(page.locator("p.ps-headline")).to_have_text("Onboard a café")
    expect(page.locator("p.ps-text")).to_have_text("Checks its papers")
    expect(page.get_by_text("Verify the account")).to_be_visible()

    click("Edit")
    page.get_by_role("textbox", name="Title").fill("Onboard a bistro")
    click("Save")
    expect(page.locator("p.ps-headline")).to_have_text("Onboard a bistro")
    expect(page.get_by_text("Saved “Onboard a bistro”.")).to_be_visible()

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="team.yaml").click()
    assert "title: Onboard a bistro" in download.value.path().read_text(encoding="utf-8")
    page.keyboard.press("Escape")

    page.get_by_test_id("stSidebar").get_by_role("button", name="Delete").click()
    click("Delete the collection")
    expect(page.get_by_text("Deleted “team”.")).to_be_visible()
    expect(page.get_by_role("combobox", name="Collection")).to_have_value("workflows")
    expect(page.get_by_role("button", name="Delete the collection")).to_have_count(0)
