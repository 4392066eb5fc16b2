"""A recipe gives its table back, gives a like source the same columns, and says when it cannot."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, FROZEN
from support.pages import MORE_TOOLS, TOOLS, detail, page, shop

from rowmill import RowmillError, tabulate
from rowmill.errors import FormatError
from rowmill.recipes import NamedBytes, Recipe

STAFF = """Name,Town,Born,Pay
Ada Byron,London,1815,£40.00
Alan Turing,Wilmslow,1912,£55.50
Grace Hopper,New York,1906,£61.25
Emmy Noether,Erlangen,1882,£47.00
"""
LATER_STAFF = """Pay,Desk,Name,Born,Town
£38.00,B4,Karl Menger,1902,Vienna
£52.75,C1,Sofia Kovalevskaya,1850,Moscow
£44.10,A9,Mary Somerville,1780,Jedburgh
"""
FILMS = """Night Ferry (1958) directed by Ines Carvalho
The Salt Road (1971) directed by Tomas Brandt
Winter Orchard (1984) directed by Mei Tanaka
Low Tide (1999) directed by Omar Haddad
"""
LATER_FILMS = """Paper Lanterns (2004) directed by Lucia Ferro
The Last Tram (2011) directed by Peter Novak
Dry Season (2019) directed by Amara Obi
"""


def sheet(text):
    return NamedBytes(text.encode(), "staff.csv")


def whole(table):
    return [table.columns, *table.rows]


SOURCES = {
    "sheet": lambda rows: sheet("\n".join(STAFF.splitlines()[: rows + 1])),
    "text": lambda rows: NamedBytes("\n".join(FILMS.splitlines()[:rows]).encode(), "films.txt"),
    "items": lambda rows: [*FILMS.splitlines()[:rows], None],
    "page": lambda rows: page(shop(TOOLS[:rows])),
    "pages": lambda rows: [page(shop(TOOLS[:rows])), page(shop(MORE_TOOLS))],
}


def edits_of(columns):
    column, name = st.sampled_from(columns), st.text('ab é"\\', min_size=1, max_size=3)
    several = st.lists(column, min_size=1, max_size=3)
    return st.one_of(
        st.fixed_dictionaries({"edit": st.just("rename"), "column": column, "to": name | column}),
        st.fixed_dictionaries({"edit": st.just("hide"), "column": column}),
        st.fixed_dictionaries({"edit": st.just("order"), "columns": several}),
        st.fixed_dictionaries({"edit": st.just("merge"), "columns": several}, optional={"to": name, "joint": name}),
        st.fixed_dictionaries({"edit": st.just("split"), "column": column}, optional={"at": st.sampled_from(" .a")}),
    )


@settings(max_examples=25)
@given(st.sampled_from(sorted(SOURCES)), st.integers(3, 4), st.data())
def test_a_saved_recipe_gives_back_the_table_that_it_was_saved_from(tmp_path_factory, kind, rows, data):
    source = SOURCES[kind](rows)
    plain = tabulate(source)
    shown = {name: value for name, value in list(plain.to_dicts()[1].items())[:2] if value}
    asking = data.draw(st.sampled_from([{}, {"fields": ["name", "year"]}, {"examples": [shown]}]))
    table = tabulate(source, **asking, types=data.draw(st.booleans()))
    for _ in range(data.draw(st.integers(0, 3))):
        table = tabulate(source, recipe=table.recipe, edits=[data.draw(edits_of(table.columns))])
    path = tmp_path_factory.mktemp("recipe") / "recipe.json"
    table.recipe.save(path)
    again = tabulate(source, recipe=path)
    assert (whole(again), again.to_bytes(), again.recipe) == (whole(table), table.to_bytes(), table.recipe)
    assert [problem for problem in again.problems if "only one" not in problem] == []


def test_edits_are_made_in_order_and_keep_origins():
    edits = [
        {"edit": "split", "column": "Name", "at": " ", "into": ["first", "last"]},
        {"edit": "merge", "columns": ["last", "first"], "joint": ", ", "to": "who"},
        {"edit": "rename", "column": "Born", "to": "year"},
        {"edit": "order", "columns": ["year"]},
        {"edit": "hide", "column": "Pay"},
    ]
    table = tabulate(sheet(STAFF), edits=edits)
    assert whole(table)[:2] == [["year", "who", "Town"], ["1815", "Byron, Ada", "London"]]
    assert table.origins[0][1] == [(1, 4, 9), (1, 0, 3)]
    assert any("£40.00" in piece.text for piece in table.set_aside)


def test_an_edit_of_a_column_that_is_not_there_is_a_problem():
    table = tabulate(sheet(STAFF), rename={"Age": "age"})
    assert table.problems == ["there is no column 'Age' to rename; the columns are Name, Town, Born, Pay"]


def test_a_like_source_gets_the_saved_columns_in_their_order():
    table = tabulate(sheet(LATER_STAFF), recipe=tabulate(sheet(STAFF), rename={"Pay": "wage"}).recipe)
    assert whole(table)[:2] == [["Name", "Town", "Born", "wage"], ["Karl Menger", "Vienna", "1902", "£38.00"]]
    assert table.problems == []
    assert any("'Desk'" in note for note in table.notes)


@pytest.mark.parametrize(
    ("changed", "problem"),
    [
        (STAFF.replace("Pay", "Bonus"), "the column 'Pay' is headed 'Bonus' in staff.csv"),
        ("Name,Town,Born,Pay\nAda,Leeds,1815,on request\nBo,Hull,1900,ask us\n", "field 'Pay' looks wrong"),
    ],
)
def test_a_source_that_no_longer_fits_names_the_field(changed, problem):
    table = tabulate(sheet(changed), recipe=tabulate(sheet(STAFF)).recipe)
    assert [found[: len(problem)] for found in table.problems] == [problem]
    assert tabulate(sheet(changed), recipe=tabulate(sheet(STAFF), hide=["Pay"]).recipe).problems == []


def test_the_saved_table_is_found_where_a_like_page_ranks_it_lower():
    recipe = tabulate(page(shop())).recipe
    notice = "".join(f"<tr><td>Branch {n} in the old market hall<td>closed on day {n} for repairs" for n in range(40))
    like = page(f"<main><table><tr><th>Branch<th>Notice{notice}</table></main>{shop(MORE_TOOLS)}")
    assert len(tabulate(like)) == 40
    assert [row[0] for row in tabulate(like, recipe=recipe).rows] == [tool[0] for tool in MORE_TOOLS]


@pytest.mark.parametrize("given_as", [lambda text: NamedBytes(text.encode(), "films.txt"), str.splitlines])
def test_examples_carry_over_to_a_text_that_does_not_hold_them(given_as):
    examples = [{"who": "Ines Carvalho", "film": "Night Ferry"}, {"who": "Tomas Brandt", "film": "The Salt Road"}]
    table = tabulate(given_as(LATER_FILMS), recipe=tabulate(given_as(FILMS), examples=examples).recipe.to_dict())
    assert table.rows == [
        ["Lucia Ferro", "Paper Lanterns"],
        ["Peter Novak", "The Last Tram"],
        ["Amara Obi", "Dry Season"],
    ]
    assert not any("Carvalho" in piece.text for piece in table.set_aside)


def test_examples_carry_over_to_a_page_that_does_not_hold_them():
    recipe = tabulate(page(shop()), examples=[{"b": "Okafor", "a": "$32.50"}]).recipe
    table = tabulate(page(shop(MORE_TOOLS)), recipe=recipe.to_dict())
    assert table.rows == [[maker, price] for _, maker, price, _ in MORE_TOOLS]


@pytest.mark.parametrize(
    "given_as", [lambda tools: page(shop(tools)), lambda tools: [f"{t[0]} - {t[2]}" for t in tools]]
)
def test_an_examples_old_value_is_never_given_for_a_record_that_has_changed(given_as):
    recipe = tabulate(given_as(TOOLS), examples=[{"tool": "Hand drill", "cost": "$32.50"}]).recipe
    swapped = [(*tool[:2], *other[2:]) for tool, other in zip(TOOLS, TOOLS[1:] + TOOLS[:1], strict=True)]
    assert tabulate(given_as(swapped), recipe=recipe).rows == [[tool[0], tool[2]] for tool in swapped]


def test_examples_that_cut_a_pages_column_carry_over():
    recipe = tabulate(page(shop()), examples=[{"kind": "hammer"}, {"kind": "drill"}]).recipe
    assert tabulate(page(shop(MORE_TOOLS)), recipe=recipe.to_dict()).rows == [["vice"], ["measure"], ["plane"]]


def test_one_example_of_a_page_about_one_thing_reads_all_such_pages():
    tools = [page(detail(name, Maker=maker, Price=price, Stock="3")) for name, maker, price, _ in TOOLS[:3]]
    table = tabulate(tools, examples=[{"tool": "Hand drill", "cost": "$32.50", "colour": None}], hide=["source"])
    assert whole(table) == [["tool", "cost", "colour"], *([name, price, None] for name, _, price, _ in TOOLS[:3])]


def test_examples_from_a_pasted_text_take_no_files_header_for_a_record():
    recipe = tabulate(text=STAFF, examples=[{"first": "Ada", "town": "London"}]).recipe
    later = "Name,Town,Born,Pay\nKarl Menger,Vienna,1902,£38.00\nMary Somerville,Jedburgh,1780,£44.10\n"
    assert [row[1] for row in tabulate(sheet(later), recipe=recipe).rows] == ["Vienna", "Jedburgh"]


def test_a_lines_role_follows_its_text_and_never_passes_to_another_line():
    table = tabulate(text=FILMS, roles={1: "aside"})
    assert [(line.role, line.row) for line in table.lines] == [
        ("record", 0),
        ("aside", None),
        ("record", 1),
        ("record", 2),
    ]
    moved = tabulate(text=LATER_FILMS + FILMS, recipe=table.recipe)
    assert [at for at, line in enumerate(moved.lines) if line.role == "aside"] == [4]
    assert len(tabulate(text=LATER_FILMS, recipe=table.recipe)) == 3


def test_other_choices_drop_what_was_learned():
    recipe = tabulate(sheet(STAFF)).recipe
    assert recipe.changed(types=True).learned == recipe.learned != None  # noqa: E711
    assert tabulate(sheet(STAFF), recipe=recipe, fields=["town"]).columns == ["town"]


def test_types_in_a_recipe_convert_every_export_and_no_cell():
    table = tabulate(sheet(STAFF), types=True)
    assert (table.rows[0][2], table.to_dicts()[0]["Born"]) == ("1815", 1815)


def test_a_table_pickles_with_its_recipe():
    table = tabulate(page(shop()))
    copy = pickle.loads(pickle.dumps(table))
    assert (whole(copy), copy.recipe, len(copy.others)) == (whole(table), table.recipe, len(table.others))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": "rowmill recipe", "fie', "not a whole recipe"),
        ("[" * 100_000, "not a whole recipe"),
        ("[1]", "neither a rowmill recipe nor a wrapper"),
        ('{"version": 3}', "upgrade rowmill"),
        ('{"colour": 1}', "there is no option 'colour'"),
        ('{"follow": "all"}', "follow: expected a whole number, got text"),
        ('{"delay": NaN}', "delay: expected a number of at"),
        ('{"edits": [{"edit": "run"}]}', "there is no such edit as 'run'"),
        ('{"roles": [{"line": 1, "role": "boss"}]}', "there is no role 'boss'"),
    ],
    ids=range(9),
)
def test_a_damaged_recipe_is_refused_in_plain_words(text, message):
    with pytest.raises(FormatError, match=message):
        Recipe.from_json(text)


def test_a_damaged_wrapper_in_a_recipe_is_refused():
    with pytest.raises(RowmillError, match="wrapper"):
        tabulate(page(shop()), recipe={"wrapper": {"format": "rowmill wrapper", "version": 1, "fields": 3}})


def test_a_frozen_recipe_still_reads_a_like_text():
    table = tabulate(text=LATER_FILMS, recipe=FROZEN / "v1.text-recipe.json")
    assert table.to_dicts()[0] == {"year": 2004, "title": "Paper Lanterns", "director": "Ferro, Lucia"}
    assert (len(table), table.problems) == (3, [])


@pytest.mark.parametrize(
    "name", ["v1.text-recipe.json", "v1.site-recipe.json", "v2.long-recipe.json", "v2.layout-recipe.json"]
)
def test_a_frozen_recipe_is_read_whole(name):
    stored = json.loads((FROZEN / name).read_text("utf-8"))
    for column in stored["learned"]["columns"] if stored["version"] == 1 else ():
        column |= {"rough": True} if "label" in column else {}
    assert Recipe.load(FROZEN / name).to_dict() == stored | {"version": 2}


def test_a_frozen_recipe_still_gives_its_long_form():
    table = tabulate(
        NamedBytes(b"Crop,Spring,Autumn\nspelt,3,\nflax,8,5\n", "a.csv"), recipe=FROZEN / "v2.long-recipe.json"
    )
    assert table.rows == [["spelt", "Spring", "3"], ["flax", "Spring", "8"], ["flax", "Autumn", "5"]]


def test_a_frozen_recipe_still_cuts_edits_and_checks():
    table = tabulate(EXAMPLES / "invoice.txt", recipe=FROZEN / "v2.layout-recipe.json")
    assert (table.rows[2], table.problems) == (["Fender, blue", "4", "11.00", "44.00"], [])


def test_a_frozen_recipe_still_reads_its_site():
    table = tabulate(EXAMPLES / "shop" / "page-1.html", recipe=FROZEN / "v1.site-recipe.json")
    assert whole(table)[:3] == [
        ["title", "price", "weight"],
        ["Copper kettle", "£48.00", "1.1 kg"],
        ["Stoneware teapot", "£32.50", "740 g"],
    ]
    assert len(table) == 8


def test_a_recipe_of_version_1_finds_columns_whose_names_now_have_their_units():
    source, stored = FROZEN.parent / "faults" / "units-row.txt", FROZEN / "v1.units-recipe.json"
    table, guessed = tabulate(source, recipe=stored), tabulate(source)
    assert (table.rows, table.problems) == (guessed.rows, [])
    assert table.columns == [column.name for column in Recipe.load(stored).learned.columns] != guessed.columns
    assert tabulate(source, recipe=table.recipe.to_dict()).rows == table.rows
