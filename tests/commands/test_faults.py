"""The command on a bad day: a read-only home, a full disk, damaged files, another code page, Ctrl-C and `head`."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from core.commands._terminal import plain
from core.errors import InputError, StoreError
from core.files import write_whole
from core.store import wal
from core.store.embedded.store import EmbeddedStore
from tests.conftest import ROOT
from tests.store.freeze import thaw
from tests.store.helpers import doc, put

posix = pytest.mark.skipif(os.name != "posix", reason="It stages the fault with POSIX limits, modes or signals.")
ORDERS = "order_id,city,amount\nA,Łodzi,10\nB,Oslo,20\n"
WORKFLOWS = '[{"workflow_id": "bread", "title": "Bake bread", "description": "Bake a sourdough loaf."}]'
MAIN = "from core.cli import main; main()"
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"


def python(code, *arguments, environment=(), **options):
    """A process of its own, which file modes bind even if the tests run as root."""
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and os.geteuid() == 0 else []
    command = [*unprivileged, sys.executable, "-B", "-c", code, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT), **dict(environment)}, **pipes)


def several(*commands, before=""):
    """Each command's exit code, and all that they printed. One process runs them, which is quicker."""
    code = (
        f"import sys\nfrom core.cli import main\n{before}\ncodes = []\n"
        f"for sys.argv[1:] in {[list(map(str, one)) for one in commands]!r}:\n"
        "    try: main()\n    except SystemExit as end: codes.append(end.code)\nprint(codes)"
    )
    said = python(code, stderr=subprocess.STDOUT).stdout.decode()
    assert "Traceback" not in said
    return json.loads(said.splitlines()[-1]), said


@pytest.fixture
def orders(make_engine, home, tmp_path):
    """The home holds it, and no program has the home open."""
    (tmp_path / "orders.csv").write_text(ORDERS, encoding="utf-8")
    make_engine(home=tmp_path / "first").import_files(tmp_path / "orders.csv")
    home.mkdir()
    with (
        closing(sqlite3.connect(tmp_path / "first/store.db")) as old,
        closing(sqlite3.connect(home / "store.db")) as new,
    ):
        old.backup(new)
    return tmp_path / "orders.csv"


@posix
@pytest.mark.parametrize("fault", ["read-only folder", "read-only file", "no room"])
def test_a_home_that_cant_be_written_is_read_with_a_warning(orders, home, fault):
    before = (home / "store.db").read_bytes()
    blocked = {"read-only folder": home, "read-only file": home / "store.db"}.get(fault)
    if blocked:
        blocked.chmod(0o555)
    reads = ["collections"], ["ask", "total amount"], ["export", "graph"]
    codes, said = several(*reads, ["delete", "graph", "--yes"], ["doctor"], before="" if blocked else NO_ROOM.format(0))
    assert codes == [0, 0, 0, 1, 1]
    assert "Warning: collections can be read, but not changed." in said and "Oslo" in said and "30" in said
    assert (f"{blocked} is read-only" if blocked else "is the disk full?") in said.partition("FAULT Store")[2]
    assert (home / "store.db").read_bytes() == before
    if blocked:
        assert not any(file.exists() for file in wal.log_files(home / "store.db"))
        blocked.chmod(0o755)
    assert several(["delete", "graph", "--yes"])[0] == [0]


@posix
def test_commits_that_are_still_in_the_log_are_read_from_a_read_only_home(home, tmp_path):
    held = put(store := EmbeddedStore(tmp_path / "live"), doc("a"))  # Its view keeps the next commit in the log.
    put(store, doc("b"))
    shutil.copytree(tmp_path / "live", home)
    for file in (*home.iterdir(), home):
        file.chmod(0o555)
    assert held.ids() == ["a"] and wal.log_size(home / "store.db")
    assert '"count": 2' in several(["collections", "--json"])[1]


@posix
def test_a_read_only_home_of_an_older_format_is_read_and_left_alone(home):
    thaw(ROOT / "tests/store/frozen/format-1", home)
    before = {file: file.read_bytes() for file in home.glob("*.db*")}
    home.chmod(0o555)
    codes, said = several(["collections"], ["export", "graph"], ["history", "list"])
    assert codes == [0, 0, 0] and '"entity"' in said
    assert {file: file.read_bytes() for file in home.glob("*.db*")} == before


@posix
def test_log_files_that_were_left_read_only_are_mended(orders, home):
    for file in wal.log_files(home / "store.db"):
        file.write_bytes(bytes(32))
        file.chmod(0o444)
    assert several(["delete", "graph", "--yes"])[0] == [0]


