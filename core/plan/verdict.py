"""The outcome in plain words."""

from core.plan.scoring import TOLERANCE, composite_score, reaches, score_of
from core.plan.search import HOPELESS, Run
from core.plan.types import Alternative, PlanOptions

_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven", "Twelve")


def verdict(run: Run, chosen: Alternative, options: PlanOptions) -> str:
    score = f"{chosen.overall_score:.2f}"
    if chosen.plan_type == "none":
        if run.direct is None:
            return "No plan: no workflow passes the filters."
        nearest = run.judged()[0]
        why = "nothing reaches the minimum match" if reaches(score_of(nearest), HOPELESS) else "no workflow does this"
        return f"No plan: {why}. The nearest, {nearest.title}, scores {nearest.score:.2f}."
    if chosen.plan_type == "direct":
        does = "does part of this" if chosen.undone else "does this"
        sentence = f"One workflow {does}: {chosen.nodes[0].title} scores {score}"
        if run.split and composite_score(run.parts) > run.direct_score + 0.005:
            sentence += f"; splitting the task would score {composite_score(run.parts):.2f}"
    else:
        rival = "pinned one alone" if options.edits.pinned else "best single one"
        sentence = f"{_subject(chosen)} {score}; the {rival} scores {run.direct_score:.2f}"
    left = len(chosen.undone)
    return f"{sentence}." + (f" {_count(left)} {'part is' if left == 1 else 'parts are'} left undone." if left else "")


def margin(run: Run, options: PlanOptions) -> str:
    """The nearest setting at which the kind of plan would change."""
    direct, gain = run.direct_score, composite_score(run.parts) - run.direct_score
    if run.plan_type == "none":
        best = max([direct, *(part.score for part in run.parts)])
        return f"A plan appears at a minimum match of {_down(best)} or below." if best >= HOPELESS else ""
    if options.edits.subtasks or options.edits.pinned:
        return ""
    if run.plan_type == "composite":
        edges = [f"at τ_good {_down(direct)} or below"] if reaches(direct, options.min_match) else []
        on_a_part = any(reaches(own.score or 0, options.min_match) for own in map(run.direct_on, run.parts) if own)
        if gain > TOLERANCE and (edges or on_a_part):
            edges.append(f"above ε {_down(gain)}")
        return f"Becomes direct {', or '.join(edges)}." if edges else ""
    if not run.parts:
        return f"Stays direct up to τ_good {_down(direct)}; above that, a split is tried."
    if run.split and gain > TOLERANCE:
        return f"Becomes composite at ε {_down(gain)} or below."
    return "No split does better, at any ε."


def _subject(chosen: Alternative) -> str:
    workflows, runs = len({node.workflow_id for node in chosen.nodes}), len(chosen.nodes)
    if workflows == 1:
        return (
            "One workflow, matched part by part, scores" if runs == 1 else f"{_count(runs)} runs of one workflow score"
        )
    repeats = f", in {_count(runs).lower()} runs," if runs > workflows else ""
    return f"{_count(workflows)} workflows together{repeats} score"


def _count(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def _down(value: float) -> str:
    """Rounded down, so that the sentence is true at the slider position that it names."""
    return f"{int((value + TOLERANCE) * 100) / 100:.2f}"
