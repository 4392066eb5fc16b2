"""Reads what an element is from its tag, role and classes."""

import re
from enum import IntFlag, auto
from functools import lru_cache

from rowmill.lazy import lazy_regex
from rowmill.page import Node

NAMES_REMEMBERED = 16_384  # Class attributes: more than a large page has, and little memory.


class Sense(IntFlag):
    """One thing that markup can say of an element."""

    EDGE = auto()  # By its tag or role, it is at the edge of the page.
    MENU = auto()
    SIDE = auto()
    NOTES = auto()
    MAIN = auto()
    ARTICLE = auto()
    LISTING = auto()
    TALK = auto()
    ADVERT = auto()
    CONTROL = auto()
    ACTION = auto()
    POPUP = auto()
    FOLDED = auto()  # A style sheet may hide it.
    UNSEEN = auto()  # It is for screen readers, or is a mark beside the text.
    TITLE = auto()
    FACT = auto()
    LABEL = auto()
    AVATAR = auto()
    QUOTE = auto()
    SIGNATURE = auto()
    VALUES = auto()  # It holds like values.
    STRUCK = auto()
    FORMER = auto()
    CURRENT = auto()


_TAGS = {
    Sense.EDGE: "nav footer header aside menu dialog",
    Sense.MAIN: "main",
    Sense.ARTICLE: "article",
    Sense.CONTROL: "button select option label summary textarea",
    Sense.TITLE: "h1 h2 h3 h4 h5 h6",
    Sense.FACT: "time address",
    Sense.QUOTE: "blockquote pre code",
    Sense.STRUCK: "del s strike",
    Sense.CURRENT: "ins",
}
_ROLES = {
    Sense.EDGE: "navigation contentinfo banner complementary menu menubar dialog tablist",
    Sense.MAIN: "main",
    Sense.CONTROL: "button menuitem tab checkbox option",
    Sense.POPUP: "menu dialog tooltip listbox",
}
_WORDS = {
    Sense.MENU: "nav navbar navbox navigation navi menu megamenu submenu mainmenu breadcrumb breadcrumbs filter filters"
    " facet facets pagination pager paging toc tabs catlinks",
    Sense.SIDE: "footer sidebar side widget cookie cookies related recommended recommendations similar carousel slider"
    " swiper popular trending faq infobox blogroll",
    Sense.NOTES: "reflist references refbegin footnotes",
    Sense.MAIN: "main maincontent",
    Sense.ARTICLE: "article entry story prose",
    Sense.LISTING: "result results product products listing listings topic topics thread threads post posts event"
    " events job jobs card cards teaser news search wikitable meeting meetings",
    Sense.TALK: "comment comments commentlist reply replies review reviews answer answers message",
    Sense.ADVERT: "ad ads advert advertisement adsense banner promo sponsored",
    Sense.CONTROL: "btn button buttons cta toggle checkbox",
    Sense.ACTION: "action actions share sharing social cart basket wishlist compare quickview quick more readmore tools"
    " controls toolbar report follow favorite favourite bookmark login permalink pagination pages pagenav swatch"
    " swatches",
    Sense.POPUP: "modal popup popover dropdown tooltip flyout overlay hover",
    Sense.FOLDED: "print hidden hide none invisible mobile responsive collapse collapsed",
    Sense.TITLE: "title headline heading subject name",
    Sense.FACT: "price stock availability available date time author brand sku badge status location address rating"
    " category username user description summary excerpt count views vendor company size discount rank"
    " city state locality region postal zip street beds baths",
    Sense.LABEL: "label key caption term prefix lbl",
    Sense.AVATAR: "avatar initial initials icon",
    Sense.QUOTE: "quote quoted bbcode code codebox spoiler",
    Sense.SIGNATURE: "signature signaturecontainer sig edited lastedit lastedited postedit moderatorbar",
    Sense.VALUES: "tags tag categories cats features feature bullets bullet highlights keywords topics genres authors"
    " badge badges labels flag flags selling",
    Sense.STRUCK: "strike strikethrough striked through crossed struck",
    Sense.FORMER: "old oldprice was regular compare list listprice rrp msrp original before previous retail",
    Sense.CURRENT: "sale saleprice special now new current final discounted offer actual",
}
_UNSEEN = lazy_regex(
    r"sr-?(?:only|text)|a11y-?hid|accessibility-?(?:text|only)|screen-?reader|visually-?hidden|hidden-?visually|show-for-sr|element-invisible|off-?screen|assistive"
    r"|(?:thread|topic)[-_]?pages|multipage"
    r"|material-(?:icons|symbols)|mw-editsection|(?:^|\s)(?:reference|noprint|sortkey|headerlink)(?:\s|$)",
    re.I,
)
_WORD = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+")
# A name such as "has-sidebar" or "category-news" tells of what is beside or in the element.
_OF_ANOTHER = lazy_regex(r"(?<![a-z])(?:with|has|no|tag|category|product_cat|product_tag)[-_]\S+|\S+:\S+|overflow-\S+")


def _by_word(table: dict[Sense, str]) -> dict[str, int]:
    senses: dict[str, int] = {}
    for sense, words in table.items():
        for word in words.split():
            senses[word] = senses.get(word, 0) | sense.value
    return senses


_OF_TAG, _OF_ROLE, _OF_WORD = map(_by_word, (_TAGS, _ROLES, _WORDS))


@lru_cache(maxsize=NAMES_REMEMBERED)
def senses_of_names(names: str) -> int:
    """The senses of a class attribute or an id. They are a plain `int`, which is much quicker than a flag."""
    senses = Sense.UNSEEN.value if _UNSEEN.search(names) else 0
    for word in _WORD.findall(_OF_ANOTHER.sub("", names)):
        senses |= _OF_WORD.get(word.lower(), 0)
    return senses


def senses_of(node: Node) -> int:
    """The senses of one element."""
    senses = _OF_TAG.get(node.tag, 0)
    if attrs := node.attrs:
        if names := attrs.get("class"):
            senses |= senses_of_names(names)
        if name := attrs.get("id") or attrs.get("data-testid") or attrs.get("itemprop"):
            senses |= senses_of_names(name) & ~Sense.UNSEEN.value
        if role := attrs.get("role"):
            senses |= _OF_ROLE.get(role, 0)
        if "line-through" in (attrs.get("style") or ""):
            senses |= Sense.STRUCK.value
    return senses


def has(senses: int, *wanted: Sense) -> bool:
    """Whether any of the wanted senses is among them."""
    return bool(senses) and any(senses & sense._value_ for sense in wanted)
