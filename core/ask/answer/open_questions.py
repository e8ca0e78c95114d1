"""An open question is answered from retrieved records alone, with citations: by Claude, or by quoting them."""

from collections import Counter
from collections.abc import Callable, Sequence

from core.ask import claude
from core.ask.answer.wording import LISTED, Wording, facts, sentence_case
from core.ask.parser.lexicon import Lexicon
from core.context import Context
from core.language.lists import listed
from core.llm.client import Unavailable

QUOTED = 3


def describe(
    question: str,
    narrow: Sequence[str],
    wide: Sequence[str],
    context: Context,
    lexicon: Lexicon,
    on_text: Callable[[str], None] | None,
) -> tuple[str, Sequence[str]]:
    """The text and the entities that it cites, in order. The text is empty if even the wider context is too little."""
    if context.claude:
        try:
            for ids in dict.fromkeys([tuple(narrow), tuple(wide)]):
                with context.stage("write", records=len(ids)) as span:
                    text = claude.write(question, [_record(id, lexicon) for id in ids], context.claude, on_text)
                    span.decision = "written" if text else "too little context"
                if text:
                    return text, ids
            return "", wide
        except Unavailable as cause:
            context.fell_back("the writing", cause)
    with context.stage("quote", records=len(narrow)):
        said = [f"{_record(id, lexicon)} [{n}]" for n, id in enumerate(narrow[:QUOTED], 1)]
        return " ".join(said), narrow[:QUOTED]


def _record(id: str, lexicon: Lexicon) -> str:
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
