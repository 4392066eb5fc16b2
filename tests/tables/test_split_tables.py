from pathlib import Path

import pytest
from support.office import statement

from rowmill import split

FAULTS = Path(__file__).parent.parent / "faults"
SHELL = " boat  | seats\n-------+------\n Heron |    42\n Tern  |\n(2 rows)\n"


def test_a_ruler_gives_columns_and_names_and_rows_stay_in_place():
    table = split((FAULTS / "ruler.txt").read_text())
    assert table.columns == ["Place", "Div", "Time", "Name", "Ag", "S", "Race#", "City"]
    assert table.rows[1:3] == [[None] * 8, ["1", "MOPEN", "17:56", "Tom Reed", "24", "M", "378", "Dover NH"]]


def test_an_odd_line_moves_no_other():
    table = split(SHELL)
    assert table.rows[2:] == [["Heron", "42"], ["Tern", None], ["(2 rows)", None]]
    assert table.row_scores[-1] < 0.5


def test_one_role_a_cell_in_a_listing():
    assert split((FAULTS / "ls.txt").read_text()).rows[1][1:5] == ["17", "root", "root", "224"]


@pytest.mark.parametrize(
    ("name", "line", "text"),
    [
        ("packages.txt", 0, "Package,Version"),
        ("packages.txt", 1, "alpha,1.2.0"),
        ("first-row.txt", 1, "Harry Potter,J. K. Rowling,ongoing"),
        ("contents.txt", 1, ",Summary,iv"),
    ],
)
def test_the_command_tells_a_header_from_a_first_record(run, name, line, text):
    assert run("split", (FAULTS / name).read_text()).stdout.splitlines()[line] == text


def test_the_command_sets_a_row_count_aside(run):
    result = run("split", SHELL)
    assert result.stdout == "boat,seats\nHeron,42\nTern,\n"
    assert "'(2 rows)' aside as a footer" in result.stderr


def test_a_first_line_that_names_too_few_columns_is_kept(run):
    assert len(run("split --columns 4", "A1,5;x\nBob;2,5;y\nCy;3,5;z\nDi;4;:w\n").stdout.splitlines()) == 5


def test_a_forced_header_that_does_not_fit_is_said_to_be_set_aside(run):
    assert "aside as a header" in run("split --header --columns 3", "who;n\nBo Li;2\nCy Ng;3\n").stderr


def test_a_header_of_two_rows_is_joined(run):
    result = run("split", ",Sales,,Costs,\nShop,2021,2022,2021,2022\nLeeds,4,5,6,7\nYork,41,52,63,7\nHull,3,3,12,1\n")
    assert result.stdout.splitlines()[:2] == ["Shop,Sales 2021,Sales 2022,Costs 2021,Costs 2022", "Leeds,4,5,6,7"]


@pytest.mark.parametrize("command", ["split", "read"])
def test_other_commands_point_to_tabulate(run, here, command):
    (here / "a.pdf").write_bytes(statement(1)[0])
    assert "is a PDF, not " in (message := run(f"{command} a.pdf").stderr)
    assert "rowmill tabulate" in message
