"""`Wrapper`: applying rules to a page, and saying when they no longer fit it."""

from collections import Counter
from collections.abc import Sequence

from rowmill.files import PathLike
from rowmill.page import Page
from rowmill.sources import as_page
from rowmill.table import Cell, NodeOrigin, Origin, Table
from rowmill.wrappers.predicates import Beside, Css, Then
from rowmill.wrappers.rules import CAPTIONED, Answer, Field, Rule
from rowmill.wrappers.spots import Spot

_CLASSES_KEPT = 12
_RECORDS_SAMPLED = 8
_FEW_RECORDS = 0.15  # For a field that most records had when it was learned.
_GUESSED = 0.5
_AS_GOOD = 0.02
_OWN_NAME = 0.8


class Wrapper:
    """Extracts the records of every page of one template. Make one with `learn`, `induce` or `load`."""

    def __init__(self, fields: Sequence[Field], records: Sequence[Rule] = (), classes: Sequence[str] = ()) -> None:
        self.fields = list(fields)
        self.records = list(records)  # The first that finds records is used. With none, a page is one record.
        self.classes = list(classes)  # Some of the template's, to tell a renaming from a missing value.
        self.name: str | None = None
        self.notes: list[str] = []

    def __repr__(self) -> str:
        return f"<Wrapper of {'many records' if self.records else 'one record'} a page: {', '.join(self.columns)}>"

    @property
    def columns(self) -> list[str]:
        return [field.name for field in self.fields]

    def extract(self, page: Page | PathLike) -> Table:
        """The page's records. The table's `notes` are the problems that `check` would name."""
        page = as_page(page)
        rows, problems = self._apply(page)
        cells = [[_cell(field, answer) for field, answer in zip(self.fields, row, strict=True)] for row in rows]
        scores = [1 - _GUESSED * sum(answer.guessed for answer in row) / len(row) for row in rows]
        broken = sum(any(repr(field.name) in problem for problem in problems) for field in self.fields)
        return Table(
            cells,
            self.columns,
            score=1 - broken / len(self.fields),
            row_scores=scores,
            origins=lambda: [list(map(_origin, row, values)) for row, values in zip(rows, cells, strict=True)],
            title=self.name,
            notes=problems,
        )

    def check(self, page: Page | PathLike) -> list[str]:
        """The problems that the wrapper has with a page, each naming its field. Empty when it fits."""
        return self._apply(as_page(page))[1]

    def save(self, path: PathLike) -> None:
        """Write the wrapper as readable, versioned JSON."""
        from rowmill.wrappers.file_format import save

        save(self, path)

    @classmethod
    def load(cls, path: PathLike) -> "Wrapper":
        """Read a saved wrapper. The file holds no code, and none is run."""
        from rowmill.wrappers.file_format import load

        return load(path)

    def selectors(self, language: str = "css") -> dict[str, str | None]:
        """For Scrapy, each field's "css" or "xpath" selector, or None where its rules have none.

        For many records a page, the key "" selects the records, and the fields' are relative to one.
        """
        from rowmill.wrappers.selectors import selectors

        return selectors(self, language)

    @staticmethod
    def classes_in(scopes: Sequence[Spot]) -> list[str]:
        """The commonest plain class names that all of some pages or records have."""
        found = [
            Counter(n for e in s.select("[class]") for n in (e.attributes["class"] or "").split())
            for s in scopes[:_RECORDS_SAMPLED]
        ]
        shared = (name for name, _ in found[0].most_common() if all(name in names for names in found))
        return [name for name in shared if name.replace("-", "_").isidentifier() and name[0] != "-"][:_CLASSES_KEPT]

    def _apply(self, page: Page) -> tuple[list[list[Answer]], list[str]]:
        whole = Spot.of_page(page)
        renamed = 2 * sum(page.dom.css_first(f".{name}") is not None for name in self.classes) < len(self.classes)
        if not self.records:
            rows = [[_answer_for_page(field, whole, renamed) for field in self.fields]]
            return rows, self._problems(page, rows)
        for rule in self.records:
            scopes = rule.find.find(whole)
            columns = [_answers_for_records(field, scopes, renamed) for field in self.fields]
            rows = [list(row) for row in zip(*columns, strict=True) if any(answer.spots for answer in row)]
            if rule.by_place and rule is not self.records[0]:
                # Any page has something in that place, so it takes most of the fields to believe in it.
                cells = [answer for row in rows for field, answer in zip(self.fields, row, strict=True) if field.always]
                rows = rows if sum(bool(answer.spots) for answer in cells) > 0.6 * len(cells) else []
                rows = [[Answer(answer.spots, answer.guessed or rule.weight < 0.2) for answer in row] for row in rows]
            if rows:
                return rows, self._problems(page, rows)
        return [], self._problems(page, [])

    def _problems(self, page: Page, rows: list[list[Answer]]) -> list[str]:
        problems = []
        for at, field in enumerate(self.fields):
            answers = [row[at] for row in rows if row[at].spots]
            texts = [answer.spots[0].text for answer in answers[:50]]
            odd = [text for text in texts if not field.fits(text) and not field.is_placeholder(text)]
            if not answers and (field.always or not any(answer.spots for row in rows for answer in row)):
                advice = f"; {page.shell_advice}" if not rows and page.is_shell else ""
                problems.append(f"field {field.name!r} is not found on {page.name}{advice}")
            elif field.always and len(answers) < _FEW_RECORDS * len(rows):
                problems.append(
                    f"field {field.name!r} is found in only {len(answers)} of {len(rows)} records on {page.name}"
                )
            elif any(answer.guessed for answer in answers):
                problems.append(
                    f"field {field.name!r} was found only by a weaker rule, as {page.name} has changed; learn it again"
                )
            elif 2 * len(odd) > len(answers[:50]) and "text" not in field.looks:
                problems.append(
                    f"field {field.name!r} looks wrong on {page.name}: {odd[0][:60]!r} is unlike its examples"
                )
        return problems


