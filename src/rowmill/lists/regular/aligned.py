"""Columns made with spaces: of fixed width, or parted by runs of them."""

from collections.abc import Sequence

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Layout, Row, check_size
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.regular.band_fitting import BandFitter
from rowmill.lists.regular.bands import find_bands
from rowmill.lists.regular.sampling import SURE, UNSURE, sample_of
from rowmill.text.kinds import kind_of
from rowmill.text.placed import Words, placed_words

_PADDING = lazy_regex(r"\S\s{2,}\S")
_AFTER_SENTENCE = lazy_regex(r"[a-z][.:,!?]  (?=\S)|^\W*\d+[.)]\s+")
_FIELD = lazy_regex(r"\S+(?:\s\S+)*")
_DIGIT = lazy_regex(r"\d")
_MOST_MISFITS = 0.25  # Of the lines.
_ODD_COST = 3.0


def split_aligned(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    padded = [line for line in sample if _PADDING.search(_AFTER_SENTENCE.sub("", line[bullet_end(line) :]))]
    if len(padded) < len(sample) / 2:
        return None
    counts = {len(_FIELD.findall(line, _start(line))) for line in lines}
    has_header = not _DIGIT.search(lines[0]) and len(sample) > 2 and all(map(_DIGIT.search, sample[1:]))
    sample = [line for line in sample[has_header:] if not _is_odd(line, padded[-1])]
    body = [_words(line) for line in sample]
    bands = find_bands(body, [_words(lines[0])] * has_header)
    if len(bands) > 1 and (len(counts) > 1 or len(bands) >= min(counts)):
        fitter = BandFitter(bands, body)
        fits = [fitter.fit(words) for words in body]
        cells = [
            line[cell[0].start : cell[-1].end] for line, fit in zip(sample, fits, strict=True)
            for cell in fit.cells if cell
        ]  # fmt: skip
        gapped = sum(bool(_PADDING.search(cell)) and not kind_of(" ".join(cell.split())) for cell in cells)
        if max(gapped, sum(fit.cost > 0 for fit in fits)) <= _MOST_MISFITS * len(sample):
            return banded_layout(lines, fitter, range(has_header))
    if len(counts) > 1:
        return None
    by_runs: list[Row] = [[match.span() for match in _FIELD.finditer(line, _start(line))] for line in lines]
    return Layout(by_runs, [SURE] * len(lines))


def banded_layout(lines: Sequence[str], fitter: BandFitter, header: range) -> Layout:
    """`header` has the places of the lines that name the columns."""
    check_size(len(lines), len(fitter.bands))
    rows: list[Row] = []
    scores = []
    for at, line in enumerate(lines):
        words = _words(line)
        cells, cost = (fitter.names(words), 0.0) if at in header else fitter.fit(words)
        rows.append([(cell[0].start, cell[-1].end) if cell else None for cell in cells])
        scores.append(SURE if cost < _ODD_COST else UNSURE)
    return Layout(rows, scores)


def _is_odd(line: str, row: str) -> bool:
    """Whether a line is a remark such as "total 20", which would hide gutters."""
    return not _PADDING.search(line) and 3 * len(line.split()) < len(row.split())


def _words(line: str) -> Words:
    words = placed_words(line)
    return words[1:] if len(words) > 1 and words[0].text in "•◦▪" else words


def _start(line: str) -> int:
    return bullet_end(line) if line.lstrip()[0] in "•◦▪" else 0
