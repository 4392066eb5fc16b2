import pytest
from support import FROZEN

from rowmill import Corpus, RowmillError, Table, limits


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


def test_version_1_opens():
    corpus = Corpus.load(FROZEN / "v1.corpus")
    assert ("Red Fox" in corpus, "Fox Oslo" in corpus) == (True, False)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-3], "cut short"),
        (lambda data: b"name,town", "not a rowmill corpus"),
        (lambda data: data.replace(b'n": 1', b'n": 2'), "upgrade"),
    ],
)
def test_a_damaged_or_newer_corpus_is_a_clear_error(tmp_path, damage, message):
    (tmp_path / "c").write_bytes(damage((FROZEN / "v1.corpus").read_bytes()))
    with pytest.raises(RowmillError, match=message):
        Corpus.load(tmp_path / "c")
