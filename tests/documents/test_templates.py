"""Texts that a program wrote come out by the template that recurs in them."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import tabulate
from rowmill.layouts.templates.guessing import template_of_text

MESSAGES = ["Started in 3 s", "Lost the link: retrying", "User ann signed in", "cache is 80% full", "Stopped"]
FORMATS = {
    "2031-03-03 10:00:{s:02},250 {level} [{name}] {message}": ["time", "level", "context", "message"],
    "2031-03-03T10:00:{s:02}Z - app.{name} - {level} - {message}": ["time", "logger", "level", "message"],
    "[03/Mar/2031 10:00:{s:02}] {level} [app.{name}.views:{n}] {message}": [
        "time",
        "level",
        "logger",
        "line",
        "message",
    ],
    "Mar  3 10:00:{s:02} oak {name}[{n}]: {message}": ["time", "host", "program", "pid", "message"],
    "{level} 2031/03/03 10:00:{s:02} {name}: {message}": ["level", "time", "logger", "message"],
    "src/{name}.py:{n}:{s}: E{n} {message}": ["file", "line", "column", "code", "message"],
    "C:\\My Work\\{name}.c({n}) : Warning[Pe{n}]: {message}": ["file", "line", "level", "code", "message"],
}


def log(form, count, seed=0):
    """The lines, and each one's message."""
    chance = random.Random(seed)
    values = [
        {
            "s": at % 60,
            "n": chance.randrange(100, 999),
            "level": chance.choice(["INFO", "WARN", "ERROR"]),
            "name": chance.choice(["db", "web", "mailer"]),
            "message": chance.choice(MESSAGES),
        }
        for at in range(count)
    ]
    return [form.format(**own) for own in values], [own["message"] for own in values]


@pytest.mark.parametrize("form", FORMATS)
def test_a_log_has_its_fields_and_one_cell_for_its_message(form):
    lines, messages = log(form, 30)
    table = tabulate(text="\n".join(lines))
    assert table.columns == FORMATS[form]
    assert [row[-1] for row in table.rows] == messages


@given(st.sampled_from(list(FORMATS)), st.integers(0, 10_000))
def test_a_long_texts_first_records_are_those_of_its_first_part(form, seed):
    lines, _ = log(form, 400, seed)
    assert tabulate(text="\n".join(lines)).rows[:40] == tabulate(text="\n".join(lines[:40])).rows


def test_a_stack_trace_is_part_of_its_entry_and_that_is_said():
    lines, _ = log(next(iter(FORMATS)), 4)
    trace = [f"#{at} /srv/app/Kernel.php({at + 10}): handle()" for at in range(50)]
    table = tabulate(text="\n".join([*lines[:2], *trace, *lines[2:]]))
    assert len(table) == 4
    assert table.rows[1][-1].endswith(" ".join(trace))
    assert "joined 50 further lines to the records above them" in table.notes


def test_an_entry_that_breaks_the_template_past_the_sample_is_a_row_and_is_doubted():
    lines, _ = log("Mar  3 10:00:{s:02} oak {name}[{n}]: {message}", 3_000)
    lines[2_990] = "Mar  3 10:59:59 last message repeated 2 times"
    table = tabulate(text="\n".join(lines))
    assert len(table) == 3_000
    assert table.rows[2_990] == ["Mar  3 10:59:59", None, None, None, "last message repeated 2 times"]
    assert [check.rows for check in table.checks if not check.passed] == [[2_990]]


def test_a_builds_chatter_is_set_aside_and_its_modules_are_a_column():
    text = """Running checks
***** Module shop.cart
shop/cart.py:12:0: C0301: Line too long
    total = price * count
shop/cart.py:40:4: W0612: Unused variable
***** Module shop.till
shop/till.py:7:0: C0114: Missing docstring
Done in 2 s"""
    table = tabulate(text=text)
    assert table.rows == [
        ["shop.cart", "shop/cart.py", "12", "0", "C0301", "Line too long total = price * count"],
        ["shop.cart", "shop/cart.py", "40", "4", "W0612", "Unused variable"],
        ["shop.till", "shop/till.py", "7", "0", "C0114", "Missing docstring"],
    ]
    assert {("Running checks", "preamble"), ("Done in 2 s", "fits no pattern")} <= {one[:2] for one in table.set_aside}


