"""Run a dashboard page in this process, with no browser."""

from contextlib import contextmanager
from unittest.mock import patch

import streamlit as st
from streamlit.testing.v1 import AppTest

from core.paths import APP
from pages.widgets.common import session
from pages.widgets.common.navigation import PAGES


@contextmanager
def opened(page, engine, *, address="127.0.0.1", **query_params):
    """An `AppTest` of one page on `engine`, run once. The sample data is not imported."""
    session._shared_engine.clear()
    with (
        patch.object(session, "Engine", lambda: engine),
        patch.object(st, "get_option", {"server.address": address}.get),
    ):
        app = AppTest.from_file(APP, default_timeout=120).switch_page(PAGES[page].file)
        app.session_state["_samples_checked"] = True
        app.query_params.update(query_params)
        try:
            yield app.run()
        finally:
            session._shared_engine.clear()


def button(app, label):
    """The one button with this label, for those whose keys depend on what is shown."""
    (found,) = (each for each in app.button if each.label.replace("\\", "") == label)
    return found


def html_of(app):
    """All that the page drew with `draw.html`."""
    return "\n".join(element.proto.body for element in app.get("html") if not element.proto.body.startswith("<style>"))
