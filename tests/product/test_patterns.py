"""Text that would make a careless regular expression run away. A runaway shows as a test that never ends."""

import pytest

from rowmill import Page, find_lists, limits, read, split

UNITS = [" ", "1", "1,", "a", "a ", '"', "(", "-", ".", "a:", "a=", "\t", "1.", "/a", "@", "é", "' ", "- "]


@pytest.mark.parametrize("unit", UNITS)
def test_the_longest_line_of_one_thing(unit):
    line = "x" + unit * (limits.LINE_CHARACTERS // len(unit) // 2) + "y"
    try:
        assert len(split([line, line, line])) == 3
    except Exception as error:
        assert "past the limit" in str(error)
    page = Page.from_html(
        f"<ul>{f'<li class={unit * 999!r}><a href={line!r}>a</a><p>{line}' * 3}</ul>", url="https://a.example"
    )
    assert len(read(page)[0]) == len(find_lists(page, seeds=["a"])[0]) == 3
