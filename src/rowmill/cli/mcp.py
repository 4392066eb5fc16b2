"""`rowmill mcp`."""

import click


@click.command("mcp")
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False))
@click.option("--fetch", is_flag=True, help="Let the assistant read URLs and follow links.")
def mcp_command(folders: tuple[str, ...], fetch: bool) -> None:
    """Serve an assistant by the Model Context Protocol, on standard input and output.

    It reads and writes only under the FOLDERs.
    """
    from rowmill.assistant.desk import Desk
    from rowmill.assistant.server import server_of

    server_of(Desk(folders, fetch)).run("stdio")
