import re

import pytest
from support.pages import MORE_TOOLS, TOOLS, detail, page, shop

from rowmill import RowmillError, induce, learn
from rowmill.wrappers import Builder, Css, composed
from rowmill.wrappers.builders.paths import NameBuilder
from rowmill.wrappers.builders.strings import CutBuilder

HAMMER = {"name": "Claw hammer", "maker": "Brenner", "price": "$14.00", "old": "$18.00"}
LAMP = detail("Desk lamp", Colour="green", Maker="Halvor", Weight="1.4 kg")
STOOL = detail("Oak stool", Height="45 cm", Weight="2.9 kg", Finish="oiled", Maker="Tessaro")
RUG = detail("Wool rug", Colour="red", Weight="6 kg")


def extracted(html, examples, other, **options):
    return learn([(page(html), examples)], **options).extract(page(other)).rows


def test_one_example_gives_every_record_aligned_with_duplicates():
    assert extracted(shop(), [HAMMER], shop(MORE_TOOLS * 2)) == [list(tool) for tool in MORE_TOOLS * 2]


def test_examples_may_be_any_records_in_any_order():
    examples = [{"old": None, "name": "Wood chisel"}, {"old": "$13.00", "name": "Coping saw"}]
    assert extracted(shop(), examples, shop()) == [[tool[3], tool[0]] for tool in TOOLS]


def test_an_example_is_forgiven_its_spelling_and_the_page_keeps_its_own():
    html = detail("Tom’s  “Big” Café &amp; Bar")
    assert extracted(html, [{"name": 'TOM\'S "big"cafe &amp; bar'}], html) == [["Tom’s “Big” Café & Bar"]]


@pytest.mark.parametrize("written", ["#part-2", "?page=2", "../up/"])
def test_a_link_is_found_by_its_full_address_however_the_page_writes_it(written):
    html = f"<p><a href='{written}'>More</a>"
    address = page(html).resolve(written)
    assert extracted(html, [{"link": address}], html) == [[address]]


def test_links_images_and_attributes():
    example = {"link": "/claw-hammer", "image": "https://shop.example/claw-hammer.jpg"}
    assert extracted(shop(), [example], shop(MORE_TOOLS))[0] == [
        "https://shop.example/bench-vice",
        "https://shop.example/bench-vice.jpg",
    ]
    assert extracted(
        "<p>a<time datetime=2031-01-02>then</time>", [{"day": "2031-01-02"}], "<time datetime=2032-05-06>x</time>"
    ) == [["2032-05-06"]]


def test_a_caption_finds_a_value_that_moves_and_misses_one_that_is_gone():
    wrapper = learn([(page(LAMP), [{"name": "Desk lamp", "maker": "Halvor"}])])
    assert wrapper.extract(page(STOOL)).rows == [["Oak stool", "Tessaro"]]
    assert wrapper.extract(page(RUG)).rows == [["Wool rug", None]]
    assert wrapper.check(page(STOOL)) == []
    assert wrapper.check(page(RUG)) == ["field 'maker' is not found on https://shop.example/list"]


def test_a_caption_under_its_value():
    def credits(*people):
        return "".join(f"<div><b>{name}</b><p>{role}</p></div>" for name, role in people)

    lessons = [
        (page(credits(("Ann", "Music"), ("Bo", "Director"))), [{"by": "Bo"}]),
        (page(credits(("Cy", "Director"), ("Di", "Sets"))), [{"by": "Cy"}]),
    ]
    assert learn(lessons, many=False).extract(
        page(credits(("Ed", "Sets"), ("Flo", "Music"), ("Gus", "Director")))
    ).rows == [["Gus"]]


@pytest.mark.parametrize(
    ("template", "shown", "other"),
    [
        ("<p>Ref: {} (new)</p>", "AB-12", "ZZ-9000"),
        ("<h1>Old mill, {} - for sale</h1>", "Upper Slaughter", "Rye"),
        ("<p>from {} a night</p>", "€80", "€1,250"),
    ],
)
def test_part_of_a_run_of_text(template, shown, other):
    assert extracted(template.format(shown), [{"value": shown}], template.format(other)) == [[other]]


def test_table_geometry_follows_headers_through_spans():
    before = "<table><tr><th><th>Min<th>Max<tr><th>May<td>4<td>17<tr><th>June<td>9<td>22</table>"
    after = "<table><tr><th><th>Rain<th>Min<th>Max<tr><th>June<td colspan=2>8<td>25<tr><th>May<td>3<td>2<td>15</table>"
    assert extracted(before, [{"high": "22"}], after, many=False) == [["25"]]


def test_fields_with_one_value_get_a_place_each():
    trip = "<dl><dt>From<dd>{}<dt>To<dd>{}</dl>"
    assert extracted(trip.format("Rye", "Rye"), [{"start": "Rye", "end": "Rye"}], trip.format("Ely", "Diss")) == [
        ["Ely", "Diss"]
    ]