@pytest.mark.parametrize("numbered", [False, True])
def test_subtitles(numbered):
    cues = [
        ("0:00:01.400", "0:00:02.860", "Good morning."),
        ("0:00:03.000", "0:00:05.920", "Two lines,\nsaid at once."),
    ] * 2
    text = "\n".join(
        f"{at}\n{a} --> {b}\n{c}\n" if numbered else f"{a},{b}\n{c}\n" for at, (a, b, c) in enumerate(cues, 1)
    )
    table = tabulate(text=text)
    assert table.columns[-3:] == ["start", "end", "text"]
    assert [row[-3:] for row in table.rows] == [[a, b, c.replace("\n", " ")] for a, b, c in cues]


def test_a_ledger_has_a_row_for_each_posting():
    text = "2031/03/01 Grocer\n    Expenses:Food     £4.20\n    Assets:Cash\n\n" * 2
    assert (
        tabulate(text=text).rows
        == [["2031/03/01", "Grocer", "Expenses:Food", "£4.20"], ["2031/03/01", "Grocer", "Assets:Cash", None]] * 2
    )


def test_blocks_of_keys_with_several_to_a_line_and_remarks_between():
    block = "---- Step {0} ----\nTemp = 1.{0} Press = -5.{0}\nEnergy = 7.{0} Volume = 3{0}\nBonds = {0} Angles = 2{0}\n"
    table = tabulate(
        text="Run of 4 steps\n"
        + "Neighbour list rebuilt\n".join(block.format(at) * 1 + block.format(at + 1) for at in (1, 3))
    )
    assert table.columns == ["Step", "Temp", "Press", "Energy", "Volume", "Bonds", "Angles"]
    assert table.rows == [
        [f"{at}", f"1.{at}", f"-5.{at}", f"7.{at}", f"3{at}", f"{at}", f"2{at}"] for at in (1, 2, 3, 4)
    ]


def test_a_tag_that_comes_again_lists_its_values():
    record = "TY  - JOUR\nT1  - Moths {0}\nA1  - Reed, T.\nA1  - Li, W.\nY1  - 203{0}\nJF  - Field Notes\n\n"
    table = tabulate(text="".join(map(record.format, range(3))))
    assert table.to_dicts()[2] == {
        "TY": "JOUR",
        "T1": "Moths 2",
        "A1": "Reed, T., Li, W.",
        "Y1": "2032",
        "JF": "Field Notes",
    }


def test_a_mails_body_is_one_cell_even_where_it_looks_like_headers():
    mail = (
        "From ann@example.org Mon Mar  {0} 09:10:05 2031\nFrom: ann@example.org\nDate: {0} Mar 2031\n"
        "Subject: rota: week {0},\n\tand the shed\n\nDate: some day\nFrom now on we water twice.\n\n"
    )
    table = tabulate(text="".join(map(mail.format, range(1, 4))))
    assert table.to_dicts()[1] == {
        "From": "ann@example.org",
        "Date": "2 Mar 2031",
        "Subject": "rota: week 2, and the shed",
        "body": "Date: some day From now on we water twice.",
    }


def test_a_line_of_names_above_words_names_them():
    text = (
        "#Fields: date time method path status\n"
        + "2031-03-03 10:00:01 GET /a 200\n2031-03-03 10:00:02 PUT /b 404\n" * 2
    )
    table = tabulate(text=text)
    assert (table.columns, table.rows[1]) == (
        ["date", "time", "method", "path", "status"],
        ["2031-03-03", "10:00:02", "PUT", "/b", "404"],
    )


def test_a_table_with_times_in_it_stays_a_table():
    text = "time,site,level\n" + "".join(f"2031-03-03 10:00:0{at},weir {at},1.{at}\n" for at in range(6))
    table = tabulate(text=text)
    assert (table.columns, table.rows[1]) == (["time", "site", "level"], ["2031-03-03 10:00:01", "weir 1", "1.1"])


def test_blank_lines_elsewhere_do_not_part_blocks():
    block = "---- Step {0} ----\nTemp = 1.{0} Press = -5.{0}\nEnergy = 7.{0} Volume = 3{0}\nBonds = {0} Angles = 2{0}\n"
    remarks = "".join(f"# {word} is set\n\n" for word in ["size", "mass", "heat", "time", "rate", "seed"])
    text = remarks + "".join(map(block.format, range(7)))
    assert "(?P<Step>" in template_of_text(text.split("\n")).records
