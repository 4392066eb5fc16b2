"""A saved wrapper gives back the table that it was saved from."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FAULTS
from support.pages import page

from rowmill import Page, RowmillError, read
from rowmill.discover.saving import wrapper_of_table
from rowmill.table import NodeOrigin, Table
from rowmill.wrappers import Wrapper
from rowmill.wrappers.file_format import dumps, loads

NAMES = "Oak stool,Elm bench,Ash bed,Yew bow,Fir shelf,Teak tray,Pine box,Birch bowl".split(",")
PARTS = {
    "badge": "<span class=badge>New</span>",
    "price": "<span class=price>£{n}.50</span>",
    "was": "<del><span class=price>£{n}9.00</span></del>",
    "maker": "<p><b>Maker:</b> Works {letter}</p>",
    "image": "<img src=/{n}.jpg>",
    "tags": "<ul class=tags><li>wood {letter}</li><li>size {n}</li></ul>",
    "note": "<p>Made in {n} days</p>",
}
LAYOUTS = [
    ("<ul>{}</ul>", "<li class=item><a href=/{n}>{name}</a>{parts}</li>"),
    ("<main>{}</main>", "<div>{parts}<div><h3><a href=/{n}>{name}</a></h3></div></div>"),
    ("<table><tr><th>group<th>name<th>more</tr>{}</table>", "<tr><td>G{letter}<td>{name}<td>{parts}</tr>"),
    ("<dl>{}</dl>", "<dt>{name}</dt><dd>{parts}</dd>"),
]


def given_back(source, table):
    wrapper = wrapper_of_table(source, table)
    found = Wrapper.of_stored(loads(dumps(wrapper.stored()), "w.json")).extract(Page.from_html(source.html, source.url))
    assert (found.columns, found.rows) == (table.columns, table.rows)
    return wrapper


@settings(max_examples=30)
@given(
    st.sampled_from(LAYOUTS),
    st.lists(st.sets(st.sampled_from(sorted(PARTS)), max_size=3), min_size=4, max_size=len(NAMES)),
    st.sets(st.sampled_from(sorted(PARTS)), min_size=1, max_size=3),
    st.booleans(),
)
def test_any_listing_is_given_back(layout, extras, usual, in_sections):
    records = []
    for n, (name, extra) in enumerate(zip(NAMES, extras, strict=False), 1):
        parts = "".join(markup for part, markup in PARTS.items() if part in usual | extra)
        records.append(layout[1].replace("{parts}", parts).format(n=n, name=name, letter="ABC"[n % 3]))
    groups = [records[:2], records[2:]] if in_sections else [records]
    source = page("".join(f"<h2>Room {at}</h2>{layout[0].format(''.join(own))}" for at, own in enumerate(groups)))
    given_back(source, read(source)[0])


@pytest.mark.parametrize("name", "badge sale sections sold-out two-links clipped captions papers area-1".split())
def test_the_known_pages_are_given_back_by_rules_alone(name):
    source = Page.load(FAULTS / f"{name}.html")
    assert given_back(source, read(source)[0]).notes == []


def test_a_column_called_group_is_kept_on_other_pages_too():
    def listed(names):
        return page("<table><tr><th>group<th>name" + "".join(f"<tr><td>{n[0]}{n[-1]}<td>{n}" for n in names))

    wrapper = given_back(listed(NAMES[:4]), read(listed(NAMES[:4]))[0])
    assert wrapper.extract(listed(NAMES[4:])).to_dicts()[0] == {"group": "Ff", "name": "Fir shelf"}


def test_cells_that_no_rule_gives_are_named_and_doubted_elsewhere():
    def listed(names):
        return page("<ul>" + "".join(f"<li><b>{name}</b> <i>{name.upper()}</i>" for name in names))

    origins = [[NodeOrigin(f"html > body > ul:nth-child(1) > li:nth-child({n})")] * 2 for n in range(1, 5)]
    table = Table([[name, name[::-1]] for name in NAMES[:4]], ["name", "mirror"], origins=origins)
    wrapper = given_back(listed(NAMES[:4]), table)
    assert "column 'mirror': no rule gives 4 of its 4 cells" in wrapper.notes[0]
    assert ["'mirror'" in problem for problem in wrapper.check(listed(NAMES[4:]))] == [True]
    with pytest.raises(RowmillError, match="no rule gives the column 'mirror'"):
        wrapper_of_table(listed(NAMES[:4]), table, exceptions=False)


def test_preformatted_text_is_refused_with_a_way_out():
    source = page("<pre>" + "".join(f"{name},{len(name)},x\n" for name in NAMES) + "</pre>")
    with pytest.raises(RowmillError, match="tabulate --save"):
        wrapper_of_table(source, read(source)[0])
