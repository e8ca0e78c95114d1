"""The stages of a plan, each as a section."""

from core.charts import theme
from core.charts.plan_dag import dag
from core.charts.plan_search import hits
from core.language.costs import cost, price
from core.plan.scoring import composite_score
from core.plan.types import Part, Plan, Refinement
from core.report import markup as m
from core.report.markup import Html
from core.report.plan_answer import Lookup, box_details, box_names, judged, score_meter, verdict
from core.report.plan_path import decision_path
from core.report.sections import Chart, Section, timings

DAG_ALT = "The plan's workflows, from left to right in the order in which they run"


def story(plan: Plan) -> list[Section]:
    """The stages that the run went through, in the order in which they happened."""
    stages = [search(plan)]
    stages += [subtasks(plan)] if len(plan.parts) > 1 else []
    stages += [refinement(plan)] if plan.refinements else []
    return [*stages, decision_path(plan), answer(plan), *([pricing(plan)] if plan.nodes else [])]


def everything(plan: Plan, lookup: Lookup | None) -> list[Section]:
    """The answer first, then all the detail."""
    boxes: list[Html | Chart] = [
        m.tag("details", m.tag("summary", name), box_details(plan, id, lookup), id=f"box-{id}")
        for id, name in box_names(plan).items()
    ]
    first = Section("The plan", "", answer(plan).blocks + boxes)
    return [first, decision_path(plan), search(plan), subtasks(plan), refinement(plan), pricing(plan), timings(plan)]


def answer(plan: Plan) -> Section:
    if not plan.nodes:
        return Section("The answer", "Nothing in the catalogue does this well enough to offer.", [verdict(plan)])
    caption = "Each box is one run of a workflow. Boxes in one stage can run side by side; an arrow means “waits for”."
    return Section("The plan", caption, [verdict(plan), Chart(dag(plan), DAG_ALT)])


def search(plan: Plan) -> Section:
    if not plan.broad:
        return Section("Broad search", "No workflow passes the filters.", [])
    caption = (
        "The catalogue was searched for the whole task, by meaning and by words. "
        "A judge then read the top hits and scored how much of the task each would do."
    )
    chart = Chart(hits(plan.broad), "The best hits, with the dense and the lexical part of each score")
    return Section("Broad search", caption, [chart, judged(plan.broad, plan.options.min_match)])


def subtasks(plan: Plan) -> Section:
    if len(plan.parts) < 2:
        why = (
            "The task has one part" if plan.parts else "One workflow was good enough, and the model was spared the call"
        )
        return Section("Decomposition", f"{why}, so it was not split.", [])
    number = {part.subtask.id: at for at, part in enumerate(plan.parts, 1)}
    rows = [
        (
            m.join(m.tag("b", f"{at}. {part.subtask.text}"), m.note(_about(part, number))),
            f"{part.share:.0%}",
            _candidates(part),
            score_meter(part.score, plan.options.min_match),
        )
        for at, part in enumerate(plan.parts, 1)
    ]
    caption = (
        f"The task was split into {len(plan.parts)} subtasks, each searched and judged on its own. "
        f"A subtask is matched when its best workflow reaches {plan.options.min_match:.2f}."
    )
    table = m.table(
        ("Subtask", "Weight", "Candidates", f"Score (match: {plan.options.min_match:.2f})"), rows, numeric=[1]
    )
    return Section("Decomposition", caption, [table, _sum(plan)])


def refinement(plan: Plan) -> Section:
    if not plan.refinements:
        why = "The refinement depth is 0" if plan.options.max_depth == 0 else "No subtask was both weak and open to it"
        return Section("Refinement", f"{why}, so nothing was refined.", [])
    caption = (
        "The score fell short, so the planner looked inside the weakest match for a step that fits, and searched "
        "again with that step's words. A change is kept only if the plan's score rises."
    )
    return Section("Refinement", caption, [m.join(*(_round(done, plan) for done in plan.refinements))])


