"""Many pages at once: hosts side by side, and each host's pages politely one after another."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from threading import Lock

from rowmill.errors import RowmillError
from rowmill.page import Page
from rowmill.sources.fetch import Fetcher, Identity, origin_of
from rowmill.sources.manners import Manners
from rowmill.sources.pages import fetched_page, is_url, iter_pages
from rowmill.threads import DaemonPool

_THREADS = 8
_AHEAD = 32


def sites_of(sources: Iterable[str]) -> set[str]:
    """The sites of those sources that are valid web addresses."""
    sites = set()
    for source in filter(is_url, sources):
        with suppress(RowmillError):
            sites.add(origin_of(source))
    return sites


class PoliteLoader:
    """Loads addresses as robots.txt allows, with a delay between requests to one host.

    `headers` go only to the sites in `homes`.
    """

    def __init__(
        self,
        delay: float,
        homes: Collection[str],
        render: bool,
        encoding: str | None,
        headers: Mapping[str, str] | None,
    ) -> None:
        self.homes, self.render, self.encoding = homes, render, encoding
        self._identity, self._manners = Identity(headers or {}), Manners(delay)
        self._hosts: dict[str, tuple[Lock, Fetcher]] = {}

    def fetch(self, url: str) -> Page:
        site = origin_of(url)
        identity = self._identity if site in self.homes else replace(self._identity, headers={})
        fresh = Lock(), Fetcher(polite=True, identity=identity, manners=self._manners)
        lock, fetcher = self._hosts.setdefault(site, fresh)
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
