"""The sharing rule, on every page opened directly."""

from unittest.mock import patch

import pytest
import streamlit as st

from core.history.runs import Selection
from core.history.visitor import OWNER
from pages.widgets.common import session
from pages.widgets.common.navigation import PAGES, QUERY_KEYS
from tests.app_runner import html_of, opened
from tests.pages import scene

SECRET = "Bake a cake for the secret merger"
QUERIES = dict.fromkeys(QUERY_KEYS.values(), scene.TASK) | {"reasoner": "Claude"}
WAYS_TO_SHARE = {
    "PLANSCOPE_SHARED": ({"shared": True}, "127.0.0.1"),
    "another address": ({}, "192.0.2.1"),
}


@pytest.fixture
def kept(bakery):
    """A function that reads all that a guest must leave alone."""
    bakery.history.presets.save("workflows", "relaxed", {"tau": 0.6})
    doubtful = bakery.plan(SECRET, reasoner="local").model_copy(update={"confidence": 0.1})
    bakery.history.runs.add(doubtful)
    mine = Selection(text="secret merger", waiting=True)
    return lambda: (bakery.collections(), bakery.history.presets.all("workflows"), bakery.history.runs.search(mine))


def everything_shown(app):
    return "\n".join(
        [html_of(app), repr(app.main), repr(app.sidebar), *(frame.value.to_csv() for frame in app.dataframe)]
    )


@pytest.mark.parametrize("way", WAYS_TO_SHARE)
@pytest.mark.parametrize("page", PAGES)
def test_a_guest_who_presses_every_button_changes_reads_and_spends_nothing(page, way, kept, make_engine, home, claude):
    settings, address = WAYS_TO_SHARE[way]
    before = kept()
    with opened(page, make_engine(home=home, **claude.settings, **settings), address=address, **QUERIES) as app:
        pressed = set()
        while True:
            assert not app.exception
            assert "Guest" in app.caption[0].value
            assert "secret merger" not in everything_shown(app)
            if not (button := next((b for b in app.button if not b.disabled and b.label not in pressed), None)):
                break
            pressed.add(button.label)
            button.click().run()
    assert kept() == before
    assert claude.requests == []


def test_the_owner_sees_and_spends_what_a_guest_cannot(kept, bakery, claude):
    for page in ("history", "review"):
        with opened(page, bakery) as app:
            assert "secret merger" in everything_shown(app)
    with opened("catalogue", bakery) as app:
        assert not any("Guest" in caption.value for caption in app.caption)
    with opened("plan", bakery, **QUERIES):
        assert claude.requests


def test_guests_runs_are_their_own(bakery):
    for task in (scene.BAKE, scene.BREW):
        with opened("plan", bakery, address=None, task=task) as app:
            shown = everything_shown(app.switch_page(PAGES["history"].file).run())
    assert scene.BREW in shown
    assert scene.BAKE not in shown
    assert len(bakery.history.runs.search(Selection())) == 2


def visitor_with(engine, user=(), headers=()):
    with (
        patch.object(session, "_shared_engine", lambda: engine),
        patch.object(st, "get_option", lambda name: "127.0.0.1"),
        patch.object(st, "user", dict(user)),
        patch.object(st, "session_state", {}),
        patch.object(type(st.context), "headers", dict(headers)),
    ):
        return session.visitor()


@pytest.mark.parametrize(
    ("user", "trusted"),
    [
        ({"is_logged_in": True, "email": "Ana@Example.com", "email_verified": True}, True),
        ({"is_logged_in": True, "email": "bo@example.com"}, True),
        ({"is_logged_in": True, "email": "ana@example.com", "email_verified": False}, False),
        ({"is_logged_in": True, "email": "ana@example.com", "exp": 1_000_000_000}, False),
        ({"is_logged_in": True, "email": "ana@example.com", "exp": 9_000_000_000}, True),
        ({"is_logged_in": True, "email": "na@example.com"}, False),
        ({"is_logged_in": True, "email": ""}, False),
        ({"is_logged_in": True}, False),
        ({"email": "ana@example.com"}, False),
        ({}, False),
    ],
)
def test_only_a_signed_in_person_on_the_allow_list_is_trusted(make_engine, user, trusted):
    who = visitor_with(make_engine(shared=True, allowed_users="ana@example.com, Bo@example.com"), user)
    assert who.trusted is trusted
    assert who.id != OWNER.id


@pytest.mark.parametrize(
    ("headers", "trusted"),
    [
        ({"Host": "localhost:8501"}, True),
        ({"Host": "[::1]:8501"}, True),
        ({"Host": "planscope.example"}, False),
        ({"Host": "localhost:8501", "X-Forwarded-For": "192.0.2.7"}, False),
    ],
)
def test_a_proxy_shares_the_dashboard_even_without_the_setting(engine, headers, trusted):
    assert visitor_with(engine, headers=headers).trusted is trusted
