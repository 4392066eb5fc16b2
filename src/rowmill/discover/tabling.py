"""A page's tables as drafts, for `tabulate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rowmill.discover.addresses import Addresses, is_data
from rowmill.discover.assembly import Assembly, rows_of
from rowmill.discover.attributes import machine_forms, rating
from rowmill.discover.embedded import embedded_draft
from rowmill.discover.finding import Find, Preformatted, chance_of, finds, has_prose
from rowmill.discover.headings import headings_above
from rowmill.discover.junk import Verdict
from rowmill.discover.origins import address_cell, locate
from rowmill.discover.scoring import scores
from rowmill.discover.sites import rows_of_site, with_other_pages
from rowmill.discover.tidying import without_asides_in
from rowmill.documents import document_drafts
from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lazy import OnDemand
from rowmill.page import Page
from rowmill.page.embedded import EmbeddedList
from rowmill.records import Column, Region, analysis_of
from rowmill.records.asides import plain_text
from rowmill.records.labels import label_of
from rowmill.records.outline import TAG_BIT, mask_of, outline_of
from rowmill.records.shares import FEW, LINE, LOOK_BACK, MOST, SEVERAL, commonest
from rowmill.sources.lines import plain_document
from rowmill.table import NodeOrigin
from rowmill.text.shapes import shape_of

_NAMING_ATTRIBUTES = ("data-testid", "data-label", "data-test", "data-field")


def page_drafts(page: Page, *, doubtful: bool = False) -> Sequence[Draft]:
    """The page's tables, the main one first.

    A page that has only prose and menus is refused, unless `doubtful` asks for whatever repeats on it.
    """
    found = finds(page)
    if not found and page.is_shell:
        raise NoTableError(page.shell_advice)
    if not found or not (doubtful or _is_worth_offering(found[0], page)):
        kind = "reads as an article, and " if has_prose(page) else ""
        raise NoTableError(f"{page.name} {kind}holds no list, records or table{' but its menus' if found else ''}")
    return OnDemand(len(found), lambda at: _draft(page, found[at]))


def _is_worth_offering(find: Find, page: Page) -> bool:
    """Beside an article's prose, only its own lists and tables, or what is likely to be the page's table, are."""
    if isinstance(find, EmbeddedList):
        return find.declared or not has_prose(page)
    chance = chance_of(find)
    if isinstance(find, Preformatted):
        return chance >= FEW or not has_prose(page)
    first = find.records[0][0]
    is_aside = analysis_of(page).is_aside(first)
    if has_prose(page):
        return find.main > FEW or (chance > FEW and first.tag in ("tr", "li", "dt") and not is_aside)
    return chance > FEW or (not is_aside and (chance > FEW**2 or len(page.text) < LOOK_BACK * LINE))


def site_drafts(pages: Sequence[Page], table: int = 0) -> Draft:
    """One table of the first page, with the like records of the others under it, all aligned together."""
    find = finds(pages[0])[table]
    if isinstance(find, Region):
        return region_draft(Assembly(rows_of_site(find, pages[1:], True), finished=True), find, pages[0])
    return _draft(pages[0], with_other_pages(find, pages[1:]))


def _draft(page: Page, find: Find) -> Draft:
    if isinstance(find, Region):
        return region_draft(Assembly(rows_of(find), finished=True), find, page)
    if isinstance(find, Preformatted):
        return _of_text(find)
    return replace(embedded_draft(find), context=[page.title] if page.title else [])


def _of_text(find: Preformatted) -> Draft:
    try:
        draft = document_drafts(plain_document(find.text))[0]
    except NoTableError:
        return Draft([], 0)
    return replace(draft, locate=lambda *_: NodeOrigin(find.block.path))


def region_draft(assembly: Assembly, region: Region, page: Page) -> Draft:
    kept = _kept(assembly)
    fields = []
    own = [_field(column, spare=column not in kept) for column in assembly.columns if column.cells]
    for level in [*assembly.rows.headings, *assembly.rows.groups]:
        heading = without_asides_in(assembly.column_of(level))
        if heading.cells and not _fills_gaps(heading, own[0]):
            fields.append(_field(heading, Role.HEADING))
    fields += own
    if stars := rating(assembly.records):
        is_written = any(_has_rating(field) for field in fields if not field.spare)
        fields.append(_field(stars[0], spare=is_written or not stars[1]))
    fields += _addresses(assembly)
    seen = Counter[str]()
    for field in fields:
        seen[field.key] += 1
        field.key += f" {seen[field.key]}" * (seen[field.key] > 1)
    score, row_scores = scores(assembly, kept, chance_of(region))
    context = [*map(plain_text, headings_above(assembly.records[0][0])), *filter(None, [page.title])]
    return Draft(fields, score, row_scores, assembly.title, context, list(assembly.notes), locate)


def _fills_gaps(heading: Column, first: DraftField) -> bool:
    """A date that heads several items, where single items start with their own, goes into the same field."""
    if not first.texts or any(first.cells[row] for row in heading.cells) or heading.shape in ("words", "prose"):
        return False
    if heading.shape != commonest(map(shape_of, first.texts))[0]:
        return False
    first.cells = [cell or heading.cells.get(row) for row, cell in enumerate(first.cells)]
    return True


def _has_rating(field: DraftField) -> bool:
    return any("rating" in hint.lower() for hint in field.hints) and any("." in text for text in field.texts)


def _kept(assembly: Assembly) -> set[Column]:
    """The columns that are likelier data than junk. A grid's own column is data unless it is all one button."""
    verdicts = assembly.verdicts
    kept = {column for column, verdict in verdicts.items() if _is_data(column, verdict)}
    return kept or set(sorted(verdicts, key=lambda column: -verdicts[column].data)[:1]) or set(assembly.columns)


