"""No record is lost, added or mixed up in silence."""

import pytest
from support import FAULTS
from support.pages import MORE_TOOLS, TOOLS, card, page, shop

from rowmill import Page
from rowmill.errors import ExampleError
from rowmill.wrappers.learning import learn_quietly

HAMMER = {"name": "Claw hammer", "price": "$14.00"}
PRICES = [[tool[0], tool[2]] for tool in TOOLS]


def taught(html, *examples, **options):
    return learn_quietly([(page(html) if isinstance(html, str) else html, list(examples))], **options)


def table(rows, head=""):
    return f"<table>{head}" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def test_the_first_card_is_kept_when_a_later_one_is_the_example():
    html = "".join(f"<div class=card><a href='/{name[0]}{name[-1]}'>{name}</a></div>" for name, _ in PRICES)
    wrapper = taught(html, {"name": "Spirit level", "link": "/Sl"})
    assert [row[0] for row in wrapper.extract(page(html)).rows] == [name for name, _ in PRICES]
    assert wrapper.notes == []


@pytest.mark.parametrize("layout", [lambda rows: shop([(name, "Nord", price, None) for name, price in rows]), table])
def test_a_first_product_that_is_sold_out_is_kept(layout):
    rows = [["Oak mallet", "Sold out"], *PRICES]
    assert taught(layout(rows), HAMMER).extract(page(layout(rows))).rows == rows


@pytest.mark.parametrize(
    "head", ["<tr><td>Name<td>Price", "<tr class=header><td>Tool<td>Cost", "<tr><td><b>Tool</b><td><b>Cost</b>"]
)
def test_a_header_of_plain_cells_is_left_out_with_a_note(head):
    wrapper = taught(table(PRICES, head), HAMMER)
    assert wrapper.extract(page(table(PRICES, head))).rows == PRICES
    assert "as a header" in wrapper.notes[0]


def test_a_tables_own_head_and_foot_are_no_records():
    edges = "<thead><tr><td>Tool<td>Cost</thead><tfoot><tr><td>Total<td>${}</tfoot><tbody>".format
    assert taught(table(PRICES, edges(75)), HAMMER).extract(page(table(PRICES[1:], edges(61)))).rows == PRICES[1:]


def test_a_number_is_found_with_or_without_its_thousands():
    wrapper = taught(Page.load(FAULTS / "area-1.html"), {"area": "2.500"})
    assert [row[0] for row in wrapper.extract(FAULTS / "area-2.html").rows] == "1.085 450 865 200 100 850".split()


def test_check_names_a_field_that_is_empty_where_the_record_has_one():
    listed = "<li><b>{}</b> <span class=ref>Ref {}</span>".format
    html = "".join(listed(name, f"AB-{n}{n} in stock") for n, (name, _) in enumerate(PRICES))
    wrapper = taught(html.replace("Ref ", "<i></i>#"), {"name": "Hand drill", "ref": "AB-11"})
    changed = page(html.replace("Ref ", "<i></i>#").replace("#AB-33", "No. 4471"))
    assert wrapper.check(changed) == [
        "field 'ref' is empty in 1 record on https://shop.example/list where there seems to be one; add an example"
    ]


def test_a_price_with_no_former_price_lands_in_price():
    wrapper = taught(Page.load(FAULTS / "was.html"), {"was": "£58.80", "price": "£47.04"})
    assert wrapper.extract(FAULTS / "was.html").rows == [["£58.80", "£47.04"]]
    assert wrapper.extract(FAULTS / "was-not.html").rows == [[None, "£15.00"]]
    assert wrapper.check(FAULTS / "was-not.html") == []


def test_a_price_with_no_former_price_lands_in_price_in_a_listing():
    def item(name, _, price, old):
        amount = "<span class=amount>{}</span>".format
        return (
            f"<li><h2>{name}</h2><p>{f'<del>{amount(old)}</del> <ins>{amount(price)}</ins>' if old else amount(price)}"
        )

    html = "".join(item(*tool) for tool in TOOLS)
    assert taught(html, HAMMER | {"was": "$18.00"}).extract(page(html)).rows == [[t[0], *t[2:]] for t in TOOLS]


