"""A record's title stays whole, and gives the record its link."""

import pytest
from support.pages import page

from rowmill import read, tabulate

THINGS = [
    ("al", "lanterns of old harbours", "Brass ones last longest by the sea."),
    ("bartholomew-the-younger", "maps", "Nobody folds them back the same way."),
    ("cy", "ropes and their knots", "Hemp swells when it gets wet."),
    ("dorothea-of-the-north", "oars", "Ash bends a little before breaking."),
    ("ed", "bells for foggy mornings", "They carry for miles over water."),
    ("fitzwilliam-and-sons", "nets", "Mending takes most of the winter."),
]


def listing(template):
    items = (template.format(*thing, n=n, count=n * 37 + 5) for n, thing in enumerate(THINGS))
    return page("<main>" + "".join(f"<div class=item>{item}</div>" for item in items) + "</main>")


def columns(table):
    return [list(cells) for cells in zip(*table.rows, strict=True)]


@pytest.mark.parametrize("term", ["<b>Ship</b>", "<mark>Ship</mark>", "<span class=highlight>Ship</span>"])
@pytest.mark.parametrize("title", ["TERM {1}", "{1} TERM", "{0} TERM {1}"])
def test_a_highlighted_term_stays_in_its_title(term, title):
    found = listing(f"<h2><a href=/{{n}}>{title.replace('TERM', term)}</a></h2><p>{{2}}</p>")
    expected = [title.replace("TERM", "Ship").format(*thing) for thing in THINGS]
    assert expected in columns(read(found)[0])
    assert expected in columns(tabulate(found))


def test_a_bold_caption_outside_the_title_still_names_its_column():
    table = read(listing("<h2><a href=/{n}>{1}</a></h2><p><b>Maker</b> {0}</p>"))[0]
    assert columns(table)[table.columns.index("Maker")] == [thing[0] for thing in THINGS]


@pytest.mark.parametrize(
    "title",
    [
        "<h3><a href=/{n}><span class=owner>{0} / </span>{1}</a></h3>",
        "<a href=/{n}><h3>{1}</h3><div class=by>{0}</div></a>",
    ],
)
def test_a_link_over_two_fields_is_the_records_own_whichever_is_longer(title):
    table = tabulate(listing(title + "<p>{2}</p><a class=fans href=/{n}/fans>{count}</a>"))
    assert [f"https://shop.example/{n}" for n in range(len(THINGS))] in columns(table)


@pytest.mark.parametrize("captions", [("Author", "Authors"), ("Country", "Countries"), ("Autor", "Autoren")])
def test_a_caption_and_its_plural_are_one_column(captions):
    html = "".join(
        f"<div class=item><h2><a href=/{n}>{title}</a></h2><p><b>{captions[n % 2]}:</b> {maker}</p></div>"
        for n, (maker, title, _) in enumerate(THINGS)
    )
    assert [thing[0] for thing in THINGS] in columns(read(page(html))[0])
