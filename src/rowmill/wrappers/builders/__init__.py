"""Builders (the survey's section 2): each proposes predicates of one small language that cover some examples."""

from rowmill.wrappers.builders.boosting import BoostingBuilder
from rowmill.wrappers.builders.captions import (
    CaptionBelowBuilder,
    CaptionBuilder,
    InlineCaptionBuilder,
    LineCaptionBuilder,
)
from rowmill.wrappers.builders.geometry import DrawnBuilder, TableBuilder
from rowmill.wrappers.builders.hlrt import HlrtBuilder
from rowmill.wrappers.builders.paths import (
    AncestorBuilder,
    AnchorBuilder,
    ContentBuilder,
    NameBuilder,
    OrdinalBuilder,
    PathBuilder,
    PrecedingBuilder,
)
from rowmill.wrappers.builders.protocol import Builder, composed
from rowmill.wrappers.builders.stalker import StalkerBuilder
from rowmill.wrappers.builders.strings import CutBuilder, LooseTextBuilder

_CUTS = CutBuilder()

# Their predicates only narrow those of the others.
CONJUNCTS: list[Builder] = [AncestorBuilder(), ContentBuilder()]

# For a field that stands above its records.
ABOVE_RECORDS: list[Builder] = [composed(PrecedingBuilder(), _CUTS)]

# In order of preference.
METHODS: dict[str, list[Builder]] = {
    "wl2": [
        composed(CaptionBuilder(), _CUTS),
        InlineCaptionBuilder(),
        composed(TableBuilder(), _CUTS),
        composed(NameBuilder(), _CUTS),
        LineCaptionBuilder(),
        composed(AnchorBuilder(positions=False), _CUTS),
        composed(CaptionBelowBuilder(), _CUTS),
        LooseTextBuilder(),
        composed(DrawnBuilder(), _CUTS),
        composed(AnchorBuilder(positions=True), _CUTS),
        composed(PathBuilder(), _CUTS),
        composed(OrdinalBuilder(), _CUTS),
    ],
    "hlrt": [HlrtBuilder()],
    "stalker": [StalkerBuilder()],
    "bwi": [BoostingBuilder()],
}
