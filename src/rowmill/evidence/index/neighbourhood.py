"""Some names with everything that the index holds about them."""

from collections.abc import Sequence

from rowmill.evidence.index.names import readings
from rowmill.evidence.index.store import Context, Store

# A very common name is described well enough by some of its contexts.
_MOST_CONTEXTS = 1_500


def look_up(store: Store, names: Sequence[str]) -> list[int | None]:
    keys = [readings(name) for name in names]
    ids = store.ids({key for options in keys for key in options})
    return [next((ids[key] for key in options if key in ids), None) for options in keys]


class Neighbourhood:
    def __init__(self, store: Store, names: Sequence[str]) -> None:
        self.names = names
        self.ids = look_up(store, names)
        postings = store.postings({name for name in self.ids if name is not None})
        found = [[] if name is None else postings[name] for name in self.ids]
        found = [ids[:: 1 + len(ids) // _MOST_CONTEXTS] for ids in found]
        self.contexts: dict[int, Context] = store.contexts({at for ids in found for at in ids})
        self.of_name = found
        self.pages = store.pages({context.page for context in self.contexts.values()})
