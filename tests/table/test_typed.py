"""Real values for a finished table's columns."""

import io
import json
import pickle
from datetime import UTC, date, datetime, time, timedelta, timezone

import openpyxl
import pandas
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowmill import Table
from rowmill.errors import LimitError
from rowmill.finish.result import FinishedTable


def typed(name, texts, machine=()):
    table = FinishedTable([[text] for text in texts], [name])
    table.machine = [list(zip(texts, machine, strict=False))]
    sheet = table.to_sheet(types=True)
    return [list(column) for column in zip(*sheet.rows, strict=True)], sheet.notes


@pytest.mark.parametrize(
    ("name", "texts", "values", "beside"),
    [
        ("price", ["£51.77", "£9.00", None], [51.77, 9.0, None], ["£", "£", None]),
        ("x", ["1.381 €", "9,50 €"], [1381.0, 9.5], ["€", "€"]),
        ("x", ["KWD 1.250", "KWD 3"], [1.25, 3.0], ["KWD"] * 2),
        ("x", ["4.125%", "5%"], [4.125, 5.0], ["%"] * 2),
        ("x", ["(310.45)", "54.23", "8.51"], [-310.45, 54.23, 8.51], None),
        ("x", ["$(7)", "(8,50 €)"], [-7.0, -8.5], ["$", "€"]),
        ("x", ["500.00-", "12.00"], [-500.0, 12.0], None),
        ("x", ["98.34 DR", "1,149.02 CR"], [-98.34, 1149.02], None),
        ("x", ["100.00 Dr", "250.00"], [-100.0, 250.0], None),
        ("x", ["100.00 CR", "250.00"], [-100.0, 250.0], None),
        ("x", ["1.5e-07", "2"], [1.5e-07, 2.0], None),
        ("x", ["512 B", "2 KB"], [512, 2], ["B", "KB"]),
        ("x", ["2700 K", "4000 K"], [2700, 4000], ["K", "K"]),
        ("x", ["2.2M views", "87 views"], [2_200_000, 87], ["views"] * 2),
        ("Hours worked", ["7:30", "8:00"], [timedelta(hours=7.5), timedelta(hours=8)], None),
        ("x", ["R$81,90", "R$ 1.200,00"], [81.9, 1200.0], ["R$", "R$"]),
        ("x", ["$1.5 million", "-$20", "($7)"], [1_500_000, -20, -7], ["$"] * 3),
        ("x", ["CHF 1'200.50", "12,000 kr"], [1200.5, 12000.0], ["CHF", "kr"]),
        ("x", ["12,- €", "1 299,50 €"], [12.0, 1299.5], ["€", "€"]),
        ("x", ["66.44%", "-3%"], [66.44, -3.0], ["%", "%"]),
        ("views", ["2.2M", "1.1k", "87"], [2_200_000, 1100, 87], None),
        ("size", ["1.9G", "224M"], [1.9, 224.0], ["G", "M"]),
        ("x", ["40 m²", "112,5 m²"], [40.0, 112.5], ["m²", "m²"]),
        ("x", ["5m", "12m"], [5, 12], ["m", "m"]),
        ("x", ["18 comments", "1 comment"], [18, 1], ["comments", "comment"]),
        ("x", ["32.977 Aufrufe", "1.200.000 Aufrufe"], [32977, 1_200_000], ["Aufrufe"] * 2),
        ("x", ["1,381", "12,000", "–"], [1381, 12000, None], [None, None, "–"]),
        ("x", ["86.9#", "---", "<5", "7"], [86.9, None, 5.0, 7.0], ["#", "---", "<", None]),
        ("x", ["1 1/2 cups", "½ tsp", "2"], [1.5, 0.5, 2.0], ["cups", "tsp", None]),
        ("rating", ["4.5 out of 5 stars", "4 out of 5 stars"], [4.5, 4.0], ["out of 5 stars"] * 2),
        ("x", ["207 min", "1 hr. 34 min."], [timedelta(minutes=207), timedelta(minutes=94)], None),
        ("x", ["3:45", "1:00:02"], [timedelta(seconds=n) for n in (225, 3602)], None),
        ("lap", ["13:45"], [timedelta(seconds=825)], None),
        ("x", ["09:30", "17:45"], [time(9, 30), time(17, 45)], None),
        ("x", ["12:05 AM", "3 p.m."], [time(0, 5), time(15)], None),
        ("time", ["20.00", "17.30"], [time(20), time(17, 30)], None),
        ("x", ["December 1, 2023 11:00 AM"], [datetime(2023, 12, 1, 11)], None),
        ("x", ["17 marzo, 2016", "mar, 1 de marzo de 2016"], [date(2016, 3, 17), date(2016, 3, 1)], None),
        ("x", ["17 февраля 2016 г."], [date(2016, 2, 17)], None),
        ("x", ["2016年03月18日 23時5分"], [datetime(2016, 3, 18, 23, 5)], None),
        ("x", ["03/04/2021", "25/04/2021"], [date(2021, 4, 3), date(2021, 4, 25)], None),
        ("x", ["03/04/2021", "04/25/2021"], [date(2021, 3, 4), date(2021, 4, 25)], None),
        ("x", ["23/11/06", "28/11/06"], [date(2006, 11, 23), date(2006, 11, 28)], None),
        ("x", ["2024-05-01 10:00 CET"], [datetime(2024, 5, 1, 10)], ["CET"]),
        (
            "x",
            ["2024-05-01T10:00:00+02:00", "2024-01-01T10:00:00Z"],
            [datetime(2024, 5, 1, 8, tzinfo=UTC), datetime(2024, 1, 1, 10, tzinfo=UTC)],
            None,
        ),
    ],
)
def test_a_column_is_read_by_its_own_convention(name, texts, values, beside):
    columns, _ = typed(name, texts)
    assert columns == ([values, beside] if beside else [values])
    assert list(map(type, columns[0])) == list(map(type, values))


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("x", ["007", "12"]),
        ("zip", ["89436", "10001"]),
        ("PLZ", ["80331"]),
        ("x", ["+4930123456", "+4930654321"]),
        ("x", ["5551234567", "5559876543"]),
        ("x", ["2 days ago", "5 days ago"]),
        ("x", ["12 Main Street", "3 Doors Down"]),
        ("x", ["5 mai", "7 mai"]),
        ("x", ["May 7", "June 2010"]),
        ("x", ["1980s", "1990s"]),
        ("x", ["1st", "21st"]),
        ("x", ["A1", "A2"]),
        ("x", ["1.2.10", "1.3.11"]),
        ("x", ["1/2", "3/4"]),
        ("score", ["3:10", "2:15"]),
        ("x", ["$5 - $7"]),
        ("flat", ["12", "14B", "3"]),
        ("x", ["2700K", "4000K"]),
        ("seat", ["12G", "14G"]),
        ("x", ["10K gold", "14K gold"]),
    ],
)
def test_codes_and_other_text_stay_text(name, texts):
    assert typed(name, texts)[0] == [texts]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["03/04/2021", "05/04/2021"], "03/04/2021 may have its day or its month first"),
        (["1.381", "2.500"], "may mark decimals or thousands"),
        (["1.459 €", "2 €"], "may mark decimals or thousands"),
        (["1,459 €", "2 €"], "may mark decimals or thousands"),
        (["1.250 carats", "2.125 carats"], "may mark decimals or thousands"),
        (["3.10", "3.11", "3.12"], "version"),
        (["2-", "1", "3"], "may or may not be negative"),
        (["(12)", "(7)"], "may or may not be negative"),
        (["3:45", "4:02"], "hours and minutes, or minutes and seconds"),
        (["25/03/35", "14/06/72"], "either century"),
        (["25/03/55", "26/03/55"], "either century"),
        (["5 listopada 2020"], "other meanings in other languages"),
        (["23/11/06", "23/11/28"], "its day or its year first"),
        (["1.9", "1.10"], "version"),
        (["9:00", "3:00 PM"], "AM or PM"),
        (["$1", "$2", "$3", "Free"], "'Free' is not like"),
    ],
)
def test_a_doubtful_column_stays_text_with_a_note(texts, cause):
    columns, notes = typed("x", texts)
    assert columns == [texts]
    assert cause in notes[0]


