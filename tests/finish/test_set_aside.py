from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.leftovers import set_aside
from rowmill.text.excerpts import Excerpt


def test_a_cell_inside_another_leaves_none_of_the_outer_one_over():
    line = Excerpt.of("4 May 1971 sold", 0)
    date, month = DraftField([line.part(0, 10)]), DraftField([line.part(2, 5)])
    draft = Draft([date, month], 1.0, source=[line.text])
    assert [item.text for item in set_aside(draft, [date, month])] == ["sold"]
