"""A number keeps its sign, however that is written."""

from random import Random

import pytest
from support import FAULTS

from rowmill import split, tabulate

NAMES = "Sales,Rent,Wages,Interest,Fees,Office supplies,Bank charges,Travel,Insurance,Cost of goods".split(",")
SIGNS = ["({})", "(${})", "$({})", "({} €)", "{}-", "${}-", "{}−", "{} CR", "{}DR", "−{}", "-${}", "−€{}", "-€ {}"]
LINES = ["{name} {amount}", "{name}: {amount}", "{name} - {amount}", "{amount} {name}", "2031-05-14 {name} {amount}"]


def split_rows(text):
    return split(text).rows


def tabulated_rows(text):
    return tabulate(text=text).rows


either_call = pytest.mark.parametrize("rows_of", [split_rows, tabulated_rows])


@either_call
@pytest.mark.parametrize("name", ["values/brackets.txt", "values/trailing-minus.txt"])
def test_a_statement_s_amounts_come_as_they_are_written(rows_of, name):
    text = (FAULTS / name).read_text("utf-8")
    assert rows_of(text) == [line.split() for line in text.splitlines()]


@either_call
@pytest.mark.parametrize("sign", SIGNS)
def test_no_amount_loses_its_sign(rows_of, sign):
    rng = Random(sign)
    for line in LINES:
        for share in (0.3, 0.7, 1):
            form, names = rng.choice(["{:.2f}", "{:,.2f}"]), rng.sample(NAMES, rng.randint(4, 9))
            numbers = [form.format(rng.uniform(1, rng.choice([900, 9_000]))) for _ in names]
            amounts = [sign.format(number) if rng.random() < share else number for number in numbers]
            text = "\n".join(line.format(name=name, amount=own) for name, own in zip(names, amounts, strict=True))
            cells = [cell for row in rows_of(text) for cell in row if cell]
            assert [amount for amount in amounts if not any(amount in cell for cell in cells)] == [], text


@either_call
def test_whole_numbers_keep_the_brackets_that_only_some_have(rows_of):
    assert [
        row[1] for row in rows_of("Sales 900\nRent (500)\nWages (300)\nFees (20)")
    ] == "900 (500) (300) (20)".split()


@either_call
@pytest.mark.parametrize("numbers", [("1954", "1961", "1985"), ("12", "7", "130"), ("45.25%", "30.10%", "24.65%")])
def test_brackets_round_every_year_count_or_share_are_no_signs(rows_of, numbers):
    rows = [list(row) for row in zip(["Seven Samurai", "Yojimbo", "Ran"], numbers, strict=True)]
    assert rows_of("\n".join(f"{name} ({number})" for name, number in rows)) == rows


def test_the_dash_of_a_numbering_is_no_sign():
    assert [row[0] for row in split_rows("1- Oslo, Norway\n2- Rome, Italy\n3- Lima, Peru")] == ["1", "2", "3"]
