"""Tables are matched by their labels, arrive as themselves, and say which rows differ."""

import datetime as dt
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from round_trip import arrived, assert_refused_or_usable, first_difference, unlocks

from grader import close
from grader.feedback.text import detail_lines
from grader.values.behaviour import of_value
from grader.values.describe import contrast, diagnose, show
from grader.values.packing import Unsendable, as_records
from grader.values.parts import unfit

MEANS = pd.Series([2.5, 4.0, 7.0], index=["Oslo", "Rome", "Lima"], name="price")
SALES = pd.DataFrame(
    {
        "city": ["Oslo", "Rome", "Oslo", None],
        "units": [1, 2, 3, 4],
        "price": [0.1, 0.2, np.nan, 0.4],
    }
)
DAYS = pd.date_range("2024-03-30", periods=3)
BY_TWO = SALES.groupby(["city", "units"]).price.sum()
EVERYTHING = pd.DataFrame(
    {
        "day": DAYS,
        "zoned": DAYS.tz_localize("Europe/Paris"),
        "wait": pd.to_timedelta([1, None, 3], unit="h"),
        "date": [dt.date(2024, 1, 1), dt.date(2024, 1, 2), np.nan],
        "size": pd.Categorical(["S", None, "L"], ["S", "M", "L"], ordered=True),
        "count": pd.array([1, None, 3], "Int16"),
        "flag": pd.array([True, None, False], "boolean"),
        "note": pd.array(["a", None, "é"], "string"),
        "month": DAYS.to_period("M"),
        "band": pd.cut([1, 5, 9], [0, 4, 10]),
        "mixed": [1.5, "a", [1, 2]],
        "small": np.float32([0.1, 0.2, 0.3]),
    },
    index=pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)], names=["letter", None]),
)

