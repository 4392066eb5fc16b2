from rowmill.discover.headings import own_and_nested
from rowmill.discover.plain_lists import is_menu, line_and_marks

__all__ = ["is_menu", "line_and_marks", "own_and_nested"]
