"""`tabulate`: any source in, a finished table out."""

from rowmill import files, limits
from rowmill.documents import document_drafts
from rowmill.finish.finishing import finished, tidied
from rowmill.finish.result import FinishedTable
from rowmill.sources.lines import plain_document


def tabulate(source: files.PathLike = files.STDIN, *, text: str | None = None) -> FinishedTable:
    """The main table of a text."""
    text = files.read_text(source, limits.DOCUMENT_BYTES) if text is None else text
    return finished(tidied(document_drafts(plain_document(text))[0]))
