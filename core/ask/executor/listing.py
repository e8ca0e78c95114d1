"""A step with no measure: it lists, counts or tests the rows that it picks."""

from collections import Counter

import numpy as np

from core.ask.executor.keys import Key, in_order
from core.ask.executor.outcome import Outcome
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Filters, Scope, Selector, picking
from core.ask.executor.statement import all_of, where
from core.ask.query import Step
from core.ask.schema import RowSet
from core.ask.types import AnswerValue
from core.records.columns import Array, as_numpy


def of_subjects(selector: Selector, scope: Scope, outcome: Outcome) -> AnswerValue:
    step, sql = scope.step, Filters(selector.schema)
    type = selector.schema.types[step.entity_type]
    alias = sql.statement.alias(type)
    picked = sql.picked(alias, scope)

    def select(what: str, *tests: str) -> Array:
        text = f"SELECT {what}\nFROM {alias.source}{where([*picked, *tests])}"
        outcome.ran(sql.statement.shown(text))
        return sql.statement.run(text)[0]

    if step.output == "all":
        if not outcome.subjects:
            raise NoAnswer("Nothing in the data meets that, so there is nothing to test.")
        failing = RowSet.of(type, as_numpy(select(alias.row, f"({all_of(sql.tested(alias, step))}) IS NOT TRUE")))
        outcome.subjects = failing or outcome.subjects  # The rows that fail are the evidence for a no.
        return "no" if failing else "yes"
    if step.output != "exists" and not outcome.subjects:
        _check_held(selector, step)
    if step.output == "exists" or (step.output == "count" and not step.distinct):
        count: int = select("count(*)")[0].as_py()
        return count if step.output == "count" else "yes" if count else "no"
    if step.attribute == "label":
        return _as_asked(step, _labels(step, RowSet.of(type, as_numpy(select(alias.row)))))
    key = Key(type, step.attribute)
    if step.output == "count" and not type.attributes[key.name].many:
        found: int | list[str] = select(f"count(DISTINCT {key.sql(alias)})")[0].as_py()
    else:
        found = in_order(key.texts(select(f"DISTINCT {key.sql(alias)}").drop_null()))
    if outcome.subjects and not found:
        raise NoAnswer(f"The data gives no {step.attribute.replace('_', ' ')} for that.")
    return found if isinstance(found, int) else _as_asked(step, found)


def with_tests(step: Step) -> Step:
    """For `all` with nothing marked as tested: its links are, or else its conditions on anything but the label."""
    if step.output != "all" or any(c.tested for c in step.conditions) or any(link.tested for link in step.links):
        return step
    conditions = [c.model_copy(update={"tested": not step.links and c.attribute != "label"}) for c in step.conditions]
    links = [link.model_copy(update={"tested": True}) for link in step.links]
    if not (links or any(condition.tested for condition in conditions)):
        raise NoAnswer("I can't tell what should hold for all of them.", "not_understood")
    return step.model_copy(update={"conditions": tuple(conditions), "links": tuple(links)})


def _as_asked(step: Step, texts: list[str]) -> AnswerValue:
    if step.output == "count":
        return len(texts)
    if step.output == "one" and not texts:
        raise NoAnswer("Nothing in the data meets all of that.")
    return texts[0] if step.output == "one" and len(texts) == 1 else texts


def _labels(step: Step, chosen: RowSet) -> list[str]:
    """With an id beside those that stand for more than one of these rows."""
    rows, type = chosen.rows(), chosen.type
    names = type.names(rows)
    if not np.isin(rows, type.namesakes()).any():
        return in_order(set(names))
    labels = dict(zip(names, type.attributes["label"].texts.take(rows).to_pylist(), strict=True))
    counts = Counter(labels.values())
    if step.output == "count" and len(counts) < len(labels):
        raise NoAnswer(f"There are {len(labels):,}, with {len(counts):,} different names.", "ambiguous")
    return in_order(name if counts[label] > 1 else label for name, label in labels.items())


def _check_held(selector: Selector, step: Step) -> None:
    """A table's rows are all there are, but a download may just have left out a site's series."""
    schema = selector.schema
    for link in picking(step.links) if schema.types[step.entity_type].domain else ():
        others = selector.matching(link.entity_type, link.conditions)
        one = len(others) == 1 and not (link.lacks or link.relation)
        if one and not schema.follow(others, schema.routes(link.entity_type, step.entity_type)):
            raise NoAnswer(f"The data holds none for {others.type.names(others.rows())[0]}.")
