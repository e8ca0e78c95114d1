"""Retake the README's screenshot of the Plan page, on the sample data."""

from pathlib import Path
from tempfile import TemporaryDirectory

from core.examples import examples
from tests.browser.driver import chromium, new_page, serving, visit

TARGET = Path(__file__).resolve().parents[1] / "docs" / "images" / "plan.png"

if __name__ == "__main__":
    with TemporaryDirectory() as home, serving(Path(home), PLANSCOPE_REASONER="local") as server, chromium() as browser:
        page = new_page(browser, width=1360, height=1125, scale=1.5)
        visit(page, server.url("plan", task=examples("plan")[0].query))
        page.screenshot(path=TARGET)
    print(f"Wrote {TARGET}")
