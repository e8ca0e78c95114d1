"""What users have said that a phrase means. A collection keeps each pick as an example, under the phrase."""

from collections.abc import Mapping

from core.records.example import Example
from core.retrieval.searcher import Searcher

MEANS = "means"


def remembered(searcher: Searcher) -> dict[str, str]:
    if not searcher.index.collection.examples:
        return {}
    readings = ((example.query, example.reading or {}) for example in searcher.examples.items)
    return {phrase: str(reading[MEANS]) for phrase, reading in readings if MEANS in reading}


def as_examples(picks: Mapping[str, str]) -> list[Example]:
    return [Example(phrase, source="suggestion", reading={MEANS: means}) for phrase, means in picks.items()]
