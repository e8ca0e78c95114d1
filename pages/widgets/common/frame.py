"""What surrounds every page."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import streamlit as st

from core.errors import PlanscopeError
from core.report import markup
from core.report.document import document
from core.report.sections import Section
from core.results import Result
from pages.widgets.common import actions, address, draw, presentation
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import engine, is_shared, page_state, sign_in_expired, signed_in_email, visitor

_HERE = Path(__file__).parent
_STYLE = f"<style>{markup.STYLE}{(_HERE / 'style.css').read_text(encoding='utf-8')}</style>"
_SCRIPT = f"<script>{(_HERE / 'browser.js').read_text(encoding='utf-8')}setUp({list(QUERY_KEYS.values())})</script>"
_LOGO = (_HERE / "logo.svg").read_text(encoding="utf-8")
_ICON = (_HERE / "icon.svg").read_text(encoding="utf-8")
_FIRST_RUN = Lock()
View = tuple[str, object, Callable[[], None]]  # A tab's name, its content, and what draws it.


@contextmanager
def page(title: str, subtitle: str | None = None) -> Iterator[None]:
    """Wrap a page's whole body. With no subtitle the page draws its own heading."""
    st.set_page_config(f"{title} · Planscope", _ICON, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(_STYLE)
    with st.container(key="script"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)
    if page_state().get("title") != title:
        page_state().clear()
        page_state()["title"] = title
        address.restore()
    with errors_shown():
        with st.container(key="page_heading"):
            if subtitle:
                draw.html(markup.tag("header.ps-page", markup.tag("h1", title), markup.note(subtitle)))
            _index_samples()
            actions.show_outcomes()
            if is_shared():
                _show_access()
        yield


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show one of our errors in place and carry on below. Callbacks and fragments run outside `page`, and need it."""
    try:
        yield
    except PlanscopeError as error:
        st.error(draw.plain(error), icon=":material/error:")


def tabs(views: Mapping[str, Callable[[], None]], key: str, in_url: bool = True) -> None:
    """One tab for each view. Only the open one is built. `st.tabs` would add a tenth to the time of a slider move."""
    first = next(iter(views))
    if in_url and key not in st.query_params and page_state().get(f"first_{key}", first) != first:
        st.session_state[key] = first  # The last result's first tab was never chosen, so it doesn't stay open.
    page_state()[f"first_{key}"] = first
    with st.container(key=f"tabs_{key}"):
        chosen = st.segmented_control(
            "Details",
            list(views),
            default=first,
            required=True,
            key=key,
            label_visibility="collapsed",
            bind="query-params" if in_url else None,
        )
    with st.container(key=f"{key}_panel"), errors_shown():
        views.get(chosen, views[first])()


def result_tabs(
    result: Result, views: Iterable[View], key: str, report: Callable[[], Sequence[Section]], presentable: bool
) -> None:
    """A tab for each view that has content, then the timings, the provenance and the ways to show the result."""
    shown = {name: view for name, content, view in views if content}
    shown["Timings"] = lambda: draw.timings(result.trace, key)
    tabs(shown, f"{key}_view", in_url=presentable)
    with st.container(horizontal=True, vertical_alignment="center"):
        draw.provenance(result)
        if presentable:
            presentation.start_button()
        draw.download_report(lambda: document(result, report()), result, key)
        draw.download_json(result, key)


def _index_samples() -> None:
    if "_samples_checked" not in st.session_state:
        with errors_shown(), st.spinner("Getting the sample data ready…"), _FIRST_RUN, draw.progress() as report:
            engine().catalogue.ensure_samples(report)
        st.session_state["_samples_checked"] = True


def _access() -> str:
    email = signed_in_email()
    if email and visitor().trusted:
        return f"Signed in as {draw.plain(email)}"
    if not st.user.get("is_logged_in"):
        why = "you can query and move sliders"
    elif sign_in_expired():
        why = "your sign-in has expired"
    else:
        why = f"{draw.plain(email)} is not on the list" if email else "your provider gave no verified address"
    return f":material/visibility: Guest: {why}"


def _show_access() -> None:
    signed_in = st.user.get("is_logged_in")
    with st.container(horizontal=True, vertical_alignment="center", key="access"):
        st.caption(_access(), width="content")
        if signed_in and not sign_in_expired():
            st.button("Sign out", on_click=st.logout, type="tertiary")
        elif signed_in is not None:  # Streamlit sets it only where a provider is configured.
            st.button("Sign in", on_click=st.login, type="tertiary")
