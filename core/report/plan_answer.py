"""The answer of a plan: the verdict, the two rivals, and what lies behind one node."""

from collections.abc import Callable, Sequence
from textwrap import shorten

from core.charts import theme
from core.charts.plan_dag import UNDONE
from core.charts.words import count, duration
from core.language.costs import cost, price
from core.plan.scoring import setting, shown
from core.plan.types import Alternative, Candidate, Plan, PlanNode, Suggestion
from core.records.workflow import Workflow
from core.report import markup as m
from core.report.markup import Html

Lookup = Callable[[str], Workflow | None]
"""A workflow by its id, or None where the catalogue no longer has it."""

DESCRIPTION_CHARS = 160
_TYPE_NAMES = {"direct": "Direct plan", "composite": "Composite plan", "none": "No plan"}


def type_badge(plan: Alternative) -> Html:
    return m.badge(_TYPE_NAMES[plan.plan_type], theme.PLAN_TYPES[plan.plan_type])


def verdict(plan: Plan) -> Html:
    """For a stored run or a report. A live page puts buttons between `heading` and `findings` instead."""
    cards = [m.card(suggestion_card(suggestion, plan, None)) for suggestion in plan.suggestions]
    asked = m.join(m.tag("p.ps-eyebrow", "Did you mean"), m.columns(*cards)) if cards else None
    return m.join(heading(plan), asked, findings(plan))


def heading(plan: Plan) -> Html:
    implied = sum(node.implied for node in plan.nodes)
    badges = m.row(
        type_badge(plan),
        plan.below_threshold and m.badge(f"Below τ_good {setting(plan.options.tau)}", theme.WEAK),
        bool(plan.nodes and plan.undone) and m.badge(f"{count(len(plan.undone), 'part')} left undone", theme.BAD),
        implied > 0 and m.badge(count(implied, "implied step")),
        m.tag("span.ps-margin", plan.margin),
    )
    return m.join(badges, m.headline(plan.answer))


def findings(plan: Plan) -> Html:
    figures = m.stats(
        m.stat("Score", shown(plan.overall_score, plan.options.tau)),
        m.stat("Coverage", plan.coverage),
        m.stat("Confidence", f"{plan.confidence:.0%}"),
        m.stat(f"Price in {plan.pricing.unit}", cost(plan.pricing.total_cost_tokens)),
        m.stat("Planned in", duration(plan.elapsed_ms)),
    )
    return m.join(
        figures if plan.nodes else _nearest_misses(plan),
        _cheapest_full(plan) or _rivals(plan),
        m.provenance(plan),
    )


def suggestion_card(suggestion: Suggestion, plan: Plan, lookup: Lookup | None) -> Html:
    workflow = lookup(suggestion.workflow_id) if lookup else None
    about = workflow and m.paragraph(shorten(workflow.description, DESCRIPTION_CHARS, placeholder="…"))
    meter = score_meter(suggestion.score, plan.options.min_match)
    return m.join(m.tag("p.ps-title", suggestion.title), meter, about, m.note(suggestion.reason))


def settings(plan: Plan) -> str:
    options = plan.options
    said = [
        f"τ_good {options.tau:.2f}",
        f"ε {options.epsilon:.2f}",
        f"depth {options.max_depth}",
        f"minimum match {options.min_match:.2f}",
        f"dense weight {options.dense_weight:.2f}",
        f"{options.fusion} fusion",
    ]
    chosen = options.filters.model_dump(exclude_defaults=True) | options.edits.model_dump(include={"pinned", "banned"})
    for name, value in chosen.items():
        if value:
            said.append(f"{name.replace('_', ' ')}: {', '.join(value) if isinstance(value, tuple) else value}")
    said += [f"budget {price(options.budget, plan.pricing.unit)}"] * (options.budget is not None)
    said += ["the cheapest"] * (options.prefer == "cheapest") + ["swapped workflows"] * bool(options.edits.swaps)
    said += ["no implied steps"] * (not options.implied_steps)
    return " · ".join(said + ["edited subtasks"] * bool(options.edits.subtasks))


def box_names(plan: Plan) -> dict[str, str]:
    """A name for each box of the DAG, by its id there. With no plan there is no DAG."""
    if not plan.nodes:
        return {}
    nodes = {node.id: f"{number}. {node.title}" for number, node in enumerate(plan.nodes, 1)}
    return nodes | {UNDONE + subtask.id: f"Left undone: {subtask.text}" for subtask in plan.undone}


