"""The template of a text that a program wrote, guessed from a sample of its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

from msgspec import structs

from rowmill.judge.grid import sampled
from rowmill.layouts.layout import Layout, Wraps
from rowmill.layouts.lines.keys import keyed_roles
from rowmill.layouts.templates.further_lines import further_lines
from rowmill.layouts.templates.openings import NUMBER, TAG, Opener, Opening, key_of, openings_of
from rowmill.lists.regular.pairs import split_pairs
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.parts import NEARLY_ALL, Kind, Part, literal
from rowmill.lists.templates.stamps import entry_pattern
from rowmill.lists.templates.writing import group_name, pattern_of
from rowmill.text.placed import is_rule

_FIRST_LINES, _WINDOWS, _WINDOW_LINES = 1_500, 5, 200
_LINES_GROWN, _RECORDS_COMPARED, _LONGEST_LINE = 200, 60, 1_000
_FEWEST_RECORDS = 2
_TITLE_LINES = 5
_FEWEST_KEYS, _KEYED, _COVERED = 3, 0.75, 0.5
_USUAL = 0.8
_POSTING = (
    r"\s+(?![;#])(?P<account>\S.*?)(?:(?:\s{2,}|\t)(?P<amount>[^;=]*)(?:=(?P<balance>[^;]*))?)?(?:;(?P<note>.*))?$"
)
_TAGGED = re.compile(r"[A-Z][A-Z\d-]+[;:]\S|\s")  # As no person writes a caption.
_HEADER = re.compile(r"([A-Z][\w-]*):(?:\s|$)")
_WANTED_HEADERS = ("cc", "in-reply-to", "references")  # However few messages have them.
_NOT_MARKS = re.compile(r"[\w\s.]+")
_AMOUNT_APART = re.compile(r"\s+\S.*?(?:\s{2,}|\t)\S*\s?\S*\d")


class _Sample(NamedTuple):
    texts: list[str]
    gaps: list[bool]  # Whether a blank line or a rule stands above each.

    def records(self, starts: Sequence[int]) -> list[range]:
        return [range(first, stop) for first, stop in pairwise([*starts, len(self.texts)])]

    def below(self, starts: Sequence[int]) -> list[list[str]]:
        return [self.texts[record.start + 1 : record.stop] for record in self.records(starts)]

    def template(self, lines: Sequence[int]) -> list[Part]:
        return template_of([self.texts[at] for at in sampled(lines, _LINES_GROWN)])


def template_of_text(lines: Sequence[str]) -> Layout | None:
    """The likeliest template, if lines start alike often enough to have one."""
    sample = _sample(lines)
    if len(sample.texts) < _FEWEST_RECORDS or split_pairs(sample.texts):
        return None
    blocks = []
    for opening in openings_of(sample.texts):
        if len(opening.lines) >= _FEWEST_RECORDS and opening.opener is Opener.KEY:
            blocks.append(opening)
        elif len(opening.lines) >= _FEWEST_RECORDS:
            found = _ledger(sample, opening) if opening.opener is Opener.DATE else _entries(sample, opening)
            if found:
                return _with_headings(found, sample)
    if found := next(filter(None, (_messages(sample, opening) for opening in blocks)), None):
        return found
    is_printed = all(map(_TAGGED.match, sample.texts)) or fmean(text.count("=") for text in sample.texts) > 1
    is_written = not is_printed and keyed_roles(sample.texts, sample.gaps)
    found = _sentences(sample) or (None if is_written or _are_alike(sample) else _blocks(sample, blocks))
    return found and _with_headings(found, sample)


def _are_alike(sample: _Sample) -> bool:
    """Whether all lines have the same marks, and none that ends a key. Then first words that recur are values."""
    marks, count = Counter(_NOT_MARKS.sub("", text) for text in sample.texts).most_common(1)[0]
    has_keys = ":" in marks or "=" in marks or any(map(TAG.match, sample.texts))
    return count >= NEARLY_ALL * len(sample.texts) and bool(marks) and not has_keys


def _with_headings(layout: Layout, sample: _Sample) -> Layout:
    """Lines that start alike, fit no pattern and always stand right above a record name its group."""
    if layout.headings or layout.wraps == "all":
        return layout
    first, others = (
        re.compile(layout.records or ""),
        [re.compile(own) for own in layout.more_lines if not re.match(own, "")],
    )
    groups: dict[str | None, list[int]] = defaultdict(list)
    for at, text in enumerate(sample.texts[:-1]):
        if not (text[0].isspace() or first.match(text) or any(own.match(text) for own in others)):
            groups[key_of(text)].append(at)
    for key, lines in groups.items():
        texts = [sample.texts[at] for at in lines]
        is_apart = not layout.more_lines or all(sample.gaps[at] for at in lines)
        if key and len(set(texts)) > 1 and is_apart and all(first.match(sample.texts[at + 1]) for at in lines):
            bare = texts[0].lstrip("*#=-$ ")
            word = "".join(bare.split()[:1]).rstrip(":")
            is_caption = bare != texts[0] and all(text.lstrip("*#=-$ ").startswith(word) for text in texts)
            name = group_name(word if is_caption else "section", set(first.groupindex))
            heading = rf"{key}:?\s*(?P<{name}>.*)" if is_caption else rf"(?={key})(?P<{name}>.*)"
            return structs.replace(layout, headings=(heading,))
    return layout


def _sample(lines: Sequence[str]) -> _Sample:
    step = max(_WINDOW_LINES, len(lines) // _WINDOWS)
    windows = (lines[first : first + _WINDOW_LINES] for first in range(_FIRST_LINES, len(lines), step))
    sample, gap = _Sample([], []), True
    for line in (*lines[:_FIRST_LINES], *(line for window in windows for line in window)):
        text = line[:_LONGEST_LINE].rstrip()
        if is_written := bool(text) and not is_rule(text):
            sample.texts.append(text)
            sample.gaps.append(gap)
        gap = not is_written
    return sample


def _entries(sample: _Sample, opening: Opening) -> Layout | None:
    """A log's or a compiler's: fields, a message, and whatever lines follow it."""
    explained = len({*opening.lines, *(at for at, text in enumerate(sample.texts) if text[0].isspace())})
    if opening.opener is Opener.STAMP and opening.lines[0] > _TITLE_LINES and 2 * explained < len(sample.texts):
        return None  # Such as the dates of a copied page's posts.
    if named := _named_words(sample, opening.lines):
        return named
    parts, taken = sample.template(opening.lines), set[str]()
    if _numbers_above(sample, opening.lines):
        number, first = rf"(?P<{group_name('number', taken)}>\d+)$", pattern_of(parts, taken)
        return Layout(records=number, more_lines=(first, "(?P<text>.*)"), wraps="all")
    records = entry_pattern(parts, taken)
    below = sample.below([at for at, text in enumerate(sample.texts) if records and re.match(records, text)])
    if not below:
        return None
    more: list[str] = []
    are_alike = opening.opener is Opener.FILE and len({own[0][0].isspace() for own in below if own}) == 1
    if fmean(map(bool, below)) >= NEARLY_ALL and (are_alike or not any(parts[-1].values)):
        more = further_lines(sampled(below, _RECORDS_COMPARED), taken).patterns
    if len(more) == 1 and "end" in taken:
        more = ["(?P<text>.*)"]
    wraps: Wraps = "all" if opening.opener is Opener.STAMP else "adjacent" if more else "indented"
    return Layout(records=records, more_lines=tuple(more), wraps=wraps)


def _numbers_above(sample: _Sample, lines: Sequence[int]) -> bool:
    """Whether each stamp stands under its record's number, as in subtitles."""
    return fmean(at > 0 and sample.texts[at - 1].isdecimal() and sample.gaps[at - 1] for at in lines) >= NEARLY_ALL


