"""Lines as the network sees them: pieces of words, the gaps between them, and a hashed description of each."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import WORD, Span, fold

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_AROUND_WORDS = lazy_regex(f"({WORD.pattern})")
_AROUND_ASCII_WORDS = lazy_regex("([0-9A-Za-z]+)")
_MAY_BE_GLUED = lazy_regex(r"\d[^\W\d]|[^\s\d!-/:-@]\d|[a-z][A-Z]|[\u3041-\ud7a3]")  # A quick test for `_SEAM`.
# Where fields may be glued together: at a digit, at a capital, and where Latin meets an East Asian script.
_SEAM = lazy_regex(
    r"(?<=\d)(?=[^\W\d])|(?<=\D)(?=\d)|(?<=[a-z]{3})(?=[A-Z])"
    r"|(?<=[A-Za-z])(?=[\u3041-\u3096\u30a1-\ud7a3])|(?<=[\u3041-\ud7a3])(?=[A-Za-z])"
)
# Emoji that are all that follows a colon count as a piece. Else the line would seem to lack its last field.
_WORDLESS_MESSAGE = lazy_regex(r"(: )([\u2600-\u27bf\U0001f000-\U0001faff]\S*+(?: \S++)*+)(\s*)")
_SPACES = lazy_regex(r"\s{2,}")
_REPEATS = lazy_regex(r"(.)\1{2,}")
_FAMILY = {
    **dict.fromkeys("([{【〈《", "("),
    **dict.fromkeys(")]}】〉》", ")"),
    **dict.fromkeys('"「」『』', '"'),
    **dict.fromkeys(",、،", ","),
    **dict.fromkeys(".。।", "."),
    **dict.fromkeys("|·•¦│・\t", "|"),
    **dict.fromkeys("→⇒»>", ">"),
    **{mark: mark for mark in " \n-:;/'&+%?!=@#*"},
}
_LINE_EDGE = "\n"
_CACHED = 1 << 17


@dataclass(frozen=True)
class Pieces:
    """The pieces of one or more lists, end to end. A cell can start at any piece. Every line has at least one."""

    texts: list[str]
    gaps_before: list[str]
    gaps_after: list[str]
    starts: Ints
    ends: Ints
    lengths: Ints  # Pieces per line.
    firsts: Ints  # Each line's first piece.
    line_of: Ints
    sizes: Sequence[int]  # Lines per list.

    def __len__(self) -> int:
        return len(self.texts)

    def lists(self) -> list[slice]:
        """The pieces of each list."""
        firsts = self.firsts[[0, *accumulate(self.sizes[:-1])]].tolist()
        return list(map(slice, firsts, [*firsts[1:], len(self)]))

    def parts(self) -> Iterator["Pieces"]:
        """Each list by itself."""
        if len(self.sizes) == 1:
            yield self
            return
        for own, stop, size in zip(self.lists(), accumulate(self.sizes), self.sizes, strict=True):
            lines = slice(stop - size, stop)
            yield Pieces(
                self.texts[own], self.gaps_before[own], self.gaps_after[own], self.starts[own], self.ends[own],
                self.lengths[lines], self.firsts[lines] - own.start, self.line_of[own] - lines.start, [size],
            )  # fmt: skip


def cut_line(line: str) -> list[str]:
    """A line as gap, piece, gap, ..., piece, gap."""
    parts = (_AROUND_ASCII_WORDS if line.isascii() else _AROUND_WORDS).split(line)
    cut = parts
    if _MAY_BE_GLUED.search(line):
        cut = parts[:1]
        for at in range(1, len(parts), 2):
            cut += _cut_word(parts[at])
            cut.append(parts[at + 1])
    if len(cut) > 1 and not cut[-1].isascii() and (message := _WORDLESS_MESSAGE.fullmatch(cut[-1])):
        cut[-1:] = message.groups()
    return cut


@lru_cache(maxsize=_CACHED)
def _cut_word(word: str) -> tuple[str, ...]:
    return tuple(part for piece in _SEAM.split(word) for part in ("", piece))[1:]


def join_lines(cut_lines: Sequence[list[str]], sizes: Sequence[int] = ()) -> Pieces:
    """Put lines from `cut_line` end to end. They are one list, unless `sizes` counts the lines of several."""
    texts: list[str] = []
    before: list[str] = []
    after: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for cut in cut_lines:
        offsets = list(accumulate(map(len, cut)))
        inner = cut[2:-1:2]
        texts += cut[1::2]
        before += [_LINE_EDGE + cut[0].lstrip(), *inner]
        after += [*inner, cut[-1].rstrip() + _LINE_EDGE]
        starts += offsets[:-1:2]
        ends += offsets[1::2]
    lengths = np.array([len(cut) // 2 for cut in cut_lines])
    line_of = np.repeat(np.arange(len(lengths)), lengths)
    firsts = np.cumsum(lengths) - lengths
    return Pieces(
        texts, before, after, np.array(starts), np.array(ends), lengths, firsts, line_of, sizes or [len(lengths)]
    )


def columns_of(starts: Sequence[int], row: Sequence[Span | None]) -> list[int]:
    """The column of each piece of a line whose cells are known."""
    cells = [(span[0], column) for column, span in enumerate(row) if span] or [(0, 0)]
    columns = []
    at = 0
    for start in starts:
        while at + 1 < len(cells) and cells[at + 1][0] <= start:
            at += 1
        columns.append(cells[at][1])
    return columns


def stable_hash(text: str) -> int:
    """A hash that is the same in every process."""
    return crc32(text.encode("utf-8", "surrogatepass"))


def shape_of(piece: str) -> str:
    """A piece's case and script, or its kind of number."""
    if piece.isdecimal():
        if len(piece) == 4 and 1000 <= int(piece) <= 2099:
            return "year"
        return f"{min(len(piece), 9)} digits"
    script = "" if piece[0] < "\u0250" else unicodedata.name(piece[0], "?").split()[0]
    case = "A" if piece.isupper() else "Aa" if piece[0].isupper() else "a"
    return script + case + ("1" if len(piece) == 1 else "")


