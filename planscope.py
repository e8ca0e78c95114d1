"""Planscope's public interface. docs/api.md says what is promised; the `core` package is private."""

from core.ask.types import Answer
from core.engine import Engine
from core.errors import InputError, ModelError, PlanscopeError, StoreError
from core.find.types import Found
from core.plan.handover.bundle import Bundle
from core.plan.listing import Matches
from core.plan.types import Plan

__all__ = [
    "Answer",
    "Bundle",
    "Engine",
    "Found",
    "InputError",
    "Matches",
    "ModelError",
    "Plan",
    "PlanscopeError",
    "StoreError",
]
