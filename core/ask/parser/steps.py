"""Stage 6: a frame becomes one step of a typed query."""

from dataclasses import replace
from typing import Any

from core.ask.parser.english import is_a, language, name_words
from core.ask.parser.filters import bind, conditions_on, place, time_column
from core.ask.parser.frame import Frame, adds_up
from core.ask.parser.series import series_measure
from core.ask.parser.terms import (
    BE,
    DO,
    HAVE,
    RELATIVE,
    VERBS,
    Attempt,
    Term,
    Terms,
    Unreadable,
    first,
    holds_years,
    misfit,
    of_kind,
)
from core.ask.parser.tokens import phrase
from core.ask.query import Bound, Measure, Operand, Step
from core.ask.units import convert

_LOW = ("min", "least", "bottom", "fewer", "first", "rarest")
_GRAINS = {"y": "year", "a": "year", "m": "month", "d": "day"}


def step_of(frame: Frame, attempt: Attempt) -> Step:
    if (asked := first(frame.terms, "id")) and frame.head and frame.head.kind == "type":
        type = attempt.schema.types[frame.head.type]
        if type.numbered or (frame.rank and type.label_from and type.key and type.is_table):
            raise misfit(asked)  # The answer would give the row's name or place instead.
    measured = frame.amount or frame.key or frame.rank or frame.asks in ("share", "spread")
    timed = frame.head and frame.head.kind == "grain"
    return _measuring(frame, attempt) if measured or timed else _listing(frame, attempt)


def _listing(frame: Frame, attempt: Attempt) -> Step:
    """The rows, or the values of one column: listed, counted or tested."""
    head = frame.head or _implied_head(frame, attempt)
    counts = frame.asks == "count" or "sum" in frame.aggregates
    if not head.type or {*frame.aggregates} - {"sum"} or frame.asks == "much" or frame.has("unit"):
        raise misfit(*of_kind(frame.terms, "mean", "median", "stdev", "sum", "much", "unit", "points", "axis"))
    if frame.terms[0].kind == "which" and head.led_by(*DO) and frame.terms[-1].kind in VERBS:
        raise misfit(frame.terms[-1])  # In "what does the gauge measure", the gauge is not what is asked for.
    type, attribute = attempt.schema.types[head.type], _listed(head, frame, attempt)
    rest = bind(frame.rest, [head], attempt)
    _check_number(head, attempt)
    if counts and not frame.head and _may_count_units(head, frame, attempt):
        quantity = next(name for name in type.attributes if name_words(name) == ("quantity",))
        units = Term("column", "", type.name, quantity)
        return _measuring(replace(frame, amount=units, aggregates=("sum",)), attempt)
    if attribute != "label" and head.kind == "column" and (grouped := _by_rows_of_each(head, rest, counts, attempt)):
        return grouped
    tested = predicate(frame, rest, attempt) if frame.asks == "all" else []
    shared = attribute != "label" or bool(type.axes)
    conditions, links = place(type.name, rest, attempt, tested, by_value=shared and not tested, both=frame.has("both"))
    closed = {"closed": "exists", "all": "all"}.get(frame.asks)
    if closed and (
        head.kind == "column" and not head.led_by("there") and attribute not in (c.attribute for c in conditions)
    ):
        raise misfit(head)
    if frame.has("both") and len(links) < 2 and not any(term.items for term in rest) and len(conditions) < 2:
        raise misfit(*of_kind(frame.terms, "both"))
    several = head.plural or (frame.has("list", "all") and head.kind == "type")
    output: Any = closed or ("count" if counts else "list" if several else "one")
    distinct = counts and (
        attribute != "label"
        or (bool(type.axes) and (frame.has("distinct") or len(links) > 1))
        or (not type.rows_stay_apart and not type.axes and (frame.has("distinct") or head.kind == "column"))
    )
    return Step(
        entity_type=type.name,
        conditions=tuple(conditions),
        links=tuple(links),
        attribute=attribute,
        distinct=distinct,
        output=output,
    )


