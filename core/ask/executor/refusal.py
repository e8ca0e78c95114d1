"""How the executor declines."""

from core.ask.types import Status


class NoAnswer(Exception):
    """The query is sound, but the data gives it no one value. The message is for the user."""

    def __init__(self, message: str, status: Status = "not_found") -> None:
        super().__init__(message)
        self.status = status
