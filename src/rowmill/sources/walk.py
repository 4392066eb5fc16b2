"""One run's reading of files and addresses: its first source, and the pages that this links to."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin, urlsplit

from rowmill import files, limits
from rowmill.errors import InputError
from rowmill.page import Page
from rowmill.sources.pages import is_url, load_page

if TYPE_CHECKING:
    from rowmill.sources.fetch import Fetcher, Reply
    from rowmill.sources.kept import KeptReplies

Progress = Callable[[str, int, int | None], None]

_UTF8_PAGE = "text/html; charset=utf-8"


@dataclass
class Walk:
    """Fetches with one set of cookies, and tells its hooks how far it is.

    What the user named is simply fetched. What a page links to is fetched as robots.txt allows, `delay` seconds
    apart, with `headers` only on the site that the user named. A local page's links may lead to files in its folder.
    """

    delay: float = 1.0
    render: bool = False
    encoding: str | None = None
    headers: Mapping[str, str] | None = None
    kept: "KeptReplies | None" = None
    progress: Progress | None = None
    stop: Callable[[], bool] | None = None
    is_cut_short: bool = False
    _folder: Path | None = None
    _files: dict[str, Path] = field(default_factory=dict)  # By the names of their pages.

    def goes_on(self, stage: str, done: int, total: int | None) -> bool:
        """Report progress, and ask whether to go on."""
        if self.progress:
            self.progress(stage, done, total)
        self.is_cut_short = self.is_cut_short or bool(self.stop and done != total and self.stop())
        return not self.is_cut_short

    def named_reply(self, url: str) -> "Reply":
        """Whatever is at an address that the user gave."""
        from rowmill.sources.fetch import origin_of

        self._fetcher.identity.home, self._fetcher.polite, self._folder = origin_of(url), False, None
        return self._reply(self._fetcher.signed_in(url), limits.OFFICE_FILE_BYTES)

    def named_file(self, path: files.PathLike, name: str) -> None:
        """Allow the links of a file that the user gave."""
        if path != files.STDIN:
            self._files[name] = Path(os.path.realpath(path))
            self._folder = Path(os.path.realpath(path)).parent

    def named_page(self, page: Page) -> None:
        """Take the site of a page that the user gave as the one that their headers are for."""
        if self.headers and page.url and is_url(page.url):
            from rowmill.sources.fetch import origin_of

            self._fetcher.identity.home = self._fetcher.identity.home or origin_of(page.url)

    def first_page(self, source: str) -> Page:
        """The page that the user gave, not yet rendered."""
        if not is_url(source):
            self.named_file(source, files.name_of(source))
            return load_page(source, encoding=self.encoding)
        from rowmill.sources.fetch import page_of

        return page_of(self.named_reply(source), self.encoding)

    def address(self, page: Page, link: str) -> str:
        """The URL or file that a link of the page leads to."""
        if is_url(link):
            return urldefrag(link)[0] if "[" not in link else link
        if page.name not in self._files or self._folder is None:
            raise InputError(f"{page.name} does not say where its link {link!r} leads; give the page's address")
        from urllib.request import url2pathname

        try:
            parts = urlsplit(urljoin(self._files[page.name].as_uri(), link))
            path = Path(os.path.realpath(url2pathname(parts.path)))
        except ValueError:
            raise InputError(f"{link!r} is not a valid address") from None
        if parts.scheme != "file" or parts.netloc or not path.is_relative_to(self._folder):
            raise InputError(f"{link!r} is neither a web address nor a file beside {page.name}")
        name = os.path.join(os.path.dirname(page.name), os.path.relpath(path, self._files[page.name].parent))
        self._files[os.path.normpath(name)] = path
        return os.path.normpath(name)

    def linked_page(self, address: str) -> Page:
        """The page at an `address`."""
        if not is_url(address):
            return self.views(load_page(self._files[address], encoding=self.encoding), name=address)[0]
        from rowmill.sources.fetch import page_of, public
        from rowmill.sources.manners import BusySiteError

        self._fetcher.polite = True
        self._fetcher.identity.home = self._fetcher.identity.home or "nowhere"
        try:
            return self.views(page_of(self._reply(public(address), limits.PAGE_BYTES), self.encoding))[0]
        except BusySiteError:
            self.is_cut_short = True
            raise

    def views(
        self, page: Page, more: int = 0, wants_more: Callable[[Page], bool] = bool, name: str | None = None
    ) -> list[Page]:
        """The page as it is or, when rendering, as a browser shows it after being asked for `more` so many times."""
        page = Page(page.html, page.url, name) if name else page
        if not self.render or page.rendered:
            return [page]
        from rowmill.sources.browser import Unfolding, render_views
        from rowmill.sources.fetch import Reply, origin_of

        key = ("rendered", page.html, page.url, more)
        if replies := self._kept_replies(key):
            return [Page(reply.body.decode(), page.url, page.name) for reply in replies]
        steps = iter(range(2, more + 2))
        pause = self._fetcher.manners.pause(origin_of(page.url)) if page.url and is_url(page.url) else 0
        unfolding = Unfolding(more, pause, wants_more, lambda: self.goes_on("pages", next(steps), more + 1))
        file = self._files.get(page.name)
        views = render_views(page, file.as_uri() if file else None, self._fetcher.identity, unfolding)
        if self.kept and not self.is_cut_short:
            self.kept.put(key, [Reply("", 200, _UTF8_PAGE, view.html.encode(errors="replace")) for view in views])
        return views

    def finish(self) -> list[str]:
        """End the walk, and give the notes on it."""
        notes = []
        if self.kept and self.kept.reused and self.kept.is_scratch:
            notes.append("went on from an unfinished run, with the pages that it had fetched")
        if self.kept and self.kept.fault:
            notes.append(self.kept.fault)
        if self.kept and not self.is_cut_short:
            self.kept.finish()
        return notes

    @cached_property
    def _fetcher(self) -> "Fetcher":
        from rowmill.sources.fetch import Fetcher

        fetcher = Fetcher(headers=self.headers, delay=self.delay)
        if self.kept:
            fetcher.identity.cookies = self.kept.cookies
        return fetcher

    def _kept_replies(self, key: object) -> "list[Reply] | None":
        if not self.kept:
            return None
        self.kept.use(self._fetcher.identity.credentials)
        return self.kept.get(key)

    def _reply(self, url: str, most_bytes: int) -> "Reply":
        if replies := self._kept_replies(url):
            return replies[0]
        reply = self._fetcher.get(url, most_bytes)
        if self.kept:
            self.kept.put(url, [reply])
        return reply