def _check_number(head: Term, attempt: Attempt) -> None:
    """“The 8 wells” must be all of them."""
    if head.number and (head.kind != "type" or head.number != attempt.schema.types[head.type].count):
        raise misfit(head)


def _listed(head: Term, frame: Frame, attempt: Attempt) -> str:
    type = attempt.schema.types[head.type]
    if head.kind == "column":
        return head.attribute
    if frame.has("id") and frame.asks != "count":
        return type.key or "label"
    given = any(term.kind == "filter" and term.follows == "name" for term in frame.rest)  # "Known as Grane"
    return type.traits.names[0] if frame.has("name") and type.traits.names and not given else "label"


def _implied_head(frame: Frame, attempt: Attempt) -> Term:
    """Where no noun says what is asked for: "who wrote Emma", "how many survived"."""
    schema, named = attempt.schema, [term for term in frame.rest if term.type]
    if frame.asks == "when":
        return time_column(frame.rest, attempt)
    if relation := first(named, "relation"):
        join = next(join for join in schema.joins if (join.source.name, join.relation) == relation.column)
        given = {term.type for term in named if term.kind == "filter"}
        return Term("type", relation.text, (join.source if join.target.name in given else join.target).name)
    rows = _rows(named, attempt)
    if frame.asks in ("who", "where"):
        return _asked_for(frame.asks, rows, frame, attempt)
    only_names = bool(named) and all(term.kind == "filter" and attempt.is_name(term) for term in named)
    if frame.asks == "count" and only_names and schema.types[rows.type].rows_stay_apart:
        children = [hop.end.name for hop in schema.hops[rows.type] if hop.join.by_key and not hop.to_one]
        if len(children) != 1:
            raise misfit(*named)
        return Term("type", "", children[0])
    if not frame.asks and only_names and not frame.has("name", "id", "sum"):
        raise Unreadable("I can't tell what you want to know about that.", [term.text for term in named])
    return rows.but(plural=not only_names)


def _rows(named: Terms, attempt: Attempt) -> Term:
    """The type whose rows each have one of everything else that is named."""
    schema = attempt.schema
    types = list(dict.fromkeys(term.type for term in named if term.type)) or list(schema.types)
    lowest = [a for a in types if all(a == b or (schema.routes(a, b) and not schema.has_many(a, b)) for b in types)]
    if not lowest and all(term.kind == "filter" and attempt.is_name(term) for term in named) and named:
        lowest = [a for a in schema.types if all(schema.routes(a, b) and not schema.has_many(a, b) for b in types)]
        lowest = lowest or [type for type in types if schema.types[type].axes]
    if not lowest:
        raise Unreadable("I can't tell what kind of thing you are asking about.", [term.text for term in named])
    return Term("type", "", lowest[0])


def _asked_for(word: str, rows: Term, frame: Frame, attempt: Attempt) -> Term:
    """“Who” is a person, or whatever owns the rows. "Where" is a place."""
    schema, type = attempt.schema, attempt.schema.types[rows.type]
    given = {term.column for term in frame.rest if term.kind == "filter" and not term.items}
    if type.domain:
        return Term("type", word, schema.owner(type.name) if type.owned else type.name, plural=not frame.rank)
    kind, options = "personal" if word == "who" else "place", dict[str, float]()
    for other in schema.types.values():
        if (distance := schema.distance(type.name, other.name)) is None or (word == "where" and distance > 1):
            continue
        people = word == "who" and any(
            is_a(kind, name) for name in (other.name, *other.attributes) if "_id" not in name
        )
        if (
            (other.name, "label") not in given
            and other.label_from
            and (people or is_a(kind, other.name) or not distance)
        ):
            options[other.name] = distance + 1.5 * (word == "where" or not people)
        for name, attribute in other.attributes.items() if not distance else ():
            if (
                is_a(kind, name)
                and attribute.kind == "text"
                and not attribute.is_code
                and (other.name, name) not in given
                and not is_a("trait", name)
            ):
                options[f"{other.name}.{name}"] = 1
    if not options:
        raise Unreadable(f"I can't tell what “{word}” stands for here. Ask “which …”.", [word], "ambiguous")
    chosen, _, column = attempt.decide(f"{word}, of {type.name}", options).partition(".")
    return Term("column" if column else "type", word, chosen, column)


