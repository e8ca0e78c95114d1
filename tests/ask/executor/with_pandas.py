"""A typed query answered with pandas, from the frames themselves. It shares no code with the executor."""

import operator
from itertools import pairwise

import networkx as nx
import pandas as pd

OPS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
AGGREGATES = {"stdev": lambda values: values.std() if len(values) > 1 else 0}


def path(data, start, end):
    return nx.shortest_path(data.tree.to_undirected(), start, end)


def joined(data, start, end):
    """The full join along the path, with a column for each table that holds its row's number."""

    def numbered(name, key):
        return data.frames[name][[key]].dropna().rename_axis(name).reset_index()

    rows = pd.DataFrame({start: data.frames[start].index})
    for one, other in pairwise(path(data, start, end)):
        key = f"{other}_id" if data.tree.has_edge(one, other) else f"{one}_id"
        rows = rows.merge(numbered(one, key).merge(numbered(other, key))[[one, other]])
    return rows


def meets(frame, condition):
    cells = frame[condition.attribute]
    if condition.attribute == "tags":
        passes = cells.map(lambda tags: condition.values[0] in tags)
    elif condition.values:
        passes = cells.astype("string").isin(condition.values)
    elif condition.periods:
        (period,) = condition.periods
        days = pd.to_datetime(cells)
        passes = days.between(pd.Period(period.first or "1900").start_time, pd.Period(period.last or "2100").end_time)
    elif condition.bounds:
        cells = cells.astype(float)
        cells = cells - {"": 0, "(mean)": cells.mean()}.get(condition.minus, frame.price)
        passes = OPS[condition.bounds[0].op](cells.round(9), condition.bounds[0].number)
    else:
        passes = cells.notna()
    if not condition.negated:
        return passes
    return ~passes & cells.notna() if condition.bounds or condition.periods else ~passes


def passing(data, rows, type, conditions):
    """Which rows of a join that starts at `type` pass. A table that is in the join is tested there."""

    def together(some):
        passes = pd.Series(True, rows.index)
        for of in {condition.of or type for condition in some}:
            frame = data.frames[of]
            good = frame.index[pd.concat([meets(frame, c) for c in some if (c.of or type) == of], axis=1).all(axis=1)]
            nearest = [name for name in path(data, type, of) if name in rows][-1]
            onward = joined(data, nearest, of)
            passes &= rows[nearest].isin(onward[nearest][onward[of].isin(good)])
        return passes

    options = [together([condition]) for condition in conditions if condition.either]
    passes = together([condition for condition in conditions if not condition.either])
    return passes & pd.concat(options, axis=1).any(axis=1) if options else passes


def picked(data, step, tested=False):
    type = step.entity_type
    passes = passing(data, joined(data, type, type), type, [c for c in step.conditions if c.tested == tested])
    for link in (link for link in step.links if link.tested == tested):
        other = link.entity_type
        good = passing(data, joined(data, other, other), other, link.conditions)
        pairs = joined(data, type, other)
        passes &= passes.index.isin(pairs[type][pairs[other].isin(good.index[good])]) != link.lacks
    return data.frames[type][passes]


def keys(frame, step):
    """A row for each key of each row."""
    cells = frame["name" if step.attribute == "label" else step.attribute]
    cells = cells.explode() if step.attribute == "tags" else cells
    return cells.dropna().astype(str).str[: {"year": 4, "month": 7}.get(step.group_by)].rename("key")


def values(data, measure):
    frame = data.frames[measure.entity_type]
    cells = frame[measure.attribute] if measure.attribute else pd.Series(1, frame.index)
    for operand in measure.operands:
        other = frame["size"]
        if operand.of:
            other = frame[f"{operand.of}_id"].map(data.frames[operand.of].set_index(f"{operand.of}_id")["size"])
        cells = cells * other.astype(float) if operand.op == "times" else cells - other.astype(float)
    return cells if measure.attribute == "colour" else cells.astype(float)


def numbers(data, step):
    """The aggregate of each group that has values. With no groups, the one key is ""."""
    measure, subjects = step.measure, picked(data, step)
    type = measure.entity_type
    rows = joined(data, type, step.entity_type)
    rows = rows[passing(data, rows, type, [c for c in measure.conditions if not c.tested])]
    rows = rows.join(
        keys(subjects, step) if step.group_by else pd.Series("", subjects.index, name="key"), step.entity_type, "inner"
    )
    rows = rows[["key", type]].drop_duplicates().reset_index(drop=True)
    rows["value"] = rows[type].map(values(data, measure))
    rows["part"] = rows.value.where(passing(data, rows, type, [c for c in measure.conditions if c.tested]), 0)
    groups = rows.dropna(subset="value").groupby("key")
    if step.aggregate == "share":
        found = 100 * groups.part.sum() / groups.value.sum().replace(0, float("nan"))
    else:
        found = groups.value.agg("nunique" if step.distinct else AGGREGATES.get(step.aggregate, step.aggregate))
    return {key: round(float(number), 9) for key, number in found.dropna().items()}


def listed(data, query):
    subjects = picked(data, query)
    if query.output == "all":
        return None if subjects.empty else "yes" if subjects.index.isin(picked(data, query, True).index).all() else "no"
    if query.output == "exists":
        return "no" if subjects.empty else "yes"
    texts = sorted(set(keys(subjects, query)))
    return None if len(subjects) and not texts else len(texts) if query.output == "count" else texts


def winners(query, groups):
    if query.having:
        return {key for key, number in groups.items() if OPS[query.having[0].op](number, query.having[0].number)}
    ranks = pd.Series(groups, dtype=float).rank(method="min", ascending=query.order == "lowest")
    return set(ranks.index[ranks <= query.limit])
