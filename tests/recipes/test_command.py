"""`rowmill tabulate`, its short form, and what every command does with awkward streams."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.pages import TOOLS, shop

STOCK = "Item,Count\nBolts,40\nNuts,75\nWashers,12\n"
PEOPLE = "Ada Byron, 1815\nAlan Turing, 1912\nGrace Hopper, 1906\n"


@pytest.fixture
def shell(here):
    Path("stock.csv").write_text(STOCK)

    def invoke(arguments, **environment):
        command = f"{sys.executable} -m rowmill {arguments}"
        return subprocess.run(command, shell=True, capture_output=True, env={**os.environ, **environment})

    return invoke


def test_a_source_or_an_option_first_is_tabulate(run):
    Path("stock.csv").write_text(STOCK)
    forms = ["tabulate stock.csv", "stock.csv", "--format csv stock.csv", "-", "tabulate"]
    assert [run(form, stdin=STOCK).stdout for form in forms] == [STOCK] * len(forms)
    assert "Did you mean 'split'?" in run("spilt stock.csv").stderr


def test_the_help_starts_with_the_front_door(run):
    commands = [line.split()[0] for line in run("--help").stdout.partition("Start here:")[2].splitlines() if line]
    assert commands[0] == "tabulate"
    assert commands.index("serve") < commands.index("split")


@pytest.mark.parametrize(
    "options",
    ["--example 'born=1815|who=Ada Byron'", "--example '1815|Ada Byron' --fields born,who", "--examples rows.csv"],
)
def test_examples_are_typed_or_come_from_a_file(run, options):
    Path("rows.csv").write_text("born;who\n1815;Ada Byron\n")
    assert run(f"- {options}", stdin=PEOPLE).stdout.splitlines()[::3] == ["born,who", "1906,Grace Hopper"]


def test_what_was_set_aside_is_counted_and_can_be_shown(run):
    assert "--set-aside shows" in run("- --role 2=aside", stdin=PEOPLE).stderr
    where, _, text = run("- --role 2=aside --set-aside --format tsv", stdin=PEOPLE).stdout.splitlines()[1].split("\t")
    assert (where, text) == ("line 2", "Alan Turing, 1912")


def test_columns_are_hidden_and_renamed_and_a_recipe_may_be_typed(run):
    assert run("- --hide Count --rename Item=part", stdin=STOCK).stdout == "part\nBolts\nNuts\nWashers\n"
    assert run("""- --recipe '{"header_row": false}'""", stdin=STOCK).stdout.endswith("\n" + STOCK)


def test_other_tables_are_named_and_all_are_written(run):
    hours = "<table><tr><th>Day<th>Opens<tr><td>Monday<td>9:00<tr><td>Friday<td>8:30<tr><td>Sunday<td>11:00</table>"
    Path("shop.html").write_text(shop(TOOLS, hours))
    assert "also found: --table 2" in run("shop.html").stderr
    run("shop.html --all --match friday -o t.csv")
    assert [path.read_text().splitlines()[0] for path in Path().glob("t-*.csv")] == ["Day,Opens"]
    assert run("shop.html --all --table 2").exit_code == 2


@pytest.mark.parametrize("command", ["tabulate", "read"])
@pytest.mark.parametrize("delay", ["inf", "nan", "-1"])
def test_a_delay_that_cannot_be_waited_out_is_refused(run, command, delay):
    assert "Invalid value for '--delay'" in run(f"{command} x.html --follow 1 --delay {delay}").stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full and a POSIX shell")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stock.csv >/dev/full", b"No space left"),
        ("--help >/dev/full", b"No space left"),
        ("stock.csv >&-", b"which is closed"),
        ("tabulate <&-", b"it is closed"),
    ],
)
def test_a_stream_that_cannot_be_used_is_one_line(shell, arguments, message):
    result = shell(arguments)
    assert (result.returncode, message in result.stderr.splitlines()[-1]) == (1, True), result.stderr
    assert b"Traceback" not in result.stderr


def test_a_narrow_console_encoding_loses_nothing_of_a_table(shell):
    result = shell("stock.csv --rename Item=品名 --hide 値段", PYTHONIOENCODING="cp1252")
    assert result.stdout.decode().startswith("品名,Count")
    assert rb"'\u5024\u6bb5'" in result.stderr


@pytest.mark.parametrize("option", ["-o no/such/t.csv", "--save no/such/r.json"])
def test_a_folder_that_is_not_there_is_refused_before_any_fetching(run, site, option):
    assert "cannot write no/such/" in run(f"{site.add('/', shop())} --follow 9 {option}").stderr
    assert site.paths == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_is_spelled_out(run):
    Path("in").mkdir()
    Path("in", os.fsdecode(b"caf\xe9.txt")).write_text(PEOPLE)
    assert run("in").stdout.splitlines()[1] == r"Ada Byron,1815,in/caf\xe9.txt"
