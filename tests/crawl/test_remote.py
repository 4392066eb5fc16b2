import gzip
import zipfile
from itertools import pairwise
from random import Random

import fsspec
import pytest
from support.archive import Archive
from support.cluster import dask_cluster, free_port
from support.crawls import listing, numbers, record, tables

from rowmill import RowmillError, harvest
from rowmill.crawl import remote, tasks

PAGES = 240
PATHS = [f"crawl-data/CC-MAIN-2026-05/segments/1.0/warc/part-0000{n}.warc.gz" for n in range(2)]


@pytest.fixture(scope="module")
def files():
    """Two files of 1.5 MB in Common Crawl's layout, with pages of 12 kB packed."""
    pages = [f"{listing(n)}<!--{Random(n).randbytes(11_000).hex()}-->" for n in range(PAGES)]
    packed = [gzip.compress(record(n, page), 1) for n, page in enumerate(pages)]
    return {f"/{PATHS[0]}": b"".join(packed[: PAGES // 2]), f"/{PATHS[1]}": b"".join(packed[PAGES // 2 :])}


@pytest.fixture(autouse=True)
def paths_file(here, monkeypatch, impatient):
    monkeypatch.setattr(tasks, "REMOTE_TASK_BYTES", 600_000)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    (here / "warc.paths.gz").write_bytes(gzip.compress("\n".join(PATHS).encode()))


def share_sent(archive):
    return archive.sent / sum(map(len, archive.files.values()))


@pytest.mark.parametrize(("limit", "pages"), [("--limit 1000", PAGES), ("--limit 60", 60), ("", PAGES)])
def test_the_manuals_command_fetches_each_byte_about_once_from_a_busy_server(in_process, run, files, limit, pages):
    with Archive(files, busy=0.15, broken=0.15) as archive:
        result = run(f"harvest warc.paths.gz --base {archive.url} {limit} -o trial")
    assert (result.exit_code, numbers("trial")) == (0, list(range(pages))), result.stderr
    assert archive.refused
    assert share_sent(archive) < (1.1 if pages == PAGES else 0.4)


def test_dask_gives_the_same_tables_from_a_busy_server(files):
    with Archive(files, busy=0.15) as archive, dask_cluster() as address:
        for folder, options in {"trial": {"limit": 1000}, "whole": {}}.items():
            archive.sent = 0
            harvest("warc.paths.gz", folder, base=archive.url, scheduler=address, **options)
            assert share_sent(archive) < 1.1
        harvest("warc.paths.gz", "local", base=archive.url, workers=1)
    assert tables("trial") == tables("whole") == tables("local")
    assert numbers("whole") == list(range(PAGES))


@pytest.mark.parametrize("limit", [None, 1000])
def test_a_server_without_ranges_sends_each_file_once(in_process, files, limit):
    with Archive(files, ranges=False) as archive:
        harvest("warc.paths.gz", "out", base=archive.url, limit=limit)
    assert (numbers("out"), share_sent(archive)) == (list(range(PAGES)), 1)


def test_the_files_of_a_long_listing_are_not_measured_first(in_process, files, monkeypatch):
    monkeypatch.setattr(tasks, "_MOST_MEASURED_FILES", 1)
    with Archive(files) as archive:
        harvest("warc.paths.gz", "out", base=archive.url)
    assert (numbers("out"), [status for status, _ in archive.requests]) == (list(range(PAGES)), [206, 206])


def test_each_refusal_lengthens_the_pause_until_the_file_is_given_up(monkeypatch):
    monkeypatch.setattr(remote, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(remote, "_LONGEST_PAUSE_SECONDS", 0.04)
    with Archive({}, busy=1) as archive, pytest.raises(RowmillError, match="HTTP 503, 12 times"):
        harvest(f"{archive.url}/a.warc.gz", "out")
    pauses = [later - earlier for (_, earlier), (_, later) in pairwise(archive.requests)]
    assert all(pause >= least for pause, least in zip(pauses, [0.01, 0.02, *[0.04] * 9], strict=True))


def test_a_server_that_throttles_with_403_is_left_alone_and_then_gives_everything(in_process, files, monkeypatch):
    monkeypatch.setattr(remote, "FIRST_PAUSE_SECONDS", 0.02)
    with Archive(files, busy=0.4, refusal=403) as archive:
        harvest("warc.paths.gz", "out", base=archive.url, workers=1)
        archive.busy = 0
        harvest("warc.paths.gz", "out", base=archive.url, workers=1)  # The files were cut as they are now.
    assert archive.refused > 2
    assert numbers("out") == list(range(PAGES))


@pytest.mark.parametrize("retries", [0, 2])
def test_retries_can_be_set_and_even_the_last_refusal_brings_a_pause(in_process, run, monkeypatch, retries):
    monkeypatch.setattr(remote, "FIRST_PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(tasks, "_MOST_MEASURED_FILES", 1)
    with Archive({}, busy=1, refusal=403) as archive:
        result = run(f"harvest warc.paths.gz --base {archive.url} --retries {retries} --workers 1 -o out")
    assert (result.exit_code, archive.refused) == (1, len(PATHS) * (1 + retries))
    assert min(later - earlier for (_, earlier), (_, later) in pairwise(archive.requests)) >= 0.02


def test_a_remote_list_of_paths_from_the_root_needs_no_base(in_process, files, here):
    listed = "/crawl-data/CC-MAIN-2026-05/warc.paths.gz"
    with Archive({**files, listed: (here / "warc.paths.gz").read_bytes()}) as archive:
        harvest(archive.url + listed, "out", limit=130)
    assert numbers("out") == list(range(130))


@pytest.mark.parametrize("inner", ["*.warc.gz", "", "list.txt"])
def test_the_files_of_an_archive(in_process, inner):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.txt", "0.warc.gz\n1.warc.gz")
        for n in range(2):
            archive.writestr(f"{n}.warc.gz", gzip.compress(record(n, listing(n))))
    harvest(f"zip://{inner}::a.zip", "out")
    assert numbers("out") == [0, 1]


def test_a_missing_file_or_server_is_named_without_its_password():
    with Archive({}) as archive, pytest.raises(RowmillError, match=r"read http://127.*/a.warc: .* HTTP 404"):
        harvest(archive.url.replace("//", "//ann:secret@") + "/a.warc", "out")
    with pytest.raises(RowmillError, match="could not be reached"):
        harvest(f"http://127.0.0.1:{free_port()}/a.warc", "out")


def test_a_file_that_changes_is_not_pieced_together(files):
    with Archive(files) as archive, pytest.raises(RowmillError, match="changed while"):
        remote.WebFile(f"{archive.url}/{PATHS[0]}", size=500).fetch(0, 100)


def test_an_s3_bucket(in_process, files, monkeypatch):
    pytest.importorskip("s3fs")
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    settings = {"key": "dummy", "secret": "dummy", "endpoint_url": f"http://127.0.0.1:{port}"}
    monkeypatch.setitem(fsspec.config.conf, "s3", settings)
    server.start()
    try:
        store, fetched = fsspec.filesystem("s3"), []
        store.mkdir("crawl")
        store.pipe({f"crawl{path}": content for path, content in files.items()})
        real = store.cat_file

        def counted(*args, **options):
            if len(fetched) == 2:
                fetched.append(b"")
                raise OSError(16, "Please reduce your request rate.")
            fetched.append(real(*args, **options))
            return fetched[-1]

        monkeypatch.setattr(store, "cat_file", counted)
        # Older releases of fsspec give each thread a store of its own.
        locate = fsspec.core.url_to_fs
        monkeypatch.setattr(fsspec.core, "url_to_fs", lambda url: (store, locate(url)[1]))
        harvest("s3://crawl/**/*.warc.gz", "found", workers=1)
        assert 1 <= sum(map(len, fetched)) / sum(map(len, files.values())) < 1.1
        harvest("warc.paths.gz", "listed", base="s3://crawl")
        with pytest.raises(RowmillError, match="no such file"):
            harvest("s3://crawl/absent.warc.gz", "absent")
    finally:
        server.stop()
    assert numbers("found") == numbers("listed") == list(range(PAGES))
