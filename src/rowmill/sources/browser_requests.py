"""What a browser's requests carry: the user's headers to their own site, and a proxy's password to that proxy."""

from base64 import b64encode
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies

from rowmill.errors import RowmillError
from rowmill.lazy import lazy_regex
from rowmill.sources.fetch import Identity, origin_of

if TYPE_CHECKING:
    from playwright.async_api import CDPSession
    from playwright.async_api import Page as Tab

# A page that has no address is given one, under a name that is reserved never to resolve.
NOWHERE = "http://page.invalid/"
# A browser takes cookies from its store, and holds up a request that is given any of the rest.
_BROWSERS_OWN = lazy_regex(
    r"cookie2?|set-cookie|connection|content-length|host|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade"
)


async def steer_requests(tab: "Tab", html: str, identity: Identity) -> None:
    """Answer the tab's first request with `html`, and give each later one what `identity` has for its site.

    This speaks the browser's own protocol, which stops at each hop of a redirect. Playwright's routes send a request's
    headers on to wherever it is redirected.
    """
    session = await tab.context.new_cdp_session(tab)
    steering = _Steering(session, html, identity)
    session.on("Fetch.requestPaused", steering.answer)
    session.on("Fetch.authRequired", steering.log_in)
    await session.send("Fetch.enable", {"handleAuthRequests": True})


class _Steering:
    def __init__(self, session: "CDPSession", html: str, identity: Identity) -> None:
        self.session, self.identity = session, identity
        self._unserved: str | None = html
        self._logged_in: set[str] = set()

    async def answer(self, event: dict[str, Any]) -> None:
        url = event["request"]["url"]
        if self._unserved is not None:
            # The page has been fetched and decoded already, within the limits.
            body, self._unserved = b64encode(self._unserved.encode(errors="replace")).decode(), None
            headers = _entries({"content-type": "text/html; charset=utf-8"})
            await self._send("fulfillRequest", event, responseCode=200, responseHeaders=headers, body=body)
        elif url.startswith(NOWHERE):
            await self._send("failRequest", event, errorReason="Failed")
        elif own := self._headers_for(url):
            await self._send("continueRequest", event, headers=_entries(_lowered(event["request"]["headers"]) | own))
        else:
            await self._send("continueRequest", event)

    async def log_in(self, event: dict[str, Any]) -> None:
        challenge = event["authChallenge"]
        is_first_try = event["requestId"] not in self._logged_in
        self._logged_in.add(event["requestId"])
        login = _proxy_login(challenge["origin"]) if challenge.get("source") == "Proxy" and is_first_try else {}
        response = {"response": "ProvideCredentials" if login else "CancelAuth", **login}
        await self._send("continueWithAuth", event, authChallengeResponse=response)

    def _headers_for(self, url: str) -> dict[str, str]:
        try:
            own = _lowered(self.identity.headers_for(origin_of(url), NOWHERE))
        except RowmillError:  # It is a file.
            return {}
        return {name: value for name, value in own.items() if not _BROWSERS_OWN.fullmatch(name)}

    async def _send(self, command: str, event: dict[str, Any], **parameters: Any) -> None:
        from playwright.async_api import Error

        with suppress(Error):  # The page has given the request up, or the tab is closed.
            await self.session.send(f"Fetch.{command}", {"requestId": event["requestId"], **parameters})


def _lowered(headers: dict[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def _entries(headers: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value.strip()} for name, value in headers.items()]


def _proxy_login(origin: str) -> dict[str, str]:
    """The name and password that the environment gives for a proxy. The browser finds the proxy, but not those."""
    for address in getproxies().values():
        with suppress(RowmillError, ValueError):
            proxy = urlsplit(address if "://" in address else f"http://{address}")
            if proxy.username and origin_of(proxy.geturl()) == origin_of(origin):
                return {"username": unquote(proxy.username), "password": unquote(proxy.password or "")}
    return {}
