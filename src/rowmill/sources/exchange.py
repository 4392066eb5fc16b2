"""One HTTP request and its reply, within the limits on time and size, with each failure in plain words."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Event, Timer
from typing import Any
from weakref import WeakSet

import httpx2

from rowmill import limits
from rowmill.errors import FetchError, LimitError
from rowmill.sources.codings import PAST_A_LIMIT, UNKNOWN_COMPRESSION, UnreadableBodyError, decoded
from rowmill.sources.retries import PassingError


class Exchanger:
    """Sends a client's requests, one at a time.

    A client's own time limit starts anew with each byte, so a server that drips them is never cut off. This keeps
    the client's sockets, to shut them when the time is up.
    """

    def __init__(self, client: httpx2.Client) -> None:
        self.client = client
        self._sockets: WeakSet[socket.socket] = WeakSet()

    def send(self, request: httpx2.Request, most_bytes: int) -> tuple[httpx2.Response, bytes]:
        """The reply and, if it is a success, its body."""
        late = Event()
        alarm = Timer(limits.FETCH_SECONDS, self._cut_off, [late])
        alarm.daemon = True
        request.extensions = {"timeout": httpx2.Timeout(limits.FETCH_SECONDS).as_dict(), "trace": self._keep_socket}
        alarm.start()
        try:
            with closing(self.client.send(request, stream=True)) as response:
                body = _body(response, most_bytes) if response.is_success else b""
            if late.is_set():
                raise httpx2.ReadTimeout("")
        except LimitError:
            raise
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise _explained(httpx2.ReadTimeout("") if late.is_set() else error, request.url) from error
        finally:
            alarm.cancel()
        return response, body

    def _keep_socket(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.add(info["return_value"].get_extra_info("socket"))

    def _cut_off(self, late: Event) -> None:
        late.set()
        for opened in list(self._sockets):
            with suppress(OSError):
                opened.shutdown(socket.SHUT_RDWR)


def _body(response: httpx2.Response, most_bytes: int) -> bytes:
    if "html" in response.headers.get("Content-Type", "").lower():
        most_bytes = min(most_bytes, limits.PAGE_BYTES)
    too_large = LimitError(f"{response.url} is larger than the limit of {most_bytes // limits.MB} MB")
    packed = bytearray()
    for piece in response.iter_raw():
        packed += piece
        if len(packed) > most_bytes:
            raise too_large
    if (
        response.status_code == 206
        and response.headers.get("Content-Range") != f"bytes 0-{len(packed) - 1}/{len(packed)}"
    ):
        raise FetchError(f"cannot fetch {response.url}: the server sent only a part of it (HTTP 206)")
    codings = response.headers.get("Content-Encoding", "")
    try:
        # The client's own decoders take a deflate or Brotli body that was cut short for a whole one.
        return decoded(bytes(packed), codings, most_bytes)
    except UnreadableBodyError as error:
        if str(error) == PAST_A_LIMIT:
            raise too_large from error
        if str(error) == UNKNOWN_COMPRESSION:
            raise FetchError(
                f"cannot fetch {response.url}: its content encoding, {codings[:40]!r}, is not known"
            ) from error
        raise httpx2.DecodingError(f"its {codings[:40]} data does not unpack") from error


def _explained(error: Exception, url: httpx2.URL) -> FetchError:
    causes = list(_causes(error))
    kind: type[FetchError] = FetchError
    if isinstance(error, httpx2.TimeoutException):
        reason = f"no full reply within {limits.FETCH_SECONDS} seconds"
    elif distrust := next((cause for cause in causes if isinstance(cause, ssl.SSLCertVerificationError)), None):
        reason = f"its certificate is not trusted ({getattr(distrust, 'verify_message', distrust)})"
        reason += "; SSL_CERT_FILE can name an authority of your own"
    elif any(isinstance(cause, socket.gaierror) for cause in causes):
        reason = "no such host was found; check the address"
    elif isinstance(error, httpx2.ProxyError):
        reason = f"the proxy answered {error}"
    elif isinstance(error, httpx2.ConnectError) and not any(isinstance(cause, ssl.SSLError) for cause in causes):
        reason = "the server cannot be reached"
    elif isinstance(error, ValueError | httpx2.InvalidURL) or "location header" in str(error):
        reason = "it, or the address that it redirects to, is not valid"
    elif isinstance(error, httpx2.DecodingError | httpx2.RemoteProtocolError | httpx2.ReadError):
        kind, reason = PassingError, f"the reply is damaged or cut short ({str(error).rstrip('.')})"
    else:
        reason = str(error)
    return kind(f"cannot fetch {url}: {reason}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
