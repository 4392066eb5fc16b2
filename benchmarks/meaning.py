"""Names, fields that a page lacks, and types: what the referee does not measure."""

import re
import statistics
from dataclasses import replace

import rowmill
from benchmarks.common import dev_cases, page_of, parser, show, timed
from rowmill.finish.finishing import tidied
from rowmill.finish.naming import name_fields
from rowmill.finish.result import FinishedTable
from rowmill.layouts.pages.tables.page_drafts import page_drafts

# Each is asked of the pages none of whose labelled columns has one of the words after it in a name.
LACKED = {
    "isbn": "isbn|ean|sku|code|number",
    "phone": "phone|tel|contact",
    "email": "mail|contact",
    "salary": "salary|price|rate|pay",
    "weight": "weight|size|feature|spec",
    "price": "price|cost|amount|fee",
    "rating": "rating|score|stars|points|likes",
    "country": "country|location|place|address|state",
}
KINDS = {
    "prices": r"price|^amount|balance|debits|credits|^saving",
    "counts": r"^(views|replies|reviews|ratings|comments|posts|topics|votes|attendance|population|followers|points)$",
    "dates": r"\bdate$|^posted|^updated|^joined|^edited",
}
SETS = ("named-lists", "documents", "printouts", "office-files", "finished-pages")


def lacked_fields(cases):
    rows = []
    for number, (name, words) in enumerate(LACKED.items()):
        empty = {False: [], True: []}
        for at, case in enumerate(cases):
            labels = " ".join([*case["header"], *(other for names in case["names"] for other in names)])
            if not re.search(words, labels) and (number == 0 or (at + number) % 3 == 0):
                needed = [own for n, own in enumerate(case["header"]) if n not in case["optional"]]
                page = page_of(case)
                for among_others, found in empty.items():
                    table = rowmill.tabulate(page, fields=[*needed * among_others, name])
                    found.append(not any(row[-1] for row in table.rows))
        rows.append([name, len(empty[True]), sum(empty[False]), sum(empty[True])])
    rows.append(["all", *map(sum, list(zip(*rows, strict=True))[1:])])
    show("A field that the page lacks", ["Field", "Pages", "Empty, asked alone", "Empty, among the others"], rows)


def conversions(data, first, listed):
    counts = {kind: [0, 0, 0] for kind in KINDS}
    for case in (case for name in SETS for case in dev_cases(data, name, first)):
        sheet = FinishedTable(case["rows"], case["header"]).to_sheet(types=True)
        for name, texts in zip(case["header"], zip(*case["rows"], strict=True), strict=True):
            kind = next((kind for kind, words in KINDS.items() if re.search(words, name)), None)
            if not kind or not any(re.search(r"\d", text or "") for text in texts):
                continue
            values = [row[sheet.names.index(name)] for row in sheet.rows]
            is_converted = not any(isinstance(value, str) for value in values)
            has_years = kind != "dates" or any(re.search(r"\d{4}|\d([./-])\w+\1\d", text or "") for text in texts)
            counts[kind] = [a + b for a, b in zip(counts[kind], (1, has_years, is_converted), strict=True)]
            if listed:
                print(
                    case["id"],
                    name,
                    [f"{text} -> {value}" for text, value in dict(zip(texts, values, strict=True)).items()],
                )
    show(
        "Labelled columns",
        ["Kind", "Columns", "Not dates without a year", "Converted"],
        [[k, *n] for k, n in counts.items()],
    )


def naming_time(cases):
    drafts = [tidied(page_drafts(page_of(case))[0]) for case in cases]
    kept = [replace(draft, fields=[field for field in draft.fields if not field.spare]) for draft in drafts]
    seconds = [timed(name_fields, draft)[1] for draft in kept]
    show("Naming a page's table", ["Median ms", "First ms"], [[1000 * statistics.median(seconds), 1000 * seconds[0]]])


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=("time", "lacked", "types"))
    arguments.add_argument("--list", action="store_true", help="print each text beside its value")
    given = arguments.parse_args()
    pages = dev_cases(given.data, "finished-pages", given.first)
    if given.only in (None, "time"):
        naming_time(pages)
    if given.only in (None, "lacked"):
        lacked_fields(pages)
    if given.only in (None, "types"):
        conversions(given.data, given.first, given.list)
