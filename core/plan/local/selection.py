"""Workflows are picked one at a time, each in the light of those before it, so that near twins don't both enter."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.plan.local.arrays import Array, Features, best_match, floats, lead_over_others, membership, row_max
from core.plan.local.english import CUES, is_verb
from core.plan.local.flow import Flow
from core.plan.local.matching import Match
from core.plan.local.phrases import MAX_PHRASES
from core.plan.local.scope import Scope, same_place

LIKELY = 0.4  # The default minimum match.
SURE = 0.7
CLASH = 0.05  # What is left of a probability where the place, the product or the action is another.
AT_HOME = 3.0  # On the odds of a workflow for the user's own place, beside a pick of its family.
RIVAL = 0.2  # On the odds of a second workflow for one clause, where its examples never have the two together.
USUAL_PICKS = 5  # Beside more than the fit has seen, nothing would look new.
CROWD = slice(3, 10)  # The hits that show how near any workflow comes to a text.
# A workflow is picked for the narrowest asking phrase that it matches and that no other has taken. In log-odds.
BREADTH = {"whole": 1.5, "sentence": 1.0, "clause": 0.0, "item": 0.5, "head": 0.5, "modifier": 1.0}
TAKEN = 2.0
OF_WHOLE = ("cosine", "title_missing", "description_found", "explained", "vote", "prototype_gain", "refusal_vote")


@dataclass(frozen=True)
class Pick:
    """A workflow and the phrase that it is picked for, by their places in `Candidates`.

    `implied` says why a workflow that the request doesn't name is needed.
    """

    workflow: int
    phrase: int
    probability: float
    implied: str = ""


@dataclass(frozen=True)
class Round:
    """For every workflow: its case for being picked next, the phrase that it would be picked for, and its chance."""

    features: Features
    phrases: NDArray[np.intp]
    probability: Array

    @property
    def best(self) -> Pick:
        workflow = int(self.probability.argmax())
        return Pick(workflow, int(self.phrases[workflow]), float(self.probability[workflow]))


def _taught_apart(features: Features) -> Array:
    return floats(features["clause_taken"] * (features["examples"] > 1) * (features["with_chosen_in_example"] == 0))


class Selector:
    def __init__(self, match: Match) -> None:
        self.match, found = match, match.found
        phrases, self._found = found.phrases, found
        start, end = np.array([p.start for p in phrases]), np.array([p.end for p in phrases])
        shared = np.minimum(end[:, None], end) - np.maximum(start[:, None], start)
        self.overlap = floats(np.maximum(shared, 0) / np.maximum(end - start, 1)[:, None])
        breadth = floats([BREADTH[p.kind] + (not p.asks) + bool(p.subordinator) / 2 for p in phrases])
        self._suits = match.score / 2 + match.log_share - breadth[:, None]
        self._sentence, self._clause = np.array([p.sentence for p in phrases]), np.array([p.clause for p in phrases])
        self._asking = floats([p.kind == "clause" and p.asks for p in phrases])
        self._main = self._asking * floats([not p.subordinator for p in phrases])
        self._title_match = best_match(found.alike, found.title)
        self._word_weights = found.holds.T * found.word_weight[:, None]
        # "I live in Leeds" calls for the workflow for Leeds, as "a ticket to Leeds" does not.
        homes = [Scope.of(p.searched) for p in phrases if p.kind == "clause" and not p.asks]
        self._at_home = floats([any(same_place(p.scope, home) for home in homes) for p in found.profiles])
        families = membership(sorted({p.family for p in found.profiles} - {""}), [[p.family] for p in found.profiles])
        self._same_family = families.T @ families
        self._changes = floats([p.is_call and not p.only_reads for p in found.profiles])
        self._flow, self._everyone = Flow(found), np.arange(len(found.profiles))
        self._of_request, by_phrase = self._request_features(), self._phrase_features()
        self._names = list(by_phrase)
        self._by_phrase = np.stack([np.broadcast_to(own, match.score.shape) for own in by_phrase.values()])

    def select(self, judge: Callable[[Features], Array]) -> tuple[list[Pick], Array]:
        """The picks, and every workflow's probability of belonging in the plan beside them."""
        *made, last = self.rounds(judge)
        picks, belief = [round.best for round in made], last.probability
        belief[[pick.workflow for pick in picks]] = [pick.probability for pick in picks]
        return picks, belief

    def rounds(self, judge: Callable[[Features], Array], least: float = LIKELY) -> Iterator[Round]:
        """Each round's best is picked, except the last one's, which is under `least`."""
        picks: list[Pick] = []
        free = floats(self.match.leader == self._everyone)
        while True:
            features, phrases = self.features(picks)
            clashing = self.match.comparison.clashing[phrases, self._everyone]
            chance, odds = judge(features), AT_HOME ** features["home_place"] * RIVAL ** _taught_apart(features)
            chance = chance * odds / (chance * odds + 1 - chance)
            yield (round := Round(features, phrases, chance * free * (1 - (1 - CLASH) * clashing)))
            if round.best.probability < least or len(picks) == MAX_PHRASES:
                return
            picks.append(round.best)
            free[self._editions(round.best.workflow)] = 0

    def features(self, picks: Sequence[Pick]) -> tuple[Features, NDArray[np.intp]]:
        """For every workflow, given the picks; and the phrase that each would be picked for."""
        chosen, theirs = [pick.workflow for pick in picks], [pick.phrase for pick in picks]
        taken = row_max(self.overlap[:, [phrase for phrase in theirs if phrase]])
        phrases = (self._suits - TAKEN * taken[:, None]).argmax(axis=0)
        features = self._of_request | dict(zip(self._names, self._by_phrase[:, phrases, self._everyone], strict=True))
        features |= self._flow.features(self._clause[phrases], chosen, self._clause[theirs])
        features |= self._novelty(chosen[:USUAL_PICKS], phrases)
        rest = self.match.share.copy()
        rest[:, chosen] = 0
        left = rest.sum(axis=1)
        open_clauses = self._main * (self._clause[:, None] != self._clause[theirs]).all(axis=1)
        twin, labels = row_max(self._found.between[:, chosen]), self._found.neighbours.labels
        strength = self.match.score[theirs, chosen]
        together = row_max(labels[:, chosen]) * self._found.neighbours.cosine[0]
        return features | {
            "first": np.full(len(phrases), not picks, np.float32),
            "taken": taken[phrases],
            "clause_taken": floats((self._clause[phrases, None] == self._clause[theirs]).any(axis=1)),
            "weaker": np.clip(strength.mean() - features["score"], -3, 6) if picks else np.zeros_like(twin),
            "chosen_explain": row_max(self.match.comparison.features["explained"][:, chosen])[phrases],
            "chosen_cosine": row_max(self._found.cosine[:, chosen])[phrases],
            "sentence_taken": floats((self._sentence[phrases, None] == self._sentence[theirs]).any(axis=1)),
            "share_taken": 1 - left[phrases],
            "open_clause_share": (open_clauses / np.maximum(left, 1e-6)) @ rest,
            "twin": twin,
            "twin_taken": twin * taken[phrases],
            "new_place": self._of_request["placed"] * (1 - row_max(self._same_place(chosen))),
            "home_place": self._at_home * (not self._at_home[chosen].any()) * row_max(self._same_family[:, chosen]),
            "first_change": self._changes * (not self._changes[chosen].any()) * bool(picks) * features["order"],
            "with_chosen_in_example": best_match(together[None], labels)[0],
        }, phrases

    def phrase_for(self, workflow: int, picks: Sequence[Pick]) -> int:
        """The phrase that the workflow would be picked for, after these picks."""
        taken = row_max(self.overlap[:, [pick.phrase for pick in picks if pick.phrase]])
        return int((self._suits[:, workflow] - TAKEN * taken).argmax())

    def narrowed(self, pick: Pick) -> int:
        """The pick's phrase or, if that holds several clauses, the one of them that suits the workflow best."""
        inside = np.flatnonzero(self._asking * (self.overlap[:, pick.phrase] > 0.5))
        if pick.workflow < 0 or len(inside) < 2:
            return pick.phrase
        return int(inside[self.match.score[inside, pick.workflow].argmax()])

    def _editions(self, workflow: int) -> list[int]:
        """The workflow, and its editions for years that the request doesn't name."""
        own, asked = self._found.profiles[workflow], self._found.scopes[0].years
        return [
            column
            for column, other in enumerate(self._found.profiles)
            if other is own or (other.title == own.title and other.scope.years - asked and own.scope.years)
        ]

    def _same_place(self, chosen: list[int]) -> Array:
        places = [[place.name for place in p.scope.places] for p in self._found.profiles]
        table = membership(sorted({name for own in places for name in own}), places)
        return table.T @ table[:, chosen]

    def _request_features(self) -> Features:
        found, share, alone = self._found, self.match.share, self.match.comparison.features
        ones = np.ones(len(found.profiles), np.float32)
        return {f"whole_{name}": alone[name][0] for name in OF_WHOLE} | {
            "clauses": ones * np.log1p(self._asking.sum()),
            "whole_share": share[0],
            "explicable": ones * row_max(found.explained).mean(),
            "best_share": share.max(axis=0),
            "clause_shares": np.minimum(self._asking @ share, 2),
            "placed": floats([bool(p.scope.places) for p in found.profiles]) * share.max(axis=0),
        }

    def _phrase_features(self) -> Features:
        found, match, alone = self._found, self.match, self.match.comparison.features
        padding = np.full((len(found.phrases), CROWD.stop), found.cosines.unrelated_texts, np.float32)
        crowd = np.hstack([np.sort(found.cosine)[:, ::-1], padding])[:, CROWD].mean(axis=1, keepdims=True)
        after_verb = found.holds * (np.arange(len(found.words)) != found.first_word[:, None])
        foreign_object = (1 - best_match(found.explained.T, after_verb.T).T) * row_max(after_verb)[:, None]
        return alone | {
            "verb_alone": floats(alone["verb_explained"] * foreign_object * alone["title_missing"]),
            "score": match.score,
            "share": match.share,
            "other_job_near": row_max(alone["other_job"] * found.cosine)[:, None],
            "log_share": np.maximum(match.log_share, -8),
            "score_lead": np.clip(lead_over_others(match.score, match.score.min() - 6), -4, 6),
            "crowd": crowd,
            "vague": found.vague_phrase[:, None],
            "words": np.log1p(found.holds.sum(axis=1, keepdims=True)),
            "asks": floats([[p.asks] for p in found.phrases]),
            "inner": floats([[p.kind in ("modifier", "head")] for p in found.phrases]),
            "item": floats([[p.kind == "item"] for p in found.phrases]),
            "wide": floats([[p.kind in ("whole", "sentence")] for p in found.phrases]) * (self._asking.sum() > 1),
            "order": floats([[is_verb(p.text.partition(" ")[0].lower())] for p in found.phrases]),
            "led_in": floats(
                [[bool(CUES["sequence"].search(p.lead) or CUES["addition"].search(p.lead))] for p in found.phrases]
            ),
            "introduces": floats((self._sentence == 0) & self._first_comes_later())[:, None],
            "opening": floats((self._clause == 0) & (self._asking.sum() > 2))[:, None],
        }

    def _first_comes_later(self) -> bool:
        """Whether the first sentence only introduces the requests: "Help me with my move. First, ..."."""
        second = next((p for p in self._found.phrases if p.sentence == 1 and p.asks), None)
        return second is not None and not (CUES["sequence"].search(second.lead) or CUES["addition"].search(second.lead))

    def _novelty(self, chosen: list[int], phrases: NDArray[np.intp]) -> Features:
        """What each workflow matches in its phrase that the chosen ones don't."""
        weights, explained = self._word_weights[:, phrases], self._found.explained
        words, title = (
            np.maximum(table - row_max(table[:, chosen])[:, None], 0) * weights
            for table in (explained, self._title_match)
        )
        cosine, twins = self._found.plain_cosine, self._found.between[chosen]
        if chosen:  # The cosine that is left once the chosen workflows' directions are projected out.
            cosine = cosine - cosine[:, chosen] @ np.linalg.solve(twins[:, chosen] + 1e-4 * np.eye(len(chosen)), twins)
        return {
            "novel_words": np.log1p(words.sum(axis=0)),
            "novel_word": words.max(axis=0),
            "novel_title": np.log1p(title.sum(axis=0)),
            "novel_cosine": floats(cosine[phrases, self._everyone]),
        }
