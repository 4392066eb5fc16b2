"""The zipped XML of Office and OpenDocument files, opened within the limits."""

import copy
import io
import posixpath
import zipfile
import zlib
from xml.etree.ElementTree import Element, fromstring

from rowmill import limits
from rowmill.errors import InputError, LimitError


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut short or damaged; save or download it again")


def locked(name: str) -> InputError:
    return InputError(f"{name} is locked with a password; open it, and save a copy without one")


def checked_archive(data: bytes, name: str, limit: int) -> zipfile.ZipFile:
    """The archive, once it is known to unpack to at most `limit` bytes. Pictures are never unpacked."""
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
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise damaged(name) from error
    return archive


def _is_picture(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    with archive.open(member) as stream:
        return stream.read(4).startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"))


def local_name(tag: str) -> str:
    """A tag or attribute without its namespace, which differs between the strict and the usual Office formats."""
    return tag.rpartition("}")[2]


def parsed_member(archive: zipfile.ZipFile, member: str) -> Element:
    """A member's XML, with only local names. One that is absent is empty."""
    root = fromstring(archive.read(member)) if member in archive.NameToInfo else Element("")
    for element in root.iter():
        element.tag = local_name(element.tag)
        if element.attrib:
            element.attrib = {local_name(key): value for key, value in element.attrib.items()}
    return root


def related_members(archive: zipfile.ZipFile, member: str) -> dict[str, Element]:
    """A member's relationships by their ids. The `Target` of each is a member's name, or an outside address."""
    folder, file = posixpath.split(member)
    found = {}
    for relation in parsed_member(archive, posixpath.join(folder, "_rels", f"{file}.rels")):
        if relation.get("TargetMode") != "External":
            relation.set("Target", posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/"))
        found[relation.get("Id", "")] = relation
    return found


def related_member(archive: zipfile.ZipFile, member: str, kind: str, usual: str) -> str:
    """The member that holds, say, the "styles" of another; `usual` if no relationship names one."""
    relations = related_members(archive, member).values()
    return next((one.attrib["Target"] for one in relations if one.get("Type", "").endswith(f"/{kind}")), usual)


def is_on(element: Element | None) -> bool:
    """Whether a switch such as `<b/>` is there, and not turned off."""
    return element is not None and element.get("val") not in ("0", "false", "off", "none")
