"""Files, tables and refusals as HTTP replies."""

import json
import os
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from rowmill.errors import InputError, LimitError, RowmillError
from rowmill.isolation import CrashError, OverTimeError
from rowmill.server.pool import BusyError
from rowmill.server.wording import without_flags
from rowmill.table.formats import MEDIA_TYPES

_STATUS = {LimitError: 413, BusyError: 503, OverTimeError: 503, CrashError: 503}
_FAULTS_TOLD = 3
_LONGEST_PROBLEM = 300  # Characters, so that the header stays within what clients take.
_INCOMPLETE = 207  # Multi-Status: the file is there, and some of its parts failed.
_STATIC_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}


class AppFiles(StaticFiles):
    """Files with stated types: Windows' registry may call a script plain text, which no browser runs as a module."""

    def file_response(self, full_path: str | os.PathLike[str], *args: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *args, **options)
        response.headers["Content-Type"] = _STATIC_TYPES.get(PurePath(full_path).suffix, "application/octet-stream")
        response.headers["Cache-Control"] = "no-cache"  # After an upgrade, old modules must not meet new ones.
        return response


def reply_in(format: str, content: bytes, problems: Sequence[str] = ()) -> Response:
    """A job's bytes: JSON to read, or else a file to save.

    A file that is less than was asked for has another status, and its first problems in a header.
    """
    suffix = "json" if format == "records" else format
    headers = {"Content-Disposition": f'attachment; filename="table.{suffix}"'} if format != "json" else {}
    if problems:
        told = [without_flags(problem)[:_LONGEST_PROBLEM] for problem in problems[:_FAULTS_TOLD]]
        headers |= {"Rowmill-Problem-Count": str(len(problems)), "Rowmill-Problems": json.dumps(told)}
    return Response(content, _INCOMPLETE if problems else 200, headers, MEDIA_TYPES[suffix])


def refusal(error: RowmillError) -> Response:
    status = _STATUS.get(type(error), 422)
    detail = without_flags(str(error)).encode(errors="backslashreplace").decode()
    return JSONResponse({"detail": detail}, status, {"Retry-After": "1"} if status == 503 else None)


def in_plain_words(error: RequestValidationError) -> InputError:
    """The first fault of each key that is at fault. A key that takes several types has a fault for each."""
    faults: dict[str, str] = {}
    for fault in error.errors():
        name = f"`{fault['loc'][1]}`" if len(fault["loc"]) > 1 and fault["type"] != "json_invalid" else "the request"
        faults.setdefault(name, _sentence(name, fault))
    return InputError("; ".join(list(faults.values())[:_FAULTS_TOLD]))


def _sentence(name: str, fault: dict[str, Any]) -> str:
    inner = [step for step in fault["loc"][2:] if isinstance(step, str)]
    match fault["type"]:
        case "json_invalid":
            return "the request is not JSON"
        case "extra_forbidden":
            return f"there is no option `{fault['loc'][-1]}`"
        case "missing":
            return f"{name} lacks `{inner[-1]}`" if inner else f"{name} is missing"
        case "value_error":
            return f"{name} {fault['ctx']['error']}"
    _, should, rule = fault["msg"].partition(" should ")
    subject = f"a value in {name}" if any(isinstance(step, int) for step in fault["loc"]) else name
    rule = rule.partition(", unable")[0].partition(" after validation")[0].replace("valid ", "")
    return f"{subject} should {rule.replace('a integer', 'a whole number')}" if should else f"{name} cannot be used"
