"""A small catalogue and a scripted Claude with fixed scores, so that no page test depends on the local judge."""

import json

TASK = "Bake a cake and brew coffee"
BAKE, BREW = "Bake a cake", "Brew coffee"
SCORES = {(TASK, "cafe"): 0.7, (BAKE, "cake"): 0.96, (BREW, "coffee"): 0.9, (BAKE, "cafe"): 0.5}
CATALOGUE = [
    {
        "workflow_id": "cake",
        "title": "Sponge cake",
        "description": "Bake a cake.",
        "task_type": "baking",
        "download_cost": 200,
        "execution_cost": 800,
        "steps": [{"thought": "Whisk the eggs"}, {"thought": "Fold in the flour"}],
        "edge_cases": [{"scenario": "The middle sinks", "handling": "Keep the oven shut"}],
    },
    {
        "workflow_id": "coffee",
        "title": "Filter coffee",
        "description": "Brew coffee.",
        "task_type": "drinks",
        "download_cost": 100,
        "execution_cost": 400,
    },
    {
        "workflow_id": "cafe",
        "title": "Afternoon at the cafe",
        "description": "Serve cake and coffee.",
        "task_type": "hosting",
        "download_cost": 300,
        "execution_cost": 600,
    },
]


def stock(engine, folder, workflows=CATALOGUE, collection="workflows"):
    path = folder / f"{collection}.json"
    path.write_text(json.dumps(workflows), encoding="utf-8")
    engine.import_files(path, collection=collection)


def script(system, data):
    """Beside `SCORES`, a workflow scores 0.9 for its own title. A request splits at " | " into a chain."""
    if "pairs" in data:
        titles = {workflow["workflow_id"]: workflow["title"] for workflow in data["workflows"]}

        def judged(pair):
            title = titles[pair["workflow_id"]]
            score = SCORES.get((pair["text"], pair["workflow_id"]), 0.9 if pair["text"] == title else 0.05)
            return {"pair": pair["pair"], "score": score, "reason": f"Weighed {title}."}

        return {"judgements": list(map(judged, data["pairs"]))}
    texts = [BAKE, BREW] if data["task"] == TASK else data["task"].split(" | ")
    rest = {"task_type": None, "weight": 1, "rationale": "Asked for.", "again": False, "suggestion": None}
    return {"subtasks": [{"text": text, "depends_on": [at] if at else []} | rest for at, text in enumerate(texts)]}


def environment(claude):
    """The settings that point a dashboard's process at the scripted server."""
    settings = claude.settings
    return {"ANTHROPIC_API_KEY": settings["anthropic_api_key"], "PLANSCOPE_CLAUDE_URL": settings["claude_url"]}
