"""One version of a tool collection, read once: its records, its vocabulary and what each tool can do."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.find.columns import Column, read_columns
from core.find.constraints import verdict
from core.find.names import Names, squash, tokens
from core.find.ontology import Ontology, Phrases, fitted_to, search_term, stems
from core.find.types import Constraint
from core.language.words import is_plural_initialism
from core.memo import Memo
from core.records.tool import Tool
from core.store.base import Index, Vectors
from core.text import keyword

MET, UNMET, UNKNOWN = 1, 0, -1
_LOWER_CASE_WORD = re.compile(r"(?<![\w./-])[a-z]+\b(?![./]\w)")


class Inventory:
    """Rows are in order of id. Shared between threads: nothing in it changes."""

    def __init__(self, index: Index, ontology: Ontology) -> None:
        documents = list(index.scan())
        self.ontology = ontology
        self.tools = [self._with_known_platforms(Tool.from_document(document)) for document in documents]
        tags = {tag for tool in self.tools for tag in tool.tags}
        self.ontology = fitted_to(ontology, [document.terms for document in documents], tags)
        self.rows = {tool.id: row for row, tool in enumerate(self.tools)}
        self.terms = [
            frozenset(term[:-1] if is_plural_initialism(term) else term for term in document.terms)
            for document in documents
        ]
        self.frequency = Counter(term for terms in self.terms for term in terms)
        self.vectors: Vectors = np.array([document.vector for document in documents], np.float32)
        self.names = Names(self.tools, ontology.aliases)
        self.memo = Memo(256)

    def __getitem__(self, id: str) -> Tool:
        return self.tools[self.rows[id]]

    def verdicts(self, constraint: Constraint) -> NDArray[np.int8]:
        """MET, UNMET or UNKNOWN for every tool."""

        def judge() -> NDArray[np.int8]:
            verdicts = (self.verdict(constraint, tool) for tool in self.tools)
            return np.array([UNKNOWN if met is None else met for met in verdicts], np.int8)

        return self.memo.one("verdicts", constraint.any_of, judge)[0]

    def verdict(self, constraint: Constraint, tool: Tool) -> bool | None:
        return verdict(constraint, self._as_tested(self.rows[tool.id], constraint))

    def meeting(self, constraints: Sequence[Constraint]) -> NDArray[np.bool_]:
        mask = np.ones(len(self.tools), bool)
        for constraint in constraints:
            mask &= self.verdicts(constraint) == MET
        return mask

    @cached_property
    def feature_phrases(self) -> Phrases:
        """The ontology's features, and the catalogue's tags that it doesn't cover."""
        listed = [(phrase, name) for name, f in self.ontology.features.items() for phrase in (name, *f.says)]
        known = Phrases(listed)
        tags = Counter(tag for tool in self.tools for tag in tool.tags)
        return Phrases(listed + [(tag, tag) for tag in tags if not known.find(tag)])

    @cached_property
    def features(self) -> list[frozenset[str]]:
        """What each tool's name, description and tags show that it does."""
        listed = self.ontology.features.keys()

        def shown(text: str) -> set[str]:
            return listed & self.feature_phrases.find(text)

        by_tag = {tag: shown(tag) or {tag} for tag in {tag for tool in self.tools for tag in tool.tags}}
        return [
            frozenset(shown(f"{t.name} {t.description}")).union(*map(by_tag.__getitem__, t.tags)) for t in self.tools
        ]

    @cached_property
    def feature_frequency(self) -> Counter[str]:
        return Counter(feature for features in self.features for feature in features)

    def features_to_show(self, row: int) -> list[str]:
        """The ontology's first, then the tags that some other tool has too; the commoner first."""
        listed, frequency = self.ontology.features, self.feature_frequency
        shown = (name for name in self.features[row] if name in listed or frequency[name] > 1)
        return sorted(shown, key=lambda name: (name not in listed, -frequency[name], name))

    def meanings(self, features: Sequence[str]) -> tuple[str, ...]:
        """What the ontology says that the features mean, as one paraphrase or none."""
        listed = self.ontology.features
        text = ". ".join(listed[name].means for name in features if name in listed and listed[name].means)
        return (text,) if text else ()

    @cached_property
    def prominence(self) -> Vectors:
        """How often other tools name each one, and how full its record is."""
        counts = [(self.names.mention_counts[tool.id], len(tool.features) + len(tool.plans)) for tool in self.tools]
        scores: Vectors = np.log1p(np.array(counts, np.float32)).sum(axis=1)
        return scores

    def lacks(self, field: str) -> str:
        fields = ["price", "licence", "platform", "category", "vendor", "features", *self.columns]
        return f"the catalogue has no field “{field}”. Its fields are {', '.join(fields)}"

    def is_reliable_tag(self, tag: str) -> bool:
        """Whether most of the tools that use the tag's word have the tag."""
        return self.feature_frequency[tag] * 2 >= min((self.frequency[term] for term in stems(tag)), default=0)

    @cached_property
    def category_phrases(self) -> Phrases:
        others = {keyword(name): phrases for name, phrases in self.ontology.categories.items()}
        names = sorted({tool.category for tool in self.tools if tool.category} - {"Other"})
        return Phrases((phrase, name) for name in names for phrase in (name, *others.get(keyword(name), ())))

    @cached_property
    def platforms(self) -> set[str]:
        return {platform for tool in self.tools for platform in tool.platforms}

    @cached_property
    def vendors(self) -> set[str]:
        return {tool.vendor for tool in self.tools if tool.vendor}

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The columns that the catalogue adds to a tool's own fields."""
        return read_columns(self.tools)

    @cached_property
    def own_columns(self) -> list[Column]:
        """A tool's own fields that hold a few known values, which a request can name as it does any column."""
        held = {
            "category": {tool.id: [tool.category] for tool in self.tools if tool.category},
            "vendor": {tool.id: [tool.vendor] for tool in self.tools if tool.vendor},
            "features": {tool.id: sorted(own) for tool, own in zip(self.tools, self.features, strict=True)},
        }
        return [Column(name, "text", dict(cells)) for name, cells in held.items()]

    @cached_property
    def columns_by_first_word(self) -> dict[str, list[Column]]:
        """The added columns that have a value that starts with a word."""
        found: dict[str, list[Column]] = {}
        for column in self.columns.values():
            for word in {key[0] for key in column.values}:
                found.setdefault(word, []).append(column)
        return found

    def field_named(self, words: str) -> str | None:
        """The added column of that name or, failing that, with that word in its name."""
        key = stems(words)
        exact = (name for name in self.columns if stems(name) == key)
        within = (name for name in self.columns if len(key) == 1 and key[0] in stems(name))
        return next(exact, None) or next(within, None)

    def is_said_of_others(self, column: Column, value: str) -> bool:
        """Whether a tool with another value is described in this one's words, which may then mean something else."""
        wanted = set(stems(value))
        holders = (tool for tool, terms in zip(self.tools, self.terms, strict=True) if wanted and wanted <= terms)
        return any(value not in column.cells.get(tool.id, [value]) for tool in holders)

    def mentioning(self, text: str) -> bool:
        """Whether some one tool's text has all of these words."""
        wanted = set(stems(text))
        return bool(wanted) and wanted <= self.frequency.keys() and any(wanted <= terms for terms in self.terms)

    def is_common(self, word: str) -> bool:
        """Whether it is used as a word, in lower case or in the ontology, and so need not be a name."""
        return word in self._common_words or word.removesuffix("s") in self._common_words

    def describes(self, text: str) -> bool:
        return bool(self.feature_phrases.find(text) or self.category_phrases.find(text))

    def knows(self, word: str) -> bool:
        """Whether the catalogue or the ontology uses the word at all."""
        term = search_term(word)
        return (
            term in self.frequency
            or term in self._column_terms
            or self.is_common(word)
            or self.names.exact(word) is not None
        )

    @cached_property
    def ontology_words(self) -> list[str]:
        ontology = self.ontology
        phrases = [phrase for name, feature in ontology.features.items() for phrase in (name, *feature.says)]
        phrases += [phrase for platform in ontology.platforms.values() for phrase in platform.says + platform.hints]
        phrases += [phrase for name, others in ontology.categories.items() for phrase in (name, *others)]
        return sorted(set(tokens(" ".join(phrases))))

    @cached_property
    def lower_case_words(self) -> frozenset[str]:
        """The words that descriptions use as plain words."""
        used = (set(_LOWER_CASE_WORD.findall(t.description)) - set(tokens(t.name)) for t in self.tools)
        return frozenset[str]().union(*used)

    @cached_property
    def _common_words(self) -> frozenset[str]:
        return self.lower_case_words.union(self.ontology_words)

    @cached_property
    def _column_terms(self) -> frozenset[str]:
        texts = (text for column in self.columns.values() for text in (column.name, *column.values.values()))
        return frozenset(term for text in texts for term in stems(text))

    def _as_tested(self, row: int, constraint: Constraint) -> Tool:
        """A test of features sees those that the description shows too, and a test of a column its parsed cells."""
        tool, fields = self.tools[row], {condition.field for condition in constraint.any_of}
        update: dict[str, object] = {
            name: self.columns[name].cells.get(tool.id) for name in fields & self.columns.keys()
        }
        if "features" in fields:
            update["features"] = (*tool.features, *self.features[row], tool.name)
        return tool.model_copy(update=update) if update else tool

    def _with_known_platforms(self, tool: Tool) -> Tool:
        """A catalogue's "Mac" and a request's "macOS" must meet, and a category may stand for a platform."""
        platforms = [self._platform_names.get(squash(own), keyword(own).strip(".")) for own in tool.platforms]
        for name, platform in self.ontology.platforms.items():
            if keyword(tool.category) in map(keyword, platform.categories):
                platforms.append(name)
        known = tuple(dict.fromkeys(platforms))
        return tool if known == tool.platforms else tool.model_copy(update={"platforms": known})

    @cached_property
    def _platform_names(self) -> dict[str, str]:
        return {squash(word): name for name, own in self.ontology.platforms.items() for word in (name, *own.says)}