def _answer_for_page(field: Field, scope: Spot, renamed: bool) -> Answer:
    named = [rule for rule in field.rules if not rule.by_place]
    captioned = [rule for rule in named if rule.weight >= CAPTIONED]
    if captioned and not any(rule.spots(scope, field.many) for rule in captioned):
        return Answer(field.vote(scope, [rule for rule in named if _OWN_NAME <= rule.weight < CAPTIONED]), False)
    if spots := field.vote(scope, named if named and named[0] is field.rules[0] else field.rules):
        if not field.fits(spots[0].text) and not field.rules[0].spots(scope, False):
            return Answer([], False)
        return Answer(_with_more_links(field, scope, spots, captioned), False)
    spots = field.vote(scope, field.rules) if renamed or field.always or not named else []
    return Answer(spots if spots and field.fits(spots[0].text) else [], bool(named))


def _with_more_links(field: Field, scope: Spot, spots: list[Spot], captioned: Sequence[Rule]) -> list[Spot]:
    """Where the example had one link under its caption, another page may have several."""
    for find in (rule.find for rule in captioned if not field.many):
        if isinstance(find, Then) and isinstance(find.outer, Beside) and find.inner == Css("a"):
            links = [link for value in find.outer.find(scope)[:1] for link in find.inner.find(value) if link.shown]
            return links if links and links[0].text == spots[0].text else spots
    return spots


def _answers_for_records(field: Field, scopes: Sequence[Spot], renamed: bool) -> list[Answer]:
    """One rule answers for all of a page's records, so that a record with no value gets no neighbour's."""
    for rule in field.rules:
        if rule.by_place and not field.rules[0].by_place and not renamed:
            continue
        found = [rule.spots(scope, field.many) for scope in scopes]
        # A rule that tells the field from less than the best one did may now be finding its neighbour.
        guessed = rule is not field.rules[0] and (rule.by_place or rule.weight < field.rules[0].weight - _AS_GOOD)
        if any(found):
            return [
                Answer(spots if not guessed or (spots and field.fits(spots[0].text)) else [], guessed)
                for spots in found
            ]
    return [Answer([], False)] * len(scopes)


def _cell(field: Field, answer: Answer) -> Cell:
    texts = [text for spot in answer.spots if not field.is_placeholder(text := spot.text)]
    return None if not texts else texts if field.many or len(texts) > 1 else texts[0]


def _origin(answer: Answer, cell: Cell) -> Origin:
    origins = [NodeOrigin(spot.page.path_of(spot.element), spot.attribute) for spot in answer.spots]
    return None if cell is None else origins if isinstance(cell, list) else origins[0]
