"""Patterns for the lines that follow a record's first, where each record has much the same ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from rowmill.layouts.layout import Wraps
from rowmill.layouts.templates.keys import COLON, EQUALS, OPTION, Key
from rowmill.layouts.templates.sample import Sample
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import unbalanced
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.parts import LEVEL, Kind, Part, literal
from rowmill.lists.templates.writing import group_name, pattern_of
from rowmill.text.tokens import WORD

_SOMETIMES, _MOST, _USUAL, _NEARLY_ALL = 0.2, 0.7, 0.8, 0.9
_FEWEST_KEYS, _KEYS_OF_A_BLOCK, _MANY_KEYS, _MOST_KEYS = 2, 4, 8, 200
_FIRST_WORD, _KEYED = 0.7, 0.75
_FULL_LINE = 50  # Characters. A shorter one was not wrapped.
_MOST_FREE_LINES = 6
_FEWEST_OPTIONS = 3
_MOST_WORDS_BETWEEN_CAPTIONS = 4
_TEXTS_COMPARED = 60
_OPTION_MARK = lazy_regex(r"\s*(?:(?:[-*] )?\[[ xX]\] |[~=+*-](?=[^-=]))")
_ENCLOSED = lazy_regex(r"""(?:\{.*\}|".*"|'.*')\]?[;,]?""")
_CODE = lazy_regex(rf".*\d.*|{LEVEL.pattern}")
_QUOTES = {"{": ('[{"]?', '[}"]?'), '"': ('"?', r'(?:"\]?)?'), "'": ("'?", "'?")}
_PROSE = lazy_regex(r"(?: [^\W\d]+[,.]?){4} [^\W\d]+,?$")  # It breaks off within a sentence.
_COLUMNS = lazy_regex(r"[^\s:=.] {3,}[^\s:=.][^:=]*$")
_INNER_CAPTION = lazy_regex(
    r"(?:(?:\s\s|\t|[,;|#] )\s*([^\W\d][\w@-]*(?: [\w-]+){0,2})|\s([^\W\d][\w@-]*))\s*(?:=|:\s)"
)
_LAST = Key("$")  # Whichever key a record has last.


class _Slot(NamedTuple):
    """A key's line, or one of the free lines after it, from 1. Those before any key have none."""

    key: Key | None
    free: int = 0


