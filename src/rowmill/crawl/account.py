"""What became of every page and list that a harvest read."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

READ = "read"
KEPT = "kept"


@dataclass
class Account:
    """`pages` counts responses as "read" or by why not, and `lists` counts lists as "kept" or by why not.

    `faults` names each page or record that was lost: its source, its address and the reason.
    """

    pages: Counter[str] = field(default_factory=Counter)
    lists: Counter[str] = field(default_factory=Counter)
    faults: list[tuple[str, str, str]] = field(default_factory=list)

    @property
    def tables(self) -> int:
        return self.lists[KEPT]

    def add(self, other: "Account") -> None:
        self.pages.update(other.pages)
        self.lists.update(other.lists)
        self.faults += other.faults

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Account":
        return cls(Counter(stored["pages"]), Counter(stored["lists"]), [tuple(fault) for fault in stored["faults"]])
