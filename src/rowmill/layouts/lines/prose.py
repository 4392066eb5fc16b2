"""Paragraphs look like records to a model of lines, but they make no table."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rowmill.layouts.lines.assigned_roles import Written
from rowmill.layouts.lines.entries import RULE, Entry
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import bullet_end

_SENTENCE_END = lazy_regex(r"[.!?…。！？]['\"”’)»]?$")
# A number, a term and its mark, or a word in capitals.
_ENTRY_START = lazy_regex(
    r"\W?\d|[^.]{1,90}?(?::\s|：|\s[-–—]\s|--|\t)|\S+(?: \S+){0,3}?(?:\.\s|\s\()|[^\Wa-z]{3,}[ ,]"
)
_RUNNING_SHARE = 0.65
_PROSE_LENGTH = 110  # Characters: two sentences or a long one.


def is_prose(entries: Sequence[Entry], written: Written) -> bool:
    """Whether the records are only paragraphs, with no bullet, number, rule or like start to make items of them."""
    firsts = [entry.parts[0] for entry in entries]
    if any(RULE.fullmatch(line.text) for line in written.lines[firsts[0].at : firsts[-1].at]):
        return False
    if _is_wrapped_prose(written):
        return True
    plain = [not (part.lines[0].item or bullet_end(part.text)) and _is_paragraph(part.text) for part in firsts]
    return median(len(part.text) for part in firsts) > _PROSE_LENGTH and sum(plain) > 0.6 * len(plain)


def _is_wrapped_prose(written: Written) -> bool:
    """Whether every block of lines is a paragraph, and some sentence runs on from one line to the next."""
    blocks: list[list[str]] = []
    for line, gap in zip(written.lines, written.gaps, strict=True):
        if line.item or bullet_end(line.text):
            return False
        blocks += [[]] * (gap > 0 or not blocks)
        blocks[-1].append(line.text)
    runs_on = any(one[-1].isalpha() and other[0].islower() for block in blocks for one, other in pairwise(block))
    return runs_on and all(_is_paragraph(" ".join(block)) for block in blocks[len(blocks) > 2 :])  # But a title.


def _is_paragraph(text: str) -> bool:
    """Sentences, mostly in lower case, that do not start with a number or with a term and its mark."""
    words = text.split()[:_PROSE_LENGTH]
    is_running = sum(not word[0].isupper() and not word[0].isdigit() for word in words) > _RUNNING_SHARE * len(words)
    return is_running and bool(_SENTENCE_END.search(text[-3:])) and not _ENTRY_START.match(text[:_PROSE_LENGTH])
