"""The dashboard's pages, and links between them."""

from typing import NamedTuple

import streamlit as st


class PageInfo(NamedTuple):
    file: str
    title: str
    icon: str
    url_path: str


# No URL path is a file's name: where Streamlit finds pages by itself, /x runs pages/x.py without app.py.
PAGES = {
    "home": PageInfo("pages/home.py", "Home", ":material/home:", "start"),
    "plan": PageInfo("pages/plan.py", "Plan", ":material/account_tree:", "plan-a-task"),
    "find": PageInfo("pages/find.py", "Find", ":material/manage_search:", "find-tools"),
    "ask": PageInfo("pages/ask.py", "Ask", ":material/hub:", "ask-the-graph"),
    "tuning": PageInfo("pages/tuning.py", "Tuning", ":material/tune:", "tuning-lab"),
    "history": PageInfo("pages/history.py", "History", ":material/history:", "run-history"),
    "review": PageInfo("pages/review.py", "Review", ":material/rate_review:", "review-queue"),
    "catalogue": PageInfo("pages/catalogue.py", "Catalogue", ":material/inventory_2:", "collections"),
}
QUERY_KEYS = {"home": "q", "plan": "task", "find": "request", "ask": "question"}
LINK_MARK = "link"  # The browser sends the last page's parameters too. Those after this one are the link's own.


def link(page: str, label: str, query: str | None = None, **controls: object) -> None:
    """A link to a page with its query box and other URL-bound controls set. `label` is Markdown."""
    values = controls | ({QUERY_KEYS[page]: query} if query else {})
    values = values and {LINK_MARK: 1} | values
    parameters = {
        key: [str(item) for item in value] if isinstance(value, list | tuple) else str(value)
        for key, value in values.items()
        if value is not None
    }
    st.page_link(PAGES[page].file, label=label, icon=PAGES[page].icon, query_params=parameters)
