"""Hybrid search for a question: the context of an open answer, and the nearest misses of a declined one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.ask.parser.mentions import Mention
from core.ask.query import Query
from core.ask.schema import Schema
from core.ask.types import AskOptions, Retrieved
from core.context import Context
from core.retrieval.fusion import Fusion, fuse
from core.store.filters import Filter
from core.text import keyword

POOL = 100


@dataclass(frozen=True)
class Retrieval:
    """`hits` are the top k, and `others` the ids of the rest of the pool, in order."""

    text: str
    expanded: bool
    auto_filter: dict[str, list[str]]
    filter: dict[str, list[str]]
    pooled: int
    hits: tuple[Retrieved, ...]
    others: tuple[str, ...]


def expand(question: str, mentions: Sequence[Mention]) -> str:
    """The question, then what the collection calls the values that it names in other words."""
    senses = (min(mention.senses, key=lambda sense: sense.cost) for mention in mentions if mention.senses)
    names = (name for sense in senses if sense.canonical for meaning in sense.meanings for name in meaning.values)
    return " ".join(dict.fromkeys([question, *names]))


def retrieve(
    context: Context,
    schema: Schema,
    question: str,
    expanded: str,
    query: Query | None,
    exact: Collection[str],
    options: AskOptions,
) -> Retrieval:
    """The pool is reranked: entities that the question names or that answer it go first."""
    auto = {"entity_type": query.types} if query else {}
    domains = sorted({schema.types[type].domain for type in auto.get("entity_type", ())} - {""})
    auto |= {"domain": domains} if len(domains) == 1 else {}
    own = {"entity_type": options.entity_types, "domain": options.domains}
    applied = auto | {field: list(values) for field, values in own.items() if values}
    filters = [Filter(field, frozenset(map(keyword, values))) for field, values in applied.items()]
    (pool,) = context.searcher.pools([expanded], filters, POOL)
    with context.stage("rerank", top_k=options.top_k, dense_weight=options.dense_weight) as span:
        pooled = fuse(pool, Fusion(options.dense_weight, options.fusion), POOL)
        pooled.sort(key=lambda hit: hit.id not in exact)
        hits = tuple(
            Retrieved(
                id=hit.id, type=entity.type, label=entity.label, score=hit.score, cosine=hit.cosine, bm25=hit.bm25
            )
            for hit in pooled[: options.top_k]
            for entity in [schema.entities[hit.id]]
        )
        span.outputs = {"kept": [hit.label for hit in hits]}
    others = tuple(hit.id for hit in pooled[options.top_k :])
    return Retrieval(expanded, expanded != question, auto, applied, len(pooled), hits, others)
