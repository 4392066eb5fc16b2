"""How often a guessed name is wrong, and how often an absent field is filled from one that sounds like it."""

import base64
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.common import bag_f1, iter_jsonl, key, page_of, parser, referee, show
from rowmill.errors import RowmillError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.fields import pick_fields
from rowmill.finish.finishing import tidied
from rowmill.finish.naming import guessed_names, own_name
from rowmill.finish.naming.choosing import BROAD_NAMES
from rowmill.finish.naming.plain_names import PLAIN_NAMES
from rowmill.finish.naming.vectors import plain_words
from rowmill.finish.naming.vocabulary import listed, vocabulary
from rowmill.layouts.documents import document_drafts, item_draft
from rowmill.layouts.pages.tables.page_drafts import page_drafts
from rowmill.page import Page
from rowmill.sources.formats import open_content
from rowmill.text.excerpts import Excerpt

SETS = "whole-pdfs whole-sheets whole-texts whole-pages documents printouts office-files finished-pages named-lists"
PAIRS = Path(__file__).with_name("field_pairs.tsv")
ROWS = 60
SAME_COLUMN = 0.5
WIDEST = 12
REMOVED_FROM_A_TABLE = 2


def first_draft(case):
    if "lines" in case:
        return item_draft(case["lines"])
    if "html" in case:
        return page_drafts(page_of(case))[0]
    content = base64.b64decode(case["base64"]) if "base64" in case else case["text"].encode()
    source = open_content(content, f"document{case['suffix']}", **case.get("options", {}))
    return (page_drafts(source) if isinstance(source, Page) else document_drafts(source))[0]


def labelled_drafts(cases):
    """Each case's first rows as they are read, and for each field the good names of its labelled column, if any."""
    for case in cases:
        try:
            draft = tidied(first_draft(case))
        except RowmillError:
            continue
        draft = draft.of_rows(range(min(ROWS, len(draft))))
        fields = [field for field in draft.fields if not field.spare]
        yield case["id"], replace(draft, fields=fields), [good_names(field, case) for field in fields]


def good_names(field, case):
    columns = [list(filter(None, map(key, column))) for column in zip(*case["rows"][:ROWS], strict=True)]
    shares = [bag_f1(map(key, field.texts), column) for column in columns]
    best = [at for at, share in enumerate(shares) if share == max(shares) > SAME_COLUMN]
    return [name for at in best for name in (case["header"][at], *case["names"][at])]


def is_true_of(name, good):
    """Whether the vocabulary has the name as a word for a good one or its last word, or as more general than that."""
    own, places = listed(name), {listed(word) for other in good for word in (other, *plain_words(other)[-1:])} - {None}
    return own in places or any(vocabulary().general[at, own] for at in places)


def guesses(labelled, is_good_name, listing):
    """For the broad names and the precise ones: how many were given, and how many of those are good, true or wrong."""
    counts = {"Broad, such as title or type": Counter(), "More precise": Counter()}
    broad, precise = counts.values()
    for name_of_case, draft, names in labelled:
        for at, name in guessed_names(draft).items():
            if names[at] and name not in PLAIN_NAMES:
                is_good = is_good_name(name, names[at], ())
                verdict = "good" if is_good else "true" if is_true_of(name, names[at]) else "wrong"
                (broad if name in BROAD_NAMES else precise)[verdict] += 1
                if listing and verdict == "wrong":
                    print(name_of_case, name, names[at][:5], [text[:30] for text in draft.fields[at].texts[:2]])
    return [
        [title, own.total(), own["good"], own["true"], own["wrong"], own["wrong"] / max(own.total(), 1)]
        for title, own in (counts | {"Both": broad + precise}).items()
    ]


def last_answer(draft, names):
    return pick_fields([draft], names).fields[len(names) - 1].texts


