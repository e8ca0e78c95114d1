"""The outcome in plain words."""

from core.language.costs import cost, price
from core.plan.run import Run
from core.plan.scoring import HOPELESS, composite_score, reaches, score_of, shown
from core.plan.types import Alternative, PlanOptions

NOT_ENGLISH = "The request doesn't seem to be in English, the only language that the local reasoner reads."
_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven", "Twelve")


def verdict(run: Run, chosen: Alternative, cheapest_full: Alternative | None, options: PlanOptions) -> str:
    if cheapest_full:
        return _short_of_money(run, chosen, cheapest_full, options)
    if chosen.plan_type == "none":
        return _refusal(run, options)
    said, total = _outcome(run, chosen, options), _price(chosen)
    if options.prefer == "cheapest" and chosen.pricing.total_cost_tokens is not None:
        return f"{said} At {total}, it is the cheapest that is good enough."
    if options.budget is not None:
        return f"{said} At {total}, it fits the budget of {cost(options.budget)}."
    return said


def _short_of_money(run: Run, chosen: Alternative, full: Alternative, options: PlanOptions) -> str:
    least, budget = full.pricing.total_cost_tokens, price(options.budget, full.pricing.unit)
    if least is None:
        said = f"No full plan is known to fit the budget of {budget}: a price is unknown."
    elif least > (options.budget or 0):
        said = f"No full plan fits the budget of {budget}: the cheapest costs {cost(least)}."
    else:
        said = f"A full plan fits the budget of {budget}, but scores only {full.overall_score:.2f}."
    if not chosen.nodes:
        yours = " with your pins and swaps" * bool(options.edits.pinned or options.edits.swaps)
        return said + f" It buys no part of one{yours}." * run.split
    done, spent = chosen.coverage.replace("/", " of "), cost(chosen.pricing.total_cost_tokens)
    score = shown(chosen.overall_score, options.tau)
    return f"{said} For {spent}, this one does {done} parts and scores {score}."


def _refusal(run: Run, options: PlanOptions) -> str:
    if run.dropped:
        return "No plan: your what-if leaves every part out."
    if not run.judged():
        return "No plan: no workflow passes the filters."
    if run.lost:
        able = " and ".join(dict.fromkeys(own.title for own in run.lost.values()))
        return f"No plan: {able} would do, but a ban or a filter rules that out."
    nearest = run.judged()[0]
    why = "nothing reaches the minimum match" if reaches(score_of(nearest), HOPELESS) else "no workflow does this"
    return f"No plan: {why}. The nearest, {nearest.title}, scores {shown(score_of(nearest), options.min_match)}."


def _outcome(run: Run, chosen: Alternative, options: PlanOptions) -> str:
    score = shown(chosen.overall_score, options.tau)
    if not run.parts:
        unsplit = "The model was not asked to split the task, so what it leaves undone is unknown."
        return f"One workflow is good enough: {chosen.nodes[0].title} scores {score}. {unsplit}"
    if chosen.plan_type == "direct":
        does = "does part of this" if chosen.undone else "does this"
        sentence = f"One workflow {does}: {chosen.nodes[0].title} scores {score}"
        if run.split and composite_score(run.parts) > run.direct_score + 0.005:
            sentence += f"; splitting the task would score {composite_score(run.parts):.2f}"
    else:
        rival = "pinned one alone" if options.edits.pinned else "best single one"
        sentence = f"{_subject(chosen)} {score}"
        sentence += f"; the {rival} scores {shown(run.direct_score, options.tau)}" * (run.direct is not None)
    left = len(chosen.undone)
    return f"{sentence}." + (f" {_count(left)} {'part is' if left == 1 else 'parts are'} left undone." if left else "")


def _price(plan: Alternative) -> str:
    return price(plan.pricing.total_cost_tokens, plan.pricing.unit)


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
