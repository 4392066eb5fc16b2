"""`/api/tabulate`, and the routes that the app needs beside it."""

import asyncio

from fastapi import APIRouter, Request, Response

from rowmill import limits
from rowmill.server import workbench_jobs
from rowmill.server import workbench_models as models
from rowmill.server.models import SourceReply
from rowmill.server.order import Order
from rowmill.server.pool import Pool
from rowmill.server.replies import reply_in
from rowmill.server.scratch import Scratch
from rowmill.sources.ranges import has_range

_WATCH_SECONDS = 0.5  # How often a request's client is looked for.


def workbench_routes(pool: Pool, scratch: Scratch, may_fetch: bool) -> APIRouter:
    router = APIRouter(prefix="/api")

    async def answer(
        job: str, body: models.TabulateRequest, request: Request, format: str = "json", spreadsheet: bool = False
    ) -> Response:
        stored = body.recipe or {}
        is_asked = any(getattr(body, name) or stored.get(name) for name in ("follow", "details", "listings"))
        is_walk = may_fetch and (is_asked or has_range(body.url))
        with scratch.run(body.run, body.stop_at) as run:
            cache = scratch.pages_of(body.visit) if body.visit and may_fetch else None
            order = Order(body.model_dump(), may_fetch, cache, run)
            seconds = limits.REQUEST_WALK_SECONDS if is_walk and job == "tabulate" else limits.REQUEST_SECONDS
            work = asyncio.ensure_future(pool.run(seconds, workbench_jobs.run, job, order, format, spreadsheet))
            while not (await asyncio.wait([work], timeout=_WATCH_SECONDS))[0]:
                if await request.is_disconnected():
                    run.stop()
            return reply_in(format, *work.result())

    @router.post("/tabulate", response_model=models.TabulateReply)
    async def tabulate(
        body: models.TabulateRequest, request: Request, format: models.TableFormat = "json", spreadsheet: bool = False
    ) -> Response:
        """The finished table in a text, file or URL, or in several. The format `records` is a JSON file of its rows."""
        return await answer("tabulate", body, request, format, spreadsheet)

    @router.post("/progress")
    async def progress(body: models.RunRequest) -> models.ProgressReply | None:
        """How far a request to /api/tabulate is, if it has told."""
        run = scratch.runs.get(body.run)
        told = run and run.progress()
        return models.ProgressReply(**told) if told else None

    @router.post("/stop")
    async def stop(body: models.RunRequest) -> bool:
        """Make a request to /api/tabulate answer with the rows that it has. False if it is not running."""
        if run := scratch.runs.get(body.run):
            run.stop()
        return run is not None

    @router.post("/open", response_model=SourceReply)
    async def open_source(body: models.TabulateRequest, request: Request) -> Response:
        """A source as /api/tabulate reads it: a document's lines, or a page's HTML and harmless preview."""
        return await answer("open", body, request)

    @router.post("/wrapper", response_model=models.WrapperReply)
    async def wrapper(body: models.TabulateRequest, request: Request) -> Response:
        """A wrapper that gives the table of the same request to /api/tabulate."""
        return await answer("wrapper", body, request)

    @router.post("/code", response_model=models.CodeReply)
    async def code(body: models.TabulateRequest, request: Request) -> Response:
        """The command and the Python that give the table of the same request to /api/tabulate."""
        return await answer("code", body, request)

    return router
