"""A step that lacks an id or a document gains the step that supplies it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.plan.local.arrays import Array, Features, floats
from core.plan.local.candidates import Candidates
from core.plan.local.literals import arguments
from core.plan.local.models import Adapter, Linear, logistic, weigh
from core.plan.local.profile import Profile
from core.plan.local.scope import place_or_year_clash, proper_names
from core.plan.local.selection import LIKELY
from core.retrieval.searcher import Searcher
from core.store.filters import Filter
from core.text import stem, terms

MAX_ADDED = 4
MAX_SUPPLIERS, MAX_ID_SUPPLIERS = 3, 60  # An output of more workflows than this is a type, such as "text".
_ID = re.compile(r"(.*) (?:ids?|uris?|uuid|key)")
_ID_GIVEN = re.compile(r"\b(?:ids?|identifier|uri)\b|#\w|\b(?=\w*\d)(?=\w*[a-z])\w{5,}|\b[a-z]+-\d+|\b\d{5,}", re.I)


@dataclass(frozen=True)
class Gap:
    """An input that nothing in the plan gives, the workflows that could, and the signs for each of them."""

    name: str
    needed_by: Profile
    suppliers: list[Profile]
    signs: Features


@dataclass(frozen=True)
class Supply:
    workflow: Profile
    name: str
    needed_by: Profile
    probability: float


class Suppliers:
    """`belief` is each candidate's probability of being in the plan for the request's own words."""

    def __init__(self, found: Candidates, belief: Array, searcher: Searcher, adapter: Adapter) -> None:
        self._found, self._searcher, self._adapter = found, searcher, adapter
        self._belief = {profile.id: p for profile, p in zip(found.profiles, belief.tolist(), strict=True)}
        self._text = found.phrases[0].text
        self._said = set(terms(self._text))

    def add(self, plan: dict[str, tuple[Profile, float]], weights: Linear, barred: Sequence[str]) -> list[Supply]:
        """`plan` has each chosen workflow with its probability. A supplier's own gaps are filled in turn."""
        plan, added = dict(plan), list[Supply]()
        while len(added) < MAX_ADDED:
            offers = [
                Supply(supplier, gap.name, gap.needed_by, min(chance, plan[gap.needed_by.id][1]))
                for gap in self.gaps([profile for profile, _ in plan.values()])
                for supplier, chance in zip(gap.suppliers, logistic(weigh(weights, gap.signs)).tolist(), strict=True)
                if supplier.id not in barred
            ]
            if (
                best := max(offers, key=lambda offer: offer.probability, default=None)
            ) is None or best.probability < LIKELY:
                break
            added.append(best)
            plan[best.workflow.id] = best.workflow, best.probability
        return added

    def gaps(self, plan: Sequence[Profile]) -> Iterator[Gap]:
        made, chosen = {name for own in plan for name in _makes(own)}, {own.id for own in plan}
        for needy in plan:
            for name in (name for name in needy.inputs if name not in made and not self._is_given(name)):
                able = [own for own in self._suppliers(name) if own.id not in chosen]
                if able := [own for own in able if not place_or_year_clash(own.scope, self._found.scopes[0])]:
                    yield Gap(name, needy, able, self._signs(name, able, made, {n for own in plan for n in own.inputs}))

    def _is_given(self, name: str) -> bool:
        """People name things, and have their documents. An id is given only where the request shows one."""
        thing = _ID.fullmatch(name)
        numbered = thing and re.search(rf"\b{re.escape(thing[1].split()[-1])}s? (?:number |no\. )?\d", self._text, re.I)
        return bool(thing and (numbered or _ID_GIVEN.search(self._text)))

    def _suppliers(self, name: str) -> list[Profile]:
        """A step that nobody asked for may fetch an id, but not change anything to get one."""

        def find() -> list[Profile]:
            ids, is_id = self._searcher.index.ids([Filter("outputs", frozenset([name]))]), _ID.fullmatch(name)
            if len(ids) > (MAX_ID_SUPPLIERS if is_id else MAX_SUPPLIERS):
                return []
            able = [own for own in self._searcher.records(ids, Profile.from_document) if name in _makes(own)]
            return [own for own in able if own.only_reads or not (is_id or own.is_call)]

        return self._searcher.remember("suppliers", name, find, records_only=True)[0]

    def _signs(self, name: str, able: Sequence[Profile], made: set[str], taken: set[str]) -> Features:
        is_id, (request,) = bool(_ID.fullmatch(name)), self._searcher.embed([self._found.phrases[0].searched])
        cosine = self._adapter.workflows(floats([own.vector for own in able])) @ self._adapter.requests(request)
        named = bool(proper_names(self._text) or arguments(self._text))
        ids = [[need for need in own.inputs if _ID.fullmatch(need)] for own in able]
        takes_text = floats([len(own.inputs) > len(needs) for own, needs in zip(able, ids, strict=True)])
        titled = floats([sum(stem(word) in self._said for word in own.title) / max(len(own.title), 1) for own in able])
        belief = floats([self._belief.get(own.id, 0) for own in able])
        signs = {
            "bias": np.ones(len(able)),
            "cosine": cosine,
            "behind": cosine - cosine.max(),
            "belief": np.sqrt(belief),
            "title_found": titled,
            "bridges": [bool(made.intersection(own.inputs) - taken) for own in able],
            "input_named": [any(self._said.issuperset(terms(need)) for need in own.inputs) for own in able],
        }
        of_ids = {
            "id": np.ones(len(able)),
            "id_rivals": np.full(len(able), np.log(len(able))),
            "id_behind": cosine - cosine.max(),
            "id_main_output": [name == _makes(own)[0] for own in able],
            "id_search": takes_text,
            "id_search_for_name": takes_text * named,
            "id_of_own": [not own.inputs and bool({"my", "me", "i"} & self._found.scopes[0].words) for own in able],
            "id_lacks_id": [len(set(needs) - made) for needs in ids],
        }
        return {k: floats(v) for k, v in signs.items()} | {k: floats(v) * is_id for k, v in of_ids.items()}


def _makes(workflow: Profile) -> list[str]:
    """An operation that returns the id that it was given has not supplied it."""
    return [name for name in workflow.outputs if name not in workflow.inputs]
