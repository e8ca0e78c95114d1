"""Tool names as people type them: in any case and spacing, by an alias or a part, or with a typo."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.find.types import Named
from core.records.tool import Tool
from core.text import fold

TOKEN = re.compile(r"[^\W_]+(?:\+\+|#)?")
MAX_WORDS = 6
TYPO_SIMILARITY = 0.8  # One typo in five letters.
CLOSE_SIMILARITY = 0.65
SUGGESTION_SIMILARITY = 0.4
_BRACKETS = re.compile(r"\s*\(.*?\)")


def tokens(text: str) -> list[str]:
    return TOKEN.findall(fold(text))


def squash(text: str) -> str:
    return "".join(tokens(text))


class Names:
    """`mention_counts` counts the other tools whose text names a tool. It settles which tool a shared name means."""

    def __init__(self, tools: Sequence[Tool], aliases: Mapping[str, Sequence[str]]) -> None:
        self._tools = {tool.id: tool for tool in tools}
        self._ids: dict[str, str] = {}
        more = {squash(name): others for name, others in aliases.items()}
        self._nicknames = {squash(other) for others in aliases.values() for other in others}
        spellings = [(tool.name, tool.id) for tool in tools]
        spellings += [(alias, t.id) for t in tools for alias in (*t.aliases, *more.get(squash(t.name), ()))]
        spellings += [(_BRACKETS.sub("", name), id) for name, id in spellings] + [(t.id, t.id) for t in tools]
        for name, id in spellings:
            self._ids.setdefault(squash(name), id)
        self._ids.pop("", None)
        self._spaced = {" ".join(tokens(name)) for name, _ in spellings}
        self._starts = {name.partition(" ")[0] for name in self._spaced}
        self._keys = list(self._ids)
        self.mentions = {tool.id: self._mentioned(tool) for tool in tools}
        self.mention_counts = Counter(id for ids in self.mentions.values() for id in ids)
        self._parts: dict[str, list[str]] = {}
        for tool in sorted(tools, key=lambda t: (-self.mention_counts[t.id], -len(t.features), len(t.name))):
            for name in (tool.name, *tool.aliases):
                own = tokens(_BRACKETS.sub("", name).rpartition("/")[2])  # Without the owner: "owner/x", "X (Owner)".
                for size in range(1, len(own)):
                    self._parts.setdefault("".join(own[:size]), []).append(tool.id)
                    self._parts.setdefault("".join(own[size:]), []).append(tool.id)

    def exact(self, typed: str) -> Named | None:
        return self._named(self._ids.get(squash(typed)), typed, 1.0)

    def spelt_as_listed(self, typed: str) -> bool:
        """With a name's own word breaks: "local ai" is not LocalAI."""
        return " ".join(tokens(typed)) in self._spaced

    def is_nickname(self, typed: str) -> bool:
        """Whether the ontology gives it as a tool's other name."""
        return squash(typed) in self._nicknames

    def partial(self, typed: str) -> Named | None:
        """By the first or last words of a name."""
        return self._named(next(iter(self.sharing(typed)), None), typed, 0.85)

    def sharing(self, typed: str) -> list[str]:
        """The ids of the tools whose names start or end with these words, the best known first."""
        return list(dict.fromkeys(self._parts.get(squash(typed), ())))

    def misspelt(self, typed: str) -> Named | None:
        close = self._closest(typed, TYPO_SIMILARITY, 1)
        return self._named(close[0][0], typed, close[0][1]) if close else None

    def resolve(self, typed: str) -> Named | None:
        return self.exact(typed) or self.partial(typed) or self.misspelt(typed)

    def suggestions(self, typed: str, *, close: bool = False) -> tuple[str, ...]:
        """`close` is for a word that may be no name at all."""
        found = self._closest(typed, CLOSE_SIMILARITY if close else SUGGESTION_SIMILARITY, 3)
        return tuple(dict.fromkeys(self._tools[id].name for id, score in found if score > found[0][1] - 0.08))

    def _closest(self, typed: str, least: float, limit: int) -> list[tuple[str, float]]:
        found = process.extract(squash(typed), self._keys, scorer=OSA.normalized_similarity, limit=limit + 4)
        close = [(self._ids[key], score) for key, score, _ in found if score >= least - 1e-9]
        return sorted(close, key=lambda pair: (-pair[1], -self.mention_counts[pair[0]]))[:limit]

    def _named(self, id: str | None, typed: str, certainty: float) -> Named | None:
        return Named(id=id, name=self._tools[id].name, typed=typed, certainty=certainty) if id else None

    def _mentioned(self, tool: Tool) -> set[str]:
        """Only as the name is written, capitals and all, so that a tool called Continue isn't found in any prose."""
        found, spans, end = set(), list(TOKEN.finditer(tool.description)), 0
        for start, first in enumerate(spans):
            if first.start() >= end and fold(first[0]) in self._starts:
                for last in reversed(spans[start : start + MAX_WORDS]):
                    written = tool.description[first.start() : last.end()]
                    if (id := self._ids.get(squash(written))) and written == self._tools[id].name:
                        found.add(id)
                        end = last.end()
                        break
        return found - {tool.id}
