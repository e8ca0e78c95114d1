"""Whatever happens to an import, the collection is the old one or the new one, whole."""

import json
import multiprocessing
import os
import random
import subprocess
import sys
import time

from core.store.embedded.store import EmbeddedStore
from tests.conftest import ROOT
from tests.store import writer
from tests.store.writer import import_next_edition, whole_edition

# Forking from a clean process is safe with SQLite, and far quicker than starting Python each time.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["pytest", "tests.store.writer", "core.store.embedded.store", "core.store.elastic.store"]
)


def start(work, settings, kind, *arguments):
    ours, theirs = PROCESSES.Pipe()
    process = PROCESSES.Process(target=work, args=(settings, kind, theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours.recv()


def test_an_import_killed_at_50_random_moments(store, store_settings):
    kind = "graph" if store.name == "embedded" else "workflows"  # A graph fills every table, but takes five indices.
    chance, editions, window = random.Random(8), [0], 0.005
    for _ in range(50):
        process, _ = start(writer.keep_importing, store_settings, kind)
        time.sleep(chance.uniform(0, window))
        process.kill()
        process.join()
        assert process.exitcode == -9
        editions.append(whole_edition(store))
        # The window settles where half of the kills come before the first commit, on a machine of any speed.
        window *= 1.5 if editions[-1] == editions[-2] else 1 / 1.5
    assert editions == sorted(editions)
    assert editions[-1] >= 5
    import_next_edition(store, kind)
    assert whole_edition(store) > editions[-1]


def test_two_processes_importing_at_once_lose_nothing(store, store_settings):
    processes = [start(writer.keep_importing, store_settings, "workflows", 4)[0] for _ in range(2)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]
    assert whole_edition(store) == 8


def test_a_full_disk_changes_nothing_and_says_so(home):
    outcomes = []
    for room in (0, 3_000, 40_000, 150_000, 10**9, 0, 3_000, 40_000, 150_000, 10**9):
        process, said = start(writer.import_with_little_room, {"home": home}, "graph", room)
        process.join()
        assert said == "done" or "is the disk full? Nothing was changed." in said
        outcomes.append((said == "done", whole_edition(EmbeddedStore(home))))
    assert outcomes == [(False, 0)] * 4 + [(True, 1)] + [(False, 1)] * 4 + [(True, 2)]


def test_an_import_from_the_command_line_shows_in_a_running_engine(make_engine, store_settings, tmp_path):
    names = {"elasticsearch_url": "ELASTICSEARCH_URL"}
    environment = os.environ | {names.get(k, f"PLANSCOPE_{k.upper()}"): str(v) for k, v in store_settings.items()}
    task, path = "Renew my passport", tmp_path / "workflows.json"
    passport = {"title": "Renew a passport", "description": "Renew a passport that has expired."}
    bread = {"title": "Bake bread", "description": "Bake a sourdough loaf."}

    path.write_text(json.dumps([{"workflow_id": "a", **passport}, {"workflow_id": "b", **bread}]))
    engine = make_engine(**store_settings)
    engine.import_files(path)
    before = engine.plan(task)
    path.write_text(json.dumps([{"workflow_id": "a", **bread}, {"workflow_id": "b", **passport}]))
    command = [sys.executable, "-c", "from core.cli import main; main()", "import", path]
    subprocess.run(command, env=environment | {"PYTHONPATH": str(ROOT)}, check=True, capture_output=True)
    after = engine.plan(task)

    assert [[node.workflow_id for node in plan.nodes] for plan in (before, after)] == [["a"], ["b"]]
    assert (before.provenance.collection_revision, after.provenance.collection_revision) == (1, 2)
