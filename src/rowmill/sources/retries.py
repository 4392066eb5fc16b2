"""Trying a request again after a failure that may pass, for a walk and a harvest alike."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from rowmill.errors import FetchError
from rowmill.sources.manners import Manners

Result = TypeVar("Result")

PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_PAUSE_SPREAD = 1.5  # A random share keeps many machines from coming back at once.


class PassingError(FetchError):
    """A failure that may not happen again. `most_retries` holds where it is below the number that was set."""

    def __init__(self, message: str, status: int = 0, retry_after: str = "", most_retries: int | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after, self.most_retries = status, retry_after, most_retries


@dataclass(frozen=True)
class Retries:
    """How often to try again, and the seconds before that, which double each time.

    `patience` is the longest Retry-After that is waited out.
    """

    count: int
    first_pause: float
    longest_pause: float
    patience: float

    def run(self, attempt: Callable[[], Result], manners: Manners, address: str, site: str) -> Result:
        """Call `attempt` in the site's turn until it raises no `PassingError`, or the retries are used up."""
        tries, pause = 0, self.first_pause
        while True:
            manners.wait_turn(address, site, self.patience)
            try:
                return attempt()
            except PassingError as error:
                # Also after the last try, since the next address is on the same site.
                spread = min(self.longest_pause, pause * random.uniform(1, _PAUSE_SPREAD))
                manners.back_off(site, error.retry_after if error.retry_after.strip("0") else "", spread)
                tries, pause = tries + 1, min(self.longest_pause, 2 * pause)
                if tries > min(self.count, self.count if error.most_retries is None else error.most_retries):
                    raise PassingError(f"{error}, {tries} times" if tries > 1 else str(error), error.status) from error
            finally:
                manners.end_turn(site)
