"""Names for columns."""

import pytest
from support import EXAMPLES

import rowmill
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.naming import name_fields
from rowmill.finish.naming.likeness import likeness
from rowmill.finish.naming.vocabulary import vocabulary
from rowmill.text.excerpts import Excerpt

PEOPLE = ["Maria Jansen", "Peter Oduya", "Helen Clarke", "Tom Berger"]


def column(texts, **known):
    return DraftField([Excerpt.of(text, at) for at, text in enumerate(texts)], **known)


def names(*fields, **known):
    return name_fields(Draft(list(fields), 1, **known))


def test_the_films_get_the_names_that_a_person_would_give():
    title, *rest = rowmill.tabulate(EXAMPLES / "films.txt").columns
    assert title in ("title", "film")
    assert rest == ["director", "year", "duration"]


def test_values_alone_name_the_usual_kinds():
    assert names(
        column(PEOPLE),
        column(["maria@example.org", "po@example.com", "h.clarke@example.net", "tom@example.org"]),
        column(["(555) 201-3344", "(555) 771-0923", "(555) 118-2200", "(555) 640-1187"]),
        column(["Chicago", "Denver", "Boston", "Seattle"]),
    ) == ["name", "email", "phone", "city"]


def test_the_users_name_then_the_header_then_the_caption_come_first():
    fields = column(PEOPLE, name="who", header="x"), column(PEOPLE, header="Mitglied"), column(PEOPLE, caption="Tutor")
    assert names(*fields) == ["who", "Mitglied", "Tutor"]


def test_a_connective_is_evidence_and_not_a_name():
    titles = column(["The Salt Road", "A Winter in Prague", "Letters from the Coast", "The Last Orchard"])
    assert names(titles, column(PEOPLE, caption="by"))[1] == "author"


def test_a_class_that_means_nothing_is_not_a_name():
    dates = column(["3 May 2021", "9 May 2021", "1 June 2021"], hints=["span", ".tptt"])
    assert names(dates) == ["date"]


def test_the_higher_of_two_prices_is_the_old_one():
    product = column(["Copper kettle", "Walnut tray", "Linen apron"], hints=["h3", ".product-name"])
    now, was = ["$19.99", "$35.00", "$8.50"], ["$24.99", "$49.00", "$12.00"]
    assert names(product, column(now, hints=["span", ".price"]), column(was, hints=["span", ".price"]))[1:] == [
        "price",
        "old_price",
    ]
    assert names(product, column(was, hints=["span", ".price"]), column(now, hints=["span", ".price"]))[1:] == [
        "old_price",
        "price",
    ]


def test_two_columns_of_one_kind_are_told_apart():
    home, away = ["Leeds United", "Everton FC", "Aston Villa"], ["Chelsea FC", "Norwich City", "Arsenal FC"]
    assert names(column(home), column(["2-1", "0-0", "1-3"]), column(away)) == ["home_team", "score", "away_team"]
    emails = [column([f"{word}@example.org" for word in ("ann", "bob", "cy")]) for _ in range(3)]
    assert names(*emails) == ["email", "second_email", "third_email"]


def test_a_guess_does_not_take_a_headers_name():
    years = ["1999", "2004", "2011"]
    assert names(column(years), column(years, header="Year"))[0].lower() != "year"


def test_odd_cells_and_very_wide_tables_get_names():
    assert all(names(column(["\ud83d", "😀", "9" * 5000, "²"]), DraftField([None] * 4)))
    assert names(*(column(["1", "2"]) for _ in range(300)))[-1] == "column_300"


@pytest.mark.parametrize(("name", "label"), [("price", "Kaufpreis"), ("price", "価格"), ("director", "Directed by")])
def test_a_label_is_like_a_name_in_other_words(name, label):
    assert likeness(name, label).overall > 0.7 > likeness("weight", label).overall


def test_two_kinds_of_one_thing_are_not_alike():
    assert likeness("wins", "losses").kin < likeness("wins", "won").kin


def test_no_name_is_listed_twice():
    assert len(set(vocabulary().names)) == len(vocabulary().names)


def test_an_address_is_named_by_its_role():
    link, image = names(column(PEOPLE, role=Role.LINK), column(PEOPLE, role=Role.IMAGE))
    assert link in ("link", "url")
    assert image == "image"
