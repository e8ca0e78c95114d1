"""Search with no planning: the workflows that match some words, ranked, each with its reason."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from core.context import Context
from core.language.lists import listed
from core.plan.evidence import search_filters
from core.plan.types import Edits, PlanFilters, PlanOptions, Strict
from core.records.workflow import Workflow, cost_unit_of
from core.results import Frozen, Provenance, Usage
from core.retrieval.fusion import Fusion, Hit
from core.store.base import Document
from core.text import STOP_WORDS, stem, terms
from core.trace import Span

MAX_MATCHES = 1000
READ_FOR_MENTIONS = 300  # Steps are in no index that spans workflows, so this many of the best hits are read whole.
_ASKING = r"(?:which|what)(?: of)?|(?:list|show|find|search|give)(?: me)?(?: for)?|(?:are|is) there|do \w+ have|any"
_USING = (
    r"us(?:es?|ing)|(?:mention|call|need)(?:s|ing)?|(?:requir|involv)(?:es?|ing)|touch(?:es|ing)?"
    r"|(?:integrates?|works?) with|(?:connects?|talks?) to|(?:depends?|rely|relies) on|with"
)
_QUESTION = re.compile(
    rf"(?:{_ASKING})(?: (?:all|the|our|my|any|an?|of|available|existing))*"
    r" (?:workflows|(?<=there a )workflow|(?<=have a )workflow)\b"
    r"(?: (?:do \w+ have|are there|exist|are available|that|which|are|can|do|does)\b)*"
    rf"(?: (?P<mentions>{_USING})\b| (?:about|for|on|to|related to|deal with)\b)?(?P<subject>.*)",
    re.IGNORECASE | re.DOTALL,
)
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


class SearchOptions(Strict):
    top_k: int = Field(default=10, ge=1, le=MAX_MATCHES)
    dense_weight: float = Field(default=0.7, ge=0, le=1)
    fusion: Literal["weighted", "rrf"] = "weighted"
    filters: PlanFilters = PlanFilters()
    exclude: tuple[str, ...] = ()


class Match(Frozen):
    """`score` is the hybrid search's, `dense_part + lexical_part`. It ranks, and is no probability."""

    rank: int
    workflow_id: str
    title: str
    description: str
    score: float
    dense_part: float
    lexical_part: float
    reason: str
    task_type: str | None
    download_cost: int | float | None
    execution_cost: int | float | None


class Matches(Frozen):
    """`searched_for` is the query without a frame such as "which workflows use"."""

    pipeline: Literal["search"] = "search"
    query: str
    searched_for: str
    answer: str
    results: tuple[Match, ...]
    cost_unit: str
    options: SearchOptions
    provenance: Provenance
    notices: tuple[str, ...]
    usage: Usage
    elapsed_ms: float
    trace: tuple[Span, ...]


def asks_for_a_list(text: str) -> bool:
    """True of "Which workflows use Slack?", which wants the workflows themselves and not a job done."""
    return _QUESTION.match(text) is not None


