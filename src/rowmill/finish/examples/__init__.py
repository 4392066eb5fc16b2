"""The user's example rows: finding their records, and making every record in their image."""

from rowmill.finish.examples.following import follow_examples

__all__ = ["follow_examples"]
