"""Graphs and series in the embedded store."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager

from core.store.graph import GraphChange, GraphView

SCHEMA = ""


def apply(db: sqlite3.Connection, collection: str, change: GraphChange) -> None:
    raise NotImplementedError


def delete(db: sqlite3.Connection, collection: str) -> None:
    pass


def view(reading: Callable[[], AbstractContextManager[sqlite3.Connection]], collection: str) -> GraphView:
    raise NotImplementedError
