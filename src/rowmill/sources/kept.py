"""Replies kept on disk, so that a walk that was cut off goes on without fetching them again."""

import hashlib
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from http.cookiejar import LWPCookieJar
from pathlib import Path

import msgspec

from rowmill import files
from rowmill.errors import OutputError
from rowmill.sources.fetch import Reply

# Long enough to go on in the morning, and short enough that a daily run never takes yesterday's pages.
STALE_SECONDS = 12 * 3600
_FORM = 1  # Part of each file's name, so that another form of file is simply not found.


class KeptReplies:
    """A folder of replies by key, with the cookies that they left. A damaged file counts as absent.

    Each set of credentials has its own replies and cookies, since a site shows each user another page.
    """

    def __init__(self, folder: files.PathLike, *, is_scratch: bool = False) -> None:
        self.folder, self.is_scratch = Path(folder), is_scratch
        self.cookies = LWPCookieJar()
        self.reused = 0
        self.fault: str | None = None
        self._user: str | None = None
        self._own: set[Path] = set()  # Those that this run fetched.

    @classmethod
    def for_walk(cls, description: object) -> "KeptReplies":
        """The scratch folder of one walk, in the user's cache. Those of walks long abandoned are removed."""
        walks = files.cache_folder("walks")
        for folder in walks.glob("*.walk"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                    shutil.rmtree(folder)
        return cls(walks / f"{_digest(description)}.walk", is_scratch=True)

    def use(self, credentials: object) -> None:
        """From now on, get and put the replies and cookies that belong to these credentials."""
        if self._user != (user := _digest(credentials)):
            self._user = user
            self.cookies.clear()
            with suppress(OSError, ValueError):
                self.cookies.load(str(self.folder / f"{user}.cookies"), ignore_discard=True)

    def get(self, key: object) -> list[Reply] | None:
        try:
            replies = msgspec.msgpack.decode(self._path(key).read_bytes(), type=list[Reply])
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        self.reused += bool(replies) and self._path(key) not in self._own
        return replies or None

    def put(self, key: object, replies: Sequence[Reply]) -> None:
        """Keep the replies if that can be done. If not, the walk goes on, and `fault` says why."""
        self._own.add(self._path(key))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with files.replacing(self.folder / f"{self._user}.cookies") as scratch:
                self.cookies.save(str(scratch), ignore_discard=True)
            with files.replacing(self._path(key)) as scratch:
                scratch.write_bytes(msgspec.msgpack.encode(replies))
        except (OSError, OutputError, UnicodeError) as error:
            self.fault = f"pages could not be kept in {self.folder}: {getattr(error, 'strerror', None) or error}"

    def drop(self, key: object) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def finish(self) -> None:
        """The walk is whole, so the next one must see the site as it is then."""
        if self.is_scratch:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _path(self, key: object) -> Path:
        return self.folder / f"{_digest((self._user, key))}.reply"


def _digest(key: object) -> str:
    return hashlib.sha256(ascii((_FORM, key)).encode()).hexdigest()[:32]