def _may_count_units(rows: Term, frame: Frame, attempt: Attempt) -> bool:
    """“How many widgets” may count rows, or add up their quantity."""
    type = attempt.schema.types[rows.type]
    if not any(name_words(name) == ("quantity",) and a.kind == "number" for name, a in type.attributes.items()):
        return False
    if not any(term.follows == "count" and term.role == "value" and not term.lead for term in frame.rest):
        return False
    return attempt.decide(f"how many, of {type.name}", {"the total quantity": 0, "the rows": 1.5}) != "the rows"


def _by_rows_of_each(head: Term, rest: Terms, counts: bool, attempt: Attempt) -> Step | None:
    """In one table, "customers who never bought tea" and "who bought tea and milk" are about all of each one's rows."""
    tests = [term for term in rest if term.kind == "filter" and term.column != head.column]
    denied = next((t for t in rest if t.type == head.type and t.negated == "no" and t.column != head.column), None)
    both = next((t for t in tests if t.type == head.type and t.joint == "and" and not attempt.attribute(t).many), None)
    if not (term := denied or both) or (both and denied):
        return None
    if denied and any(noun.kind == "type" and noun.type == head.type for noun in rest[: rest.index(denied)]):
        return None
    inside = [other.but(negated="") if other is term else other for other in rest]
    measure = Measure(
        entity_type=head.type,
        conditions=tuple(conditions_on(head.type, inside, attempt)),
        attribute=both and both.attribute,
    )
    if denied and any(other in tests for other in rest[: rest.index(denied)]):
        raise misfit(denied)
    having = (Bound(op="=", number=len(both.items) if both else 0),)
    return Step(
        entity_type=head.type,
        attribute=head.attribute,
        measure=measure,
        aggregate="count",
        group_by="entity",
        having=having,
        output="count" if counts else "list",
    )


def predicate(frame: Frame, rest: Terms, attempt: Attempt) -> list[Term]:
    """What "all" or "what percent" tests. The other terms pick the rows that are tested."""
    cue = first(frame.terms, "share", "rate", "all") or frame.terms[0]
    tests = [
        term
        for term in rest
        if term.kind == "filter"
        or term.negated
        or term.led_by("have", "has", "had")
        or term.follows in VERBS
        or term.role == "verb"
    ]
    if cue.kind == "rate" and cue.follows in ("column", "value", "filter"):
        said = frame.terms[frame.terms.index(cue) - 1]
        return _some([term for term in tests if term.text == said.text], cue)
    later = frame.terms[frame.terms.index(cue) + 1 :]
    if frame.rank and not first(later, "filter"):  # "Which carrier cancels the highest share of its flights"
        return _some([term for term in tests if term.role == "flag" and term.follows in ("type", "column")], cue)
    tests = [term for term in tests if any(term.text == t.text for t in later) and not term.led_by("among", "amongst")]
    for at, term in enumerate(later[1:], 1):
        verb = term.led_by(*BE, *DO, "have", "has", "had") or term.kind in VERBS or term.role in ("verb", "present")
        if (
            verb
            and not term.led_by(*RELATIVE)
            and (own := [t for t in tests if any(t.text == o.text for o in later[at:])])
        ):
            return [t for t in own if t.role != "time" or own[0].kind == "type"] or own
    if len(tests) < 2 or cue.kind != "share" or tests[-1].role == "flag" or tests[-1].led_by(*RELATIVE):
        return _some(tests[-1:], cue)
    options = {term.text: 0.0 for term in tests if term.role != "time"}
    chosen = attempt.decide(f"share of {' '.join(options).lower()}", options or {tests[-1].text: 0})
    return [term for term in tests if term.text == chosen]


def _some(tested: list[Term], cue: Term) -> list[Term]:
    if not tested:
        raise misfit(cue)
    return tested


