"""Log lines, cut by the template that they share."""

import re
from collections.abc import Sequence

from rowmill.lists.layout import Layout, Row, trimmed
from rowmill.lists.regular.sampling import SURE, UNSURE, sample_of
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.stamps import entry_pattern, words_before_stamp

_MATCHING_SHARE = 0.6  # The rest may be a stack trace.


def split_log(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    entries = [line.rstrip() for line in sample if words_before_stamp(line) is not None]
    if len(entries) < _MATCHING_SHARE * len(sample) or not entries:
        return None
    written = entry_pattern(template_of(entries), set())
    if not written or not {"level", "program", "request"} & set((pattern := re.compile(written)).groupindex):
        return None
    names = list(pattern.groupindex)
    rows: list[Row] = []
    scores = []
    for line in lines:
        if match := pattern.match(line.rstrip()):
            rows.append([trimmed(line, *match.span(name)) if match[name] else None for name in names])
        else:
            rows.append([trimmed(line, 0, len(line)) if name == "message" else None for name in names])
        scores.append(SURE if match else UNSURE)
    used = [at for at in range(len(names)) if any(row[at] for row in rows)]
    shown = [f"column_{place}" if names[at].startswith("_") else names[at] for place, at in enumerate(used, 1)]
    return Layout([[row[at] for at in used] for row in rows], scores, shown)
