"""What a recipe adds to a table's checks: a page's own count, and which failures are problems."""

from collections.abc import Sequence
from itertools import islice

from rowmill.page import Page
from rowmill.recipes.data_pages import claimed_by
from rowmill.recipes.draft_columns import texts_of
from rowmill.recipes.recipe import Recipe
from rowmill.recipes.source_draft import Making
from rowmill.sources.data import Data
from rowmill.table.checks import Check
from rowmill.text.paging import claimed_count

_MOST_PROBLEMS = 20


def page_count(making: Making) -> int | None:
    """How many records a page says that it has, if it is all of its listing. A walk keeps its own account."""
    page = making.source.content
    if isinstance(page, Data):
        return len(making.draft) if claimed_by(making.source) == len(making.draft) else None
    if not isinstance(page, Page) or making.starts is not None or len(making.draft) < 2 or not claimed_count(page.text):
        return None
    from rowmill.discover.pagers import Pager
    from rowmill.discover.tally import count_on

    claimed, pager = count_on(page, list(texts_of(making.draft))), Pager(page)
    return claimed if claimed == len(making.draft) or (pager.is_first and not pager.has_more) else None


def kinds_held(checks: Sequence[Check]) -> tuple[str, ...]:
    """The kinds of which there is a check, and none that fails."""
    failed = {check.kind for check in checks if not check.passed}
    return tuple(dict.fromkeys(check.kind for check in checks if check.kind not in failed))


def broken_checks(checks: Sequence[Check], recipe: Recipe) -> list[str]:
    """The failures that are problems: all under `strict`, and else those of a kind that held as it was saved."""
    held = recipe.learned.checks if recipe.learned else ()
    broken = (check for check in checks if not check.passed and (recipe.strict or check.kind in held))
    return [check.message for check in islice(broken, _MOST_PROBLEMS)]
