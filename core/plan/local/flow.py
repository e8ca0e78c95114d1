"""Whether a workflow's inputs would be at hand, and its outputs of use, beside the workflows already chosen."""

import numpy as np
from numpy.typing import NDArray

from core.plan.local.arrays import Features, floats, membership, row_max
from core.plan.local.candidates import Candidates
from core.plan.local.literals import kinds
from core.text import terms


class Flow:
    """Only names that one workflow takes and another gives count: the rest are parameters."""

    def __init__(self, found: Candidates) -> None:
        inputs, outputs = [p.inputs for p in found.profiles], [p.outputs for p in found.profiles]
        names = sorted(set().union(*inputs) & set().union(*outputs))
        self._takes, self._gives = membership(names, inputs).T, membership(names, outputs).T
        self._converts = self._gives * (1 - self._takes)
        self._typed = row_max(self._takes) * row_max(self._gives)
        self._attached = membership(names, [kinds(found.phrases[0].text)])[:, 0]
        opening = (p.searched for p in found.phrases if p.kind == "clause" and not (p.clause and p.asks))
        said = set(terms(" ".join(opening))) if names else set()
        self._given = self._attached if self._attached.any() else floats([said.issuperset(terms(n)) for n in names])

    def features(self, clause: NDArray[np.intp], chosen: list[int], chosen_clause: NDArray[np.intp]) -> Features:
        """`clause` is where in the request each workflow would stand."""
        takes, gives = self._takes[chosen], self._gives[chosen]
        earlier, later = floats(chosen_clause <= clause[:, None]), floats(chosen_clause >= clause[:, None])
        at_hand = np.minimum(earlier @ gives + self._given, 1)
        upstream = floats(chosen_clause <= chosen_clause[:, None]) - np.eye(len(chosen), dtype=np.float32)
        wanting = takes * (1 - np.minimum(upstream @ gives + self._given, 1))
        lacks, needed = row_max(self._takes * (1 - at_hand)), row_max(takes.T)
        return {
            "typed": self._typed,
            "lacks_input": lacks,
            "supplies_input": row_max(np.minimum(later @ wanting, 1) * self._converts) * (1 - lacks),
            "uses_attachment": row_max(self._takes * self._attached * (1 - needed)) * row_max(self._gives * needed),
            "remakes": row_max(self._converts * at_hand),
            "same_output": row_max(np.minimum((earlier * later) @ gives, 1) * self._gives),
        }
