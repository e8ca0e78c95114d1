"""Retake the README's screenshot of the Plan page, on the sample data."""

from pathlib import Path
from tempfile import TemporaryDirectory

from core.demos import demos
from core.engine import Engine
from tests.browser.driver import chromium, new_page, serving, visit

TARGET = Path(__file__).resolve().parents[1] / "docs" / "images" / "plan.png"

if __name__ == "__main__":
    with TemporaryDirectory() as home, serving(Path(home), PLANSCOPE_REASONER="local") as server, chromium() as browser:
        # As on any start but the first, the vectors of the catalogue's words and steps are on disk.
        engine = Engine(home=home, reasoner="local")
        engine.catalogue.ensure_samples()
        engine.plan(demos("plan")[0].query)
        page = new_page(browser, width=1360, height=1105, scale=1.5)
        visit(page, server.url("plan", task=demos("plan")[0].query))
        page.screenshot(path=TARGET)
    print(f"Wrote {TARGET}")
