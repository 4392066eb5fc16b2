"""Which embedded item a page is about."""

from rowmill.page.document import Page
from rowmill.page.embedded.lists import lists_in
from rowmill.page.embedded.model import EmbeddedItem, Syntax
from rowmill.page.embedded.reading import SYNTAXES, all_items, top_items
from rowmill.text.tokens import letters

# What describes the site or the page's frame, whatever the page is about.
_FRAME = frozenset(
    (
        "BreadcrumbList CollectionPage ImageObject ItemList ItemPage ListItem OfferCatalog ProfilePage SearchAction "
        "SearchResultsPage SiteNavigationElement WebPage WebSite WPFooter WPHeader WPSideBar"
    ).split()
)
# A site names its owner and authors on every page, so these are the subject only where the heading names them.
_PUBLISHERS = frozenset({"Corporation", "NewsMediaOrganization", "OnlineStore", "Organization", "Person"})
# An article is often only the frame of a recipe, a product or an event of the same name.
_ARTICLES = frozenset({"Article", "BlogPosting", "NewsArticle"})
_HEADINGS_READ = 3


def main_items(page: Page) -> list[EmbeddedItem]:
    """What the page is about, as each syntax has it: JSON-LD, microdata, state, and last the meta tags.

    That is never the site, its owner or one of a list of like items, unless the page's heading names it.
    """
    return [item for syntax in SYNTAXES if (item := main_item_in(page, syntax))]


def main_item_in(page: Page, syntax: Syntax) -> EmbeddedItem | None:
    """What the page is about, as one syntax has it."""
    return page.derived((main_item_in, syntax), lambda: _choose(page, syntax))


def _choose(page: Page, syntax: Syntax) -> EmbeddedItem | None:
    top, everything = top_items(page, syntax), all_items(page, syntax)
    if syntax == "meta" or not top:
        return next(iter(top), None)
    headings = _headings(page)
    named = {item for item in everything if letters(item.name or "") in headings}
    listed = {item for found in lists_in(page, syntax) for item in found.items}
    stated = {part for item in everything if not _FRAME.isdisjoint(item.types) for part in item.children("mainEntity")}
    # Microdata nests as the markup does, so a page's subject often lies inside its frame.
    framed = {part for item in top if _FRAME.issuperset(item.types) for part in item.children("about")}
    outer = set() if syntax == "state" else {*top, *framed}
    candidates = [
        item
        for item in everything
        if not (item.types and _FRAME.issuperset(item.types))
        and (
            item in named
            or (item not in listed and (item in stated or (item in outer and not _PUBLISHERS.issuperset(item.types))))
        )
    ]

    def claim(item: EmbeddedItem) -> tuple[int, ...]:
        is_article = not _ARTICLES.isdisjoint(item.types)
        is_outer = item in stated or item in outer
        return item in named, item in stated, is_outer, item not in listed, not is_article, len(item.properties)

    return max(candidates, key=claim, default=None)


def _headings(page: Page) -> set[str]:
    """The letters of what the page calls itself. A title's first part counts, since the site's name follows it."""
    shown = [heading.text() for heading in page.dom.css("h1")[:_HEADINGS_READ]]
    titles = [page.title or "", *(item.name or "" for item in top_items(page, "meta"))]
    parts = [title.rpartition(mark)[0] for title in titles for mark in (" | ", " - ", " – ", " — ")]
    return set(map(letters, [*shown, *titles, *parts])) - {""}
