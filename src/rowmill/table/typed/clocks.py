"""Times of day and durations. "3:45" is either, so its column's name and other values decide."""

import re
from datetime import time, timedelta

from rowmill.lazy import lazy_regex
from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn

CLOCK = (
    r"(?P<half_before>午前|午後|上午|下午|오전|오후)?\s?(?P<hour>\d\d?)"
    r"(?:(?:[:h時时시]\s?|\.(?=\d\d\s?(?:[ap]\.?m|uhr|$)))(?P<minute>[0-5]\d|\d(?=[分분]))[分분]?"
    r"(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,6}))?)?|(?=\s?(?:[ap]\.?m|uhr)))"
    r"\s?(?:(?P<half>[ap])\.?\s?m\b\.?|(?P<word>uhr|uur|h)\b)?"
)
_CLOCK = lazy_regex(CLOCK, re.I)
_STOPWATCH = lazy_regex(r"(?:(\d{1,4}):(?=\d\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d{1,6})?)")
_SECONDS_IN = {
    **dict.fromkeys("h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur ч час часа часов "
                    "godz 時間 小时 시간".split(), 3600),
    **dict.fromkeys("m min mins mn minute minutes minuten minuto minutos minuti minut minuter мин минут минуты "
                    "минута 分 分钟 분".split(), 60),
    **dict.fromkeys("s sec secs second seconds sek sekunden secondes segundos secondi сек 秒 초".split(), 1),
}  # fmt: skip
_PART = lazy_regex(r"(\d{1,6}(?:[.,]\d\d?)?)\s?([^\W\d_]+)\.?(?:,?\s(?:and\s)?)?")
_ISO_PREFIX = lazy_regex(r"^P(?:0D)?T(?=\d)")
_DURATION_NAMES = frozenset(
    "duration length runtime running elapsed lap pace gap uptime cpu dauer länge durée duración duração durata".split()
)
_TIME_NAMES = frozenset(
    "time start starts end ends hour kick kickoff departure arrival opens closes at uhrzeit zeit heure hora ora".split()
)
_WORK_NAMES = frozenset("worked billed overtime arbeitszeit".split())
_HOUR_NAMES = _WORK_NAMES | frozenset("hours hrs hh stunden heures horas uren часы".split())
_MINUTE_NAMES = frozenset("minutes mins ss lap pace track song".split())
_PAIR_NAMES = frozenset("score result ratio verse odds aspect ergebnis reference".split())
_EARLIEST_USUAL_HOUR = 6  # A list of times before this, with no leading zero, is one of lengths.


def clock_of(match: re.Match[str]) -> time | None:
    """The time that a match of `CLOCK` states, if there is such a time."""
    hour = int(match["hour"])
    if half := match["half"] or match["half_before"]:
        is_late = half.lower() in ("p", "午後", "下午", "오후")
        if hour > (23 if is_late else 12):
            return None
        hour = hour % 12 + 12 * is_late
    micro = int((match["fraction"] or "").ljust(6, "0"))
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), micro) if hour < 24 else None


def read_clocks(column: TextColumn) -> Converted | None:
    if column.is_named(_PAIR_NAMES):
        return None
    if lengths := _spelled_durations(column):
        return Converted(lengths)
    watches = column.parsed(_STOPWATCH.fullmatch)
    clocks = column.parsed(_CLOCK.fullmatch)
    times = [clock_of(match) for match in clocks] if clocks else [None]
    if watches and (None in times or _are_lengths(column, watches)):
        return Converted(_lengths(column, watches))
    if not clocks or None in times:
        return None
    marked = any(match["half"] or match["word"] or match["half_before"] for match in clocks)
    if not marked and any("." in text[:3] for text in column.texts) and not column.is_named(_TIME_NAMES):
        return None
    if any(match["half"] for match in clocks) and any(not m["half"] and int(m["hour"]) <= 12 for m in clocks):
        raise AmbiguousError("only some of its times say AM or PM")
    if not marked and all("." in text[:3] for text in column.texts) and min(map(_hour, clocks)) < _EARLIEST_USUAL_HOUR:
        return None
    return Converted(times)


def _hour(match: re.Match[str]) -> int:
    return int(match["hour"])


def _are_lengths(column: TextColumn, watches: list[re.Match[str]]) -> bool:
    if column.is_named(_DURATION_NAMES | _MINUTE_NAMES | _WORK_NAMES):
        return True
    leads = [match[1] or match[2] for match in watches]
    if any(not match[1] and not match[3].isdecimal() for match in watches) or len({not m[1] for m in watches}) > 1:
        return True
    early = sum(len(lead) == 1 and int(lead) < _EARLIEST_USUAL_HOUR for lead in leads)
    return early > len(leads) / 2 or (len(leads) > 2 and set(leads) == {"00"})


def _lengths(column: TextColumn, watches: list[re.Match[str]]) -> list[timedelta]:
    """Two figures are hours and minutes, or minutes and seconds. The column's name or its other values must tell."""
    is_fine = any(match[1] or not match[3].isdecimal() for match in watches)
    in_hours = column.is_named(_HOUR_NAMES) and all(match[1] or match[3].isdecimal() for match in watches)
    if not (in_hours or is_fine or column.is_named(_MINUTE_NAMES)):
        raise AmbiguousError(f"{watches[0][0]} may be hours and minutes, or minutes and seconds")
    return [
        timedelta(hours=int(match[1] or 0), minutes=int(match[2]), seconds=float(match[3].replace(",", ".")))
        * (60 if in_hours and not match[1] else 1)
        for match in watches
    ]


def _spelled_durations(column: TextColumn) -> list[timedelta] | None:
    parsed = column.parsed(_parts)
    if not parsed:
        return None
    # Alone, "m" may be metres or millions, "s" a plural as in "1980s", and "分" points.
    if {unit for parts in parsed for _, unit in parts} in ({"m"}, {"s"}, {"分"}) and not column.is_named(
        _DURATION_NAMES - {"length", "länge"} | {"time"}
    ):
        return None
    return [timedelta(seconds=sum(size * _SECONDS_IN[unit] for size, unit in parts)) for parts in parsed]


def _parts(text: str) -> list[tuple[float, str]] | None:
    text = _ISO_PREFIX.sub("", text).lower()
    parts = [(float(size.replace(",", ".")), unit) for size, unit in _PART.findall(text)]
    return parts if parts and not _PART.sub("", text) and all(unit in _SECONDS_IN for _, unit in parts) else None
