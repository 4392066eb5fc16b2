"""One task: its pages are read here and handled in a child process, so that a bad one costs only itself."""

from collections.abc import Iterable, Iterator
from typing import Any

from rowmill.crawl.account import READ, Account
from rowmill.crawl.options import Options
from rowmill.crawl.schema import as_arrow, joined
from rowmill.crawl.stages import PageOutcome, SourcedCapture, handle_pages
from rowmill.crawl.tasks import Task, read_task
from rowmill.isolation import CrashError, OverTimeError, Worker
from rowmill.sources.warc.responses import NO_LOSS

Outcome = tuple[Any, Account]  # An Arrow table of the schema, and the account.

# Enough pages for their lists to be split together, and few enough to be far within the time of one page.
_BATCH_PAGES = 32
_BATCH_BYTES = 2_000_000


def run_task(task: Task, options: Options, seconds: float, worker: Worker) -> Outcome:
    tables, account = [], Account()
    for batch in _batches(read_task(task)):
        handled = iter(_handled([page for page in batch if not page[1].fault], options, seconds, worker))
        rows: list[dict[str, Any]] = []
        for source, capture in batch:
            outcome = PageOutcome(fault=capture.fault) if capture.fault else next(handled)
            rows += outcome.rows
            account.lists.update(outcome.fates)
            account.pages[outcome.fault or READ] += 1
            if outcome.fault and outcome.fault not in NO_LOSS:
                place = f"{source} at byte {capture.offset}" if task.stop else source
                account.faults.append((place, capture.url, ": ".join(filter(None, (outcome.fault, outcome.detail)))))
        tables.append(as_arrow(rows))
    return joined(tables), account


def _batches(pages: Iterable[SourcedCapture]) -> Iterator[list[SourcedCapture]]:
    batch: list[SourcedCapture] = []
    size = 0
    for page in pages:
        if batch and (len(batch) == _BATCH_PAGES or size + len(page[1].body) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(page)
        size += len(page[1].body)
    if batch:
        yield batch


def _handled(
    pages: list[SourcedCapture], options: Options, seconds: float, worker: Worker, *, is_retry: bool = False
) -> list[PageOutcome]:
    """If the pages together hang or crash, each is tried alone.

    A worker may have been killed from outside, so a page is blamed for a crash only on its second try.
    """
    try:
        return worker.run(seconds, handle_pages, pages, options) if pages else []
    except OverTimeError as error:
        if len(pages) == 1:
            return [PageOutcome(fault="took too long", detail=str(error))]
    except CrashError as error:
        if is_retry:
            return [PageOutcome(fault="crashed", detail=str(error))]
    return [_handled([page], options, seconds, worker, is_retry=len(pages) == 1)[0] for page in pages]
