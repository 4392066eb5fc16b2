"""The checks, long form and the layout."""

from playwright.sync_api import expect
from support import needs
from support.serving import csv_of_command
from support.workbench import rows_of

pytestmark = needs("chromium")


def test_a_failed_check_leads_to_the_broken_row_and_passes_once_that_is_dropped(app):
    lines = [f"Desk {n},Ann Lee,{n}.50,2021-03-{n % 28 + 1:02}" for n in range(120)]
    lines[100] = "Bed,8.00,2021-01-02"
    app.open({"stock.csv": "\n".join(["item,maker,price,day", *lines])})
    expect(app.tab.get_by_label("Doubtful first")).to_be_visible()
    app.choose("1 check fails", "Row 101 is shifted")
    expect(app.tab.locator("tr.doubtful [data-at='0,0']")).to_have_text("Bed")
    expect(app.cell(0, 0)).to_be_focused()
    app.drop(100)
    expect(app.button("Checks pass")).to_be_visible()
    assert [row[0] for row in rows_of(app.download().read_text("utf-8"))[100:102]] == ["Desk 99", "Desk 101"]


def test_a_cross_tab_in_long_form(app, here):
    app.write("region,2020,2021\nNorth,1,2\nSouth,3,4\nEast,5,7\n")
    app.box("Long form").check()
    assert app.rows[:2] == [["North", "2020", "1"], ["North", "2021", "2"]]
    assert rows_of(csv_of_command(app.copy("Command"))) == app.table


def test_a_pattern_is_typed_refused_mended_and_taken_out(app, here):
    app.write("Ada Lovelace (1815)\nAlan Turing (1912)\nGrace Hopper (1906)\nKurt Gödel (1906)")
    guessed = app.table
    app.button("Layout…").click()
    app.box("Read it as").select_option("")
    app.enter("Records", "(?P<given>")
    expect(app.tab.locator("dialog .problem")).not_to_be_empty()
    app.box("Records").fill(r"(?P<given>\w+) (?P<rest>.*)")
    app.submit()
    assert app.table[:2] == [["given", "rest"], ["Ada", "Lovelace (1815)"]]
    assert rows_of(csv_of_command(app.copy("Command"))) == app.table
    app.take_out("Layout")
    assert app.table == guessed


def test_a_pages_guessed_selectors_can_be_changed(app):
    tools = [("Awl", 2), ("Brace", 31), ("Clamp", 12), ("Drill", 64), ("File", 7)]
    items = "".join(f"<li class=tool data-n=n{cost}><h3>{name}</h3><b>${cost}.00</b></li>" for name, cost in tools)
    app.open({"shop.html": f"<ul>{items}</ul>"})
    app.button("Layout…").click()
    expect(app.box("Records")).not_to_have_value("")
    app.box("Columns").fill("tool: h3\ncost: b::text")
    app.submit()
    assert app.table[:2] == [["tool", "cost"], ["Awl", "$2.00"]]
