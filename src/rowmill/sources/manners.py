"""What each site allows and how long to leave it alone: robots.txt, the delay and Retry-After."""

import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from protego import Protego

from rowmill import limits
from rowmill.errors import FetchError, LimitError

ROBOT = "rowmill"


class BusySiteError(FetchError):
    """A site asks to be left alone for longer than is worth waiting."""


class Manners:
    """Remembers each site's rules and turn. `delay` is the least number of seconds between requests to one."""

    def __init__(self, delay: float = 0.0) -> None:
        self.delay = delay
        self._rules: dict[str, Protego | str] = {}  # Or why they could not be had.
        self._last_request: dict[str, float] = {}
        self._not_before: dict[str, float] = {}

    def check(self, url: str, origin: str, robots_txt: Callable[[str], bytes]) -> None:
        """Raise unless the site's robots.txt allows the address. It is asked for once, whatever comes of that."""
        if origin not in self._rules:
            try:
                self._rules[origin] = Protego.parse(robots_txt(origin).decode("utf-8-sig", "replace"))
            except BusySiteError:
                raise
            except (FetchError, LimitError) as error:
                self._rules[origin] = str(error)
        if isinstance(rules := self._rules[origin], str):
            raise FetchError(f"cannot tell whether robots.txt allows {url}: {rules}")
        if not rules.can_fetch(url, ROBOT):
            raise FetchError(f"the site's robots.txt does not allow fetching {url}")

    def pause(self, origin: str) -> float:
        """The seconds to leave between requests to a site."""
        rules = self._rules.get(origin)
        asked = (isinstance(rules, Protego) and rules.crawl_delay(ROBOT)) or 0
        if asked > limits.CRAWL_DELAY_SECONDS:
            raise LimitError(
                f"{origin} asks for {asked:g} s between requests, past the limit of {limits.CRAWL_DELAY_SECONDS}"
            )
        return max(self.delay, asked)

    def back_off(self, origin: str, retry_after: str, otherwise: float) -> None:
        """Leave a site alone for as long as its Retry-After header says, whichever address comes next."""
        if retry_after.isascii() and retry_after.isdigit():
            otherwise = float(retry_after[:12])
        elif (date := parsedate_tz(retry_after)) and date[0] < 10_000:
            otherwise = mktime_tz(date) - time.time()
        self._not_before[origin] = time.monotonic() + otherwise

    def wait_turn(self, url: str, origin: str, patience: float) -> None:
        """Sleep until the site may be asked again, unless it asked for more than `patience` seconds."""
        asked = self._not_before.get(origin, 0.0) - time.monotonic() if origin in self._not_before else 0.0
        if asked > patience:
            raise BusySiteError(f"cannot fetch {url}: the site is busy, and asks to be left for {asked:,.0f} seconds")
        last = self._last_request.get(origin)
        time.sleep(max(0.0, asked, 0.0 if last is None else last + self.pause(origin) - time.monotonic()))

    def end_turn(self, origin: str) -> None:
        """The delay runs from the end of a reply, so that a slow site gets as much rest as a quick one."""
        self._last_request[origin] = time.monotonic()
