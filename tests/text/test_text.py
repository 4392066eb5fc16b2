import unicodedata

import pytest

from rowmill.text.kinds import find, kind_of
from rowmill.text.tokens import fold, letters, words

KINDS = {
    "1984": "year", "12,500": "integer", "3.14": "decimal", "£4.50": "money", "12 %": "percent",
    "May 5, 2001": "date", "2024-05-01T10:00:00Z": "datetime", "9:30 pm": "time", "1914–18": "period",
    "(212) 555-0100": "phone", "ada@example.org": "email", "https://example.org/a": "url", "5 kg": "measure",
    "SW1A 1AA": "postcode", "K1M 1M4": "postcode", "Room 4": None, "B2 9AM": None,
}  # fmt: skip


@pytest.mark.parametrize(("text", "kind"), KINDS.items())
def test_kinds(text, kind):
    assert kind_of(text) == kind


def test_part_of_a_longer_number_is_not_a_value():
    assert find("year", "in 1984, not 219840 or 1.1984") == [(3, 7)]


def test_combining_marks_stay_in_their_words():
    decomposed = unicodedata.normalize("NFD", "Agnès")
    assert words(f"{decomposed}, हिन्दी") == [decomposed, "हिन्दी"]


def test_folding_ignores_what_people_ignore():
    assert fold(" “It’s”\u00a0 OK – ") == fold('"it\'s" ok -')
    assert letters("Cléo, from 5!") == "cleofrom5"