def _named_words(sample: _Sample, lines: Sequence[int]) -> Layout | None:
    """Lines of as many words each as a line above them has names, after any caption."""
    counts = {len(sample.texts[at].split()) for at in lines}
    if len(counts) > 1 or not lines[0]:
        return None
    caption, *names = sample.texts[lines[0] - 1].split()
    names = names if len(names) in counts else [caption, *names]
    if len(names) not in counts or len(names) < 3 or not all(name[0].isalpha() for name in names):
        return None
    taken: set[str] = set()
    words = r"\s+".join(rf"(?P<{group_name(name, taken)}>\S+)" for name in names)
    return Layout(records=rf"(?=\S*\d){words}$", wraps="none")


def _ledger(sample: _Sample, opening: Opening) -> Layout | None:
    """Dated lines, each over indented ones that end in an amount. Those are the records."""
    below = sample.below(opening.lines)
    if (
        fmean(
            all(text[0].isspace() for text in own[:2]) and len(own) > 1 and any(map(_AMOUNT_APART.match, own))
            for own in below
        )
        < _USUAL
    ):
        return None
    date = sample.template(opening.lines)[0]
    heading = rf"(?P<date>{date.body})\S*\s*(?P<payee>[^;]*)(?:;(?P<comment>.*))?"
    return Layout(records=_POSTING, headings=(heading,), wraps="none")