def sound_alike(one, other):
    """Whether two headers differ, but share a word or are of one family, as two dates are."""
    mine, theirs = set(plain_words(one)), set(plain_words(other))
    places, general = (listed(one), listed(other)), vocabulary().general
    is_kin = None not in places and (general[places[0]] * general[places[1]]).any()
    return bool(mine - theirs and theirs - mine and (mine & theirs or is_kin))


def removed_columns(labelled):
    """A table without one of its headed columns, the other headers, and that one's, if another sounds like it."""
    for _, draft, _ in labelled:
        headers = [own_name(field) or "" for field in draft.fields]
        alike = (at for at, own in enumerate(headers) if any(sound_alike(own, other) for other in headers))
        once = (at for at in alike if headers.count(headers[at]) == 1 and len(headers) <= WIDEST)
        for at in islice(once, REMOVED_FROM_A_TABLE):
            others = [header for header in dict.fromkeys(headers) if header and header != headers[at]]
            kept = [header for header in others if not sound_alike(headers[at], header)]
            yield replace(draft, fields=draft.fields[:at] + draft.fields[at + 1 :]), kept, headers[at]


def reworded_columns(labelled):
    """A table, another good name for one of its headed columns, and that column."""
    for _, draft, names in labelled:
        for field, good in list(zip(draft.fields, names, strict=True))[:WIDEST]:
            others = {name for own in names if own is not good for name in own}
            words = [name for name in good if key(name).lower() != key(own_name(field)).lower() and name not in others]
            if own_name(field) and words:
                yield draft, words[0], field.texts


def written_pairs(relation):
    """A small table with one header of `field_pairs.tsv`, the name that is asked for, and that column."""
    for line in PAIRS.read_text("utf-8").splitlines()[1:]:
        own, header, name, values = line.split("\t")
        if own == relation:
            columns = {"Ref": ["A-17", "A-23", "B-04"], header: values.split("|")}
            fields = [
                DraftField([Excerpt.of(text, (title, row)) for row, text in enumerate(texts)], header=title)
                for title, texts in columns.items()
            ]
            yield Draft(fields, 1), name, columns[header]


def absent(questions, listing):
    filled = [(name, last_answer(draft, [name]), last_answer(draft, [*rest, name])) for draft, rest, name in questions]
    if listing:
        print(*(f"filled {name!r} {(one or other)[:2]}" for name, one, other in filled if one or other), sep="\n")
    return [len(filled), *(sum(bool(answers[at]) for answers in filled) for at in (1, 2))]


def present(questions, listing):
    questions = list(questions)
    missed = [name for draft, name, texts in questions if last_answer(draft, [name]) != texts]
    if listing:
        print("missed", missed)
    return [len(questions), len(questions) - len(missed)]


def report(labelled, data, listing=False):
    rows = guesses(labelled, referee(data)["is_good_name"], listing)
    show("Guessed names beyond the kind of value", ["", "Given", "A label's", "More general", "Wrong", "Share"], rows)
    written = [(draft, ["Ref"], name) for draft, name, _ in written_pairs("other")]
    rows = [["Removed from a real table", *absent(removed_columns(labelled), listing)]]
    rows += [["Written pairs", *absent(written, listing)]]
    show("Absent fields that sound like a present one", ["", "Asked", "Filled, alone", "Filled, among others"], rows)
    rows = [["A label's other name", *present(reworded_columns(labelled), listing)]]
    rows += [["Written pairs", *present(written_pairs("same"), listing)]]
    show("Headed fields that are asked for in other words", ["", "Asked", "Found"], rows)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--cases", type=Path, help="another folder than dev/, such as the whole files' unseen/")
    arguments.add_argument("--list", action="store_true", help="print each mistake")
    given = arguments.parse_args()
    paths = [(given.cases or given.data / "dev") / f"{name}.jsonl.xz" for name in SETS.split()]
    found = (case for path in paths if path.exists() for case in islice(iter_jsonl(path), given.first))
    report(list(labelled_drafts(found)), given.data, given.list)
