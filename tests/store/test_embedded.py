"""The embedded store's file: damaged, newer, foreign, replaced, migrated and shared between threads."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.errors import StoreError
from core.store import database
from core.store.database import Database
from core.store.embedded.store import EmbeddedStore
from core.store.filters import Filter
from core.store.graph import Rows
from tests.store.helpers import change, doc, probe, put
from tests.store.writer import import_next_edition, whole_edition

PAGE = 4096


def run_sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


@pytest.fixture
def file(home, tmp_path):
    """A store that no program has open."""
    import_next_edition(EmbeddedStore(tmp_path / "first"), "graph")
    home.mkdir()
    with (
        closing(sqlite3.connect(tmp_path / "first/store.db")) as old,
        closing(sqlite3.connect(home / "store.db")) as new,
    ):
        old.backup(new)
    return home / "store.db"


def refuses_to_write(file, message):
    before, store = file.read_bytes(), EmbeddedStore(file.parent)
    for write in (lambda: store.commit("new", change(None, doc("a"))), lambda: store.delete("c")):
        with pytest.raises(StoreError, match=message) as refusal:
            write()
        assert str(file) in str(refusal.value)
    log = file.with_name("store.db-wal")
    assert file.read_bytes() == before
    assert not (log.exists() and log.stat().st_size)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"These are my notes.\n" * 500,
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + bytes(len(data) - 100),
        lambda data: data[: 20 * PAGE] + b"\xff" * PAGE + data[21 * PAGE :],
    ],
    ids=["text", "cut short", "zeroed", "one page"],
)
def test_a_damaged_store_is_reported_and_left_alone(file, spoil):
    file.write_bytes(spoil(file.read_bytes()))
    refuses_to_write(file, "is damaged and was left as it is")


def test_reading_a_damaged_store_gives_our_error_or_a_result(file, tmp_path):
    whole, chance, refusals = file.read_bytes(), random.Random(3), 0
    for n in range(60):
        start, size = chance.randrange(len(whole) - PAGE), chance.choice([40, PAGE])
        (home := tmp_path / str(n)).mkdir()
        (home / "store.db").write_bytes(whole[:start] + chance.randbytes(size) + whole[start + size :])
        try:
            index = EmbeddedStore(home).open("c")
            list(index.scan()), index.facets("tags"), index.frequencies(["record"]), index.graph().dump()
        except StoreError as error:
            assert "is damaged" in str(error)
            refusals += 1
    assert refusals > 20


def test_a_newer_store_is_reported_and_left_alone(file):
    run_sql(file, "PRAGMA user_version = 99")
    refuses_to_write(file, "has format 99.*Upgrade Planscope")


def test_a_store_that_is_upgraded_under_a_running_program_is_not_misread(file):
    store = EmbeddedStore(file.parent)
    assert store.open("c")
    run_sql(file, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="has format 99"):
        store.open("c")


def test_another_programs_database_is_left_alone(home):
    home.mkdir()
    run_sql(home / "store.db", "CREATE TABLE stock (item)")
    refuses_to_write(home / "store.db", "is not Planscope's")


def test_a_home_that_is_a_file_is_reported(home):
    home.write_text("")
    with pytest.raises(StoreError, match="Check PLANSCOPE_HOME"):
        EmbeddedStore(home).collections()


def test_a_running_program_follows_a_home_that_was_removed_and_filled_again(home):
    running = EmbeddedStore(home)
    assert put(running, doc("old")).ids() == ["old"]
    shutil.rmtree(home)
    put(EmbeddedStore(home), doc("new"))
    assert running.open("c").ids() == ["new"]
    assert put(running, doc("next")).ids() == ["new", "next"]


def test_an_idle_reader_does_not_make_the_log_grow(home):
    running, importer = EmbeddedStore(home), EmbeddedStore(home)
    put(running, doc("t"), name="tools").pools([probe("text")], [], 5)
    for n in range(12):
        put(importer, doc("big", payload={"filler": str(n % 10) * 3_000_000}))
    assert (home / "store.db-wal").stat().st_size < 10_000_000


def test_a_writer_that_never_ends_is_reported(home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    store = EmbeddedStore(home)
    put(store, doc("a"))
    with closing(sqlite3.connect(home / "store.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert store.open("c").ids() == ["a"]
        with pytest.raises(StoreError, match="Another program has been writing"):
            put(store, doc("b"))


def test_readers_see_whole_versions_while_imports_run(home):
    store = EmbeddedStore(home)
    import_next_edition(store, "graph")
    shared = store.open("c")

    def read(_):
        counted = len(shared.ids([Filter("id", frozenset({"d1"}))]))
        return (
            counted,
            len(shared.ids()),
            next(shared.graph().series(Rows(("d0",)))).values[0],
            whole_edition(store) > 0,
        )

    with ThreadPoolExecutor(8) as pool:
        importing = pool.submit(lambda: [import_next_edition(store, "graph") for _ in range(5)])
        assert set(pool.map(read, range(30))) == {(1, 61, 1, True)}
        importing.result()


def test_migrations_run_in_order_and_all_or_not_at_all(tmp_path):
    path, first = tmp_path / "a.db", "CREATE TABLE t (a); INSERT INTO t VALUES (1)"
    Database(path, [first]).check()
    second = "ALTER TABLE t ADD b DEFAULT 2"
    with pytest.raises(StoreError, match="Nothing was changed"):
        Database(path, [first, second, "INSERT INTO missing VALUES (1)"]).check()
    assert run_sql(path, "SELECT *, (SELECT * FROM pragma_user_version) FROM t") == [(1, 1)]
    Database(path, [first, second]).check()
    assert run_sql(path, "SELECT *, (SELECT * FROM pragma_user_version) FROM t") == [(1, 2, 2)]
