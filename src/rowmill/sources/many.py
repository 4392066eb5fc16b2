"""Many pages at once: hosts side by side, and each host's pages politely one after another."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from threading import Lock

from rowmill.errors import RowmillError
from rowmill.page import Page
from rowmill.sources.fetch import Fetcher, Identity, origin_of
from rowmill.sources.manners import Manners
from rowmill.sources.pages import fetched_page, is_url, iter_pages
from rowmill.threads import DaemonPool

_THREADS = 8
_AHEAD = 32


class PoliteLoader:
    """Loads addresses as robots.txt allows, with a delay between requests to one host."""

    def __init__(self, delay: float, render: bool, encoding: str | None, headers: Mapping[str, str] | None) -> None:
        self.render, self.encoding = render, encoding
        self._identity, self._manners = Identity(headers or {}), Manners(delay)
        self._hosts: dict[str, tuple[Lock, Fetcher]] = {}

    def fetch(self, url: str) -> Page:
        fresh = Lock(), Fetcher(polite=True, identity=self._identity, manners=self._manners)
        lock, fetcher = self._hosts.setdefault(origin_of(url), fresh)
        with lock:
            return fetched_page(fetcher, url, self.render, self.encoding)

    def pages(self, sources: Sequence[str], failures: list[str]) -> Iterator[Page]:
        """The pages of files, folders, WARC files and URLs, in order. What fails is added to `failures`."""
        pool = DaemonPool(_THREADS)
        ahead: deque[Future[Page] | None] = deque()
        try:
            for at, source in enumerate(sources):
                later = sources[at + len(ahead) : at + _AHEAD]
                ahead += (pool.submit(self.fetch, url) if is_url(url) else None for url in later)
                try:
                    if fetching := ahead.popleft():
                        yield fetching.result()
                    else:
                        yield from iter_pages(source, render=self.render, encoding=self.encoding, skipped=failures)
                except RowmillError as error:
                    failures.append(str(error))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
