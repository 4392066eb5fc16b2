"""`rowmill harvest`."""

import os
from typing import Any

import click

from rowmill import limits
from rowmill.cli.options import encoding_option, method_option, progress_bar
from rowmill.cli.output import note
from rowmill.table.display import counted

_FAULTS_NAMED = 10
_COUNT = click.IntRange(1)


@click.command("harvest", context_settings={"show_default": True})
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", required=True, metavar="FOLDER", help="Where to write. Run again to go on after a stop."
)
@click.option("--min-lines", type=_COUNT, default=5, help="Drop lists with fewer lines.")
@click.option("--max-lines", type=_COUNT, default=50, help="Drop lists with more lines.")
@click.option("--max-letters", type=_COUNT, default=100, help="Drop lists with more letters on any line.")
@click.option("--min-columns", type=_COUNT, default=2, help="Drop tables with fewer columns.")
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    help="Drop tables that score less. By default none, or with --finished the doubtful ones.",
)
@click.option("--keep-repeats", is_flag=True, help="Keep every copy of a list that repeats across a site.")
@click.option("--records", is_flag=True, help="Also keep the records and <table>s that `read` finds.")
@click.option("--finished", is_flag=True, help="Keep what `tabulate` gives instead: named columns, honest scores.")
@click.option("--wrapper", metavar="FILE", help="Apply this wrapper to each page instead.")
@method_option
@click.option("--limit", type=_COUNT, metavar="N", help="Read only the first N pages.")
@click.option("--base", metavar="URL", help="What the paths in a listing file are relative to.")
@click.option("--workers", type=_COUNT, help="How many processes to use. By default, one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@click.option(
    "--page-seconds",
    type=click.FloatRange(0, min_open=True),
    default=limits.HARVEST_PAGE_SECONDS,
    help="Give up on a page after this long.",
)
@click.option("--retries", type=click.IntRange(0), default=11, help="How often to ask a busy server again.")
@encoding_option
def harvest_command(sources: tuple[str, ...], output: str, **options: Any) -> None:
    """Turn the lists of a crawl into Parquet.

    A SOURCE is a WARC file, a folder, or a file that lists them, such as warc.paths.gz. It may be an fsspec URL.
    """
    from rowmill.crawl import harvest
    from rowmill.crawl.report import REPORT

    if options["min_score"] is None:
        del options["min_score"]
    with progress_bar("Harvesting") as update:
        account = harvest(sources, output, progress=update, **options)
    for what, counts in (("pages", account.pages), ("lists", account.lists)):
        note(
            f"{counts.total():,} {what}: " + (", ".join(f"{n:,} {fate}" for fate, n in counts.most_common()) or "none")
        )
    for source, url, reason in account.faults[:_FAULTS_NAMED]:
        note(f"lost {url or 'a record'} ({source}): {reason}")
    note(f"wrote {counted(account.tables, 'table')} to {output}; see {os.path.join(output, REPORT)}")
