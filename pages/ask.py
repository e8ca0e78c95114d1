"""Ask the graph: the answer, how the question was read, and what the answer rests on."""

from functools import partial

import streamlit as st

from core.ask.types import Answer
from core.engine import Engine
from core.report import ask_sections, markup
from pages.widgets.ask import choices, tools, view
from pages.widgets.common import controls, draw, presentation
from pages.widgets.common.controls import Slider
from pages.widgets.common.feedback import feedback_box
from pages.widgets.common.frame import page
from pages.widgets.common.request import query_box, run
from pages.widgets.common.session import engine, visitor

SLIDERS = (
    Slider("hops", "Hops", "How far the subgraph is walked from its seeds. An exact value doesn't change.", 0, 2, 1),
    Slider("top_k", "Top k", "How many search hits are kept after reranking.", 1, 50, 1),
    controls.DENSE_WEIGHT,
)


def answer(result: Answer, collection: str) -> None:
    draw.html(ask_sections.verdict(result))
    choices.show(result)
    rows = partial(engine().graph.rows, result)
    view.details(result, "ask", lambda: tools.explorer(result, "ask"), rows, presentable=True)
    feedback_box(result)
    if result.status in ("out_of_scope", "not_understood"):
        tools.contents(collection)


with page("Ask", "Ask about your data, and get an exact answer with its sources, or the reason why there is none."):
    with st.sidebar:
        collection = controls.collection_picker("graph")
        values = controls.sliders(SLIDERS, dict(engine().graph.options()))
        nouns = {kind["type"]: kind["called"] for kind in engine().graph.contents(collection)}
        types = st.multiselect(
            "Only about", nouns, format_func=nouns.__getitem__, key="types", placeholder="Anything", bind="query-params"
        )
        reasoner = controls.reasoner_switch()
        if visitor().trusted and st.button("Edit synonyms", key="synonyms", icon=":material/edit:"):
            tools.edit_synonyms(engine().graph.synonyms())
    if question := query_box("ask", "Ask a question about your data", engine().demos(collection)):
        draft, pieces = st.empty(), list[str]()

        def write(piece: str) -> None:
            pieces.append(piece)
            draft.html(markup.paragraph("".join(pieces)))

        arguments = {
            "reasoner": reasoner,
            "entity_types": types,
            "picks": choices.picks(question, collection),
            **values,
        }
        result = run(partial(Engine.ask, on_text=write), question, collection, arguments, engine().graph.synonyms())
        draft.empty()
        if presentation.is_on():
            presentation.present(result, ask_sections.story(result))
        else:
            answer(result, collection)
    else:
        tools.contents(collection)
