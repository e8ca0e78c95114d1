"""Claude with its reply cache, as the workspace opens it."""

from core.llm import claude, conversation
from core.settings import Settings
from core.store.cache import DiskCache


class Claude(claude.Claude):
    def __init__(self, settings: Settings, replies: DiskCache) -> None:
        super().__init__(settings)
        self.replies = replies


class Conversation(conversation.Conversation):
    def __init__(self, model: Claude, max_calls: int) -> None:
        super().__init__(model, model.replies, max_calls)
