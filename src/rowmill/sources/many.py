"""Many pages at once: hosts side by side, and each host's pages politely one after another."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock

from rowmill.errors import RowmillError
from rowmill.page import Page
from rowmill.sources.fetch import Fetcher, origin_of
from rowmill.sources.pages import is_url, iter_pages

_THREADS = 8
_AHEAD = 32


class PoliteLoader:
    """Loads addresses as robots.txt allows, with a delay between requests to one host."""

    def __init__(self, delay: float, render: bool, encoding: str | None, headers: Mapping[str, str] | None) -> None:
        self.delay, self.render, self.encoding, self.headers = delay, render, encoding, headers
        self._hosts: dict[str, tuple[Lock, Fetcher]] = {}

    def fetch(self, url: str) -> Page:
        fresh = Lock(), Fetcher(headers=self.headers, polite=True, delay=self.delay)
        lock, fetcher = self._hosts.setdefault(origin_of(url), fresh)
        with lock:
            page = fetcher.page(url, encoding=self.encoding)
            if not self.render:
                return page
            from rowmill.sources.browser import render_page

            return render_page(page, headers=self.headers)

    def pages(self, sources: Sequence[str], failures: list[str]) -> Iterator[Page]:
        """The pages of files, folders, WARC files and URLs, in order. What fails is added to `failures`."""
        pool = ThreadPoolExecutor(_THREADS)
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
