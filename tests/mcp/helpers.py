"""A small catalogue, and the SDK's own client."""

import asyncio
import json

from mcp import Client


def _workflow(id, title, description, cost, **fields):
    costs = {"download_cost": cost, "execution_cost": 10}
    return {"workflow_id": id, "title": title, "description": description} | costs | fields


WORKFLOWS = [
    _workflow(
        "extract", "Extract bank transactions", "Read transactions from bank statements.", 100, outputs=["ledger"]
    ),
    _workflow("taxes", "File taxes", "File an income tax return.", 200, inputs=["ledger", "W2"], steps=["Sign it"]),
    _workflow("trip", "Plan a trip", "Plan a family holiday, and post the dates to Slack.", 300),
    _workflow("purge", "Delete old backups", "Permanently delete backups older than a year.", 5),
]
TOOLS = [
    {"id": id, "name": id.title(), "description": "A code editor.", "plans": [{"name": "Pro", "usd_per_month": price}]}
    for id, price in (("quill", 12), ("nib", 40))
]


def call(server, *calls):
    """The result of each (tool, arguments), all in one session."""

    async def session():
        async with Client(server) as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(session())


def content(result):
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


def error(result):
    assert result.is_error
    return result.content[0].text
