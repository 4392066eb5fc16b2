import pytest
from support import FROZEN

from rowmill import Corpus, RowmillError, Table, limits
from rowmill.errors import FormatError


def test_the_command_counts_every_kind_of_table(run, here):
    (here / "tables").mkdir()
    (here / "tables/a.csv").write_text("name;town\nZorvath Kel;Umbrix\n")
    (here / "tables/b.jsonl").write_text('{"name": "Quillon"}\n')
    (here / "tables/c.jsonl").write_text('{"title": "x", "rows": [["Drax Omber", 3]]}\n')
    (here / "tables/notes.txt").write_text("")
    Table([["Pryll"]], ["name"]).write(here / "tables/d.parquet")
    assert "skipped 1 files" in run("corpus build tables -o own.corpus").stderr
    corpus = Corpus.load("own.corpus")
    assert [cell in corpus for cell in ("zorvath KEL", "Quillon", "Drax Omber", "Pryll", "Kel Umbrix")] == [
        True
    ] * 4 + [False]
    assert run("split --corpus own.corpus", "Zorvath Kel, Umbrix\nQuillon, Pryll").stdout.endswith("Quillon,Pryll\n")


def test_past_its_capacity_the_rarest_are_forgotten_and_counted(monkeypatch):
    monkeypatch.setattr(limits, "CORPUS_ENTRIES", 1)
    corpus = Corpus.build([[["oak"], ["elm"]], [["oak"]]])
    assert ("oak" in corpus, "elm" in corpus) == (True, False)
    assert "forgot 2" in corpus.notes[0]


@pytest.mark.parametrize("name", ["v1.corpus", "v2.corpus"])
def test_every_version_opens(name):
    corpus = Corpus.load(FROZEN / name)
    assert ("Red Fox" in corpus, "Fox Oslo" in corpus) == (True, False)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-3], "cut short"),
        (lambda data: b"name,town", "not a rowmill corpus"),
        (lambda data: data.replace(b'n": 1', b'n": 3'), "upgrade"),
        (lambda data: data[:256] + bytes(8) + data[264:], "damaged"),
    ],
)
def test_a_damaged_or_newer_corpus_is_a_clear_error(tmp_path, damage, message):
    (tmp_path / "c").write_bytes(damage((FROZEN / "v1.corpus").read_bytes()))
    with pytest.raises(RowmillError, match=message):
        Corpus.load(tmp_path / "c")


def test_no_changed_byte_changes_an_answer(tmp_path):
    whole = (FROZEN / "v2.corpus").read_bytes()
    for at in range(len(whole)):
        (path := tmp_path / str(at)).write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(FormatError):
            Corpus.load(path)


def test_an_old_corpus_is_saved_with_a_checksum(tmp_path):
    Corpus.load(FROZEN / "v1.corpus").save(tmp_path / "c")
    assert (tmp_path / "c").read_bytes() == (FROZEN / "v2.corpus").read_bytes()
