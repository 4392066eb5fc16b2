"""Pages about one thing, with its facts known: from their publishers' labels, embedded data and infoboxes."""

import html
import re
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from rowmill.finish.naming.vocabulary import spelled
from rowmill.page import Page
from rowmill.page.embedded import main_item_in
from training.meaning.questions import KnownColumn

_TITLES = {"product": "name title product model", "recipe": "title name", None: "title headline name title"}
_LABELS = {"author": "author", "authors": "author", "byline": "author", "date": "date", "publish_date": "published",
           "publishing_date": "date", "topics": "tags", "ingredients": "ingredients",
           "instructions_list": "instructions",
           "yields": "servings", "total_time": "total time", "prep_time": "prep time", "cook_time": "cook time",
           "ratings": "rating", "ratings_count": "reviews", "description": "description", "category": "category",
           "cuisine": "cuisine", "price": "price", "sku": "sku", "brand": "brand", "gtin": "ean"}  # fmt: skip
_CONTACTS = {"tel": "phone", "fax": "fax", "street": "street", "city": "city", "zipcode": "postcode", "org": "company"}
_EMBEDDED = {("articleBody",): "text", ("articleSection",): "category", ("publisher", "name"): "publisher",
             ("dateModified",): "updated", ("offers", "price"): "price", ("brand", "name"): "brand", ("sku",): "sku",
             ("aggregateRating", "ratingValue"): "rating", ("aggregateRating", "reviewCount"): "reviews",
             ("author", "name"): "author", ("datePublished",): "date", ("telephone",): "phone", ("color",): "color",
             ("nutrition", "calories"): "calories", ("image", "url"): "image", ("image",): "image",
             ("description",): "description", ("offers", "priceCurrency"): "currency"}  # fmt: skip
_STATED = re.compile(r"<script[^>]*ld\+json.*?</script>|<meta [^>]*>| item(?:prop|scope|type)(?:=\"[^\"]*\")?", re.S)
_LONGEST_PAGE = 400_000
_WIKIPEDIA_START = 25_000


class DetailCase(NamedTuple):
    page: Page
    facts: list[KnownColumn]  # A fact's texts are its values, which make one cell.


def without_statements(source: str) -> str:
    return _STATED.sub("", source)


def of_web_page(stored: dict[str, Any], rng: Random) -> Iterator[DetailCase]:
    """Most lose their embedded data, which is where many of the labels came from."""
    labels = stored.get("fields") or {}
    if not labels or stored["kind"] in ("listing", "collection", "forum") or len(stored["html"]) > _LONGEST_PAGE:
        return
    page = Page(stored["html"], stored["url"])
    item = main_item_in(page, "json-ld") or main_item_in(page, "microdata")
    facts = {
        name: [value.text for value in values]
        for keys, name in _EMBEDDED.items()
        if item and (values := item.at(*keys))
    }
    facts |= {name: labels[key] for key, name in _LABELS.items() if key in labels}
    facts |= {name: labels[key][:1] for key, name in _CONTACTS.items() if len(set(labels.get(key, ()))) == 1}
    if {"street", "city", "postcode"} <= set(facts):
        facts["address"] = [*facts["street"], *facts["city"], *labels.get("state", ())[:1], *facts["postcode"]]
    if title := labels.get("title") or (item and item.name and [item.name]):
        facts[rng.choice(_TITLES.get(stored["kind"], _TITLES[None]).split())] = title
    if "published" in facts:
        facts.pop("date", None)
    if rng.random() < 0.6:
        page = Page(without_statements(stored["html"]), stored["url"])
    yield DetailCase(page, [KnownColumn(name, values) for name, values in facts.items()])


def of_wikipedia(stored: dict[str, Any], rng: Random) -> Iterator[DetailCase]:
    title = html.escape(stored["title"])
    page = Page(
        f"<title>{title} - Wikipedia</title><h1>{title}</h1>{stored['html'][:_WIKIPEDIA_START]}",
        stored["url"],
    )
    box = page.dom.css_first("table.infobox")
    top = box and page.node_of(box)
    rows = [
        node.children for node in (top.walk() if top else ()) if [child.tag for child in node.children] == ["th", "td"]
    ]
    facts = [
        KnownColumn(spelled(caption.text), [value.text])
        for caption, value in rows
        if value.text and spelled(caption.text)
    ]
    if len(facts) > 2:
        yield DetailCase(page, [KnownColumn(rng.choice(("name", "title")), [stored["title"]]), *facts])