def test_a_field_of_several_values():
    dishes = {"Soup": ["vegan", "quick"], "Pie": ["oven"], "Rice": []}
    html = "".join(
        f"<div class=dish><h2>{d}</h2><ul>{''.join(f'<li>{t}' for t in tags)}</ul></div>" for d, tags in dishes.items()
    )
    assert extracted(html, [{"dish": "Soup", "tags": ["vegan", "quick"]}], html) == [
        [d, tags or None] for d, tags in dishes.items()
    ]


@pytest.mark.parametrize(
    "template", ["<dt>{}<dd>{}</dd>", "<h3>{}</h3><p>{}</p>", "<b>{}</b> {}<br>", "<b>{}</b><br>{}<hr>"]
)
def test_records_with_no_element_around_them(template):
    def listed(rows):
        return "<dl>" + "".join(template.format(tool[0], tool[2]) for tool in rows) + "</dl>"

    assert extracted(listed(TOOLS), [{"name": "Claw hammer", "price": "$14.00"}], listed(MORE_TOOLS)) == [
        [t[0], t[2]] for t in MORE_TOOLS
    ]


def test_a_prefix_makes_the_records_passed_over_negative():
    html = "<ul>" + "".join(
        f"<li><b class=n>{t[0]}</b> <i>{t[1]}</i>{' <u class=sale>sale</u>' * bool(t[3])}" for t in TOOLS + MORE_TOOLS
    )
    examples = [{"name": "Claw hammer"}, {"name": "Coping saw"}]
    assert extracted(html, examples, html, prefix=True) == [["Claw hammer"], ["Coping saw"], ["Tape measure"]]
    assert len(extracted(html, examples, html)) == 8


def test_two_layouts_make_a_disjunction():
    layouts = ["<div><i>by</i></div><h2 class=a>{}</h2>", "<p><span class=b>{}</span></p><p>end</p>"]
    wrapper = learn(
        [(page(layout.format(name)), [{"name": name}]) for layout, name in zip(layouts, ("Oak", "Elm"), strict=True)]
    )
    assert [wrapper.extract(page(layout.format("Yew"))).rows for layout in layouts] == [[["Yew"]]] * 2


def test_a_users_own_builder_goes_first():
    class Starred(Builder):
        weight = 2.0

        def generalize(self, targets):
            yield Css("[data-star]")

    assert extracted(
        "<h1 data-star>Oak</h1>", [{"x": "Oak"}], "<h1>Elm</h1><p data-star>Yew", builders=[Starred()]
    ) == [["Yew"]]
    assert extracted(
        "<h1>Oak (old)</h1>", [{"x": "Oak"}], "<h1>Elm (new)</h1>", builders=[composed(NameBuilder(), CutBuilder())]
    ) == [["Elm"]]


@pytest.mark.parametrize("method", ["hlrt", "stalker", "bwi"])
def test_the_surveys_other_systems(method):
    def recipe(name, minutes, tags):
        items = "".join(f"<li>{tag}</li>" for tag in tags)
        return page(
            f"<p>Menu</p><h1>{name}</h1><p>Takes <b>{minutes}</b> min</p><ul>{items}</ul><ol><li>Print</li></ol>"
        )

    dishes = [
        ("Leek soup", "25", ["vegan", "quick"]),
        ("Pie", "70", ["oven", "fish", "slow"]),
        ("Bean and leek stew", "5", ["cheap", "warm"]),
    ]
    wrapper = learn(
        [(recipe(*dish), [dict(zip(("name", "minutes", "tags"), dish, strict=True))]) for dish in dishes], method=method
    )
    assert wrapper.extract(recipe("Plum tart", "45", ["sweet", "cold"])).rows == [
        ["Plum tart", "45", ["sweet", "cold"]]
    ]
    examples = [{"name": tool[0], "price": tool[2]} for tool in TOOLS[:3]]
    assert extracted(shop(), examples, shop(MORE_TOOLS), method=method) == [[tool[0], tool[2]] for tool in MORE_TOOLS]


DRIFTS = {
    "renamed": lambda html: re.sub(r"class='([\w-]+)'", lambda m: f"class='x{sum(m[1].encode())}'", html),
    "wrapped": lambda html: html.replace("<h3>", "<section><h3>").replace("</h3>", "</h3></section>"),
    "inserted": lambda html: html.replace("<h3>", "<p>New!</p><span>Hot</span><h3>"),
}


@pytest.mark.parametrize("drift", DRIFTS)
def test_a_wrapper_survives_drift(drift):
    assert extracted(shop(), [HAMMER], DRIFTS[drift](shop(MORE_TOOLS))) == list(map(list, MORE_TOOLS))


def test_a_removed_field_is_named_and_takes_no_neighbours_value():
    table = learn([(page(shop()), [HAMMER])]).extract(page(re.sub("<span class='price'>.*?</span>", "", shop())))
    assert {row[2] for row in table.rows} == {None}
    assert [problem.split()[1] for problem in table.notes] == ["'price'"]


def test_a_usual_field_that_has_become_rare_is_named():
    rare = page(re.sub("<span class='price'>.*?</span>", "", shop(TOOLS + MORE_TOOLS), count=7))
    assert learn([(page(shop()), [HAMMER])]).check(rare) == [
        "field 'price' is found in only 1 of 8 records on https://shop.example/list"
    ]


