from rowmill import tabulate

KINDS = ["Total", "Annular", "Total", "Total", "Total", "Total"]


def test_rows_that_mostly_say_total_are_records():
    rows = [[kind, str(2024 + at), str(91 - 7 * at)] for at, kind in enumerate(KINDS)]
    lines = [["Eclipse", "Year", "Width"], ["---"] * 3, *rows]
    table = tabulate(text="\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    assert (table.columns, table.rows) == (lines[0], rows)
