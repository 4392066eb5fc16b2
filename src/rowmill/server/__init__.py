"""The web app and its HTTP API. It holds no extraction logic."""

from rowmill.errors import needs_extra

with needs_extra("app"):
    from rowmill.server.app import create_app, serve

__all__ = ["create_app", "serve"]