def _measuring(frame: Frame, attempt: Attempt) -> Step:
    """A number, for all the rows or for each group."""
    group, amount, rest = _group_and_amount(frame, attempt)
    series = amount.kind == "series"
    measure, rest = series_measure(amount, rest, attempt) if series else (_measure(amount, frame, attempt), rest)
    rest = bind(rest, [amount, *filter(None, [group])], attempt)
    tested = predicate(frame, rest, attempt) if frame.asks == "share" else []
    by, group = _grouping(group, amount, rest, attempt)
    if series and frame.rank and frame.rank.role in ("first", "last"):
        by = by or "position"
    base = group.type if group else _base(amount, rest, attempt)
    measure, own = _split(measure, base, group, amount, rest, tested, attempt)
    conditions, links = place(base, own, attempt, tested)
    aggregate, combine = _aggregates(frame, amount, group, by, rest, attempt)
    if aggregate == "count" and by == "entity" and _counts_itself(measure, group, attempt):
        raise misfit(amount)
    return Step(
        entity_type=base,
        conditions=tuple(conditions),
        links=tuple(links),
        attribute=(group and group.attribute) or "label",
        distinct=aggregate == "count" and attempt.holds(amount, "number", "date"),
        measure=measure,
        aggregate=aggregate,
        group_by=by,
        having=frame.having,
        combine=combine,
        unit=_unit(frame, amount, attempt),
        **_outcome(frame, group, by, amount, combine),
    )


def _counts_itself(measure: Measure, group: Term | None, attempt: Attempt) -> bool:
    """Each group would be one row, and count 1."""
    own = group and group.type == measure.entity_type and group.attribute in ("", "label") and not measure.relation
    return bool(own) and not measure.attribute and attempt.schema.types[measure.entity_type].rows_stay_apart


def _unit(frame: Frame, amount: Term, attempt: Attempt) -> str | None:
    """The unit to convert to. `wait_min` declares none, but is in minutes as it stands."""
    if not (asked := first(frame.terms, "unit")):
        return None
    undeclared = amount.kind == "column" and not attempt.attribute(amount).unit
    return None if undeclared and convert(1, amount.attribute.rpartition("_")[2], asked.unit) == 1 else asked.unit


def _group_and_amount(frame: Frame, attempt: Attempt) -> tuple[Term | None, Term, list[Term]]:
    head, amount, rank, rest = frame.head, frame.amount, frame.rank, list(frame.rest)
    picks = bool(rank or frame.having) or (head is not None and head.kind in ("grain", "axis"))
    if frame.asks == "when" and amount and rank and rank.role not in ("first", "last"):
        head = head or Term("axis", "when")
    if rank and not head and not frame.key:
        head = _compared(frame, attempt)
    if frame.asks == "spread" and not frame.key and head and head.kind == "column":
        head, group = None, head
    elif (
        picks
        and head
        and not (frame.key and rank and amount and not rank.number and head.type == amount.type and head.lead)
    ):
        if frame.key and not (frame.key.kind == "type" and frame.aggregates[:1] == ("mean",)):
            raise misfit(head, frame.key)
        whole = (
            rank
            and head.kind == "type"
            and head.led_by("of", "in", "among", "for", "across", "on", "from", "at", "by")
            and frame.terms.index(head) > frame.terms.index(first(frame.terms, "rank") or head)
            and amount
            and not head.number
        )
        head, group = (
            (head, None)
            if whole or (frame.asks == "closed" and not rank and head.follows in ("count", "column"))
            else (None, head)
        )
    else:
        group = frame.key
    if amount is None and rank and rank.role in ("first", "last"):
        amount = time_column([*filter(None, [group]), *rest], attempt)
    if amount is None:
        if (
            rank
            and rank.role not in ("commonest", "rarest", "most", "least", "more", "fewer")
            and not frame.has("count", "share", "rate")
        ):
            raise Unreadable(f"Say by what: “{rank.text}” needs a column of numbers.", [rank.text])
        amount, head = head or _counted(group, rest, attempt), None
    if not amount.type:
        raise misfit(amount)
    _check_rank(rank, amount, attempt)
    if head:
        _check_number(head, attempt)
        if head.kind not in ("type", "points") or (head.follows == "which" and not head.lead):
            raise misfit(head)
        if frame.asks == "count" and head.follows == "count" and head.kind == "type":
            raise misfit(amount)
        leads = head.kind == "type" and not any(term.type for term in frame.terms[: frame.terms.index(head)])
        if leads and amount.kind == "series" and not (rank or frame.key) and (head.plural or amount.led_by(*HAVE)):
            if amount in frame.terms[frame.terms.index(head) :] and (amount.lead or amount.follows in VERBS):
                raise misfit(amount)  # "Wells with GR" asks for wells.
        rest.insert(0, head)
    if amount.kind == "column" and amount.operands[:1] and amount.operands[0].op == "times":
        amount, rest = _less_discount(amount, rest, attempt)
    if (
        group
        and group.kind == "type"
        and frame.key is group
        and group.type == amount.type
        and "mean" in frame.aggregates
    ):
        group = None  # "Average price per product" is the average price.
    return group, amount, rest


