"""Each phrase's scores for the workflows, and the share of the phrase that each workflow wins."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.plan.local.arrays import Array, Features, floats
from core.plan.local.candidates import Candidates
from core.plan.local.clashes import (
    Clashes,
    as_table,
    job_clashes,
    left_over_clashes,
    place_alone,
    place_clashes,
    state_clashes,
)
from core.plan.local.features import match_features
from core.plan.local.models import Linear, weigh

OUT_OF_THE_RUNNING = 20.0  # In log-odds.
# Beyond their fitted weights, as the training suites have few such rivals and these have most of a request's words.
PENALTIES = {"other_job": -4.0, "other_product": -1.5}


@dataclass(frozen=True)
class Comparison:
    """What is known of each phrase and workflow before any weight is applied."""

    found: Candidates
    features: Features
    clashes: Clashes
    clashing: Array
    unasked: Array  # 1 where a workflow would act on a mere question. It wins no share.

    @classmethod
    def of(cls, found: Candidates) -> "Comparison":
        features, jobs, states = match_features(found), job_clashes(found), state_clashes(found)
        places = place_alone(found, features) | place_clashes(found, features["title_missing"])
        clashes = left_over_clashes(found, jobs) | places | jobs | states
        # A workflow for another place keeps its share of a phrase, so that no unrelated one inherits it.
        features |= {"other_job": as_table(jobs, found)}
        return cls(found, features, clashes, as_table(clashes, found), as_table(states, found))


@dataclass(frozen=True)
class Match:
    """`score` and `share`, its softmax over the workflows, are phrases × workflows.

    `leader` gives for each workflow the best of those that are equivalent to it. The others win no share.
    """

    comparison: Comparison
    score: Array
    log_share: Array
    share: Array
    leader: NDArray[np.intp]

    @classmethod
    def of(cls, comparison: Comparison, weights: Linear) -> "Match":
        score = weigh(weights, comparison.features) + weigh(PENALTIES, comparison.features)
        leader = np.where(_equivalent(comparison), score.max(axis=0).round(4), -np.inf).argmax(axis=1)
        score = floats(score - OUT_OF_THE_RUNNING * np.maximum(leader != np.arange(len(leader)), comparison.unasked))
        log_share = score - np.logaddexp.reduce(score, axis=1, keepdims=True)
        return cls(comparison, score, log_share, np.exp(log_share), leader)

    @property
    def found(self) -> Candidates:
        return self.comparison.found


def _equivalent(comparison: Comparison) -> NDArray[np.bool_]:
    """Workflows × workflows: those that say the same, and that nothing in the request or the examples tells apart."""
    found = comparison.found
    same = np.eye(len(found.profiles), dtype=bool)
    for a, b in np.argwhere(np.triu(found.between >= found.cosines.twin, 1)).tolist():
        first, second = found.profiles[a], found.profiles[b]
        reworded = found.between[a, b] >= found.cosines.equivalent
        same_job = first.summary == second.summary or (reworded and first.job == second.job)
        same[a, b] = same[b, a] = (
            same_job and first.ties == second.ties and (found.neighbours.labels[:, [a, b]].sum(axis=0) > 0).sum() < 2
        )
    return same
