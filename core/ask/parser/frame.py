"""Stage 5: each phrase gets its part in the question: what is asked for, measured, grouped by, ranked or filtered."""

from dataclasses import dataclass
from itertools import pairwise

from core.ask.parser.english import is_a, name_words
from core.ask.parser.phrases import flag_test
from core.ask.parser.terms import BE, DO, HAVE, RELATIVE, VERBS, Attempt, Term, Terms, first, misfit, of_kind
from core.ask.query import Bound

THINGS = ("type", "column", "series", "grain", "axis", "points")
AGGREGATES = ("mean", "median", "stdev", "sum")
TESTS = ("filter", "limit", "number", "period", "month")
_CUES = ("describe", "share", "rate", "spread", "count", "much", "when", "who", "where")
_IDLE = ("which", "list", "compare", "together", "distinct", "all", "both", "unit", "name", "id", "than", *VERBS)
_PAST = ("sold", "bought", "paid", "spent")
_COUNTING = ("most", "least", "more", "fewer")


@dataclass(frozen=True)
class Frame:
    """In "which city had the most orders in 2020", the `head` is city, the `amount` orders, and 2020 is in the `rest`.

    `key` is what "per" groups by. An amount that is no number is counted. `rival` is the name after "more than".
    """

    terms: Terms
    asks: str
    head: Term | None
    key: Term | None
    amount: Term | None
    aggregates: tuple[str, ...]
    rank: Term | None
    having: tuple[Bound, ...]
    rival: Term | None
    rest: Terms

    def has(self, *kinds: str) -> bool:
        return first(self.terms, *kinds) is not None


def settle(terms: Terms, attempt: Attempt) -> list[Term]:
    """Values and yes/no columns become filters, and words that only introduce another are dropped."""
    _check_verbs(terms)
    settled, carried = list[Term](), tuple[str, ...]()
    for at, term in enumerate(terms):
        own = _settled(term, terms[:at], terms[at + 1 :], attempt)
        if own and own.kind == "filter" and (twin := _twin(own, settled, attempt)):
            items = (*(twin.items or [twin]), *(own.items or [own]))
            settled[settled.index(twin)] = twin.but(values=twin.values + own.values, items=items, joint="or")
        elif own and _is_event(own, attempt):
            settled.append(Term("type", own.text, own.type, lead=carried + own.lead, follows=own.follows, plural=True))
            settled.append(own.but(kind="filter", role="present", words=(), lead=(), follows="type"))
        elif own:
            settled.append(own.but(lead=carried + own.lead))
        carried = () if own else term.lead
    return settled


def _is_event(term: Term, attempt: Attempt) -> bool:
    """“Hires” are the rows that have a hire date, and not those dates."""
    return term.plural and _is_dated_verb(term, attempt)


def _settled(term: Term, before: Terms, after: Terms, attempt: Attempt) -> Term | None:
    grouped = term.led_by("by", "per", "each") and not term.negated
    if term.kind == "series" and term.negated:
        return term.but(negated="", role="zero")
    if term.kind == "value":
        return term.but(kind="filter", role=term.role or "value")
    if attempt.holds(term, "flag") and not (grouped or term.follows in ("mean", "distinct")):
        return flag_test(attempt, term, yes=True)
    if term.kind == "grain" and term.text.lower().endswith(("ly", "annual")):
        if term.follows != "count" or term.lead or not first(after[:1], "type", "points"):
            return term.but(lead=("per",), role="adverb")
        type = attempt.schema.types.get(after[0].type)  # "How many monthly rows" counts rows, if they are monthly.
        if not (type and any(term.text.lower().startswith(type.attributes[name].grain[:2]) for name in type.dates)):
            raise misfit(term)
        return None
    if term.kind == "column" and term.lead == ("of",) and before and before[-1].bounds:
        return None if before[-1].column == term.column else term  # "Produced over 900 barrels of oil"
    if term.kind == "relation" and (grouped or term.follows in ("which", "rank")) and not first(after[:1], "value"):
        join = next(join for join in attempt.schema.joins if (join.source.name, join.relation) == term.column)
        return Term("type", term.text, join.target.name, relation=term, lead=term.lead) if join.by_key else term
    if term.kind == "type" and (
        term.is_participle
        or term.text.lower() in _PAST
        or (
            not term.plural
            and any(t.led_by(*DO) for t in before[-2:])
            and not term.lead
            and term.follows in ("value", "type")
            and term.type != before[-1].type
        )
    ):
        return term.but(role="verb")
    values = [other for other in (*before, *after) if other.kind in ("value", "filter") and other.type == term.type]
    if term.kind == "caption":
        if not any(term.attribute in ("", other.attribute) for other in values):
            raise misfit(term)
        return None
    if attempt.holds(term, "text") and not grouped and term.follows not in ("which", "count", "distinct"):
        return None if any(other.column == term.column and not other.items for other in values) else term
    return term


