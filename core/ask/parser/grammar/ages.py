"""“Oldest” and "younger" are about an age or a birth. Another date counts only if it says when the thing began."""

from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.ask.parser.lexicon import attribute_words
from core.ask.schema import EntityType

# Each word's role on an age, and on a date.
_ROLES = {
    "oldest": ("max", "first"),
    "youngest": ("min", "last"),
    "older": ("higher", "lower"),
    "younger": ("lower", "higher"),
}
BIRTH = frozenset({"birth", "born", "dob", "birthday", "birthdate"})
_BEGINNING = frozenset(
    "date day month year time timestamp of on at in log published publication created creation built "  # noqa: SIM905
    "made founded established released release opened issued issue filed placed order ordered planted "
    "manufactured posted added".split()
)


def settle_ages(sentence: Sentence) -> None:
    for term in sentence.free(*_ROLES):
        of_age, of_date = _ROLES[term.kind]
        types = _whose(sentence, term)
        following = sentence.after(term)
        dates = (words for type in types for words in _names(type, "date"))
        dated = following.tight and following.kind == "attribute" and any({*following.words} <= {*d} for d in dates)
        if term.kind == "oldest" and (dated or sentence.has_series or following.kind in ("points", "day", "month")):
            term.kind = of_date
        elif ages := [words for type in types for words in _names(type, "number") if "age" in words]:
            _put(sentence, term, of_age, ages[0] if len(ages) == 1 else ("age",))
        elif len(found := _beginnings(sentence, types)) == 1 and not _is_limit(sentence, term):
            type, name = found[0]
            if type.attributes[name].kind == "number":
                of_date = {"first": "min", "last": "max"}.get(of_date, of_date)
            _put(sentence, term, of_date, attribute_words(name))
        else:
            said = f"The data has no age to tell {quoted([term.text])} by. Name the date that you mean."
            raise Unreadable(said, [term.text])


def _whose(sentence: Sentence, term: Term) -> list[EntityType]:
    """The type that the word stands beside, or else any that the question could be about."""
    noun = sentence.after(term, "value")
    if noun.kind != "type" or not noun.tight:
        noun = next((t for t in reversed(sentence.terms[: sentence.terms.index(term)]) if t.kind == "type"), noun)
    names = {noun.type} if noun.kind == "type" else {other.type for other in sentence.terms if other.type}
    return [type for name, type in sentence.schema.types.items() if name in names or not names]


def _names(type: EntityType, kind: str) -> list[tuple[str, ...]]:
    return [attribute_words(name) for name, attribute in type.attributes.items() if attribute.kind == kind]


def _beginnings(sentence: Sentence, types: list[EntityType]) -> list[tuple[EntityType, str]]:
    dates = [
        (type, name, set(attribute_words(name)))
        for type in types
        for name, attribute in type.attributes.items()
        if attribute.kind == "date" or (attribute.kind == "number" and {"year", "born"} & set(name.split("_")))
    ]
    births = [(type, name) for type, name, words in dates if words & BIRTH]
    if births or "who" in sentence.said[:1]:
        return births
    return [(type, name) for type, name, words in dates if words <= _BEGINNING | set(attribute_words(type.name))]


def _is_limit(sentence: Sentence, term: Term) -> bool:
    """“Older than 60” can't be told from a date without knowing today's."""
    return term.kind in ("older", "younger") and sentence.after(term, "than").kind in ("number", "period")


def _put(sentence: Sentence, term: Term, role: str, words: tuple[str, ...]) -> None:
    term.kind = role
    sentence.terms.insert(sentence.terms.index(term) + 1, Term("attribute", term.text, words=words))
