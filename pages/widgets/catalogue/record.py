"""One record in full: a workflow with its family and steps, a tool, or an entity with its links."""

from collections.abc import Iterator, Sequence
from typing import Any

import streamlit as st

from core.charts import theme
from core.charts.words import count
from core.language.costs import cost
from core.readers.structured.yaml_values import to_yaml
from core.records.graph import Entity
from core.records.tool import Tool, dollars
from core.records.workflow import Node, Workflow
from core.report.markup import Html, badge, free_form, headline, join, note, paragraph, row, stat, stats, table, tag
from core.services.browsing import Branch
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor

SHOWN_LINKS = 24


def open_record(id: str | None = None) -> None:
    st.session_state.pop("catalogue_editing", None)
    if id is None:
        st.query_params.pop("record", None)
    else:
        st.query_params["record"] = id


def show(collection: Collection, id: str) -> None:
    document = engine().catalogue.record(collection.name, id)
    if collection.kind == "graph":
        _show_entity(Entity.from_document(document))
        _links("Linked to", engine().catalogue.neighbours(collection.name, id))
    elif collection.kind == "tools":
        _heading(collection, id)
        _show_tool(Tool.from_document(document))
    else:
        _heading(collection, id)
        _show_workflow(Workflow.from_document(document), engine().catalogue.family(collection.name, id))


def _heading(collection: Collection, id: str) -> None:
    def edit() -> None:
        open_record(id)
        st.session_state["catalogue_editing"] = collection.name, id

    def remove() -> None:
        with errors_shown():
            engine().catalogue.remove(collection.name, [id])
            actions.announce(f"Removed {id}.")
            open_record()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(draw.plain(id))
        if visitor().trusted:
            if collection.kind == "workflows":
                st.button("Edit", key="edit", icon=":material/edit:", on_click=edit)
            with st.popover("Remove", icon=":material/delete:", key=f"removing_{collection.version}"):
                st.markdown(f"Remove **{draw.plain(id)}** from this collection?")
                st.button("Remove it", key=f"remove_{id}", on_click=remove, type="primary")


def _show_workflow(workflow: Workflow, family: Branch) -> None:
    labels = [badge(label, theme.ACCENT) for label in (workflow.task_type, workflow.state, workflow.year) if label]
    draw.html(
        headline(workflow.title),
        paragraph(workflow.description),
        row(*labels, *map(badge, workflow.tags)),
        stats(
            stat("Download", cost(workflow.download_cost), f"{workflow.priced_in}, once" if workflow.priced else None),
            stat(
                "Execution", cost(workflow.execution_cost), f"{workflow.priced_in} a run" if workflow.priced else None
            ),
            stat("Steps", len(workflow.nodes())),
            *([] if workflow.rating is None else [stat("Rating", f"{workflow.rating:g}")]),
        ),
        tag("p.ps-eyebrow", "Family and steps"),
        tag("ul.ps-tree", _branch(family, workflow.workflow_id)),
    )
    relatives = [one for one in _members(family) if one.workflow_id != workflow.workflow_id]
    _links("Open a relative", [(one.workflow_id, one.title) for one in relatives])
    names = ("trigger", "inputs", "outputs", "requirements", "credential_types", "edge_cases", "domain_knowledge")
    source = " · ".join(str(part) for part in (workflow.source_name, workflow.source_file) if part)
    facts = {"call": _call(workflow.call)} | {name: getattr(workflow, name) for name in names}
    draw.html(_sections(facts | (workflow.model_extra or {}) | {"imported from": source}))


