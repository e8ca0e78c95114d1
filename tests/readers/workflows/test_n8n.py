import json
from itertools import pairwise

import pytest

from core.errors import InputError
from core.readers.draft import read_draft
from tests.readers.files import records, stored, upload, zipped


def node(name, type="set", **fields):
    return {"name": name, "type": f"n8n-nodes-base.{type}", "position": [0, 0], "parameters": {}} | fields


def sticky(content):
    return node("Sticky Note", "stickyNote", parameters={"content": content})


def export(nodes, *links, **fields):
    """A link is (source, target) or (source, target, kind)."""
    connections = {}
    for source, target, *kind in links:
        outputs = connections.setdefault(source, {}).setdefault(kind[0] if kind else "main", [])
        outputs.append([{"node": target, "type": "main", "index": 0}])
    return {"nodes": nodes, "connections": connections} | fields


def chain(*types, **fields):
    return export([node(type, type) for type in types], *pairwise(types), **fields)


def order(content):
    return [step["title"] for step in records("a.json", content)[0]["steps"]]


def ids(engine, *contents):
    engine.catalogue.import_paths([upload(f"{n}.json", content) for n, content in enumerate(contents)], "flows")
    return set(stored(engine, "flows"))


def test_connections_give_the_order_and_a_join_waits_for_both_branches():
    nodes = [node("Join"), node("B"), node("A2"), node("A1"), node("Hook", "webhook")]
    links = ("Hook", "A1"), ("Hook", "B"), ("A1", "A2"), ("A2", "Join"), ("B", "Join"), ("B", "Gone"), ("Lost", "B")
    assert order(export(nodes, *links)) == ["Hook", "A1", "A2", "B", "Join"]


def test_a_loop_stays_together_before_what_follows_it():
    nodes = [node("Done"), node("Wait"), node("Send"), node("Loop"), node("Start", "manualTrigger")]
    links = ("Start", "Loop"), ("Loop", "Done"), ("Loop", "Send"), ("Send", "Wait"), ("Wait", "Loop"), ("Wait", "Wait")
    assert order(export(nodes, *links)) == ["Start", "Loop", "Send", "Wait", "Done"]


def test_models_and_tools_come_just_before_the_agent_that_they_serve():
    nodes = [node("Embed"), node("Store"), node("Agent"), node("Reply"), node("Tidy"), node("Chat", "chatTrigger")]
    main = ("Chat", "Tidy"), ("Tidy", "Agent"), ("Agent", "Reply")
    content = export(nodes, *main, ("Store", "Agent", "ai_tool"), ("Embed", "Store", "ai_embedding"))
    assert order(content) == ["Chat", "Tidy", "Embed", "Store", "Agent", "Reply"]
    assert records("a.json", content)[0]["steps"][3]["serves"] == ["Agent"]


def test_connections_with_holes_are_read():
    content = export([node("B"), node("A", id="1")]) | {
        "connections": {"1": {"main": [None, [], [{"node": "B"}]]}, "B": []}
    }
    assert order(content) == ["A", "B"]


def test_sticky_notes_are_the_description():
    overview = "## 请求处理\nSends **each** new lead to [Slack](https://x.test), "
    overview += "so that the team can answer it within the hour. ![](a.png)"
    untouched = "## I'm a note \n**Double click** to edit me. [Guide](https://docs.n8n.io)"
    (found,) = records(
        "a.json", export([sticky("Set up"), sticky(untouched), sticky(overview), node("A")], name="线索")
    )
    assert (
        found["description"]
        == "请求处理. Sends each new lead to Slack, so that the team can answer it within the hour."
    )
    assert (found["title"], len(found["steps"])) == ("线索", 1)


@pytest.mark.parametrize("name", [None, "", "My workflow 3"])
def test_a_missing_name_and_description_come_from_the_nodes(name):
    (found,) = records("a.json", chain("typeformTrigger", "set", "googleSheets", "slack", name=name))
    assert found["title"] == "Typeform to Google Sheets and Slack"
    assert found["description"].startswith("Uses Typeform, Google Sheets and Slack.")


def test_credentials_and_parameter_values_are_not_stored(engine, home):
    secret = {"url": "https://SECRET.test", "operation": "SECRET"}
    call = node("Call", "httpRequest", parameters=secret, credentials={"api": {"name": "SECRET"}}, webhookId="SECRET")
    ids(engine, export([call], pinData={"Call": [secret]}, staticData=secret, meta={"instanceId": "SECRET"}))
    on_disk = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"httpRequest" in on_disk
    assert b"secret" not in on_disk.lower()


@pytest.mark.parametrize("wrap", [lambda w: [w], lambda w: {"data": [w]}, lambda w: {"workflow": {"workflow": w}}])
def test_lists_api_replies_and_templates_read_like_one_export(wrap):
    one = chain("webhook", "slack", name="Alert")
    assert records("a.json", wrap(one)) == records("b.json", one)


def test_namesakes_stay_apart_in_one_import_or_several(engine):
    one, other = chain("webhook", "slack", name="A", id=1), chain("cron", "gmail", name="A", id=1)
    first = ids(engine, one)
    both = ids(engine, other)
    assert len(both) == 2
    assert first < both
    engine.catalogue.delete("flows")
    assert ids(engine, other, one) == both == ids(engine, one, other)


def test_an_edited_export_replaces_its_earlier_version(engine):
    before = ids(engine, chain("webhook", "set", "slack", name="Old name", id="Ab3dEf6hIj9lMn2p"))
    edited = chain("webhook", "set", "slack", "gmail", name="New name", id="Ab3dEf6hIj9lMn2p")
    assert ids(engine, edited) == before
    assert [record["title"] for record in stored(engine, "flows").values()] == ["New name"]
    assert engine.catalogue.import_paths([upload("a.json", edited)], "flows").unchanged == 1


