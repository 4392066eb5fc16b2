"""The language of wrappers. A predicate finds spots in a spot, and is plain data."""

from rowmill.wrappers.predicates.base import Both, Either, Except, Itself, Nth, Predicate, Then, Union, then
from rowmill.wrappers.predicates.cuts import (
    Attribute,
    Between,
    ClassName,
    Joined,
    Numeral,
    Recognized,
    Separated,
    Shaped,
    Texts,
    Words,
)
from rowmill.wrappers.predicates.embedded import Declared, DeclaredRecords
from rowmill.wrappers.predicates.filters import BodyRows, Struck
from rowmill.wrappers.predicates.geometry import Drawn, TableCell
from rowmill.wrappers.predicates.structure import (
    Above,
    Around,
    Beside,
    Containing,
    Css,
    MainRecords,
    Parted,
    Preceding,
    Runs,
)
from rowmill.wrappers.predicates.tokens import Boosted, Hlrt, Landmarks

__all__ = [
    "Above",
    "Around",
    "Attribute",
    "Beside",
    "Between",
    "BodyRows",
    "Boosted",
    "Both",
    "ClassName",
    "Containing",
    "Css",
    "Declared",
    "DeclaredRecords",
    "Drawn",
    "Either",
    "Except",
    "Hlrt",
    "Itself",
    "Joined",
    "Landmarks",
    "MainRecords",
    "Nth",
    "Numeral",
    "Parted",
    "Preceding",
    "Predicate",
    "Recognized",
    "Runs",
    "Separated",
    "Shaped",
    "Struck",
    "TableCell",
    "Texts",
    "Then",
    "Union",
    "Words",
    "then",
]
