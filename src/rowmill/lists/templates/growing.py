"""A template is grown from the left, one part at a time, for as long as nearly all lines go on alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from rowmill.lazy import lazy_regex
from rowmill.lists.templates.parts import (
    DATES,
    LEVEL,
    LEVEL_MARK,
    NEARLY_ALL,
    PATH,
    STAMPS,
    STATED_LEVEL,
    ZONE,
    Kind,
    Part,
    literal,
)
from rowmill.lists.templates.stamps import words_before_stamp

_MOST_PARTS = 120
_USUAL = 0.8
_SOMETIMES = 0.1
_SPEAKERS = 0.6  # Of a chat's lines. The rest are its notices.
_MOST_PHRASE_WORDS = 4
_MOST_UNITS = 3
_ANCHORS_TRIED = 12
_CLOSERS = {"[": "]", "(": ")", "{": "}", "<": ">", '"': '"', "'": "'"}
_MARKS = lazy_regex(r"[^\w\s]++(?=\s|$)|[:,;|=#>@]+|[-=*]{3,}|[\])}{]|/(?=[A-Z]+$)|-(?=\[)|\(\)")
_WORD = lazy_regex(r"[^\W\d](?:[\w@%-]*\w)?(?=[\s=,;]|:(?!//)|\.?$|\. )")
_PLAIN_WORD = lazy_regex(r"[¿¡]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,!?]?")
_VALUE = lazy_regex(r"(?!.*\(\))\S*(?:\d|\w[./@\\]\w)\S*|-|/\S*|<[A-Z]+>")
_CAPITALS = lazy_regex(r"[A-Z]+")
_NUMBER = lazy_regex(r"[-+]?\d[\d.,]*")
_ONE_WORD = lazy_regex(r"\S+")
_NAME = lazy_regex(r"[^\sa-z\d]\S*(?: +[^\s\d]+)* +[^\sa-z]\S*|\+[\d ()-]+|\S+")  # With particles, or a phone number.
_LEVEL_AHEAD = lazy_regex(rf"(?:\S+\s+){{0,5}}?(?:\S*?[\[<:|/-])?{STATED_LEVEL}")
_SEPARATOR_AHEAD = lazy_regex(r"(?:\s+[^\s:|-]\S*){0,2}\s+(?:[-|:]|->|-->|::) ")
_ONE_VALUE = lazy_regex(r"\w+://|\W?\d{1,3}(?:,\d{3})+|\d+,\d+(?:\s|$)|\w\w:\w\w:|\d+(?:\.\d+){3}:\d|[A-Za-z]:[\\/]")
_COUNTED = lazy_regex(
    r"\d(?:[\d.,]*\d)?  ?((?!(?:was|has|and|for)\b)[a-z]{3,}|[mµn]?s|[kKMGT](?:i?B|Hz|[Bb][a-z]+)(?:/s\w*)?)"
    r"(?=[\s,;)\]}]|\.?$)(?! *[:=])"
)
_UNIT_IN_BRACKETS = lazy_regex(r"\([a-z]{1,4}\)")
_ANCHOR = lazy_regex(r" [-–—|@/>=]{1,3} |\s{2,}|\t|(?<=\S)[:;|] |\s[^\W\d][\w-]*(?=[\s:=])")
_DELIMITER = lazy_regex(r"[|;,](?=\S)")
_BEFORE_A_VALUE = r"(?:=|: [-+]?\d)"
_STATUS = r"[A-Z]{3,}:\s"
_NEXT_CAPTION = r"(?=\s{2,}\S|(?: - |[\s,;|]+)[^\W\d][\w-]*\s*[:=]|[;,]?$)"
_TRAILING = lazy_regex(r"\s+([\[(])[^\[\]()]*[\])]$")
_LAST_CODE = lazy_regex(r"\s\[([a-zA-Z-][^\s\[\]]*)\]$")
_LAST_MARKS = lazy_regex(r"\s*[:;,{]$")


def template_of(lines: Sequence[str]) -> list[Part]:
    """The parts that the lines share, and then one for the rest of each."""
    growth = _Growth(lines)
    parts = growth.grown()
    rests = [line[match.end() :] for line in lines if (match := _compiled(parts).match(line))]
    return [*parts, *_ending(rests or [""])]


def _compiled(parts: Sequence[Part]) -> re.Pattern[str]:
    return re.compile("".join(part.pattern(f"_{at}") for at, part in enumerate(parts)))


def _ending(rests: list[str]) -> list[Part]:
    """Free text, and the brackets or marks that end it in every line."""
    last: list[Part] = []
    while all(found := [_TRAILING.search(rest) for rest in rests]) and len({m[1] for m in found if m}) == 1:
        opener = found[0][1] if found[0] else ""
        values = [match[0].strip()[1:-1] for match in found if match]
        before, after = rf"\s+\{opener}", rf"\{_CLOSERS[opener]}"
        last.insert(0, Part(Kind.ENCLOSED, r"[^\[\]()]*", before, after, values=values))
        rests = [rest[: match.start()] for rest, match in zip(rests, found, strict=True) if match]
    codes = [match[1] for rest in rests if (match := _LAST_CODE.search(rest))]
    if not last and 2 * len(codes) > len(rests):
        last.append(Part(Kind.ENCLOSED, r"[a-zA-Z-][^\s\[\]]*", r"\s+\[", r"\]", values=codes))
    marks = {match[0] if (match := _LAST_MARKS.search(rest)) else "" for rest in rests}
    if len(marks) == 1 and (mark := marks.pop()):
        last.insert(0, Part(Kind.MARKS, literal(mark)))
    if not last:
        return [Part(Kind.REST, ".*", values=rests)]
    last[0].is_missed = True  # So that a line which ends otherwise keeps its text.
    return [Part(Kind.REST, ".*?", values=rests), *last]


class _Growth:
    """The parts so far, and what is left of each line that has kept to them."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.rests = list(lines)
        self.parts: list[Part] = []
        self.firm = 0  # How many of the parts stay, even if free text follows.

    def grown(self) -> list[Part]:
        while any(self.rests) and len(self.parts) < _MOST_PARTS and any(map(self._take, self._candidates())):
            pass
        has_message = self._is_entry and any(own.kind is Kind.PATH or own.share(LEVEL) == 1 for own in self._fields)
        return self.parts if self._is_spent and not has_message else self.parts[: self.firm]

    @property
    def _is_spent(self) -> bool:
        return self._share(r"$") >= NEARLY_ALL

    @property
    def _fields(self) -> list[Part]:
        return [part for part in self.parts if part.is_field]

    @property
    def _is_entry(self) -> bool:
        """Whether the lines are a log's or a compiler's, which end in a message."""
        fields = self._fields
        is_stamped = any(part.kind in (Kind.STAMP, Kind.PATH) for part in fields[:6])
        is_led = any(part.share(LEVEL if at else LEVEL_MARK) == 1 for at, part in enumerate(fields[:5]))
        return (is_stamped or is_led) and not any(part.kind is Kind.WORDS for part in self.parts[:3])

    @property
    def _is_before_level(self) -> bool:
        """Whatever stands before an entry's level is no part of its message."""
        is_passed = any(part.share(LEVEL_MARK) >= _USUAL for part in self._fields)
        return not is_passed and self._share(_LEVEL_AHEAD.pattern) >= NEARLY_ALL

    @property
    def _delimiter(self) -> str:
        if not self.parts or self.parts[-1].kind not in (Kind.STAMP, Kind.CELL):
            return ""
        mark = self._commonest(_DELIMITER)
        return mark if self.parts[-1].before in ("", literal(mark)) else ""

    @property
    def _is_after_caption(self) -> bool:
        last = [part for part in self.parts[-4:] if part.is_field or part.values[0].strip()][-2:]
        return [part.kind for part in last] == [Kind.WORDS, Kind.MARKS] and last[1].values[0][0] in ":="

    def _share(self, pattern: str) -> float:
        return sum(map(bool, map(re.compile(pattern).match, self.rests))) / len(self.rests)

    def _commonest(self, pattern: re.Pattern[str]) -> str:
        counts = Counter(match[0] for rest in self.rests if (match := pattern.match(rest)))
        return counts.most_common(1)[0][0] if counts else ""

    def _candidates(self) -> Iterator[Part]:
        yield from self._delimited()
        yield from self._position()
        if self._is_after_caption and self.parts[-1].values[0] == "=" and self._share(r" \w+="):
            yield Part(Kind.PHRASE, r"\S*")
        if spaced := self._share(r"\s"):
            yield Part(Kind.MARKS, r"\s+" if spaced == 1 else r"\s*")
        yield from self._enclosed()
        if self._is_at_message and self._share(":") < NEARLY_ALL:
            return
        if not any(part.kind is Kind.PATH for part in self.parts[-3:]):  # A line and a column look like a time.
            yield from self._stamp()
        yield from (Part(Kind.DATE, date) for date in DATES)
        yield Part(Kind.PATH, PATH)
        yield from self._level()
        if (marks := self._commonest(_MARKS)) and self._share(_MARKS.pattern) >= NEARLY_ALL:
            yield Part(Kind.MARKS, literal(marks) if len(marks) < 4 else f"[{re.escape(''.join(sorted({*marks})))}]+")
        if self._is_after_caption:
            yield Part(Kind.TOKEN, r"[-+]?\d\S*", after=r"(?= \(\w+\))")
            if self._share(rf"(?!\w+=)\S++(?<![;,|]){_NEXT_CAPTION}") == 1 and self._share(r"\S+\s") == 1:
                yield Part(Kind.PHRASE, r"\S+")
            yield Part(Kind.PHRASE, r"(?!\w+=)\S.*?", after=_NEXT_CAPTION)
        if self._is_entry:
            yield from self._before_a_status()
            yield from self._source()
        if (word := self._commonest(_WORD)) and not self._may_be_constant(word):
            yield Part(Kind.WORDS, literal(word), after=r"(?![\w-])")
        if not (self._is_entry or self._is_before_level or all(map(words_before_stamp, self.rests))):
            yield from self._phrase()
        yield from self._tokens()

    @property
    def _is_at_message(self) -> bool:
        fields = self._fields
        source = next((part for part in reversed(fields[-2:]) if part.kind is Kind.SOURCE), None)
        return (
            source is not None
            and source.share(LEVEL) < _USUAL
            and self._share(rf"(?:{LEVEL.pattern}:|(?=[A-Z]{{3}}){LEVEL.pattern}\s)") < NEARLY_ALL
        )

    def _may_be_constant(self, word: str) -> bool:
        """Whether a word that every line has is a value all the same, as a log's one host or level is."""
        if LEVEL.fullmatch(word) or any(map(str.isdigit, word)):
            return True
        is_caption = self._share(rf"{literal(word)} *{_BEFORE_A_VALUE if self._is_entry else '[:=]'}") >= NEARLY_ALL
        is_after_stamp = bool(self._fields) and self._fields[-1].kind is Kind.STAMP
        is_set_off = self._share(rf"{literal(word)}(?:\s+[-|:]\s|\s\s)") >= NEARLY_ALL
        if self._is_entry:
            return not is_caption and (is_after_stamp or is_set_off or self._is_before_level)
        return not is_caption and is_after_stamp and word.isupper()

    def _delimited(self) -> Iterator[Part]:
        """A mark that follows an entry's stamp with no space parts its fields, for as long as the lines have it."""
        if self._delimiter and self._share(literal(self._delimiter)) >= NEARLY_ALL:
            mark = literal(self._delimiter)
            yield Part(Kind.CELL, f"[^{mark}]*", mark, f"(?={mark})")
            yield Part(Kind.MARKS, mark)

    def _position(self) -> Iterator[Part]:
        """After a file, the number of a line, and in some lines or all that of a column."""
        kinds = [part.kind for part in self.parts[-2:]]
        if kinds[-1:] == [Kind.PATH]:
            yield Part(Kind.POSITION, r"\d+", r":? ?[(\[]?", r"(?![\w.-])")
        elif kinds == [Kind.PATH, Kind.POSITION]:
            yield (
                Part(Kind.POSITION, r"\d+", "[:,]", r"(?=[:)\]\s]|$)", is_optional=True)
                if self._share(r"[:,]\d")
                else Part(Kind.MARKS, r"[)\]]")
            )

    def _level(self) -> Iterator[Part]:
        """One that a colon or a slash ties to what stands beside it."""
        yield Part(Kind.TOKEN, f"{LEVEL.pattern}|[VDIWEF]", after="[:/](?=[^\\s\\\\/])")
        if not self.parts:
            yield Part(Kind.PHRASE, "[^/]+", after=f"(?=/{LEVEL.pattern}$)")

    def _stamp(self) -> Iterator[Part]:
        """In each spelling that the lines have, and with a zone only if one has."""
        matches = [next(filter(None, (re.match(stamp, rest) for stamp in STAMPS)), None) for rest in self.rests]
        spellings = {match.re.pattern for match in matches if match}
        body = "|".join(stamp for stamp in STAMPS if stamp in spellings)
        bare = body.replace(ZONE, "")
        if body:
            yield Part(Kind.STAMP, bare if all(re.fullmatch(bare, match[0]) for match in matches if match) else body)

    def _enclosed(self) -> Iterator[Part]:
        opener = self._commonest(re.compile(r"[\[({<\"']"))
        if not opener:
            return
        yield Part(Kind.STAMP, "|".join(STAMPS[-2:]), r"\[ *", r"\]")
        start, end = literal(opener), literal(_CLOSERS[opener])
        plain, nested = f"[^{end}]*", f"(?:[^{start}{end}]|{start}[^{end}]*{end})*"
        body = rf"(?:[^{end}\\]|\\.)*" if start == end else plain if not self._share(f".{plain}{start}") else nested
        body = plain if self._share(start + body + end) < self._share(start + plain + end) else body
        share, is_attached = self._share(start + body + end), bool(self.parts) and self.parts[-1].is_field
        if self._fields and self._fields[-1].share(_NUMBER) == 1 and (unit := self._commonest(_UNIT_IN_BRACKETS)):
            yield Part(Kind.MARKS, literal(unit))
        if share >= NEARLY_ALL:
            yield Part(Kind.ENCLOSED, body, start, end)
        elif opener == "<" and share >= _SPEAKERS and self._fields[-1:] and self._fields[-1].kind is Kind.STAMP:
            yield Part(Kind.ENCLOSED, body, start, end, is_optional=True)
        elif is_attached and self._share(rf"{start}\d+{end}") >= min(share, _SOMETIMES):
            yield Part(Kind.ENCLOSED, r"\d+", start, end, is_optional=True)
        elif self._fields and self._share(rf"(?:{start}{body}{end})?$") >= NEARLY_ALL and not self._is_entry:
            yield Part(Kind.ENCLOSED, body, start, end, is_optional=True)

    def _before_a_status(self) -> Iterator[Part]:
        """Words that only some lines have before a word in capitals and its colon, which all have."""
        if 0 < self._share(_STATUS) < NEARLY_ALL:
            yield Part(Kind.PHRASE, r"(?:\S+ ){0,3}?", after=f"(?={_STATUS})")

    def _source(self) -> Iterator[Part]:
        """A few words before a colon: one as a rule, or else someone's name."""
        part = Part(Kind.SOURCE, r"[^\s:\[]+(?: {1,2}[^\s:\[]+){0,5}")
        ending = r"(?=(?:\[\d+\])? *:(?:\s|$))"
        part.values = [match[0] for rest in self.rests if (match := re.match(part.body + ending, rest))]
        share, is_first = len(part.values) / len(self.rests), self._fields[-1].kind is Kind.STAMP
        has_level = any(LEVEL.fullmatch(value.split()[0]) for value in part.values if " " in value)
        is_caption = len(set(part.values)) == 1 and self._share(part.body + _BEFORE_A_VALUE) >= NEARLY_ALL
        if is_caption or part.share(_NUMBER) or has_level or part.share(_NAME if is_first else _ONE_WORD) < _USUAL:
            return
        if len(firsts := {value.split(" ")[0] for value in part.values}) == 1 and firsts <= {"From", "from"}:
            part.before = rf"{firsts.pop()}\s+"
        if share >= NEARLY_ALL:
            yield Part(
                Kind.SOURCE, part.body, part.before, after=ending if self._share(r"[^:]*?\[\d+\]:") else r" *:(?:\s+|$)"
            )
        elif share >= (_SPEAKERS if is_first else _USUAL) and not self._are_other_words(part.body + ending):
            yield Part(Kind.SOURCE, part.body, after=r"(?:\[\d+\])? *:(?:\s+|$)", is_optional=True)

    def _are_other_words(self, source: str) -> bool:
        """Whether the lines with no source have other words before it. Then those start messages, and are no host."""
        before = self._fields[-1]
        if before.kind is not Kind.TOKEN or len(before.values) != len(self.rests):
            return False
        pairs = [(word, bool(re.match(source, rest))) for word, rest in zip(before.values, self.rests, strict=True)]
        own, others = ({word for word, has in pairs if has is side} for side in (True, False))
        return bool(own and others) and own.isdisjoint(others)

    def _phrase(self) -> Iterator[Part]:
        """Words up to a separator or word that every line has, where there are not always as many."""
        model = min(self.rests, key=lambda rest: abs(len(rest) - median(map(len, self.rests))))
        for anchor in [match[0] for match in _ANCHOR.finditer(model)][:_ANCHORS_TRIED]:
            pattern = r"\s{2}|\t" if anchor.isspace() else literal(anchor) + r"\b" * anchor[-1].isalnum()
            ending = f"(?={pattern})"
            values = [match[0] for rest in self.rests if (match := re.match(rf"\S.*?{ending}", rest))]
            if len(values) >= NEARLY_ALL * len(self.rests):
                counts = [len(value.split()) for value in values]
                if max(counts) > 1 and (len(set(counts)) > 1 or _PLAIN_WORD.fullmatch(values[0].split()[0])):
                    yield from [Part(Kind.PHRASE, r"\S.*?", after=ending)] * (median(counts) <= _MOST_PHRASE_WORDS)
                return

    def _tokens(self) -> Iterator[Part]:
        tokens = [match[0] for rest in self.rests if (match := _ONE_WORD.match(rest))]
        if sum(map(bool, map(_ONE_VALUE.match, self.rests))) < _SOMETIMES * len(self.rests):
            for mark in dict.fromkeys(re.findall(r"[:,;|=(\[\]{]", tokens[0][1:]) if tokens else ()):
                if len({token.count(mark) for token in tokens}) == 1 or (mark in ":[" and self._is_entry):
                    yield Part(Kind.TOKEN, r"[^\s:,;|=(\[\]{]+", after=f"(?={literal(mark)})")
        units = {match[1] for rest in self.rests if (match := _COUNTED.match(rest))}
        if 0 < len(units) <= _MOST_UNITS and not self._is_entry and self._share(_COUNTED.pattern) >= NEARLY_ALL:
            yield Part(Kind.TOKEN, r"[\d.,]+  ?[\w/]+")
        yield Part(Kind.TOKEN, r"\S+?", after=r"(?=[:,;](?:\s|$))")
        yield Part(Kind.TOKEN, r"\S+")

    def _take(self, part: Part) -> bool:
        """Add the part, if nearly all lines have it next."""
        pattern = re.compile(part.pattern("value") if part.is_field else f"(?P<value>{part.body}){part.after}")
        matches = [match for rest in self.rests if (match := pattern.match(rest))]
        if len(matches) < NEARLY_ALL * len(self.rests) or not any(match.end() for match in matches):
            return False
        part.values, part.is_missed = [match["value"] or "" for match in matches], len(matches) < len(self.rests)
        is_firm = self._is_firm(part, [match.string[match.end() :] for match in matches])
        if not is_firm and self._is_past_the_fields(part):
            return False
        self.rests = [match.string[match.end() :] for match in matches]
        is_unbroken = self.firm == len(self.parts) or not self._is_entry
        self.parts += self._opened(part) or [part]
        if is_firm and (is_unbroken or (part.is_field and not self._has_words_since_firm)):
            self.firm = len(self.parts)
        return True

    @property
    def _has_words_since_firm(self) -> bool:
        return any(part.kind is Kind.WORDS for part in self.parts[self.firm :])

    def _is_firm(self, part: Part, rests: Sequence[str]) -> bool:
        """Whether it can be told from the first word of free text."""
        if part.kind is Kind.WORDS:
            return not self._is_entry or all(re.match(rf"{_BEFORE_A_VALUE}| {PATH}", rest) for rest in rests)
        if part.kind is Kind.MARKS:
            return self.firm == len(self.parts)
        if part.kind is not Kind.TOKEN or max(part.share(LEVEL), part.share(_CAPITALS)) >= NEARLY_ALL:
            return True
        if self.firm < len(self.parts) and self._is_entry and self._are_other_words(r"\S+\s*[-|:] "):
            return False
        is_set_off = sum(
            bool(re.match(r"[:|=\[\]]|\s+[-|:] |\s\s+\[|\(\)[:\]]| \d+ \d+ ", rest)) for rest in rests
        ) >= NEARLY_ALL * len(rests)
        ahead = Counter(len(match[0].split()) for rest in rests if (match := _SEPARATOR_AHEAD.match(rest)))
        is_set_off |= (self._is_entry and max(ahead.values(), default=0) == len(rests)) or self._is_before_level
        return is_set_off or (part.share(_VALUE) if self._is_entry else 1 - part.share(_PLAIN_WORD)) >= NEARLY_ALL

    def _is_past_the_fields(self, part: Part) -> bool:
        """A plain word may be a host or a user, but not after a level, nor after two others."""
        if part.kind is Kind.MARKS:
            return False
        if self._is_entry and any(one.share(LEVEL) >= _USUAL for one in self._fields[-4:]):
            return part.kind is not Kind.WORDS or self._fields[-1].kind is not Kind.PATH
        return part.is_field and sum(one.is_field for one in self.parts[self.firm :]) > 1

    def _opened(self, part: Part) -> list[Part]:
        """What stands in brackets as several parts, if marks or captions part all of it alike."""
        if part.kind is not Kind.ENCLOSED or part.is_optional:
            return []
        inner = _Growth(part.values)
        parts = inner.grown()
        is_one = len(inner._fields) == 1 and inner._fields[0].kind in (Kind.STAMP, Kind.DATE)
        is_parted = any(not one.is_field and one.values[0].strip() for one in parts) and part.before != '"'
        last = inner._fields[1:][-1:]  # Of several.
        is_parted = bool(inner._fields) and (
            is_parted or any(one.kind is Kind.POSITION or one.share(LEVEL) == 1 for one in last)
        )
        is_whole = len(inner.rests) == len(part.values) and len(parts) == len(inner.parts)
        if not is_whole or not (is_parted or (is_one and not any(inner.rests))):
            return []
        if any(inner.rests):
            parts.append(Part(Kind.PHRASE, ".*?", values=inner.rests))
        for one in parts:
            one.body = one.body.replace(r"\S+", rf"[^\s{part.after}]+").replace(".*?", f"[^{part.after}]*?")
            one.after = one.after.replace("$", f"(?={part.after})")
        opening = Part(Kind.MARKS, part.before, is_missed=part.is_missed, values=[part.before])
        return [opening, *parts, Part(Kind.MARKS, part.after, values=[part.after])]
