"""What every request must pass: its Host, its Origin and its size."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rowmill import limits

_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


class Guards:
    def __init__(self, app: ASGIApp, host: str, names: Collection[str]) -> None:
        self.app, self.local = app, is_loopback(host)
        self.names = {name.lower() for name in (host, *names)}

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        own = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{own}").hostname or ""
        except ValueError:
            name = ""
        # Another site can make its own name resolve to this machine, but it cannot own a bare address.
        if name not in self.names and not is_loopback(name) and (self.local or not _is_address(name)):
            return 400, "this is not a name of the app; start it with --allow-host NAME to add one"
        if headers.get("origin", f"http://{own}").lower() not in (f"http://{own}", f"https://{own}"):
            return 403, "requests from other sites are refused"
        length = headers.get("content-length", "0")
        return (413, _too_large()) if length.isdecimal() and int(length) > limits.REQUEST_BYTES else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limits.REQUEST_BYTES:
                raise HTTPException(413, _too_large())
            return message

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, counted, guarded)


def _too_large() -> str:
    return f"the request is larger than the app's limit of {limits.REQUEST_BYTES / limits.MB:g} MB; use the command"
