"""Everything that training lists are made from, read once and kept in the work folder."""

import pickle
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rowmill.lists.learned import lexicon
from rowmill.lists.learned.pieces import cut_line, describe_piece
from training import real_lists
from training.splitter.drafts import Draft, draft_line
from training.splitter.languages import language_values
from training.splitter.tables import FOLDS, SourceTable, fold_of, load_tables, role_of
from training.splitter.web import read_web
from training.splitter.wikipedia import read_wikipedia

_LEVELS = (1, 2, 5)  # The least count of each level.
_FEWEST_REAL_VALUES = 60
_PROSE = ("description", "sentence", "note", "people", "headline", "paper", "book", "imprint", "date")
_COMPOUND = re.compile(r", |\(| [-–/|] ")


@dataclass
class Material:
    tables: list[SourceTable]
    wikipedia_lists: list[Draft]
    real_lists: list[Draft]
    web_records: list[Draft]
    web_columns: list[Draft]
    columns: dict[tuple[int, str], list[list[str]]]  # By fold and role.
    languages: dict[str, dict[str, list[str]]]
    # A list is described by the lexicon that leaves its own fold out, as a user's list is new to the last.
    lexicons: list[lexicon.Counts]


def load_material(data: Path, work: Path) -> Material:
    kept = work / "material.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(_gather(data)))
    return pickle.loads(kept.read_bytes())


def _as_draft(real: real_lists.RealList) -> Draft:
    lines = list(map(draft_line, real.lines, real.spans))
    draft = Draft(lines, language=real.language, fold=fold_of(real.url))
    draft.roles = [role_of(name, tuple(draft.column(at))) for at, name in enumerate(real.names)]
    return draft


def _gather(data: Path) -> Material:
    unseen = real_lists.unseen_sites()
    web, wikipedia = read_web(data, unseen), read_wikipedia(data, unseen)
    tables = load_tables(data, web.tables)
    columns = defaultdict(list)
    for table in tables:
        for role, cells in zip(table.roles, zip(*table.rows, strict=True), strict=True):
            if len(set(cells)) > 2 and not table.held_out:
                columns[table.fold, role].append([cell for cell in cells if cell])
    for role, found in wikipedia.columns.items():
        for fold, cells in found:
            columns[fold, role].append(cells)
    cell_sets = [(table.fold, {cell for row in table.rows for cell in row}) for table in tables]
    counts = [_count(cells for own, cells in [*cell_sets, *wikipedia.anchors] if own == fold) for fold in range(FOLDS)]
    total = sum(counts)
    lexicons = [lexicon.pack(np.digitize(total - own, _LEVELS).astype(np.uint8)) for own in [*counts, 0]]
    languages = language_values()
    for (language, role), texts in web.values.items():
        if language in languages and len(texts := list(dict.fromkeys(texts))) >= _FEWEST_REAL_VALUES:
            pools = languages[language]
            pools[role] = texts + pools.get(role, [])[: len(texts) // 4]
    real = list(map(_as_draft, real_lists.load(data, part="train")))
    return Material(
        tables, wikipedia.lists, real, web.records, web.columns, _single_valued(columns), languages, lexicons
    )


def _single_valued(columns: dict[tuple[int, str], list[list[str]]]) -> dict[tuple[int, str], list[list[str]]]:
    """Without enclosing quotes, and without the columns that a list's reader would cut further."""
    return {
        (fold, role): [
            [cell.strip('"') if cell.count('"') == 2 and cell[0] == cell[-1] else cell for cell in cells]
            for cells in found
            if role in _PROSE or sum(bool(_COMPOUND.search(cell)) for cell in cells) < 0.25 * len(cells)
        ]
        for (fold, role), found in columns.items()
    }


def _count(cell_sets: Iterable[set[str]]) -> np.ndarray:
    """In how many tables or pages each run was a cell, and each pair of words stood inside one."""
    words: list[int] = []
    runs, inner = [], []
    for cells in cell_sets:
        for cell in cells:
            pieces = cut_line(cell)[1::2]
            if not 0 < len(pieces) <= 2 * lexicon.LONGEST_CELL or all(map(str.isdecimal, pieces)):
                continue
            if len(pieces) <= lexicon.LONGEST_CELL:
                runs.append((len(pieces) - 1, len(words)))
            inner += range(len(words) + 1, len(words) + len(pieces))
            words += [describe_piece(piece)[0] for piece in pieces]
    hashes, seconds = np.array(words), np.array(inner)
    run_keys = np.array(list(lexicon.run_keys(hashes)))[tuple(np.array(runs).T)]
    keys = np.concatenate([run_keys, lexicon.pair_keys(hashes[seconds - 1], hashes[seconds])])
    return np.bincount(np.concatenate(lexicon.slots(keys)), minlength=1 << lexicon.SLOT_BITS).astype(np.int32)
