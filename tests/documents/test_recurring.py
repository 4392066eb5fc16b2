"""A line that recurs among the records is a page's header only where there are pages."""

import pytest
from support import FAULTS

from rowmill import tabulate

TOPICS = (
    "Parts of a hive,Smokers and veils,Siting an apiary,Opening a colony,Finding the queen,Keeping records,"
    "Common diseases,Feeding in spring,Taking a crop,Jars and labels,Wintering,Selling honey"
).split(",")
ITEMS = [f"- {topic}" for topic in TOPICS]


def with_between(*lines):
    one, other = ([line.format(page) for line in lines] for page in (1, 2))
    return "\n".join([*ITEMS[:4], *one, *ITEMS[4:9], *other, *ITEMS[9:]])


def test_an_item_that_a_word_file_has_twice_is_a_row_twice():
    items = [row[-1] for row in tabulate(FAULTS / "values" / "repeated-item-dropped.docx").rows]
    assert len(items) == 13
    assert items[3] == items[9] == "Lunch 12:30 PM to 1:30 PM"


@pytest.mark.parametrize("around", ["{}", "\n{}\n"])
@pytest.mark.parametrize("line", ["Lunch 12:30 PM to 1:30 PM", "Coffee in the yard (free)"])
def test_with_no_sign_of_pages_a_recurring_line_is_kept(line, around):
    table = tabulate(text=with_between(around.format(line)))
    assert not table.set_aside
    assert len(table) == len(TOPICS) + 2


@pytest.mark.parametrize(
    "text",
    [
        with_between("", "Page {}", "", "Beekeeping course, spring term", ""),
        with_between("", "Beekeeping course, sheet {}", ""),
        "Beekeeping course, spring term\n\n" + with_between("", "Beekeeping course, spring term", ""),
    ],
    ids=["page numbers", "a number that counts up", "also above the first record"],
)
def test_with_one_it_is_a_page_header(text):
    table = tabulate(text=text)
    assert table.rows == [[topic] for topic in TOPICS]
    assert "page header" in {item.reason for item in table.set_aside}
