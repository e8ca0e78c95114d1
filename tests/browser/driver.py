"""A real dashboard on loopback, and Chromium to look at it. The benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from core.paths import APP
from pages.widgets.common.navigation import PAGES

PATIENCE_S = 180
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class Server:
    def __init__(self, port: int, pid: int) -> None:
        self.port, self.pid = port, pid

    def url(self, page: str = "home", **parameters: object) -> str:
        path = "" if page == "home" else PAGES[page].url_path
        return f"http://127.0.0.1:{self.port}/{path}?{urlencode(parameters, doseq=True)}".removesuffix("?")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(home: Path, script: Path = APP, port: int = 0, **environment: str) -> Iterator[Server]:
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    flags = ["--server.address=127.0.0.1", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
    process = subprocess.Popen(command + flags, env=os.environ | {"PLANSCOPE_HOME": str(home)} | environment)
    try:
        deadline = time.monotonic() + PATIENCE_S
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The dashboard did not start.")
            time.sleep(0.1)
        yield Server(port, process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[_LOOPBACK_ONLY])
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser: Browser, width: int = 1280, height: int = 900, dark: bool = False, scale: float = 1) -> Page:
    page = browser.new_page(
        viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light", device_scale_factor=scale
    )
    page.set_default_timeout(PATIENCE_S * 1000 / 3)
    return page


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.locator("[data-testid=stMain] [data-testid=stElementContainer]").first.wait_for(state="attached")
    settle(page)


def settle(page: Page) -> None:
    """Wait until the script has run and everything that it sent is drawn."""
    page.wait_for_timeout(400)  # A widget waits up to 200 ms before it asks for a run.
    page.wait_for_function(
        """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
            && !document.querySelector('[data-testid=stSkeleton]')
            && [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
                .every(chart => !chart.offsetParent || chart.querySelector('.main-svg'))""",
        timeout=PATIENCE_S * 1000,
    )


def click_on(page: Page, element: Locator, x: float = 0.5, y: float = 0.5) -> None:
    """Plotly lays a sheet over its shapes, so a click goes to a place and not to an element."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    assert box
    page.mouse.move(box["x"] + box["width"] * x, box["y"] + box["height"] * y, steps=3)
    page.locator(".hovertext").first.wait_for()
    page.wait_for_timeout(300)  # A click goes to the hovered point, and plotly updates that only now and then.
    page.mouse.down()
    page.mouse.up()
    settle(page)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
