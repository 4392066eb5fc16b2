import copy
import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from random import Random

import joblib
import pandas
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from support import EXAMPLES, FROZEN

from rowmill import ListIndex, RowmillError
from rowmill.errors import FormatError

NAMES, LABELS = (
    ["Miles Davis", "Thelonious Monk", "Johnny Cash", "Dolly Parton"],
    ["jazz", "jazz", "country", "country"],
)


@pytest.fixture(scope="module")
def index():
    return ListIndex.build(EXAMPLES / "music")


def answers(index, names):
    return index.expand(names[:2]), index.support(names[0]).rows, index.features(names).nonzero()[1].tolist()


def flipped(stored, path, count):
    """Write the file again and again, each time with one bit changed in a byte that is in use."""
    rng = Random(0)
    for at in rng.sample([at for at, byte in enumerate(stored) if byte], count):
        path.write_bytes(stored[:at] + bytes([stored[at] ^ 1 << rng.randrange(8)]) + stored[at + 1 :])
        yield at


def test_damage_anywhere_is_refused_or_changes_no_answer(index, tmp_path):
    index.save(path := tmp_path / "i")
    right, refused = answers(ListIndex.load(path), NAMES), 0
    for at in flipped(path.read_bytes(), path, 200):
        try:
            assert answers(ListIndex.load(path), NAMES) == right, at
        except FormatError:
            refused += 1
    assert refused > 190


def test_damage_to_version_1_raises_only_its_own_error(tmp_path):
    refused = 0
    for _ in flipped((FROZEN / "v1.index").read_bytes(), tmp_path / "i", 300):
        try:
            loaded = ListIndex.load(tmp_path / "i")
            loaded.support("Oak"), loaded.recommend(["Oak"], among=["Elm", "Ash"]), loaded.expand(["Oak"])
        except FormatError:
            refused += 1
    assert refused > 100


def test_version_2_opens_and_version_1_becomes_it_when_saved(tmp_path):
    ListIndex.load(FROZEN / "v1.index").save(tmp_path / "i")
    for path in (tmp_path / "i", FROZEN / "v2.index"):
        assert ListIndex.load(path).expand(["Oak", "Elm"]) == ["Ash"]
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (2,)


def test_any_file_name_is_read_and_written(run, here):
    odd = os.fsdecode(b"caf\xe9 #1?%20")
    try:
        shutil.copytree(EXAMPLES / "music", odd)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert run(f"index '{odd}' -o '{odd}.index'").exit_code == 0
    assert ListIndex.load(f"{odd}.index").support("Chet Baker").rows[0][0].startswith(r"caf\xe9")
    assert odd not in ListIndex.load(f"{odd}.index")


def test_an_index_that_cannot_be_written_is_refused_before_it_is_built(run, index):
    assert "cannot write no/such/i: No such file" in run("index absent.html -o no/such/i").stderr
    with pytest.raises(RowmillError, match="cannot write no/such/i: No such file"):
        index.save("no/such/i")


def test_a_pickle_holds_the_whole_index(index, tmp_path):
    index.save(tmp_path / "i")
    pickled = pickle.dumps(ListIndex.load(tmp_path / "i"))
    (tmp_path / "i").unlink()
    again = pickle.loads(pickled)
    assert answers(again, NAMES) == answers(index, NAMES)
    again.add(EXAMPLES / "shop")
    assert repr(again) != repr(index)
    assert repr(pickle.loads(pickle.dumps(ListIndex.build([])))) == "<ListIndex of 0 pages, 0 names>"


def test_a_pipeline_is_dumped_and_fitted_in_other_processes(index, tmp_path):
    model = make_pipeline(index.transformer(), LogisticRegression())
    assert cross_val_predict(model, NAMES, LABELS, cv=2, n_jobs=2).tolist() == LABELS
    joblib.dump(copy.deepcopy(model).fit(NAMES, LABELS), tmp_path / "model")
    assert joblib.load(tmp_path / "model").predict(["Bill Evans"]).tolist() == ["jazz"]


def test_each_column_of_a_frame_gets_its_own_named_features(index):
    frame = pandas.DataFrame({"lead": NAMES, "guest": ["Chet Baker", None, float("nan"), "Patsy Cline"]})
    both, lead = index.transformer().fit(frame), index.transformer().fit(frame["lead"])
    matrix, names = both.transform(frame), both.get_feature_names_out()
    assert matrix.shape == (4, len(set(names)))
    assert (matrix[:, [name.startswith("lead_") for name in names]] != lead.transform(NAMES)).nnz == 0
    assert matrix[:, [name.startswith("guest_") for name in names]].getnnz(axis=1).astype(bool).tolist() == [1, 0, 0, 1]
    within = make_column_transformer((index.transformer(), ["guest"]), (index.transformer(), "lead")).fit(frame)
    assert within.get_feature_names_out()[-1].startswith("listfeatures-2__lead_topics_")
    for wrong in (NAMES, frame[["guest", "lead"]], "Miles Davis"):
        with pytest.raises(ValueError, match=r"^X "):
            both.transform(wrong)


def test_a_transformer_that_is_not_fitted_says_so(index):
    for call in (lambda step: step.transform(NAMES), lambda step: step.get_feature_names_out()):
        with pytest.raises(NotFittedError):
            call(index.transformer())
