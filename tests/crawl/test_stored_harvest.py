import gzip
import json
import os
import shutil
from pathlib import Path

import pandas
import pytest
from support import FROZEN
from support.crawls import listing, numbers, tables

from rowmill import Corpus, ListIndex, RowmillError, harvest
from rowmill.crawl import folder

pytestmark = pytest.mark.usefixtures("in_process")


def stopped(crawl, path, after):
    def stop(done, total):
        if done == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        harvest(crawl, path, progress=stop, workers=1)


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


HARMS = {
    "cut": lambda path: os.truncate(path, 100),
    "emptied": lambda path: os.truncate(path, 0),
    "flipped": flip,
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_a_harmed_part_is_refused_and_then_made_again_from_its_own_tasks(crawl, here, monkeypatch, harm):
    monkeypatch.setattr(folder, "TABLES_PER_PART", 1)
    account, whole = harvest(crawl, "out"), tables("out")
    harm(here / "out/part-000001.parquet")
    for reader in (ListIndex.build, Corpus.build):
        with pytest.raises(RowmillError, match=r"part-000001.parquet is \w+; run the harvest again"):
            reader("out")
    redone = []
    assert harvest(crawl, "out", progress=lambda *counts: redone.append(counts)) == account
    assert (tables("out"), len(redone)) == (whole, 1)


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_a_harmed_task_file_is_made_again(crawl, here, harm):
    stopped(crawl, "out", after=2)
    harm(here / "out/_work/0.task")
    assert (harvest(crawl, "out").pages, numbers("out")) == ({"read": 12}, list(range(12)))


def test_a_stopped_harvest_is_not_taken_for_an_empty_one(crawl, run):
    stopped(crawl, "out", after=1)
    for command in ("index out -o made", "corpus build out -o made"):
        assert "was stopped; run it again" in run(command).stderr


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("change", [{"account": None}, {"parts": ["../other.parquet"]}, {"job": 3}, {"version": 0}])
def test_a_damaged_manifest_is_refused(crawl, here, version, change):
    manifest = shutil.copytree(FROZEN / f"{version}.harvest", here / "out") / "_harvest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(RowmillError, match=r"_harvest\.json is damaged"):
        harvest(crawl, "out")


def test_a_changed_count_is_noticed_but_not_changed_spacing(here):
    manifest = shutil.copytree(FROZEN / "v2.harvest", here / "out") / "_harvest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text())))
    assert numbers("out") == [0]
    manifest.write_text(manifest.read_text().replace('"read": 1', '"read": 7'))
    with pytest.raises(RowmillError, match="damaged"):
        tables("out")


def test_a_strangers_file_is_no_part_of_a_harvest(crawl, here):
    stopped(crawl, "out", after=1)
    pandas.DataFrame({"a": [1]}).to_parquet("out/mine.parquet")
    harvest(crawl, "out")
    assert numbers("out") == list(range(12))
    shutil.copy("out/mine.parquet", shutil.copytree(FROZEN / "v1.harvest", here / "old") / "part-000000.parquet")
    with pytest.raises(RowmillError, match="damaged"):
        tables("old")


def test_a_harvest_of_version_1_is_taken_up_and_repaired(crawl, here):
    account = harvest(crawl, "out")
    stored = json.loads((manifest := here / "out/_harvest.json").read_text())
    del stored["seals"], stored["sha256"], stored["job"]["finished"]
    manifest.write_text(json.dumps(stored | {"version": 1}))
    assert harvest(crawl, "out", progress=pytest.fail) == account
    os.truncate("out/part-000000.parquet", 50)
    assert (harvest(crawl, "out"), numbers("out")) == (account, list(range(12)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"a.warc.gz\n" * 9, mtime=0)[:-9], "damaged gzip"),
        (gzip.compress(b"a.warc.gz\n", mtime=0)[:10] + b"\xff" * 30, "damaged gzip"),
        (gzip.compress(b"\n", mtime=0), "lists no files"),
        (gzip.compress(b"crawl-data/a.warc.gz\n", mtime=0), "--base"),
    ],
)
def test_a_bad_listing_is_one_line(run, here, content, message):
    (here / "warc.paths.gz").write_bytes(content)
    assert message in run("harvest warc.paths.gz -o out").stderr


def test_a_file_name_that_is_not_utf_8_is_stored_with_its_bytes_spelt_out(here):
    try:
        (here / os.fsdecode(b"caf\xe9.html")).write_text(listing(0), encoding="utf-8")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    harvest(".", output := os.fsdecode(b"caf\xe9"))
    assert tables(output)[0]["source"].endswith(r"caf\xe9.html")


def test_a_folder_that_cannot_be_listed_is_named(run, here, monkeypatch):
    (here / "pages/locked").mkdir(parents=True)
    real = os.scandir

    def scandir(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    for command in ("harvest pages -o out", "corpus build pages -o out"):
        assert "locked: Permission denied" in run(command).stderr


def test_rows_that_only_look_like_a_table_are_a_cell(here):
    (here / "t.jsonl").write_text('{"rows": "[[text]]"}\n{"rows": [["oak", "elm"]]}\n')
    assert [word in Corpus.build("t.jsonl") for word in ("text", "elm")] == [True, True]
