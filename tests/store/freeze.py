"""Makes the frozen home that later versions must still open: `python -m tests.store.freeze FOLDER`.

Run it once for each format, just before its release, and never again for that format.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from core.ask.picks import as_examples
from core.engine import Engine
from core.evaluation.labels import FindLabel
from core.records.example import Example
from tests.fakes import WordEmbedder

DATABASES = ("store", "history", "imports")
DIMENSIONS = 24
TASK, REQUEST, QUESTION = "File an Ohio tax return", "a free code editor", "how many curves does 1/2-3 have?"
FILES = {
    "workflows.json": json.dumps(
        [
            {
                "workflow_id": "ohio",
                "title": "File an Ohio tax return",
                "description": "File an Ohio tax return.",
                "download_cost": 200,
                "execution_cost": 800,
                "state": "Ohio",
                "rating": 4.5,
                "steps": [{"thought": "Gather the W-2 forms", "action": "collect"}, "Submit the return"],
                "owner": {"team": "Café"},
            },
            {"workflow_id": "trip", "title": "Plan a trip", "description": "Book flights and a hotel."},
        ]
    ),
    "tools.jsonl": "\n".join(
        json.dumps(
            {"id": name.lower(), "name": name, "description": "A code editor.", "category": "IDE", "plans": [plan]}
        )
        for name, plan in [
            ("Quill", {"name": "Free", "usd_per_month": 0}),
            ("Slate", {"name": "Pro", "usd_per_month": 20}),
        ]
    ),
    "well.las": """~Version
VERS. 2.0 :
WRAP. NO :
~Well
STRT.m 100 :
STOP.m 102 :
STEP.m 1 :
NULL. -999.25 :
WELL. 1/2-3 :
~Curve
DEPT.m : depth
GR.gAPI : gamma ray
~A
100 40.5
101 -999.25
102 80
""",
}
EXAMPLE = "the garden is a jungle"
MORE_FILES = {
    "customers.csv": ("shop", "customer_id,name\n1,Åsa\n2,Bo\n"),
    "orders.csv": ("shop", "order_id,customer_id,amount,placed\n7,1,2.5,2024-01-02\n8,1,4,2024-03-04\n9,2,1,\n"),
    "chores.csv": ("priced", "workflow_id,title,description,Run cost (USD)\nmow,Mow the lawn,Cut the grass.,12\n"),
    "more.csv": ("priced", "workflow_id,title,description,Run cost (USD)\nwash,Wash up,Clean the dishes.,3\n"),
}


def open_engine(home):
    engine = Engine(home=home, reasoner="local", history_days=0, elasticsearch_url=None)
    engine.workspace.embedder = WordEmbedder(DIMENSIONS)
    return engine


def fill(home):
    engine = open_engine(home)
    for name, text in FILES.items():
        (home / name).write_text(text, encoding="utf-8")
        engine.import_files(home / name)
    engine.history.presets.save("workflows", "strict", {"tau": 0.95})
    engine.history.presets.save("workflows", "easy", {"tau": 0.6, "min_match": 0.1}, "tuned on 2 labels")
    results = engine.plan(TASK), engine.find(REQUEST), engine.ask(QUESTION)
    plan, found, answer = ((engine.history.runs.add(result), result) for result in results)
    engine.history.feedback.confirm(*plan)
    engine.history.feedback.correct(*found, FindLabel(id="f", query=REQUEST, relevant=("slate",)), "Slate has a trial")
    engine.history.feedback.confirm(*answer)


def fill_more(home):
    """What format 2 added: examples, tables with a foreign key, picks, a unit of cost and an import to undo."""
    engine = open_engine(home)
    for name, (collection, text) in MORE_FILES.items():
        (home / name).write_text(text, encoding="utf-8")
        engine.import_files(home / name, collection=collection)
    engine.learning.teach("priced", [Example(EXAMPLE, ("mow",), source="feedback")])
    engine.learning.teach("shop", as_examples({"takings": "order amount"}))


def freeze(folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        fill(Path(home))
        fill_more(Path(home))
        for name in DATABASES:
            with closing(sqlite3.connect(Path(home, f"{name}.db"))) as db:
                version = db.execute("PRAGMA user_version").fetchone()[0]
                lines = ["PRAGMA journal_mode = WAL;", f"PRAGMA user_version = {version};", *db.iterdump(), ""]
            (folder / f"{name}.sql").write_text("\n".join(lines), encoding="utf-8")


def thaw(folder, home):
    home.mkdir()
    for dump in folder.glob("*.sql"):
        with closing(sqlite3.connect(home / f"{dump.stem}.db")) as db:
            db.executescript(dump.read_text(encoding="utf-8"))


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
