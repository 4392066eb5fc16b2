"""Columns of values for each role: real ones from the material, and generated numbers, dates and names."""

import re
import string
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from babel.dates import format_date, format_skeleton

from training.splitter.drafts import FINER, Draft
from training.splitter.material import Material

Maker = Callable[[], str]

_LAST_SPACE = re.compile(r" (?=\S+$)")
# Where a role has no values of its own in a language, these stand in.
_NATIVE = {"title": "heading", "name": "heading", "category": "heading", "event": "heading", "note": "heading",
           "headline": "description", "product": "heading", "key": "heading", "team": "city", "place": "city",
           "venue": "org"}  # fmt: skip
_HEADLINES = (
    "{1}: {0}",
    "{1}: {0}",
    "{1}: “{0}”",
    "{0}, {1}",
    "{0} “{1}”",
    "{0} «{1}»",
    "{0} – {1}",
    "{0}? {1}",
    "{0} ({1})",
)
_OF_THE_WEB = ("heading", "headline", "sentence")
_ENGLISH = {"binomial": "name", "product": "name", "key": "heading", "value": "other", "ingredient": "food"}


@cache
def _vocabularies() -> dict[tuple[str, str], list[str]]:
    lines = Path(__file__).with_name("words.txt").read_text(encoding="utf-8").splitlines()[1:]
    entries = (line.split(": ", 1) for line in lines)
    return {(name[:2], name[3:]): values.split("|") for name, values in entries}


@cache
def _spelled(day: date, style: str, language: str) -> str:
    if style in ("short", "medium", "long", "full"):
        return format_date(day, style, locale=language)
    if style.startswith("~"):
        return format_skeleton(style[1:], day, locale=language)
    return format_date(day, style, locale=language)


