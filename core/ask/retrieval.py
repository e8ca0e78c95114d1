"""Hybrid search for a question: the context of an open answer, and the nearest misses of a declined one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from core.ask.parser.senses import Mention
from core.ask.query import Query
from core.ask.schema import Schema
from core.ask.schema.search import search_rows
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
    senses = (min(mention.senses, key=lambda sense: sense.cost) for mention in mentions if mention.is_known)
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
    *,
    is_open: bool = False,
) -> Retrieval:
    """The pool is reranked: entities that the question names or that answer it go first.

    A table's rows have no vectors. They are hits by being among those or, for an open question, by their words.
    """
    auto = {"entity_type": query.types} if query else {}
    domains = sorted({schema.types[type].domain for type in auto.get("entity_type", ())} - {""})
    auto |= {"domain": domains} if len(domains) == 1 else {}
    own = {"entity_type": options.entity_types, "domain": options.domains}
    applied = auto | {field: list(values) for field, values in own.items() if values}
    filters = [Filter(field, frozenset(map(keyword, values))) for field, values in applied.items()]
    wanted = [type for type in schema.types.values() if type.name in applied.get("entity_type", [type.name])]
    pools = context.searcher.pools([expanded], filters, POOL) if any(type.members for type in wanted) else []
    with context.stage("rerank", top_k=options.top_k, dense_weight=options.dense_weight) as span:
        fused = [hit for pool in pools for hit in fuse(pool, Fusion(options.dense_weight, options.fusion), POOL)]
        scores = {hit.id: (hit.score, hit.cosine, hit.bm25) for hit in fused}
        tables = [type for type in wanted if not (type.members or options.domains)]
        rows = (id for id in exact if schema.entities.place(id)[0] in tables) if tables else ()
        scores |= dict.fromkeys(islice(rows, POOL), (1.0, 0.0, 0.0))
        if is_open and not exact:
            scores |= {id: (share, 0.0, 0.0) for id, share in search_rows(tables, question, POOL)}
        pooled = sorted(scores, key=lambda id: (id not in exact, -scores[id][0]))[:POOL]
        hits = tuple(
            Retrieved(id=e.id, type=e.type, label=e.label, score=score, cosine=cosine, bm25=bm25)
            for e in schema.entities.many(pooled[: options.top_k])
            for score, cosine, bm25 in [scores[e.id]]
        )
        span.outputs = {"kept": [hit.label for hit in hits]}
    return Retrieval(expanded, expanded != question, auto, applied, len(pooled), hits, tuple(pooled[options.top_k :]))
