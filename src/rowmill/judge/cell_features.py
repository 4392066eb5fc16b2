"""What the cells of a draft say of how well it was read, whatever its source."""

from collections import Counter
from math import log
from statistics import fmean

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.judge.grid import sampled
from rowmill.judge.habits import look_of
from rowmill.lazy import lazy_regex

CELLS_LOOKED_AT, _COLUMNS_LOOKED_AT = 40, 30
_CAPTION = lazy_regex(r"^[:=]|\w ?(?::(?:\s|$)|=)")
_SEVERAL_NUMBERS = lazy_regex(r"(?:^|\s)\W?\d[\d.,:]*%?\s+\W?\d[\d.,:]*%?$")


def cell_features(draft: Draft) -> dict[str, float]:
    fields = [field for field in draft.fields if not field.spare and field.role is not Role.LINK and any(field.cells)]
    own = [field for field in fields if field.role is Role.TEXT] or draft.fields
    columns = list(map(_of_column, own[:_COLUMNS_LOOKED_AT]))
    features = {
        "records": log(min(len(draft), 100)),
        "width": min(len(own), 30),
        "headings": len(fields) - len(own),
        "named": fmean(bool(field.header or field.caption) for field in own),
        "first variety": columns[0]["variety"],
        "sparse columns": fmean(column["empty"] > 0.8 for column in columns),
    }
    for name in columns[0]:
        values = [column[name] for column in columns]
        features |= {f"mean {name}": fmean(values), f"most {name}": max(values)}
    return features


def _of_column(field: DraftField) -> dict[str, float]:
    cells = sampled(field.values, CELLS_LOOKED_AT)
    texts = [text[:300] for text in cells if text]
    count, looks = len(texts) or 1, list(map(look_of, texts))
    values = sum(not look.is_words for look in looks) / count
    return {
        "empty": 1 - len(texts) / len(cells),
        "variety": len(set(texts)) / count,
        "words": sum(min(text.count(" "), 20) for text in texts) / count,
        "values": values,
        "values among words": min(values, 1 - values),
        "mixed": 1 - max(Counter(look.shape for look in looks).values(), default=0) / count,
        "captions": sum(bool(_CAPTION.search(text)) for text in texts) / count,
        "several numbers": sum(bool(_SEVERAL_NUMBERS.search(text)) for text in texts) / count,
        "unbalanced": sum(text.count("(") != text.count(")") or text.count("[") != text.count("]") for text in texts)
        / count,
        "runs on": sum(text[0].islower() and text.count(" ") > 2 for text in texts) / count,
        "doubt": 1 - field.score,
    }
