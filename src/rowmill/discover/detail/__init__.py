"""One record from a page that is about one thing."""

from collections.abc import Sequence

from rowmill.finish.draft import Draft, DraftField
from rowmill.page import Page
from rowmill.table import NodeOrigin
from rowmill.text.excerpts import Excerpt

__all__ = ["detail_draft", "is_detail", "site_draft"]


def is_detail(page: Page, listings: Sequence[Draft], names: Sequence[str] = ()) -> bool:
    """Whether the page is about one thing, so that its `listings` are not what the user wants."""
    return not listings


def detail_draft(page: Page, names: Sequence[str] = ()) -> Draft:
    """The page's one record, ready for `finished`. With `names`, it has exactly those fields."""
    return site_draft([page], names)


def site_draft(pages: Sequence[Page], names: Sequence[str] = ()) -> Draft:
    """One record for each page of a site, ready for `finished`. With `names`, it has exactly those fields."""
    headings = [next((node for node in page.nodes if node.tag == "h1"), None) for page in pages]
    titles = [Excerpt.of(node.text, node) if node else None for node in headings]
    fields = [
        DraftField(titles if name in ("title", "name") else [None] * len(pages), name=name)
        for name in names or ["title"]
    ]
    return Draft(fields, 0.5, locate=lambda node, start, end: NodeOrigin(node.path))
