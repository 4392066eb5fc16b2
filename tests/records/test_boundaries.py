"""Embley's five heuristics, each on a case worked by hand, and their combination."""

import pytest

from rowmill import Page, read
from rowmill.layouts.pages.regions.boundaries import heuristic_ranks, labels_of, rank_separators


def labelled(html):
    return labels_of(Page.from_html(f"<div>{html}</div>").nodes[2], [])


def headings(spec):
    """ "2ab" is an <h2> that holds "ab"."""
    return "".join(f"<h{part[0]}>{part[1:]}</h{part[0]}>" for part in spec.split())


@pytest.mark.parametrize(
    ("heuristic", "spec", "expected"),
    [
        # h2 occurs 2 times, h3 3 times and h4 4 times.
        ("count", "2x 3x 4x 4x 3x 4x 2x 3x 4x", ["h4", "h3", "h2"]),
        # The counts are 2, 3 and 6. Their median is 3, from which h3 is 0 away, h2 is 1 and h4 is 3.
        ("once a record", "2x 4x 3x 4x 4x 3x 4x 2x 3x 4x 4x", ["h3", "h2", "h4"]),
        # h3 is followed by h4 3 times in 3, h2 by h3 2 times in 3, and h4 by h2 or h3 1 time in 3.
        ("repeating pairs", "2x 2x 3x 4x 3x 4x 2x 3x 4x", ["h3", "h2", "h4"]),
        # h3 starts at 2, 12 and 22, which is even. h2 starts at 0, 4 and 20, which is not.
        ("evenness", "2x 3x 2xxxxxxx 3xxxxxxx 2x 3x", ["h3", "h2"]),
        # The higher heading is the likelier separator, wherever it comes.
        ("known separator", "4x 2x 3x 4x 2x 3x", ["h2", "h3", "h4"]),
    ],
)
def test_one_heuristic(heuristic, spec, expected):
    assert heuristic_ranks(labelled(headings(spec)))[heuristic] == expected


def test_the_certainties_combine():
    """h2 is first for all but the count, so its doubt is .155 * .225 * .345 * .04 * .675, far below that of h4."""
    assert rank_separators(labelled(headings("2a 4b 4c 2d 4e 4f 2g 4h 4i"))) == ["h2", "h4"]


def test_records_start_at_the_likeliest_separator_and_not_at_the_commonest():
    names = ["Oak", "Elm", "Ash", "Yew"]
    html = "".join(
        f"<hr><b>{name}</b><br>Height: {at + 9} m<br><i>Seen {at + 2} times</i><br>" for at, name in enumerate(names)
    )
    assert [row[0] for row in read(Page.from_html(f"<div>{html}</div>"))[0].rows] == names
