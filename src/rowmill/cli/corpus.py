"""`rowmill corpus`."""

import click

from rowmill.cli import inputs
from rowmill.cli.options import encoding_option, with_progress
from rowmill.cli.output import note
from rowmill.files import check_writable


@click.group("corpus")
def corpus_command() -> None:
    """Teach `split` the values in your own tables."""


@corpus_command.command("build")
@click.argument("tables", type=inputs.TABLES, nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to write the corpus.")
@encoding_option
def build_command(tables: tuple[str, ...], output: str, encoding: str | None) -> None:
    """Count the cells of CSV, JSONL or Parquet files, folders of them, or harvests."""
    from rowmill.corpus import Corpus

    check_writable(output)
    corpus = Corpus.build(with_progress(tables, "Counting"), encoding=encoding)
    corpus.save(output)
    for remark in [*corpus.notes, f"wrote {output}: {repr(corpus).strip('<>')}"]:
        note(remark)
