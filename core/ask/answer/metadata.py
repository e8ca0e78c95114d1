"""The route that an answer took, and its metadata."""

from collections import defaultdict
from collections.abc import Sequence

from core.ask.executor.execute import Outcome
from core.ask.executor.traversal import Walk
from core.ask.parser.parse import Reading
from core.ask.query import Query
from core.ask.retrieval import Retrieval
from core.ask.schema import Schema
from core.ask.types import Metadata, Route, Status
from core.trace import Span

LISTED_IDS = 200
# Set by judgement, not fitted. Below 0.6, a run goes to the review queue.
_CONFIDENCE = {
    "answered": 0.95, "not_found": 0.9, "out_of_scope": 0.9, "described": 0.7, "ambiguous": 0.5, "not_understood": 0.4,
}  # fmt: skip


def confidence(reading: Reading, status: Status) -> float:
    return _CONFIDENCE[status] - 0.15 * (status == "answered" and bool(reading.guesses))


def route(reading: Reading) -> Route:
    query = reading.query
    if reading.status == "described":
        return "generated"
    if query is None:
        return "out_of_scope"
    if query.measure is None and query.output != "count" and (query.links or query.among):
        return "relationship"
    return "aggregation" if _aggregation_type(query) else "attribute"


def _aggregation_type(query: Query) -> str | None:
    if query.output == "unit":
        return None
    if query.output == "count":
        return "distinct" if query.distinct else "count"
    if query.measure is None:
        return None if query.output != "list" else "list" if query.attribute == "label" else "distinct"
    if query.order and any(c.attribute == query.attribute and len(c.values) > 1 for c in query.conditions):
        return "comparison"
    return {"highest": "max", "lowest": "min"}.get(query.order or "") or query.combine or query.aggregate


def metadata(
    schema: Schema, reading: Reading, retrieval: Retrieval, walk: Walk, outcome: Outcome, spans: Sequence[Span]
) -> Metadata:
    query = reading.query if reading.status == "answered" else None
    aggregation = _aggregation_type(query) if query else None
    joins = bool(query and (query.links or len(query.types) > 1)) or walk.walked
    attribute = query and ((query.measure and query.measure.attribute) or query.attribute)
    ids = sorted(walk.hops, key=walk.hops.__getitem__) or [hit.id for hit in retrieval.hits]
    timings = defaultdict[str, float](float)
    for span in spans:
        timings[span.name] += span.duration_ms
    return Metadata(
        query_expanded=retrieval.expanded,
        expanded_query=retrieval.text,
        detected_aggregation_type=aggregation,
        relationship_detection={
            "is_relationship_query": joins,
            "confidence": confidence(reading, "answered") if joins else 0.0,
            "entity_types": query.types if query and joins else [],
            "hops": max(walk.hops.values(), default=0),
        },
        auto_filter=retrieval.auto_filter,
        retrieval_filter=retrieval.filter,
        initial_retrieval_count=retrieval.pooled,
        num_results=len(retrieval.hits),
        reranked=bool(retrieval.hits),
        direct_count=walk.seed_count if walk.named else None,
        targeted_search=walk.named,
        graph_traversal_applied=walk.walked,
        num_results_after_traversal=walk.size or len(ids),
        expansion_ratio=walk.expansion_ratio,
        retrieved_node_ids=tuple(ids[:LISTED_IDS]),
        retrieved_entity_types=tuple(dict.fromkeys(schema.entities.place(id)[0].name for id in ids)),
        scope_check={
            "in_scope": reading.status != "out_of_scope",
            "named": [mention.text for mention in reading.mentions if mention.names_data],
            "unread": list(reading.unread),
        },
        defusion_applied=reading.status == "out_of_scope",
        structured_extraction=query is not None,
        attribute_detected=attribute if attribute != "label" else None,
        is_aggregation=aggregation is not None,
        aggregation_retrieval=aggregation is not None and outcome.status == "answered",
        aggregation_result={"type": aggregation, "value": outcome.value, "unit": outcome.unit} if aggregation else None,
        retrieved_documents=retrieval.hits,
        timings=dict(timings),
    )
