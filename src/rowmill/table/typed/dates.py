"""Dates, with or without a time. A column has one order of day, month and year, and one language."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.table.typed.calendars import LANGUAGES, Calendar, calendar_of
from rowmill.table.typed.clocks import CLOCK, clock_of
from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn

_TIME = lazy_regex(
    rf"(?:(?<=\d)T|(?<![\d:./])){CLOCK}"
    r"(?:\s?(?:(?:UTC|GMT)?(?P<offset>[-+](?:0\d|1[0-4]):?[0-5]\d)(?!\d)|(?-i:(?P<zone>Z|UTC|MSK|[A-Z]{1,3}T))\b))?",
    re.I,
)
_TRAILING_OFFSET = lazy_regex(r"\s([-+](?:0\d|1[0-4])[0-5]\d)$")
_TOKEN = lazy_regex(r"\d+|[^\W\d_]+")
_ONLY_DATE_MARKS = lazy_regex(r"[\w\s.,/()\[\]@|·•'’–-]+")
_IN_FIGURES = lazy_regex(r"\d+\s?([./-])\s?\d+\s?\1\s?\d+")
_BRACKETED_WEEKDAY = lazy_regex(r"\([月火水木金土日]\)|星期.|[月火水木金土日]曜日")
_FILLERS = frozenset(
    "st nd rd th of at on the de del às as a à las le er um am den om kl o v в г года р r alle ore il feira º "
    "年 月 日 년 월 일".split()
)
_LONGEST = 60
_THIS_CENTURY, _LAST_CENTURY = range(40), range(69, 100)  # Between them, "55" is as likely a birth as a due date.
_LONGEST_SPAN = 50  # Two-digit years that lie further apart may have been put in the wrong centuries.
_PAST_NAMES = frozenset(
    "birth born dob birthday birthdate died death founded built established geboren geburtsdatum geburtstag naissance "
    "nacimiento nascimento nascita geboortedatum рождения".split()
)


class _Written(NamedTuple):
    numbers: list[str]
    words: list[str]
    mark: str | None
    clock: time | None
    zone: str | None


def read_dates(column: TextColumn) -> Converted | None:
    written = column.parsed(_written)
    if not written:
        return None
    readings: dict[str, list[date]] = {}
    for calendar in _calendars(written):
        for order in ("dmy", "mdy", "ymd"):
            days = [_day(item, calendar, order) for item in written]
            if all(days):
                readings.setdefault(order, [day for day in days if day])
                if readings[order] != days:
                    raise AmbiguousError("its months have other meanings in other languages")
    if not readings:
        return None
    days_read = _one_reading(column, written, readings)
    if not any(item.clock is not None for item in written):
        return Converted(days_read)
    moments = [datetime.combine(day, item.clock or time()) for day, item in zip(days_read, written, strict=True)]
    return _zoned(moments, [item.zone for item in written])


def _written(text: str) -> _Written | None:
    if len(text) > _LONGEST:
        return None
    clock = zone = None
    if match := _TIME.search(text := _BRACKETED_WEEKDAY.sub(" ", text)):
        if (clock := clock_of(match)) is None:
            return None
        text, zone = f"{text[: match.start()]} {text[match.end() :]}".strip(), match["offset"] or match["zone"]
        if not zone and (offset := _TRAILING_OFFSET.search(text)):
            text, zone = text[: offset.start()], offset[1]
    tokens = _TOKEN.findall(text.lower())
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal() and token not in _FILLERS]
    figures = _IN_FIGURES.search(text)
    if len(numbers) == 3 and not (figures or "年" in text or "년" in text):
        return None
    if len(numbers) not in (2, 3) or not 3 <= len(numbers) + len(words) <= 4 or not _ONLY_DATE_MARKS.fullmatch(text):
        return None
    return _Written(numbers, words, figures[1] if figures else "-" if "-" in text else None, clock, zone)


def _calendars(written: Sequence[_Written]) -> Iterator[Calendar]:
    """Those that know every word of the column. English is taken at once, since the others take time to load."""
    words = {word for item in written for word in item.words}
    if not words:
        yield Calendar({}, frozenset())
        return
    for language in LANGUAGES:
        calendar = calendar_of(language)
        if all(word in calendar.months or word in calendar.weekdays for word in words):
            yield calendar
            if language == "en":
                return


def _day(item: _Written, calendar: Calendar, order: str) -> date | None:
    numbers, weekdays = item.numbers, item.words
    year_first = len(numbers[0]) == 4 or (order == "ymd" and len(numbers[-1]) < 4)
    if len(numbers) == 2:
        # The last, since the Spanish "mar" is first Tuesday and then March.
        at = max((at for at, word in enumerate(item.words) if word in calendar.months), default=None)
        if at is None or (max(map(len, numbers)) < 4 and item.mark != "-"):
            return None
        year, day = numbers if year_first else numbers[::-1]
        month, weekdays = str(calendar.months[item.words[at]]), item.words[:at] + item.words[at + 1 :]
    elif year_first:
        year, month, day = numbers
    elif order == "mdy" and item.mark != ".":
        month, day, year = numbers
    else:
        day, month, year = numbers
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 2 or not calendar.weekdays.issuperset(weekdays):
        return None
    if len(year) == 2 and item.mark == "." and (order == "ymd" or len(day + month) < 4):
        return None  # "1.2.10" is a version.
    century = 0 if len(year) == 4 else 2000 if int(year) in _THIS_CENTURY else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def _one_reading(column: TextColumn, written: Sequence[_Written], readings: dict[str, list[date]]) -> list[date]:
    if len(readings) > 1 and "ymd" in readings:
        # With two digits for each, the year is seldom first, and then it changes no more than the day.
        years = {order: len({day.year for day in days}) for order, days in readings.items()}
        if years["ymd"] > min(years.values()):
            del readings["ymd"]
    (first_order, first), *others = readings.items()
    for order, other in others:
        for text, one, another in zip(column.texts, first, other, strict=True):
            if one != another:
                which = "year" if "ymd" in (first_order, order) else "month"
                raise AmbiguousError(f"{text} may have its day or its {which} first")
    short = {text: day.year for text, item, day in zip(column.texts, written, first, strict=True) if _is_short(item)}
    span = max(short.values()) - min(short.values()) if short else 0
    may_be_earlier = span > _LONGEST_SPAN or column.is_named(_PAST_NAMES)
    for text, year in short.items():
        if year % 100 not in _LAST_CENTURY and (year < 2000 or may_be_earlier):
            raise AmbiguousError(f"{text} may be of either century")
    return first


def _is_short(item: _Written) -> bool:
    """Whether the year has only two digits."""
    return max(map(len, item.numbers)) < 4


def _zoned(moments: list[datetime], zones: list[str | None]) -> Converted:
    """Offsets go into the values. A zone's letters may mean several offsets, so they are kept as its unit."""
    offsets = [_offset(zone) for zone in zones]
    if None in offsets:
        return Converted(moments, zones if any(zones) else ())
    shared = offsets[0] if len(set(offsets)) == 1 else UTC
    try:
        pairs = zip(moments, offsets, strict=True)
        return Converted([moment.replace(tzinfo=offset).astimezone(shared) for moment, offset in pairs])
    except OverflowError:
        return Converted(moments, zones)


def _offset(zone: str | None) -> timezone | None:
    if zone in ("Z", "UTC", "GMT"):
        return UTC
    if not zone or zone[0] not in "+-":
        return None
    return timezone(int(f"{zone[0]}1") * timedelta(hours=int(zone[1:3]), minutes=int(zone[-2:])))
