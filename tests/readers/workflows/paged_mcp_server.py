"""An MCP server over standard input and output, with one tool a page. Given "endless", it repeats a page."""

import json
import os
import sys

TOOLS = ["first", "second", *(name for name in ("PLANSCOPE_HOME", "DESK_TOKEN") if name in os.environ)]

for line in sys.stdin:
    request = json.loads(line)
    parameters = request.get("params") or {}
    if request["method"] == "initialize":
        info = {"serverInfo": {"name": "paged", "version": "1"}, "capabilities": {"tools": {}}}
        reply = {"result": info | {"protocolVersion": parameters["protocolVersion"]}}
    elif request["method"] == "tools/list":
        at = int(parameters.get("cursor", 0))
        next_page = 0 if "endless" in sys.argv else at + 1
        following = {"nextCursor": str(next_page)} if next_page < len(TOOLS) else {}
        reply = {"result": {"tools": [{"name": TOOLS[at], "inputSchema": {"type": "object"}}]} | following}
    else:
        reply = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
