from pathlib import Path

import pytest

from rowmill import tabulate

CASES = Path(__file__).parent / "cases"


def test_keyed_lines_under_a_line_of_their_own_are_one_record():
    text = "".join(
        f"@book{{{key},\n    {one},\n    {other},\n    year   = {{{year}}}\n}}\n"
        for key, one, other, year in [
            ("marsh", "author = {Marsh, Edda}", "title  = {Winter Ferry}", 2029),
            ("oakes", "title  = {The Salt Road}", "author = {Oakes, Jon}", 2030),
            ("calloway", "author = {Calloway, Ruth}", "title  = {Small Hours}", 2031),
        ]
    )
    row = tabulate(text=text).to_dicts()[1]
    assert (row["author"], row["title"], row["year"]) == ("Oakes, Jon", "The Salt Road", "2030")


def test_speakers_who_take_turns_are_values_and_no_keys():
    turns = [["Ann", "Is it open?"], ["Bo", "Not yet."], ["Ann", "When?"], ["Bo", "At nine."], ["Ann", "Thanks."]]
    assert tabulate(text="\n".join(": ".join(turn) for turn in turns)).rows == turns


def test_a_log_s_message_is_one_cell_whatever_recurs_in_it():
    text = "".join(f"[Sun Mar 02 04:47:{n}4 2031] [notice] pump_init() found valve {n}, ok\n" for n in range(5))
    assert tabulate(text=text).to_dicts()[1] == {
        "time": "Sun Mar 02 04:47:14 2031",
        "level": "notice",
        "message": "pump_init() found valve 1, ok",
    }


def test_a_markdown_table_is_no_part_of_a_longer_list_beside_it():
    items = "".join(f"- [Source {n}](https://a.example/{n}) - Maps of district {n}.\n" for n in range(14))
    table = tabulate(text=f"# Sources\n\n{items}\n| Code | Town |\n| --- | --- |\n| TB | Tilby |\n| DM | Dunmere |\n")
    tables = {len(found): found.rows[-1] for found in [table, *table.others]}
    assert tables == {14: ["Source 13", "https://a.example/13", "Maps of district 13."], 2: ["DM", "Dunmere"]}


def test_the_number_before_a_link_is_no_part_of_its_title(tmp_path):
    books = [("Salt Road", "A long walk"), ("Winter Ferry", "Two sisters"), ("Small Hours", "Nine tales")]
    (tmp_path / "books.md").write_text("".join(f"1. [{one}](https://a.example/) - {other}\n" for one, other in books))
    assert tabulate(tmp_path / "books.md").rows[1] == ["1", "Winter Ferry", "https://a.example/", "Two sisters"]


def test_a_key_that_the_first_line_lacks_gets_a_column_of_its_own():
    lines = ["pump=north,flow=12,state=on", "pump=east,flow=7,shed=cellar,state=on", "pump=west,shed=attic,state=off"]
    lines += ["pump=south,flow=4,state=off", "pump=old,flow=19,shed=cellar", "pump=new,flow=3,state=on"]
    assert tabulate(text="\n".join(lines)).to_dicts()[2] == {
        "pump": "west",
        "flow": None,
        "shed": "attic",
        "state": "off",
    }


def test_three_records_of_three_lines_need_nothing_between_them():
    rows = [row.split(",") for row in (CASES / "addresses.csv").read_text().splitlines()[:3]]
    assert tabulate(text="\n".join(line for row in rows for line in row)).rows == rows


@pytest.mark.parametrize("count", [200, 1000])
def test_a_long_run_of_like_records_keeps_each_line_with_its_own_record(count):
    names = ["Ada Lovelace", "Alan Mathison Turing", "Grace Hopper", "John von Neumann", "Emmy Noether", "Kurt Gödel"]
    places = [("London", "England"), ("New York", "United States"), ("Brno", "Czechia"), ("Rio de Janeiro", "Brazil")]
    rows = [[names[n % 6], f"{n % 400 + 1} Mill Road", *places[n % 4]] for n in range(count)]
    assert tabulate(text="".join("{}\n{}\n{}, {}\n".format(*row) for row in rows)).rows == rows
