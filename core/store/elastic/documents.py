"""Documents as Elasticsearch holds them: the mapping, rows both ways, and filters."""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from core.store.base import Document, Vectors
from core.store.elastic import patches
from core.store.elastic.cluster import EVERYTHING, Json, any_of, within
from core.store.filters import Filter

MAX_DIMENSIONS = 4_096
FIELDS = ("id", "full_text", "stored")
"""What `document` needs of a row."""


def mapping(dimensions: int) -> Json:
    """For documents and for their children alike."""
    return {
        "dynamic": "strict",
        "date_detection": False,
        "dynamic_templates": [
            {"keywords": {"path_match": "keywords.*", "mapping": {"type": "keyword"}}},
            {"numbers": {"path_match": "numbers.*", "mapping": {"type": "double"}}},
        ],
        "properties": {
            "id": {"type": "keyword"},
            "parent": {"type": "keyword"},
            "ordinal": {"type": "integer"},
            **patches.FIELDS,
            "full_text": {"type": "text"},
            "terms": {"type": "text", "analyzer": "whitespace"},
            "length": {"type": "integer"},
            "embedding": {
                "type": "dense_vector",
                "dims": dimensions,
                "index": True,
                "similarity": "cosine",
                "index_options": {"type": "hnsw"},  # The default would quantise it to one bit a dimension.
            },
            "keywords": {"type": "object", "dynamic": True},
            "numbers": {"type": "object", "dynamic": True},
            "stored": {"type": "object", "enabled": False},
        },
    }


def row(document: Document) -> Json:
    # JSON text keeps the order of keys, which a cluster may change. It may also leave `embedding` out of `_source`.
    record = [document.terms, document.payload, document.keywords, document.numbers]
    stored = {"record": json.dumps(record), "digest": document.digest()}
    fields = {
        "id": document.id,
        "full_text": document.text,
        "terms": " ".join(map(token, document.terms)),
        "length": len(document.terms),
        "keywords": {field_name(name): list(values) for name, values in document.keywords.items()},
        "numbers": {field_name(name): number + 0.0 for name, number in document.numbers.items()},
        "stored": stored,
    }
    if document.vector is not None:
        stored["vector"] = pack(document.vector, "<f4")
        fields["embedding"] = document.vector.astype(float).round(9).tolist()  # Half the JSON, as near as float32.
    return fields


def document(row: Json) -> Document:
    terms, payload, keywords, numbers = json.loads(row["stored"]["record"])
    stored = vector(row) if "vector" in row["stored"] else None
    return Document(row["id"], row["full_text"], tuple(terms), payload, keywords, numbers, (), stored)


def vector(row: Json) -> Vectors:
    return unpack(row["stored"]["vector"], "<f4")


def pack(numbers: NDArray[Any], dtype: str) -> str:
    return b64encode(np.asarray(numbers, dtype).tobytes()).decode()


def unpack(packed: str, dtype: str) -> NDArray[Any]:
    return np.frombuffer(b64decode(packed), dtype)


def token(term: str) -> str:
    """The term as it is indexed. The analyser would cut a very long one in pieces."""
    return term if len(term) <= 100 else "#" + hashlib.blake2b(term.encode(), digest_size=12).hexdigest()


def field_name(name: str) -> str:
    """A user's name for a field, without the dots and wildcards that mean something to the cluster."""
    return quote(name, safe="").replace(".", "%2E") or "%"


def passing(filters: Sequence[Filter]) -> Json:
    return {
        "bool": {
            "filter": [_meeting(condition) for condition in filters if not condition.exclude] or [EVERYTHING],
            "must_not": [_meeting(condition) for condition in filters if condition.exclude],
        }
    }


def _meeting(condition: Filter) -> Json:
    name = field_name(condition.field)
    if condition.any_of is not None:
        return any_of("id" if name == "id" else f"keywords.{name}", sorted(condition.any_of))
    return within(f"numbers.{name}", condition.at_least, condition.at_most)
