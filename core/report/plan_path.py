"""The decision path: the algorithm's nine steps, with those that a run took lit."""

from core.charts import theme
from core.plan.types import Decision, Plan
from core.report import markup as m
from core.report.markup import Html
from core.report.sections import Section

_STEPS = {
    1: "Broad search",
    2: "Judge",
    3: "Is one workflow good enough?",
    4: "Decompose",
    5: "Match subtasks",
    6: "Composite score",
    7: "Is the composite good enough?",
    8: "Refine the weakest subtask",
    9: "Decide",
}
_BRANCHES = {3: ("yes: direct", "no: split"), 7: ("yes: composite", "no: go on"), 8: ("kept", "no change")}


def decision_path(plan: Plan) -> Section:
    taken = {decision.step for decision in plan.decisions}
    skipped = [step for step in _STEPS if step not in taken]
    rows = []
    for decision in plan.decisions:
        while skipped and skipped[0] < decision.step:
            rows.append(_skipped(skipped.pop(0)))
        rows.append(_taken(decision))
    rows += map(_skipped, skipped)
    caption = (
        "The planner tries one workflow first, and splits the task only if that falls short. "
        "The lit steps are the ones that this run took."
    )
    return Section("Decision path", caption, [m.tag("div.ps-aside", m.tag("ol.ps-path", *rows), _numbers(plan))])


def _taken(decision: Decision) -> Html:
    branches = [
        m.badge(name, theme.ACCENT) if side == decision.passed else m.tag("s", name)
        for side, name in zip((True, False), _BRANCHES.get(decision.step, ()), strict=False)
    ]
    words = m.row(m.tag("b", decision.name), m.note(decision.detail), bool(branches) and m.row(*branches))
    return m.tag("li.ps-taken", m.tag("span", decision.step), words, colour=theme.ACCENT)


def _skipped(step: int) -> Html:
    return m.tag("li", m.tag("span", step), m.tag("div.ps-soft", f"{_STEPS[step]} · not needed"))


def _numbers(plan: Plan) -> Html:
    tau, epsilon = plan.options.tau, plan.options.epsilon
    direct = plan.direct.overall_score if plan.direct else max((c.score or 0 for c in plan.broad), default=0)
    tests = [("Best single workflow", direct, f"τ_good {tau:.2f}", tau, theme.DIRECT)]
    if plan.composite:
        composite = plan.composite.overall_score
        tests += [
            ("Composite", composite, f"τ_good {tau:.2f}", tau, theme.COMPOSITE),
            ("Gain from splitting", composite - direct, f"ε {epsilon:.2f}", epsilon, theme.ACCENT),
        ]
    gauges = (
        m.join(m.tag("p.ps-eyebrow", name), m.meter(value, colour, bar), m.note(f"The tick is {bar_name}"))
        for name, value, bar_name, bar, colour in tests
    )
    return m.card(*gauges)
