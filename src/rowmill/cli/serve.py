"""`rowmill serve`."""

import click


@click.command("serve", context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="The address to listen on. Off loopback, URLs are not fetched.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="The port to listen on; 0 picks a free one.")
@click.option("--allow-host", "names", multiple=True, metavar="NAME", help="A further name that the app is reached by.")
def serve_command(host: str, port: int, names: tuple[str, ...]) -> None:
    """Run the web app and its HTTP API."""
    from rowmill.cli.output import note
    from rowmill.server import serve

    serve(
        host,
        port,
        names,
        lambda address: note(f"rowmill is at {address} and its API at {address}docs; Ctrl-C stops it"),
    )
