"""A tiny catalogue with labels, and a scripted Claude whose scores can be worked out by hand."""

import json


def _workflow(id, title, description, cost):
    return {"workflow_id": id, "title": title, "description": description, "download_cost": cost, "execution_cost": 10}


WORKFLOWS = [
    _workflow("taxes", "File taxes", "Prepare and file an income tax return.", 100),
    _workflow("trip", "Plan a trip", "Plan a holiday trip with flights and hotels.", 200),
    _workflow("slides", "Make slides, with charts", "Make a deck of slides for a presentation.", 300),
    _workflow("invoice", "Send an invoice", "Write an invoice and send it to a customer.", 400),
    _workflow("resume", "Polish a résumé", "Rewrite a resume for a job application.", 500),
]
LABELS = [
    {"id": 1, "query": "File my taxes", "workflows": ["taxes"]},
    {"id": 2, "query": "Plan a trip", "workflows": ["trip"]},
    {"id": 3, "query": "File my taxes and plan a trip", "workflows": ["taxes", "trip"], "edges": []},
    {"id": 4, "query": "Make slides and send an invoice", "workflows": ["slides", "invoice"], "edges": []},
    {"id": 5, "query": "Polish my resume and plan a trip", "workflows": ["resume", "trip"]},
    {"id": 6, "query": "Send an invoice and file my taxes", "workflows": ["invoice", "taxes"]},
    {"id": 7, "query": "Make slides and polish my resume", "workflows": ["slides", "resume"]},
    {"id": 8, "query": "Teach my parrot to whistle", "workflows": []},
]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def judge_by_words(system, data):
    """A task splits at "and". A workflow does 0.9 of each part that holds its id."""
    if "pairs" not in data:
        part = {"task_type": None, "weight": 1, "rationale": "", "depends_on": [], "again": False, "suggestion": None}
        return {"subtasks": [part | {"text": text} for text in data["task"].split(" and ")]}
    scores = (0.9 * (pair["workflow_id"] in pair["text"]) / len(pair["text"].split(" and ")) for pair in data["pairs"])
    return {"judgements": [{"pair": n, "reason": "By its words.", "score": score} for n, score in enumerate(scores)]}
