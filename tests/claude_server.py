"""A scripted Messages API on loopback, for the real anthropic SDK to talk to."""

import json
from dataclasses import dataclass

from tests.loopback import Loopback, Reply

KEY = "sk-ant-test-0123456789"


@dataclass
class Scripted:
    """A reply that is not a plain success. `content` is a string, or a value to send as JSON."""

    content: object = ""
    status: int = 200
    stop_reason: str = "end_turn"
    delay: float = 0


class ClaudeServer:
    """Set `script` to a function of (system prompt, the user turn's data) that returns content or a `Scripted`."""

    def __init__(self):
        self.script = lambda system, data: Scripted(status=500)
        self.requests = []
        self._server = Loopback(self._answer)
        self.settings = {"anthropic_api_key": KEY, "claude_url": self._server.url}

    def close(self):
        self._server.__exit__()

    def _answer(self, request):
        self.requests.append(body := request.json())
        reply = Scripted(status=401)
        if request.headers["authorization"] == f"Bearer {KEY}":
            reply = self.script(body["system"], json.loads(body["messages"][0]["content"]))
            reply = reply if isinstance(reply, Scripted) else Scripted(reply)
        if reply.status != 200:
            error = {"type": "error", "error": {"type": "error", "message": "scripted"}}
            return Reply(error, reply.status, {"retry-after": 600}, reply.delay)
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "thinking", "thinking": "…", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": reply.stop_reason,
            "usage": {"input_tokens": 100, "output_tokens": 20},
        }
        if not body.get("stream"):
            return Reply(message, delay=reply.delay)
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message, text))
        return Reply(events.encode(), headers={"content-type": "text/event-stream"}, delay=reply.delay)


def _events(message, text):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for start in range(0, len(text), 12):
        delta = {"type": "text_delta", "text": text[start : start + 12]}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}
