"""The `rowmill` command. Each subcommand mirrors a call of the library."""

from rowmill.cli.root import main

__all__ = ["main"]
