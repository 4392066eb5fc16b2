"""The documents to learn from, in their shares."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random

from benchmarks.common import Case, iter_jsonl
from rowmill.finish.cutting.choosing import FieldSetting
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt
from training import real_documents, real_lists
from training.documents import records
from training.documents.blocks import UNKNOWN, Block, LabelledLine
from training.documents.composing import HEADINGS, composed, page_breaks
from training.documents.cuts import Cuttable, of_line
from training.documents.labelling import labelled_case
from training.documents.listings import listings, varied
from training.documents.natural import markdown_sections, page_sections
from training.documents.pages import flat_pages
from training.documents.rendering import as_markdown, as_text
from training.documents.values import DocumentValues, wordings
from training.splitter import patterns
from training.splitter.drafts import FINER, written_lists
from training.splitter.material import load_material

Lines = list[LabelledLine]

_HELD_OUT_ONE_IN = 5
_LANGUAGES = ["en"] * 22 + "de de fr fr es es pt it nl pl ru ru ja zh zh ko sv cs tr el".split()
_LONGEST_PLAIN = 900
_MOST_WINDOWS_OF_A_SOURCE = 3


def is_held_out(source: str) -> bool:
    """The score is fitted on documents that the network has not seen."""
    return zlib.crc32(source.encode()) % _HELD_OUT_ONE_IN == 0


def real_cases(folder: Path) -> list[Case]:
    return [case for path in sorted((folder / "train").glob("*.jsonl.xz")) for case in iter_jsonl(path)]


@dataclass
class Sampler:
    data: Path
    labelled: Path  # What `training.real_documents` wrote.
    work: Path
    rng: Random

    def __post_init__(self) -> None:
        unseen = _unseen_sources()
        self.pages = [page for page in flat_pages(self.data, self.work) if page.url not in unseen]
        self.web = [page for page in self.pages if not page.from_wikipedia and len(page.lines) > 60]
        self.material, self.written = load_material(self.data, self.work), written_lists()
        self.wordings = wordings(self.pages)
        files = [case for case in iter_jsonl(self.data / "pages" / "markdown.jsonl.xz") if case["path"] not in unseen]
        self.markdown = self._few_of_each(markdown_sections(case["text"][:15_000]) for case in files)
        self.sections = self._few_of_each(map(page_sections, self.pages))
        self.lists = [
            [(line, int(sum(map(bool, spans)) > 1)) for line, spans in zip(real.lines, real.spans, strict=True)]
            for real in real_lists.load(self.data, part="train")
        ] + [list(map(records.spelled, draft.lines)) for draft in self.written]

    def real(self) -> list[Lines]:
        return [labelled_case(case) for case in real_cases(self.labelled) if not is_held_out(case["source"])]

    def copied_pages(self) -> Iterator[Lines]:
        by_host = defaultdict(list)
        for host, lines in listings(self.data, self.work):
            by_host[host].append(lines)
        pages = [lines for host, own in by_host.items() if not is_held_out(host) for lines in own[:2]]
        for lines in pages:
            yield from (varied(lines, self.rng.choice(pages) if at else lines, self.rng) for at in range(3))

    def natural(self) -> Iterator[Lines]:
        for blocks in self.markdown:
            yield as_markdown(blocks) if self.rng.random() < 0.6 else as_text(blocks, self.rng)
        for blocks in self.sections:
            yield as_text(blocks, self.rng)

    def bare_lists(self) -> Iterator[Lines]:
        """Lists with nothing around them, whose first line is a record however odd it looks."""
        items = [[(b.text, UNKNOWN) for b in blocks if b.role == LineRole.START][:14] for blocks in self.sections]
        for lines in filter(None, [*self.lists, *items]):
            yield [
                LabelledLine(SourceLine(Excerpt(text, ())), 0, LineRole.START, 0, several)
                for text, several in lines
                if text.strip()
            ]

    def long_and_plain(self) -> Lines:
        """Many records with nothing between or around them. Copied menus look much the same, but are never all."""
        rng = self.rng
        values = DocumentValues(self.material, self.written, rng, rng.choice(_LANGUAGES), self.wordings)
        values.few_values, count = rng.random() < 0.5, rng.choice((8, 20, 40, 80, 150, 300))
        if rng.random() < 0.55:
            own = records.laid_out(values, count)
        else:
            maker = values.maker(rng.choice(("label", "label", "word", "person", "city", "title", "news", "org")))
            own = records.as_records([(maker().replace(FINER, ""), 0) for _ in range(count)])
        gap = rng.choice((0, 0, 0, 1, 2))
        return [
            LabelledLine(
                SourceLine(Excerpt(block.text, ())), block.gap if at else gap, block.role, block.slot, block.several
            )
            for record in own
            for at, block in enumerate(record)
        ][:_LONGEST_PLAIN]

    def made_up(self) -> Lines:
        rng = self.rng
        values = DocumentValues(self.material, self.written, rng, rng.choice(_LANGUAGES), self.wordings)
        page = rng.choice(self.web) if rng.random() < 0.2 else None
        if page and rng.random() < 0.85:
            own = records.laid_out(values, rng.choice((5, 8, 10, 12, 16, 20, 30)))
        else:
            own = self._records(values)
        others = self._records(values)[:8] if rng.random() < 0.07 else []
        blocks = composed(values, own or records.laid_out(values, 5), others, page)
        if rng.random() < 0.1 and not page:
            return as_markdown(blocks)
        return as_text(blocks, rng, page_breaks(values) if rng.random() < 0.06 and not page else None)

    def made_up_field(self) -> tuple[list[Cuttable], FieldSetting]:
        rng = self.rng
        values = DocumentValues(self.material, self.written, rng, rng.choice(_LANGUAGES), self.wordings)
        heading = rng.random() < 0.12
        pattern, alone = (
            (rng.choice(HEADINGS).replace("@label", "Part"), False) if heading else records.field_pattern(rng)
        )
        lines = patterns.fill(pattern, values, rng.choice((2, 3, 4) if heading else (3, 5, 8, 12, 16))).lines
        whole = pattern.startswith(patterns.NEEDS_EXAMPLES)
        return [
            of_line([(text, 0 if whole else at) for text, at in patterns.tidy(line)]) for line in lines
        ], FieldSetting(alone, heading)

    def _records(self, values: DocumentValues) -> records.Records:
        rng, kind = self.rng, self.rng.random()
        count = rng.choice((3, 4, 5, 6, 8, 10, 12, 15, 20, 28))
        if kind < 0.12:
            return records.as_records(rng.choice(self.lists))
        if kind < 0.2:
            blocks: list[Block] = rng.choice(rng.choice((self.markdown, self.sections)))
            return records.as_records([(block.text, UNKNOWN) for block in blocks if block.role == LineRole.START])
        if kind < 0.52:
            return records.as_records(records.one_liners(values, count))
        return (records.captioned if kind < 0.6 else records.laid_out)(values, min(count, 16))

    def _few_of_each(self, sources: Iterator[Iterator[list[Block]]]) -> list[list[Block]]:
        windows = map(list, sources)
        return list(chain(*(self.rng.sample(own, min(len(own), _MOST_WINDOWS_OF_A_SOURCE)) for own in windows)))


def _unseen_sources() -> set[str]:
    lines = Path(real_documents.__file__).with_name("labels.jsonl").read_text("utf-8").splitlines()
    sources = [label["source"] for label in map(json.loads, lines) if label["split"] == "unseen"]
    return {source[key] for source in sources for key in ("url", "path") if key in source}
