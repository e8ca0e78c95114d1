"""The rest of a question's terms as conditions and links. A term that can be neither makes the reading fail."""

from collections.abc import Collection
from itertools import takewhile

from core.ask.parser.english import is_a, name_words, needed_words
from core.ask.parser.phrases import column_test, flag_test
from core.ask.parser.terms import BE, DO, HAVE, Attempt, Term, Terms, Unreadable, holds_years, misfit, of_kind
from core.ask.query import Bound, Condition, Link, Period
from core.ask.units import convert


def bind(terms: Terms, anchors: Terms, attempt: Attempt) -> list[Term]:
    """Every test gets its column. `anchors` are what the question is about, the likeliest owner first."""
    bound, either = list[Term](), False
    for term in terms:
        if term.kind == "or" and bound and bound[-1].kind == "filter":
            bound[-1], either = bound[-1].but(joint="either"), True
            continue
        if term.kind == "versus" and any(other.items for other in terms):
            continue
        if term.kind in ("limit", "number", "period", "month"):
            term = _with_column(term, [*anchors, *terms], attempt)
        elif term.kind == "column":
            term = _as_present(term, attempt)
        elif term.kind not in ("filter", "type", "relation") or _miscounts(term, attempt):
            raise misfit(term)
        if either and term.kind != "filter":
            raise misfit(*of_kind(terms, "or"))
        bound.append(term.but(joint="either") if either else term)
        either = False
    if either:
        raise misfit(*of_kind(terms, "or"))
    return bound


def _miscounts(term: Term, attempt: Attempt) -> bool:
    return term.kind == "type" and term.number not in (0, attempt.schema.types[term.type].count)


def _as_present(column: Term, attempt: Attempt) -> Term:
    """“Shipped orders” have a shipped date, and "products in stock" a stock above 0."""
    test = column.but(kind="filter", role="present", words=())
    if attempt.holds(column, "date") and not column.led_by("and", ","):
        return test
    if not (column.led_by(*HAVE, "in", "on") or column.is_participle) or column.operands or column.led_by("and"):
        raise misfit(column)
    attribute = attempt.attribute(column)
    if attribute.has_zero:
        return test.but(bounds=(Bound(op=">", number=0),))
    if not attribute.empty and not column.led_by(*HAVE, "in"):
        raise misfit(column)  # It would be true of every row, so the word means something else.
    return test


def _with_column(test: Term, anchors: Terms, attempt: Attempt) -> Term:
    if test.kind == "month" or (test.periods and not test.unit):
        column = time_column(anchors, attempt)
        test = _in_every_year(test, column, attempt) if test.kind == "month" else test
    else:
        column = _number_column(test, anchors, attempt)
    if not (made := column_test(attempt, column, test)):
        raise misfit(test)
    return made.but(text=test.text, lead=test.lead, negated=test.negated, role="time" if test.periods else "")


def _in_every_year(month: Term, column: Term, attempt: Attempt) -> Term:
    attribute = attempt.attribute(column)
    years = range(int(str(attribute.low)[:4]), int(str(attribute.high)[:4]) + 1) if attribute.kind == "date" else ()
    texts = (f"{year:04}-{int(month.number):02}" for year in years)
    return month.but(kind="period", periods=tuple(Period(first=text, last=text) for text in texts))


def time_column(anchors: Terms, attempt: Attempt) -> Term:
    """The date, or the column of years, that "in 2020" is about. One that the question names comes first."""
    schema = attempt.schema
    named = (term for term in anchors if term.attribute and term.kind in ("column", "filter") and not term.negated)
    if own := next((t for t in named if attempt.attribute(t).kind == "date" and not t.periods and not t.minus), None):
        return Term("column", own.text, *own.column)
    types = list(dict.fromkeys(term.type for term in anchors if term.type))
    between = [type for end in types[1:] for path in schema.paths(types[0], end)[:1] for type in path]
    owners = [
        type
        for type in schema.types
        if types and schema.distance(types[0], type) and not schema.has_many(types[0], type)
    ]
    options = {}
    for name in dict.fromkeys([*types, *between, *owners]):
        type = schema.types[name]
        times = [n for n, attribute in type.attributes.items() if attribute.kind == "date" or holds_years(attribute)]
        far = 0.5 * (name != types[0]) + (0 if name in (*types, *between) else schema.distance(types[0], name) or 0)
        for time in times:
            main = needed_words(time) <= {
                *name_words(name),
                "date",
                "year",
                "month",
                "time",
                "timestamp",
                "created",
                "start",
            }
            options[f"{name}.{time}"] = far + (
                0 if main else 2 + ("birth" in name_words(time)) - 0.5 * (len(times) == 1)
            )
    if not options:
        raise Unreadable("The data has no dates for that.", status="not_found")
    return _column(attempt.decide(f"date of {types[0]}", options))


