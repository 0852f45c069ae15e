"""Copies tables from pandas and Polars, and back. Neither is imported until one is needed."""

import importlib
from dataclasses import replace
from typing import Any

import numpy as np

from grader.values.tables.record import Column, Table
from grader.values.types.times import zone_name, zone_named

_CATEGORIES = ("category", "ordered category")


def from_pandas(data: Any) -> Table:
    pandas, index = importlib.import_module("pandas"), data.index
    levels = [
        _pandas_column(index.names[n], index.get_level_values(n)) for n in range(index.nlevels)
    ]
    if getattr(index, "freq", None) is not None and levels[0].time_kind:
        levels[0] = replace(levels[0], dtype="regular")
    is_whole = index.dtype.kind in "iu" and index.name is None
    if is_whole and np.array_equal(levels[0].values, np.arange(len(index))):
        levels = []
    if isinstance(data, pandas.Series):
        return Table("pandas", True, len(data), tuple(levels), (_pandas_column(data.name, data),))
    columns = tuple(_pandas_column(name, column) for name, column in data.items())
    return Table("pandas", False, len(data), tuple(levels), columns, tuple(data.columns.names))


def _pandas_column(name: Any, data: Any) -> Column:
    pandas, dtype = importlib.import_module("pandas"), data.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biufcmM":
        return Column(name, data.to_numpy())
    array = data.array
    if isinstance(dtype, pandas.CategoricalDtype):
        kind = "ordered category" if dtype.ordered else "category"
        return Column(name, np.asarray(array.codes), list(array.categories), dtype=kind)
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return Column(name, array.tz_convert(None).to_numpy(), zone=zone_name(dtype.tz))
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return Column(name, values, missing=np.asarray(array.isna()))
    try:
        codes, choices = pandas.factorize(array)
    except (TypeError, NotImplementedError):  # The cells are lists, say.
        return Column.of(name, list(array), "object")
    return Column(name, codes.astype(np.int32), choices.tolist(), dtype=str(dtype))


def to_pandas(table: Table) -> Any:
    pandas = importlib.import_module("pandas")
    levels = [pandas.Index(_pandas_array(level), name=level.name) for level in table.index]
    if not levels:
        index = pandas.RangeIndex(table.length)
    elif len(levels) > 1:
        index = pandas.MultiIndex.from_arrays(levels)
    else:
        index = levels[0]
        if table.index[0].dtype == "regular":
            index = type(index)(index, freq="infer", name=index.name)
    series = [_pandas_array(column).set_axis(index) for column in table.columns]
    if table.is_series:
        return series[0].rename(table.columns[0].name)
    frame = pandas.concat(series, axis=1) if series else pandas.DataFrame(index=index)
    names = [column.name for column in table.columns]
    if len(table.column_levels) > 1:
        frame.columns = pandas.MultiIndex.from_tuples(names, names=table.column_levels)
    else:
        frame.columns = pandas.Index(names, tupleize_cols=False)
        frame.columns.name = next(iter(table.column_levels), None)
    return frame


def _pandas_array(column: Column) -> Any:
    pandas = importlib.import_module("pandas")
    if column.choices is None:
        if column.missing is not None:
            return pandas.Series(pandas.array(column.values)).mask(column.missing)
        series = pandas.Series(column.values)
        if column.zone:
            # By its name, pandas makes its own kind of zone, which differs between its versions.
            return series.dt.tz_localize("UTC").dt.tz_convert(zone_name(zone_named(column.zone)))
        return series
    if column.dtype in _CATEGORIES:
        is_ordered = column.dtype == "ordered category"
        return pandas.Series(
            pandas.Categorical.from_codes(column.values, column.choices, is_ordered)
        )
    cells = np.fromiter([*column.choices, np.nan], object)[column.values]
    if column.dtype in ("str", "string", "object"):
        return pandas.Series(cells, dtype=column.dtype)
    return pandas.Series(cells.tolist())  # pandas knows periods and intervals when it sees them.


def from_polars(data: Any) -> Table:
    polars = importlib.import_module("polars")
    if isinstance(data, polars.LazyFrame):
        data = data.collect()
    is_series = isinstance(data, polars.Series)
    columns = tuple(map(_polars_column, [data] if is_series else data.get_columns()))
    return Table("polars", is_series, len(data), (), columns)


def _polars_column(series: Any) -> Column:
    polars, dtype, name = importlib.import_module("polars"), series.dtype, series.name
    if dtype in (polars.Date, polars.Datetime, polars.Duration):
        return Column(name, series.to_numpy(), zone=getattr(dtype, "time_zone", None) or "")
    is_number = (dtype.is_integer() and "128" not in str(dtype)) or dtype.is_float()
    if is_number or dtype == polars.Boolean:
        missing = series.is_null().to_numpy() if series.has_nulls() else None
        return Column(name, series.fill_null(strategy="zero").to_numpy(), missing=missing)
    if dtype == polars.Enum:
        codes = series.to_physical().cast(polars.Int32).fill_null(-1).to_numpy()
        return Column(name, codes, dtype.categories.to_list(), dtype="ordered category")
    kind = "category" if dtype == polars.Categorical else "str" if dtype == polars.String else ""
    return Column.of(name, series.to_list(), kind)


def to_polars(table: Table) -> Any:
    series = [_polars_series(column) for column in table.columns]
    return series[0] if table.is_series else importlib.import_module("polars").DataFrame(series)


def _polars_series(column: Column) -> Any:
    polars, name = importlib.import_module("polars"), str(column.name)
    try:
        if column.choices is None:
            series = polars.Series(name, column.values)
            if column.zone:
                return series.dt.replace_time_zone("UTC").dt.convert_time_zone(column.zone)
            if column.missing is not None:
                return series.scatter(np.flatnonzero(column.missing), None)
            return series
        if column.dtype == "ordered category":
            return polars.Series(name, column.cells(), polars.Enum(column.choices))
        dtype = {"category": polars.Categorical, "str": polars.String}.get(column.dtype)
        return polars.Series(name, column.cells(), dtype)
    except polars.exceptions.PolarsError as error:
        raise ValueError(str(error)) from None
