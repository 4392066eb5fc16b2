"""Fields asked for by name."""

from dataclasses import replace

import pytest
from support import EXAMPLES

import rowmill
from rowmill import Page
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.fields import pick_fields
from rowmill.text.excerpts import Excerpt

GOODS = [
    ("Kupferkessel groß", "24,90 €"),
    ("Tablett aus Nussbaum", "41,00 €"),
    ("Schürze aus Leinen", "18,50 €"),
    ("Teekanne aus Glas", "32,00 €"),
]
SHOP = "<h1>Küche</h1><ul>{}</ul>".format(
    "".join(
        f'<li><a href="/p/{at}"><img src="/{at}.jpg"><h3>{name}</h3></a><span class="a1">{price}</span></li>'
        for at, (name, price) in enumerate(GOODS)
    )
)


def draft_of(*columns, headers=()):
    fields = [DraftField([Excerpt.of(text, (at, n)) for n, text in enumerate(own)]) for at, own in enumerate(columns)]
    for field, header in zip(fields, headers, strict=False):
        field.header = header
    return Draft(fields, 1)


def picked(names, *drafts):
    return [field.texts for field in pick_fields(drafts, names).fields if not field.spare]


def test_the_table_has_exactly_the_fields_in_their_order():
    table = rowmill.tabulate(EXAMPLES / "films.txt", fields=["running time", "movie", "released"])
    assert table.columns == ["running time", "movie", "released"]
    assert table.rows[0] == ["207 min", "Seven Samurai", "1954"]
    assert "Akira Kurosawa" in " ".join(item.text for item in table.set_aside)


def test_a_field_that_is_not_there_is_empty_and_a_note_lists_what_is():
    table = rowmill.tabulate(EXAMPLES / "films.txt", fields=["title", "isbn", "email"])
    assert {tuple(row[1:]) for row in table.rows} == {(None, None)}
    assert any("'isbn', 'email'" in note and "director, year" in note for note in table.notes)


def test_english_names_find_the_fields_of_a_german_page():
    table = rowmill.tabulate(Page(SHOP, "https://shop.example/"), fields=["price", "title", "link", "image"])
    assert table.rows[1] == [
        "41,00 €",
        "Tablett aus Nussbaum",
        "https://shop.example/p/1",
        "https://shop.example/1.jpg",
    ]


def test_a_header_in_other_words_tells_columns_of_one_kind_apart():
    draft = draft_of(["12", "7", "30"], ["140", "95", "310"], headers=["Antworten", "Zugriffe"])
    assert picked(["views", "replies"], draft) == [["140", "95", "310"], ["12", "7", "30"]]


def test_a_name_is_parted():
    table = rowmill.tabulate(text="Maria Jansen\nLudwig van Beethoven\nHelen Clarke", fields=["surname", "first name"])
    assert table.rows == [["Jansen", "Maria"], ["van Beethoven", "Ludwig"], ["Clarke", "Helen"]]


def test_an_amount_is_parted():
    draft = draft_of(["2 cups", "1/2 tsp", "200 g"], ["flour", "salt", "butter"])
    assert picked(["quantity", "unit", "ingredient"], draft)[:2] == [["2", "1/2", "200"], ["cups", "tsp", "g"]]


def test_a_date_is_found_inside_a_byline():
    bylines = ["Posted by Ann Lee on 3 May 2021 in News", "Posted by Bo Park on 19 June 2021 in Sport"] * 2
    assert picked(["date"], draft_of(bylines)) == [["3 May 2021", "19 June 2021"] * 2]


def test_a_long_table_is_judged_on_some_rows_and_cut_on_all():
    people = [f"{first} {last}" for first in ("Maria", "Peter", "Helen") for last in ("Jansen", "Clarke")] * 50
    assert picked(["last name"], draft_of(people)) == [["Jansen", "Clarke"] * 150]


def test_another_table_is_taken_only_if_it_answers_much_better():
    staff = draft_of(["Ann Lee", "Bo Park"], ["a@example.org", "b@example.org"], headers=["Name", "Email"])
    stock = draft_of(["Kettle", "Tray"], ["$5", "$7"], ["2 kg", "1 kg"], headers=["Name", "Price", "Weight"])
    assert picked(["price", "weight"], staff, stock)[0] == ["$5", "$7"]
    assert picked(["name"], staff, stock) == [["Ann Lee", "Bo Park"]]


@pytest.mark.parametrize("name", ["?", "😀", "x" * 5000, "2020"])
def test_an_odd_name_is_only_not_found(name):
    assert picked(["year", name], draft_of(["1999", "2004", "2011"])) == [["1999", "2004", "2011"], []]


