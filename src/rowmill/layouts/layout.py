"""How a table lies in its source, as data: what a guess writes, a user edits and a run follows."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from rowmill.errors import InputError

Way = Literal["grid", "lines"]
Wraps = Literal["all", "adjacent", "indented", "none"]


class Layout(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where a table's records and columns are. Whatever is left out is guessed."""

    records: str | None = None
    select: dict[str, str] = {}
    area: str | None = None
    cuts: tuple[Annotated[float, Meta(ge=-1e6, le=1e6)], ...] = ()
    header_lines: Annotated[int, Meta(ge=0)] | None = None
    more_lines: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    wraps: Wraps | None = None
    way: Way | None = None

    def to_dict(self) -> dict[str, Any]:
        """The keys that are given."""
        keys = {key: value for key, value in structs.asdict(self).items() if value not in (None, (), {})}
        whole = {"cuts": [int(cut) if cut == int(cut) else cut for cut in self.cuts]} if self.cuts else {}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in keys.items()} | whole

    def refuse(self, source: str, *keys: str) -> None:
        """Raise an `InputError` if any of these keys is given, since they say nothing of such a `source`."""
        if given := [key for key in keys if key in self.to_dict()]:
            raise InputError(f"layout {given[0]} does not apply to {source}")


GUESSED = Layout()
