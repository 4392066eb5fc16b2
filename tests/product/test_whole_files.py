"""A sibling is kept in its label, and comes out in the label's case."""

import base64

import pytest
from support import ROOT

SOURCE = {"repository": "town/prices", "commit": "0", "path": "may.txt"}
JUNE = SOURCE | {"path": "june.txt"}


@pytest.fixture
def package(tmp_path, monkeypatch):
    """`training.whole_files` with one label, of May's prices."""
    for module in ("pypdfium2", "python_calamine"):
        pytest.importorskip(module)
    monkeypatch.syspath_prepend(ROOT)
    from training import whole_files
    from training.whole_files import adding, cases

    monkeypatch.setattr(adding, "LABELS", tmp_path)
    monkeypatch.setattr(cases, "LABELS", tmp_path)
    (tmp_path / "town/prices").mkdir(parents=True)
    (tmp_path / "town/prices/may.txt").write_bytes(b"tea 2\n")
    (tmp_path / "town/prices/june.txt").write_bytes(b"caf\xe9 3\nmilk\n")
    adding.add_label(
        "prices",
        tmp_path,
        source=SOURCE,
        kind="whole-texts",
        suffix=".txt",
        language="en",
        about="Prices",
        header=["item", "price"],
        names=[[], []],
        rows=[["tea", "2"]],
        options={"encoding": "cp1252"},
    )
    return whole_files


def test_a_sibling_is_part_of_its_case_and_no_case_of_its_own(package, tmp_path):
    assert "siblings" not in package.cases.make_case(next(package.cases.labels()), tmp_path)
    rows = [["café", "3"], ["milk", None]]
    package.adding.add_sibling("prices", tmp_path, source=JUNE, rows=rows)
    (label,) = package.cases.labels()
    case = package.cases.make_case(label, tmp_path)
    assert case["rows"] == [["tea", "2"]]
    content = base64.b64encode(b"caf\xe9 3\nmilk\n").decode()
    assert case["siblings"] == [{"suffix": ".txt", "base64": content, "rows": rows}]
    (tmp_path / "town/prices/june.txt").write_bytes(b"changed")
    with pytest.raises(ValueError, match=r"june\.txt"):
        package.cases.make_case(label, tmp_path)


@pytest.mark.parametrize(
    ("source", "row", "message"),
    [
        (JUNE | {"repository": "other/prices"}, ["milk", None], "repository"),
        (JUNE, ["milk"], "as long as"),
        (JUNE, ["bun", None], "does not hold"),
        (SOURCE, ["tea", "2"], "copy"),
    ],
)
def test_a_wrong_sibling_is_refused(package, tmp_path, source, row, message):
    with pytest.raises(ValueError, match=message):
        package.adding.add_sibling("prices", tmp_path, source=source, rows=[row])