def test_a_date_and_its_time_are_parted_only_when_both_are_asked_for():
    stamps = draft_of(["2019-09-29 10:46:47", "2019-09-30 08:02:11", "2019-10-02 17:15:00"])
    assert [own[0] for own in picked(["date", "time"], stamps)] == ["2019-09-29", "10:46:47"]
    assert picked(["date"], stamps)[0][0] == "2019-09-29 10:46:47"


DATES, PHONES, SUMS = ["2020-01-02", "2021-03-04"], ["555-0101", "555-0102"], ["40.00", "10.00"]
PEOPLE = ["Ann Lee", "Bob Ray"]


@pytest.mark.parametrize(
    ("header", "name", "texts"),
    [
        ("start date", "date of birth", DATES),
        ("Fecha de inicio", "end date", DATES),
        ("Start", "date of birth", [f"{date} 10:00" for date in DATES]),
        ("home phone", "fax", PHONES),
        ("Fax", "phone", PHONES),
        ("net", "tax", SUMS),
        ("Buyer", "seller", PEOPLE),
        ("Employee ID", "employee name", ["E-7", "E-9"]),
        ("Coach", "referee", PEOPLE),
        ("Author email", "author", ["ann@example.org", "bob@example.org"]),
        ("Sales 2019", "sales 2020", SUMS),
    ],
)
def test_a_field_that_only_sounds_like_a_header_stays_empty(header, name, texts):
    draft = draft_of(["A-1", "B-2"], texts, headers=["Ref", header])
    assert picked(["Ref", name], draft)[1] == []
    assert picked([name], draft) == [[]]


@pytest.mark.parametrize(
    ("header", "name", "texts"),
    [
        ("Geburtsdatum", "date of birth", DATES),
        ("Bestelldatum", "date", DATES),
        ("Home phone", "phone", PHONES),
        ("電話番号", "phone", PHONES),
        ("Amt", "amount", SUMS),
        ("Kunde", "customer", PEOPLE),
    ],
)
def test_a_header_of_the_same_meaning_answers(header, name, texts):
    assert picked([name], draft_of(["A-1", "B-2"], texts, headers=["Ref", header])) == [texts]


def test_a_general_header_answers_a_precise_name_only_if_the_title_bears_it_out():
    draft = draft_of(["A-1", "B-2"], DATES, headers=["Ref", "Date"])
    assert picked(["invoice date"], draft) == [[]]
    assert picked(["invoice date"], replace(draft, title="Invoices")) == [DATES]


def test_like_columns_are_found_by_the_names_that_tell_them_apart():
    draft = draft_of(["1", "2"], ["3", "4"], ["5", "6"], headers=["Total"] * 3)
    assert picked(["Total_3", "Total"], draft) == [["5", "6"], ["1", "2"]]


def test_a_first_name_gives_up_the_middle_one_only_when_that_is_asked_for():
    people = "Ann Oakley\nTom B. Birch\nEve Hazel\nIan C. Rowan, Jr.\nMary Alder\nSam Elder"
    rows = rowmill.tabulate(text=people, fields=["first name", "middle name", "last name", "suffix"]).rows
    assert rows[:4:3] == [["Ann", None, "Oakley", None], ["Ian", "C.", "Rowan", "Jr."]]
    assert rowmill.tabulate(text=people, fields=["first name", "last name"]).rows[3] == ["Ian C.", "Rowan, Jr."]


def test_the_limits_of_a_range_are_found_wherever_it_stands():
    pay = draft_of(["$33K-$84K (Agency est.)", "Stated by Firm:$42K-$94K", "$50K - $82K (Agency est.)"])
    assert picked(["min", "max"], pay) == [["$33K", "$42K", "$50K"], ["$84K", "$94K", "$82K"]]


def test_a_long_name_finds_the_header_that_holds_only_its_last_level():
    draft = draft_of(["77.7", "80.4"], ["10.2", "9.4"], headers=["Urban", "Rural"])
    assert picked(["Share of households with a garden Rural"], draft) == [["10.2", "9.4"]]


def test_a_name_for_each_column_overrules_a_header_that_fits_none_of_them():
    columns = [PEOPLE, DATES, PHONES, ["$40", "$10"], ["Leeds", "York"], ["ann@example.org", "bob@example.org"]]
    draft = draft_of(*columns, headers=["Weight", "Genre", "Speed", "Colour", "Rank", "Volume"])
    assert picked(["customer", "date", "phone", "price", "city", "email"], draft) == columns
    assert picked(["date"], draft) == [[]]