@lru_cache(maxsize=_CACHED)
def describe_piece(piece: str) -> tuple[int, ...]:
    """Hashes of its spelling, start, end, shape and size; its value (or -1); and whether it is a number."""
    lower = unicodedata.normalize("NFC", piece).lower()
    number = piece.isdecimal()
    value = int(piece) if number and len(piece) < 10 else -1
    if number:
        head, tail = f"{len(piece)}:{piece[0]}", f"{len(piece)}:{piece[-1]}"
        size = f"n{value.bit_length()}{piece[0] == '0'}"
    else:
        head, tail = lower[:3], lower[-3:]
        size = f"w{min(len(lower), 14)}{lower.isascii()}"
    names = (lower, "<" + head, ">" + tail, "=" + shape_of(piece), "#" + size)
    return (*map(stable_hash, names), value, number)


@lru_cache(maxsize=_CACHED)
def describe_gap(gap: str) -> tuple[int, ...]:
    """Hashes of its spelling, outline, first and last mark; the brackets it opens; its double quotes."""
    spelling = _REPEATS.sub(r"\1\1", _SPACES.sub(lambda run: _squeeze(run.group()), gap))[:12]
    spelling = "".join(" " if mark.isspace() and mark not in "\n\t" else mark for mark in spelling)
    outline = "".join(map(_family, spelling))
    marks = outline.replace(" ", "").replace(_LINE_EDGE, "")
    names = ("~" + spelling, "^" + outline, "[" + marks[:1], "]" + marks[-1:])
    return (*map(stable_hash, names), marks.count("(") - marks.count(")"), marks.count('"'))


def _squeeze(spaces: str) -> str:
    return _LINE_EDGE if _LINE_EDGE in spaces else "\t" if "\t" in spaces else "  "


def _family(mark: str) -> str:
    plain = mark if mark in _FAMILY else fold(mark)[:1]
    return _FAMILY.get(plain) or ("$" if unicodedata.category(mark) == "Sc" else "§")
