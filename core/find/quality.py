"""The policy: how good a round was, and whether another is worth its cost."""

import math
from collections.abc import Sequence
from typing import Literal

from core.find.types import Claim, FindOptions, Intent, Match, Quality

JUDGED = 5
ENOUGH = 3
TOLERANCE = 0.05
Change = Literal["first search", "rewrite the answer", "loosen preferences", "search from the best results"]


def assess(results: Sequence[Match], claims: Sequence[Claim], intent: Intent) -> Quality:
    """Relevance is the top scores' mean, discounted by rank. Coverage is how much of what was asked for they have."""
    top = results[:JUDGED]
    discounts = [1 / math.log2(match.rank + 1) for match in top]
    relevance = sum(match.score * discount for match, discount in zip(top, discounts, strict=True)) / (
        sum(discounts) or 1
    )
    factuality = sum(claim.supported for claim in claims) / len(claims) if claims else 1.0
    if intent.about_named:
        coverage = len(results) / (len(intent.tools) + len(intent.unknown_names))
    else:
        covered = [any(feature in match.features for match in top) for feature in intent.features]
        coverage = (sum(covered) / len(covered) if covered else 1.0) * min(len(results) / ENOUGH, 1)
    score = factuality * (0.75 * relevance + 0.25 * coverage)
    return Quality(relevance=min(relevance, 1), factuality=factuality, coverage=coverage, score=min(score, 1))


def round_to_keep(qualities: Sequence[Quality]) -> int:
    """The last that is about as good as the best, as a later round has more evidence."""
    best = max(quality.score for quality in qualities)
    return max(at for at, quality in enumerate(qualities) if quality.score >= best - TOLERANCE)


def decide(
    quality: Quality, open_changes: Sequence[Change], cycles: int, elapsed_ms: float, options: FindOptions
) -> tuple[Change | None, str]:
    """The next round's change, or None to stop; and why. An answer with a failed claim is never good enough."""
    score, threshold = f"Quality {quality.score:.2f}", f"the threshold of {options.quality_threshold:.2f}"
    if quality.factuality == 1 and quality.score >= options.quality_threshold:
        return None, f"{score} reaches {threshold}, so the answer is accepted."
    short = "A claim failed the check" if quality.factuality < 1 else f"{score} is below {threshold}"
    if not open_changes:
        return None, f"{short}, but there is nothing left to try."
    if cycles >= options.max_cycles:
        return None, f"{short}, but the budget of {options.max_cycles} round{'s' * (options.max_cycles > 1)} is spent."
    if elapsed_ms >= options.time_budget_ms:
        return None, f"{short}, but the budget of {options.time_budget_ms:,} ms is spent."
    return open_changes[0], f"{short}, so the next round will {open_changes[0]}."
