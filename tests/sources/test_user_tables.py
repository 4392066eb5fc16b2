import pytest

from rowmill import RowmillError, Table
from rowmill.sources.tables import read_table

CLEAN = "name,label\nZoë Ash,jazz\nBo Li,folk\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").encode(),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ", ").encode("utf-8-sig"),
        f"My labels,\n,\n{CLEAN},\n".encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        ("sep=|\n" + CLEAN.replace(",", "|")).encode(),
        CLEAN.replace("\n", ",\n").replace("name,label", "Name, LABEL").encode(),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    table = read_table(tmp_path / "t.csv")
    assert (table.column("name"), table.column("label")) == (["Zoë Ash", "Bo Li"], ["jazz", "folk"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b'a,b\n"x,1\n', "never closed"),
        ("t.csv", b"a,b\n\xe9,1\n", "--encoding"),
        ("t.xlsx", b"", "save it as CSV"),
        ("t.jsonl", b"{", "line 1 is not JSON"),
    ],
)
def test_what_cannot_be_read_names_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RowmillError, match=message):
        read_table(tmp_path / name)


@pytest.mark.parametrize("start", [4, -20], ids=["rows", "footer"])
def test_a_damaged_parquet_file_is_named(here, run, start):
    Table([["oak", "12"], ["elm", "30"]], ["tree", "height"]).write("t.parquet")
    damaged = bytearray((here / "t.parquet").read_bytes())
    damaged[start : start + 16] = b"\xff" * 16
    (here / "t.parquet").write_bytes(damaged)
    assert run("corpus build t.parquet -o c").stderr.startswith("Error: t.parquet is not a whole Parquet file")
