import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill.finish.captions import without_caption
from rowmill.finish.draft import DraftField, Role
from rowmill.finish.splitting import split_field
from rowmill.text.excerpts import Excerpt, joined


def field_of(texts, **known):
    return DraftField([Excerpt.of(text, at) for at, text in enumerate(texts)], **known)


@pytest.mark.parametrize(
    ("texts", "caption", "rests"),
    [
        (["Author: Ann", "Author: Bo"], "Author", ["Ann", "Bo"]),
        (["by Ann Reed", "by Bo Lind"], "by", ["Ann Reed", "Bo Lind"]),
        (["directed by Tati", "directed by Ozu"], "directed by", ["Tati", "Ozu"]),
        (["b. 1998", "b. 2001"], "b.", ["1998", "2001"]),
        (
            ["Lieferzeit 1-3 Tage", "Lieferzeit 5 Tage", "Lieferzeit 2 Tage"],
            "Lieferzeit",
            ["1-3 Tage", "5 Tage", "2 Tage"],
        ),
        (["MFR # 6052", "MFR # 118B", "MFR # 77"], "MFR", ["6052", "118B", "77"]),
    ],
)
def test_words_that_only_say_what_the_rest_is_come_out(texts, caption, rests):
    field = without_caption(field_of(texts))
    assert (field.caption, field.texts) == (caption, rests)


@pytest.mark.parametrize(
    "texts",
    [
        ["Alien: Covenant", "Blade: Trinity", "Tron: Legacy"],
        ["Re: Lost key", "Re: Found key", "Re: Key"],
        ["In stock", "In stock", "In stock"],
        ["People v Sabb", "People v Reed", "People v Lind"],
        ["March 4", "March 9", "March 21"],
        ["Round 1", "Round 2", "Round 3"],
        ["the Netherlands", "the Gambia", "the Bahamas"],
        ["b. 1998", "d. 2001", "b. 1950", "d. 1977"],
        ["12 comments", "4 comments", "9 comments"],
    ],
)
def test_words_that_are_part_of_the_value_stay(texts):
    assert without_caption(field_of(texts)).texts == texts


def test_a_file_s_cells_under_a_header_stay_as_they_are():
    texts = ["Ref: 12", "Ref: 31", "Ref: 45"]
    assert without_caption(field_of(texts, header="Note")).texts == texts


def test_a_heading_loses_its_ornaments():
    (field,) = split_field(field_of(["== Soups ==", "Salads:", "[Cakes]"], role=Role.HEADING), lean=-1)
    assert field.texts == ["Soups", "Salads", "Cakes"]


def test_a_delimited_column_is_cut_again_and_a_sentence_is_not():
    lines = [
        "Ann Reed (GBR) | Joined early, left late, and kept the books.",
        "Bo Lind (SWE) | Sang bass for a year.",
        "Cy Oduya (KEN) | Drove the van, badly.",
        "Di Marsh (IRL) | Made the tea. Nobody else could.",
    ]
    assert [field.texts[3] for field in split_field(field_of(lines), alone=True)] == [
        "Di Marsh",
        "IRL",
        "Made the tea. Nobody else could.",
    ]


@given(st.lists(st.text("ab -", min_size=1), min_size=1, max_size=4), st.integers(0, 12), st.integers(0, 12))
def test_an_excerpt_s_pieces_are_its_source_s_text_however_it_is_cut(lines, start, length):
    whole = joined((Excerpt.of(line, at) for at, line in enumerate(lines)), "+")
    part = whole.part(start, start + length).without(re.compile("-")).stripped()
    assert "".join(lines[place][first : first + size] for _, size, place, first in part.pieces) == part.text.replace(
        "+", ""
    )
