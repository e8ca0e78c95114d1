"""Fit the local reasoner's models, and write them to the embedding model's calibration.

    python -m benchmarks.fit

Only the model-written suites in `benchmarks/suites` are read, so every suite that is scored is held out.
"""

from collections.abc import Iterator, Sequence

from benchmarks.fitting.adapter import Pairs, fit_adapter
from benchmarks.fitting.cases import Case, Cases, pooled
from benchmarks.fitting.stages import fit_edge, fit_goal, fit_match, fit_select, fit_supplier, played
from benchmarks.labelled import Suite, engine_with, training_suites
from core.calibration import Cosines, calibration_for
from core.engine import Engine
from core.plan.local.matching import Match
from core.plan.local.models import Adapter, Models
from core.plan.local.selection import Selector

FOLDS = 3


def all_cases(engine: Engine, suites: Sequence[Suite], pairs: Sequence[Pairs], cosines: Cosines) -> Iterator[Case]:
    """Each suite is compared through an adapter that has not seen it, as a user's catalogue will be."""
    pool = pooled(engine, suites)
    for fold in range(FOLDS):
        adapter = fit_adapter([own for at, own in enumerate(pairs) if at % FOLDS != fold])
        for suite in suites[fold::FOLDS]:
            yield from Cases(engine, suite, adapter, cosines).all()
        yield from Cases(engine, pool, adapter, cosines).in_pool(suites[fold::FOLDS])


def fit_models(cases: Sequence[Case], adapter: Adapter, cosines: Cosines) -> Models:
    match = fit_match(cases)
    selectors = [Selector(Match.of(case.comparison, match)) for case in cases]
    select = fit_select(cases, selectors)
    plays = played(cases, selectors, select)
    return Models(cosines, adapter, match, select, *fit_goal(plays), fit_supplier(plays), fit_edge(plays))


def main() -> None:
    suites = list(training_suites().values())
    engine = engine_with(training_suites())
    model = engine.workspace.embedder.name
    calibration = calibration_for(model).model_copy(update={"model": model})
    pairs = [Pairs.of(suite, engine.workspace.context("workflows", suite.name).searcher) for suite in suites]
    cases = list(all_cases(engine, suites, pairs, calibration.cosines))
    fit_models(cases, fit_adapter(pairs), calibration.cosines).save(calibration)


if __name__ == "__main__":
    main()
