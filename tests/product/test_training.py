"""The parts of `training/` that need neither data nor PyTorch."""

import json
import lzma
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

from rowmill.fitted import FeatureError, Forest


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.fixture
def forests():
    pytest.importorskip("lightgbm")
    from training import forests

    return forests


def test_a_saved_forest_knows_the_families_whose_members_were_too_rare(forests, tmp_path):
    rows = [{"size": at, f"word={at % 2}": 1, f"tag={at}": 1} for at in range(60)]
    names, families = forests.features_of(rows, fewest=2)
    booster = forests.fit(forests.matrix_of(rows, names), [at % 2 for at in range(60)], rounds=2)
    forests.save(booster, names, tmp_path / "forest.npz", families)
    forest = Forest.load(tmp_path / "forest.npz")
    assert forest.of_rows([{"size": 3, "word=1": 1, "tag=new": 1}]).tolist() == [[3, 0, 1]]
    with pytest.raises(FeatureError):
        forest.of_rows([{"size": 3, "class=new": 1}])
    with pytest.raises(ValueError, match="only some rows"):
        forests.features_of([*rows, {"size": 1, "bold": 1}])


def test_no_case_is_predicted_by_a_fit_that_saw_its_group(forests):
    groups = np.repeat(np.arange(40), 30)
    targets = np.random.default_rng(0).integers(0, 2, 40)[groups]
    matrix = np.eye(40)[groups]  # It tells a case's group, and nothing else.
    assert ((forests.fit(matrix, targets).predict(matrix) > 0.5) == targets).mean() > 0.9
    assert ((forests.out_of_fold(matrix, targets, groups) > 0.5) == targets).mean() < 0.7


def test_a_missing_or_changed_document_is_named_and_stops_only_a_strict_run(tmp_path, monkeypatch, capsys):
    from training.real_documents import __main__ as command
    from training.real_documents.cases import COPIED_FIELDS, digest

    common = dict.fromkeys(COPIED_FIELDS, ()) | {"split": "train", "set": "documents", "lines": [0, 1]}
    labels = [
        common | {"id": name, "hash": digest("Ada"), "source": {"package": ".", "path": name, "encoding": "utf-8"}}
        for name in ("kept", "edited", "lost")
    ]
    (tmp_path / "labels").write_text("\n".join(map(json.dumps, labels)))
    (tmp_path / "kept").write_text("Ada")
    (tmp_path / "edited").write_bytes(b"\xffAda")
    monkeypatch.setattr(command, "LABELS", tmp_path / "labels")
    monkeypatch.setattr(sys, "argv", ["", *[str(tmp_path)] * 3, "--strict"])
    with pytest.raises(SystemExit, match="2 of 3"):
        command.main()
    assert not (tmp_path / "train").exists()
    sys.argv.pop()
    command.main()
    said = capsys.readouterr().err
    assert "edited is changed" in said and "lost is missing" in said
    assert json.loads(lzma.decompress((tmp_path / "train" / "documents.jsonl.xz").read_bytes()))["id"] == "kept"


@pytest.mark.parametrize(
    ("options", "ran"), [([], "abc"), (["--from", "b"], "bc"), (["--only", "c", "--only", "a"], "ac")]
)
def test_the_steps_run_in_order_and_a_quick_run_in_a_copy(tmp_path, monkeypatch, options, ran):
    from training import __main__ as command
    from training import quick

    runs = []
    monkeypatch.setattr(command, "STEPS", [(name, f"{name} {{work}}") for name in "abc"])
    monkeypatch.setattr(quick, "copy_tree", lambda tree: None)
    monkeypatch.setattr(
        subprocess, "run", lambda words, cwd, env: runs.append((words[2], env)) or subprocess.CompletedProcess(words, 0)
    )
    monkeypatch.setattr(sys, "argv", ["", *[str(tmp_path)] * 3, "--quick", *options])
    command.main()
    assert "".join(name for name, _ in runs) == ran
    assert all(env["PYTHONPATH"].startswith(str(tmp_path.resolve() / "quick" / "tree" / "src")) for _, env in runs)