def _call(call: Any) -> Any:
    """One line that says what is called, with the schemas folded away."""
    if not isinstance(call, dict) or "protocol" not in call:
        return call
    target = " ".join(str(call[key]) for key in ("method", "path", "name") if key in call)
    hints = {"read_only": ("read-only", theme.GOOD), "destructive": ("destructive", theme.BAD)}
    schemas = {"parameters": "Parameters", "input_schema": "Input schema", "output_schema": "Output schema"}
    return join(
        row(tag("code", target), *(badge(*hint) for key, hint in hints.items() if call.get(key))),
        "server" in call and note(call["server"]),
        *(
            tag("details", tag("summary", title), tag("pre", to_yaml(call[key])))
            for key, title in schemas.items()
            if key in call
        ),
    )


def _branch(branch: Branch, opened: str) -> Html:
    """The open workflow shows its steps; a relative's unfold on a click."""
    below = tag("ul", *(_branch(child, opened) for child in branch.children)) if branch.children else None
    if branch.workflow is None:
        return tag("li", tag("span.ps-soft", f"{branch.id} (not in this collection)"), below)
    nodes, lit = branch.workflow.nodes(), branch.id == opened
    summary = tag("summary", tag("b", branch.workflow.title), tag("small.ps-soft", count(len(nodes), "step")))
    steps = _steps(nodes, None) if nodes else note("It lists no steps.")
    return tag("li", tag("details.ps-open" if lit else "details", summary, steps, open=lit, colour=theme.ACCENT), below)


def _steps(nodes: Sequence[Node], parent: str | None) -> Html:
    own = [node for node in nodes if node.parent_node_id == parent]
    items = []
    for node in own:
        text = node.text.removesuffix(f" {node.capability}")
        text = text if text.startswith(node.title) else f"{node.title}: {text}"
        capability = node.capability not in (None, text) and tag("code", node.capability)
        items.append(tag("li", text, " ", capability, node.node_type != "step" and _steps(nodes, node.node_id)))
    return tag("ol", *items)


def _members(branch: Branch) -> Iterator[Workflow]:
    if branch.workflow:
        yield branch.workflow
    for child in branch.children:
        yield from _members(child)


def _show_tool(tool: Tool) -> None:
    prices = [
        (plan.name, "not stated" if plan.usd_per_month is None else dollars(plan.usd_per_month)) for plan in tool.plans
    ]
    names = ("vendor", "url", "platforms", "features", "aliases", "source", "as_of")
    draw.html(
        headline(tool.name),
        paragraph(tool.description),
        row(tool.category and badge(tool.category, theme.ACCENT), badge(tool.price_label), badge(tool.license_label)),
        bool(prices) and table(("Plan", "A month"), prices, numeric=[1]),
        _sections({name: getattr(tool, name) for name in names} | (tool.model_extra or {})),
    )


def _show_entity(entity: Entity) -> None:
    values = {name: f"{', '.join(entity.texts(name))} {entity.units.get(name, '')}" for name in entity.attributes}
    draw.html(
        note(entity.id),
        headline(entity.label),
        entity.about and paragraph(entity.about),
        row(badge(entity.type, theme.ACCENT), entity.domain and badge(entity.domain)),
        _sections(values | {"read from": list(dict.fromkeys(origin.file for origin in entity.origins))}),
    )


def _links(title: str, links: Sequence[tuple[str, str]]) -> None:
    if links:
        more = f" (first {SHOWN_LINKS} of {len(links):,})" if len(links) > SHOWN_LINKS else ""
        draw.html(tag("p.ps-eyebrow", title + more))
        with st.container(horizontal=True, gap="xsmall", key="catalogue_links"):
            for at, (id, label) in enumerate(links[:SHOWN_LINKS]):
                st.button(draw.plain(label[:80]), key=f"link_{at}", on_click=open_record, args=(id,))


def _sections(values: dict[str, Any]) -> Html:
    filled = {name: value for name, value in values.items() if value not in (None, "", (), [], {})}
    return tag(
        "dl.ps-facts", *(join(tag("dt", _words(name)), tag("dd", free_form(value))) for name, value in filled.items())
    )


def _words(key: str) -> str:
    return key[:1].upper() + key[1:].replace("_", " ")
