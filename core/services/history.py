"""History, feedback and presets, for pages and the command line."""

from core.history.database import history_database
from core.history.presets import Presets
from core.history.runs import Runs
from core.results import Result
from core.settings import Settings


class History:
    def __init__(self, settings: Settings) -> None:
        database = history_database(settings.home)
        self.runs = Runs(database, settings.history_days, settings.review_below)
        self.presets = Presets(settings)

    def record(self, result: Result, owner: str = "") -> int:
        """Store a submitted request, and give its run's number. Runs past the retention period go."""
        return self.runs.add(result, owner)