def _messages(sample: _Sample, opening: Opening) -> Layout | None:
    """A line with a time, captioned lines under it, and after a blank line any text, as in an archive of mail."""
    is_header = [bool(_HEADER.match(text)) for text in sample.texts]
    starts = [at for at in opening.lines if sample.gaps[at] and not is_header[at] and any(is_header[at + 1 : at + 2])]
    parts = sample.template(starts) if len(starts) >= _FEWEST_RECORDS else []
    if not any(part.kind is Kind.STAMP for part in parts):
        return None
    heads = [list(takewhile(lambda at: not sample.gaps[at], record[1:])) for record in sample.records(starts)]
    captions = [filter(None, (_HEADER.match(sample.texts[at]) for at in head)) for head in heads]
    names = Counter(name for found in captions for name in dict.fromkeys(caption[1] for caption in found))
    usual = [name for name, count in names.items() if 2 * count > len(heads) or name.lower() in _WANTED_HEADERS]
    if len(usual) < _FEWEST_KEYS:
        return None
    taken: set[str] = set()
    more = tuple(rf"(?i:{name}):\s*(?P<{group_name(name, taken)}>.*)" for name in usual)
    records = "".join(
        f"{part.before}(?:{part.body}){part.after}" if part.is_field else part.body for part in parts[:-1]
    )
    return Layout(records=records, more_lines=more, body="body", wraps="indented")


def _sentences(sample: _Sample) -> Layout | None:
    """Every line is the same sentence, with other values."""
    parts = sample.template(range(len(sample.texts)))
    has_words = sum(part.kind is Kind.WORDS for part in parts) > 1
    if not has_words or any(parts[-1].values) or sum(part.is_field for part in parts) < 4:
        return None
    return Layout(records=pattern_of(parts, set()), wraps="indented")


def _blocks(sample: _Sample, openings: Sequence[Opening]) -> Layout | None:
    """Records of several lines. Of the keys that come round once in each, the first starts them."""
    found = list(_block_templates(sample, openings))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _first_line(sample: _Sample, opening: Opening, taken: set[str]) -> str:
    """The pattern of a block's first line. What follows a tag or a number stays whole."""
    said, times = Counter(sample.texts[at] for at in opening.lines).most_common(1)[0]
    is_constant = times >= _USUAL * len(opening.lines) > _FEWEST_KEYS and not any(map(str.isdigit, said))
    if is_constant and _TAGGED.match(said):
        return f"{literal(said)}$"
    if tag := TAG.match(said):
        return rf"{tag[0]} *-\s*(?P<{group_name(tag[0], taken)}>.*)"
    numbered = [Part(Kind.TOKEN, r"\d+", after=r"[.)]\s*", values=["1"]), Part(Kind.REST, ".*", values=[""])]
    parts = numbered if opening.pattern == NUMBER else sample.template(opening.lines)
    return f"(?={opening.pattern})" + pattern_of(parts, taken, anchored=0)


def _block_templates(sample: _Sample, openings: Sequence[Opening]) -> Iterator[tuple[tuple[float, int], Layout]]:
    for opening in openings:
        below = sample.below(opening.lines)
        if fmean(map(bool, below)) < NEARLY_ALL:
            continue
        taken: set[str] = set()
        first = _first_line(sample, opening, taken)
        more = further_lines(sampled(below, _RECORDS_COMPARED), taken)
        covered = len(opening.lines) * (1 + len(more.patterns)) / len(sample.texts)
        if more.keys >= _FEWEST_KEYS and more.keyed >= _KEYED and covered >= _COVERED and not more.are_captions:
            layout = Layout(records=first, more_lines=tuple(more.patterns), wraps="adjacent" if more.wraps else "none")
            follows_gap = fmean(sample.gaps[at] for at in opening.lines)
            holds_gap = fmean(any(sample.gaps[at] for at in record) for record in sample.records(opening.lines))
            if follows_gap < 1 - _USUAL and holds_gap >= _USUAL and sum(sample.gaps) < len(opening.lines) / _USUAL**2:
                continue  # Blank lines part the records, and this line does not start them.
            yield (round(covered * (1 + follows_gap), 1), -opening.lines[0]), layout
