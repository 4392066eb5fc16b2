"""The template of a text that a program wrote, guessed from a sample of its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

from msgspec import structs

from rowmill.layouts.layout import Layout, Wraps
from rowmill.layouts.templates.blocks import blocks_of
from rowmill.layouts.templates.further_lines import FurtherLines
from rowmill.layouts.templates.keys import TAG, first_word, keys_of
from rowmill.layouts.templates.openings import Opener, Opening, openings_of
from rowmill.layouts.templates.sample import Sample
from rowmill.lazy import lazy_regex
from rowmill.lists.regular.pairs import split_pairs
from rowmill.lists.templates.parts import NEARLY_ALL, Kind
from rowmill.lists.templates.stamps import entry_pattern
from rowmill.lists.templates.writing import group_name, pattern_of

_FEWEST_RECORDS = 2
_TITLE_LINES = 5
_FEWEST_SENTENCES = 10
_FEWEST_KEYS = 3
_MOST_NAME_WORDS = 3
_USUAL = 0.8
_POSTING = (
    r"\s+(?![;#])(?P<account>\S.*?)(?:(?:\s{2,}|\t)(?P<amount>[^;=]*)(?:=(?P<balance>[^;]*))?)?(?:;(?P<note>.*))?$"
)
_NAMES = lazy_regex(r"\w+: ((?:[^\W\d]\w*, ){3,}\w+)")
_HEADER = lazy_regex(r"([A-Z][\w-]*):(?:\s|$)")
_WANTED_HEADERS = ("cc", "in-reply-to", "references")  # However few messages have them.
_BULLET = lazy_regex(r"\s*[*•-] ")
_NOT_MARKS = lazy_regex(r"[\w\s.]+")
_AMOUNT_APART = lazy_regex(r"\s+\S.*?(?:\s{2,}|\t)\S*\s?\S*\d")


def template_of_text(lines: Sequence[str]) -> Layout | None:
    """The likeliest template, if lines start alike often enough to have one."""
    sample = Sample.of(lines)
    if len(sample.texts) < _FEWEST_RECORDS or split_pairs(sample.texts):
        return None
    found = None
    for opening in openings_of(sample.texts):
        if found is None and len(opening.lines) >= _FEWEST_RECORDS:
            # A key's value may name a file too.
            found = (
                blocks_of(sample)
                if opening.opener is Opener.FILE and 2 * len(opening.lines) < len(sample.texts)
                else None
            )
            found = found or (_ledger if opening.opener is Opener.DATE else _entries)(sample, opening)
    found = (
        found
        or _named_values(sample)
        or _messages(sample)
        or _sentences(sample)
        or (None if _are_alike(sample) else blocks_of(sample))
    )
    is_met = found and sum(bool(re.match(found.records or "", text)) for text in sample.texts) >= _FEWEST_RECORDS
    return _with_headings(found, sample) if found and is_met else None


def _are_alike(sample: Sample) -> bool:
    """Whether all lines have the same marks, and none that ends a key. Then first words that recur are values."""
    marks, count = Counter(_NOT_MARKS.sub("", text) for text in sample.texts).most_common(1)[0]
    has_keys = ":" in marks or "=" in marks or any(re.match(TAG.pattern, text) for text in sample.texts)
    return count >= NEARLY_ALL * len(sample.texts) and bool(marks) and not has_keys


def _with_headings(layout: Layout, sample: Sample) -> Layout:
    """Lines that start alike, fit no pattern and always stand right above a record name its group."""
    if layout.headings or layout.body or layout.wraps == "all":
        return layout
    first, others = (
        re.compile(layout.records or ""),
        [re.compile(own) for own in layout.more_lines if "(?P<" in own and not re.match(own, "")],
    )
    records = sum(bool(first.match(text)) for text in sample.texts)
    groups: dict[str | None, list[int]] = defaultdict(list)
    for at, text in enumerate(sample.texts[:-1]):
        if not (text[0].isspace() or first.match(text) or any(own.match(text) for own in others)):
            groups[first_word(text)].append(at)
    for key, lines in groups.items():
        texts = [sample.texts[at] for at in lines]
        is_apart = not layout.more_lines or (all(sample.gaps[at] for at in lines) and 2 * len(lines) < records)
        if key and len(set(texts)) > 1 and is_apart and all(first.match(sample.texts[at + 1]) for at in lines):
            bare = texts[0].lstrip("*#=-$ ")
            word = "".join(bare.split()[:1]).rstrip(":")
            is_caption = bare != texts[0] and all(text.lstrip("*#=-$ ").startswith(word) for text in texts)
            name = group_name(word if is_caption else "section", set(first.groupindex))
            heading = rf"{key}:?\s*(?P<{name}>.*)" if is_caption else rf"(?={key})(?P<{name}>.*)"
            return structs.replace(layout, headings=(heading,))
    return layout


def _entries(sample: Sample, opening: Opening) -> Layout | None:
    """A log's or a compiler's: fields, a message, and whatever lines follow it."""
    explained = len({*opening.lines, *(at for at, text in enumerate(sample.texts) if text[0].isspace())})
    is_late = opening.opener is Opener.LEVEL or (opening.opener is Opener.STAMP and opening.lines[0] > _TITLE_LINES)
    if is_late and 2 * explained < len(sample.texts):
        return None  # Such as the dates of a copied page's posts.
    if named := _named_words(sample, opening.lines):
        return named
    parts, taken = sample.template(opening.lines), set[str]()
    if _numbers_above(sample, opening.lines):
        number, first = rf"(?P<{group_name('number', taken)}>\d+)$", pattern_of(parts, taken)
        return Layout(records=number, more_lines=(first, "(?P<text>.*)"), wraps="all")
    records = entry_pattern(parts, taken)
    below = [
        own[1:]
        for own in sample.records([at for at, text in enumerate(sample.texts) if records and re.match(records, text)])
    ]
    if not below or fmean(any(_BULLET.match(sample.texts[at]) for at in own[:2]) for own in below) > 1 / 2:
        return None  # Dated headings over lists.
    if opening.opener is Opener.FILE:
        is_even = len({bool(sample.indent(own[0])) for own in below if own}) == 1
    else:  # The rest of the line is a name, and the message stands under it.
        is_even = all(len(rest.split()) <= _MOST_NAME_WORDS for rest in parts[-1].values)
    has_rest, has_more = any(parts[-1].values), fmean(map(bool, below)) >= NEARLY_ALL
    if (
        has_more
        and opening.lines[0]
        and not sample.gaps[opening.lines[-1]]
        and sample.is_parted_otherwise(opening.lines)
    ):
        return None  # The stamp is inside its record.
    more = (
        FurtherLines(sample, keys_of(sample.texts), below).patterns(taken)
        if has_more and (is_even or not has_rest)
        else []
    )
    if len(more) == 1 and opening.opener is not Opener.FILE and "text" not in taken and more[0].count("(?P<") == 1:
        more = [r"\s*(?P<text>.*)"]
    if more and opening.opener is not Opener.FILE:
        records = records and records.replace("(?P<message>", f"(?P<{group_name('', taken)}>")
    if opening.opener is Opener.FILE and not more and parts[-1].kind is Kind.ENCLOSED:
        return Layout(records=records, more_lines=(r"(?!\S)(?P<details>.*)",), wraps="indented")
    has_text = has_rest or bool(more)  # A line under an entry that has only values is a stray.
    wraps: Wraps = "all" if opening.opener is not Opener.FILE and has_text else "adjacent" if more else "indented"
    return Layout(records=records, more_lines=tuple(more), wraps=wraps)


def _numbers_above(sample: Sample, lines: Sequence[int]) -> bool:
    """Whether each stamp stands under its record's number, as in subtitles."""
    return fmean(at > 0 and sample.texts[at - 1].isdecimal() and sample.gaps[at - 1] for at in lines) >= NEARLY_ALL