def _check_rank(rank: Term | None, amount: Term, attempt: Attempt) -> None:
    """“Last” orders by time alone, and "deepest" says nothing of a series' values."""
    if rank is None or rank.text == amount.text:
        return
    timely = not attempt.holds(amount, "number") or holds_years(attempt.attribute(amount))
    plain = any(key in language() for key in (phrase(rank.text), phrase(rank.text)[-1:]))
    if (rank.role in ("first", "last") and not timely) or (amount.kind == "series" and not plain):
        raise misfit(rank)


def _compared(frame: Frame, attempt: Attempt) -> Term | None:
    """What is ranked where no noun says: the things in "A or B", or "who"."""
    assert frame.rank
    listed = next(
        (term for term in frame.rest if term.items and term.joint != "either" and term.role != "between"), None
    )
    asks_which = (
        frame.rank.role in ("more", "fewer")
        or any(
            t.kind == "which" and not (frame.terms[frame.terms.index(t) + 1 :] or [t])[0].led_by(*BE)
            for t in frame.terms
        )
        or frame.asks in ("who", "closed")
    )
    if listed and asks_which:
        if not listed.type:
            return Term(
                "grain", {4: "year", 7: "month"}.get(len(listed.periods[0].first or "") if listed.periods else 0, "day")
            )
        return Term("type", "", listed.type) if attempt.is_name(listed) else Term("column", "", *listed.column)
    named = [*filter(None, [frame.amount]), *frame.rest]
    if frame.asks in ("who", "where"):
        if frame.asks == "where" and frame.amount and frame.amount.kind == "series" and first(frame.rest, "filter"):
            return Term("axis", "where")
        return _asked_for(frame.asks, _rows(named, attempt), frame, attempt)
    if frame.rival or frame.has("name", "id") or (frame.rank.number and frame.amount and not frame.amount.plural):
        return _rows([frame.rival] if frame.rival else named, attempt)
    return (
        _rows(named, attempt)
        if asks_which
        or (
            frame.amount
            and frame.amount.text == frame.rank.text
            and frame.asks != "much"
            and sum(t.column == frame.amount.column for t in frame.terms) == 1
        )
        else None
    )


def _counted(group: Term | None, rest: Terms, attempt: Attempt) -> Term:
    """The rows that are counted where the question names none: "count by city", "the most popular product"."""
    rows = _rows([*filter(None, [group]), *rest], attempt)
    if not (group and group.kind == "type" and group.type == rows.type):
        return rows
    children = [
        hop.end.name for hop in attempt.schema.hops[group.type] if not hop.to_one and hop.end.name != group.type
    ]
    if not children:
        if attempt.schema.types[group.type].rows_stay_apart:
            raise misfit(group)
        return rows
    return Term("type", "", attempt.decide(f"count, of {group.type}", dict.fromkeys(children, 1)))


