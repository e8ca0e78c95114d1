"""A scripted model on loopback, for the real anthropic and openai SDKs to talk to."""

import json
from dataclasses import dataclass

from tests.loopback import Loopback, Reply

KEY = "sk-ant-test-0123456789"


@dataclass
class Scripted:
    """A reply that is not a plain success. `content` is a string, or a value to send as JSON.

    With an error `status` it is the error's message. `pause` is the silence between the events of the stream.
    """

    content: object = ""
    status: int = 200
    stop_reason: str = "end_turn"
    delay: float = 0
    pause: float = 0


class ClaudeServer:
    """Set `script` to a function of (system prompt, the user turn's data) that returns content or a `Scripted`.

    `settings` reach it as Claude, and `openai_settings` as an OpenAI-compatible server.
    """

    def __init__(self):
        self.script = lambda system, data: Scripted(status=500)
        self.requests = []
        self.server = Loopback(self._answer)
        self.settings = {"anthropic_api_key": KEY, "claude_url": self.server.url}
        self.openai_settings = {"openai_api_key": KEY, "openai_url": self.server.url, "openai_model": "llama"}

    def close(self):
        self.server.__exit__()

    def _answer(self, request):
        self.requests.append(body := request.json())
        openai, turns = request.path == "/v1/chat/completions", body["messages"]
        reply = Scripted(status=401)
        if request.headers["authorization"] == f"Bearer {KEY}":
            reply = self.script(turns[0]["content"] if openai else body["system"], json.loads(turns[-1]["content"]))
            reply = reply if isinstance(reply, Scripted) else Scripted(reply)
        if reply.status != 200:
            error = {"type": "error", "error": {"type": "error", "message": reply.content or "scripted"}}
            return Reply(error, reply.status, {"retry-after": 600}, reply.delay)
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        pieces = [text[start : start + 12] for start in range(0, len(text), 12)]
        if openai:
            events = [*(f"data: {json.dumps(c)}\n\n" for c in _chunks(pieces, reply.stop_reason)), "data: [DONE]\n\n"]
        else:
            events = [f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(pieces, reply.stop_reason)]
        headers = {"content-type": "text/event-stream"}
        return Reply("".join(events).encode(), headers=headers, delay=reply.delay, pause=reply.pause)


def _events(pieces, stop_reason):
    usage = {"input_tokens": 100, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": "…"}}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}
    for piece in pieces:
        yield {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": piece}}
    yield {"type": "content_block_stop", "index": 1}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


def _chunks(pieces, stop_reason):
    finish = {"end_turn": "stop", "refusal": "content_filter", "max_tokens": "length"}.get(stop_reason, stop_reason)
    for piece in pieces:
        yield {"choices": [{"index": 0, "delta": {"content": piece}}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
    yield {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}
