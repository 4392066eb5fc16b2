"""The library's messages for those who have no command line."""

from rowmill.lazy import lazy_regex

# How the library's messages name a flag beside their advice. Here there are no flags, so the advice stands alone.
_FLAG_ASIDES = {
    lazy_regex(r" \((?:\w+=\w+, )?--[a-z-]+\)| with `rowmill tabulate --save`"): "",
    lazy_regex(r"as in --encoding "): "such as ",
    lazy_regex(r"load it with --render \(render=True\)"): "render it, to run them first",
    # Nor is OpenSSL's account of a site that speaks only plain HTTP of use to them.
    lazy_regex(r"\[SSL(?:: (?:WRONG_VERSION_NUMBER|RECORD_LAYER_FAILURE))?\].*"): "the site has no secure connection",
}


def without_flags(message: str) -> str:
    for aside, plain in _FLAG_ASIDES.items():
        message = aside.sub(plain, message)
    return message