def _column(dotted: str) -> Term:
    type, _, attribute = dotted.partition(".")
    return Term("column", "", type, attribute)


def _number_column(test: Term, anchors: Terms, attempt: Attempt) -> Term:
    """A limit with no column of its own: "under $13" is on money, and "patients over 60" on age."""
    schema, options = attempt.schema, {}
    for type in dict.fromkeys(schema.types[term.type] for term in anchors if term.type):
        for name, attribute in type.attributes.items():
            if attribute.kind != "number":
                continue
            said = any(term.column == (type.name, name) for term in anchors)
            if test.unit:
                money = not attribute.unit and is_a("money", name) and any(convert(1, test.unit, s) for s in "$€£")
                fits = money or convert(1, test.unit, attribute.unit or name.rpartition("_")[2]) is not None
            else:
                fits = (
                    test.kind == "limit"
                    and name == "age"
                    and test.follows in ("type", "value", "filter", "column", "count")
                )
            if fits:
                options[f"{type.name}.{name}"] = 0 if said else 1.5
    if not options:
        raise misfit(test)
    return _column(attempt.decide(f"column in {test.unit or 'years'}", options))


def conditions_on(base: str, terms: Terms, attempt: Attempt, tested: Collection[Term] = ()) -> list[Condition]:
    """Each filter as a condition on the row itself, or on the rows that are joined to it."""
    conditions = []
    for term in terms:
        if term.kind != "filter":
            if term.negated:
                raise misfit(term)
            continue
        attribute = attempt.attribute(term)
        marks = {"of": term.type * (term.type != base), "tested": term in tested, "either": term.joint == "either"}
        if term.role == "flag" and term.negated and not attribute.empty:
            term = flag_test(attempt, term, yes=term.values != attribute.flag_values(yes=True)).but(negated="")
        for part in term.items if attribute.many and term.joint == "and" and not term.negated else [term]:
            own = part.condition if not part.items or part.role == "between" else _any_of(part)
            conditions.append(own.model_copy(update=marks | {"negated": bool(term.negated)}))
    exact = [
        (c.of, c.attribute)
        for c in conditions
        if (c.values or (c.periods and all(p.first and p.last for p in c.periods)))
        and not (c.negated or c.either or c.tested)
    ]
    for term in of_kind(terms, "filter"):
        if exact.count((term.type * (term.type != base), term.attribute)) > 1 and not attempt.attribute(term).many:
            raise misfit(term)  # No row has two values in one column.
    return conditions


def _any_of(term: Term) -> Condition:
    if not all(item.words for item in term.items):
        return term.condition
    return Condition(attribute=term.attribute, contains=tuple(" ".join(item.words) for item in term.items))


def place(
    base: str,
    terms: Terms,
    attempt: Attempt,
    tested: Collection[Term] = (),
    *,
    by_value: bool = False,
    both: bool = False,
) -> tuple[list[Condition], list[Link]]:
    """Conditions on the base type, and links to others. Tests that lie along one route hold for the same rows."""
    schema, own = attempt.schema, list[Term]()
    relations = [term.relation or term for term in terms if term.relation or term.kind == "relation"]
    scopes: list[list[Term]] = []
    for term in (term for term in terms if term.kind != "relation"):
        reflexive = next((r for r in relations if _is_reflexive(r, base, attempt)), None)
        related = reflexive and term.type == base and term.kind == "filter" and attempt.is_name(term)
        if term.type == base and not related:
            own.append(term)
        elif not schema.routes(base, term.type):
            raise Unreadable(f"Nothing in the data joins {base} to {term.type}.".replace("_", " "), [term.text])
        elif term.joint == "either":
            own.append(term)
        elif term.joint == "and" and not term.negated and (schema.has_many(base, term.type) or (by_value and both)):
            scopes += [[item.but(kind="filter", role="tested" * (term in tested))] for item in term.items]
        elif scope := next((s for s in reversed(scopes) if _shares_rows(base, s, term, tested, attempt)), None):
            scope.append(term)
        else:
            scopes.append([term])
    links = [link for scope in scopes if (link := _link(base, scope, relations, terms, tested, attempt, by_value))]
    if unused := [r for r in relations if all(link.relation != r.attribute for link in links)]:
        raise misfit(*unused)
    links = [link.model_copy(update={"by_value": by_value}) for link in links]
    return conditions_on(base, own, attempt, tested), links