def _twin(term: Term, earlier: Terms, attempt: Attempt) -> Term | None:
    """A row has one city, so two cities that stand apart in a question ("in Leeds or in York") are alternatives."""
    if term.role not in ("value", "captioned") or term.negated or not earlier or earlier[-1].kind != "versus":
        return None
    return next((t for t in of_kind(earlier, "filter") if t.column == term.column and not t.negated), None)


def _check_verbs(terms: Terms) -> None:
    """A verb may be passed over only where it joins two things. "Are working" and "paid orders" say more."""
    data = [term for term in terms if term.type or term.kind in (*TESTS, "grain", "who")]
    for at, verb in enumerate(terms):
        following = terms[at + 1] if at + 1 < len(terms) else None
        if verb.kind != "link":
            continue
        if verb.lead[-1:] in (("by",), ("per",), ("in",), ("the",), ("a",)) and not verb.is_participle:
            raise misfit(verb)  # It is a noun here, as in "in fall 2004".
        state = verb.led_by(*BE) and (following is None or following.kind in ("together", "unit"))
        before_noun = following and following.kind == "type" and not following.lead and verb.is_participle
        timed = following and following.periods and not following.type and verb.led_by(*BE) and len(data) == 2
        alone = len(data) + bool(first(terms, "count")) < 2
        adjective = before_noun and verb.follows not in ("type", "value", "filter", "who")
        if alone or state or adjective:
            if verb.follows != "column" or verb.lead:
                raise misfit(verb)
        elif timed and verb.text.lower() in ("paid", "sent", "received", "processed", "used"):
            raise misfit(verb)


def frame_of(terms: Terms, attempt: Attempt) -> Frame:
    """Each part is found among the terms that the parts above it have left."""
    asks = _asks(terms)
    rank, extreme = _ranks(terms)
    things = [term for term in terms if term.kind in THINGS and not term.negated]
    ranked_by = _ranked_by(rank, terms, things, attempt) if rank else None
    key = _key([term for term in things if term is not ranked_by], terms)
    things = [term for term in things if term is not key and term is not ranked_by]
    tested = _tested_total(terms, things, asks, attempt) if not ranked_by else None
    amount = ranked_by or _amount(tested, things, terms, asks, attempt)
    things = [term for term in things if not (amount and term.kind == amount.kind and term.column == amount.column)]
    head = _head(things, terms, amount, attempt)
    than = first(terms, "than")
    rival = first(terms[terms.index(than) :], "filter") if than and rank else None
    aggregates = (*extreme, *(term.kind for term in of_kind(terms, *AGGREGATES)))
    placed = (head, key, amount, tested, rival)
    rest = [
        term
        for term in terms
        if term not in placed
        and term.kind not in (*_CUES, *AGGREGATES, *_IDLE, "rank")
        and not (amount and term.kind == amount.kind == "column" and term.column == amount.column and not term.negated)
    ]
    if (than and not rival) or any(term.kind in ("name", "id") and term.led_by("and") for term in terms):
        raise misfit(*of_kind(terms, "than", "name", "id"))
    return Frame(terms, asks, head, key, amount, aggregates, rank, tested.bounds if tested else (), rival, rest)


def is_closed(terms: Terms) -> bool:
    """Whether yes or no would answer it."""
    opens = terms[0].lead[:1] in [(verb,) for verb in (*BE, *DO, "has", "have")]
    if first(terms, "list") and first(terms, "type"):  # "Are there any? List them."
        opens &= not any(term.kind == "list" and (term is terms[-1] or term.led_by("there")) for term in terms)
    embedded = any(term.led_by("if", "whether") for term in terms[:2]) and not first(terms, "much", "sum")
    return ((opens or embedded) and not first(terms, "which", "who", "count", "much")) or (
        opens and terms[0].kind == "count"
    )


