"""Workflows are chosen one at a time, each in the light of those before it, so that near twins don't both enter.

Then each is reviewed in the light of all the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.plan.local.clauses import MAX_STRETCHES
from core.plan.local.features import fit_features
from core.plan.local.flow import Flow
from core.plan.local.scene import Scene
from core.plan.local.tables import Array, Features, best_match, floats, lead_over_others, membership, row_max
from core.plan.local.weights import Linear, logistic, weigh

UNLIKELY = 0.1
LIKELY = 0.4  # The default minimum match.
# A workflow is tied to the narrowest asking stretch that it fits and that no other has taken. In units of log odds.
BREADTH = {"whole": 1.5, "sentence": 1.0, "clause": 0.0, "item": 0.5, "head": 0.5, "modifier": 1.0}
TAKEN = 2.0
AT_HOME = (
    "title_found title_missing title_cosine description_found explained verb_explained word_pairs same_source "
    "topic_word topic_lead reversed conflict name_absent"
)
IN_WHOLE = "title_missing description_found description_mass labels_found explained"


@dataclass(frozen=True)
class Pick:
    workflow: int
    stretch: int
    probability: float


@dataclass(frozen=True)
class Round:
    """Every workflow's case for being picked next, and the stretch (its home) that it would be picked for."""

    features: Features
    homes: NDArray[np.intp]
    probability: Array

    @property
    def best(self) -> Pick:
        workflow = int(self.probability.argmax())
        return Pick(workflow, int(self.homes[workflow]), float(self.probability[workflow]))