def box_details(plan: Plan, id: str, lookup: Lookup | None) -> Html:
    if node := next((node for node in plan.nodes if node.id == id), None):
        return _node(node, plan, lookup(node.workflow_id) if lookup else None)
    subtask = next(subtask for subtask in plan.undone if UNDONE + subtask.id == id)
    why = next((gap.reason for gap in plan.gaps if gap.subtask_id == subtask.id), "No workflow in the plan does it.")
    tables = [judged(part.candidates, plan.options.min_match) for part in plan.parts if part.subtask.id == subtask.id]
    body = m.tag("p.ps-title", subtask.text), m.paragraph(why), *tables
    return m.card(*body, colour=theme.BAD)


def judged(candidates: Sequence[Candidate], min_match: float) -> Html:
    """The candidates that the judge saw, each with its score against the minimum match."""
    rows = [
        (m.join(c.title, m.note(c.reason)), score_meter(c.score, min_match)) for c in candidates if c.score is not None
    ]
    return (
        m.table(("Workflow", f"Score (match: {min_match:.2f})"), rows) if rows else m.note("Search found no candidate.")
    )


def score_meter(score: float, bar: float) -> Html:
    return m.meter(score, theme.confidence_level(score)[1], bar)


def _nearest_misses(plan: Plan) -> Html | None:
    if plan.cheapest_full:
        return None
    suggested = {suggestion.workflow_id for suggestion in plan.suggestions}
    if not (misses := [miss for miss in plan.nearest_misses if miss.workflow_id not in suggested]):
        return None
    return m.join(m.tag("p.ps-eyebrow", "Nearest misses"), judged(misses, plan.options.min_match))


def _cheapest_full(plan: Plan) -> Html | None:
    if not (full := plan.cheapest_full):
        return None
    top = m.tag(
        "div.ps-row.ps-spread",
        m.tag("b", "The cheapest full plan"),
        m.tag("span", price(full.pricing.total_cost_tokens, full.pricing.unit)),
    )
    meter = m.meter(full.overall_score, theme.PLAN_TYPES[full.plan_type], plan.options.tau)
    titles = " · ".join(node.title for node in full.nodes)
    return m.tag("div.ps-rivals", m.card(top, meter, m.note(f"Covers {full.coverage} · {titles}")))


def _rivals(plan: Plan) -> Html | None:
    if not (plan.direct and plan.composite):
        return None
    cards = []
    for rival in (plan.direct, plan.composite):
        colour, chosen = theme.PLAN_TYPES[rival.plan_type], rival.plan_type == plan.plan_type
        standing = "✓ chosen" if chosen else "runner-up: lost only by ε" if plan.runner_up == rival.plan_type else ""
        what = rival.nodes[0].title if len(rival.nodes) == 1 else count(len(rival.nodes), "workflow run")
        top = m.tag(
            "div.ps-row.ps-spread",
            m.tag("span", m.tag("b", rival.plan_type.capitalize()), " ", standing),
            m.tag("span", price(rival.pricing.total_cost_tokens, rival.pricing.unit)),
        )
        meter = m.meter(rival.overall_score, colour, plan.options.tau)
        cards.append(m.card(top, meter, m.note(f"Covers {rival.coverage} · {what}"), colour=colour if chosen else None))
    return m.tag("div.ps-rivals", m.columns(*cards))


def _node(node: PlanNode, plan: Plan, workflow: Workflow | None) -> Html:
    level, colour = theme.confidence_level(node.confidence)
    after = [other.title for other in plan.nodes if other.id in node.depends_on]
    facts = m.row(
        m.badge(f"{node.confidence:.2f} {level} confidence", colour),
        m.badge(f"Download {cost(node.download_cost)}"),
        m.badge(f"Run {cost(node.execution_cost)}"),
        m.badge(node.workflow_id),
        node.implied and m.badge("Implied: the request doesn't name it"),
    )
    why = [("Subtask", node.subtask), ("The judge's reason", node.reason), ("Waits for", "; ".join(after))]
    what: list[tuple[str, object]] = []
    if workflow:
        steps = [m.join("↳ " * bool(step.parent_node_id), step.title) for step in workflow.nodes()]
        what = [("What it does", workflow.description), ("Steps", steps and m.bullets(steps, numbered=True))]
        why += [
            ("Takes", ", ".join(workflow.inputs)),
            ("Gives", ", ".join(workflow.outputs)),
            ("Edge cases", workflow.edge_cases and m.free_form(workflow.edge_cases)),
        ]
    sides = [
        m.tag("div", *(m.join(m.tag("p.ps-eyebrow", name), m.tag("div.ps-prose", said)) for name, said in side if said))
        for side in (what, why)
        if side
    ]
    return m.card(m.tag("p.ps-title", node.title), facts, m.columns(*sides), colour=theme.ACCENT)
