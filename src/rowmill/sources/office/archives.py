"""A check of what a zipped file unpacks to, before a library unpacks it into memory."""

import copy
import io
import zipfile
import zlib
from collections.abc import Iterator

from rowmill import limits
from rowmill.errors import InputError, LimitError


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut short or damaged; save or download it again")


def locked(name: str) -> InputError:
    return InputError(f"{name} is locked with a password; open it, and save a copy without one")


def unpacked(data: bytes, name: str, limit: int) -> Iterator[tuple[str, bytes]]:
    """Each member's name with each piece of its content, up to `limit` bytes in all. Pictures are never unpacked."""
    too_large = LimitError(f"{name} unpacks to more than {limit // limits.MB} MB, the limit; cut it into parts")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [member for member in archive.infolist() if not _is_picture(archive, member)]
        if sum(member.file_size for member in members) > limit:
            raise too_large
        for member in members:
            unbounded = copy.copy(member)
            unbounded.file_size = 2 * limit  # The stated size may be false, and other readers do not stop at it.
            size = 0
            with archive.open(unbounded) as stream:
                while piece := stream.read(limits.MB):
                    if (size := size + len(piece)) > member.file_size:
                        raise damaged(name)
                    yield member.filename, piece
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise damaged(name) from error


def _is_picture(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    with archive.open(member) as stream:
        return stream.read(4).startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"))