def _is_data(column: Column, verdict: Verdict) -> bool:
    cell = column.fills[column.rows[0]][0]
    if not column.is_cell:
        return verdict.data > MOST
    if not mask_of(cell) & (TAG_BIT["a"] | TAG_BIT["button"] | TAG_BIT["select"]):
        return True
    if column.is_constant and len(column.cells) > 2 and outline_of(cell).linked[cell.index] > MOST * len(cell.shown):
        return False
    return verdict.data > MOST or len(set(column.texts)) > max(2, MOST * len(column.texts))


def _field(column: Column, role: Role = Role.TEXT, *, spare: bool = False) -> DraftField:
    cells = [column.cells.get(row) for row in range(len(column.records))]
    own = column.own_elements(column.rows[len(column.rows) // 2]) if column.cells else []
    key = (
        column.header or column.caption or "".join(column.inferred) or " ".join(".".join(label_of(n)) for n in own[:2])
    )
    field = DraftField(
        cells, role, None, column.header, column.caption, list(_hints(column)), spare=spare, key=key or role
    )
    field.machine = () if spare else machine_forms(column)
    field.whole = column.whole and _field(column.whole, role, spare=True)
    return field


def _hints(column: Column) -> Iterator[str]:
    """What the markup says of a typical value, from the innermost element out."""
    yield from column.inferred
    row = column.rows[len(column.rows) // 2]
    own = column.own_elements(row)
    for node in column.around(row)[: len(own) + (len(own) < SEVERAL)]:
        if node not in own and node is column.records[row][0]:
            break
        yield node.tag
        yield from (f"@{name}" for name in (node.attrs.get("itemprop") or "").split())
        yield from (f".{name}" for name in (*node.classes, *map(node.attrs.get, _NAMING_ATTRIBUTES)) if name)


def _addresses(assembly: Assembly) -> Iterator[DraftField]:
    """The records' own link and image, and other links where they are data."""
    links, images = assembly.addresses
    rows = range(len(assembly.records))

    def field(found: Addresses, role: Role, is_wanted: bool, name: str | None) -> DraftField:
        cells = [address_cell(found.nodes[row], found.values[row]) if row in found.values else None for row in rows]
        node = next(iter(found.nodes.values()))
        hints = [node.tag, *(f".{one}" for one in node.classes)]
        return DraftField(cells, role, header=name, hints=hints, spare=not is_wanted, key=name or role)

    is_own = bool(links) and len(links[0].values) > FEW * len(rows) and not _is_incidental(links[0], assembly)
    for at, link in enumerate(links[: 2 * SEVERAL]):
        label = link.label or (link.on and (link.on.header or link.on.caption)) or _header_above(link, assembly)
        is_first = at == 0 and is_own
        is_named = label and not (
            is_first and not (link.label and any(one.label for one in links[1:] if is_data(one)) and is_data(link))
        )
        yield field(link, Role.LINK, is_first or is_data(link), f"{label} link" if is_named else None)
    for at, image in enumerate(images[:2]):
        yield field(image, Role.IMAGE, at == 0 and len(image.values) > FEW * len(rows), None)


def _is_incidental(link: Addresses, assembly: Assembly) -> bool:
    """Whether the links are only those that happen to be in prose, on the first of several tags, or shared by many records."""
    on = link.on
    if link.variety <= MOST * len(link.values) or (on is not None and on.repeated and not link.label):
        return True
    return on is not None and sum(len(node.shown) for node in link.nodes.values()) < FEW / 2 * sum(
        len(on.cells[row].text) for row in link.nodes if row in on.cells
    )


def _header_above(link: Addresses, assembly: Assembly) -> str | None:
    row, node = next(iter(link.nodes.items()))
    cells = assembly.rows.cells[row] if assembly.rows.cells else ()
    return next(
        (name for cell, name in zip(cells, assembly.rows.headers, strict=False) if cell and cell.contains(node)), None
    )
