"""Which rows are records: none is invented, and no named column is lost."""

from support.office import Pdf, xlsx

SEEDS = [
    ["Herbs", "Sweet basil", "packet of 50", "3"],
    ["Herbs", "Curled parsley", "packet of 80", "2"],
    ["Herbs", "Wild thyme", "small pot", "6"],
    ["MISC", "Garden twine", "large roll", "1"],
    ["MISC", "Plant labels", "box of 20", "4"],
    ["Roots", "Early carrot", "packet of 200", "5"],
    ["Roots", "Red beet", "packet of 90", "7"],
]


def under_headings(heading):
    rows = []
    for at, (group, *record) in enumerate(SEEDS):
        if not at or group != SEEDS[at - 1][0]:
            rows.append(heading(group))
        rows.append(record)
    return rows


def test_named_columns_are_kept_however_empty(opened):
    text = "Driver,Trip,Town,Toll,Km,Odometer\nmara,,,,,\n,1,Tilby,,12,\n,2,Dunmere,,30,\n,3,Averill,,9,\n,,,,,8051\n"
    table = opened("a.csv", text.encode())
    assert table.columns == ["Driver", "Trip", "Town", "Toll", "Km", "Odometer"]
    assert [row[0] for row in table.rows] == ["mara", None, None, None, None]
    assert table.rows[-1][-1] == "8051"


def test_headings_in_a_column_of_their_own_take_its_name(opened):
    text = "Coast,Boat,Seats\nNorth,,\n,Heron,42\n,Tern,8\nSouth,,\n,Puffin,12\n,Curlew,9\n"
    table = opened("a.csv", text.encode())
    assert (table.columns, table.rows[2]) == (["Coast", "Boat", "Seats"], ["South", "Puffin", "12"])


def test_filling_down_is_noted(opened):
    months = [[year * (month == "May"), month, "4"] for year in ("2029", "2030", "2031") for month in ("May", "June")]
    table = opened("a.xlsx", xlsx({"Trips": [["Year", "Month", "Trips"], *months]}))
    assert [row[0] for row in table.rows[:3]] == ["2029", "2029", "2030"]
    assert "filled 3 empty cells of 'Year' with the value above" in table.notes


def test_the_first_heading_is_no_part_of_the_header(opened):
    pdf = Pdf()
    pdf.boxed([50, 160, 280, 360], 100, [["Item", "Packing", "Count"], *under_headings(lambda group: ["", group, ""])])
    table = opened("a.pdf", pdf.saved())
    assert (table.columns[1:], table.rows) == (["Item", "Packing", "Count"], SEEDS)


def test_a_header_over_numbers_and_a_word_that_stands_for_one(opened):
    names = ["Quota", "Soft Quota", "Hard Quota", "Units"]
    rows = [
        [f"Max {what}", soft, hard, unit]
        for what, soft, hard, unit in [
            ("mail size", "unbounded", "unbounded", "bytes"),
            ("idle time", "unbounded", "unbounded", "seconds"),
            ("box size", "unbounded", "unbounded", "bytes"),
            ("open boxes", "16", "64", "boxes"),
            ("draft size", "500000", "unbounded", "bytes"),
            ("filters", "200", "200", "filters"),
            ("login time", "unbounded", "unbounded", "seconds"),
            ("aliases", "0", "30", "aliases"),
        ]
    ]
    table = opened("a.txt", "\n".join("".join(f"{cell:18}" for cell in row) for row in [names, *rows]).encode())
    assert (table.columns, table.rows) == (names, rows)


def test_text_that_a_table_is_printed_over_stays_out_of_its_cells(opened):
    pdf, rows = Pdf(), [row[1:] for row in SEEDS]
    pdf.text(284, 322, "DRAFT COPY", size=4)
    pdf.text(220, 334, "B", size=15)
    pdf.text(400, 500, "Sheet one")
    pdf.boxed([50, 160, 280, 360], 100, [["Item", "Packing", "Count"], *rows])
    table = opened("a.pdf", pdf.saved())
    assert table.rows == rows
    assert "DRAFT" in " ".join(item.text for item in table.set_aside)


def test_values_typed_into_a_form_stay_in_its_cells(opened):
    pdf, rows = Pdf(), [row[1:] for row in SEEDS]
    pdf.boxed([50, 160, 280, 360], 100, [["Item", "Packing", "Count"], *([*row[:2], ""] for row in rows)])
    pdf.text(400, 500, "Sheet one")
    for at, row in enumerate(rows):
        pdf.text(284, 142 + 30 * at, row[2], size=13)
    assert opened("a.pdf", pdf.saved()).rows == rows


def test_a_pipe_table_among_wrapped_bullets_keeps_its_cells(opened):
    rows = [row[1:] for row in SEEDS]
    text = "# Garden\n\n## Order\n\n| Item | Packing | Count |\n|---|---|---|\n"
    text += "".join(f"| {' | '.join(row)} |\n" for row in rows)
    for bed in ("North", "South", "East", "West"):
        text += f"\n## {bed} bed\n\n- **Soil:** dug over in autumn\n  and left to the frost,\n  then raked level.\n"
        text += "- **Care:**\n  - water at dusk\n    in dry weeks\n  - weed by hand\n"
    assert opened("a.md", text.encode()).rows == rows
