from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import limits, tabulate
from rowmill.errors import InputError, LimitError, NoTableError

CASES = Path(__file__).parent / "cases"
PROSE = (
    "The mill stands at the bend of the river, where the water is deep enough to turn a wheel all year. It was built "
    "by a family that had come from the coast.\n\nNobody knows why they left, though the parish books hint at a debt. "
    "Their children kept the mill going for another century, and then sold it to a brewer.\n\nToday it is a museum. "
    "The wheel still turns on Sundays, when the volunteers have had their tea and the sluice is not blocked.\n"
)
WRAPPED_PROSE = """\
We came to the ferry at dusk, and the boat had already gone over for the night.
Nobody answered the bell.

The miller, who had seen our lamp from his yard, came down to the bank and
offered us his barn.

We crossed in the morning.
"""
TWO_TABLES = """\
Staff

Ilse Varnholt - ilse@mill.example - 555-0141
Tobias Quenby - tobias@mill.example - 555-0178
Mira Oduvane - mira@mill.example - 555-0102
Piet Halloran - piet@mill.example - 555-0166
Ruth Calloway - ruth@mill.example - 555-0119

Prices

* Rye flour: £2.40
* Oat flakes: £1.90
* Spelt: £3.10
"""


def reasons(table):
    return {item.text: item.reason for item in table.set_aside}


def test_what_is_no_record_is_set_aside_with_its_reason_and_counted():
    table = tabulate(CASES / "paged.txt")
    assert reasons(table) == {
        "Members of the choir": "title",
        "Page 1 of 2": "page header",
        "Page 2 of 2": "page header",
    }
    assert table.title == "Members of the choir"
    assert table.notes == ["set aside 3 pieces of text: page header 2, title 1"]
    copied = reasons(tabulate(CASES / "copied-shop.txt"))
    assert (copied["Sign in"], copied["Privacy policy"]) == ("menu", "menu")


def test_keys_name_their_columns():
    assert tabulate(CASES / "contacts.txt").columns == ["Name", "Phone", "Town"]


def test_a_wrapped_cell_has_an_origin_for_each_piece():
    path = CASES / "glossary.txt"
    lines = path.read_text("utf-8").splitlines()
    pieces = [lines[line][start:end] for line, start, end in tabulate(path).origins[0][1]]
    assert pieces == [
        "Heavy stuff that is carried low in a ship, so that it keeps up",
        "right when the wind is strong.",
    ]


def test_a_header_line_names_a_list_s_columns_unless_overruled():
    text = "Title - Author (Year)\nDune - Frank Herbert (1965)\nEmma - Jane Austen (1815)\nUlysses - James Joyce (1922)"
    table = tabulate(text=text)
    assert (table.columns, len(table)) == (["Title", "Author", "Year"], 3)
    assert len(tabulate(text=text, header_row=False)) == 4


def test_several_tables_come_with_the_main_one_first():
    table = tabulate(text=TWO_TABLES)
    assert [row[0] for row in table.rows[::4]] == ["Ilse Varnholt", "Ruth Calloway"]
    assert table.others[0].rows == [["Rye flour", "£2.40"], ["Oat flakes", "£1.90"], ["Spelt", "£3.10"]]
    assert (
        tabulate(text=TWO_TABLES, match="Spelt").rows == tabulate(text=TWO_TABLES, table=2).rows == table.others[0].rows
    )


def test_a_line_s_role_can_be_overruled():
    text = "Oak, 12 m\nElm, 9 m\nAsh, 14 m\nFir, 20 m\nYew, 6 m"
    assert [row[0] for row in tabulate(text=text, roles={2: "aside"}).rows] == ["Oak", "Elm", "Fir", "Yew"]
    joined = tabulate(text="Oak\nElm\nAsh\nFir\nYew", roles={2: "continuation"})
    assert joined.rows == [["Oak"], ["Elm Ash"], ["Fir"], ["Yew"]]


