"""The errors for those HTTP statuses that a walk treats in a way of their own."""

from rowmill.errors import FetchError


class MissingPageError(FetchError):
    """The server says that there is nothing at an address."""


class RefusedError(FetchError):
    """The server will not give an address to this client."""


ERROR_OF_STATUS = {401: RefusedError, 403: RefusedError, 404: MissingPageError, 410: MissingPageError}
