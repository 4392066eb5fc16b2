"""Each document in `cases/` beside the rows that it should give, and the known faults."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAULTS

from rowmill import tabulate

CASES = sorted(path for path in (Path(__file__).parent / "cases").iterdir() if path.suffix != ".csv")


def expected(path):
    with path.with_suffix(".csv").open(encoding="utf-8", newline="") as stream:
        return [[cell or None for cell in row] for row in csv.reader(stream)]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_document_gives_its_finished_table(path):
    assert tabulate(path).rows == expected(path)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_two_examples_that_leave_the_first_column_out_settle_the_rest(path):
    rows = [row[1:] for row in expected(path) if any(row[1:])]
    assert tabulate(path, examples=sorted(rows, key=lambda row: row.count(None))[:2]).rows == rows


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(path, tmp_path):
    saved = tmp_path / path.name
    saved.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert tabulate(saved).rows == expected(path)


@pytest.mark.parametrize(
    ("name", "count", "at", "row"),
    [
        ("sections.md", 4, 2, ["Fish", "carp", "https://a.example/c", "Slow and calm."]),
        ("states.txt", 4, 2, ["Utah", "Redmesa", "Redmesa Institute"]),
        ("menu.txt", 3, 2, ["3", "Insalata Blu", "Salat mit Feigen und Nüssen", "€ 11,90"]),
        ("chat.txt", 5, 1, ["03.05.21, 10:00:09", "Bob", "😍"]),
        ("chat.txt", 5, 2, ["03.05.21, 10:01:12", "Ann", "Wait for it... it is coming"]),
        ("first-row.txt", 5, 0, ["Harry Potter", "J. K. Rowling", "ongoing"]),
        ("padded.txt", 4, 2, ["4", "Cy Oduya", "DF", "2003", None]),
        ("jobs.txt", 10, 4, ["Nurse", "St Thomas Hospital", "London"]),
    ],
)
def test_known_faults(name, count, at, row):
    table = tabulate(FAULTS / name)
    assert (len(table), table.rows[at]) == (count, row)


def test_a_space_after_every_line_changes_nothing():
    assert [row[-1] for row in tabulate(FAULTS / "values" / "trailing-spaces.txt").rows] == [
        "£8.50",
        "£6.00",
        "£15.50",
        "£13.00",
    ]


@given(st.sampled_from(CASES), st.randoms(use_true_random=True), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_what_cannot_be_seen_at_the_ends_of_lines_changes_nothing(tmp_path_factory, path, rng, encoding):
    def result(table):
        return table.columns, table.rows, table.score, [(item.text, item.reason) for item in table.set_aside]

    # In Markdown, two spaces are a line break.
    spaces = ["", " "] if path.suffix == ".md" else ["", " ", "   ", "\t", "\u00a0"]
    spaces, end = rng.sample(spaces, rng.randint(1, len(spaces))), rng.choice(["\n", "\r\n"])
    saved = tmp_path_factory.mktemp("ends") / path.name
    lines = path.read_text("utf-8").splitlines()
    saved.write_bytes("".join(line.rstrip() + rng.choice(spaces) + end for line in lines).encode(encoding))
    assert result(tabulate(saved)) == result(tabulate(path))
