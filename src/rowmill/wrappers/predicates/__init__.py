"""The language of wrappers. A predicate finds spots in a spot, and is plain data."""

from rowmill.wrappers.predicates.base import Both, Either, Except, Itself, Nth, Predicate, Then, Union, then
from rowmill.wrappers.predicates.cuts import Attribute, Between, Pieces, Recognized, Shaped, Texts, Words
from rowmill.wrappers.predicates.geometry import Drawn, TableCell
from rowmill.wrappers.predicates.structure import Above, Beside, Containing, Css, MainRecords, Parted, Runs
from rowmill.wrappers.predicates.tokens import Boosted, Hlrt, Landmarks

__all__ = [
    "Above",
    "Attribute",
    "Beside",
    "Between",
    "Boosted",
    "Both",
    "Containing",
    "Css",
    "Drawn",
    "Either",
    "Except",
    "Hlrt",
    "Itself",
    "Landmarks",
    "MainRecords",
    "Nth",
    "Parted",
    "Pieces",
    "Predicate",
    "Recognized",
    "Runs",
    "Shaped",
    "TableCell",
    "Texts",
    "Then",
    "Union",
    "Words",
    "then",
]