def test_two_fields_that_come_to_read_one_element_are_named():
    prices = "<h1>Oak</h1><p>{}</p>".format
    wrapper = taught(prices("<b class=n>$5</b> <b class=n>$4</b>"), {"retail": "$5", "trade": "$4"})
    assert wrapper.check(page(prices("<b class=n>$7</b>"))) != []


def test_this_field_else_that_one():
    def item(name, _, price, old):
        offer = f"<div class=offer><span class=label>Offer</span> <span class=now>{price}</span></div>"
        return f"<div class=product><h2>{name}</h2><div class=full>{old or price}</div>{offer if old else ''}</div>"

    wrapper = taught("".join(item(*tool) for tool in TOOLS), HAMMER, {"name": "Hand drill", "price": "$32.50"})
    other = page("".join(item(*tool) for tool in MORE_TOOLS))
    assert wrapper.extract(other).rows == [[tool[0], tool[2]] for tool in MORE_TOOLS]
    assert wrapper.check(other) == []


LEADS = [
    "<div class='card lead'><h2><a href=/m>Oak mallet</a></h2><p>Our best</p><b class=big-price>$40.00</b></div>",
    "<section class=hero><h2 class=hero-title>Oak mallet</h2><span class=price>$40.00</span></section>",
]


@pytest.mark.parametrize("lead", LEADS)
@pytest.mark.parametrize("seen", [True, False])
def test_a_lead_record_in_markup_of_its_own(lead, seen):
    html = shop().replace("</h1>", f"</h1>{lead}")
    wrapper = taught(html if seen else shop(), HAMMER)
    assert wrapper.extract(page(html)).rows == [["Oak mallet", "$40.00"], *PRICES]
    assert bool(wrapper.check(page(html))) != seen


@pytest.mark.parametrize(
    "block",
    ["<div><h2>You may also like</h2><div>{}</div></div>", "<div class=related>{}</div>", "<h2>Suggestions</h2>{}"],
)
@pytest.mark.parametrize("seen", [True, False])
def test_suggestions_with_the_results_markup_are_left_out_and_counted(block, seen):
    html = shop().replace("</main>", block.format("".join(card(*tool) for tool in MORE_TOOLS)) + "</main>")
    wrapper = taught(html if seen else shop(), HAMMER)
    found = wrapper.extract(page(html))
    assert (found.rows, wrapper.check(page(html))) == (PRICES, [])
    assert seen or found.notes[0].startswith("left out 3 suggestions")


def test_suggestions_are_the_records_when_the_example_is_one():
    html = shop(after=f"<div class=related>{''.join(card(*tool) for tool in MORE_TOOLS)}</div>")
    assert ["Block plane"] in taught(html, {"name": "Bench vice"}).extract(page(html)).rows


@pytest.mark.parametrize("many", [None, True])
@pytest.mark.parametrize("html", [shop(), table(PRICES)], ids=["cards", "table"])
def test_values_from_different_records_are_refused(html, many):
    with pytest.raises(ExampleError, match=r"different records.*'name'.*record 1 and 'price'.*record 2"):
        taught(html, {"name": "Claw hammer", "price": "$32.50"}, many=many)


def test_values_from_different_records_are_one_when_the_caller_says_so():
    example = {"name": "Claw hammer", "price": "$32.50"}
    assert taught(shop(), example, many=False).extract(page(shop())).to_dicts() == [example]


@pytest.mark.parametrize("chosen", [[0], [0, 1], [1, 6]])
def test_a_heading_above_the_records_is_filled_down(chosen):
    groups = {"Hand tools": TOOLS, "Bench tools": MORE_TOOLS}
    html = "".join(f"<section><h2>{g}</h2>{''.join(card(*t) for t in tools)}</section>" for g, tools in groups.items())
    rows = [{"group": group, "name": t[0], "price": t[2]} for group, tools in groups.items() for t in tools]
    assert taught(html, *(rows[at] for at in chosen)).extract(page(html)).to_dicts() == rows