def _less_discount(amount: Term, rest: list[Term], attempt: Attempt) -> tuple[Term, list[Term]]:
    """Takings are before or after the discount, where the rows have one."""
    type = attempt.schema.types[amount.type]
    name = next((name for name, a in type.attributes.items() if "discount" in name and a.kind == "number"), None)
    cue = first(rest, "after", "before", "minus", "fewer")
    said = next((term for term in rest if term.column == (type.name, name) and term.kind == "column"), None)
    # "Not counting freight" is already so of a column that the product leaves out.
    rest = [t for t in rest if not (t.negated == "non" and attempt.is_amount(t) and t is not said)]
    if name is None or (amount.words and not said):
        return amount, rest
    if cue and said:
        net, rest = cue.kind != "before", [term for term in rest if term not in (cue, said)]
    else:
        net = attempt.decide(f"discount on {amount.text.lower()}", {"taken off": 0, "not taken off": 0}) == "taken off"
    return amount.but(operands=amount.operands + (Operand(op="discount", attribute=name),) * net), rest


def _measure(amount: Term, frame: Frame, attempt: Attempt) -> Measure:
    attribute = amount.attribute or None
    if amount.kind == "type" and (frame.has("distinct") or amount.relation):
        attribute = "label" if frame.has("distinct") else None
    return Measure(entity_type=amount.type, attribute=attribute, operands=amount.operands)


def _grouping(group: Term | None, amount: Term, rest: Terms, attempt: Attempt) -> tuple[Any, Term | None]:
    """How rows are grouped, and by which type or column. Along a series, there is none."""
    if group is None:
        return None, None
    if group.kind == "points":
        raise misfit(group)
    if group.kind not in ("grain", "axis"):
        dated = attempt.holds(group, "date")
        return (
            "month" if attempt.attribute(group).grain == "month" and "month" in group.attribute else "day"
        ) if dated else "entity", group
    grain = "position" if group.kind == "axis" else _GRAINS[group.text[0].lower()]
    if amount.kind == "series":
        return grain, None
    column = time_column(
        [*rest, amount] if any(t.role == "present" for t in rest) else [amount.but(kind="type"), *rest], attempt
    )
    if attempt.holds(column, "date"):
        return "day" if grain == "position" else grain, column
    if grain not in ("year", "position"):
        raise misfit(group)
    return "entity", column


def _base(amount: Term, rest: Terms, attempt: Attempt) -> str:
    """A graph's numbers are reached from the thing that is named: a well's depths. A table's are its own rows'."""
    schema = attempt.schema
    others = [term.type for term in rest if term.type != amount.type and schema.routes(amount.type, term.type)]
    if not (others and schema.types[amount.type].domain):
        return amount.type
    return min(others, key=lambda type: schema.distance(amount.type, type) or 0)


def _split(
    measure: Measure, base: str, group: Term | None, amount: Term, rest: Terms, tested: Terms, attempt: Attempt
) -> tuple[Measure, list[Term]]:
    """Each filter goes to the measured rows or to the step's, whichever is nearer to it."""
    schema, of = attempt.schema, measure.entity_type
    for term in (*rest, *filter(None, [group])):
        _check_reach(amount, term, rest, attempt)
    relation = (group and group.relation) or next(
        (
            t
            for t in of_kind(rest, "relation")
            if group
            and group.kind == "type"
            and schema.routes(of, base, t.attribute)
            and not (of == base and amount.kind != "type")
        ),
        None,
    )
    if base == of and not relation:
        return measure, list(rest)
    rest = [term for term in rest if term is not relation]
    near = [
        t
        for t in rest
        if t.kind != "relation" and (schema.distance(of, t.type) or 0) <= (schema.distance(base, t.type) or 0)
    ]
    if any(
        term.kind == "type" and term.type != of and term.role != "verb" and schema.has_many(of, term.type)
        for term in near
    ):
        raise misfit(*of_kind(near, "type"))
    if any(term.negated not in ("", "non") and term.type != of and schema.has_many(of, term.type) for term in near):
        raise misfit(*near)
    ways = schema.ambiguous_joins(of, base) if base != of and not relation else []
    name = (
        relation.attribute if relation else attempt.decide(f"{base} of {of}", dict.fromkeys(ways, 0)) if ways else None
    )
    conditions = (*measure.conditions, *conditions_on(of, near, attempt, tested))
    return measure.model_copy(update={"conditions": conditions, "relation": name}), [t for t in rest if t not in near]