def pricing(plan: Plan) -> Section:
    if not plan.nodes:
        return Section("Price", "There is no plan, so there is nothing to pay.", [])
    totals, first = plan.pricing, {node.workflow_id: node.id for node in reversed(plan.nodes)}
    rows = [
        (
            node.title,
            cost(node.download_cost) if first[node.workflow_id] == node.id else "already paid",
            cost(node.execution_cost),
        )
        for node in plan.nodes
    ]
    figures = m.stats(
        m.stat(f"Total in {totals.unit}", cost(totals.total_cost_tokens)),
        m.stat("Downloads", cost(totals.total_download_cost)),
        m.stat("Runs", cost(totals.total_execution_cost)),
        m.stat("Saved by downloading once", cost(totals.saved_download_cost)),
    )
    caption = "A workflow is downloaded once, however often it runs; every run is paid for."
    if totals.saved_download_cost:
        caption += f" Here that saves {price(totals.saved_download_cost, totals.unit)}."
    return Section("Price", caption, [figures, m.table(("Workflow", "Download", "Run"), rows, numeric=[1, 2])])


def _about(part: Part, number: dict[str, int]) -> str:
    after = ", ".join(str(number[id]) for id in part.subtask.depends_on if id in number)
    notes = (
        part.subtask.implied and "Implied.",
        part.subtask.rationale,
        after and f"After {after}.",
        part.level and "From a further split.",
    )
    return " ".join(note for note in notes if note)


def _candidates(part: Part) -> Html:
    lines = [
        m.tag("div", f"✓ {c.title}") if part.matched and not at else m.note(f"{c.title} · {c.score:.2f}")
        for at, c in enumerate(part.candidates)
    ]
    return m.join(not part.matched and m.badge("✕ Left undone", theme.BAD), *lines)


def _sum(plan: Plan) -> Html:
    matched = [part for part in plan.parts if part.matched]
    if not (matched and plan.composite):
        return m.callout("No subtask is matched, so the composite score is 0.", colour=theme.NEUTRAL)
    terms = " + ".join(f"{part.share:.2f} × {part.score:.2f}" for part in matched)
    weight = "" if len(matched) == len(plan.parts) else f" ÷ {sum(part.share for part in matched):.2f}"
    return m.callout(
        m.note("Composite score = share of subtasks matched × weighted mean score of the matched ones"),
        f"{len(matched)}/{len(plan.parts)} × ({terms}){weight} = ",
        m.tag("b", f"{composite_score(plan.parts):.2f}"),
        colour=theme.COMPOSITE,
    )


def _refined(query: str, original: str) -> Html:
    """The query, with the words that were added in bold."""
    added = query.removeprefix(original)
    return m.paragraph(query.removesuffix(added), m.tag("b", added))


def _round(done: Refinement, plan: Plan) -> Html:
    kept = done.kept != "nothing"
    heading = m.row(
        m.tag("p.ps-title", f"Round {done.round}: {done.subtask.text}"),
        m.badge("✓ Kept", theme.GOOD) if kept else m.badge("No change"),
    )
    change = m.stats(
        m.stat("Subtask's score", f"{done.score_before:.2f} → {done.score_after:.2f}"),
        m.stat("Plan's score", f"{done.composite_before:.2f} → {done.composite_after:.2f}"),
    )
    steps = m.bullets(m.join(step.text, m.tag("span.ps-soft", f" · {step.score:.2f}")) for step in done.steps)
    split = m.bullets(f"{part.subtask.text} · {part.score:.2f}" for part in done.split)
    met = (*plan.broad, *(candidate for part in plan.parts for candidate in part.candidates))
    titles: dict[str | None, str] = {candidate.workflow_id: candidate.title for candidate in met}
    details = (
        ("Its best match", m.paragraph(titles.get(done.workflow_before, done.workflow_before))),
        ("Steps found there", steps if done.steps else m.note("It lists no steps.")),
        ("Refined query", done.refined_query and _refined(done.refined_query, done.subtask.text)),
        ("Other workflows found", done.candidates and judged(done.candidates, plan.options.min_match)),
        ("Split again into", done.split and split),
    )
    shown = (m.join(m.tag("p.ps-eyebrow", name), block) for name, block in details if block)
    return m.card(heading, m.paragraph(f"{done.summary}."), change, *shown)
