"""Holds a page's regions, which are found once and shared by every job."""

from functools import cached_property

from rowmill.layouts.pages.outline import outline_of
from rowmill.layouts.pages.regions.candidates import candidates
from rowmill.layouts.pages.regions.placement import Placement
from rowmill.layouts.pages.regions.ranking import chances, distinct, ranked
from rowmill.layouts.pages.regions.region import Region
from rowmill.page import Node, Page

_RIVALS = 3  # The best regions, beside which a small one is judged.


class Analysis:
    """What is known of a page's structure. Each part is worked out when it is first asked for."""

    def __init__(self, root: Node) -> None:
        self.outline = outline_of(root)
        self.placement = Placement()

    @cached_property
    def regions(self) -> list[Region]:
        """Every way to see records on the page, best first. They overlap."""
        return ranked(candidates(self.outline), self.outline, self.placement)

    @cached_property
    def tables(self) -> list[Region]:
        """The regions that are not a part, or another reading, of a better one."""
        return list(distinct(self.regions, self.outline))

    def content(self, region: Region) -> float:
        """The chance that a region is a list of the page's content. One that was too small to judge is judged now."""
        if not region.is_judged:
            beside = [other for other in self.regions[:_RIVALS] if other is not region]
            region.content = max(region.content, chances([*beside, region], self.outline, self.placement)[-1][1])
            region.is_judged = True
        return region.content

    def is_aside(self, node: Node) -> bool:
        """Whether the node is in a menu, a footer, a sidebar or the like."""
        return self.placement.is_aside(node)


def analysis_of(page: Page) -> Analysis:
    """The page's analysis, which is kept for as long as the page is."""
    return page.derived(Analysis, lambda: Analysis(page.root))
