import gzip
import sys
import zlib
from itertools import accumulate, pairwise
from random import Random

import brotli
import pytest
from support.crawls import listing, record

from rowmill import RowmillError, limits
from rowmill.sources.warc import Window, captures, framing, is_packed, warc_pages

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (body[:99], body[99:], b""))


CODINGS = [
    ({"Content-Encoding": "gzip"}, gzip.compress),
    ({"Content-Encoding": "X-Gzip"}, lambda body: gzip.compress(body[:9]) + gzip.compress(body[9:])),
    ({"Content-Encoding": "deflate"}, zlib.compress),
    ({"Content-Encoding": "deflate"}, lambda body: zlib.compress(body, wbits=-15)),
    ({"Content-Encoding": "br"}, brotli.compress),
    ({"Content-Encoding": "zstd"}, zstd.compress),
    ({"Content-Encoding": "gzip, br"}, lambda body: brotli.compress(gzip.compress(body))),
    ({"Transfer-Encoding": "chunked"}, chunked),
    ({"Transfer-Encoding": "chunked", "Content-Encoding": "gzip"}, lambda body: chunked(gzip.compress(body))),
]


def read(content, name="a.warc", cuts=()):
    def fetch(start, stop):
        return content[start:stop]

    packed, ranges = is_packed(name, fetch), pairwise([0, *cuts, len(content)])
    return [one for start, stop in ranges for one in captures(Window(fetch, start, stop), name, packed, start, stop)]


def spoilt(rng, number, packed, digest):
    """A record's bytes, and whether it is sound."""
    page = listing(number).encode()
    http, encode = rng.choice([*CODINGS, *[({}, bytes)] * 4])
    harm = rng.choice(["none"] * 6 + ["body cut", "declared cut", "cut", "hole", "overwritten"])
    body = encode(page)
    if harm == "body cut":
        http, body = {**http, "Content-Length": len(body)}, body[: -rng.randrange(8, 60)]
    content = record(
        number, body, http=http, warc={"WARC-Truncated": "length"} if harm == "declared cut" else (), digest=digest
    )
    content = gzip.compress(content, mtime=0) if packed else content
    # Damage that leaves a plain record its length shows only by a digest, and only in the block.
    first = 10 if packed else content.index(b"\r\n\r\n") + 4
    at = rng.randrange(first, len(content) - 20)
    if harm == "cut":
        content = content[: rng.randrange(1, len(content) - 4)]
    elif harm == "hole":
        content = content[:at] + content[at + rng.randrange(1, 15) :]
    elif harm == "overwritten" and (packed or digest):
        content = content[:at] + bytes(byte ^ 0x55 for byte in content[at : at + 3]) + content[at + 3 :]
    else:
        return content, harm in ("none", "overwritten")
    return content, False


@pytest.mark.parametrize(("packed", "digest"), [(True, False), (False, True), (False, False)])
def test_each_sound_record_gives_its_page_and_each_other_is_counted(packed, digest):
    for seed in range(150):
        rng = Random(seed)
        pieces, are_sound = zip(*(spoilt(rng, number, packed, digest) for number in range(8)), strict=True)
        content, name = b"".join(pieces), "a.warc.gz" if packed else "a.warc"
        offsets = [0, *accumulate(map(len, pieces))]
        found = read(content, name)
        assert [(one.offset, one.url, one.body) for one in found if not one.fault] == [
            (offsets[n], f"https://site.example/{n}", listing(n).encode()) for n in range(8) if are_sound[n]
        ], seed
        # A record whose first bytes are gone cannot be told from damage just before it.
        window = Window(lambda start, stop, content=content: content[start:stop])
        distinct = [
            offsets[n]
            for n in range(8)
            if not are_sound[n] and (n == 0 or are_sound[n - 1] or framing._begins_record(window, packed, offsets[n]))
        ]
        faults = [one.offset for one in found if one.fault]
        assert set(distinct) <= set(faults) <= set(offsets), seed
        cuts = sorted({*rng.sample(range(1, len(content)), 9), *rng.sample(offsets[1:-1], 2)})
        assert read(content, name, cuts) == found, seed


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"kind": "revisit"}, "revisit"),
        ({"kind": "respxnse"}, "damaged record"),
        ({"status": None}, "damaged record"),
        ({"status": "206 Partial Content", "http": {"Content-Range": "bytes 0-3/9"}}, "cut short"),
        ({"warc": {"WARC-Segment-Number": 1}}, "cut short"),
        ({"status": "100 Continue\r\n\r\nHTTP/1.1 200 OK"}, None),
        ({"http": {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}}, None),
        ({"http": {"Content-Encoding": "br"}}, None),
        ({"http": {"Content-Encoding": "UTF-8"}}, None),
        ({"kind": "resource", "status": None, "warc": {"Content-Type": "text/html"}}, None),
    ],
)
def test_each_kind_of_record_has_its_fate(options, fault):
    [capture] = read(record(0, "<p>Oak", **options))
    assert (capture.fault, capture.body) == (fault, b"" if fault else b"<p>Oak")


def test_a_body_that_cannot_be_unpacked_is_never_a_page():
    bodies = {"compress": b"\x1f\x9d\x90", "br": b"\xff" * 40, "gzip": b"\x1f\x8b\x08" + b"\xff" * 40}
    content = b"".join(record(0, body, http={"Content-Encoding": name}) for name, body in bodies.items())
    assert [one.fault for one in read(content)] == ["unknown compression", "damaged body", "damaged body"]


@pytest.mark.parametrize("packed", [False, True])
def test_a_page_past_the_limit_is_passed_over_however_it_is_packed(monkeypatch, packed):
    monkeypatch.setattr(limits, "PAGE_BYTES", 5_000)
    monkeypatch.setattr(framing, "_BLOCK_BYTES", 6_000)
    large = Random(0).randbytes(300_000)
    pieces = [record(0, large), *(record(1, pack(b"x" * 9_000), http=http) for http, pack in CODINGS), record(2, "Oak")]
    found = read(b"".join(map(gzip.compress, pieces) if packed else pieces))
    assert [one.fault for one in found] == ["past a limit"] * (len(pieces) - 1) + [None]


def test_a_page_about_warc_files_is_one_page():
    quoted = record(1, "<p>Elm")
    assert [one.body for one in read(record(0, quoted) + record(2, quoted, digest=False))] == [quoted, quoted]


def test_a_file_gzipped_as_a_whole_is_refused_with_the_remedy():
    with pytest.raises(RowmillError, match="warcio recompress"):
        read(gzip.compress(record(0, "Oak") + record(1, "Elm")), "a.warc.gz")


def test_the_pages_of_a_file_come_with_a_count_of_the_rest(tmp_path):
    (tmp_path / "a.warc").write_bytes(record(0, "Oak") + record(1, "", kind="revisit") + record(2, "Elm")[:-9])
    skipped = []
    assert [page.url for page in warc_pages(tmp_path / "a.warc", None, skipped)] == ["https://site.example/0"]
    assert [note.rpartition(": ")[2] for note in skipped] == ["revisit", "truncated file"]