def search(query: str, context: Context, options: SearchOptions) -> Matches:
    """A question about what workflows use gets only those that mention it. Any other gets the nearest."""
    framed = _QUESTION.match(query)
    subject = (framed["subject"].strip(" ?.!:") if framed else "") or query
    must_mention = bool(framed and framed["mentions"]) and subject != query
    filters = search_filters(PlanOptions(filters=options.filters, edits=Edits(banned=options.exclude)))
    searcher, wanted = context.searcher, _content_words(subject)
    depth = max(options.top_k, READ_FOR_MENTIONS if must_mention else 0)
    (hits,) = searcher.search([subject], depth, Fusion(options.dense_weight, options.fusion), filters)
    with context.tracer.span("explain matches", words=list(wanted.values())):
        places = searcher.records([hit.id for hit in hits], _terms_by_place)
        found = [(hit, _mentions(wanted, own)) for hit, own in zip(hits, places, strict=True)]
        if must_mention:
            choices = [set(_content_words(one).values()) for one in re.split(r"\bor\b", subject, flags=re.IGNORECASE)]
            found = [(hit, own) for hit, own in found if any(words and words <= own.keys() for words in choices)]
        shown = found[: options.top_k]
        workflows = searcher.records([hit.id for hit, _ in shown], Workflow.from_document)
    results = tuple(
        Match(
            **workflow.model_dump(include=set(Match.model_fields) & set(Workflow.model_fields)),
            rank=rank,
            score=hit.score,
            dense_part=hit.dense_part,
            lexical_part=hit.lexical_part,
            reason=_reason(hit, mentions),
        )
        for rank, (workflow, (hit, mentions)) in enumerate(zip(workflows, shown, strict=True), 1)
    )
    if must_mention and len(hits) == depth < searcher.index.collection.count:
        context.notice(f"Only the {depth} best hits were read for a mention of “{subject}”. There may be more.")
    if not hits:
        answer = "No workflow passes the filters."
    elif must_mention:
        answer = _mentioning(subject, len(found), len(results), bool(filters))
    else:
        answer = _nearest(subject, results, any(mentions for _, mentions in shown))
    return Matches(
        query=query,
        searched_for=subject,
        answer=answer,
        results=results,
        cost_unit=cost_unit_of(context.searcher.index),
        options=options,
        **context.outcome(),
    )


def _content_words(text: str) -> dict[str, str]:
    """Each word as it was typed, by its stem. A name such as LinkedIn stays whole."""
    typed = (word for word in _WORD.findall(text) if word.lower() not in STOP_WORDS)
    return {" ".join(terms(word.lower())) or stem(word.lower()): word for word in typed}


def _terms_by_place(document: Document) -> dict[str, frozenset[str]]:
    workflow = Workflow.from_document(document)
    places: dict[str, Sequence[object]] = {
        "title": [workflow.title],
        "description": [workflow.description],
        "tags": [*workflow.tags, workflow.task_type, workflow.state, workflow.year],
        "inputs or outputs": [*workflow.inputs, *workflow.outputs],
        "requirements": [*workflow.requirements, workflow.credential_types, workflow.trigger],
        "steps": [f"{node.title} {node.text} {node.capability or ''}" for node in workflow.nodes()],
        "source": [workflow.source_name],
    }
    return {place: frozenset(terms(" ".join(map(str, filter(None, texts))))) for place, texts in places.items()}


def _mentions(wanted: dict[str, str], places: dict[str, frozenset[str]]) -> dict[str, str]:
    """The first place that holds each word."""
    first = {
        word: next((place for place, held in places.items() if held.issuperset(stems.split())), "")
        for stems, word in wanted.items()
    }
    return {word: place for word, place in first.items() if place}


def _reason(hit: Hit, mentions: dict[str, str]) -> str:
    said = [
        f"{listed((f'“{word}”' for word in mentions if mentions[word] == place), limit=4)} in its {place}"
        for place in dict.fromkeys(mentions.values())
    ]
    words = f"Has {', '.join(said)}" if said else "No word in common"
    return f"{words}; similarity in meaning {hit.cosine:.2f}."


def _mentioning(subject: str, total: int, shown: int, filtered: bool) -> str:
    passing = " that passes the filters" * filtered
    if not total:
        return f"No workflow{passing} mentions “{subject}”."
    how_many = "One workflow mentions" if total == 1 else f"{total:,} workflows mention"
    return f"{how_many} “{subject}”{f'; here are the best {shown}' if shown < total else ''}."


def _nearest(subject: str, results: Sequence[Match], share_a_word: bool) -> str:
    if not share_a_word:
        return f"No workflow has a word of “{subject}”. The nearest in meaning is {results[0].title}."
    return f"The best match for “{subject}” is {results[0].title}."