def _check_reach(amount: Term, term: Term, rest: Terms, attempt: Attempt) -> None:
    """A region's output is not each of its counties', unless the question goes by way of the region."""
    if term.type in ("", amount.type) or term.kind == "relation":
        return
    if not (routes := attempt.schema.routes(amount.type, term.type)):
        raise Unreadable(f"Nothing in the data joins {amount.type} to {term.type}.".replace("_", " "), [term.text])
    if not attempt.is_amount(amount) or all(hop.to_one for hop in routes[0]):
        return
    attempt.cost += 1.5
    owner = routes[0][0].end.name
    if routes[0][0].to_one and all(other.type != owner for other in of_kind(rest, "type")):
        said = f"The data has that for each {owner}, not for each {term.type}.".replace("_", " ")
        raise Unreadable(said, [term.text], "not_found")


def _aggregates(
    frame: Frame, amount: Term, group: Term | None, by: str | None, rest: Terms, attempt: Attempt
) -> tuple[Any, Any]:
    """What makes each group's number, and what then makes one number of those."""
    said, rank = list(dict.fromkeys(frame.aggregates)), frame.rank
    if frame.has("together") and not said:
        said = ["sum"]
    extreme = "" if not rank else "min" if rank.role in _LOW else "max"
    if frame.asks == "share":
        if said not in ([], ["sum"]):
            raise misfit(*of_kind(frame.terms, *said))
        return "share", None
    counted = not (
        attempt.is_amount(amount)
        or amount.operands
        or attempt.holds(amount, "flag")
        or (rank and attempt.holds(amount, "date"))
    )
    counted |= (
        frame.asks == "count"
        and amount.kind == "column"
        and (frame.has("distinct") or holds_years(attempt.attribute(amount)))
    )
    counted |= amount.kind == "series" and frame.asks == "count" and not rank and not said
    if counted:
        outer = next((name for name in said if name != "sum"), None) or (extreme if frame.key and by and rank else None)
        if (outer and not frame.key) or outer == "stdev":
            raise misfit(*of_kind(frame.terms, *said, "rank"))
        if rank and not by:
            raise misfit(rank)
        return "count", outer
    if (len(said) > 2 or (said[1:] and not by)) and (said != ["sum", "mean"] or not frame.has("together")):
        raise misfit(*of_kind(frame.terms, *said))
    if said[1:] and frame.key:
        return said[1], said[0]
    if said[1:]:
        raise misfit(*of_kind(frame.terms, *said))
    if said == ["mean"] and frame.key and by and _averages_totals(frame.key, amount, attempt):
        return "sum", "mean"
    if said and rank and not by:
        raise misfit(rank)
    if rank and frame.key and not frame.head:
        if frame.key.role == "adverb":
            return said[0] if said else "sum" if adds_up(amount, attempt) else extreme, extreme
        if not said:
            return extreme, None
    aggregate = said[0] if said else _unsaid(frame, amount, group, by, extreme, attempt)
    if aggregate == "sum" and amount.kind == "column":
        _check_level(amount, by, rest, attempt)
    return aggregate, None


def _averages_totals(key: Term, amount: Term, attempt: Attempt) -> bool:
    """“Average sales per order” is one number, where "per city" is a table."""
    if not adds_up(amount, attempt):
        return False
    if key.kind == "grain":
        options = {"one average of the totals": 0, "an average for each": 0}
        return key.role == "adverb" or (
            key.led_by("per") and attempt.decide("average per period", options) != "an average for each"
        )
    if key.kind == "type":
        return key.led_by("per") and not attempt.schema.types[key.type].label_from
    return key.led_by("per") and key.attribute.endswith("_id") and "id" not in key.text.lower()