def _named_words(sample: Sample, lines: Sequence[int]) -> Layout | None:
    """Lines of as many words each as a line above them has names, after any caption."""
    counts = {len(sample.texts[at].split()) for at in lines}
    if len(counts) > 1 or not lines[0] or 2 * len(lines) < lines[-1] - lines[0]:
        return None
    caption, *names = sample.texts[lines[0] - 1].split()
    names = names if len(names) in counts else [caption, *names]
    if len(names) not in counts or len(names) < 3 or not all(name[0].isalpha() for name in names):
        return None
    taken: set[str] = set()
    words = r"\s+".join(rf"(?P<{group_name(name, taken)}>\S+)" for name in names)
    return Layout(records=rf"(?=\S*\d){words}$", wraps="none")


def _named_values(sample: Sample) -> Layout | None:
    """A caption and names with commas between, over lines of another caption and as many values, the last a text."""
    heads = ((at, head) for at, text in enumerate(sample.texts[:-1]) if (head := _NAMES.fullmatch(text)))
    for at, head in heads:
        caption, names, taken = first_word(sample.texts[at + 1]), head[1].split(", "), set[str]()
        *values, last = (f"(?P<{group_name(name, taken)}>" for name in names)
        records = rf"{caption}:\s*{''.join(value + '[^,]*),' for value in values)}{last}.*)"
        if 2 * sum(bool(re.match(records, text)) for text in sample.texts) > len(sample.texts) and not re.match(
            records, head[0]
        ):
            return Layout(records=records, wraps="none")
    return None