class FurtherLines:
    """A pattern for each key, and for each line of free text that the records have in one place."""

    def __init__(self, sample: Sample, keys: Sequence[Key | None], records: Sequence[range]) -> None:
        self._sample, self._count = sample, len(records)
        self._keys = _true_keys(sample, keys, records)
        self._texts: dict[_Slot, list[str]] = defaultdict(list)
        self._order: list[_Slot] = []
        self._runs: dict[Key | None, list[list[int]]] = defaultdict(list)  # Of free lines, by the key above.
        self._wrapped: list[int] = []
        for record in sorted(records, key=lambda own: -sum(at in self._keys for at in own)):
            self._add(record)
        self._fields = {key: self._free_fields(runs) for key, runs in self._runs.items()}
        options = {at for runs in self._runs.values() if self._are_options(runs) for run in runs for at in run}
        self.keys = [slot.key for slot in self._order if slot.key and not slot.free]
        self.has_options = bool(options) or any(key.spelling is OPTION for key in self.keys)
        self.are_indented = all(map(sample.indent, self._keys)) and not options
        self.are_few_captions = (
            not options and len(self.keys) < _MANY_KEYS and {key.spelling for key in self.keys} == {COLON}
        )
        self._options = options
        known = len(self._keys) + len(self._wrapped) + len(options)
        self.covered = known + sum(
            min(len(set(run) - options), self._fields[key] + len(self.keys) // 2)
            for key, runs in self._runs.items()
            if self._fields[key]
            for run in runs
        )

    def are_fields(self, follows_caption: bool) -> bool:
        """Whether the lines are mostly keys that most records have, and no rows of a table."""
        usual = [key for key in self.keys if len(self._texts[_Slot(key)]) >= _MOST * self._count]
        weight = (
            follows_caption
            + len(self._options) // self._count
            + sum(1 if key.spelling else self._weight_of_word(self._texts[_Slot(key)]) for key in usual)
        )
        lines = [self._sample.texts[at] for at in (*self._keys, *self._wrapped)]
        tabular = 0 if self.has_options else sum(map(has_columns, lines))
        inner = sum(len(set(run) - self._options) for key, runs in self._runs.items() if key != _LAST for run in runs)
        known = len(lines) + len(self._options)
        usual_lines = sum(len(self._texts[_Slot(key)]) for key in usual)
        return (
            weight >= _FEWEST_KEYS
            and known >= (_KEYED if weight < _MANY_KEYS else 1 / 2) * (known + inner)
            and (min(weight, self._count) >= _KEYS_OF_A_BLOCK or 2 * usual_lines >= len(self._keys))
            and 2 * tabular <= len(lines)
        )

    def _weight_of_word(self, texts: Sequence[str]) -> float:
        """A button's words recur too, but hold no value. A flush first word says less than a caption."""
        return 1 if self.are_indented and len(set(texts)) > 1 else _FIRST_WORD * any(map(str.isdigit, texts[0]))

    def _add(self, record: range) -> None:
        last = max((at for at in record if at in self._keys), default=None)
        place, above, run = 0, None, list[int]()
        for at in record:
            text = self._sample.texts[at]
            if key := self._keys.get(at):
                slot, above, run = _Slot(key), at, []
            elif above is not None and not run and self._goes_on(above, at):
                self._wrapped.append(at)
                self._texts[_Slot(self._keys[above])][-1] += " " + text.strip()
                continue
            else:
                owner = None if above is None else _LAST if above == last else self._keys[above]
                self._runs[owner] += [] if run else [run]
                run.append(at)
                slot = _Slot(owner, min(len(run), _MOST_FREE_LINES))
            if slot not in self._texts:
                self._order.insert(len(self._order) if slot.key == _LAST else place, slot)
            self._texts[slot].append(text)
            place = self._order.index(slot) + 1

    def _goes_on(self, keyed: int, at: int) -> bool:
        texts, indent = self._sample.texts, self._sample.indent
        is_quoted = texts[at].lstrip().startswith('"') and texts[at - 1].endswith('"')
        is_in_prose = len(texts[at - 1]) >= _FULL_LINE and _PROSE.search(texts[at - 1]) is not None
        hangs = is_quoted or is_in_prose or indent(at) > indent(keyed)
        return hangs and not self._sample.gaps[at] and bool(self._keys[keyed].spelling)

    def _free_fields(self, runs: Sequence[Sequence[int]]) -> int:
        """Free lines are a field each if there are always as many. Otherwise they are one text."""
        if len(runs) < _USUAL * self._count:
            return 0
        usual, times = Counter(map(len, runs)).most_common(1)[0]
        return usual if times >= _NEARLY_ALL * len(runs) and usual <= _MOST_FREE_LINES else 1

    def _are_options(self, runs: Sequence[Sequence[int]]) -> bool:
        marked = fmean(bool(_OPTION_MARK.match(self._sample.texts[at])) for run in runs for at in run)
        return self._free_fields(runs) >= _FEWEST_OPTIONS and marked >= _NEARLY_ALL

    @property
    def wraps(self) -> Wraps:
        """A line after a record's last key is a remark, unless it goes on with a sentence or a text there."""
        extra = [
            at
            for key, runs in self._runs.items()
            for run in runs
            if key != _LAST or self._fields[key] or self._sample.texts[run[0]][0].islower()
            for at in run[self._fields[key] :]
        ]
        last = [at for run in self._runs.get(_LAST, ()) for at in run[1:]] if self._fields.get(_LAST) == 1 else []
        if sum(self._sample.gaps[at] for at in last) > _SOMETIMES * self._count:
            return "all"
        beside = [at for at in (*extra, *self._wrapped) if not self._sample.gaps[at]]
        texts = self._sample.texts
        flush = [texts[at - 1] for at in beside if not texts[at][0].isspace()]
        if last or 2 * sum(len(text) >= _FULL_LINE or text.endswith((":", '"')) for text in flush) > len(flush):
            return "adjacent"
        return "indented" if len(flush) < len(beside) else "none"

    def patterns(self, taken: set[str]) -> list[str]:
        keyed = [_keyed_pattern(key, self._texts[_Slot(key)][:_TEXTS_COMPARED], taken) for key in self.keys]
        free = [slot for slot in self._order if 0 < slot.free <= self._fields[slot.key]]
        patterns = dict(zip(map(_Slot, self.keys), keyed, strict=True))
        for slot in free:
            texts = self._texts[slot][:_TEXTS_COMPARED]
            is_flush = bool(self._wrapped) and not any(text[0].isspace() for text in texts)
            patterns[slot] = r"(?!\s)" * is_flush + _free_pattern(texts, taken)
        return [patterns[slot] for slot in self._order if slot in patterns] + ([] if free else self._unknown_keys())

    def _unknown_keys(self) -> list[str]:
        """A pattern with no group for any other caption, so that one past the sample is not taken for a wrap."""
        captions = [(at, key.spelling) for at, key in self._keys.items() if key.spelling]
        spellings = Counter((self._sample.texts[at][: self._sample.indent(at)], own) for at, own in captions)
        if not spellings or self.wraps == "none":
            return []
        (indent, spelling), _ = spellings.most_common(1)[0]
        return [] if indent.strip() else [f"{indent}(?=\\S){spelling.pattern}"]


def has_columns(text: str) -> bool:
    """Whether a wide gap parts two values in the line, as in a table's row."""
    return _COLUMNS.search(text) is not None


def _true_keys(sample: Sample, keys: Sequence[Key | None], records: Sequence[range]) -> dict[int, Key]:
    """The lines whose key most records have, and those among them whose key is spelled and placed like theirs."""
    own = [
        {at: key for at in record if (key := keys[at]) and not _heads_a_group(sample, at, record)} for record in records
    ]
    again = Counter(key for record in own for key, count in Counter(record.values()).items() if count > 1)
    lines: dict[Key, list[int]] = defaultdict(list)
    counts: Counter[Key] = Counter()
    for record in own:
        for at, key in record.items():
            if not key.spelling and 2 * again[key] >= len(records):
                record[at] = key = _with_next_word(key, sample.texts[at])
            lines[key].append(at)
        counts.update(set(record.values()))
    usual = {key for key, count in counts.items() if key.spelling and count >= max(2, len(records) / 2)}
    is_captioned = 2 * sum(len(lines[key]) for key in usual) >= sum(map(len, records))
    are_comments = all(key.pattern.startswith("#") for key in usual)
    ends = {record[-1] for record in records if record}
    possible = set()
    for key, count in counts.most_common(_MOST_KEYS):
        texts = [sample.texts[at] for at in lines[key]]
        is_last_text = is_captioned and (are_comments or ends.issuperset(lines[key]))
        recurs = (count > 1 or texts[0].endswith(";")) and count > len(texts) / 2
        if key.spelling or (recurs and _are_printed(texts) and not is_last_text):
            possible.add(key)
            usual |= {key} if count >= _USUAL * len(records) else set()
    places = {place for key in usual for at in lines[key] for place in _places(sample, at, key)}
    found = {}
    for record in own:
        last = max((at for at, key in record.items() if key in usual), default=min(record, default=0) - 1)
        for at, key in record.items():
            is_in_block = at < last or (
                not sample.gaps[at] and (at == last + 1 or sample.indent(at - 1) > sample.indent(at))
            )
            is_alike = (
                is_in_block
                and (key.spelling or len(usual) >= (_FEWEST_KEYS if sample.indent(at) else _KEYS_OF_A_BLOCK))
                and key in possible
            )
            if key in usual or (is_alike and not places.isdisjoint(_places(sample, at, key))):
                found[at], last = key, max(at, last)
    return found


def _with_next_word(key: Key, text: str) -> Key:
    """A first word that a record has several times is told apart by the next."""
    word = re.match(rf"\s*{key.pattern}(\s+[^\W\d][\w-]*)", text)
    return Key(key.pattern + literal(word[1]) + r"(?![\w-])") if word else key


def _heads_a_group(sample: Sample, at: int, record: range) -> bool:
    """Whether the line stands alone between two records, and the records have no other blank line."""
    is_alone = at == record[-1] and at + 1 < len(sample.texts) and sample.gaps[at] and sample.gaps[at + 1]
    return is_alone and not any(sample.gaps[record.start : at])


def _places(sample: Sample, at: int, key: Key) -> list[tuple[object, ...]]:
    """Captions are in line at their starts, or else at their ends."""
    match = re.match(rf"\s*{key.pattern}", sample.texts[at])
    indent, mark = sample.indent(at), key.spelling and ":" in key.spelling.mark
    ends = [(mark or key.spelling, "end", match.end())] if match and indent > 1 else []
    return [(mark or key.spelling, "start", indent), *ends]


def _are_printed(texts: Sequence[str]) -> bool:
    """Whether lines with the same first word go on alike, or with a figure. Sentences do neither."""
    _, alike = Counter(tuple(text.split()[:2]) for text in texts).most_common(1)[0]
    figures = sum(any(map(str.isdigit, " ".join(text.split()[:3]))) for text in texts)
    settings = sum(text.endswith(";") or (text[0].isspace() and not text.endswith((".", ","))) for text in texts)
    return max(alike, figures, settings) >= _USUAL * len(texts)


def _keyed_pattern(key: Key, texts: Sequence[str], taken: set[str]) -> str:
    if key.spelling:
        return caption_pattern(key, texts, taken)
    stripped = [text.strip() for text in texts]
    if not any(map(WORD.search, stripped)):
        return rf"\s*{key.pattern}"
    parts = template_of(stripped)
    first = next(at for at, part in enumerate(parts) if part.is_field)
    if parts[first].kind is not Kind.ENCLOSED and not any(part.kind is Kind.WORDS for part in parts[first:]):
        parts[first:] = [Part(Kind.REST, ".*?", values=stripped), Part(Kind.MARKS, "[;,]", values=[";"])]
    pattern = pattern_of(parts, taken, anchored=first)
    return rf"\s*(?={key.pattern}){pattern}"


def caption_pattern(key: Key, texts: Sequence[str], taken: set[str]) -> str:
    """What follows a caption is one value, unless the lines have further captions."""
    start = rf"\s*{key.pattern}"
    if key.name == "END":
        return start
    rests = [re.sub(f"^{start}", "", text).strip() for text in texts]
    if key.spelling is OPTION:
        return start + _choices_pattern(key.name, rests, taken)
    inner = _inner_captions(rests) if key.spelling in (COLON, EQUALS) else []
    values = [
        own[: match.start()].rstrip(" ,;") if inner and (match := _INNER_CAPTION.search(own)) else own for own in rests
    ]
    enclosed = [own[0] for own in values if _ENCLOSED.fullmatch(own)]
    opener, closer = _QUOTES[max(enclosed, key=enclosed.count)] if 2 * len(enclosed) > len(values) else ("", "")
    first, *later = (
        rf"\s*{opener}(?P<{group_name(name, taken, spelled=True)}>.*?){closer}" for name in (key.name, *inner)
    )
    further = "".join(rf"(?:[\s,;|#]+{literal(name)}\s*[:=]{value})?" for name, value in zip(inner, later, strict=True))
    end = "[;,]?$" if closer or 2 * sum(own.endswith((",", ";")) for own in rests) > len(rests) else "$"
    return start + (first + further + end if further or end != "$" else first.replace(".*?", ".*"))


def _choices_pattern(letter: str, texts: Sequence[str], taken: set[str]) -> str:
    """A choice's text, and the next choices if most lines have them too."""
    own, following = rf"\s*(?P<{group_name(letter, taken, spelled=True)}>.*", chr(ord(letter) + 1)
    mark = rf"\s{OPTION.lead}[{following}{following.lower()}]{OPTION.mark}"
    if 2 * sum(bool(re.search(mark, text)) for text in texts) <= len(texts):
        return own + ")"
    return f"{own}?)(?:{mark}{_choices_pattern(following, texts, taken)})?$"


def _inner_captions(texts: Sequence[str]) -> list[str]:
    """The captions that most of a caption's values hold, each after a few words."""
    values: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        end = 0
        for match in _INNER_CAPTION.finditer(text):
            values[match[1] or match[2]].append(text[end : match.start()])
            end = match.end()
    return [
        name
        for name, own in values.items()
        if len(texts) >= len(own) >= max(2, len(texts) / 2)
        and 0 < median(len(value.split()) for value in own) <= _MOST_WORDS_BETWEEN_CAPTIONS
        and not any(any(unbalanced(value)) for value in own)
    ]


def _free_pattern(texts: Sequence[str], taken: set[str]) -> str:
    """A line of words stays whole, but for the mark of an option or a code before a colon."""
    if not any(map(WORD.search, texts)) and len(set(texts)) == 1:
        return rf"\s*{literal(texts[0].strip())}$"
    parts = [Part(Kind.REST, ".*", values=list(texts))]
    if fmean(bool(_OPTION_MARK.match(text)) for text in texts) >= _NEARLY_ALL:
        return _OPTION_MARK.pattern + pattern_of(parts, taken)
    grown = list(_up_to_a_colon(template_of([text.strip() for text in texts])))
    return r"\s*" + pattern_of([*grown, *parts], taken, anchored=0 if grown else None)


def _up_to_a_colon(parts: Sequence[Part]) -> Iterator[Part]:
    is_code = parts[0].kind is Kind.TOKEN and parts[0].share(_CODE) == 1
    yield from parts[:2] if is_code and parts[1].body == ":" else ()
