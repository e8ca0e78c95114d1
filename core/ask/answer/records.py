"""An entity as one sentence, which is what an open question is answered from."""

from collections import defaultdict

import numpy as np

from core.ask.answer.wording import LISTED, Wording, facts, sentence_case
from core.ask.parser.lexicon import Lexicon
from core.language.lists import listed


def record_text(id: str, lexicon: Lexicon) -> str:
    schema, words = lexicon.schema, Wording(lexicon)
    entity = schema.entities[id]
    joined = []
    by_type = defaultdict(set)
    for hop, rows in schema.adjacent(id):
        by_type[hop.end].update(rows.tolist())
    for type, some in by_type.items():
        nouns = words.nouns(type.name, len(some))
        labels = listed(dict.fromkeys(type.names(np.array(sorted(some)[:3]))))
        joined.append(f"{nouns} {labels}" if len(some) <= 3 else f"{len(some):,} {nouns}")
    details = "; ".join(
        filter(None, [facts(entity)[:1000], f"joined to {listed(joined, limit=LISTED)}" if joined else ""])
    )
    return (
        f"{sentence_case(lexicon.noun(entity.type))} {words.glossed(entity.label)}{f': {details}' if details else ''}."
    )
