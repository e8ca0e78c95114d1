"""What each of the local reasoner's models is fitted on. Each stage sees the picks that those before it would make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.fitting.cases import Case
from benchmarks.fitting.regression import Rows, fit_logistic, fit_network, fit_softmax
from core.plan.local.arrays import Array, Features, floats
from core.plan.local.goals import leading_family
from core.plan.local.models import Linear, Network, logistic, weigh
from core.plan.local.ordering import edge_features, in_order
from core.plan.local.profile import Profile
from core.plan.local.selection import LIKELY, Pick, Selector
from core.plan.local.suppliers import Suppliers

# Requests of several parts are few among the training suites, so the suites that have them count for more.
SUITE_WEIGHTS = {"functions": 3.0, "docforge": 3.0, "labkit": 3.0, "geodata": 1.5, "agency": 1.5}
STATE_WEIGHTS = {"bare": 0.8, "tiny": 0.5}
REFUSAL_WEIGHT = 1.6
RUNNERS_UP = (1.0, 0.3, 0.2, 0.2)  # In each round the best few workflows are learned from, the best one most.
# In a ranking these carried over badly from one catalogue to another. Selection still sees them.
NOT_IN_MATCH = ("topic_word", "title_found", "description_found", "other_object", "same_source", "reversed")
FIRST_GUESS = {"share": 4.0, "taken": -2.0}
MATCH_DECAY, SELECT_DECAY = 0.015, 1.5


@dataclass(frozen=True)
class Play:
    case: Case
    selector: Selector
    picks: list[Pick]
    belief: Array


def weight(case: Case) -> float:
    own = SUITE_WEIGHTS.get(case.suite.partition("-")[0], 1) * STATE_WEIGHTS.get(case.state, 1)
    return own * (1 if case.question["workflows"] else REFUSAL_WEIGHT)


def fit_match(cases: Sequence[Case]) -> Linear:
    """A softmax over each asking clause's workflows. Labels are by request, so any right workflow counts as a hit."""
    names = [name for name in cases[0].comparison.features if name not in NOT_IN_MATCH]
    groups = []
    for case in (case for case in cases if case.right.any()):
        table, count = np.stack([case.comparison.features[name] for name in names], axis=-1), case.right.sum()
        phrases = enumerate(case.comparison.found.phrases)
        rows = [row for row, own in phrases if own.kind == "clause" and own.asks and not own.subordinator]
        rows += [0] * int(count == 1)
        groups += [(table[row], case.right | case.allowed, weight(case) * min(1, count / len(rows))) for row in rows]
    return fit_softmax(names, groups, MATCH_DECAY)


def fit_select(cases: Sequence[Case], selectors: Sequence[Selector]) -> Network:
    """It learns from the rounds that a simpler model plays, which in turn learned from those of a first guess."""
    linear = fit_logistic(_rounds(cases[::3], selectors[::3], lambda seen: logistic(weigh(FIRST_GUESS, seen) - 2.5)))
    slopes = {name: value for name, value in linear.items() if name != "bias"}
    rows = _rounds(cases, selectors, lambda seen: logistic(weigh(slopes, seen) + linear["bias"]))
    return fit_network(rows, decay=SELECT_DECAY)


def _rounds(cases: Sequence[Case], selectors: Sequence[Selector], judge: Callable[[Features], Array]) -> Iterator[Rows]:
    for case, selector in zip(cases, selectors, strict=True):
        for round in selector.rounds(judge):
            best = np.argsort(-round.probability)[: min(len(RUNNERS_UP), np.count_nonzero(round.probability))]
            weights = weight(case) * np.array(RUNNERS_UP[: len(best)]) * ~case.allowed[best]
            yield {name: values[best] for name, values in round.features.items()}, case.right[best], weights


def played(cases: Sequence[Case], selectors: Sequence[Selector], select: Network) -> list[Play]:
    """The later stages learn from whole catalogues."""
    return [
        Play(case, selector, *selector.select(select.probability))
        for case, selector in zip(cases, selectors, strict=True)
        if case.state in ("plain", "placed", "examples")
    ]


def fit_goal(plays: Sequence[Play]) -> tuple[Linear, Linear]:
    """Whether a request is a goal, and then whether a workflow of its family is one of its steps."""
    goals, members = list[Rows](), list[Rows]()
    for play in plays:
        if family := leading_family(play.selector.match, play.picks):
            right, allowed = play.case.right[family.columns], play.case.allowed[family.columns]
            is_goal = bool(play.case.question.get("goal") and right.any())
            goals.append((family.signs, [is_goal], [1]))
            if is_goal:
                members.append((family.members, right | allowed, np.where(allowed, 0.5, 1)))
    return fit_logistic(goals, strength=1), fit_logistic(members)


def fit_supplier(plays: Sequence[Play]) -> Linear:
    """The right picks' gaps, and then those of each right supplier in turn."""
    rows = list[Rows]()
    for play in plays:
        found, question = play.selector.match.found, play.case.question
        suppliers = Suppliers(found, play.belief, play.case.searcher, play.case.adapter)
        plan: list[Profile] = [found.profiles[pick.workflow] for pick in play.picks if play.case.right[pick.workflow]]
        while gaps := list(suppliers.gaps(plan)):
            for gap in gaps:
                right = [own.id in question["workflows"] for own in gap.suppliers]
                rows.append((gap.signs, right, [own.id not in question.get("also", ()) for own in gap.suppliers]))
            if not (wanted := [own for gap in gaps for own in gap.suppliers if own.id in question["workflows"]]):
                break
            plan.append(wanted[0])
    return fit_logistic(rows, strength=1)


def fit_edge(plays: Sequence[Play]) -> Linear:
    rows = list[Rows]()
    for play in (play for play in plays if "edges" in play.case.question and play.case.state == "plain"):
        found, question = play.selector.match.found, play.case.question
        ordered = in_order(found, [pick for pick in play.picks if pick.probability >= LIKELY])
        ids = [found.profiles[pick.workflow].id for pick in ordered]
        for (a, b), signs in edge_features(found, ordered).items():
            if signs.pop("hinted") and {ids[a], ids[b]} <= set(question["workflows"]):
                columns = {name: floats([value]) for name, value in signs.items()}
                rows.append((columns, [[ids[a], ids[b]] in question["edges"]], [weight(play.case)]))
    return fit_logistic(rows)
