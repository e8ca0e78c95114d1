"""Ask: read the question, run its query over all matching rows, and show what the answer rests on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.ask.answer import metadata
from core.ask.answer.evidence import Evidence, source_row
from core.ask.answer.sentence import say
from core.ask.answer.wording import Wording
from core.ask.executor import traversal
from core.ask.executor.execute import Outcome, execute
from core.ask.executor.selection import Selector
from core.ask.executor.traversal import Walk
from core.ask.local_reasoner import LocalReasoner
from core.ask.model_reasoner import ModelReasoner
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.mentions import find_mentions
from core.ask.parser.parse import Reading
from core.ask.parser.senses import Mention
from core.ask.parser.validation import shared_names
from core.ask.picks import remembered
from core.ask.query import Query
from core.ask.reasoner import Reasoner
from core.ask.retrieval import Retrieval, expand, retrieve
from core.ask.types import Answer, AskOptions, Choice
from core.context import Context
from core.language.lists import listed

SOURCE_ROWS = 100
GROUPS = 40


def ask(
    question: str, context: Context, lexicon: Lexicon, options: AskOptions, on_text: Callable[[str], None] | None = None
) -> Answer:
    selector, words = Selector(context.searcher.index, lexicon.schema), Wording(lexicon)
    reasoner = _reasoner(context, lexicon, options)
    with context.stage("expand", question=question) as span:
        mentions = find_mentions(question, lexicon)
        span.outputs = {"expanded": (expanded := expand(question, mentions))}
    for mention in (mention for mention in mentions if mention.corrected):
        context.notice(f"I read “{mention.text}” as “{mention.corrected}”.")
    reading = _read(question, mentions, reasoner, context, lexicon, options)
    outcome = _compute(reading, context, selector)
    walk = _traverse(reading, outcome, context, selector, options)
    is_open = reading.status == "described"
    retrieval = retrieve(
        context, lexicon.schema, question, expanded, reading.query, walk.hops, options, is_open=is_open
    )
    if is_open and outcome.status == "answered":
        said = _described(question, walk, retrieval, reasoner, lexicon, on_text)
    elif reading.query:
        said = _exact(reading.query, outcome, context, selector, words)
    else:
        said = _declined(reading, words)
    return Answer(
        query=question,
        options=options,
        route=metadata.route(reading),
        confidence=metadata.confidence(reading, said["status"]),
        understood=words.query(reading.query, one_row_each=outcome.one_row_each) if reading.query else "",
        typed_query=reading.query,
        exact=said["status"] == "answered" and not reading.guesses,
        guesses=reading.guesses,
        choices=_choices(reading, lexicon, options, words),
        subgraph=traversal.subgraph(
            lexicon.schema, lexicon.noun, walk.hops or {hit.id: 0 for hit in retrieval.hits}, walk.size
        ),
        metadata=metadata.metadata(lexicon.schema, reading, retrieval, walk, outcome, context.tracer.spans),
        **said,
        **context.outcome(),
    )


def _reasoner(context: Context, lexicon: Lexicon, options: AskOptions) -> Reasoner:
    local = LocalReasoner(context, lexicon, remembered(context.searcher) | dict(options.picks))
    return ModelReasoner(context.model, local, context, lexicon) if context.model else local


def _read(
    question: str,
    mentions: tuple[Mention, ...],
    reasoner: Reasoner,
    context: Context,
    lexicon: Lexicon,
    options: AskOptions,
) -> Reading:
    with context.stage("read", phrases=[mention.text for mention in mentions]) as span:
        reading = reasoner.read(question, mentions)
        span.cached = context.usage.cached_calls > 0
        if reading.query and not _is_allowed(reading.query, lexicon, options):
            problem = f"That is outside the filter ({listed([*options.entity_types, *options.domains])})."
            reading = replace(reading, status="out_of_scope", query=None, problem=problem)
        span.decision, span.reason = reading.status if not reading.query else "typed query", reading.problem
        span.outputs = reading.query.model_dump(mode="json", exclude_defaults=True) if reading.query else {}
    return reading


def _choices(reading: Reading, lexicon: Lexicon, options: AskOptions, words: Wording) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            label=option.label,
            understood=words.query(option.query),
            picks={decision.key: decision.means for decision in option.decisions},
        )
        for option in reading.options
        if _is_allowed(option.query, lexicon, options)
    )


def _is_allowed(query: Query, lexicon: Lexicon, options: AskOptions) -> bool:
    domains = {lexicon.schema.types[type].domain for type in query.types}
    return all(
        not wanted or own & set(wanted)
        for own, wanted in ((set(query.types), options.entity_types), (domains, options.domains))
    )


def _compute(reading: Reading, context: Context, selector: Selector) -> Outcome:
    if (query := reading.query) is None:
        return Outcome()
    with context.stage("compute", store=context.store) as span:
        outcome, span.cached = selector.schema.memo.one("outcome", query, lambda: execute(selector, query))
        span.decision, span.reason = outcome.status, outcome.problem
        span.outputs = {"entities": len(outcome.subjects or ()), "groups": len(outcome.groups)}
    return outcome


def _traverse(reading: Reading, outcome: Outcome, context: Context, selector: Selector, options: AskOptions) -> Walk:
    if reading.query is None or outcome.subjects is None:
        return Walk()
    with context.stage("traverse", max_hops=options.hops) as span:
        if reading.status == "described":
            walk = traversal.around(selector.schema, outcome.subjects, min(options.hops, 1), named=True)
        else:
            walk = traversal.walk(selector, reading.query, outcome, options.hops)
        span.outputs = {"seeds": walk.seed_count, "nodes": walk.size, "expansion_ratio": walk.expansion_ratio}
    return walk


def _exact(query: Query, outcome: Outcome, context: Context, selector: Selector, words: Wording) -> dict[str, Any]:
    def gather() -> dict[str, Any]:
        evidence = Evidence(selector, query, outcome)
        rows = tuple(evidence.rows(SOURCE_ROWS + 1))
        count = len(rows) if len(rows) <= SOURCE_ROWS else evidence.count()
        return {"sources": rows[:SOURCE_ROWS], "source_count": count, "plot": evidence.plot(words.measure(query))}

    with context.stage("gather sources") as span:
        gathered, span.cached = selector.schema.memo.one("evidence", (query, words.measure(query)), gather)
    for note in outcome.notes:
        context.notice(note)
    for label, names in shared_names(query, selector.schema).items():
        context.notice(f"“{label}” takes in {listed(names, limit=5)}. For one of them, ask by its id.")
    groups = outcome.groups if query.order or not outcome.kept else outcome.kept
    return gathered | {
        "status": outcome.status,
        "answer": outcome.problem or say(query, outcome, words),
        "value": outcome.value,
        "unit": outcome.unit,
        "groups": tuple(groups[:GROUPS]) if query.group_by else (),
        "group_unit": outcome.group_unit,
        "sql": outcome.sql,
    }


def _described(
    question: str,
    walk: Walk,
    retrieval: Retrieval,
    reasoner: Reasoner,
    lexicon: Lexicon,
    on_text: Callable[[str], None] | None,
) -> dict[str, Any]:
    hits = [hit.id for hit in retrieval.hits]
    narrow = (walk.seeds or hits)[: len(hits) or 1]
    wide = list(dict.fromkeys([*narrow, *hits, *walk.hops, *retrieval.others]))[: 4 * len(hits) or 1]
    text, cited = reasoner.describe(question, narrow, wide, on_text)
    rows = tuple({"cited as": n} | source_row(lexicon.schema, id) for n, id in enumerate(cited, 1))
    return {
        "status": "described" if text else "not_found",
        "answer": text or "The data says too little about that to answer it.",
        "sources": rows,
        "source_count": len(rows),
    }


def _declined(reading: Reading, words: Wording) -> dict[str, Any]:
    problem = reading.problem or f"That is outside this collection, which holds {words.coverage()}."
    offer = f" Did you mean {listed(reading.suggestions, 'or')}?" if reading.suggestions else ""
    return {
        "status": reading.status,
        "answer": problem + offer,
        "unread": reading.unread,
        "suggestions": reading.suggestions,
    }
