"""Tables made from `habits.txt`: real values in the arrangements that pages, people and programs use."""

import re
import string
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from babel.dates import format_date, format_skeleton
from faker import Faker

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.naming.vocabulary import vocabulary
from training.meaning.labelled import LabelledDraft, cells_of
from training.meaning.pools import Pools, RealColumn
from training.quick import IS_QUICK

LOCALES = {"en": "en_US", "de": "de_DE", "fr": "fr_FR", "es": "es_ES", "ru": "ru_RU", "ja": "ja_JP", "zh": "zh_CN",
           "pt": "pt_BR", "it": "it_IT", "nl": "nl_NL", "pl": "pl_PL"}  # fmt: skip
_KEPT_CHOICE = re.compile(r"<([^<>]*)>")
_FREE_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_VALUE = re.compile(r"\{([^{}]*)\}")
_ROLES = {"link": Role.LINK, "image": Role.IMAGE}
_TAGS = {"title": "h2 h3 a h4", "product": "h2 h3 a", "old price": "del s span strike", "date": "time span div",
         "summary": "p div", "text": "p div", "link": "a", "image": "img", "other": "a button",
         "user": "a strong"}  # fmt: skip
_CLASSES = {
    "product": ("name", "title", "product name"),
    "old price": ("price", "price", "old price", "was", "list price"),
}
_OWNERS = "product post item card entry result article listing c js".split()
_MONEY = "${} ${} ${} £{} €{} {}_€ {}_€ R$_{} {}_zł ¥{} {}_руб. CHF_{} {}_EUR {}円 {}_kr".split()


@cache
def _habits() -> tuple[dict[str, str], list[list[str]]]:
    lines = [line for line in Path(__file__).with_name("habits.txt").read_text("utf-8").splitlines() if line[0] != "#"]
    return dict(line[1:].split(" = ") for line in lines if line[0] == "$"), [
        line.split(" | ") for line in lines if line[0] != "$"
    ]


@cache
def _faked(kind: str, language: str) -> list[str]:
    faker = Faker(LOCALES[language])
    faker.seed_instance(0)
    return [getattr(faker, kind)() for _ in range(400)] if hasattr(faker, kind) else _faked(kind, "en")


@cache
def _spelled(day: date, style: str, language: str) -> str:
    return format_skeleton(style[1:], day, locale=language) if style[0] == "~" else format_date(day, style, language)


@cache
def _words_for(name: str) -> list[str]:
    names, _, by_word, _ = vocabulary()
    return [name] * 4 + [word for word, at in by_word.items() if names[at] == name and word.isascii()][-6:]


