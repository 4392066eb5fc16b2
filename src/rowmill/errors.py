"""The errors. Each says what was wrong, where, and what to try, in one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class RowmillError(Exception):
    """The base of every error that rowmill raises on purpose."""


class InputError(RowmillError, ValueError):
    """An argument or an input file cannot be used as it is."""


class ExampleError(InputError):
    """An example is not in its source, or contradicts another."""


class NoTableError(InputError):
    """The source holds nothing that makes a table."""


class LimitError(InputError):
    """The input is past one of the limits in `rowmill.limits`."""


class FormatError(InputError):
    """A stored wrapper, corpus, index or harvest is damaged or of a newer version."""


class FetchError(RowmillError):
    """A URL could not be fetched or rendered."""


class OutputError(RowmillError):
    """A result could not be written."""


class MissingExtraError(RowmillError, ImportError):
    """An optional part of rowmill is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional library, so that its absence names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name}, which is not installed; run: pip install 'rowmill[{extra}]'"
        ) from error
