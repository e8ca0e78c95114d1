"""From the release of a slider to the redrawn DAG in Chromium, against a bare Streamlit page."""

import argparse
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.timing import report
from core.demos import demos
from core.engine import Engine
from tests.browser.driver import chromium, new_page, serving, settle, visit

WARM_UP = 4
# The page's own clock runs from the release to the first frame in which the chart's text is new.
_START_CLOCK = """() => {
    const drawn = () => [...document.querySelectorAll('.st-key-plan_dag .cartesianlayer text')]
        .map(text => text.textContent).join();
    const before = drawn();
    window.redrawn = new Promise(resolve => addEventListener('pointerup', release => {
        const look = () => drawn() && drawn() !== before
            ? resolve(performance.now() - release.timeStamp) : requestAnimationFrame(look);
        look();
    }, {once: true, capture: true}));
}"""


def flipping_example(engine: Engine) -> tuple[str, tuple[float, float]]:
    """The example with the largest plan that τ_good changes, and a setting well inside each side of the change."""
    flips = []
    for example in demos("plan"):
        decisions, taus = engine.plans.decision_map(example.query), [step / 20 for step in range(2, 20)]
        nodes = [plan.nodes if (plan := decisions.at(tau, engine.settings.epsilon)) else () for tau in taus]
        if nodes[0] and nodes[0] == nodes[1] != nodes[-2] == nodes[-1]:
            flips.append((len(nodes[0]) + len(nodes[-1]), example.query))
    return max(flips)[1], (0.12, 0.93)


def move(page: Page, value: float) -> float:
    thumb = page.locator(".st-key-tau [data-testid=stSliderThumbValue]").locator("..")
    start, track = thumb.bounding_box(), thumb.locator("..").bounding_box()
    assert start and track
    y = start["y"] + start["height"] / 2
    page.evaluate(_START_CLOCK)
    page.mouse.move(start["x"] + start["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] * value, y, steps=3)
    page.wait_for_timeout(100)
    page.mouse.up()
    elapsed: float = page.evaluate("Promise.race([redrawn, new Promise((_, fail) => setTimeout(fail, 60000))])")
    settle(page)
    return elapsed


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=30)
    parser.add_argument("--home", type=Path, help="A data folder to reuse.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        home = arguments.home or Path(folder)
        engine = Engine(home=home, reasoner="local")
        engine.catalogue.ensure_samples()
        task, values = flipping_example(engine)
        bare_page = Path(__file__).with_name("bare_page.py")
        with serving(home, PLANSCOPE_REASONER="local") as ours, serving(home, bare_page) as bare, chromium() as browser:
            pages = new_page(browser), new_page(browser)
            visit(pages[0], ours.url("plan", task=task, tau=values[1]))
            visit(pages[1], bare.url())
            # Turn about, so that a busy moment on the machine slows both.
            times = [[move(page, values[n % 2]) for page in pages] for n in range(WARM_UP + arguments.moves)]
    plan_ms, bare_ms = map(statistics.median, zip(*times[WARM_UP:], strict=True))
    print(f"Task: {task}")
    report("Plan page, median ms", plan_ms)
    report("Bare page, median ms", bare_ms)
    return report("Ratio", plan_ms / bare_ms, at_most=2)


if __name__ == "__main__":
    sys.exit(not main())
