import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import MORE_TOOLS, TOOLS, card, page, shop

from rowmill import find_lists, read

TREES = [
    ["Oak", "Slow and broad."],
    ["Elm", "Rare since the blight."],
    ["Ash", "Good for handles."],
    ["Yew", "Very old."],
]
NAMES = [tool[0] for tool in TOOLS]


def first(html):
    return read(page(html))[0]


def each(template, rows=TREES):
    return "".join(template.format(*row) for row in rows)


def test_cards_beat_the_menu_and_align_with_blanks():
    table = first(shop())
    assert table.columns == ["title", "Maker", "old_price", "price", "link", "image"]
    assert table.rows[1] == [
        "Hand drill",
        "Okafor",
        None,
        "$32.50",
        "https://shop.example/hand-drill",
        "https://shop.example/hand-drill.jpg",
    ]
    assert table.title == "Tools"


def test_an_origin_selects_its_element():
    source = page(shop())
    origins = read(source)[0].origins[1]
    assert source.dom.css_first(origins[3].path).text() == "$32.50"
    assert (origins[2], origins[5].attribute) == (None, "data-src")


def test_reordered_and_repeated_fields():
    html = """<div class=r><h2>Soup</h2><p class=time>25 min</p><p class=by>Ann</p><ul><li>vegan<li>quick</ul></div>
    <div class=r><h2>Pie</h2><p class=by>Bo</p><p class=time>70 min</p><ul><li>oven</ul></div>
    <div class=r><h2>Stew</h2><p class=time>55 min</p><p class=by>Cy</p><ul><li>cheap<li>warm<li>slow</ul></div>"""
    assert [set(row) for row in first(html).rows[:2]] == [
        {"Soup", "25 min", "Ann", "vegan, quick"},
        {"Pie", "70 min", "Bo", "oven"},
    ]
    assert len(first(html).columns) == 4


@pytest.mark.parametrize(
    "html",
    [
        f"<dl>{each('<dt>{}<dd>{}')}</dl>",
        f"<h1>Trees</h1>{each('<h3>{}</h3><p>{}</p>')}",
        f"<div>{each('<b>{}</b><br>{}<br><br>')}</div>",
        f"<div>{each('<b>{}</b><br>{}<hr>')}</div>",
        f"<table>{each('<tr class=a><td><b>{}</b><tr class=b><td><i>{}</i>')}</table>",
    ],
)
def test_records_with_no_element_around_them(html):
    assert first(html).rows == TREES


def test_a_list_broken_by_grid_rows_and_adverts_is_one():
    cards = [card(*tool) for tool in TOOLS + MORE_TOOLS]
    rows = (
        f"<div class=row>{cards[at]}{cards[at + 1]}</div><aside class=ad>Sale now on</aside>" for at in range(0, 8, 2)
    )
    assert [row[0] for row in first("".join(rows)).rows] == [tool[0] for tool in TOOLS + MORE_TOOLS]


def test_headings_that_break_a_list_become_a_column():
    html = "<h2>Cheap</h2>" + "".join(card(*t) for t in TOOLS) + "<h2>Dear</h2>" + "".join(card(*t) for t in MORE_TOOLS)
    assert [row["heading"] for row in first(html).to_dicts()] == ["Cheap"] * 5 + ["Dear"] * 3


def test_nested_lists_carry_their_groups():
    html = "<ul><li>Fruit<ul><li>Apple<li>Pear</ul><li>Roots<ul><li>Beet<li>Carrot<li>Turnip</ul></ul>"
    assert first(html).rows[1:3] == [["Pear", "Fruit"], ["Beet", "Roots"]]


def test_a_table_with_spans_and_a_header_of_two_rows():
    table = first("""<table><caption>Ferries</caption><tr><th rowspan=2>Pier<th colspan=2>Out<tr><th>Leaves<th>Fare
    <tr><td rowspan=2>North<td>06:10<td>4,50<tr><td>07:00<td><span hidden>0</span>5,00</table>""")
    assert (table.title, table.columns) == ("Ferries", ["Pier", "Out Leaves", "Out Fare"])
    assert table.rows == [["North", "06:10", "4,50"], ["North", "07:00", "5,00"]]


def test_plain_items_go_through_split_and_an_odd_one_stays():
    items = [
        "<a href=/a>Paris, Texas</a> (1984)",
        "<a href=/b>Alien</a> (1979)",
        "Untitled",
        "<a href=/c>Ran</a> (1985)",
    ]
    assert [row[:2] for row in first("<ul><li>" + "<li>".join(items)).rows] == [
        ["Paris, Texas", "1984"],
        ["Alien", "1979"],
        ["Untitled", None],
        ["Ran", "1985"],
    ]


