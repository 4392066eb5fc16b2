"""Cell, same-column and n-gram counts: build, store, look up."""

from rowmill.corpus.lookup import Corpus

__all__ = ["Corpus"]
