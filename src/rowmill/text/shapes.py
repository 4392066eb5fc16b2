"""A coarse shape of a value, by which values of one field look alike."""

from functools import lru_cache

from rowmill.lazy import lazy_regex

_NUMBER = lazy_regex(r"\d+(?:[.,]\d+)*")
_WORDS = lazy_regex(r"[^\W\d_]+(?:[\s'’.,&-]+[^\W\d_]+)*\.?")
_LONGEST_PATTERNED = 32
_LONGEST_NAME = 90


def shape_of(text: str) -> str:
    """ "prose", "words", or for a short text with numbers its pattern, such as "$9" or "9 a"."""
    if len(text) > _LONGEST_PATTERNED:
        return "prose" if len(text) > _LONGEST_NAME else "words"
    return _short_shape(text)


@lru_cache(maxsize=1 << 14)
def _short_shape(text: str) -> str:
    pattern = _NUMBER.sub("9", text)
    if "9" not in pattern or len(pattern) > _LONGEST_PATTERNED * 3 // 4:
        return "words"
    return _WORDS.sub("a", pattern)