def _is_reflexive(relation: Term, base: str, attempt: Attempt) -> bool:
    return any(len(route) == 1 for route in attempt.schema.routes(base, base, relation.attribute))


def _shares_rows(base: str, scope: Terms, term: Term, tested: Collection[Term], attempt: Attempt) -> bool:
    """“Bought tea in 1997” is one order. "Bought tea but no milk" is two."""
    schema = attempt.schema
    same_way = schema.paths(base, scope[0].type)[0][0] == schema.paths(base, term.type)[0][0]
    repeats = term.kind == "filter" and any(other.column == term.column and not other.bounds for other in scope)
    denies = term.negated and term.negated != "non" and not any(_owns(other, term, attempt) for other in scope)
    anew = term.led_by("but", "yet") or (term.led_by("and") and term.led_by(*HAVE, *DO))
    return same_way and not (repeats or denies or anew) and (scope[0] in tested) == (term in tested)


def _owns(noun: Term, term: Term, attempt: Attempt) -> bool:
    """Whether "not" is about the rows that the noun names: "orders that are not shipped"."""
    if noun.kind != "type" or noun.role == "verb" or term.kind != "filter":
        return False
    return noun.type == term.type or not attempt.schema.has_many(noun.type, term.type)


def _link(
    base: str, scope: Terms, relations: Terms, terms: Terms, tested: Collection[Term], attempt: Attempt, by_value: bool
) -> Link | None:
    schema, opener = attempt.schema, scope[0]
    paths = [schema.paths(base, term.type)[0] for term in scope] if opener.type != base else [[base]]
    *_, (end, *_) = takewhile(lambda types: len(set(types)) == 1, zip(*paths, strict=False))
    relation = next((r for r in relations if schema.routes(base, end, r.attribute)), None)
    many = schema.has_many(base, end) or by_value
    lacks = bool(opener.negated) and (opener.kind == "type" or (many and opener.negated != "non"))
    if lacks:
        scope = [opener.but(negated=""), *scope[1:]]
    lacks ^= bool(relation and relation.negated)
    conditions = conditions_on(end, scope, attempt)
    is_tested = opener in tested or opener.role == "tested"
    if not (conditions or lacks or relation or is_tested or (many and opener.role != "verb") or opener.led_by(*HAVE)):
        return None
    name = relation.attribute if relation else _one_way(base, end, opener, attempt)
    incoming = bool(relation and end == base and _points_here(relation, opener, terms))
    return Link(
        entity_type=end, conditions=tuple(conditions), relation=name, incoming=incoming, lacks=lacks, tested=is_tested
    )


def _one_way(base: str, end: str, term: Term, attempt: Attempt) -> str | None:
    """A flight is joined to an airport by its origin and by its destination."""
    if len(ways := attempt.schema.ambiguous_joins(base, end)) < 2 or base == end:
        return None
    return attempt.decide(f"{end} of {base}", {way: 2 - 2 * points_the_way(term.lead, way) for way in ways})


def points_the_way(lead: Collection[str], name: str) -> bool:
    return ("from" in lead and is_a("origin", name)) or (("to" in lead or "into" in lead) and is_a("destination", name))


def _points_here(relation: Term, named: Term, terms: Terms) -> bool:
    """Between rows of one type: whether the named row is the one that mentors, reports to or has the manager."""
    before = terms.index(named) < terms.index(relation) if named in terms else False
    if not name_words(relation.attribute)[0].endswith(("er", "or", "boss", "parent")) or relation.attribute.endswith(
        "s"
    ):
        return before or named.led_by("by")
    if relation.text.lower().rstrip("s").endswith(("er", "or", "boss", "parent")):
        return (
            named.led_by("of", "for")
            or (before and relation.led_by("s"))
            or not (before or named.led_by(*BE) or relation.led_by(*HAVE))
        )
    return not (before or named.led_by("by"))
