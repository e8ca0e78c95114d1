"""A local embedding model's files, and the pooling and prefixes that they ask for."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import ModelError
from core.settings import DEFAULT_EMBEDDING_MODEL

# Stored vectors and the calibration hold for these weights, whatever is published under the name later.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, WEIGHTS, TOKENIZER = "onnx/model.onnx", "onnx/model.onnx_data", "tokenizer.json"
POOLINGS = ("mean", "cls", "max", "lasttoken")
_OLDER_POOLING_KEYS = {"mean_tokens": "mean", "cls_token": "cls", "max_tokens": "max", "mean_sqrt_len_tokens": "mean"}
# Families that ask for prefixes only in the prose of their model cards: (query, document).
_CARD_PREFIXES = {
    r"e5-": ("query: ", "passage: "),
    r"nomic-embed": ("search_query: ", "search_document: "),
    r"bge-(small|base|large)": ("Represent this sentence for searching relevant passages: ", ""),
}


@dataclass(frozen=True)
class Recipe:
    """How a text becomes one vector."""

    pooling: str
    query_prefix: str
    document_prefix: str


def recipe_by_name(model: str) -> Recipe:
    """For a model whose files are silent, as most ONNX exports are, or out of reach on a server."""
    name = model.lower()
    prefixes = next((pair for family, pair in _CARD_PREFIXES.items() if re.search(family, name)), ("", ""))
    return Recipe("cls" if "bge-" in name else "mean", *prefixes)


class ModelFiles:
    """From `folder` if there is one, else from the Hugging Face hub and its cache."""

    def __init__(self, repository: str, folder: Path | None) -> None:
        self._repository = repository
        self._folder = folder
        self._is_default = repository == DEFAULT_EMBEDDING_MODEL

    def model_and_tokenizer(self) -> tuple[str, str]:
        paths = self.path(MODEL), self.path(TOKENIZER)
        self._optional(WEIGHTS)  # A model of over 2 GB keeps its weights here, and onnxruntime looks for them.
        return paths

    def recipe(self) -> Recipe:
        """From sentence-transformers' configuration files."""
        guess = recipe_by_name(self._repository)
        pooling, general = self._config("1_Pooling/config.json"), self._config("config_sentence_transformers.json")
        try:
            chosen = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if "_mode_" in key and on]
            mode = pooling.get("pooling_mode") or "+".join(_OLDER_POOLING_KEYS.get(key, key) for key in chosen)
            if mode and mode not in POOLINGS:
                raise ModelError(f"{self._repository} pools by {mode}. Planscope knows {', '.join(POOLINGS)}.")
            prompts = {name: str(text) for name, text in (general.get("prompts") or {}).items() if text}
            default = prompts.get(general.get("default_prompt_name") or "", "")
        except (AttributeError, TypeError):
            raise ModelError(f"The configuration files of {self._repository} have an unknown shape.") from None
        if not prompts:
            return Recipe(mode or guess.pooling, guess.query_prefix, guess.document_prefix)
        document = next((prompts[name] for name in ("document", "passage", "corpus") if name in prompts), default)
        return Recipe(mode or guess.pooling, prompts.get("query", default), document)

    def path(self, name: str) -> str:
        advice = (
            f"Copy {MODEL} and {TOKENIZER} from huggingface.co/{self._repository} into a folder, "
            "and set PLANSCOPE_EMBEDDING_PATH to that folder."
        )
        if self._folder:
            flat = [self._folder / Path(name).name] if name.startswith("onnx/") else []
            if found := next(filter(Path.is_file, [self._folder / name, *flat]), None):
                return str(found)
            raise ModelError(f"{self._folder} has no {name}. {advice}")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        revision = DEFAULT_REVISION if self._is_default else None
        cached = try_to_load_from_cache(self._repository, name, revision=revision)
        if isinstance(cached, str):
            return cached
        if cached is not None:  # The hub has said before that there is no such file.
            raise ModelError(f"The embedding model {self._repository} has no {name}.")
        try:
            return str(hf_hub_download(self._repository, name, revision=revision))
        except Exception as error:  # The hub client raises its own errors, its HTTP library's and OSError.
            fault = f"can't be downloaded ({type(error).__name__})"
            raise ModelError(f"The embedding model {self._repository} {fault}. {advice}") from error

    def _optional(self, name: str) -> str | None:
        if self._is_default:  # Its pinned revision has none of them, and asking would slow a first start.
            return None
        try:
            return self.path(name)
        except ModelError:
            return None

    def _config(self, name: str) -> Any:
        if (path := self._optional(name)) is None:
            return {}
        try:
            return json.loads(Path(path).read_bytes())
        except (ValueError, OSError) as error:
            raise ModelError(f"{path} can't be read: {error}.") from None
