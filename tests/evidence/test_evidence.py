import sqlite3
from contextlib import closing

import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from support import EXAMPLES, FROZEN
from support.pages import detail, page

from rowmill import ListIndex, RowmillError, smooth
from rowmill.evidence import smooth_guesses

KNOWN = {"Miles Davis": "jazz", "Thelonious Monk": "jazz", "Johnny Cash": "country", "Dolly Parton": "country"}


@pytest.fixture(scope="module")
def index():
    return ListIndex.build(EXAMPLES / "music")


def test_names_are_matched_forgivingly(index):
    assert [name in index for name in ("MILES  DAVIS", "Davis, Miles", "Chet Baker (trumpet)", "Miles")] == [
        True,
        True,
        True,
        False,
    ]


def test_classify_labels_by_shared_lists_and_guesses_for_a_stranger(index):
    labels = index.classify(["Charles Mingus", "Patsy Cline", "Nobody Known"], examples=KNOWN)
    assert labels[:2] == ["jazz", "country"]
    assert labels[2] in KNOWN.values()
    assert index.classify(["x", "y"], examples={"Miles Davis": "jazz"}) == ["jazz", "jazz"]


def test_features_work_in_a_pipeline_beside_the_users_own(index):
    pipeline = clone(make_pipeline(make_union(index.transformer(), TfidfVectorizer()), LogisticRegression()))
    assert pipeline.fit(list(KNOWN), list(KNOWN.values())).predict(["Bill Evans", "Willie Nelson"]).tolist() == [
        "jazz",
        "country",
    ]
    assert index.features(["Bill Evans", "Nobody"]).getnnz(axis=1).astype(bool).tolist() == [True, False]


def test_expand_and_recommend(index):
    assert index.expand(["Miles Davis", "Bill Evans"], top=1) == ["Chet Baker"]
    assert index.expand(["Nobody"]) == []
    assert index.recommend(["johnny cash"], among=["Bill Evans", "Johnny Cash", "Willie Nelson"]) == [
        "Willie Nelson",
        "Bill Evans",
    ]


def test_real_ratings_count_beside_the_lists(index):
    ratings = [(user, name) for user in range(5) for name in ("Johnny Cash", "Bill Evans")]
    assert index.recommend(["Johnny Cash"], among=["Willie Nelson", "Bill Evans"], ratings=ratings, top=1) == [
        "Bill Evans"
    ]


def test_support_shows_the_lists_behind_an_answer(index):
    assert index.support("Chet Baker", beside=["Charles Mingus"]).rows[0][1:] == ["Monday", "4", ["Charles Mingus"]]


def test_an_index_is_extended_without_a_rebuild_or_a_change_to_its_file(tmp_path):
    ListIndex.build(EXAMPLES / "music/shelf.html").save(tmp_path / "i")
    extended = ListIndex.load(tmp_path / "i")
    extended.add(EXAMPLES / "music")
    assert extended.expand(["Miles Davis", "Bill Evans"]) == ListIndex.build(
        sorted((EXAMPLES / "music").iterdir(), reverse=True)
    ).expand(["Miles Davis", "Bill Evans"])
    assert extended.notes == ["skipped 1 pages that the index has already"]
    assert ("Patsy Cline" in extended, "Patsy Cline" in ListIndex.load(tmp_path / "i")) == (True, False)


def test_version_1_opens():
    assert ListIndex.load(FROZEN / "v1.index").expand(["Oak", "Elm"]) == ["Ash"]


def test_a_damaged_or_newer_index_or_an_empty_folder_is_a_clear_error(tmp_path):
    with pytest.raises(RowmillError, match=r"holds no \.html"):
        ListIndex.build(tmp_path)
    stored = (FROZEN / "v1.index").read_bytes()
    for content in (b"", b"name,label\n" * 20, stored[:5_000]):
        (tmp_path / "i").write_bytes(content)
        with pytest.raises(RowmillError, match="rowmill index"):
            ListIndex.load(tmp_path / "i").expand(["Oak"])
    (tmp_path / "i").write_bytes(stored)
    with closing(sqlite3.connect(tmp_path / "i")) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(RowmillError, match="upgrade"):
        ListIndex.load(tmp_path / "i")


def college():
    groups = {"staff": "ames bose cruz diaz eze".split(), "course": "algebra botany chemistry drawing ethics".split()}
    lists = "".join(
        "<ul>" + "".join(f"<li><a href='{name}.html'>{name}</a>" for name in names) + "</ul>"
        for names in groups.values()
    )
    pages = [page(name, f"https://college.example/{name}.html") for names in groups.values() for name in names]
    return [*pages, page(lists, "https://college.example/")]


def test_smooth_corrects_a_page_by_the_list_that_links_to_it():
    priors = [{"staff": p, "course": 1 - p} for p in (0.9, 0.9, 0.4, 0.9, 0.9, 0.1, 0.1, 0.1, 0.6, 0.1, 0.5)]
    beliefs = smooth(college(), priors)
    assert [max(belief, key=belief.get) for belief in beliefs[:10]] == ["staff"] * 5 + ["course"] * 5
    assert sum(beliefs[2].values()) == pytest.approx(1)


def test_with_no_structure_or_one_class_the_priors_stand():
    priors = [{"a": 0.75, "b": 0.25}, {"a": 0.25, "b": 0.75}] * 2
    assert smooth([page("x", None)] * 4, priors) == priors
    assert smooth(college(), [{"a": 1}] * 11) == [{"a": 1}] * 11


@pytest.mark.parametrize(
    ("priors", "message"),
    [([{"a": 1}], "11 pages but 1 priors"), ([{"a": -1}] * 11, "prior 1 must"), ([0.5] * 11, "prior 1 must")],
)
def test_priors_that_do_not_match_are_refused(priors, message):
    with pytest.raises(RowmillError, match=message):
        smooth(college(), priors)


def test_local_formatting_corrects_a_recognizers_guesses():
    makers = "Halvor Tessaro Nord Brenner Okafor Marlowe".split()
    pages = [page(detail(f"Item {n}", Colour=f"shade {n}", Maker=maker)) for n, maker in enumerate(makers)]
    assert smooth_guesses(pages, [*makers[:4], "shade 4", None]) == makers


def test_the_commands_report_a_name_that_no_page_mentions(run, here):
    run(f"index {EXAMPLES / 'music'} -o music.index")
    (here / "names.csv").write_text("Name\nPatsy Cline\nNobody Known\n")
    result = run(f"classify music.index names.csv --examples {EXAMPLES / 'labelled.csv'}")
    assert result.stdout.splitlines()[1] == "Patsy Cline,country,yes"
    assert result.stdout.endswith(",no\n")
    assert "no page mentions 1 name: Nobody" in run("expand music.index Nobody").stderr
