import csv
import io
import json
import pickle
from datetime import date

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowmill import RowmillError, Table
from rowmill.files import replacing

TABLE = Table([["007", "=1+1", None], ["1.10", "<b>|x", "-5"]], ["code", "text", "change"])


def test_values_stay_strings_in_every_frame():
    assert TABLE.to_pandas()["code"].tolist() == ["007", "1.10"]
    assert TABLE.to_arrow().to_pylist() == TABLE.to_polars().to_dicts() == TABLE.to_dicts()
    assert TABLE.to_dicts()[0] == {"code": "007", "text": "=1+1", "change": None}


def test_csv_is_verbatim_and_a_spreadsheet_escapes_formulas_but_not_numbers():
    assert TABLE.to_bytes() == b"code,text,change\n007,=1+1,\n1.10,<b>|x,-5\n"
    assert TABLE.to_bytes(spreadsheet=True) == b"\xef\xbb\xbfcode,text,change\r\n007,'=1+1,\r\n1.10,<b>|x,-5\r\n"


def test_each_suffix_writes_its_format(tmp_path):
    for suffix in ("json", "jsonl", "parquet", "xlsx", "md", "html", "TSV"):
        TABLE.write(tmp_path / f"t.{suffix}")
    assert json.loads((tmp_path / "t.json").read_text()) == TABLE.to_dicts()
    assert list(map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines())) == TABLE.to_dicts()
    assert pyarrow.parquet.read_table(tmp_path / "t.parquet").to_pylist() == TABLE.to_dicts()
    formula = openpyxl.load_workbook(tmp_path / "t.xlsx").active["B2"]
    assert (formula.value, formula.data_type) == ("=1+1", "s")
    assert r"| \<b\>\|x |" in (tmp_path / "t.md").read_text()
    assert "<td>&lt;b&gt;|x</td>" in (tmp_path / "t.html").read_text()
    assert "007\t=1+1" in (tmp_path / "t.TSV").read_text()


def test_the_notebook_display_escapes_cells_and_marks_doubt():
    html = Table([["<i>"], ["b"]], ["a"], row_scores=[0.1, 0.9])._repr_html_()
    assert "&lt;i&gt;" in html
    assert html.count("doubtful") == 1


def test_types_convert_only_columns_that_lose_nothing():
    table = Table([["1,200,000", "007", "2024-05-01"], ["3", "8", None]], ["n", "code", "day"])
    assert table.to_dicts(types=True)[0] == {"n": 1200000, "code": "007", "day": date(2024, 5, 1)}


def test_an_ambiguous_date_stays_text_with_a_warning():
    with pytest.warns(UserWarning, match="day or its month first"):
        assert Table([["01/02/2024"]], ["day"]).to_dicts(types=True) == [{"day": "01/02/2024"}]


def test_repeated_names_are_numbered_and_a_table_pickles():
    table = pickle.loads(pickle.dumps(Table([["a", "b"]], ["x", "x"], origins=lambda: [[None, None]])))
    assert table.to_dicts() == [{"x": "a", "x_2": "b"}]


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    target = tmp_path / "t.csv"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "old")]


@pytest.mark.parametrize(("name", "message"), [("t.doc", "format"), ("missing/t.csv", "cannot write")])
def test_a_bad_path_is_a_clear_error(tmp_path, name, message):
    with pytest.raises(RowmillError, match=message):
        TABLE.write(tmp_path / name)


@given(st.lists(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=2, max_size=2)))
def test_csv_reads_back_as_it_was(rows):
    written = Table(rows, ["a", "b"]).to_bytes().decode()
    assert list(csv.reader(io.StringIO(written, newline="")))[1:] == rows