def test_the_rest_of_the_table_tells_the_decimal_mark():
    table = FinishedTable([["1.381", "2,5 kg"], ["2.500", "1,25 kg"]], ["a", "b"])
    assert table.to_dicts(types=True)[0] == {"a": 1381, "b": 2.5, "b_unit": "kg"}


def test_a_relative_date_takes_the_value_that_the_page_states():
    columns, _ = typed("date", ["2 days ago", "3 March 2020", None], ["2024-05-01", None, None])
    assert columns == [[date(2024, 5, 1), date(2020, 3, 3), None]]


def test_a_unit_column_does_not_take_another_columns_name():
    table = FinishedTable([["$5", "box"]], ["price", "price_unit"])
    assert table.to_dicts(types=True) == [{"price": 5, "price_unit_2": "$", "price_unit": "box"}]


ROW = ["£51.77", "1500 min", "17 marzo, 2016", "2024-05-01 10:00 +0200", "9:30 pm"]
NAMES = ["price", "length", "date", "posted", "time"]


def test_pandas_parquet_polars_and_excel_hold_the_values_as_such():
    table = FinishedTable([ROW, [None] * 5], NAMES)
    assert [kind.kind for kind in table.to_pandas(types=True).dtypes] == list("fOmMMO")
    posted = datetime(2024, 5, 1, 10, tzinfo=timezone(timedelta(hours=2)))
    values = [51.77, "£", timedelta(hours=25), date(2016, 3, 17), posted, time(21, 30)]
    stored = pyarrow.parquet.read_table(io.BytesIO(table.to_bytes("parquet", types=True)))
    assert list(stored.to_pylist()[0].values()) == values
    assert list(table.to_polars(types=True).row(0)) == values
    cells = openpyxl.load_workbook(io.BytesIO(table.to_bytes("xlsx", types=True))).active[2]
    assert [cell.value for cell in cells] == [*values[:3], datetime(2016, 3, 17), datetime(2024, 5, 1, 10), values[5]]
    assert "UTC+02:00" in cells[4].number_format
    assert json.loads(table.to_bytes("json", types=True))[0]["length"] == "25:00:00"