def test_an_empty_store_is_damage_and_its_log_is_kept(home):
    home.mkdir()
    (home / "store.db").touch()
    (home / "store.db-wal").write_bytes(b"the newest commits")
    with pytest.raises(StoreError, match=r"store\.db is damaged"):
        EmbeddedStore(home).collections()
    assert (home / "store.db-wal").read_bytes() == b"the newest commits"
    (home / "store.db").unlink()
    assert EmbeddedStore(home).collections() == []


def test_only_a_write_makes_a_checkpoint(home, monkeypatch):
    put(store := EmbeddedStore(home), doc("a"))
    calls, checkpoint = [], wal.checkpoint
    monkeypatch.setattr(wal, "checkpoint", lambda *arguments: calls.append(1) or checkpoint(*arguments))
    assert [store.open("c").ids() for _ in range(3)] == [["a"]] * 3 and not calls
    put(store, doc("b"))
    assert calls


def test_no_checkpoint_runs_beside_a_write(home):
    put(store := EmbeddedStore(home), doc("a"))
    with closing(sqlite3.connect(store.describe())) as writer, closing(sqlite3.connect(store.describe())) as idle:
        writer.execute("BEGIN IMMEDIATE")
        assert not wal.checkpoint(home / "store.db", idle)
        writer.rollback()
        assert wal.checkpoint(home / "store.db", idle)


def test_a_damaged_history_does_not_stop_a_plan(planscope, engine, home):
    engine.catalogue.import_paths([("w.json", WORKFLOWS.encode())])
    (home / "history.db").write_bytes(b"damaged" * 100)
    ran = planscope("plan", "Bake bread")
    assert ran.code == 0 and "Bake bread" in ran.out and "No preset was applied" in ran.err
    assert "history.db is damaged" in planscope("plan", "Bake bread", "--preset", "mine").err


@posix
def test_an_export_onto_a_full_disk_keeps_the_old_file(engine, tmp_path):
    engine.catalogue.import_paths([("w.json", WORKFLOWS.replace("sourdough", "very " * 15_000).encode())])
    (folder := tmp_path / "backups").mkdir()
    (folder / "w.json").write_text("good")
    codes, said = several(["export", "workflows", "-o", folder / "w.json"], before=NO_ROOM.format(40_000))
    assert codes == [1] and "Nothing was written" in said
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"w.json": "good"}


@posix
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o600)
    with pytest.raises(InputError, match="Is a directory"):
        write_whole(tmp_path, b"")


def test_a_tool_with_nul_in_its_name_comes_back_from_csv(engine):
    tool = {"id": "a", "name": "Ac\0me", "description": "Edits code."}
    engine.catalogue.import_paths([("tools.json", json.dumps([tool]).encode())], kind="tools")
    engine.catalogue.import_paths([("tools.csv", engine.catalogue.export("tools", "csv"))], "copy", kind="tools")
    assert engine.catalogue.record("copy", "a").payload["name"] == "Ac\ufffdme"


def test_json_is_utf8_in_any_code_page(orders, planscope):
    planscope("ask", "orders in Łodzi ≥ 5")
    ran = python(MAIN, "history", "list", "--json", environment={"PYTHONIOENCODING": "cp1252"})
    assert json.loads(ran.stdout.decode())["query"] == "orders in Łodzi ≥ 5"


def test_the_terminal_keeps_joiners_and_drops_controls():
    assert plain("👩\u200d💻 می\u200cروم \x1b[2J\u202e").plain == "👩\u200d💻 می\u200cروم  [2J "


@posix
@pytest.mark.parametrize("arguments", [["ask", "total amount"], ["ask", "total amount", "--json"]])
def test_a_reader_that_leaves_early_is_no_failure(orders, planscope, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    ran = python(MAIN, *arguments, stdout=writing)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert "total amount" in planscope("history", "list", "--json").out


@posix
@pytest.mark.parametrize("module", ["typer", "pydantic_core", "numpy._core._multiarray_umath"])
def test_ctrl_c_while_it_loads_prints_nothing(module):
    press = f"event == 'import' and about[0].startswith({module!r}) and signal.raise_signal(signal.SIGINT)"
    ran = python(f"import signal, sys; sys.addaudithook(lambda event, about: {press}); {MAIN}", "collections")
    assert (ran.returncode, ran.stderr.strip()) == (130, b"")
