"""One run's reading of files and addresses: its first source, and the pages that this links to."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urldefrag, urljoin, urlsplit

from rowmill import files, limits
from rowmill.errors import FetchError, InputError
from rowmill.page import Page
from rowmill.sources.pages import is_url, load_page

if TYPE_CHECKING:
    from rowmill.sources.fetch import Fetcher, Reply
    from rowmill.sources.kept import KeptReplies
    from rowmill.sources.unfolding import Ending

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
    retries: int = limits.FETCH_RETRIES
    is_cut_short: bool = False
    endings: "dict[str, Ending]" = field(default_factory=dict)  # Of the pages that were asked for more, by name.
    _folder: Path | None = None
    _files: dict[str, Path] = field(default_factory=dict)  # By the names of their pages.
    _failed: dict[str, FetchError] = field(default_factory=dict)  # By address. None is asked for twice.
    _rendered: dict[str, object] = field(default_factory=dict)  # By address, the key that its views are kept under.

    def goes_on(self, stage: str, done: int, total: int | None) -> bool:
        """Report progress, and ask whether to go on."""
        if self.progress:
            self.progress(stage, done, total)
        self.is_cut_short = self.is_cut_short or bool(self.stop and done != total and self.stop())
        return not self.is_cut_short

    def named_site(self, url: str) -> str:
        """Take the site of an address as the one that the user's headers are for. Gives it without its login."""
        from rowmill.sources.fetch import origin_of

        self._fetcher.identity.home, self._fetcher.polite, self._folder = origin_of(url), False, None
        return self._fetcher.signed_in(url)

    def named_reply(self, url: str) -> "Reply":
        """Whatever is at an address that the user gave."""
        return self._reply(self.named_site(url), limits.OFFICE_FILE_BYTES)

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

    def linked_reply(self, address: str, most_bytes: int = limits.OFFICE_FILE_BYTES) -> "Reply":
        """Whatever is at an `address`, of any kind."""
        from rowmill.sources.fetch import Reply, public
        from rowmill.sources.manners import BusySiteError

        if not is_url(address):
            return Reply(address, 200, "", files.read_bytes(self._files[address], most_bytes))
        self._fetcher.polite = True
        self._fetcher.identity.home = self._fetcher.identity.home or "nowhere"
        if address in self._failed:
            raise self._failed[address]
        try:
            return self._reply(public(address), most_bytes)
        except FetchError as error:
            self.is_cut_short = self.is_cut_short or isinstance(error, BusySiteError)
            self._failed[address] = type(error)(str(error))  # Without its traceback, which holds pages.
            raise

    def linked_views(self, address: str, more: int = 0, wants_more: Callable[[Page], bool] = bool) -> list[Page]:
        """The `views` of the page at an `address`."""
        from rowmill.sources.fetch import page_of

        if is_url(address):
            page = page_of(self.linked_reply(address, limits.PAGE_BYTES), self.encoding)
        else:
            page = load_page(self._files[address], encoding=self.encoding)
            page = Page(page.html, page.url, address)
        return self.views(page, more, wants_more, address)

    def views(
        self, page: Page, more: int = 0, wants_more: Callable[[Page], bool] = bool, address: str | None = None
    ) -> list[Page]:
        """The page as it is or, when rendering, as a browser shows it after being asked for `more` so many times."""
        if not self.render or page.rendered:
            return [page]
        from rowmill.sources.browser import Unfolding, render_views
        from rowmill.sources.fetch import Reply, origin_of
        from rowmill.sources.unfolding import Ending

        key = self._rendered[address or page.name] = (
            "views",
            sha256(ascii(page.html).encode()).digest(),
            page.url,
            more,
        )
        if replies := self._kept_replies(key):
            views = [Page(one.body.decode(), one.url or page.url, one.url or page.name) for one in replies[1:]]
            self.endings[views[0].name] = Ending(*json.loads(replies[0].body))
            return views
        steps = iter(range(2, more + 2))
        pause = self._fetcher.manners.pause(origin_of(page.url)) if page.url and is_url(page.url) else 0
        unfolding = Unfolding(more, pause, wants_more, lambda: self.goes_on("pages", next(steps), more + 1))
        file = self._files.get(page.name)
        views = render_views(page, file.as_uri() if file else None, self._fetcher.identity, unfolding)
        ending = self.endings[views[0].name] = unfolding.ending
        if self.kept and not (self.is_cut_short or ending.fault):
            replies = [Reply("", 200, "application/json", json.dumps(astuple(ending)).encode())]
            for view in views:
                moved_to = view.url if view.url != page.url else None
                replies.append(Reply(moved_to or "", 200, _UTF8_PAGE, view.html.encode(errors="replace")))
            self.kept.put(key, replies)
        return views

    def forget(self, address: str) -> None:
        """Keep nothing of an address that gave another page than its own, so that a later run asks for it again."""
        from rowmill.sources.fetch import public

        for key in (public(address), self._rendered.get(address)):
            if self.kept and key:
                self.kept.drop(key)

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

        fetcher = Fetcher(headers=self.headers, delay=self.delay, retries=self.retries)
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
