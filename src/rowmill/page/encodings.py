"""Which encoding a page's own bytes prove, where a stray byte or a stale declaration misleads a browser."""

from w3lib.encoding import html_encoding, to_unicode

# A browser shows a stray bad byte as U+FFFD. Past this share of the non-ASCII text, the encoding is wrong.
_STRAY_SHARE = 0.1
_EAST_ASIAN = ("shift_jis", "euc-jp", "euc-kr", "big5", "gbk")


def has_only_strays(text: str, data: bytes) -> bool:
    """Whether so little of `data` failed to decode into `text` that its encoding was the right one."""
    bad, good = _counts(text, data)
    return bad <= _STRAY_SHARE * (bad + good) or (bad == 1 and good > 1)


def proven_utf8(data: bytes) -> str | None:
    """The text, if most of what is not ASCII is valid UTF-8, which text in another encoding all but never is."""
    text = data.decode("utf-8", "replace")
    bad, good = _counts(text, data)
    return text if good > bad else None


def proven_east_asian(data: bytes) -> str | None:
    """The text in the encoding that a browser would guess but for a few stray bytes, any one of which rules it out."""
    for name in _EAST_ASIAN:
        text = to_unicode(data, name)
        if "\ufffd" in text and has_only_strays(text, data):
            codec = html_encoding(f"text/html; charset={name}", b"")
            if html_encoding(None, text.replace("\ufffd", "").encode(codec, "ignore")) == codec:
                return text
    return None


def _counts(text: str, data: bytes) -> tuple[int, int]:
    """How many of the characters beyond ASCII stand for bad bytes, and how many do not."""
    bad = max(0, text.count("\ufffd") - data.count("\ufffd".encode()))
    return bad, len(text) - len(text.encode("ascii", "ignore")) - bad