def _ledger(sample: Sample, opening: Opening) -> Layout | None:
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
    has_two_texts = 2 * sum(sample.texts[at].count('"') == 4 for at in opening.lines) > len(opening.lines)
    texts = r'(?:"(?P<payee>[^"]*)"\s+(?="))?"?(?P<description>[^;"]*)"?' if has_two_texts else "(?P<payee>[^;]*)"
    heading = rf"(?P<date>{date.body})\S*\s*[*!]?\s*(?:\((?P<code>\w+)\)\s*)?{texts}(?:;(?P<comment>.*))?"
    return Layout(records=_POSTING, headings=(heading,), wraps="none")


def _messages(sample: Sample) -> Layout | None:
    """A line with a time, captioned lines under it, and after a blank line any text, as in an archive of mail."""
    is_header = [bool(_HEADER.match(text)) for text in sample.texts]
    starts = [at for at, gap in enumerate(sample.gaps[:-1]) if gap and not is_header[at] and is_header[at + 1]]
    word = Counter(first_word(sample.texts[at]) for at in starts).most_common(1)
    starts = [at for at in starts if first_word(sample.texts[at]) == word[0][0]]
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
    more = tuple(rf"(?i:{name}):\s*(?P<{group_name(name, taken, spelled=True)}>.*)" for name in usual)
    records = "".join(
        f"{part.before}(?:{part.body}){part.after}" if part.is_field else part.body for part in parts[:-1]
    )
    return Layout(records=records, more_lines=more, body="body", wraps="indented")


def _sentences(sample: Sample) -> Layout | None:
    """Every line is the same sentence with other values; or most are, and no other kind goes with them."""
    words = list(map(first_word, sample.texts))
    (word, count), *others = Counter(words).most_common(2)
    is_main = word and count > max(_FEWEST_SENTENCES, len(words) / 2, *(2 * times for _, times in others))
    parts = sample.template([at for at, own in enumerate(words) if own == word or not is_main])
    has_words = sum(part.kind is Kind.WORDS for part in parts) > 1
    if not has_words or any(parts[-1].values) or sum(part.is_field for part in parts) < 4:
        return None
    return Layout(records=pattern_of(parts, set()), wraps="indented")
