"""Random tables that are joined in a tree, and random typed queries over them."""

from dataclasses import dataclass

import networkx as nx
import pandas as pd

from core.ask.query import Bound, Condition, Link, Measure, Operand, Period, Query, Step

NOUNS = ["farm", "barn", "cow", "vet", "visit", "drug"]
COLOURS = ["red", "green", "blue", "grey"]
TAGS = ["wet", "dry", "old"]


@dataclass
class Data:
    """`frames` hold the values as they are meant. `tree` has an edge from each table to those that it refers to."""

    frames: dict
    tree: nx.DiGraph

    def write(self, folder, random):
        """As people type them: colours in any case, and flags as 0/1 or as words."""
        for name, frame in self.frames.items():
            typed = frame.copy()
            typed["colour"] = [c if pd.isna(c) else random.choice([c, c, c.upper()]) for c in frame.colour]
            typed["sold"] = frame.sold.map(random.choice([{0: "0", 1: "1"}, {0: "no", 1: "yes"}]))
            typed["tags"] = frame.tags.map("; ".join)
            typed.to_csv(folder / f"{name}s.csv", index=False)


def random_data(random):
    names = random.sample(NOUNS, random.randint(2, 5))
    tree, frames = nx.DiGraph(), {}
    for at, name in enumerate(names[1:], 1):
        tree.add_edge(*random.sample([name, random.choice(names[:at])], 2))
    for name in reversed(list(nx.topological_sort(tree))):
        count = random.randint(6, 25)

        def column(values, blanks=0.15, count=count):
            """The first rows have every kind of value, so that each column's kind is plain."""
            return [
                values[n % len(values)] if n < 4 else random.choice(values) if random.random() > blanks else None
                for n in range(count)
            ]

        frames[name] = pd.DataFrame(
            {
                f"{name}_id": [str(n + 1) for n in range(count)],
                "name": [f"{name.title()} {chr(65 + n)}" for n in range(count)],
                "colour": column(COLOURS),
                "size": pd.array(column([0, 2, 3, 7]), "Int64"),
                "price": column([0.1, 0.2, 0.3, 12.5, -4.25]),
                "sold": column([0, 1], 0),
                "day": column(["2023-12-31", "2024-01-01", "2024-01-15", "2024-02-29", "2025-03-01"]),
                "tags": column([("wet", "dry"), ("wet",), ("dry", "old"), ()], 0),
            }
            | {f"{to}_id": column(list(frames[to][f"{to}_id"][:-1]), 0.1) for to in tree.successors(name)}
        )
    return Data(frames, tree)


def random_query(random, data):
    type = random.choice(list(data.frames))
    others = [name for name in data.frames if name != type]
    kind = random.choice(["plain", "all", "number", "number", "groups", "groups", "groups", "versus"])
    if kind == "plain":
        attribute = random.choice(["label", "colour", "size", "tags"])
        output = random.choice(["list", "count", "exists"])
        return Query(**_picking(random, data, type), attribute=attribute, output=output, distinct=attribute != "label")
    if kind == "all":
        parts, tested = _picking(random, data, type), _picking(random, data, type)
        tested["conditions"] = tested["conditions"] or (_condition(random),)
        for field in ("conditions", "links"):
            parts[field] += tuple(part.model_copy(update={"tested": True}) for part in tested[field])
        return Query(**parts, output="all")
    step = _picking(random, data, type) | _measuring(random, data, random.choice([type, type, *others]))
    if kind == "versus":
        other = Step(**step | _picking(random, data, type), output="value")
        return Query(**step, output="value", versus=other)
    if kind == "number":
        return Query(**step, output="value")
    group_by, attribute = random.choice(
        [("entity", name) for name in ("label", "label", "colour", "size", "tags")]
        + [("year", "day"), ("month", "day")]
    )
    shape = random.choice(
        [
            {"output": "table"},
            {"output": "list", "order": random.choice(["highest", "lowest"]), "limit": random.randint(1, 3)},
            {
                "output": "list",
                "having": (Bound(op=random.choice([">", "<=", "="]), number=random.choice([0, 0.3, 2])),),
            },
        ]
    )
    return Query(**step, group_by=group_by, attribute=attribute, **shape)


def _picking(random, data, type):
    others = [name for name in data.frames if name != type]
    links = [
        Link(
            entity_type=(other := random.choice(others)),
            conditions=_conditions(random, data, other),
            lacks=random.random() < 0.4,
        )
        for _ in range(random.choice([0, 0, 1]))
    ]
    return {"entity_type": type, "conditions": _conditions(random, data, type), "links": tuple(links)}


def _measuring(random, data, type):
    aggregate = random.choice(["count", "count", "sum", "sum", "mean", "median", "stdev", "min", "max", "share"])
    attribute = random.choice(
        {"count": [None, None, "colour", "price"], "share": [None, "size"]}.get(
            aggregate, ["price", "size", "sold"][: 2 + (aggregate in ("sum", "mean"))]
        )
    )
    conditions = _conditions(random, data, type) if random.random() < 0.5 else ()
    conditions += (_condition(random).model_copy(update={"tested": True}),) * (aggregate == "share")
    of = random.choice(["", *data.tree.successors(type)])
    operands = (Operand(op=random.choice(["times", "minus"]), attribute="size", of=of),)
    operands = operands if attribute == "price" and aggregate != "count" and random.random() < 0.3 else ()
    measure = Measure(entity_type=type, attribute=attribute, conditions=conditions, operands=operands)
    return {"measure": measure, "aggregate": aggregate, "distinct": attribute == "colour"}


def _conditions(random, data, type):
    count = random.choice([0, 0, 1, 1, 2])
    of = random.choice(["", "", *(name for name in data.frames if name != type)])
    either = count == 2 and random.random() < 0.4
    return tuple(
        _condition(random).model_copy(update={"of": random.choice(["", of]), "either": either}) for _ in range(count)
    )


def _condition(random):
    first, last = random.choice([("2024", "2024"), ("2024-01", "2024-01"), ("2024-01-15", None), (None, "2024-01-01")])
    tests = [
        {"attribute": "colour", "values": tuple(random.sample(COLOURS, 2))},
        {"attribute": "colour"},
        {"attribute": "tags", "values": (random.choice(TAGS),)},
        {"attribute": "size", "values": ("2", "7")},
        {"attribute": "size", "bounds": (Bound(op=random.choice([">", ">=", "<", "<=", "="]), number=2),)},
        {"attribute": "size", "minus": "price", "bounds": (Bound(op=">", number=0),)},
        {"attribute": "price", "minus": "(mean)", "bounds": (Bound(op="<", number=0),)},
        {"attribute": "day", "periods": (Period(first=first, last=last),)},
    ]
    return Condition(**random.choice(tests), negated=random.random() < 0.3)
