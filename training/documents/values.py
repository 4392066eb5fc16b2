"""The values that documents hold and one-line lists do not: prose, headlines, buttons, questions."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random

from training.documents.pages import FlatPage
from training.splitter.drafts import FINER, Draft
from training.splitter.material import Material
from training.splitter.values import Maker, Values

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])")
_BADGES = "New|Sale|On Sale!|Best seller|In stock|Sold out|Free shipping|Top rated|Neu|Angebot|Promo|-20%|-35%|Featured"


@dataclass
class Wording:
    """One page's words, so that a document made of them keeps to one language."""

    paragraphs: list[str] = field(default_factory=list)
    headlines: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    buttons: list[str] = field(default_factory=list)


def wordings(pages: list[FlatPage]) -> list[Wording]:
    found = []
    for page in pages:
        kinds = defaultdict(list)
        for text, count in Counter(line.text.strip() for line in page.lines).items():
            words = len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) / 2
            if count > 3 and 0 < words < 5 and not re.search(r"\d", text):
                kinds["buttons"].append(text)
            elif "\t" not in text and words > 12 and text[-1] in ".!?。！？":
                kinds["paragraphs"].append(text)
            elif "\t" not in text and 4 < words < 18 and text[-1] not in ".。" and not text[0].islower():
                kinds["headlines"].append(text)
            elif words < 5 and len(text) > 2 and text[0].isalpha() and not re.search(r"[\d\t:]", text):
                kinds["labels"].append(text)
        if len(kinds["paragraphs"]) > 4 and len(kinds["labels"]) > 8:
            found.append(Wording(**kinds))
    return found


class DocumentValues(Values):
    def __init__(self, material: Material, written: list[Draft], rng: Random, language: str, pool: list[Wording]):
        super().__init__(material, written, rng, language, rng.randrange(8))
        self.pool, self.wording = pool, rng.choice(pool)
        self.few_values = rng.random() < 0.12  # As in a long register, where the same names come again and again.

    def word(self, role: str) -> str:
        if role == "button":
            own = self.wording.buttons or self.rng.choice(self.pool).buttons
            return self.rng.choice(own or self.wording.labels)
        return self.one(role) if role in ("word", "news") else super().word(role)

    def one(self, role: str) -> str:
        return self.maker(role)().replace(FINER, "")

    def _drawn(self, kind: str) -> Maker:
        """Without repeats, from this page and then from others."""
        waiting = list(getattr(self.wording, kind))
        self.rng.shuffle(waiting)

        def take() -> str:
            while not waiting:
                waiting.extend(getattr(self.rng.choice(self.pool), kind))
            return waiting.pop()

        return take

    def _make_label(self) -> Maker:
        return self._drawn("labels")

    def _make_news(self) -> Maker:
        return self._drawn("headlines")

    def _make_prose(self) -> Maker:
        paragraph, most = self._drawn("paragraphs"), self.rng.choice((1, 1, 2, 2, 3, 5))
        return lambda: " ".join(_SENTENCE_END.split(paragraph())[: self.rng.randint(1, most)]).strip()[:700]

    def _make_post(self) -> Maker:
        makers = [self.maker(role) for role in ("prose", "prose", "prose", "news", "label")]
        most = self.rng.choice((1, 2, 4, 8))
        return lambda: "\n".join(self.rng.choice(makers)() for _ in range(self.rng.randint(1, most)))

    def _make_verse(self) -> Maker:
        prose, most, capitals = self.maker("prose"), self.rng.choice((2, 2, 4, 6)), self.rng.random() < 0.5

        def verse() -> str:
            words, lines = prose().split(), []
            while words and len(lines) < self.rng.randint(1, most + 1):
                length = self.rng.randint(3, 9)
                line, words = " ".join(words[:length])[:60], words[length:]
                lines.append(line[0].upper() + line[1:] if capitals else line)
            return "\n".join(lines)

        return verse

    def _make_question(self) -> Maker:
        prose = self.maker(self.rng.choice(("news", "prose")))
        return lambda: prose()[:160].rstrip(".!?。") + self.rng.choice("?????:")

    def _make_option(self) -> Maker:
        makers = [self.maker(role) for role in ("label", "word", "small", "person", "city", "year", "news")]
        return lambda: self.rng.choice(makers)()

    def _make_term(self) -> Maker:
        label, case = self.maker(self.rng.choice(("label", "word"))), self.rng.choice((str.upper, str.upper, str.title))
        return lambda: case(label())

    def _make_grammar(self) -> Maker:
        return lambda: self.rng.choice(("n.", "n.", "v.", "adj.", "adv.", "v. t.", "m.", "f."))

    def _make_capital(self) -> Maker:
        return lambda: self.rng.choice("ABCD")

    def _make_dish(self) -> Maker:
        return self.maker(self.rng.choice(("label", "label", "title", "heading")))

    def _make_contents(self) -> Maker:
        food = self.maker("food")
        return lambda: ", ".join(food() for _ in range(self.rng.randint(1, 9)))

    def _make_goods(self) -> Maker:
        parts = [
            self.maker(role) for role in ("org", "label", "serial", "label", "quantity") if self.rng.random() < 0.7
        ]
        parts = parts or [self.maker("news")]
        return lambda: " ".join(part() for part in parts if part is parts[0] or self.rng.random() < 0.8)

    def _make_badge(self) -> Maker:
        badges = self.rng.sample(_BADGES.split("|") + self.wording.labels[:9], self.rng.randint(1, 3))
        return lambda: self.rng.choice(badges)

    def _make_age(self) -> Maker:
        form = self.rng.choice(("{} {} ago",) * 4 + ("vor {} {}", "il y a {} {}", "hace {} {}"))
        return lambda: form.format(self.rng.randint(2, 23), self.rng.choice(("hours", "days", "months", "years")))

    def _make_hash(self) -> Maker:
        length = self.rng.choice((7, 12, 40))
        return lambda: "".join(self.rng.choices("0123456789abcdef", k=length))

    def _make_version(self) -> Maker:
        major, parts = self.rng.randint(0, 9), self.rng.choice((1, 2, 2))
        return lambda: ".".join(map(str, [major, *self.rng.choices(range(14), k=parts)]))

    def _make_cue(self) -> Maker:
        times, mark = self._series(self.rng.randrange(900_000), tuple(range(900, 9_000, 37))), self.rng.choice(",,.")
        return lambda: f"00:{(at := times()) // 60_000 % 60:02}:{at // 1000 % 60:02}{mark}{at % 1000:03}"

    def _make_copy(self) -> Maker:
        return lambda: "\x02"
