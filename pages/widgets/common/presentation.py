"""Presentation mode: the controls hidden, and a run shown one stage at a time."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.charts import theme
from core.history.conditions import conditions_of, describe_conditions
from core.report import markup as m
from core.report.sections import Section
from core.results import Result
from pages.widgets.common import draw

_PARAMETER = "slide"
# The controls are hidden and not left out, so that they keep their values and their place in the URL.
_STYLE = m.Html("""<style>
[data-testid="stSidebar"], [data-testid="stHeader"], .st-key-page_heading, .st-key-query_box,
.st-key-what_if_undo, :has(> :is(.st-key-page_heading, .st-key-query_box, .st-key-what_if_undo)) { display: none; }
[data-testid="stMainBlockContainer"] { padding-top: .75rem; padding-bottom: 0; }
</style>""")


def is_on() -> bool:
    return _PARAMETER in st.query_params


def start_button() -> None:
    st.button("Present", key="present", icon=":material/slideshow:", on_click=_go_to, args=(1,))


def present(result: Result, sections: Sequence[Section], banner: Callable[[], None] | None = None) -> None:
    """Every slide names the filters and edits that the result holds under, and draws `banner`."""
    asked = st.query_params[_PARAMETER]
    slide = next((number for number in range(1, len(sections) + 1) if str(number) == asked), 1)
    section = sections[slide - 1]
    with st.container(horizontal=True, vertical_alignment="center"):
        steps = (m.badge(s.title, theme.ACCENT) if s is section else m.tag("span.ps-margin", s.title) for s in sections)
        draw.html(m.tag("div.ps-row.ps-steps", *steps))
        st.button("Back", on_click=_go_to, args=(slide - 1,), disabled=slide == 1, shortcut="Left")
        last = slide == len(sections)
        st.button("Next", on_click=_go_to, args=(slide + 1,), disabled=last, shortcut="Right", type="primary")
        st.button("Exit", on_click=_leave, shortcut="Esc", type="tertiary")
    with st.container(key="slide_body", gap="xsmall"):
        conditions = describe_conditions(conditions_of(result))
        heading = m.tag("h2", f"“{result.query}”"), bool(conditions) and m.note(m.tag("b", "With "), conditions)
        # On its own, a style sheet would outlive the fragment that drew it.
        draw.html(m.tag("div.ps-slide", *heading, m.paragraph(section.caption)), _STYLE)
        if banner:
            banner()
        draw.section(Section(section.title, "", section.blocks), "slide")


def _leave() -> None:
    st.query_params.pop(_PARAMETER, None)


def _go_to(slide: int) -> None:
    st.query_params[_PARAMETER] = str(slide)
