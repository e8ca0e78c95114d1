"""What depends on the embedding model: fitted weights and cosine thresholds, in one JSON file for each model.

The matrices, which are no use to a reader, lie beside it in an `.npz` file.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.results import Frozen
from core.settings import DEFAULT_EMBEDDING_MODEL

FOLDER = Path(__file__).parent
Weights = Mapping[str, Mapping[str, float]]
"""Linear models by name, each with a weight for each of its features."""
Arrays = Mapping[str, NDArray[np.floating]]


class Cosines(Frozen):
    """Thresholds that are set by reading examples, not fitted."""

    unrelated_words: float  # What two unrelated words reach by chance.
    unrelated_texts: float  # What two unrelated texts reach by chance.
    related: float  # Two texts are on one subject.
    twin: float  # Two workflows do the same kind of job.
    same_task: float  # A request is a workflow's title in other words.
    paraphrase: float  # Two requests may ask for the same.
    equivalent: float  # Two texts differ only in wording.
    step_match: float  # Even odds that a step does a subtask.
    vague: float  # A clause is so near to "help me with something" that it asks for nothing.
    as_near: float  # Two cosines that differ by less are a tie.
    much_nearer: float  # Two cosines that differ by more have a clear winner.


class Calibration(Frozen):
    """`benchmarks.fit` fits `plan`, and `benchmarks.find_fit` fits `find`."""

    model: str
    cosines: Cosines
    plan: Weights
    network_features: tuple[str, ...]
    find: Weights

    def is_for(self, model: str) -> bool:
        return _base_name(self.model) == _base_name(model)

    @property
    def arrays(self) -> Arrays:
        return _arrays(_base_name(self.model))

    def save(self, arrays: Arrays | None = None) -> None:
        name = _base_name(self.model)
        (FOLDER / f"{name}.json").write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
        if arrays is not None:
            np.savez_compressed(FOLDER / f"{name}.npz", allow_pickle=False, **arrays)
        calibration_for.cache_clear()
        _arrays.cache_clear()


@cache
def calibration_for(model: str = DEFAULT_EMBEDDING_MODEL) -> Calibration:
    """The model's own calibration or, where it has none, the default model's."""
    files = {path.stem: path for path in FOLDER.glob("*.json")}
    path = files.get(_base_name(model)) or files[_base_name(DEFAULT_EMBEDDING_MODEL)]
    return Calibration.model_validate_json(path.read_bytes())


@cache
def _arrays(name: str) -> Arrays:
    with np.load(FOLDER / f"{name}.npz") as stored:
        return dict(stored)


def _base_name(model: str) -> str:
    """Several publishers and services offer the same model, each under a prefix of its own."""
    return model.lower().rpartition("/")[2].rpartition(":")[2]
