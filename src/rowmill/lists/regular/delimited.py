"""Whether a list keeps to one delimiter, and which."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Layout, Row, cells_of
from rowmill.lists.regular.fields import delimited_layout, fields
from rowmill.lists.regular.sampling import LIKELY, SURE, sample_of
from rowmill.text.kinds import NUMERIC_KINDS, find, kind_of
from rowmill.text.tokens import WORD

# A hard delimiter is seldom part of a value, so a list that keeps to one is split there and nowhere else.
_HARD = ("\t", "\x1f", "\x01", "||", "|", "│", "¦", "｜", ";", "；", ",")
_UNUSUAL = lazy_regex(r"[~^*#=>:/\\_@%!+§¤†→⇒]{2,3}|-{1,3}>|[~^*#§¤=:→⇒]")
# People write a soft one too, beside brackets and connectives that also part fields.
_SOFT = (" - ", " – ", " — ", " -- ", " / ", " · ", " • ", " > ", " = ", " : ", ": ", ", ", "，", "、", "：")
_USUAL_SHARE = 0.8
_PUNCTUATED = lazy_regex(r'[(\[（【"“«]|[,;:：，] ?\D|\s[-–—/@|]|[-–—]\s|[a-z]{2}\. \S|,\s')
_NUMBER_BESIDE_WORDS = lazy_regex(r"(?:^|\s)\W?\d|\S\s\S+\.\w\w")
_CONNECTIVE = lazy_regex(r"(?<=\S )[a-z]{1,9}\.?(?= [A-Z\d])")
_NUMBERING = lazy_regex(r"\d{1,4}[.)]\s")
_WRITTEN_COMMA = lazy_regex(r'(?m)(?:^|,) *[,"]|,  ')  # Beside an empty, quoted or padded field.
_QUOTE = lazy_regex("[\"'“]")
_AMONG_WORDS = lazy_regex(r"[ (\u3041-\ud7a3]")
_GROUPED_NUMBER = lazy_regex(r"\W?\d{1,3}(?:,\d{3})+(?:\.\d+)?\W?")
# A number with a comma for its thousands or its decimals, which stands between spaces or in brackets.
_NUMBER_AMONG_WORDS = lazy_regex(
    r"(?<![^\s(])[^\w\s,]{0,3}(?:[A-Z]{1,3}\W?)?(?:\d{1,3}(?:,\d{2,3}){1,6}(?:\.\d+)?|[\d.:'’]{1,20},\d{1,3})"
    r"[^\s\d,]{0,4}(?!\S)"
)
_QUOTED_FIELD = lazy_regex(r'(?:^|(?<=,))"(?:[^"]|"")*+"(?=,|$)')  # Of a CSV file, where it hides any other delimiter.
_MOST_TYPED_LINES = 60  # A longer list that keeps to a delimiter was written by a program.
_WIDE_ENOUGH = 4  # So many fields in every line are no accident.


def split_at_hard_delimiter(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    for delimiter in _hard_candidates(sample):
        rows = [fields(line, delimiter) for line in sample]
        if _is_kept_to(delimiter, sample, rows):
            return delimited_layout(lines, delimiter)
    return None


def _hard_candidates(sample: Sequence[str]) -> Iterator[str]:
    text = "\n".join(sample)
    unusual = sorted(set(_UNUSUAL.findall(text)), key=lambda mark: (-len(mark) * text.count(mark), -len(mark), mark))
    for delimiter in (*_HARD, *unusual):
        if delimiter == "," and 2 * text.count(", ") > text.count(",") and not _WRITTEN_COMMA.search(text):
            continue
        if text.count(delimiter) > len(sample) / 2 and sum(delimiter in line for line in sample) > len(sample) / 2:
            yield delimiter


def _is_kept_to(delimiter: str, sample: Sequence[str], rows: list[Row]) -> bool:
    if delimiter != "," and sum(delimiter in _QUOTED_FIELD.sub("", line) for line in sample) <= len(sample) / 2:
        return False
    if delimiter == "\t":
        return sum("\t" in line.strip() for line in sample) > len(sample) / 2
    width, count = Counter(map(len, rows)).most_common(1)[0]
    seams = [
        line[max(0, at - 1) : at] + line[at + len(delimiter) : at + len(delimiter) + 1]
        for line, row in zip(sample, rows, strict=True)
        for span in row[:-1]
        if span and (at := line.find(delimiter, span[1])) >= 0
    ]
    tight = sum(" " not in seam for seam in seams) >= _USUAL_SHARE * len(seams)
    filled = sum(any(row[at] for row in rows if at < len(row)) for at in range(width))
    if filled < 2 or not seams or _is_a_persons(delimiter, sample, rows, tight):
        return False
    if delimiter == ",":
        quoted = any(line[span[0] - 1] == '"' for line, row in zip(sample, rows, strict=True) for span in row if span)
        if 2 * sum(map(str.isdigit, seams)) > len(seams) and _commas_are_in_numbers(sample, width):
            return False
        has_empty = any(None in row[:-1] for row in rows)
        if not tight:
            padded = sum(",  " in line for line in sample) >= _USUAL_SHARE * len(sample)
            return count == len(rows) and (has_empty or padded or (quoted and _fields_are_plain(sample, rows, True)))
    elif delimiter not in _HARD:
        plain = all(kind_of(line) is None and "://" not in line for line in sample) and len(sample) > 2
        if delimiter in ":=" or (delimiter[0] in ":/\\_@%!+" and delimiter != "::" and len(delimiter) < 3):
            plain = plain and tight and sum(seam.isdigit() for seam in seams) < len(seams) / 2
            plain = plain and (width > 2 or delimiter == "=" or _fields_are_plain(sample, rows))
        return plain and count == len(rows) and (tight or all(seam.isspace() for seam in seams))
    elif delimiter in ";；" and not tight and _is_prose(sample, rows):
        return False
    # A person who leaves a field out leaves its delimiter out too, so then position does not give the column.
    return count == len(rows) or (tight and sum(len(row) > 1 for row in rows) >= _USUAL_SHARE * len(rows))


def _is_a_persons(delimiter: str, sample: Sequence[str], rows: list[Row], tight: bool) -> bool:
    """Whether the delimiter is one of several ways in which a short list parts its few fields, or only ends lines."""
    width = max(map(len, rows))
    if width >= _WIDE_ENOUGH or len(sample) > _MOST_TYPED_LINES or len(sample) < 3:
        return False
    if sum(len(row) == 2 and not row[1] for row in rows) > len(rows) / 2:
        return all(" " in line for line in sample)
    written = any(None in row for row in rows) or any(f"  {delimiter}" in line for line in sample)
    if written or (tight and (delimiter in _HARD or width > 2)) or delimiter == ",":
        return False
    return not _fields_are_plain(sample, [row + [None] * (width - len(row)) for row in rows], lenient=True)


def _commas_are_in_numbers(sample: Sequence[str], width: int) -> bool:
    in_numbers = "".join(
        number for line in sample if _AMONG_WORDS.search(line) for number in _NUMBER_AMONG_WORDS.findall(line)
    )
    spaced = 2 * in_numbers.count(",") > sum(line.count(",") for line in sample)
    numbers = all(_GROUPED_NUMBER.fullmatch(line.strip()) or "," not in line for line in sample)
    return spaced or (numbers and width < _WIDE_ENOUGH)


def _is_prose(sample: Sequence[str], rows: list[Row]) -> bool:
    """Whether the delimiter stands inside brackets, as in "Rhine (left; 20 km)"."""
    firsts = (cell for line, row in zip(sample, rows, strict=True) for cell in cells_of(line, row) if cell)
    return sum(cell.count("(") > cell.count(")") for cell in firsts) > len(sample) / 4


def split_at_soft_delimiter(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    if len(sample) < 3:
        return None
    for delimiter in _SOFT:
        if delimiter in sample[0] and _may_be_even(sample, delimiter):
            rows = [fields(line, delimiter) for line in sample]
            if len({len(row) for row in rows}) == 1 < len(rows[0]) and _fields_are_plain(sample, rows):
                if delimiter in ", ，、" and (len(rows[0]) < _WIDE_ENOUGH or _commas_are_in_values(sample, rows)):
                    continue
                if delimiter.strip() in ":：" and _ends_in_caption(sample, rows):
                    continue
                return delimited_layout(lines, delimiter, SURE if len(sample) > _MOST_TYPED_LINES else LIKELY)
    tokens = [line.split(" ") for line in sample]
    if len(set(map(len, tokens))) == 1 and all(kind_of(t) in NUMERIC_KINDS for line in tokens for t in line):
        return delimited_layout(lines, " ") if len(tokens[0]) >= _WIDE_ENOUGH else None
    return None


def _may_be_even(sample: Sequence[str], delimiter: str) -> bool:
    """A quick test that every line could have as many fields, and that commas make enough of them."""
    counts = [line.count(delimiter) for line in sample]
    unquoted = {
        count for count, line in zip(counts, sample, strict=True) if line[0].isalnum() and not _QUOTE.search(line)
    }
    return len(unquoted) < 2 and min(counts) >= (_WIDE_ENOUGH - 1 if delimiter in ", ，、" else 1)


def _fields_are_plain(sample: Sequence[str], rows: list[Row], lenient: bool = False) -> bool:
    """Whether no column shows a habit of holding two values."""
    table = [cells_of(line, row) for line, row in zip(sample, rows, strict=True)]
    wide = len(rows[0]) >= _WIDE_ENOUGH
    for at, column in enumerate(zip(*table, strict=False)):
        cells = [
            cell
            for cell, line, row in zip(column, sample, rows, strict=True)
            if cell and not kind_of(cell) and not (lenient and line[(row[at] or (1,))[0] - 1] == '"')
        ]

        def share(test: Callable[[str], object], cells: list[str] = cells) -> float:
            return sum(bool(test(cell)) for cell in cells) / len(sample)

        if share(_PUNCTUATED.search) > (0.3 if wide else 0.15) or share(_NUMBERING.match) > 0.5:
            return False
        if wide:
            continue
        linking = Counter(word for cell in cells for word in set(_CONNECTIVE.findall(cell)))
        if share(_NUMBER_BESIDE_WORDS.search) > 0.5 or 2 * max(linking.values(), default=0) > len(sample):
            return False
    return True


def _ends_in_caption(sample: Sequence[str], rows: list[Row]) -> bool:
    """Whether the word before the first colon is always the same, as in "Dune Author: Herbert"."""
    firsts = [(cells_of(line, row)[0] or "").split() for line, row in zip(sample, rows, strict=True)]
    return all(len(words) > 1 and words[-1] == firsts[0][-1] for words in firsts)


def _commas_are_in_values(sample: Sequence[str], rows: list[Row]) -> bool:
    """Whether the commas belong to dates or to sentences."""
    dated = sum(any("," in line[start:end] for start, end in find("date", line)) for line in sample)
    sentences = sum(line.rstrip()[-1] in ".!?。" and len(WORD.findall(line)) > 3 * len(rows[0]) for line in sample)
    return max(dated, sentences) > len(sample) / 3 or all(line.rstrip()[-1] == "。" for line in sample)
