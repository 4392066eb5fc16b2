"""Text that would make a careless regular expression run away. A runaway shows as a test that never ends."""

import sys
from contextlib import suppress

import pytest

from rowmill import Page, RowmillError, find_lists, limits, read, split

UNITS = [" ", "1", "1,", "a", "a ", '"', "(", "-", ".", "a:", "a=", "\t", "1.", "/a", "@", "é", "' ", "- ", "“a,"]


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


def steps(*args, **options):
    """The lines of Python that `split` runs. Unlike time, the count is the same on every machine."""
    count = 0

    def trace(frame, event, arg):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(RowmillError):
            split(*args, **options)
    finally:
        sys.settrace(previous)
    return count


GROWING = {
    **{repr(unit): lambda size, unit=unit: ["x" + unit * size + "y"] * 3 for unit in [*UNITS, "a 😍 "]},
    "one long row among short ones": lambda size: ["a,b"] * size + ["a,b" + "," * size],
    "many lines": lambda size: [f"Ada {n} ({n})" for n in range(size // 4)],
}


@pytest.mark.parametrize("name", GROWING)
def test_four_times_the_text_takes_about_four_times_the_steps(name):
    steps(GROWING[name](8))  # Whatever is loaded or compiled only once.
    small, large = (steps(GROWING[name](size)) for size in (240, 960))
    assert large < 6 * small
