"""`harvest`: a crawl in, a corpus of tables out."""

from rowmill.crawl.account import Account
from rowmill.crawl.run import harvest

__all__ = ["Account", "harvest"]
