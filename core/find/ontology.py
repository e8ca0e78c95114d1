"""The words for platforms, licences, categories and features: the built-in file, with the user's laid over it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError, explain
from core.language.words import is_plural_initialism
from core.text import STOP_WORDS, stem, words

FILE_NAME = "ontology.yaml"
ONTOLOGY_FITS = 0.5  # The ontology is of the catalogue's field if this share of the tools have one of its features.


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Platform(_Section):
    says: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class Feature(_Section):
    means: str = ""
    says: tuple[str, ...] = ()


class Ontology(_Section):
    version: Literal[1] = 1
    platforms: dict[str, Platform] = {}
    licences: dict[str, tuple[str, ...]] = {}
    aliases: dict[str, tuple[str, ...]] = {}
    categories: dict[str, tuple[str, ...]] = {}
    features: dict[str, Feature] = {}


def packaged(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def packaged_yaml(name: str) -> Any:
    return yaml.load(packaged(name), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def load_ontology(path: Path | None = None) -> Ontology:
    """An entry in the file at `path` replaces the built-in one of its name, and an empty entry removes it."""
    sections = dict(packaged_yaml(FILE_NAME))
    try:
        own = (yaml.safe_load(path.read_bytes()) if path else None) or {}
        if not isinstance(own, dict):
            raise InputError(f"{path}: expected sections such as 'features:' and 'platforms:'.")
        for name, entries in own.items():
            if isinstance(entries, dict) and isinstance(sections.get(name), dict):
                sections[name] = {key: entry for key, entry in (sections[name] | entries).items() if entry is not None}
            elif entries is not None:
                sections[name] = entries
        return Ontology.model_validate(sections)
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}.") from None
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}.") from None


def stems(text: str) -> tuple[str, ...]:
    return tuple(search_term(word) for word in words(text) if word not in STOP_WORDS)


def search_term(word: str) -> str:
    """The stem, which for the plural of an initialism (LLMs, GPUs) the stemmer doesn't find."""
    return stem(word[:-1] if is_plural_initialism(word) else word)


class Phrases:
    """Finds phrases in a text, whatever their word endings and the little words between."""

    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        """Each pair is a phrase and the name that it stands for."""
        self._names: dict[tuple[str, ...], list[str]] = {}
        self._longest: dict[str, int] = {}
        for phrase, name in phrases:
            key = stems(phrase)
            # "on device" would shrink to "device", which says much less.
            if key and (len(key) > 1 or len(words(phrase)) == 1) and name not in self._names.setdefault(key, []):
                self._names[key].append(name)
                self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def spans(self, text: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Where each phrase starts and ends among the stems, and its name."""
        for start, first in enumerate(text):
            for end in range(start + 1, min(len(text), start + self._longest.get(first, 0)) + 1):
                for name in self._names.get(tuple(text[start:end]), ()):
                    yield start, end, name

    def whole(self, text: str) -> str | None:
        """The name that the text, and no less of it, stands for."""
        names = self._names.get(stems(text)) if len(stems(text)) == len(words(text)) else None
        return names[0] if names else None

    def find(self, text: str) -> list[str]:
        return list(dict.fromkeys(name for _, _, name in self.spans(stems(text))))


def fitted_to(ontology: Ontology, texts: Sequence[Sequence[str]], tags: Collection[str]) -> Ontology:
    """A catalogue of another field does without the built-in features: its "spring" is no Java framework.

    `texts` are its tools' stems. A feature stays if the user has edited it, or if it is one of the `tags`.
    """
    phrases = Phrases((phrase, name) for name, own in ontology.features.items() for phrase in (name, *own.says))
    if sum(any(phrases.spans(text)) for text in texts) >= ONTOLOGY_FITS * len(texts):
        return ontology
    built_in, tagged = load_ontology().features, set(map(stems, tags))
    kept = {name: own for name, own in ontology.features.items() if own != built_in.get(name) or stems(name) in tagged}
    return ontology.model_copy(update={"features": kept})