def _asks(terms: Terms) -> str:
    if is_closed(terms):
        return "all" if first(terms, "all") or any(term.led_by("each") for term in terms[:1]) else "closed"
    for word in of_kind(terms, "when", "who", "where"):  # Further in, they only start a clause.
        if any(term.type for term in terms[: terms.index(word)]) and not word.led_by(","):
            raise misfit(word)
    if first(terms, "share") and (count := first(terms[:1], "count")) and count.text.lower() == "how many":
        raise misfit(*of_kind(terms, "share"))
    for word, following in pairwise(terms):  # "Share of" is no verb.
        if word.kind == "both" and word.text.lower() == "share" and following.led_by("of"):
            raise misfit(word)
    cue = next((kind for kind in _CUES if first(terms, kind)), "")
    return "share" if cue == "rate" else cue


def _ranks(terms: Terms) -> tuple[Term | None, tuple[str, ...]]:
    """The ranking, and "max" or "min" if a second superlative says what each group's number is."""
    ranks = of_kind(terms, "rank")
    if len(ranks) < 2:
        return next(iter(ranks), None), ()
    one, other, *more = ranks
    if not more and one.role in ("top", "sorted") and not other.number:
        return other.but(number=one.number, joint=one.role), ()
    if not more and other.role in ("max", "min") and other.follows == "rank" and not other.lead:
        return one, (other.role,)
    raise misfit(*ranks)


def _ranked_by(rank: Term, terms: Terms, things: Terms, attempt: Attempt) -> Term | None:
    at = max(terms.index(term) for term in of_kind(terms, "rank"))
    later, earlier = terms[at + 1 :], [term for term in things if term in terms[:at]]
    if rank.role in ("first", "last"):
        return next((term for term in things if term.kind == "series" or attempt.holds(term, "date")), None)
    if rank.role in ("commonest", "rarest"):
        return None
    by = next((term for term in later if term.led_by("by", "based on", "in terms of")), None)
    if by and (
        rank.role in ("top", "bottom", "sorted")
        or (first(later[: later.index(by)], "type") and not any(map(attempt.is_amount, later[: later.index(by)])))
    ):
        later = later[later.index(by) :]
    near = [term for term in later if term in things and not term.led_by("per", "each")]
    if first(later, "share", "rate") and not any(map(attempt.is_amount, near)):
        return None
    counting = rank.role in _COUNTING or first(later[:2], "count") or (by and by is later[0])
    if counting and near and (near[0].kind != "type" or not near[0].led_by("in", "among", "for", "at")):
        measured = near[1:2] and attempt.is_amount(near[1]) and not near[1].lead
        return near[1] if measured else near[0]
    if counting and later and later[0].kind == "filter" and not later[0].lead:
        return None
    numbers = [term for term in (*near, *reversed(earlier)) if attempt.is_amount(term)]
    dates = [term for term in near if attempt.holds(term, "date")]
    verbs = [term for term in earlier if term.role == "verb" and counting]
    return next(iter([*(term for term in numbers if term in near), *dates, *numbers, *verbs]), None)


def _key(things: Terms, terms: Terms) -> Term | None:
    def groups(term: Term) -> bool:
        agent = term.follows in (*VERBS, "type", "column") and term.kind == "type" and term.led_by("the", "a", "an")
        passive = (
            term.plural
            and term.kind == "type"
            and (term.follows in VERBS or terms[terms.index(term) - 1].is_participle)
        )
        after = terms[terms.index(term) + 1 :][:1]  # "By authors from Canada" says whose, and makes no groups.
        picked = term.kind == "type" and term.plural and any(t.kind == "filter" and t.type == term.type for t in after)
        return term.led_by("per", "each") or (term.led_by("by") and not (agent or passive or picked))

    keys = [term for term in things if groups(term)]
    if first(terms, "series"):  # "Daily" then names a kind of series.
        keys = [term for term in keys if term.text.lower() != "daily"]
    if len(keys) > 1:
        raise misfit(*keys)
    return next(iter(keys), None)