@pytest.mark.parametrize("form", ["{} ({}), {}", "{}, {}, {}", "{} - {} - {}"])
def test_like_lines_are_each_a_record_though_their_values_come_round_again(form):
    names, towns = ["Ada Byron", "Alan Reed", "Emmy Lind", "Kurt Oakes", "Bo Lee"], ["Oslo", "Rome", "Lima"]
    rows = [[names[n % 5], str(1800 + n), towns[n % 3]] for n in range(41)]
    assert tabulate(text="\n".join(form.format(*row) for row in rows)).rows == rows


def test_the_score_falls_when_the_lines_may_not_be_records():
    jumble = "Minutes\n14 Kiln Lane\nsee also the note, which was lost\n£4\n\nTuesday: rain\nIlse\n(3)\nNo. Not today."
    doubtful = tabulate(text=jumble)
    assert doubtful.score < 0.7 < 0.9 < tabulate(CASES / "carte.txt").score
    assert "examples" in doubtful.notes[-1]


@pytest.mark.parametrize(
    ("text", "error", "advice"),
    [
        ("", InputError, "empty"),
        (" \n\n\t\n", InputError, "empty"),
        (PROSE, NoTableError, "prose.*example"),
        (WRAPPED_PROSE, NoTableError, "prose"),
        ("x" * (limits.LINE_CHARACTERS + 1), LimitError, "line of its own"),
        ("a\n" * (limits.DOCUMENT_LINES + 1), LimitError, "cut it into parts"),
    ],
    ids=["empty", "blank", "prose", "wrapped prose", "long line", "many lines"],
)
def test_what_holds_no_table_gets_one_line_of_advice(text, error, advice):
    with pytest.raises(error, match=advice) as raised:
        tabulate(text=text)
    assert "\n" not in str(raised.value)


def test_a_long_document_is_read_alike_in_every_window():
    text = "".join(f"Order {n}\n{n % 28 + 1} March 2031\n£{n % 90 + 5}.50\n\n" for n in range(1000, 2200))
    rows = tabulate(text=text).rows
    assert [row[1:] for row in rows] == [[f"{n % 28 + 1} March 2031", f"£{n % 90 + 5}.50"] for n in range(1000, 2200)]


WORDS = st.sampled_from(
    "Oak elm 12 3.50 £4 2031-05-04 Name: by (x) [1] - , | ** é 東京 😍 a=b \t # * 1. ===== up- http://a.example/b".split(
        " "
    )
)
LINES = st.lists(st.lists(WORDS, max_size=7).map(" ".join), min_size=1, max_size=12)
REAL_LINES = st.sampled_from([path.read_text("utf-8").splitlines() for path in sorted(CASES.glob("*.txt"))])
DAMAGED = st.builds(
    lambda lines, noise, at: lines[:at] + noise + lines[at + 1 :], REAL_LINES, LINES, st.integers(0, 20)
)


@given(st.one_of(LINES, DAMAGED), st.sampled_from([".txt", ".md"]))
def test_nothing_is_lost_and_nothing_is_made_up(tmp_path_factory, lines, suffix):
    path = tmp_path_factory.mktemp("document") / f"text{suffix}"
    path.write_text("\n".join(lines), "utf-8")
    try:
        table = tabulate(path)
    except NoTableError:
        return
    left = [list(line) for line in lines]

    def take(origin):
        left[origin.line][origin.start : origin.end] = " " * (origin.end - origin.start)
        return lines[origin.line][origin.start : origin.end]

    for row, origins in zip(table.rows, table.origins, strict=True):
        for cell, origin in zip(row, origins, strict=True):
            pieces = map(take, origin if isinstance(origin, list) else [origin] * bool(cell))
            assert "".join("".join(pieces).split()) == "".join((cell or "").split())
    for item in table.set_aside:
        assert take(item.origin) == item.text
    assert [mark for line in left for mark in line if mark.isalnum()] == []


def test_records_of_three_lines_stay_apart_though_their_values_come_round_again():
    names, towns = ["Ada Byron", "Alan Reed", "Emmy Lind", "Kurt Oakes"], ["Tilby", "Port Averill"]
    rows = [[names[n % 4], f"{n + 1} Mill Road", towns[n % 2]] for n in range(60)]
    assert tabulate(text="\n".join(line for row in rows for line in row)).rows == rows
