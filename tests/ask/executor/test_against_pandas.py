"""Random queries on random joined tables give what pandas gives."""

from collections import Counter
from random import Random

import pytest

from core.ask.executor.execute import execute
from core.ask.executor.selection import Selector
from core.services.schemas import load_schema
from tests.ask.executor import with_pandas
from tests.ask.executor.random_data import random_data, random_query

QUERIES = 40


@pytest.mark.parametrize("seed", range(6))
def test_random_queries(engine, tmp_path, seed):
    random = Random(seed)
    data = random_data(random)
    (folder := tmp_path / "tables").mkdir()
    data.write(folder, random)
    report = engine.import_files(folder, collection="graph")
    assert {(key.source, key.target) for key in report.outline.foreign_keys} == set(data.tree.edges)
    index = engine.workspace.index("graph")
    statuses = Counter()
    for _ in range(QUERIES):
        query = random_query(random, data)
        outcome = execute(Selector(index, load_schema(index)), query)
        statuses[outcome.status] += 1
        try:
            check(data, query, outcome)
        except AssertionError as error:
            error.add_note(f"{query.model_dump(exclude_defaults=True)}\n{outcome.problem}\n{outcome.sql}")
            raise
    assert statuses["answered"] > QUERIES / 2


def check(data, query, outcome):
    if query.measure is None:
        value = outcome.value
        folded = isinstance(value, list) and query.attribute == "colour"
        assert (sorted(map(str.lower, value)) if folded else value) == with_pandas.listed(data, query)
    elif query.group_by:
        check_groups(data, query, outcome)
    else:
        sides = [with_pandas.numbers(data, step).get("") for step in (query, query.versus) if step]
        if None in sides and outcome.value is None:
            return  # Where there are no values, the answer may be that the data has none.
        assert None not in sides or query.aggregate == "count"
        first, second = (side or 0 for side in [*sides, 0][:2])
        assert outcome.value == pytest.approx(first - second, abs=1e-8)


def check_groups(data, query, outcome):
    def spelt(key):
        return key.lower() if query.attribute == "colour" else key

    groups = with_pandas.numbers(data, query)
    if not groups and outcome.value is None:
        return
    if query.aggregate == "count" and query.group_by == "entity":
        # Every picked row's group counts, if only as 0. So may those of rows that were not picked.
        frame = data.frames[query.entity_type]
        others = {spelt(group.key) for group in outcome.groups} & set(with_pandas.keys(frame, query))
        groups = dict.fromkeys({*with_pandas.keys(with_pandas.picked(data, query), query), *others}, 0) | groups
    assert outcome.status == "answered"
    if query.output == "table":
        assert {spelt(group.key): group.value for group in outcome.kept} == pytest.approx(groups, abs=1e-8)
    else:
        assert set(map(spelt, outcome.value)) == with_pandas.winners(query, groups)
