"""Rows of tables by the words in them. They have no vectors, so this is their only search."""

import re
from collections.abc import Iterable

import numpy as np

from core.ask.schema.types import EntityType
from core.records.columns import matching, value_keys
from core.text import STOP_WORDS, fold, stem

MAX_WORDS = 8


def search_rows(types: Iterable[EntityType], text: str, limit: int) -> list[tuple[str, float]]:
    """The best rows' ids, each with the share of the text's words that it holds. A word in a label counts double."""
    words = [word for word in dict.fromkeys(re.findall(r"[^\W_]+", fold(text))) if word not in STOP_WORDS][:MAX_WORDS]
    starts = [r"(^|[^\pL\pN])" + (stem(word) if word.startswith(stem(word)) else word) for word in words]
    found: list[tuple[str, float]] = []
    for type in types if words else ():
        held = np.zeros((len(words), type.count), np.int8)
        for attribute in (type.attributes[name] for name in type.table.attributes):
            if attribute.kind == "text":
                keys, weight = (
                    value_keys(attribute.texts.dictionary),
                    1 + (attribute.name in (type.key, *type.label_from)),
                )
                for scores, start in zip(held, starts, strict=True):
                    if (hits := np.flatnonzero(matching(keys, start))).size:
                        np.maximum(scores, attribute.rows_with(hits) * np.int8(weight), out=scores)
        shares = held.sum(axis=0) / (2 * len(words))
        rows = np.flatnonzero(shares)
        best = rows[np.argsort(-shares[rows], kind="stable")[:limit]]
        found += zip(type.ids_of(best), shares[best].tolist(), strict=True)
    return sorted(found, key=lambda hit: -hit[1])[:limit]
