"""History, feedback and presets, for pages and the command line."""

from typing import Literal, get_args

import numpy as np

from core.exports import to_csv, to_json_lines
from core.history.compare import compare
from core.history.database import history_database
from core.history.feedback import Feedback
from core.history.presets import Presets
from core.history.runs import Run, Runs, Selection, StageTime, stage_times
from core.history.visitor import OWNER, Visitor
from core.results import Pipeline, Result
from core.settings import Settings

Format = Literal["jsonl", "csv"]


class History:
    compare = staticmethod(compare)
    stage_times = staticmethod(stage_times)

    def __init__(self, settings: Settings) -> None:
        database = history_database(settings.home)
        self.runs = Runs(database, settings.history_days, settings.review_below)
        self.feedback = Feedback(database)
        self.presets = Presets(settings)

    def record(self, result: Result, owner: str = "") -> int:
        """Store a submitted request, and give its run's number. Runs past the retention period go."""
        return self.runs.add(result, owner)

    def percentiles(self, selection: Selection, visitor: Visitor = OWNER) -> list[StageTime]:
        """By pipeline, slowest first."""
        times: dict[tuple[str, str], list[float]] = {}
        for pipeline, stages in self.runs.stages(selection, visitor):
            for stage, ms in stages.items():
                times.setdefault((pipeline, stage), []).append(ms)
        rows = [StageTime(*key, len(ms), *np.percentile(ms, [50, 95]).tolist()) for key, ms in times.items()]
        return sorted(rows, key=lambda row: (get_args(Pipeline).index(row.pipeline), -row.p95_ms))

    def export(self, selection: Selection, format: Format, visitor: Visitor = OWNER) -> bytes:
        """Oldest first. JSON Lines holds each whole result; CSV a summary with its settings."""
        pairs = ((run, self.runs.open(run.id, visitor)) for run in reversed(self.runs.search(selection, visitor)))
        if format == "jsonl":
            head = {"id", "created", "verdict"}
            return to_json_lines(
                run.model_dump(mode="json", include=head) | result.model_dump(mode="json") for run, result in pairs
            )
        rows = (
            run.model_dump(mode="json") | result.model_dump(mode="json", include={"options"}) for run, result in pairs
        )
        return to_csv(rows, [*Run.model_fields, "options"])

    def training_examples(self, collection: str | None = None, visitor: Visitor = OWNER) -> bytes:
        """The feedback as JSON Lines, oldest first. One collection's is also a label file."""
        return to_json_lines(entry.training_example() for entry in reversed(self.feedback.all(collection, visitor)))
