import pytest

from rowmill.text.paging import claimed_count, page_place


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("45 results", 45),
        ("Showing 1–10 of 1,045", 1045),
        ("Displaying 1 to 24 (of 204 products)", 204),
        ("Showing 10 of 33", 33),
        ("Results: 51", 51),
        ("Found 45 teapots", 45),
        ("12 open jobs found", 12),
        ("Artikel 1 - 28 von 1.074", 1074),
        ("Page 1 of 5 (45 results)", 45),
        ("Tea\n12 items\n45 results\n10 results per page", 45),
        ("210 Items", 210),
        ("12 items\n7 items", None),
        ("About 4,500 results", None),
        ("1-48 of over 9,000 results", None),
        ("1000+ results", None),
        ("Show 20 results", None),
        ("Next 10 results", None),
        ("Cart: 3 items", None),
        ("Page 2 of 9", None),
        ("Pages 1-5 of 20", None),
        ("4.5 of 5 stars", None),
        ("Hits: 523", None),
        ("Election 2024 results", None),
        ("The search of the archive took weeks, and in the end it gave 45 results, " * 2, None),
    ],
)
def test_a_claim_is_read_only_where_it_counts_all_the_records(text, count):
    assert claimed_count(text) == count


def test_a_pages_place():
    assert page_place("Tea\nPage 2 of 1,009\nPage 2 of 1,009") == (2, 1009)
    assert page_place("Page 1 of 2\nPage 2 of 2") is None
