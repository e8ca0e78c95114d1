"""The English of requests, from `wording.yaml`."""

import re

from core.find.ontology import packaged_yaml
from core.language.words import FILLER_WORDS

_DATA = packaged_yaml("wording.yaml")


def word_set(name: str) -> frozenset[str]:
    return frozenset(_DATA[name].split())


def pattern(name: str) -> str:
    return "(?:" + re.sub(r" \|", "|", " ".join(_DATA[name].split())) + ")"


FILLER = word_set("filler")
CUES = word_set("cues")
IGNORED = FILLER | FILLER_WORDS
UNTOPICAL = (IGNORED | CUES) - word_set("topical")
NEGATOR = pattern("negators")
GLUE = "(?:" + "|".join(sorted(word_set("glue"))) + ")"
NUMBER_WORDS: dict[str, int] = _DATA["numbers"]
RESPELLINGS = [(re.compile(rf"(?<!\w)(?:{old})(?!\w)"), new) for old, new in _DATA["respellings"].items()]