class Values:
    """The values of one list. Each call of `maker` fixes a column's habits, and gives its values in turn."""

    def __init__(self, material: Material, written: list[Draft], rng: Random, language: str, fold: int) -> None:
        self.material, self.written, self.rng = material, written, rng
        self.language, self.fold = language, fold

    def maker(self, role: str) -> Maker:
        if generated := getattr(self, f"_make_{role}", None):
            return generated()
        return self._pooled(role)

    def word(self, role: str) -> str:
        """One entry of a small vocabulary, in the list's language if there is one."""
        words = _vocabularies()
        return self.rng.choice(words.get((self.language, role)) or words["en", role])

    def _pooled(self, role: str) -> Maker:
        rng, words = self.rng, _vocabularies()
        native = self.material.languages[self.language]
        if ("en", role) in words and not (role in native and rng.random() < 0.5):
            return lambda: self.word(role)
        real = self.material.columns.get((self.fold, role))
        if self.language != "en" and rng.random() < 0.85:
            if role == "title" and "headline" in native and rng.random() < 0.4:
                role = "headline"
            if pool := native.get(role) or native.get(_NATIVE.get(role, "")):
                return lambda: rng.choice(pool)
        elif role in native and (not real or rng.random() < (0.5 if role in _OF_THE_WEB else 0.1)):
            return lambda: rng.choice(native[role])
        if not real or rng.random() < 0.08:
            own = [d.column(d.roles.index(role)) for d in self.written if role in d.roles]
            real = [cells for cells in own if cells] or real
        if not real:
            if role in _ENGLISH:
                return self.maker(_ENGLISH[role])
            english = self.material.languages["en"]
            return lambda: rng.choice(english.get(role) or english["heading"])  # A few tables do not have every role.
        waiting: list[str] = []

        def take() -> str:
            if not waiting:
                cells = rng.choice(real)
                cells = list(dict.fromkeys(cells)) if rng.random() < 0.5 else cells
                waiting.extend(reversed(cells[rng.randrange(max(1, len(cells) - 8)) :]))
            return waiting.pop()

        return take

    def _series(self, start: int, steps: tuple[int, ...]) -> Callable[[], int]:
        state = [start]

        def step() -> int:
            state.append(state[-1] + self.rng.choice(steps))
            return state[-2]

        return step

    def _make_number(self) -> Maker:
        numbers = self._series(self.rng.choice((1, 1, 1, self.rng.randint(0, 120))), (1,) * 12 + (0, 2))
        digits = self.rng.choice((1, 1, 1, 1, 1, 2, 3))
        return lambda: str(numbers()).zfill(digits)

    def _make_ordinal(self) -> Maker:
        numbers = self._series(self.rng.choice((1, 1, self.rng.randint(1, 40))), (1,))
        return lambda: f"{(n := numbers())}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10 * (n // 10 != 1), 'th') }"

    def _make_letter(self) -> Maker:
        letters = self.rng.choice(
            (string.ascii_lowercase, string.ascii_uppercase, ["I", "II", "III", "IV", "V", "VI", "VII"])
        )
        places = self._series(0, (1,))
        return lambda: letters[places() % len(letters)]

    def _make_counted_item(self) -> Maker:
        word, number = self.word("counter"), self.maker(self.rng.choice(("number",) * 4 + ("letter",)))
        return lambda: f"{word} {number()}"

    def _make_small(self) -> Maker:
        most = self.rng.choice((5, 12, 30, 99))
        return lambda: str(self.rng.randint(1, most))

    def _make_count(self) -> Maker:
        rng = self.rng
        size, places = rng.uniform(0.7, 6), rng.choice((0, 0, 0, 0, 1, 2))
        marks = rng.choice((",.", ",.", "_.") if self.language == "en" else (".,", " ,", "_,", ",."))
        spelling = str.maketrans({",": marks[0].strip("_"), ".": marks[1]})
        return lambda: f"{10 ** (size - rng.random() * 1.3):,.{places}f}".translate(spelling)

    def _make_quantity(self) -> Maker:
        count, unit = self._make_count(), self.word("counted")
        space = "" if len(unit) < 3 and self.rng.random() < 0.3 else " "
        return lambda: f"{count()}{space}{FINER}{unit}"

    def _make_percent(self) -> Maker:
        places, sign = self.rng.choice((0, 1, 2)), self.rng.choice(("%", "%", " %"))
        return lambda: f"{self.rng.uniform(0, 100):.{places}f}{sign}"

    def _make_price(self) -> Maker:
        rng, count = self.rng, self._make_count()
        shape = rng.choice(("${}", "${}", "£{}", "€{}", "{} €", "{}€", "US${}", "${} million", "{} USD", "R$ {}",
                            "CHF {}", "{} kr", "{} zł", "¥{}", "Rs. {}", "€ {}", "${}/month"))  # fmt: skip
        point = "." if self.language == "en" else ","
        if rng.random() < 0.6:
            return lambda: shape.format(f"{rng.randint(1, 90)}{point}{rng.choice(('00', '50', '99', '95', '20'))}")
        return lambda: shape.format(count())

    def _years(self) -> Callable[[], int]:
        rng = self.rng
        start = rng.choice((rng.randint(1950, 2020), rng.randint(1990, 2022), rng.randint(1500, 1950)))
        steps = rng.choice(((1,), (0, 1, 1, 2, 3), (-1,), (0, -1, -2), (2, 4, 7), tuple(range(-15, 16))))
        return self._series(start, steps)

    def _make_year(self) -> Maker:
        years = self._years()
        return lambda: str(years())

    def _make_years(self) -> Maker:
        rng, years = self.rng, self._years()
        dash, longest = (rng.choice(("–", "–", "-", "-", " – ", " - ", "—", " to ")), rng.choice((1, 6, 20, 90)))
        short, odd = rng.random() < 0.25, rng.choice((0, 0.1, 0.3))

        def span() -> str:
            first = years()
            last = str(first + rng.randint(1, longest))[2 * short :]
            if rng.random() < odd:
                return rng.choice((f"{first}", f"{first}{dash}present", f"{first}{dash}".strip(), f"born {first}",
                                   f"c. {first}{dash}{last}", f"{first}{dash}{last}, {first + 12}"))  # fmt: skip
            return f"{first}{dash}{FINER}{last}"

        return span

    def _dated(self, styles: tuple[str, ...]) -> Maker:
        rng = self.rng
        style = rng.choice(styles)
        first = date(rng.choice((rng.randint(1900, 2025), rng.randint(2005, 2025))), rng.randint(1, 12), 1)
        days = self._series(0, rng.choice(((0, 1, 2, 3), (-1, -5, -9), (7,), (11, 40, 200), (-31,))))
        return lambda: _spelled(first + timedelta(days()), style, self.language)

    def _make_date(self) -> Maker:
        return self._dated(("short", "medium", "long", "long", "long", "full", "d MMMM y", "d MMMM y", "d MMM y",
                            "y-MM-dd", "dd.MM.y", "dd/MM/y", "~yMMMM", "~MMMMd", "d MMMM", "~MMMd"))  # fmt: skip

    def _make_timestamp(self) -> Maker:
        day, rng = self._make_date(), self.rng
        shape = rng.choice((" {:02}:{:02}", " {:02}:{:02}:{:02}", " {}:{:02} PM"))
        return lambda: day() + FINER + shape.format(rng.randint(1, 12), rng.randint(0, 59), rng.randint(0, 59))

    def _make_month(self) -> Maker:
        return self._dated(("~yMMMM", "~yMMMM", "~yMMM", "MM/y"))

    def _make_day(self) -> Maker:
        return self._dated(("~MMMMd", "d MMMM", "~MMMd", "~MMMEd", "~Md"))

    def _make_weekday(self) -> Maker:
        days, style = self._series(0, (1,)), self.rng.choice(("EEEE", "EEEE", "EEE"))
        return lambda: _spelled(date(2024, 1, 1) + timedelta(days() % 7), style, self.language).capitalize()

    def _make_time(self) -> Maker:
        rng = self.rng
        shape = rng.choice(("{0:02}:{2:02}", "{0}:{2:02}", "{1}:{2:02} {3}", "{1}:{2:02}{3}", "{0}.{2:02}"))
        halves = rng.choice((("am", "pm"), ("AM", "PM"), ("a.m.", "p.m.")))
        minutes = self._series(rng.randint(28, 70) * 15, (15, 30, 45, 60, 90))
        dash = rng.choice(("", "", "-", " - ", " – ", "–"))

        def clock() -> str:
            hour, minute = divmod(minutes() % 1440, 60)
            return shape.format(hour, (hour - 1) % 12 + 1, minute, halves[hour // 12])

        return lambda: f"{clock()}{dash}{FINER}{clock()}" if dash else clock()

    def _make_duration(self) -> Maker:
        rng = self.rng
        shape = rng.choice(("{0}:{1:02}",) * 4 + ("0{0}:{1:02}", "{0}:{1:02}.{2}", "{0}h {1}m", "{2} min"))
        return lambda: shape.format(rng.randint(1, 7), rng.randint(0, 59), rng.randint(10, 99))

    def _make_score(self) -> Maker:
        rng = self.rng
        dash, most, sets = (rng.choice(("–", "-", "-", ":", " - ")), rng.choice((4, 7, 45, 120)), rng.random() < 0.15)

        def one() -> str:
            return f"{rng.randint(0, most)}{dash}{rng.randint(0, most)}"

        return lambda: ", ".join(one() for _ in range(rng.randint(2, 3) if sets else 1))

    def _make_serial(self) -> Maker:
        rng = self.rng
        shape = rng.choice(("AAA", "AA", "A99", "AA-999", "PP 999", "PPP 9999", "PPP-99", "P9999", "9.9", "9.9.9",
                            "v9.9.99", "999", "99999", "999-9-999-99999-9", "AAAA-PP", "9A", "#9999"))  # fmt: skip
        shape = "".join(rng.choice(string.ascii_uppercase) if mark == "P" else mark for mark in shape)
        alphabets = {"A": string.ascii_uppercase, "9": string.digits}
        return lambda: "".join(rng.choice(alphabets.get(mark, mark)) for mark in shape)

    def _make_amount(self) -> Maker:
        amounts = "1|1|1|2|2|3|4|6|8|12|1/2|1/4|3/4|1 1/2|½|¼|2 ½|1-2|2 to 3|1.5|50|100|125|200|250|400|500"
        return lambda: self.rng.choice(amounts.split("|"))

    def _make_person(self) -> Maker:
        names = self._pooled("person")
        return lambda: _LAST_SPACE.sub(f" {FINER}", names())

    def _several(self, item: Maker, most: int) -> Maker:
        rng = self.rng
        comma = rng.choice((", ", ", ", ", ", ", ", "/", " / "))
        last = rng.choice((comma, comma, " and ", " & "))

        def joined() -> str:
            *items, final = (item().replace(FINER, "") for _ in range(rng.choice((1, *range(1, most + 1)))))
            return comma.join(items) + last + final if items else final

        return joined

    def _make_people(self) -> Maker:
        return self._several(self.maker(self.rng.choice(("person", "person", "family"))), self.rng.randint(2, 4))

    def _make_credits(self) -> Maker:
        return self._several(lambda: self.word("instruments"), 4)

    def _make_several(self) -> Maker:
        roles = ("category", "country", "city", "year", "job", "team", "word", "org", "title")
        return self._several(self.maker(self.rng.choice(roles)), 4)

    def _make_calling(self) -> Maker:
        callings, share = self._several(lambda: self.word("occupation"), 3), self.rng.random()
        return lambda: f"{self.word('nationality')} " * (self.rng.random() < share) + callings()

    def _make_initial(self) -> Maker:
        dot = self.rng.choice((".", ""))
        return lambda: self.rng.choice("ABCDEFGHJKLMNPRSTW") + dot

    def _make_authors(self) -> Maker:
        rng, given, family = self.rng, self._pooled("given"), self._pooled("family")
        people = self._pooled("person")
        first, rest, comma, last = rng.choice((
            ("{f}, {i}", "{f}, {i}", ", ", ", & "), ("{f}, {i}", "{f}, {i}", ", ", " and "),
            ("{f}, {i}", "{f}, {i}", "; ", "; "), ("{i} {f}", "{i} {f}", ", ", ", and "),
            ("{i} {f}", "{i} {f}", ", ", " and "), ("{g} {f}", "{g} {f}", ", ", ", and "),
            ("{f}, {g}", "{g} {f}", ", ", ", and "), ("{f} {b}", "{f} {b}", ", ", ", "),
            ("{f}, {i}", "{i} {f}", ", ", " & "), ("{u}, {g}", "{u}, {g}", ", ", " et "),
            ("{f} {i}", "{f} {i}", ", ", ", "),
        ))  # fmt: skip
        most, tight = rng.choice((1, 2, 3, 5)), rng.choice(("", " "))

        def name(shape: str) -> str:
            letters = rng.choices("ABCDEFGHJKLMNPRSTWY", k=rng.choice((1, 1, 2)))
            surname = family() if rng.random() < 0.4 else people().split()[-1]
            initials = tight.join(f"{letter}." for letter in letters)
            return shape.format(f=surname, u=surname.upper(), g=given(), i=initials, b="".join(letters))

        def authors() -> str:
            *names, final = (name(rest if at else first) for at in range(rng.randint(1, most)))
            return (comma.join(names) + last + final if names else final) + " et al." * (rng.random() < 0.05)

        return authors

    def _make_pages(self) -> Maker:
        rng, dash = self.rng, self.rng.choice(("-", "–", "–"))
        return lambda: f"{(first := int(10 ** rng.uniform(0.5, 3.4)))}{dash}{first + rng.randint(2, 30)}"

    def _make_address(self) -> Maker:
        rng, names = self.rng, self._pooled("family")

        def street() -> str:
            name = rng.choice((names(), names(), f"{names()} {rng.choice(('Park', 'Hill', 'Creek'))}",
                               f"{rng.randint(4, 99)}th", "Main"))  # fmt: skip
            compass = f"{self.word('compass')} " * (rng.random() < 0.35)
            return f"{int(10 ** rng.uniform(0.5, 4.3))} {FINER}{compass}{name} {self.word('road')}"

        return street

    def _make_headline(self) -> Maker:
        """Some headlines have a lead-in, a quotation or an aside. A mark that only some lines have parts nothing."""
        rng, plain, short = self.rng, self._pooled("headline"), self._pooled("heading")
        wide = self.language in ("zh", "ja")
        shapes = ("{1}：{0}", "{0}，{1}", "「{1}」{0}", "{0} {1}") if wide else _HEADLINES
        share = rng.choice((0, 0.2, 0.45))
        return lambda: rng.choice(shapes).format(plain(), short()) if rng.random() < share else plain()

    def _make_road(self) -> Maker:
        rng, streets = self.rng, self._make_address()

        def road() -> str:
            street, luck = streets().replace(FINER, ""), rng.random()
            if luck < 0.1:
                return f"{rng.choice(('PO Box', 'P.O. Box', 'Box'))} {rng.randint(1, 99999)}"
            return (
                f"{street} {self.word('compass')}"
                if luck < 0.2
                else street.rsplit(" ", 1)[0]
                if luck < 0.35
                else street
            )

        return road

    def _make_suite(self) -> Maker:
        rng = self.rng
        shapes = ("{w} {n}",) * 5 + ("{w} {l}", "{w} {s}{l}", "{w} {l}-{n}", "{s}{l}", "{s}th Floor", "{s}th Fl", "{n}")
        return lambda: rng.choice(shapes).format(
            w=self.word("room"), n=rng.randint(1, 2400), s=rng.randint(4, 30), l=rng.choice("ABCDEFGH")
        )

    def _make_dutchcode(self) -> Maker:
        rng, space = self.rng, self.rng.choice((" ", " ", ""))
        return lambda: f"{rng.randint(1000, 9999)}{space}{''.join(rng.choices('ABCDEGHJKLMNPRSTVWXZ', k=2))}"

    def _make_hour(self) -> Maker:
        times, word = self._make_time(), self.word("clock")
        return lambda: time if (time := times()).lower().rstrip(".").endswith("m") else f"{time} {word}"

    def _make_money(self) -> Maker:
        rng = self.rng
        spelling = str.maketrans(",.", ",." if self.language == "en" else ".,")
        return lambda: f"{10 ** rng.uniform(-0.3, 4):,.2f}".translate(spelling)

    def _make_dotted(self) -> Maker:
        titles = self.maker("title")
        return lambda: ".".join(re.findall(r"\w+", titles()))

    def _make_mode(self) -> Maker:
        return lambda: self.rng.choice(("drwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx", "-rwxr-x---", "-rw-------"))

    def _make_zip(self) -> Maker:
        rng = self.rng
        return lambda: f"{rng.randint(1000, 99999):05}" + f"-{rng.randint(0, 9999):04}" * (rng.random() < 0.12)
