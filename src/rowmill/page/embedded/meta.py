"""Meta tags, Open Graph's among them, as one item."""

from rowmill.page.document import Page
from rowmill.page.embedded.model import EmbeddedItem, value_of

# In order of trust. The other prefixes and names are settings for browsers, robots and apps.
_VOCABULARIES = (
    *("og", "product", "article", "book", "books", "music", "video", "profile", "place", "business"),
    *("citation", "dc", "dcterms", "", "twitter"),
)
_PLAIN_NAMES = frozenset({"author", "date", "description", "keywords", "title"})
_SETTINGS = frozenset({"card", "site", "image_width", "image_height", "image_type", "locale_alternate"})


def meta_items(page: Page) -> list[EmbeddedItem]:
    """Keys lose their vocabulary: "og:title" is "title", and "product:price:amount" is "price_amount"."""
    found: dict[str, EmbeddedItem] = {vocabulary: EmbeddedItem("meta") for vocabulary in _VOCABULARIES}
    for tag in page.dom.css("meta[content]"):
        attrs = tag.attributes
        name = (attrs.get("property") or attrs.get("name") or "").strip().lower().replace(":", "_").replace(".", "_")
        vocabulary, _, key = ("", "", name) if name in _PLAIN_NAMES else name.partition("_")
        if key and vocabulary in found and key not in _SETTINGS:
            found[vocabulary].add(key, value_of(page, tag, key, attrs["content"], "content"))
    if canonical := page.dom.css_first("link[rel=canonical][href]"):
        found[""].add("url", value_of(page, canonical, "url", canonical.attributes["href"], "href"))
    item = EmbeddedItem("meta", tuple(value.text for value in found["og"].at("type")[:1]))
    for part in found.values():
        for key in part.properties:
            item.properties.setdefault(key, list({value.text: value for value in part.at(key)}.values()))
    item.properties.pop("type", None)
    return [item] if item.properties else []