class Picker:
    """`fit` and `share` are stretches × workflows: a score, and its softmax over the workflows."""

    def __init__(self, scene: Scene, fit_weights: Linear, alone: Features | None = None) -> None:
        self.scene = scene
        self.alone = alone or fit_features(scene)
        self.fit = weigh(fit_weights, self.alone)
        log_share = self.fit - np.logaddexp.reduce(self.fit, axis=1, keepdims=True)
        self.share = np.exp(log_share)
        parts = scene.stretches
        start, end = np.array([p.start for p in parts]), np.array([p.end for p in parts])
        shared = np.minimum(end[:, None], end) - np.maximum(start[:, None], start)
        self.overlap = floats(np.maximum(shared, 0) / np.maximum(end - start, 1)[:, None])
        breadth = floats([BREADTH[p.kind] + (not p.asks) + bool(p.subordinator) / 2 for p in parts])
        self._homeliness = self.fit / 2 + log_share - breadth[:, None]
        self._sentence, self._clause = np.array([p.sentence for p in parts]), np.array([p.clause for p in parts])
        asking = floats([p.kind == "clause" and p.asks for p in parts])
        self._main = asking * floats([not p.subordinator for p in parts])
        self._title_match = best_match(scene.alike, scene.title)
        self._word_weights = scene.holds.T * scene.word_weight[:, None]
        self._twins = scene.workflow_vectors @ scene.workflow_vectors.T
        self._flow = Flow(scene)
        self._places = membership(sorted(scene.settings[0].places), [p.setting.places for p in scene.profiles]).T
        self._place_fits = row_max(self._places) * row_max(self.share.T)
        self._everyone = np.arange(len(scene.profiles))
        self._fixed = self._request_features(asking)
        self._at_home = self._stretch_features(log_share, asking)
        self._at_home_table = np.stack([np.broadcast_to(own, self.fit.shape) for own in self._at_home.values()])

    def rounds(self, weights: Linear) -> Iterator[Round]:
        """Each round's best is picked, except the last one's."""
        picks: list[Pick] = []
        while True:
            features, homes = self.features(picks)
            probability = logistic(weigh(weights, features))
            probability[[other for pick in picks for other in self._editions(pick.workflow)]] = 0
            yield (round := Round(features, homes, probability))
            if round.best.probability < UNLIKELY or len(picks) == MAX_STRETCHES:
                return
            picks.append(round.best)

    def _editions(self, workflow: int) -> list[int]:
        """The workflow, and its editions for years that the request doesn't name."""
        own, asked = self.scene.profiles[workflow], self.scene.settings[0].years
        return [
            column
            for column, other in enumerate(self.scene.profiles)
            if other is own or (other.title == own.title and other.setting.years - asked and own.setting.years)
        ]

    def review_features(self, picks: Sequence[Pick]) -> Features:
        rows = []
        for pick in picks:
            features, _ = self.features([p for p in picks if p is not pick and p.probability >= LIKELY])
            odds = np.log(pick.probability / (1 - pick.probability + 1e-6))
            rows.append({name: values[pick.workflow] for name, values in features.items()} | {"odds": odds})
        return {name: floats([row[name] for row in rows]) for name in rows[0]}

    def reviewed(self, picks: Sequence[Pick], weights: Linear) -> list[Pick]:
        if not picks:
            return []
        probability = logistic(weigh(weights, self.review_features(picks))).tolist()
        return [replace(pick, probability=p) for pick, p in zip(picks, probability, strict=True)]

    def features(self, picks: Sequence[Pick]) -> tuple[Features, NDArray[np.intp]]:
        """For every workflow, given the picks; and each one's home."""
        chosen, their_homes = [pick.workflow for pick in picks], [pick.stretch for pick in picks]
        taken = row_max(self.overlap[:, [home for home in their_homes if home]])
        homes = (self._homeliness - TAKEN * taken[:, None]).argmax(axis=0)
        features = self._fixed | dict(zip(self._at_home, self._at_home_table[:, homes, self._everyone], strict=True))
        features |= self._flow.features(self._clause[homes], chosen, self._clause[their_homes])
        features |= self._novelty(chosen, homes)
        rest = self.share.copy()
        rest[:, chosen] = 0
        left = rest.sum(axis=1)
        free = self._main * (self._clause[:, None] != self._clause[their_homes]).all(axis=1)
        twin, first = row_max(self._twins[:, chosen]), self._fixed["bias"] * (not picks)
        return features | {
            "first": first,
            "first_share": first * features["share"],
            "first_novel_word": first * features["novel_word"],
            "taken": taken[homes],
            "sentence_taken": floats((self._sentence[homes, None] == self._sentence[their_homes]).any(axis=1)),
            "share_taken": 1 - left[homes],
            "free_clause_share": (free / np.maximum(left, 1e-6)) @ rest,
            "twin": twin,
            "new_place": self._place_fits * (1 - row_max(self._places @ self._places[chosen].T)),
            "twin_taken": twin * taken[homes],
        }, homes

    def _request_features(self, asking: Array) -> Features:
        scene, ones = self.scene, np.ones(len(self.scene.profiles), np.float32)
        return {f"whole_{name}": self.alone[name][0] for name in IN_WHOLE.split()} | {
            "bias": ones,
            "clauses": ones * np.log1p(asking.sum()),
            "whole_share": self.share[0],
            "whole_above_crowd": self.alone["cosine"][0] - scene.crowd[0],
            "whole_title_complete": floats(self.alone["title_missing"][0] < 0.15),
            "explicable": ones * row_max(scene.explained).mean(),
            "whole_labelled": np.minimum(self.alone["labels_mass"][0], 0.7),  # About one word: more adds nothing.
            "best_share": self.share.max(axis=0),
            "mean_share": self.share.mean(axis=0),
            "clause_shares": np.minimum(asking @ self.share, 2),
        }

    def _stretch_features(self, log_share: Array, asking: Array) -> Features:
        scene = self.scene
        after_verb = scene.holds * (np.arange(len(scene.words)) != scene.first_word[:, None])
        foreign_object = (1 - best_match(scene.explained.T, after_verb.T).T) * row_max(after_verb)[:, None]
        return {name: self.alone[name] for name in AT_HOME.split()} | {
            "verb_alone": floats(self.alone["verb_explained"] * foreign_object * self.alone["title_missing"]),
            "share": self.share,
            "log_share": log_share,
            "fit_lead": np.clip(lead_over_others(self.fit, 0), -4, 6),
            "crowd": scene.crowd[:, None],
            "vague": (scene.vectors @ scene.vague)[:, None],
            "words": np.log1p(scene.holds.sum(axis=1, keepdims=True)),
            "opening": floats((self._clause == 0) & (asking.sum() > 2))[:, None],
        }

    def _novelty(self, chosen: list[int], homes: NDArray[np.intp]) -> Features:
        """What each workflow matches at its home that the chosen ones don't."""
        weights, explained = self._word_weights[:, homes], self.scene.explained
        words, title = (
            np.maximum(table - row_max(table[:, chosen])[:, None], 0) * weights
            for table in (explained, self._title_match)
        )
        cosine, twins = self.alone["cosine"], self._twins[chosen]
        if chosen:  # The cosine that is left once the chosen workflows' directions are projected out.
            cosine = cosine - cosine[:, chosen] @ np.linalg.solve(twins[:, chosen] + 1e-4 * np.eye(len(chosen)), twins)
        return {
            "novel_words": np.log1p(words.sum(axis=0)),
            "novel_word": words.max(axis=0),
            "plan_explained": np.maximum(explained, row_max(explained[:, chosen])[:, None]).mean(axis=0),
            "novel_title": np.log1p(title.sum(axis=0)),
            "novel_cosine": floats(cosine[homes, self._everyone]),
        }
