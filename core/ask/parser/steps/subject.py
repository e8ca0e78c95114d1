"""What a question is about."""

from core.ask.parser.english import is_a
from core.ask.parser.filters import time_column
from core.ask.parser.frame import Frame
from core.ask.parser.terms import (
    Attempt,
    Term,
    Terms,
    Unreadable,
    first,
    misfit,
)


def implied_head(frame: Frame, attempt: Attempt) -> Term:
    """Where no noun says what is asked for: "who wrote Emma", "how many survived"."""
    schema, named = attempt.schema, [term for term in frame.rest if term.type]
    if frame.asks == "when":
        return time_column(frame.rest, attempt)
    if relation := first(named, "relation"):
        join = next(join for join in schema.joins if (join.source.name, join.relation) == relation.column)
        given = {term.type for term in named if term.kind == "filter"}
        return Term("type", relation.text, (join.source if join.target.name in given else join.target).name)
    if frame.asks == "closed" and named and named[0].kind == "filter" and attempt.is_name(named[0]):
        return Term("type", "", named[0].type)
    rows = rows_named(named, attempt)
    if frame.asks in ("who", "where"):
        return asked_for(frame.asks, rows, frame, attempt)
    only_names = bool(named) and all(term.kind == "filter" and attempt.is_name(term) for term in named)
    if frame.asks == "count" and only_names and schema.types[rows.type].rows_stay_apart:
        children = [hop.end.name for hop in schema.hops[rows.type] if hop.join.by_key and not hop.to_one]
        if len(children) != 1:
            raise misfit(*named)
        return Term("type", "", children[0])
    if not frame.asks and only_names and not frame.has("name", "id", "sum"):
        raise Unreadable("I can't tell what you want to know about that.", [term.text for term in named])
    return rows.but(plural=not only_names)


def rows_named(named: Terms, attempt: Attempt) -> Term:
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


def asked_for(word: str, rows: Term, frame: Frame, attempt: Attempt) -> Term:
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


def check_number(head: Term, attempt: Attempt) -> None:
    """“The 8 wells” must be all of them."""
    if head.number and (head.kind != "type" or head.number != attempt.schema.types[head.type].count):
        raise misfit(head)
