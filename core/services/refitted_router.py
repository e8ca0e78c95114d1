"""The router, refitted on the requests that people have sent elsewhere."""

from contextlib import suppress

import numpy as np

from core import limits, routing
from core.calibration import calibration_for
from core.errors import InputError, StoreError
from core.history.overrides import Override, Overrides
from core.records.example import example_id
from core.results import Pipeline
from core.routing import Route
from core.services import router
from core.services.workspace import Workspace
from core.store.base import Vectors

MARGIN = 0.25  # By how much an overridden request is fitted to win, so that those near it win too.
RIDGE = 0.1


class RefittedRouter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._overrides = Overrides(workspace.history_database, workspace.visitor)

    def route(self, text: str, collection: str | None = None) -> Route:
        plain, overrides = router.route(self._workspace, text, collection), self._logged()
        if own := [one for one in overrides if example_id(one.query) == example_id(text)]:
            lifts, reason = {own[0].collection: np.inf}, "This request was sent there before."
        elif overrides and not plain.search:
            lifts, reason = self._lifts(text, overrides), "Requests like it were sent there before."
        else:
            return plain
        return routing.lifted(plain, lifts, reason)

    def override(self, text: str, pipeline: Pipeline | None) -> None:
        """Log where a request belongs or, with no pipeline, forget that. A guest's choice teaches nothing."""
        if not self._workspace.visitor.trusted:
            return
        text = limits.checked_query(text)
        self._overrides.forget(text)
        route = self.route(text)
        if pipeline in (None, route.pipeline):
            return
        if pipeline not in route.alternatives:
            raise InputError(f"No collection here serves {pipeline}. The choices are: {', '.join(route.alternatives)}.")
        scores, chosen = {bid.collection: bid.score for bid in route.bids}, route.alternatives[pipeline]
        self._overrides.add(Override(text, chosen, max(scores.values()) - scores[chosen]))

    def _logged(self) -> tuple[Override, ...]:
        with suppress(StoreError):  # The pipeline that answers reports a damaged history.
            return self._overrides.all()
        return ()

    def _lifts(self, text: str, overrides: tuple[Override, ...]) -> dict[str, float]:
        """A kernel ridge regression from requests to what each collection's bid lacked. It is 0 far from them all."""
        embedder, names = self._workspace.embedder, sorted({one.collection for one in overrides})
        floor = calibration_for(embedder.name).cosines.related

        def kernel(some: Vectors, others: Vectors) -> Vectors:
            near: Vectors = np.clip((some @ others.T - floor) / (1 - floor), 0, 1)
            return near

        def fit() -> tuple[Vectors, Vectors]:
            vectors = embedder.embed([one.query for one in overrides], "query")
            lacked = [[(one.shortfall + MARGIN) * (one.collection == name) for name in names] for one in overrides]
            return vectors, np.linalg.lstsq(kernel(vectors, vectors) + RIDGE * np.eye(len(vectors)), lacked)[0]

        (vectors, weights), _ = self._workspace.memo.one("router", overrides, fit)
        return dict(zip(names, (kernel(embedder.embed([text], "query"), vectors) @ weights)[0].tolist(), strict=True))