def test_a_preformatted_block():
    table = first("<pre>Tree   Height\noak        12\nelm       130\nash         9</pre>")
    assert (table.columns, table.rows[1]) == (["Tree", "Height"], ["elm", "130"])


def test_json_ld_is_a_table_of_its_own():
    items = [{"@type": "ListItem", "item": {"name": name, "offers": {"price": 1.10}}} for name in ("Oak", "Elm")]
    script = json.dumps({"@graph": [{"@type": "ItemList", "itemListElement": items}]})
    assert read(page(shop(after=f"<script type='application/ld+json'>{script}</script>")))[1].to_dicts()[0] == {
        "name": "Oak",
        "offers_price": "1.1",
    }


def test_a_later_table_pickles_before_it_is_first_used():
    assert pickle.loads(pickle.dumps(read(page(shop()))[1])).rows[0][0] == "Home"


def test_a_page_with_no_list_has_no_tables():
    assert read(page("<h1>Hello</h1><p>Nothing repeats here.")) == []


def test_the_command_chooses_among_tables(run, here):
    (here / "p.html").write_text(shop())
    assert "also found: --table 2, 6 rows" in run("read p.html").stderr
    assert run("read p.html --table 2").stdout == run("read p.html --match JOBS").stdout != run("read p.html").stdout
    assert "there is no table 9" in run("read p.html --table 9").stderr
    run("read p.html --all -o t.csv")
    assert sorted(path.name for path in here.glob("*.csv")) == ["t-1.csv", "t-2.csv"]


@pytest.mark.parametrize(
    ("seeds", "start"),
    [(["hand drill", "Coping saw"], "Claw hammer"), (["$3.00", "$77.10", "$5.25"], "$14.00"), (["Help"], "Home")],
)
def test_seeds_rank_the_lists_whether_or_not_they_are_on_the_page(seeds, start):
    assert find_lists(page(shop()), seeds=seeds)[0].items[0] == start


def test_a_hotlist_has_links_and_a_wrapper_for_other_pages():
    found = find_lists(page(shop()))[0]
    assert (found.items, found.links[0]) == (NAMES, "https://shop.example/claw-hammer")
    assert found.wrapper.extract(page(shop(MORE_TOOLS))).rows[0] == ["Bench vice", "https://shop.example/bench-vice"]


TAGS = "<ul> </ul> <li> <div> </div> <table> <tr> <td> <th> </table> <dt> <dd> <br> <hr> <h2> </h2> <p> <pre>".split()
SOUP = st.lists(
    st.sampled_from(
        [*TAGS, "<a href=x>", "</a>", "<b>", "</b>", "<img src=i>", "<div class=c>", "oak ", "12", "Elm: ", ", ", "\n"]
    ),
    max_size=25,
)


@given(SOUP, SOUP, st.integers(1, 4))
def test_any_markup_gives_rectangular_tables(around, repeated, times):
    source = page("".join(around + repeated * times + around))
    for table in read(source):
        assert {len(row) for row in [*table.rows, *table.origins]} == {len(table.columns)}
    for found in find_lists(source, seeds=["oak"]):
        assert len(found.items) == len(found.links) and all(found.items)


def test_a_delimited_list_gives_no_column_that_is_always_empty():
    items = "".join(f"<li>{line}" for line in ("oak;;12", "elm;;30", "ash;;9"))
    assert read(page(f"<ul>{items}</ul>"))[0].rows == [["oak", "12"], ["elm", "30"], ["ash", "9"]]


def test_markup_does_not_hide_a_boundary_that_the_text_shows():
    games = [
        ("Leeds", 107, "York", 98),
        ("York", 125, "Hull", 113),
        ("Hull", 96, "Leeds", 90),
        ("Bath", 114, "York", 9),
    ]
    items = "".join("<li><b>{} {}</b>, {} {}".format(*game) for game in games)
    assert read(page(f"<ul>{items}</ul>"))[0].rows == [list(map(str, game)) for game in games]


@pytest.mark.parametrize(("second", "rows"), [("talk", 4), ("news", 8)])
def test_two_boxes_of_one_look_are_one_list_only_if_their_records_are_named_alike(second, rows):
    def box(name, kind):
        line = f"<div class={kind}-line><a href=/{name}/{{0}}><span class={kind}-link><b>{{0}} {name}</b></span></a>"
        return f"<div id={name}><h3>{name}</h3>{each(line + '<br><span class=note>{1}</span></div>')}</div>"

    assert len(first(f"<div>{box('morning', 'news')}{box('evening', second)}</div>").rows) == rows
