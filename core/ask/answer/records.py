"""An entity as one sentence, which is what an open question is answered from."""

from collections import Counter

from core.ask.answer.wording import LISTED, Wording, facts, sentence_case
from core.ask.parser.lexicon import Lexicon
from core.language.lists import listed


def record_text(id: str, lexicon: Lexicon) -> str:
    schema, words = lexicon.schema, Wording(lexicon)
    entity = schema.entities[id]
    joined = []
    for type, count in Counter(schema.entities[other.id].type for other in schema.neighbours(id)).items():
        labels = listed(
            dict.fromkeys(schema.entities[other.id].label for other in schema.neighbours(id, type)), limit=LISTED
        )
        joined.append(f"{words.nouns(type, count)} {labels}" if count <= 3 else f"{count:,} {words.nouns(type, count)}")
    details = "; ".join(
        filter(None, [facts(entity)[:1000], f"joined to {listed(joined, limit=LISTED)}" if joined else ""])
    )
    return (
        f"{sentence_case(lexicon.noun(entity.type))} {words.glossed(entity.label)}{f': {details}' if details else ''}."
    )