def _unsaid(
    frame: Frame, amount: Term, group: Term | None, by: str | None, extreme: str, attempt: Attempt
) -> str | None:
    """The aggregate where the question names none."""
    schema, type, rank = attempt.schema, attempt.schema.types[amount.type], frame.rank
    if by == "position" or (group and group.kind == "type" and group.type == type.name and type.rows_stay_apart):
        return None
    if attempt.holds(amount, "date") and not amount.operands:
        return extreme
    totals = adds_up(amount, attempt) or (
        type.is_table
        and (
            frame.asks == "count"
            or bool(rank and rank.role in ("most", "least") and not is_a("intensive", amount.attribute))
        )
    )
    if not by:
        named = any(t.kind == "filter" and t.type == type.name and attempt.is_name(t) for t in frame.rest)
        return extreme or ("sum" if totals and (adds_up(amount, attempt) or not named) else None)
    if totals:
        return "sum"
    if type.domain:  # Readings over time: a month's highest is its peak, and a site's higher flow its mean.
        return extreme if rank and (by != "entity" or rank.role in ("max", "min")) else "mean"
    if group and group.kind == "type" and group.type != type.name and not schema.has_many(group.type, type.name):
        return None
    options = {"mean": 0.0, "sum": 0.0} | ({extreme: 0.0} if extreme else {})
    if is_a("intensive", amount.attribute):
        del options["sum"]
    return attempt.decide(f"{amount.attribute} of a group", options)


def _check_level(amount: Term, by: str | None, rest: Terms, attempt: Attempt) -> None:
    type = attempt.schema.types[amount.type]
    one_time = by in ("month", "day") or any(
        len(t.periods) == 1 and len(t.periods[0].first or "") > 4 and t.periods[0].first == t.periods[0].last
        for t in rest
    )
    if not type.is_table and type.is_level(amount.attribute) and not one_time:
        name = amount.attribute.replace("_", " ")
        raise Unreadable(
            f"The values of {name} don't add up over time. Ask for one month, or for the average.",
            [amount.text],
            "ambiguous",
        )


def _outcome(frame: Frame, group: Term | None, by: str | None, amount: Term, combine: str | None) -> dict[str, Any]:
    """The order, the limit and the kind of answer."""
    rank, head = frame.rank, frame.head
    if frame.asks == "all" or (
        frame.asks == "closed" and rank and rank.role not in ("more", "fewer") and not frame.having
    ):
        raise misfit(rank or amount)
    if rank and rank.role in ("first", "last") and amount.kind == "series":
        output = "one" if frame.asks == "when" or head else "value"
        return {"order": "earliest" if rank.role == "first" else "latest", "limit": 1, "output": output}
    if not by or combine:
        if (rank and (rank.skip or rank.number or frame.rival or rank.role in ("more", "fewer", "top", "sorted"))) or (
            frame.asks == "closed" and not frame.having
        ):
            raise misfit(rank or amount)
        if frame.having and frame.asks != "closed":
            raise misfit(amount)
        return {"output": "exists" if frame.asks == "closed" else "value"}
    counts = frame.asks == "count" and bool(head and head.follows in ("count", "distinct", "filter", "value"))
    if not rank or (frame.key and not head):
        if rank and (rank.number or rank.skip or frame.aggregates):
            raise misfit(rank)
        return {
            "output": "table"
            if frame.key or frame.asks == "spread"
            else "exists"
            if frame.asks == "closed"
            else "count"
            if counts
            else "list"
        }
    order = {"order": "lowest" if rank.role in _LOW else "highest"}
    if frame.rival:
        if len(frame.rival.values) != 1 or not group or frame.rival.column != (group.type, group.attribute or "label"):
            raise misfit(frame.rival)
        return order | {"beyond": frame.rival.values[0], "output": "count" if counts else "list"}
    if rank.role == "sorted" and not rank.number:
        return order | {"output": "table"}
    limit = int(rank.number or (head.number if head else 0) or 1)
    if rank.role in ("more", "fewer") and not any(term.items for term in frame.rest):
        raise misfit(rank)
    output = "count" if counts else "list" if limit > 1 or (head and head.plural) else "one"
    return order | {"limit": limit, "skip": rank.skip, "output": output}