def test_a_plain_table_converts_only_numbers_dates_and_booleans():
    row = [*ROW[:2], date(2016, 3, 17), *ROW[3:], "2 million", "<5"]
    names = [*NAMES, "count", "level"]
    assert Table([[*ROW, *row[-2:]]], names).to_dicts(types=True) == [dict(zip(names, row, strict=True))]


def test_kick_off_times_are_not_cut_to_decimals():
    with pytest.warns(UserWarning, match="may be a time of day"):
        assert Table([["20.00"], ["17.30"]], ["number"]).to_dicts(types=True)[1] == {"number": "17.30"}
    assert Table([["20.00"], ["17.30"]], ["price"]).to_dicts(types=True)[1] == {"price": 17.3}


def test_excel_refuses_a_cell_that_is_too_long_in_its_own_units():
    with pytest.raises(LimitError, match="Excel cell"):
        Table([["😀" * 20_000]], ["a"]).to_bytes("xlsx")


def test_a_pickled_table_keeps_the_index_of_its_series():
    table = FinishedTable([["a"], ["b"]], ["x"])
    table.index = pandas.Index([7, 3])
    assert pickle.loads(pickle.dumps(table)).to_pandas().index.tolist() == [7, 3]


PIECES = [
    *"0159 .,:/-+()%$€½٣²TZhk",
    "12",
    "2020",
    "000",
    "May",
    "pm",
    "min",
    "+0200",
    "年",
    "31",
    "out of 5",
    "9" * 14,
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), min_size=1, max_size=2))
def test_any_column_converts_whole_or_not_at_all(texts):
    values = typed("rating", texts)[0][0]
    assert values == texts or len({type(value) for value in values} - {type(None)}) == 1
