"""A goal, such as "hire an engineer", names no workflow. It stands for several of one family."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.plan.local.arrays import Array, Features, floats, lead_over_others, membership, row_max
from core.plan.local.english import CUES, content_words, is_verb
from core.plan.local.matching import Match
from core.plan.local.models import Linear, logistic, weigh
from core.plan.local.scope import same_place
from core.plan.local.selection import LIKELY, SURE, Pick
from core.text import stem

MAX_STEPS = 6
LEAST_SHARE = 0.2  # With less, the request is for a workflow that clashes with it, or for another family.


@dataclass(frozen=True)
class Family:
    """The family that wins most of a request: its workflows' columns, and the signs that the request is a goal.

    `members` has, for each of them, the signs that it is one of the goal's steps.
    """

    columns: list[int]
    signs: Features
    members: Features


def leading_family(match: Match, picks: Sequence[Pick]) -> Family | None:
    """None for a request of several parts, which names its own steps."""
    found, alone = match.found, match.comparison.features
    clauses = [phrase for phrase in found.phrases if phrase.kind in ("clause", "item") and phrase.asks]
    names = sorted({profile.family for profile in found.profiles if profile.family})
    if not names or len(clauses) > 2 or len({pick.phrase for pick in picks if pick.phrase}) > 1:
        return None
    share = match.share[0] * (1 - match.comparison.clashing[0])
    families = membership(names, [[profile.family] for profile in found.profiles])
    opening = clauses[0].text.partition(" ")[0].lower() if clauses else ""
    stems = [{stem(word) for word in content_words(name)} for name in names]
    ordered = floats([stem(opening) in own for own in stems])  # "Hire" names hiring, whoever is to be hired.
    best = int((families @ share + ordered / 2).argmax())
    inside = families[best] * (1 - match.comparison.clashing[0])
    columns = np.flatnonzero(inside * (match.leader == np.arange(len(inside)))).tolist()
    if len(columns) < 3 or share[columns].sum() < LEAST_SHARE:
        return None
    cosine, own = found.cosine[0], [found.profiles[column] for column in columns]
    top, picked = columns[int(share[columns].argmax())], np.zeros_like(share)
    picked[[pick.workflow for pick in picks]] = [pick.probability for pick in picks]
    if found.profiles[top].scope.places and picked[top] >= SURE:  # It is made for this very request.
        return None
    feeds = floats([[a is not b and bool(set(a.outputs) & set(b.inputs)) for b in own] for a in own])
    links, third = np.maximum(feeds, feeds.T), np.sort(cosine[columns])[-3]
    signs = {
        "bias": 1,
        "family_share": share[columns].sum(),
        "top_share": share[top],
        "top_picked": picked[columns].max(),
        "top_title_found": alone["title_found"][0, top],
        "third_cosine": third,
        "third_behind": cosine[columns].max() - third,
        "third_ahead": third - (cosine * (1 - inside)).max(),
        "family_named": bool(stems[best] & set(map(stem, found.words))),
        "family_ordered": ordered[best],
        "step_ordered": alone["order_in_title"][0, columns].max(),
        "step_verb": alone["verb_in_title"][0, columns].max(),
        "whole_job": bool(CUES["whole_job"].search(found.phrases[0].text)),
        "background": any(phrase.kind == "clause" and not phrase.asks for phrase in found.phrases),
        "order": is_verb(opening),
        "words": np.log1p(len(found.words)),
        "top_example": alone["nearest_example"][0, top],
    }
    members = {
        "bias": np.ones(len(columns)),
        "cosine": cosine[columns],
        "behind": lead_over_others(cosine[None, columns], 0)[0],
        "links": np.minimum(links.sum(axis=1), 3),
        "linked_to_top": links[columns.index(top)],
        "linked_share": links @ share[columns] / share[columns].sum(),
        "name_absent": np.minimum(alone["name_absent"][0, columns], 1),
        "better_twin": row_max(_twins(match, columns) * (cosine[columns] > cosine[columns, None])),
    }
    return Family(columns, {k: floats([v]) for k, v in signs.items()}, {k: floats(v) for k, v in members.items()})


def with_steps(match: Match, picks: Sequence[Pick], goal: Linear, member: Linear, out: Collection[str]) -> list[Pick]:
    """The picks and, if the request is a goal, its steps. `out` are the ids of workflows that it rules out.

    A pick that is less likely than the goal was a guess at one of its steps, and gives way to them.
    """
    if (family := leading_family(match, picks)) is None:
        return list(picks)
    is_goal, asked = logistic(weigh(goal, family.signs)), picks
    chance = is_goal * logistic(weigh(member, family.members))
    picks = [pick for pick in picks if pick.probability >= min(is_goal[0], SURE) or pick.workflow in family.columns]
    chosen = {pick.workflow for pick in picks} | {at for at, own in enumerate(match.found.profiles) if own.id in out}
    why = f"A step towards the goal “{match.found.phrases[0].text}”."
    twins, steps = _twins(match, family.columns), list[Pick]()
    taken = [at for at, column in enumerate(family.columns) if any(pick.workflow == column for pick in picks)]
    for at in np.argsort(-chance, kind="stable").tolist():
        column, own = family.columns[at], match.found.profiles[family.columns[at]]
        elsewhere = own.scope.places and not same_place(own.scope, match.found.scopes[0])
        if chance[at] >= LIKELY and column not in chosen and not elsewhere and not twins[at, taken].any():
            steps.append(Pick(column, 0, float(chance[at]), why))
            taken.append(at)
    steps = steps[: max(MAX_STEPS - len(picks), 0)]
    return [*picks, *steps] if steps and len(steps) + len(picks) > 1 else list(asked)


def _twins(match: Match, columns: list[int]) -> Array:
    """Those that give the same result are other ways to do one step."""
    own = [match.found.profiles[column] for column in columns]
    same = floats([[a.title == b.title or (bool(a.outputs) and a.outputs == b.outputs) for b in own] for a in own])
    return np.maximum(same, floats(match.found.between[np.ix_(columns, columns)] >= match.found.cosines.same_task))
