"""The tools as an MCP server."""

import inspect
from collections.abc import Callable
from importlib.metadata import version
from threading import Lock
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from core.engine import Engine
from core.errors import PlanscopeError
from core.history.visitor import Visitor
from core.mcp.tools import Tools
from core.services.teaching import AGENT_ORIGIN

GUEST = Visitor("mcp-guest", trusted=False)
TOOLS = ("plan", "search", "get_workflow", "find", "ask", "list_collections", "feedback")
INSTRUCTIONS = (
    "Planscope searches its owner's catalogues. `plan` turns a task into priced, ordered workflows; `find` ranks "
    "software tools; `ask` computes exact answers from data. It runs nothing. `list_collections` says what it holds."
)


class Server(MCPServer[Any]):
    """A caller is `visitor`, unless the HTTP gate has put another in the request's scope."""

    def __init__(self, engine: Engine, visitor: Visitor) -> None:
        super().__init__("planscope", instructions=INSTRUCTIONS, version=version("planscope"), log_level="WARNING")
        self._engine = engine
        self._visitor = visitor
        self._samples_lock = Lock()
        self._has_data = False
        for name in TOOLS:
            hints = ToolAnnotations(read_only_hint=name != "feedback", destructive_hint=False, open_world_hint=False)
            method = getattr(Tools, name)
            self.add_tool(self._handler(method), name, description=inspect.getdoc(method), annotations=hints)

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK ignores an unknown argument, which would drop a misspelt budget in silence."""
        known = list((self._tool_input_schema(name) or {}).get("properties", ()))
        if name in TOOLS and (unknown := [key for key in arguments if key not in known]):
            raise ToolError(f"{name} has no argument {unknown[0][:80]!r}. It takes: {', '.join(known) or 'none'}.")
        return await super().call_tool(name, arguments, context)

    def _handler(self, method: Callable[..., Any]) -> Callable[..., CallToolResult]:
        """The SDK reads a tool's schemas from its signature, and runs it on a worker thread."""

        def handle(context: Context[Any, Any], **arguments: Any) -> CallToolResult:
            request = context.request_context.request
            visitor = request.scope["visitor"] if request else self._visitor
            try:
                self._offer_samples()
                result = method(Tools(self._engine.for_visitor(visitor, AGENT_ORIGIN)), **arguments)
            except PlanscopeError as error:
                raise ToolError(str(error)) from None
            return CallToolResult(
                content=[TextContent(type="text", text=result.model_dump_json(exclude_defaults=True))],
                structured_content=result.model_dump(mode="json", exclude_defaults=True),
            )

        signature = inspect.signature(method)
        self_, *parameters = signature.parameters.values()
        returned: Any = Annotated[CallToolResult, signature.return_annotation]
        parameters.insert(0, self_.replace(name="context", annotation=Context))
        handle.__name__ = method.__name__
        handle.__signature__ = signature.replace(parameters=parameters, return_annotation=returned)  # type: ignore[attr-defined]
        handle.__annotations__ = {own.name: own.annotation for own in parameters} | {"return": returned}
        return handle

    def _offer_samples(self) -> None:
        """On the first call and not at the start, as a client gives up on a server that is slow to greet it."""
        with self._samples_lock:
            if not (self._has_data or self._engine.collections()):
                self._engine.catalogue.ensure_samples()
            self._has_data = True