RIGHT = {
    "rows in another order": (MEANS.sort_index(), MEANS),
    "another name": (MEANS.rename("mean").rename_axis("city"), MEANS),
    "rounding": (MEANS * 0.1 * 10, MEANS),
    "columns in another order": (SALES.iloc[:, ::-1], SALES),
    "unlabelled rows in another order": (SALES[::-1].reset_index(drop=True), SALES),
    "numbers left on unlabelled rows": (SALES.set_axis([7, 5, 3, 1]), SALES),
    "other dtypes": (SALES.astype({"city": "category", "units": float}), SALES),
    "another mark for missing": (SALES.convert_dtypes(), SALES),
    "numbers held as objects": (SALES.astype(object), SALES),
    "levels in another order": (BY_TWO.swaplevel().sort_index(), BY_TWO),
    "repeated labels": (pd.Series([2, 1, 3], [*"aab"]), pd.Series([1, 2, 3], [*"aab"])),
    "dates for midnights": (pd.Series(1, DAYS.date), pd.Series(1, DAYS)),
    "float32": (MEANS.astype("float32") / 3, MEANS / 3),
    "everything, reversed": (EVERYTHING.iloc[::-1, ::-1], EVERYTHING),
    "bands with whole or float ends": (
        pd.cut(MEANS, [0.0, 3.0, 9.0]).value_counts(),
        pd.cut(MEANS, [0, 3, 9]).value_counts(),
    ),
    "no rows": (SALES[SALES.units > 9], SALES[:0]),
    "a Series for a list": (pd.Series(["b", "a", "b"]), ["b", "a", "b"]),
    "a frame for an array": (pd.DataFrame([[1, 2], [3, 4]]), np.array([[1, 2], [3, 4]])),
    "an Index for a list": (SALES.columns, ["city", "units", "price"]),
    "a list for unique()": (["Oslo", "Rome"], SALES.city.dropna().unique()),
    "dtypes": (SALES.dtypes[::-1], SALES.dtypes),
}
WRONG = {
    "has the right values under the wrong labels.": (MEANS.set_axis([*"abc"]), MEANS),
    "should be a Series.": (MEANS.tolist(), MEANS),
    "should be a DataFrame.": (SALES.to_numpy(), SALES),
    "is wrong in 2 rows of 3.": (pd.Series([3, 2, 1]), pd.Series([1, 2, 3])),
    "is wrong in 1 row of 4.": (SALES.fillna({"price": 0}), SALES),
    "is wrong in 3 rows of 4.": (SALES.assign(city=SALES.city.str.upper()), SALES),
    "is wrong in 4 rows of 4.": (SALES.assign(units=SALES.units.astype(str)), SALES),
    "is wrong in 3 rows of 3.": (pd.Series(DAYS.tz_localize("UTC")), pd.Series(DAYS)),
    "has 2 rows, but should have 4.": (SALES.dropna(), SALES),
    "has 5 rows, but should have 4.": (SALES.iloc[[0, 1, 2, 3, 3]], SALES),
    "lacks the column `price`, and should not have the column `Price`.": (
        SALES.rename(columns={"price": "Price"}),
        SALES,
    ),
    "has `city` as its index, but should have it as a column.": (SALES.set_index("city"), SALES),
    "has `city` as a column, but should have it as its index.": (SALES, SALES.set_index("city")),
    "has 1 level in its index, but should have 2.": (BY_TWO.droplevel(1), BY_TWO),
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_same_table_in_another_form_is_right(name):
    assert close(*RIGHT[name])
    assert unlocks(*RIGHT[name])


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_table_is_told_what_is_wrong(fault):
    assert diagnose(first_difference(*WRONG[fault])) == f"The result {fault}"


def test_order_counts_only_where_it_is_asked_for():
    for table in (MEANS, SALES):
        difference = first_difference(table[::-1], table, ordered=True)
        assert diagnose(difference) == "The result has the right rows, in the wrong order."
        assert close(table.copy(), table, ordered=True)
    assert unlocks(SALES.iloc[:, ::-1], SALES, ordered=True)
    assert not unlocks(MEANS[::-1], MEANS, ordered=True)


def test_each_column_has_its_own_scale_and_labels_have_no_tolerance():
    expected = pd.DataFrame({"atoms": [6.02e23], "share": [0.5]}, index=[2000])
    assert not close(expected.assign(share=-99999.0), expected)
    assert close(expected * 1.04, expected, rtol=0.05)
    assert not close(expected.set_axis([2001]), expected, rtol=0.05)


def test_feedback_shows_the_rows_that_differ():
    returned = pd.Series([2.5, 8.0, 1.0], index=["Oslo", "Rome", "Bern"]).rename_axis("city")
    details = contrast(None, None, first_difference(returned, MEANS.rename_axis("city")))
    assert list(detail_lines(details)) == [
        "The result is wrong in 2 rows of 3.",
        "            city  price",
        "  yours     Rome      8",
        "  expected  Rome      4",
        "  missing   Lima      7",
        "  yours     Bern      1",
    ]


@pytest.mark.parametrize(
    "table",
    [
        EVERYTHING,
        SALES,
        SALES[:0],
        SALES.groupby("city").agg(["sum", "max"]),
        pd.DataFrame([[1, 2], [3, 4]], index=[0, 0], columns=["a", "a"]),
        pd.DataFrame({"a": range(3)}, DAYS),
        pd.DataFrame({"a": range(3)}, DAYS.to_period("D")),
    ],
)
def test_a_frame_arrives_as_it_was_sent(table):
    pd.testing.assert_frame_equal(arrived(table), table)
    pd.testing.assert_series_equal(arrived(table.iloc[:, 0]), table.iloc[:, 0])
    assert arrived(table.columns).tolist() == table.columns.tolist()


def test_polars_tables_arrive_as_themselves_and_compare_with_pandas():
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(
        {
            "city": ["Oslo", None],
            "units": [1, None],
            "flag": [None, True],
            "day": [dt.date(2024, 1, 1), None],
            "zoned": pl.Series([dt.datetime(2024, 1, 1), None]).dt.replace_time_zone("Asia/Tokyo"),
            "size": pl.Series(["S", None], dtype=pl.Enum(["S", "L"])),
            "kind": pl.Series(["a", "b"], dtype=pl.Categorical),
            "tags": [["a"], ["b", "c"]],
        }
    )
    assert arrived(frame).equals(frame) and arrived(frame).schema == frame.schema
    assert close(frame.lazy().reverse(), frame)
    assert not close(frame.reverse(), frame, ordered=True)
    assert not close(frame["kind"].reverse(), frame["kind"])
    assert close(
        pl.DataFrame(SALES.astype(object).where(SALES.notna(), None).to_dict("list")), SALES
    )


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("ab"), *[st.integers(0, 3)] * 2), min_size=1), st.data())
def test_shuffled_and_rounded_rows_match_until_one_cell_changes(rows, data):
    expected = pd.DataFrame(rows, columns=[*"kxy"]).astype({"x": float, "y": float})
    seed = data.draw(st.integers(0, 99))
    returned = expected.sample(frac=1, random_state=seed).reset_index(drop=True)
    returned[["x", "y"]] *= 1 + np.random.default_rng(seed).uniform(-1e-10, 1e-10, (len(rows), 2))
    assert close(returned, expected)
    assert of_value(as_records(returned)) == of_value(as_records(expected))
    returned.loc[data.draw(st.integers(0, len(rows) - 1)), "y"] += 1
    assert not close(returned, expected)
    assert of_value(as_records(returned)) != of_value(as_records(expected))


def test_a_large_frame_is_compared_and_one_past_the_limit_is_refused():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"id": np.arange(100_000).astype(str), "x": rng.random(100_000)})
    shuffled = frame.sample(frac=1, random_state=0)
    shuffled.iloc[7, 1] += 1
    assert diagnose(first_difference(shuffled, frame)) == "The result is wrong in 1 row of 100,000."
    with pytest.raises(Unsendable, match="Series of 1,000,001 rows is too large: the limit is"):
        arrived(pd.Series(np.zeros(1_000_001, bool)))
    with pytest.raises(Unsendable, match=r"of 300,000 rows and 8 columns .* passes 16 MB"):
        arrived(pd.DataFrame(np.zeros((300_000, 8))))


def test_a_column_of_objects_cannot_be_compared():
    assert "holds objects" in unfit(as_records(pd.DataFrame({"model": [object()]})))
    assert not unfit(as_records(EVERYTHING))


def test_a_small_table_is_shown_as_it_would_be_typed():
    assert show(MEANS[:2]) == "Series([2.5, 4.], index=['Oslo', 'Rome'])"
    assert show(SALES[:1]) == "DataFrame({'city': ['Oslo'], 'units': [1], 'price': [0.1]})"
    assert show(pd.concat([SALES] * 9)) == "<DataFrame of 36 rows and 3 columns>"


def test_a_damaged_table_is_refused_or_compared():
    assert_refused_or_usable(EVERYTHING, random.Random(0), tries=400)
