"""Labelled requests, each compared with a catalogue in the states in which users have one."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.fitting.wordy import can_be_ordered, wordy_request
from benchmarks.labelled import Question, Suite
from core.calibration import Cosines
from core.engine import Engine
from core.language.places import places_in
from core.plan.local.candidates import compare, retrieve
from core.plan.local.matching import Comparison
from core.plan.local.models import Adapter
from core.plan.local.profile import Profile
from core.plan.local.request import known_words, read_request
from core.records.example import Example
from core.records.workflow import Workflow
from core.retrieval.examples import Examples
from core.retrieval.indexing import Update, apply_update
from core.retrieval.searcher import Searcher


@dataclass(frozen=True)
class Case:
    """`right` marks the candidates that must be in the plan, and `allowed` those that may be."""

    suite: str
    state: str
    question: Question
    comparison: Comparison
    searcher: Searcher
    adapter: Adapter
    right: NDArray[np.bool_]
    allowed: NDArray[np.bool_]


def pooled(engine: Engine, suites: Sequence[Suite]) -> Suite:
    """A collection of every suite's workflows, each id under its suite's name."""
    space = engine.workspace
    records = [own | {"workflow_id": f"{suite.name}/{own['workflow_id']}"} for suite in suites for own in suite.records]
    documents = [Workflow(**own).document() for own in records]
    apply_update(space.store, space.embedder, "pooled", "workflows", lambda _: Update(documents))
    return Suite(Path("pooled"))


class Cases:
    def __init__(self, engine: Engine, suite: Suite, adapter: Adapter, cosines: Cosines) -> None:
        self._engine, self._suite, self._adapter, self._cosines = engine, suite, adapter, cosines
        self._searcher = engine.workspace.context("workflows", suite.name).searcher
        self._chance = random.Random(suite.name)

    def all(self) -> Iterator[Case]:
        """As written; without tags; with all or some of the examples; tiny; and tiny without the right workflows."""
        suite, chance, ids = self._suite, self._chance, self._searcher.index.ids()
        questions, bare = suite.questions, self._bare()
        for question in questions + suite.examples[::2]:
            yield self.case("plain", question)
        for question in questions[::2] if bare else ():
            yield self.case("bare", question, searcher=bare)
        yield from (self.case("placed", question) for question in self._with_places(questions))
        halves = [(questions[::2], questions[1::2]), (questions[1::2], questions[::2])]
        for asked, taught in [(questions, suite.examples)] if suite.examples else halves:
            covered = set(chance.sample(ids, len(ids) // 2))
            every, some = self.examples(taught), self.examples([e for e in taught if covered >= set(e["workflows"])])
            yield from (self.case("examples", question, every) for question in asked[:: 1 if suite.examples else 2])
            yield from (self.case("some examples", question, some) for question in asked[::3])
        for question in [own for own in questions if len(own["workflows"]) <= 2][::2]:
            others = sorted(set(ids).difference(question["workflows"], question.get("also", ())))
            few = chance.sample(others, chance.randint(3, 9))
            if chance.random() < 0.5:
                yield self.case("tiny", question, only=few + question["workflows"], searcher=bare)
            else:
                yield self.case("tiny", question | {"workflows": []}, only=few, searcher=bare)

    def in_pool(self, suites: Sequence[Suite]) -> Iterator[Case]:
        """For a catalogue of all the suites together: wordy requests, and those of the suites of functions."""
        for suite in suites:
            workflows = [Workflow(**own) for own in suite.records]
            asked = suite.questions if suite.name.startswith("functions") else []
            if len(able := list(filter(can_be_ordered, workflows))) > 20 and not suite.examples:
                asked += [wordy_request(able, self._chance) for _ in range(len(able) * 3 // 2)]
            for question in asked:
                named = {key: [f"{suite.name}/{id}" for id in question.get(key, ())] for key in ("workflows", "also")}
                yield self.case("pooled", {"query": question["query"]} | named)

    def case(
        self,
        state: str,
        question: Question,
        examples: Examples | None = None,
        only: Sequence[str] = (),
        searcher: Searcher | None = None,
    ) -> Case:
        searcher = searcher or self._searcher
        examples = examples or self.examples([])
        request = read_request(question["query"], known_words(searcher))
        profiles, nearest = retrieve(request, searcher, examples)
        profiles = searcher.records(sorted(set(only)), Profile.from_document) or profiles
        found = compare(request, profiles, searcher, examples, nearest, self._adapter, self._cosines)
        right, allowed = (np.array([p.id in question.get(key, ()) for p in profiles]) for key in ("workflows", "also"))
        return Case(
            self._suite.name, state, question, Comparison.of(found), searcher, self._adapter, right, allowed & ~right
        )

    def examples(self, labels: Sequence[Question]) -> Examples:
        documents = [Example(own["query"], tuple(own["workflows"])).document() for own in labels]
        documents = list({document.id: document for document in documents}.values())
        vectors = self._searcher.embed([document.text for document in documents])
        empty = Examples.empty(self._searcher.index.collection.dimensions)
        return empty.extended([replace(own, vector=vector) for own, vector in zip(documents, vectors, strict=True)])

    def _with_places(self, questions: Sequence[Question]) -> Iterator[Question]:
        """Requests that need no place, with that of some workflow added: a shared place alone is no match."""
        profiles = self._searcher.records(self._searcher.index.ids(), Profile.from_document)
        tied = {p.id: place.name for p in profiles for place in sorted(p.scope.places, key=lambda place: place.name)}
        for own in questions if tied else ():
            if len(own["workflows"]) < 2 and tied.keys().isdisjoint(own["workflows"]) and not places_in(own["query"]):
                yield own | {"query": f"{own['query'].rstrip('.?!')} in {self._chance.choice(list(tied.values()))}"}

    def _bare(self) -> Searcher | None:
        """The catalogue with only titles and descriptions, if it has more."""
        space, required = self._engine.workspace, ("workflow_id", "title", "description")
        records = [own.payload for own in self._searcher.index.scan()]
        if all(len(record) == len(required) for record in records):
            return None
        bare, name = (
            [Workflow(**{k: own[k] for k in required}).document() for own in records],
            f"{self._suite.name}-bare",
        )
        apply_update(space.store, space.embedder, name, "workflows", lambda _: Update(bare))
        return space.context("workflows", name).searcher
