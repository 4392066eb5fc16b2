import codecs

import pytest

LIST = "Ada Lovelace (1815)\nKurt Gödel (1906)\nAlan Turing (1912)\nGrace Hopper (1906)\n"
TABLE = "column_1,year\nAda Lovelace,1815\nKurt Gödel,1906\nAlan Turing,1912\nGrace Hopper,1906\n"


@pytest.mark.parametrize(
    "content",
    [
        LIST.encode(),
        LIST.replace("\n", "\r\n").encode(),
        LIST.replace("\n", "\r").encode(),
        LIST.replace("\n", "\n\n").encode(),
        codecs.BOM_UTF8 + LIST.encode(),
        LIST.encode("utf-16"),
        f"People of note\n\n{LIST}".encode(),
        f"```text\n{LIST}```\n".encode(),
        LIST.replace("Kurt", "\x1b[1;32mKurt\x1b[0m").encode(),
    ],
)
def test_a_list_as_people_save_it(run, content):
    assert run("split", content).stdout == TABLE


def test_another_encoding_must_be_named(run):
    assert "--encoding" in run("split", LIST.encode("cp1252")).stderr
    assert run("split --encoding cp1252", LIST.encode("cp1252")).stdout == TABLE


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no lines"), (b"\n \n", "no lines"), (b"PK\0\1", "binary"), (b"a" * 10**6, "limit")],
    ids=range(4),
)
def test_bad_input_is_one_line(run, content, message):
    result = run("split", content)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


@pytest.mark.parametrize("separator", [",", ";", "\t", " | "])
def test_a_header_names_the_columns_and_a_title_is_set_aside(run, separator):
    lines = ["Trees of the park", "", "Tree,Height", "oak,12", "", "elm,30", "ash,9"]
    result = run("split", "\n".join(lines).replace(",", separator))
    assert result.stdout == "Tree,Height\noak,12\nelm,30\nash,9\n"
    assert "'Trees of the park' aside as a title" in result.stderr
    assert "skipped 2 empty lines" in result.stderr


@pytest.mark.parametrize("separator", ",;\t")
def test_a_line_break_in_a_quoted_cell_stays_in_its_cell(run, separator):
    table = 'name,address,age\nAda,"1 Elm Road\n\nLeeds",36\nBo,York,41\n"Cy\nLi",Hull,29\n'
    result = run("split", table.replace(",", separator))
    assert result.stdout == table
    assert "skipped" not in result.stderr


def test_stray_quotes_join_no_lines(run):
    assert len(run("split --no-header", 'a;"oak;1\nb;elm;2\nc;ash 12";3\nd;fir;4\n').stdout.splitlines()) == 5


def test_a_header_can_be_forced_or_ruled_out(run):
    assert run("split --header", "tree,kind\noak,broad\nfir,needle").stdout.startswith("tree,kind\n")
    assert run("split --no-header", "name,year\nAda,1815\nAlan,1912").stdout.count("\n") == 4


def test_a_corrected_split_guides_next_months_list(run, here):
    (here / "fixed.csv").write_text("given;family;born\nEmmy;Noether;1882\nJohn;Backus;1924\n")
    result = run("split --examples fixed.csv", LIST)
    assert result.stdout.splitlines()[:2] == ["given,family,born", "Ada,Lovelace,1815"]
    assert "no example matches" in result.stderr


def test_doubtful_rows_are_named(run):
    assert "1 doubtful row: 7" in run("split", "a,b,c\n" * 6 + "d,e\n").stderr


def test_types_and_an_output_file(run, here):
    run("split --types --columns name,born -o out.jsonl", LIST)
    assert (here / "out.jsonl").read_text().startswith('{"name": "Ada Lovelace", "born": 1815}')
