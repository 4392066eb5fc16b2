import pytest

from rowmill.finish.draft import DraftField
from rowmill.finish.edges import trimmed_field
from rowmill.text.excerpts import Excerpt


@pytest.mark.parametrize(
    ("texts", "kept"),
    [
        (["(oak (red))", "(elm)"], ["oak (red)", "elm"]),
        (["(a) oak (red)", "(b) elm (wych)"], ["(a) oak (red)", "(b) elm (wych)"]),
        (["[1] Rye [sold]", "[2] Oats [new]"], ["[1] Rye [sold]", "[2] Oats [new]"]),
    ],
)
def test_brackets_come_off_only_where_one_pair_encloses_the_cell(texts, kept):
    assert trimmed_field(DraftField([Excerpt.of(text, at) for at, text in enumerate(texts)])).texts == kept
