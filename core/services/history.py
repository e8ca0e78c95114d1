"""One visitor's view of the stored runs, feedback and presets."""

from typing import Literal, get_args

import numpy as np

from core.exports import to_csv, to_json_lines
from core.history.compare import compare
from core.history.feedback import Feedback
from core.history.label_sheets import LabelSheets
from core.history.runs import Run, Selection, StageTime, stage_times
from core.results import Pipeline
from core.services.workspace import Workspace

Format = Literal["jsonl", "csv"]


class History:
    compare = staticmethod(compare)
    stage_times = staticmethod(stage_times)

    def __init__(self, workspace: Workspace) -> None:
        self.runs = workspace.runs
        self.presets = workspace.presets
        self.feedback = Feedback(workspace.history_database, workspace.visitor)
        self.label_sheets = LabelSheets(workspace.history_database, workspace.visitor)
        self._store = workspace.store

    def review_queue(self) -> Selection:
        """The doubtful runs that can still be corrected: those of a deleted collection can't."""
        return Selection(waiting=True, among=tuple(collection.name for collection in self._store.collections()))

    def percentiles(self, selection: Selection) -> list[StageTime]:
        """By pipeline, slowest first."""
        times: dict[tuple[str, str], list[float]] = {}
        for pipeline, stages in self.runs.stages(selection):
            for stage, ms in stages.items():
                times.setdefault((pipeline, stage), []).append(ms)
        rows = [StageTime(*key, len(ms), *np.percentile(ms, [50, 95]).tolist()) for key, ms in times.items()]
        return sorted(rows, key=lambda row: (get_args(Pipeline).index(row.pipeline), -row.p95_ms))

    def export(self, selection: Selection, format: Format) -> bytes:
        """Oldest first. JSON Lines holds each whole result; CSV a summary with its settings."""
        pairs = ((run, self.runs.open(run.id)) for run in reversed(self.runs.search(selection)))
        if format == "jsonl":
            head = {"id", "created", "verdict"}
            return to_json_lines(
                run.model_dump(mode="json", include=head) | result.model_dump(mode="json") for run, result in pairs
            )
        rows = (
            run.model_dump(mode="json") | result.model_dump(mode="json", include={"options"}) for run, result in pairs
        )
        return to_csv(rows, [*Run.model_fields, "options"])

    def training_examples(self, collection: str | None = None) -> bytes:
        """The feedback as JSON Lines, oldest first. One collection's is also a label file."""
        return to_json_lines(entry.training_example() for entry in reversed(self.feedback.all(collection)))
