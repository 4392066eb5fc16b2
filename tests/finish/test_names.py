"""Names for columns."""

from collections import Counter

import numpy as np
import pytest
from support import EXAMPLES

import rowmill
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.naming import name_fields
from rowmill.finish.naming.choosing import choose_names, told_apart
from rowmill.finish.naming.likeness import likeness
from rowmill.finish.naming.plain_names import plain_name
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


def chances_of(*rows):
    return np.array([[row.get(name, 0) for name in vocabulary().names] for row in rows], np.float32)


def test_a_name_that_is_not_likely_gives_way_to_a_general_one_and_then_to_the_kind():
    torn, lost = {"venue": 0.4, "city": 0.4, "location": 0.1}, {"weight": 0.4, "speed": 0.3, "price": 0.3}
    assert choose_names(chances_of(torn, lost, {"director": 0.9}), ["name", "value", "name"], []) == [
        "location",
        "value",
        "director",
    ]


def test_a_precise_name_is_not_given_over_and_over():
    chosen = choose_names(chances_of(*[{"old price": 1}] * 2, *[{"status": 1}] * 8), ["amount"] * 2 + ["code"] * 8, [])
    assert Counter(chosen) == {"old price": 1, "amount": 1, "status": 2, "code": 6}


def test_a_series_is_numbered():
    assert told_apart(["time"] * 4, ["time 3"]) == ["time", "time 2", "time 4", "time 5"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("number", ["1999", "12", "3.5", "1 200"]),
        ("value", ["150 PS", "204 PS", "90 PS"]),
        ("amount", ["£4", "£5.20", "£19"]),
        ("code", ["10.5555/rs.2030.00", "10.5555/rs.2030.01"]),
        ("category", ["open", "shut", "open", "open"]),
        ("name", PEOPLE),
        ("text", ["It was the best of the seven that we tried.", "Nobody came, so we all went home again."]),
    ],
)
def test_the_plain_name_is_the_kind_of_value(name, texts):
    assert plain_name(texts, Role.TEXT) == name


@pytest.mark.parametrize(
    ("wanted", "lines"),
    [
        (
            "date time host process pid message",
            """Feb 3|06:25:01|mill|CRON|8123|session opened for user root
            Feb 3|06:27:44|mill|sshd|8140|Accepted publickey for ann from 192.0.2.7 port 50022
            Feb 3|06:31:09|mill|systemd|1|Started Daily apt upgrade and clean activities.
            Feb 4|07:02:13|mill|sshd|9311|Connection reset by 192.0.2.9 port 41870""",
        ),
        (
            "ip_address timestamp method path status size",
            """192.0.2.7|03/Feb/2031:06:25:01 +0000|GET|/index.html|200|5120
            192.0.2.9|03/Feb/2031:06:25:09 +0000|GET|/img/logo.png|304|187
            198.51.100.4|03/Feb/2031:06:26:40 +0000|POST|/login|200|734
            192.0.2.7|03/Feb/2031:06:28:02 +0000|GET|/old/page|404|2209""",
        ),
        (
            "number start end text",
            """1|00:00:01,200|00:00:03,900|Where have you been?
            2|00:00:04,100|00:00:06,050|Down at the mill.
            3|00:00:07,300|00:00:09,480|You could have told me.""",
        ),
        (
            "author year title journal doi",
            """Ashby A, Denby BC|2019|Soil moisture in upland pasture|J Agric Sci|10.5555/jas.2019.04.011
            Brill A, Elstow BC, Frome D|2021|A survey of hedgerow birds|Ann Ecol Res|10.5555/aer.2021.01.002
            Corve A, Hythe D|2018|Notes on the silt of lowland rivers|Int J Hydrol|10.5555/ijh.2018.07.130""",
        ),
    ],
)
def test_what_programs_and_citations_hold_gets_its_usual_names(wanted, lines):
    columns = zip(*(line.strip().split("|") for line in lines.splitlines()), strict=True)
    assert names(*map(column, columns)) == wanted.split()