def test_a_number_under_a_caption_of_its_own_is_not_taken_in_silence():
    wrapper = learn([(page("<p>Item no.</p><p>80402381</p><p>Width: 35 cm</p>"), [{"item": "80402381"}])])
    assert "'item'" in wrapper.check(page("<p>Item no.</p><p>Width: 35 cm</p>"))[0]


def test_another_page_gives_no_rows_and_names_each_field():
    table = learn([(page(shop()), [HAMMER])]).extract(page(LAMP))
    assert (table.rows, len(table.notes)) == ([], 4)


@pytest.mark.parametrize(
    ("html", "examples", "message"),
    [
        (shop(), [{"name": "Claw hamer"}], "the nearest text is 'Claw hammer'"),
        ("<div id=app></div><script src=a.js></script>", [{"name": "Oak"}], "--render"),
        (shop(), [{"name": "Claw hammer", "price": "$14.00"}, {"name": "Claw hammer", "price": "$9.75"}], "contradict"),
        (shop(), [{"name": None}], "holds no value"),
        (shop(), [], "no examples"),
    ],
    ids=range(5),
)
def test_bad_examples_are_explained(html, examples, message):
    with pytest.raises(RowmillError, match=message):
        learn([(page(html), examples)])


def test_induce_names_fields_by_their_captions():
    wrapper = induce([page(html) for html in (LAMP, STOOL, RUG, detail("Ash bed", Maker="Nord", Weight="40 kg"))])
    row = wrapper.extract(page(detail("Tin cup", Weight="90 g", Colour="blue"))).to_dicts()[0]
    assert {name: row[name] for name in ("title", "Weight", "Colour", "Maker")} == {
        "title": "Tin cup",
        "Weight": "90 g",
        "Colour": "blue",
        "Maker": None,
    }
    assert "All rights kept" not in row.values()


def test_induce_finds_repeated_parts_and_needs_two_pages():
    pages = [
        page(f"<h1>{name}</h1><ul>{''.join(f'<li>{t}' for t in tags.split())}</ul>")
        for name, tags in (("Soup", "a b"), ("Pie", "c"), ("Stew", "d e f"))
    ]
    assert induce(pages).extract(pages[2]).rows == [["Stew", ["d", "e", "f"]]]
    with pytest.raises(RowmillError, match="two or more"):
        induce(pages[:1])


def test_recognizers_label_in_place_of_examples():
    source = page(shop(after="<footer>Free post over $50</footer>"))
    wrapper = induce([source], fields={"name": ["hand drill", "Coping saw", "Jobs", "Anvil"], "price": "@money"})
    assert wrapper.extract(source).rows == [[tool[0], tool[2]] for tool in TOOLS]


def test_a_placeholder_in_a_field_of_numbers_is_kept_and_is_no_problem():
    wrapper = learn([(page(detail("Lamp", Rating="4.5", Code="XL")), [{"rating": "4.5", "code": "XL"}])])
    other = page(detail("Stool", Rating="N/A", Code="N/A"))
    assert wrapper.extract(other).rows == [["N/A", "N/A"]]
    assert wrapper.check(other) == []


def test_a_caption_beats_the_words_between_it_and_the_value():
    html = detail("Ada", Club="Captain of <a>Rooks</a>", Town="Hull")
    other = detail("Bo", Age="31", Town="Ely", Club="Member of <a>Knights</a>")
    assert extracted(html, [{"club": "Rooks"}], other) == [["Knights"]]


def test_a_value_that_also_occurs_in_prose_is_learned_where_it_stands_alone():
    book = "<ul class=trail><li><a>Home</a><li><a>{}</a></ul><h1>A book</h1><h2>About</h2><p>{}</p>".format
    html = book("Poetry", "It is a fine new book of poetry and drawings, which readers of all ages have loved.")
    other = book("Travel", "It is a long slow tour of fifteen lands and their food, which few will ever finish.")
    assert extracted(html, [{"category": "Poetry"}], other, many=False) == [["Travel"]]


def test_stalker_learns_a_list_whose_values_overlap():
    html = "<p><b>Tags:</b> red blue green</p>"
    assert extracted(html, [{"tags": ["red", "red blue"]}], html, method="stalker") == [[["red", "red blue"]]]


def test_a_page_of_unclosed_elements_is_learned_and_induced():
    pages = [page("<div>x" * 2000 + f"<b>{name}</b>") for name in ("Oak", "Elm")]
    assert learn([(pages[0], [{"name": "Oak"}])]).extract(pages[1]).rows == [["Elm"]]
    assert induce(pages).extract(pages[1]).rows == [["Elm"]]


@pytest.mark.parametrize("blank", ["", "<p><img src=/wait.gif>"])
def test_a_blank_page_among_the_others_does_not_stop_induction(blank):
    pages = [page(html) for html in (blank, "<h1>Oak</h1>", "<h1>Elm</h1>")]
    assert induce(pages).extract(page("<h1>Ash</h1>")).rows == [["Ash"]]