class HabitTable:
    """One table. Its language, currency and prices are shared by its columns."""

    def __init__(self, pools: Pools, rng: Random) -> None:
        self.pools, self.rng = pools, rng
        self.language = "en" if rng.random() < 0.65 else rng.choice(list(LOCALES))
        self.money = rng.choice(_MONEY).replace("_", " ")
        self.length = rng.randint(4, 10)
        self.prices = [10 ** rng.uniform(0.7, 3.2) for _ in range(self.length)]
        self.timetable_clock = rng.choice(("{:02}:{:02}", "{}:{:02}", "{}.{:02}", "{:02}.{:02}", "{:02}{:02}"))
        self.has_telling_classes = rng.random() < 0.7

    def labelled(self) -> LabelledDraft:
        rng, tables = self.rng, _habits()[1]
        weight, about, columns = rng.choices(tables, [int(table[0].rstrip("p")) for table in tables])[0]
        is_page, kept = weight.endswith("p") and rng.random() < 0.75, rng.uniform(0.2, 0.7)
        chosen = [column.lstrip("?") for column in columns.split("; ") if column[0] != "?" or rng.random() < kept]
        if weight.endswith("p") and len(chosen) > 2 and rng.random() < 0.4:
            at = rng.randrange(len(chosen) - 1)
            chosen[at : at + 2] = chosen[at + 1], chosen[at]
        pairs = [self._field(column, is_page) for column in chosen]
        title = " ".join(rng.sample(about.split(), min(2, len(about.split())))) if rng.random() < 0.5 else None
        context = [self._real("title").texts[0]] if is_page else []
        return LabelledDraft(
            Draft([field for field, _ in pairs], 1, title=title, context=context), [n for _, n in pairs]
        )

    def with_classes(self, table: LabelledDraft) -> LabelledDraft:
        pairs = zip(table.draft.fields, table.names, strict=True)
        fields = [replace(field, hints=self._hints(name)) for field, name in pairs]
        return table._replace(draft=replace(table.draft, fields=fields))

    def _field(self, column: str, is_page: bool) -> tuple[DraftField, str]:
        rng, repeats = self.rng, column[0] == "~"
        head, _, pattern = self._settled(column.lstrip("~")).partition("=")
        name, _, caption = head.partition("/")
        makers: dict[str, Callable[[int], str]] = {}

        def value(key: str, row: int) -> str:
            return (makers.get(key) or makers.setdefault(key, self._maker(key)))(row)

        texts = []
        for row in range(self.length):
            text = pattern or f"{{{name}}}"
            while _FREE_CHOICE.search(text):
                text = _FREE_CHOICE.sub(lambda choice: rng.choice(choice[1].split("¦")), text)
            text = _VALUE.sub(lambda key, row=row: value(key[1], row), text).strip()
            texts.append(texts[-1] if repeats and row % 3 else text)
        if name in ("old price", "discount", "note", "status") or rng.random() < 0.1:
            share = rng.uniform(0.2, 1.2)
            texts = [text if rng.random() < share or not at else "" for at, text in enumerate(texts)]
        role = Role.HEADING if repeats and rng.random() < 0.8 else _ROLES.get(name, Role.TEXT)
        role = Role.LINK if name == "url" and not is_page and rng.random() < 0.7 else role
        field = DraftField(cells_of(texts), role, caption=caption if caption and rng.random() < 0.8 else None)
        if name in ("author", "last poster") and rng.random() < 0.25:
            field.caption = rng.choice(("by", "by", "von", "par", "por", "de"))
        field.hints = self._hints(name) if is_page else ()
        return field, name

    def _settled(self, pattern: str) -> str:
        """With the defined patterns written out, and the choices made that a column keeps to."""
        defined = _habits()[0]
        while (longer := _VALUE.sub(lambda key: defined.get(key[1], key[0]), pattern)) != pattern:
            pattern = longer

        def choose(choice: re.Match[str]) -> str:
            inner = _FREE_CHOICE.sub(lambda free: free[0].replace("¦", "\0"), choice[1])
            return self.rng.choice(inner.split("¦"))

        while _KEPT_CHOICE.search(pattern):
            pattern = _KEPT_CHOICE.sub(choose, pattern)
        return pattern.replace("\0", "¦")

    def _hints(self, name: str) -> list[str]:
        rng = self.rng
        hints = [rng.choice(_TAGS.get(name, "span div a p td").split())]
        hints += [f".{word}" for word in rng.choices(self.pools.idle_classes, k=rng.randrange(3))]
        if self.has_telling_classes and rng.random() < 0.8:
            word = rng.choice(_CLASSES.get(name) or _words_for(name))
            own = f".{rng.choice(_OWNERS)}-{word}" if rng.random() < 0.5 else f".{word}"
            real = self._real(name).hints if (name, "en") in self.pools.columns and rng.random() < 0.4 else ()
            hints.insert(rng.randint(1, len(hints)), real[-1] if real else own)
        return [*hints, rng.choice(("div", "span", "li"))]

    def _real(self, name: str) -> RealColumn:
        own = self.pools.columns.get((name, self.language), ())
        english = self.pools.columns.get((name, "en"))
        if IS_QUICK and not english:  # A sample of the pages does not have every name.
            english = self.pools.columns["title", "en"]
        return self.rng.choice(own if len(own) > 5 else english)

    def _maker(self, key: str) -> Callable[[int], str]:
        rng = self.rng
        if limits := re.fullmatch(r"(\d+)-(\d+)", key):
            return lambda _: str(rng.randint(int(limits[1]), int(limits[2])))
        if re.fullmatch(r"[xA]\d+", key):
            marks = string.ascii_uppercase if key[0] == "A" else string.hexdigits[:16]
            return lambda _: "".join(rng.choices(marks, k=int(key[1:])))
        if key == "one_word":
            word = rng.choice(_faked(rng.choice(("word", "first_name")), "en")).lower()
            return lambda _: word
        if key.startswith("f."):
            return lambda _: rng.choice(_faked(key[2:], self.language))
        if key in ("date", "day", "iso", "weekday"):
            return self._dates(key)
        if key in ("price", "dearer", "small_price"):
            factor = {"price": 1, "dearer": 1.3, "small_price": 0.05}[key]
            marks = str.maketrans(",.", ",." if self.language == "en" else ".,")
            return lambda row: self.money.format(f"{self.prices[row] * factor + 1:,.2f}".translate(marks))
        size, step = rng.uniform(2, 6), rng.randint(3, 20)
        clock = rng.choice(("{0:02}:{2:02}", "{0:02}:{2:02}", "{1}:{2:02} {3}", "{1}:{2:02}{3}", "{0}.{2:02}"))
        hours = sorted(rng.choices(range(7, 23), k=self.length)) if step % 2 else rng.choices(range(24), k=self.length)
        generated: dict[str, Callable[[int], str]] = {
            "n": lambda row: str(row + 1),
            "rising": lambda row: str(1 + row * step + rng.randrange(step)),
            "count": lambda _: f"{10 ** (size - 1.5 * rng.random()):,.0f}",
            "hms": lambda row: f"{hours[row]:02}:{rng.randrange(60):02}:{rng.randrange(60):02}",
            "departure": lambda row: self.timetable_clock.format(*divmod(step * 60 + row * 7, 60)),
            "elapsed": lambda row: f"{row * 4}:{rng.randrange(60):02}",
            "elapsed_full": lambda row: f"{step:02}:{row * 5 + rng.randrange(5):02}",
            "clock": lambda row: clock.format(
                hours[row],
                hours[row] % 12 or 12,
                rng.randrange(0, 60, 15 if step % 2 else 1),
                "ap"[hours[row] > 11] + "m",
            ),
        }
        if key in generated:
            return generated[key]
        texts = self._real(key).texts
        return lambda row: texts[(row + (rng.randrange(9) if rng.random() < 0.2 else 0)) % len(texts)]

    def _dates(self, key: str) -> Callable[[int], str]:
        styles = {
            "date": ("short", "medium", "long", "full", "d MMMM y", "y-MM-dd", "dd.MM.y", "dd/MM/y"),
            "day": ("~MMMMd", "d MMMM", "~MMMd", "~MMMEd", "~Md"),
            "iso": ("y-MM-dd",),
            "weekday": ("EEEE", "EEE"),
        }
        style, first = self.rng.choice(styles[key]), date(self.rng.randint(2005, 2025), self.rng.randint(1, 12), 1)
        step = 1 if key == "weekday" else self.rng.choice((1, -1, -3, 7, -40))
        return lambda row: _spelled(first + timedelta(row * step), style, self.language)
