"""The desk's tools, served by the Model Context Protocol."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from rowmill import __version__
from rowmill.assistant.desk import Desk
from rowmill.errors import RowmillError, needs_extra

with needs_extra("mcp"):
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

_INSTRUCTIONS = (
    "rowmill copies tables out of PDFs, sheets, texts, pages, JSON and XML exactly, and checks them against their "
    "source. Open a table, steer it if it is wrong, read its checks, and save it. Never retype its cells."
)
_LONGEST_ERROR = 1_000
_ONE_AT_A_TIME = threading.Lock()


def server_of(desk: Desk) -> MCPServer:
    """A server that has the desk's tools. Only `save_table` writes."""
    server = MCPServer("rowmill", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools: list[Callable[..., str]] = [
        desk.open_table,
        desk.steer_table,
        desk.read_rows,
        desk.read_checks,
        desk.save_table,
    ]
    for tool in tools:
        hints = ToolAnnotations(read_only_hint=tool != desk.save_table)
        server.tool(annotations=hints, structured_output=False)(_with_plain_errors(tool))
    return server


def _with_plain_errors(tool: Callable[..., str]) -> Callable[..., str]:
    @functools.wraps(tool)
    def called(*args: Any, **options: Any) -> str:
        try:
            with _ONE_AT_A_TIME:
                return tool(*args, **options)
        except RowmillError as error:
            raise ToolError(str(error)[:_LONGEST_ERROR]) from error

    return called
