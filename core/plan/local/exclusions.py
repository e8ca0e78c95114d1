"""The workflows that a request rules out, or says have run, and what may stand in for one that is ruled out."""

from collections.abc import Sequence

import numpy as np

from core.plan.local.english import content_words
from core.plan.local.matching import Match
from core.plan.local.profile import Profile
from core.plan.local.request import Request
from core.plan.local.selection import SURE, Pick
from core.text import stem, words

STAND_IN = 0.9  # What is left of a probability for another workflow that gives the same result.


def ruled_out(request: Request, profiles: Sequence[Profile]) -> dict[str, str]:
    """The reason, by workflow id. A title must share a word with the passage that the request doesn't also ask for.

    An exclusion needs half its words in the title. Finished work needs two, or one and no word that is asked for.
    """
    asked = {stem(word) for phrase in request.phrases[1:] if phrase.asks for word in phrase.words}
    reasons = {}
    for passage in request.done + request.excluded:
        named, done = {stem(word) for word in content_words(passage) if word != "already"}, passage in request.done
        for profile in profiles:
            title = {stem(word) for word in profile.title} | {stem(key) for key in profile.products}
            shared = named & title
            enough = (len(shared) > 1 or not title & asked) if done else len(shared) * 2 >= len(named)
            if enough and shared - asked and "without" not in words(profile.name):
                reasons[profile.id] = (
                    f"The request says “{passage}”." if done else f"The request rules out “{passage}”."
                )
    return reasons


def without(match: Match, picks: Sequence[Pick], out: dict[str, str], excluded: bool) -> list[Pick]:
    """The picks that are left. One that was `excluded` gives way to the best other workflow with the same outputs."""
    profiles = match.found.profiles
    kept = [pick for pick in picks if profiles[pick.workflow].id not in out]
    best = int(match.share[0].argmax())  # With its name taken out of the request, it may not have been picked.
    for pick in (picks or [Pick(best, 0, SURE * float(match.share[0, best]))]) if excluded else ():
        own = profiles[pick.workflow]
        for column in np.argsort(-match.score[pick.phrase]).tolist() if own.id in out and own.outputs else ():
            other = profiles[column]
            near = match.found.plain_cosine[pick.phrase, column] >= match.found.cosines.related
            if near and other.outputs == own.outputs and other.id not in out:
                if not match.comparison.clashing[pick.phrase, column] and all(p.workflow != column for p in kept):
                    kept.append(Pick(column, pick.phrase, STAND_IN * pick.probability))
                break
    return kept
