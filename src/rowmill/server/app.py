"""The routes."""

import socket
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from rowmill import __version__
from rowmill.errors import InputError, LimitError, RowmillError
from rowmill.isolation import CrashError, OverTimeError
from rowmill.server import jobs, models
from rowmill.server.guards import Guards, is_loopback
from rowmill.server.models import Format
from rowmill.server.pool import BusyError, Pool
from rowmill.table.formats import MEDIA_TYPES

_STATIC = Path(__file__).with_name("static")
_STATUS = {LimitError: 413, BusyError: 503, OverTimeError: 503, CrashError: 503}
_WARM_UP = models.ListRequest.model_validate({"text": "Ada (1815)\nAlan (1912)"})


def create_app(*, host: str = "127.0.0.1", allow_hosts: Collection[str] = ()) -> FastAPI:
    """The ASGI app. `host` is the address that it will listen on, which decides whether it fetches URLs."""
    pool = Pool()

    async def answer(job: str, body: BaseModel, format: Format = "json", spreadsheet: bool = False) -> Response:
        content = await pool.run(
            jobs.run, job, {**body.model_dump(), "spreadsheet": spreadsheet}, format, is_loopback(host)
        )
        download = {"Content-Disposition": f'attachment; filename="table.{format}"'} if format != "json" else {}
        return Response(content, media_type=MEDIA_TYPES[format], headers=download)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await answer("split", _WARM_UP)
        yield
        pool.close()

    # FastAPI's own documentation pages load their scripts from other hosts.
    app = FastAPI(title="rowmill", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Guards, host=host, names=allow_hosts)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.exception_handler(RowmillError)
    async def refuse(request: Request, error: RowmillError) -> Response:
        status = _STATUS.get(type(error), 422)
        detail = str(error).encode(errors="backslashreplace").decode()
        return JSONResponse({"detail": detail}, status, {"Retry-After": "1"} if status == 503 else None)

    @app.exception_handler(RequestValidationError)
    async def explain(request: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        return await refuse(request, InputError("; ".join(faults)))

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(_STATIC / "docs.html")

    @app.post("/api/split", response_model=models.TableReply)
    async def split(body: models.ListRequest, format: Format = "json", spreadsheet: bool = False) -> Response:
        """Split a list into a table."""
        return await answer("split", body, format, spreadsheet)

    @app.post("/api/read", response_model=models.TablesReply)
    async def read(body: models.ReadRequest, format: Format = "json", spreadsheet: bool = False) -> Response:
        """A page's tables, best first."""
        return await answer("read", body, format, spreadsheet)

    @app.post("/api/lists", response_model=models.ListsReply)
    async def lists(body: models.ListsRequest, format: Format = "json", spreadsheet: bool = False) -> Response:
        """A page's simple lists, best first."""
        return await answer("lists", body, format, spreadsheet)

    @app.post("/api/learn", response_model=models.LearnReply)
    async def learn(body: models.LearnRequest, format: Format = "json", spreadsheet: bool = False) -> Response:
        """Learn a wrapper from records shown by value."""
        return await answer("learn", body, format, spreadsheet)

    @app.post("/api/extract", response_model=models.TableReply)
    async def extract(body: models.ExtractRequest, format: Format = "json", spreadsheet: bool = False) -> Response:
        """Apply a wrapper to a page. The table's notes name any field that no longer fits."""
        return await answer("extract", body, format, spreadsheet)

    @app.post("/api/export")
    async def export(body: models.ExportRequest, format: Format = "csv", spreadsheet: bool = False) -> Response:
        """Write rows in an export format."""
        return await answer("export", body, format, spreadsheet)

    @app.post("/api/source", response_model=models.SourceReply)
    async def source(body: models.PageSource) -> Response:
        """Decode a file or fetch a URL, and give a page's harmless preview."""
        return await answer("source", body)

    return app


def serve(host: str, port: int, allow_hosts: Collection[str], announce: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}; try another --port") from error
    # asyncio leaves Nagle's delay on for sockets that it did not make, which costs each reply 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
    config = uvicorn.Config(
        create_app(host=host, allow_hosts=allow_hosts), log_level="warning", timeout_graceful_shutdown=2
    )
    uvicorn.Server(config).run([listener])
