"""A command never writes over what it reads, and never throws finished work away."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import reference
from support import EXAMPLES

from rowmill.cli import inputs, output

STOCK = "Item,Count\nBolts,40\nNuts,12\nPins,3\n"
REFUSAL = "the command reads that file"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def folder(here):
    shutil.copytree(EXAMPLES / "shop", "shop")
    Path("in").mkdir()
    for name in ("a.csv", "b.csv", "t-1.csv", "in/c.csv", "in/d.csv"):
        Path(name).write_text(STOCK)
    Path("r.json").write_text("{}")
    Path("soft.csv").symlink_to("a.csv")
    Path("hard.csv").hardlink_to("a.csv")
    Path("linked").symlink_to("in")


@pytest.mark.parametrize(
    "command",
    [
        "a.csv -o a.csv", "a.csv -o ./in/../a.csv", "a.csv -o soft.csv", "soft.csv -o a.csv", "a.csv -o hard.csv",
        "b.csv a.csv -o a.csv", "in -o linked/d.csv", "a.csv --save a.csv", "a.csv --examples b.csv -o b.csv",
        "a.csv --recipe r.json --save r.json", "split a.csv -o a.csv", "split a.csv --examples b.csv -o b.csv",
        "read shop/page-1.html --save shop/page-1.html", "lists shop/page-1.html --seeds a.csv --save a.csv",
        "learn shop/kettle.html --field name=@a.csv -o a.csv", "induce shop -o shop/teapot.html",
        "extract r.json --links a.csv -o a.csv", "extract r.json shop -o r.json", "index shop -o shop/cosy.html",
        "classify x.index a.csv --examples b.csv -o a.csv", "smooth a.csv -o a.csv", "corpus build in -o in/c.csv",
    ],
)  # fmt: skip
def test_an_output_that_is_an_input_is_refused_before_the_work(run, folder, monkeypatch, command):
    monkeypatch.setattr("rowmill.tabulation.tabulate", None)
    monkeypatch.setattr("rowmill.page.Page.__init__", None)
    before = contents()
    result = run(command)
    assert (result.exit_code, REFUSAL in result.stderr, contents()) == (1, True, before)


@pytest.mark.parametrize(
    "command",
    [
        "read shop/page-1.html --follow 1 --save shop/page-2.html",
        "t-1.csv --all -o t.csv",
        "shop/page-1.html --follow 1 -o shop/page-2.html",
        "shop/page-1.html --follow 1 --save shop/page-2.html",
    ],
)
def test_an_input_or_output_that_only_the_work_names_is_spared_too(run, folder, command):
    before = contents()
    assert (REFUSAL in run(command).stderr, contents()) == (True, before)


def test_the_file_behind_standard_input_is_spared(folder):
    with open("a.csv") as source:
        result = subprocess.run([sys.executable, "-m", "rowmill", "-o", "a.csv"], stdin=source, capture_output=True)
    assert REFUSAL in result.stderr.decode()


def test_two_outputs_cannot_share_a_file(run, folder):
    assert "name the same file" in run("a.csv -o new.json --save ./new.json").stderr


def test_an_earlier_output_that_is_not_read_is_replaced(run, folder):
    for command in ["a.csv -o b.csv", "index shop -o shop/x.index", "index shop --add -o shop/x.index"]:
        assert run(command).exit_code == 0


def test_every_argument_that_names_a_file_to_read_says_so():
    names = ("FILE", "SOURCE", "PAGE", "INDEX", "WRAPPER", "PRIORS")
    unmarked = {
        (name, parameter.opts[-1])
        for name, command in reference.commands()
        for parameter in command.params
        if any(word in (parameter.metavar or "") for word in names) and type(parameter.type) is not type(inputs.FILE)
    }
    # A harvest writes only to a folder that is empty or its own.
    assert {one for one in unmarked if one[1] not in ("--output", "--save") and one[0] != "rowmill harvest"} == set()


def lock(monkeypatch, call, name):
    """Make a call fail for one target, as it does on Windows while that file is open."""
    real = getattr(os, call)

    def refusing(source, target):
        if Path(target).name == name:
            raise PermissionError(13, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, call, refusing)


def test_an_output_that_is_open_elsewhere_is_refused_before_the_work(run, folder, monkeypatch):
    lock(monkeypatch, "rename", "b.csv")
    monkeypatch.setattr("rowmill.tabulation.tabulate", None)
    assert "open in another program" in run("a.csv -o b.csv").stderr


def test_an_output_that_is_opened_during_the_work_is_written_beside_it(run, folder, monkeypatch):
    lock(monkeypatch, "replace", "b.csv")
    result = run("a.csv -o b.csv")
    [spare] = Path().glob("b-*.csv")
    assert (result.exit_code, spare.name in result.stderr, spare.read_text()) == (1, True, STOCK)


@pytest.mark.parametrize(("platform", "quoted"), [("linux", "'R&D.json'"), ("win32", '"R&D.json"')])
def test_a_hint_quotes_its_path_for_the_shell(run, folder, monkeypatch, platform, quoted):
    monkeypatch.setattr(output, "sys", SimpleNamespace(platform=platform, stdout=sys.stdout))
    assert f"--recipe {quoted}" in run("a.csv -o b.csv --save 'R&D.json'").stderr
    assert f"extract {quoted} PAGE" in run("read shop/page-1.html -o b.csv --save 'R&D.json'").stderr
