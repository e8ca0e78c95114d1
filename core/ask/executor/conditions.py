"""One condition on a row, as SQL."""

from collections.abc import Iterable
from contextlib import suppress

from core.ask.executor.refusal import NoAnswer
from core.ask.executor.statement import Alias, Statement, all_of, any_of
from core.ask.parser.tokens import phrase
from core.ask.query import Bound, Condition, Period

_STATISTICS = {"(mean)": "favg", "(median)": "median"}


def condition_sql(statement: Statement, alias: Alias, condition: Condition) -> str:
    """An empty cell is "not shipped", but an unknown height is neither above a limit nor "not above" it."""
    test = _test(statement, alias, condition)
    if not condition.negated:
        return test
    return f"NOT ({test})" if condition.bounds or condition.periods else f"({test}) IS NOT TRUE"


def bounds_sql(statement: Statement, number: str, bounds: Iterable[Bound]) -> list[str]:
    return [f"{number} {bound.op} {statement.bind(bound.number)}" for bound in bounds]


def days_between(later: str, earlier: str) -> str:
    return f"((epoch(TRY_CAST({later} AS TIMESTAMP)) - epoch(TRY_CAST({earlier} AS TIMESTAMP))) / 86400)"


def tidy(number: str) -> str:
    """Without the last bits of a computed number, so that 0.1 + 0.2 is 0.3."""
    return f"CAST(printf('%.14g', CAST({number} AS DOUBLE)) AS DOUBLE)"


def _test(statement: Statement, alias: Alias, condition: Condition) -> str:
    name, options = condition.attribute, []
    if condition.values or condition.contains:
        options += _values(statement, alias, condition)
    monthly = bool(condition.periods) and alias.type.attributes[name].grain == "month"
    options += [_period(statement, alias.value(name), period, monthly) for period in condition.periods]
    tests = [any_of(options)] if options else []
    if condition.bounds:
        number = _difference(statement, alias, name, condition.minus) if condition.minus else alias.number(name)
        tests += bounds_sql(statement, number, condition.bounds)
    return all_of(tests) if tests else f"{alias.code(name)} IS NOT NULL"


def _values(statement: Statement, alias: Alias, condition: Condition) -> list[str]:
    type, attribute = alias.type, alias.type.attributes[condition.attribute]
    if attribute.kind == "number":
        numbers = []
        for value in condition.values:
            with suppress(ValueError):
                numbers.append(float(value))
        return [statement.one_of(alias.value(attribute.name), numbers)]
    texts = [spelt for value in condition.values for spelt in attribute.spellings(value)]
    texts += [text for part in condition.contains for text in attribute.holding(phrase(part))]
    if attribute.many:
        return [f"list_has_any({alias.value(attribute.name)}, {statement.bind(texts)})" if texts else "false"]
    tests = [statement.one_of(alias.value(attribute.name), texts)]
    if attribute.name == "label" and (rows := [int(r) for value in condition.values for r in type.namesake(value)]):
        return [*tests[: len(texts)], statement.one_of(alias.row, rows)]
    return tests


def _period(statement: Statement, date: str, period: Period, monthly: bool) -> str:
    """ISO dates sort as texts. A month's figure is dated to no day, so a period from the 1st takes it in."""
    tests = []
    if first := period.first:
        first = first[:7] if monthly and first[7:] == "-01" else first.removesuffix(" 00:00")
        tests.append(f"{date} >= {statement.bind(first)}")
    if period.last:
        tests.append(f"left({date}, {len(period.last)}) <= {statement.bind(period.last)}")
    return all_of(tests or [f"{date} IS NOT NULL"])


def _difference(statement: Statement, alias: Alias, name: str, other: str) -> str:
    attributes = alias.type.attributes
    if other in _STATISTICS:
        every = statement.alias(alias.type)
        return (
            f"{alias.number(name)} - (SELECT {tidy(f'{_STATISTICS[other]}({every.number(name)})')} FROM {every.source})"
        )
    if attributes[name].kind != attributes[other].kind or attributes[name].kind == "text":
        raise NoAnswer(f"I can't compare {name.replace('_', ' ')} with {other.replace('_', ' ')}.", "not_understood")
    if attributes[name].kind == "date":
        return days_between(alias.value(name), alias.value(other))
    return f"round({alias.value(name)} - {alias.value(other)}, 9)"
