import pytest

from core.errors import InputError
from core.readers.draft import read_draft
from core.records.workflow import Workflow
from tests.readers.files import flow, records, upload, zipped

RUNBOOK = """# Restore a backup

Brings a database
back from **last night**.

## Steps

1. Stop the [writers](https://x.test)
2. Restore:
   ```sh
   # not a heading
   pg_restore dump
   ```
   1. Wait

## Check

- Count the rows
"""
SKILL = "---\nname: make-gif\ndescription: Makes a GIF. Use when: asked to animate.\n---\n## Frames\nDraw them.\n"


def sources(files):
    draft = read_draft([("all.zip", zipped(files))])
    return {one.id: one.payload.get("source_file") for one in draft.update(None).documents}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", RUNBOOK), ("a.txt", RUNBOOK), ("a.MD", RUNBOOK.replace("\n", "\r\n").encode("utf-16"))],
)
def test_sections_and_numbered_lists_are_the_steps(name, content):
    (found,) = records(name, content)
    assert found["title"] == "Restore a backup"
    assert found["description"].startswith("Brings a database back from last night.")
    assert [(node.text, node.parent_node_id) for node in Workflow.model_validate(found).nodes()] == [
        ("Steps", None),
        ("Stop the writers.", "a_step_1"),
        ("Restore:", "a_step_1"),
        ("Wait.", "a_step_3"),
        ("Check. Count the rows.", None),
    ]
    assert found["steps"][0]["steps"][1]["code"] == ["# not a heading\npg_restore dump"]


@pytest.mark.parametrize(
    "front", ["---\ntitle: Undo\ntags: [db]\nexecution_cost: 5\n---\n", "+++\ntitle = 'Undo'\ntags = ['db']\n+++\n"]
)
def test_front_matter_gives_fields(front):
    (found,) = records("a.md", front + RUNBOOK)
    assert (found["title"], found["tags"], len(found["steps"])) == ("Undo", ["db"], 2)


def test_a_skill_is_read_from_its_front_matter():
    (found,) = records("SKILL.md", SKILL)
    assert (found["workflow_id"], found["title"]) == ("make-gif", "Make gif")
    assert found["description"] == "Makes a GIF. Use when: asked to animate."
    assert found["steps"] == [{"title": "Frames", "thought": "Frames. Draw them."}]


def test_files_in_a_skills_folder_belong_to_it(tmp_path):
    files = {".claude/skills/gif/SKILL.md": SKILL, ".claude/skills/gif/more/a.md": RUNBOOK, ".claude/b.md": RUNBOOK}
    assert sources(files) == {"make-gif": "all.zip/.claude/skills/gif/SKILL.md"}
    for name, text in files.items():
        (tmp_path / "repo" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "repo" / name).write_text(text)
    (found,) = read_draft([tmp_path / "repo"]).update(None).documents
    assert found.payload["source_file"] == "repo/.claude/skills/gif/SKILL.md"


def test_notes_beside_the_data_are_not_runbooks():
    files = {"README.md": RUNBOOK, "notes.md": "From Ann.", "a.json": [flow("a")], "undo/README.md": RUNBOOK}
    assert sources(files | {"b.json": [flow("b")]}).keys() == {"a", "b", "undo"}
    files = {"about.md": RUNBOOK, "ideas.md": RUNBOOK, "wells.csv": "well,depth\nA,1\n"}
    assert read_draft([("all.zip", zipped(files))]).kind == "graph"


def test_bad_front_matter_says_where():
    with pytest.raises(InputError, match=r"a\.md, line 3: not valid YAML"):
        read_draft([upload("a.md", "---\ntitle: A\n  tags: b\n---\nText")])