def _tested_total(terms: Terms, things: Terms, asks: str, attempt: Attempt) -> Term | None:
    """The test that is on each group's number and not on each row, as in "cities with average rent over 900"."""
    if counted := of_kind(terms, "having"):
        if len(counted) > 1 or counted[0].negated:
            raise misfit(*counted)
        return counted[0]
    for at, term in enumerate(terms):
        heads = [thing for thing in things if thing in terms[:at] and not attempt.is_amount(thing)]
        bare = term.kind == "limit" and term.bounds and not term.unit and first(terms[:at], "count", *AGGREGATES)
        if bare and (asks == "closed" or (len(heads) > 1 and first(terms[terms.index(heads[0]) : at], "count"))):
            return term
        if term.kind != "filter" or not term.bounds or term.minus or term.negated:
            continue
        if (
            term.follows in AGGREGATES
            or first(terms[at + 1 : at + 2], "together")
            or first(terms[at + 1 :][-1:], "mean")
        ):
            if asks == "closed" or (heads and terms.index(heads[0]) < at - (term.follows in AGGREGATES)):
                return term
        elif heads and _could_be_total(term, heads, attempt) and not first(terms, *AGGREGATES):
            options = {"in total": 0, "in any one row": 1.5}
            return (
                term
                if attempt.decide(f"{term.attribute} of a {heads[0].text.lower()}", options) == "in total"
                else None
            )
    return None


def _could_be_total(test: Term, heads: Terms, attempt: Attempt) -> bool:
    head, type = heads[0], attempt.schema.types[test.type]
    if not adds_up(test, attempt) or any(term.kind == "type" and term.type == test.type for term in heads):
        return False
    if head.type in ("", test.type):
        return head.kind == "grain" or not (attempt.is_name(head) and type.rows_stay_apart)
    return attempt.schema.has_many(head.type, test.type)


def adds_up(term: Term, attempt: Attempt) -> bool:
    """Whether a group's amount is its total unless the question says otherwise."""
    type = attempt.schema.types[term.type]
    if term.kind == "series":
        own = (entity for entity in type.members if entity.label in term.values)
        texts = (text for e in own for name in (type.traits.variant, type.traits.description) for text in e.texts(name))
        return any(word in type.traits.totals for text in texts for word in text.replace(",", " ").split())
    if not type.is_table:
        return False
    return any(o.op == "times" for o in term.operands) or (
        is_a("additive", term.attribute) and not is_a("intensive", term.attribute)
    )


def _amount(tested: Term | None, things: Terms, terms: Terms, asks: str, attempt: Attempt) -> Term | None:
    if tested and tested.kind == "having":
        return tested.but(kind=tested.role, bounds=())
    if tested and tested.kind == "filter":
        return tested.but(kind="column", bounds=())
    if series := first(things, "series"):
        return series
    numbers = [term for term in things if attempt.is_amount(term) or term.operands or attempt.holds(term, "flag")]
    cue = first(terms, *AGGREGATES)
    if cue and (behind := [term for term in numbers if terms.index(term) > terms.index(cue)]):
        return behind[0]
    if tested:
        return numbers[0] if numbers else things[-1] if things else None
    if first(terms, "distinct", "spread") or any(term.role in ("commonest", "rarest") for term in terms):
        return None
    # In "products with a discount", the discount is a test.
    numbers = [term for term in numbers if cue or not (term.led_by(*HAVE, "in") and term is not things[0])]
    if not numbers and cue and cue.kind != "sum" and not first(terms, "count"):
        own = (term for term in terms if term.kind == "filter" and term.bounds and term.follows == cue.kind)
        return next((term.but(kind="column", bounds=()) for term in own), None)
    return numbers[0] if numbers else None


def _is_dated_verb(term: Term, attempt: Attempt) -> bool:
    """In "how many did we close", the rows are counted and not their closing dates."""
    return attempt.holds(term, "date") and term.words == name_words(term.attribute)[:-1] != ()


def _head(things: Terms, terms: Terms, amount: Term | None, attempt: Attempt) -> Term | None:
    nouns = [
        term
        for term in things
        if (term.role != "verb" or (terms[0].kind == "who" and term is things[0]))
        and term.role != "adverb"
        and not (amount and term.follows in ("after", "before", "minus", "fewer"))
        and not (attempt.holds(term, "date") and term.is_participle and terms[0].kind != "when")
        and not (terms[0].kind == "count" and _is_dated_verb(term, attempt))
        and not (term.kind in ("points", "axis") and amount and term.follows != "which")
    ]
    if terms[0].kind == "when":
        return next((term for term in nouns if attempt.holds(term, "date", "number")), None)
    for noun, owned in pairwise(nouns):
        asked = noun.follows == "which" and not noun.lead
        if (
            asked
            or noun.kind != "type"
            or not (
                owned.lead == ("s",)
                or (not owned.lead and not noun.plural and owned.kind == "column" and owned.follows == "type")
            )
        ):
            break
        return owned
    marked = [term for term in nouns if term.follows in ("which", "count") and not term.led_by(*RELATIVE)]
    return next(iter(marked or nouns), None)