def test_a_zip_reports_each_file_that_it_skips(engine):
    one = chain("webhook", "slack")
    files = {
        "a.json": one,
        "b.json": one,
        "c.json": json.dumps(one)[:40],
        "d.json": export([sticky("x")]),
        "e.md": "Hi",
    }
    heard = []
    report = engine.catalogue.import_paths([("all.zip", zipped(files))], progress=lambda *step: heard.append(step))
    reasons = {skipped.file: skipped.reason for skipped in report.skipped}
    expected = {
        "b.json": "a copy of all.zip/a.json",
        "c.json": "cut off",
        "d.json": "no nodes",
        "e.md": "taken for a note",
    }
    assert report.added == 1
    assert [name for name, words in expected.items() if words not in reasons[f"all.zip/{name}"]] == []
    assert ("Reading files", 5, 5) in heard


def test_a_node_keeps_its_resource_operation_and_kinds_of_credential():
    choices = {"resource": "member", "operation": "delete", "list": "abc"}
    delete = node("Mailchimp", "mailchimp", parameters=choices, credentials={"mailchimpApi": {"id": "1"}})
    typed = node("Tidy", parameters={"operation": "={{ $json.what }}"})
    (found,) = records("a.json", export([node("Start", "manualTrigger"), delete, typed], ("Start", "Mailchimp")))
    assert found["title"] == "Mailchimp: delete member"
    assert "Mailchimp (delete member)" in found["description"]
    assert [(step.get("resource"), step.get("operation")) for step in found["steps"]][1:] == [
        ("member", "delete"),
        (None, None),
    ]
    assert (found["trigger"], found["credential_types"]) == ("Manual Trigger", ["mailchimpApi"])


ABOUT = "Reads each new invoice in the mailbox and files its total, date and supplier in the ledger for review."


@pytest.mark.parametrize(
    "note",
    [
        f"## Try It Out!\n{ABOUT}\n### Need help?\nJoin the forum.",
        f"## Setup\n1. Add your credentials\n### Gmail\nMake a label.\n## How it works\n{ABOUT}",
        f"**⚙️ Setup steps:**\n- Add your credentials\n\n**Overview**\n{ABOUT}",
        f"Try it out! {ABOUT}",
    ],
)
def test_a_description_says_what_it_does_and_not_how_to_set_it_up(note):
    (found,) = records("a.json", export([sticky(note), sticky("## Setup\n" + "Click it. " * 40), node("A")]))
    assert found["description"] == ABOUT
    assert "Click it." in found["domain_knowledge"][1]


def test_an_unnamed_export_takes_its_title_from_a_heading_and_keeps_its_id():
    notes = [sticky("## 1. Fetch the mail"), sticky(f"## Try it out\n# 🧾 File **invoices** from Gmail\n{ABOUT}")]
    (found,) = records("a.json", export([*notes, node("Hook", "webhook"), node("Call", "httpRequest")]))
    assert found["title"] == "File invoices from Gmail"
    assert found["workflow_id"].startswith("n8n_webhook_to_http_request_")


def test_exports_that_differ_in_white_space_or_layout_are_one(engine):
    def version(code, width):
        note = node("Note", "stickyNote", parameters={"content": "Sums", "width": width}, position=[width, 0])
        return export([note, node("Sum", "code", parameters={"jsCode": code})])

    one, other = version("return a+b", 100), version("return a + b\n", 300)
    assert len(first := ids(engine, one, other)) == 1
    assert ids(engine, other) == first
    assert len(ids(engine, version("return a-b", 100))) == 2


@pytest.mark.parametrize(
    "content",
    [
        {'"id"': "{", '"name"': '"Call",', '"description"': '"x",', '"nodes"': "[", '"url"': '"https://x.test"'},
        {"id": "{", "name": "Call", "description": "x", "typeVersion": "1,", "parameters": "{"},
        {"id": "1", "name": "Call", "description": "x", "nodes": json.dumps([node("A")])},
    ],
)
def test_a_mangled_export_is_not_taken_for_a_workflow(content):
    with pytest.raises(InputError, match="damaged n8n export"):
        records("a.json", content)


def test_archived_workflows_are_skipped_and_a_further_page_is_pointed_out():
    page = {"data": [chain("webhook", name="Old", isArchived=True), chain("cron", name="New")], "nextCursor": "abc"}
    draft = read_draft([upload("a.json", page)])
    assert [one.payload["title"] for one in draft.update(None).documents] == ["New"]
    assert [(one.file, one.reason) for one in draft.skipped] == [("a.json, record 1", "archived in n8n.")]
    assert "nextCursor" in draft.notes[0]


def test_keys_and_addresses_in_notes_are_masked_and_that_is_said_once():
    def leaky(name):
        nodes = [sticky("Ask ann.lee@corp.test. API key: `hunter2hunter2`"), node("A", notes="sk-" + "a1" * 12)]
        return upload(f"{name}.json", export(nodes, name=name))

    draft = read_draft(map(leaky, "abc"))
    kept = json.dumps([one.payload for one in draft.update(None).documents])
    assert "Ask [email]. API key: [key]" in kept
    assert [word for word in ("ann.lee", "hunter2", "a1a1") if word in kept] == []
    (note,) = draft.notes
    assert note.startswith("a.json, b.json and 1 more: keys or email addresses")
