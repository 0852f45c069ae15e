"""Compares two tables. Columns are matched by name and rows by label, in whatever order.

A frame whose rows are only numbered from 0 has no labels, so its rows are matched by what they
hold. A single pandas column is always matched by label, or any shuffle of its values would pass.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.details import Row, TableDiff
from grader.values.entry import Difference, Numbers, counted, shortened, written
from grader.values.tables.record import Column, Table, key_of
from grader.values.tolerance import Tolerance, folded

if TYPE_CHECKING:
    from grader.values.compare import Comparer

_SHOWN_ROWS = 5
_SHOWN_COLUMNS = 6
_MOST_TRIED_IN_PAIRS = 200


class _Mismatch(Exception):
    """The tables differ in form. The arguments are the fault, and the same told in secret."""


def difference(returned: Any, expected: Table, comparer: Comparer, path: str) -> Difference | None:
    rows = None
    try:
        if not isinstance(returned, Table) or returned.is_series != expected.is_series:
            fault = "should be a Series." if expected.is_series else "should be a DataFrame."
            raise _Mismatch(fault, fault)
        match = _Match(returned, expected, comparer, path)
        if (found := match.fault()) is None:
            return None
        fault, secret_fault, rows = found
    except _Mismatch as mismatch:
        fault, secret_fault = mismatch.args
    ordered = comparer.tolerance.ordered
    return Difference(path, returned, expected, None, fault, secret_fault, rows, ordered)


def column_path(table: Table, column: Column) -> str:
    return "" if table.is_series else f"[{shortened(key_of(column.name))!r}]"


class _Pair:
    """One column of each table."""

    def __init__(self, returned: Column, expected: Column, comparer: Comparer, path: str) -> None:
        self.returned, self.expected = returned, expected
        self._comparer, self._path = comparer, path

    @cached_property
    def _codes(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell on each side, an integer that stands for its key."""
        returned, expected = self.returned, self.expected
        if expected.time_kind and returned.time_kind == expected.time_kind:
            times = np.concatenate([returned.microseconds, expected.microseconds])
            ranks = np.unique(times, return_inverse=True)[1]
            return ranks[: len(returned.values)], ranks[len(returned.values) :]
        is_forgiving = self._comparer.tolerance.text == "forgiving"
        shared: dict[str, int] = {}

        def codes(column: Column) -> np.ndarray:
            places, keys = column.keyed
            forms = map(folded, keys) if is_forgiving else keys
            known = [shared.setdefault(form, len(shared)) for form in forms]
            return np.array([*known, -1]).take(places)

        return codes(returned), codes(expected)

    @cached_property
    def _numbers(self) -> tuple[np.ndarray, np.ndarray] | None:
        returned, expected = self.returned.numbers, self.expected.numbers
        return None if returned is None or expected is None else (returned, expected)

    def agree(self, returned_rows: np.ndarray, expected_rows: np.ndarray) -> np.ndarray:
        same = self._codes[0][returned_rows] == self._codes[1][expected_rows]
        if self._numbers is not None:
            returned, expected = self._numbers
            wanted = Numbers(expected[expected_rows])
            same &= ~self._comparer.off(
                returned[returned_rows], wanted, self._path, self._allowed[expected_rows]
            )
        return np.asarray(same)

    @cached_property
    def _allowed(self) -> np.ndarray:
        assert self._numbers is not None
        return self._comparer.allowed_for(self._numbers[0], Numbers(self._numbers[1]), self._path)

    def sort_keys(self) -> list[np.ndarray]:
        """Integers for the cells of both sides, which are the same for cells that may agree."""
        keys = [np.concatenate(self._codes)]
        if self._numbers is not None:
            values = self.values()
            reach = np.concatenate([np.zeros(len(self._numbers[0])), 2 * self._allowed])
            order = np.argsort(values)
            highest = np.maximum.accumulate((values + reach)[order])
            lowest = np.minimum.accumulate((values - reach)[order][::-1])[::-1]
            clusters = np.zeros(len(values), int)
            clusters[order[1:]] = np.cumsum(highest[:-1] < lowest[1:])
            keys.append(clusters)
        return keys

    def values(self) -> np.ndarray:
        """The numbers of both sides in a row, made finite so that they sort."""
        if self._numbers is None:
            return np.concatenate(self._codes)
        values = np.concatenate(self._numbers).real.astype(float)
        return np.asarray(np.nan_to_num(values, nan=1.5e308, posinf=1e308, neginf=-1e308))


class _Match:
    def __init__(self, returned: Table, expected: Table, comparer: Comparer, path: str) -> None:
        self._returned, self._expected, self._comparer = returned, expected, comparer
        self._cells = [
            _Pair(theirs, ours, comparer, path + column_path(expected, ours))
            for theirs, ours in _paired_columns(returned, expected)
        ]
        exact = comparer.with_tolerance(Tolerance(text=comparer.tolerance.text))
        self._labels = [_Pair(*pair, exact, "") for pair in _paired_levels(returned, expected)]
        self._pairs = [*self._labels, *self._cells]

    def fault(self) -> tuple[str, str, TableDiff] | None:
        """What is wrong, the same told in secret, and the first rows that differ."""
        has, wanted = self._returned.length, self._expected.length
        in_place = np.arange(min(has, wanted))
        moved = in_place[~_agree(self._pairs, in_place, in_place)]
        if has == wanted and not len(moved):
            return None
        extra, lacking = self._unmatched()
        if not len(extra) and not len(lacking):
            if not self._comparer.tolerance.ordered:
                return None
            fault = "has the right rows, in the wrong order."
            return fault, fault, self._rows([(row, row) for row in moved[:_SHOWN_ROWS]], len(moved))
        count = max(len(extra), len(lacking))
        if has != wanted:
            fault = f"has {counted(has, 'row')}, but should have {wanted:,}."
        elif self._labels and _agree(self._cells, in_place, in_place).all():
            fault = "has the right values under the wrong labels."
        else:
            fault = f"is wrong in {counted(count, 'row')} of {wanted:,}."
        return fault, fault, self._rows(self._nearest(extra, lacking), count)

    def _unmatched(self) -> tuple[np.ndarray, np.ndarray]:
        """The returned rows that equal no expected one, and the reverse."""
        has, total = self._returned.length, self._returned.length + self._expected.length
        groups, are_distinct = np.zeros(total, int), False
        for key in (key for pair in self._pairs for key in pair.sort_keys()):
            groups = np.unique(groups * (key.max(initial=0) + 2) + key, return_inverse=True)[1]
            sides = groups[:has], groups[has:]
            if are_distinct := all(np.bincount(side).max(initial=0) <= 1 for side in sides):
                break
        ties = [] if are_distinct else [pair.values() for pair in reversed(self._cells)]
        theirs, ours = (
            _numbered(groups[side], [tie[side] for tie in ties], total)
            for side in (slice(has), slice(has, None))
        )
        _, left, right = np.intersect1d(theirs, ours, assume_unique=True, return_indices=True)
        agreed = _agree(self._pairs, left, right)
        extra = np.delete(np.arange(has), left[agreed])
        lacking = np.delete(np.arange(total - has), right[agreed])
        if not are_distinct and 0 < len(extra) == len(lacking) <= _MOST_TRIED_IN_PAIRS:
            return self._unmatched_in_pairs(extra, lacking)
        return extra, lacking

    def _unmatched_in_pairs(
        self, extra: np.ndarray, lacking: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Rows that are within a loose tolerance of each other may sort in either order."""
        count = len(extra)
        fits = _agree(self._pairs, np.tile(extra, count), np.repeat(lacking, count))
        is_free, still_lacking = np.ones(count, bool), []
        for row, fitting in zip(lacking, fits.reshape(count, count), strict=True):
            if (fitting & is_free).any():
                is_free[(fitting & is_free).argmax()] = False
            else:
                still_lacking.append(row)
        return extra[is_free], np.array(still_lacking, int)

    def _nearest(self, extra: np.ndarray, lacking: np.ndarray) -> list[tuple[Any, Any]]:
        """The first rows that are lacking, each with the returned row that was meant for it."""
        shown: list[tuple[Any, Any]] = []
        for row in lacking[:_SHOWN_ROWS]:
            wanted = np.full(len(extra), row)
            if self._labels:
                likeness = _agree(self._labels, extra, wanted).astype(float)
            else:
                agreed = [pair.agree(extra, wanted) for pair in self._cells]
                likeness = np.mean(agreed, axis=0) if agreed else np.zeros(len(extra))
            # Where rows are only lacking or only extra, a likeness between two is chance.
            enough = 0.01 if len(extra) == len(lacking) - len(shown) else 0.5
            if likeness.max(initial=0) >= enough:
                shown.append((extra[likeness.argmax()], row))
                extra = np.delete(extra, likeness.argmax())
            else:
                shown.append((None, row))
        unpaired = sum(theirs is None for theirs, _ in shown)
        room = max(_SHOWN_ROWS - len(shown), min(unpaired, 3))
        return [*shown, *((row, None) for row in extra[:room])]

    def _rows(self, shown: list[tuple[Any, Any]], count: int) -> TableDiff:
        paired = np.array([pair for pair in shown if None not in pair], int).reshape(-1, 2)
        agreed = {pair: pair.agree(paired[:, 0], paired[:, 1]).all() for pair in self._pairs}
        # The first column often says which row it is. Those that differ come next.
        ranked = sorted(self._cells, key=lambda pair: pair is not self._cells[0] and agreed[pair])
        pairs = [pair for pair in self._cells if pair in ranked[:_SHOWN_COLUMNS]]
        if not all(agreed[pair] for pair in self._labels):
            pairs = [*self._labels, *pairs]
        rows = []
        for theirs, ours in shown:
            cells = [_cell_texts(pair, theirs, ours) for pair in pairs]
            labels = [_cell_texts(pair, theirs, ours) for pair in self._labels if pair not in pairs]
            label = ", ".join(texts[0 if ours is None else 1] for texts in labels)
            returned = None if theirs is None else tuple(texts[0] for texts in cells)
            expected = None if ours is None else tuple(texts[1] for texts in cells)
            rows.append(Row(label, returned, expected))
        names = tuple(_heading(pair.expected) for pair in pairs)
        index = (_heading(pair.expected) for pair in self._labels if pair not in pairs)
        return TableDiff(
            names, tuple(rows), max(0, count - len(rows)), ", ".join(filter(None, index))
        )


def _agree(pairs: list[_Pair], returned_rows: np.ndarray, expected_rows: np.ndarray) -> np.ndarray:
    same = np.ones(len(returned_rows), bool)
    for pair in pairs:
        same &= pair.agree(returned_rows, expected_rows)
    return same


def _numbered(groups: np.ndarray, ties: list[np.ndarray], total: int) -> np.ndarray:
    """A number for each row, from its group and its place in that group."""
    order = np.lexsort([*ties, groups])
    places = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    numbers = np.empty(len(order), int)
    numbers[order] = groups[order] * total + places
    return numbers


def _by_name(columns: tuple[Column, ...]) -> dict[tuple[str, int], Column]:
    seen: Counter[str] = Counter()
    named = {}
    for column in columns:
        seen[key := key_of(column.name)] += 1
        named[key, seen[key]] = column
    return named


def _paired_columns(returned: Table, expected: Table) -> list[tuple[Column, Column]]:
    if expected.is_series:
        return [(returned.columns[0], expected.columns[0])]
    theirs, ours = _by_name(returned.columns), _by_name(expected.columns)
    lacking, extra = (
        [key for key in ours if key not in theirs],
        [k for k in theirs if k not in ours],
    )
    for key in lacking:
        if key in _by_name(returned.index):
            fault = f"has `{_heading(ours[key])}` as its index, but should have it as a column."
            raise _Mismatch(fault, fault)
    for key in extra:
        if key in _by_name(expected.index):
            fault = f"has `{_heading(theirs[key])}` as a column, but should have it as its index."
            raise _Mismatch(fault, fault)
    if lacking or extra:
        unwanted = [f"should not have {_listed(theirs, extra)}"] if extra else []
        told = [f"lacks {_listed(ours, lacking)}"] if lacking else []
        secret = [f"lacks {counted(len(lacking), 'column')}"] if lacking else []
        raise _Mismatch(*(", and ".join([*each, *unwanted]) + "." for each in (told, secret)))
    return [(theirs[key], ours[key]) for key in ours]


def _paired_levels(returned: Table, expected: Table) -> list[tuple[Column, Column]]:
    is_one_column = len(expected.columns) == 1 and expected.library == "pandas"
    if not expected.index and not expected.is_series and not is_one_column:
        if any(level.numbers is None for level in returned.index) and returned.length:
            fault = "has labels on its rows, but they should just be numbered."
            raise _Mismatch(fault, fault)
        return []
    theirs, ours = (
        table.index or (Column(None, np.arange(table.length)),) for table in (returned, expected)
    )
    if len(theirs) != len(ours):
        fault = f"has {counted(len(theirs), 'level')} in its index, but should have {len(ours)}."
        raise _Mismatch(fault, fault)
    theirs_named, ours_named = _by_name(theirs), _by_name(ours)
    if theirs_named.keys() == ours_named.keys():
        return [(theirs_named[key], ours_named[key]) for key in ours_named]
    return list(zip(theirs, ours, strict=True))


def _listed(columns: dict[tuple[str, int], Column], keys: list[tuple[str, int]]) -> str:
    names = [f"`{_heading(columns[key])}`" for key in keys[:_SHOWN_COLUMNS]]
    more = f" and {len(keys) - len(names):,} more" if len(keys) > len(names) else ""
    return f"the {'column' if len(keys) == 1 else 'columns'} {', '.join(names)}{more}"


def _heading(column: Column) -> str:
    return "" if column.name is None else _cell_text(column.name, 6)


def _cell_texts(pair: _Pair, theirs: Any, ours: Any) -> tuple[str, str]:
    """Cells that agree are written alike, and cells that differ are not."""
    returned = None if theirs is None else pair.returned.cells([theirs])[0]
    expected = None if ours is None else pair.expected.cells([ours])[0]
    texts = _cell_text(returned, 6), _cell_text(expected, 6)
    if theirs is None or ours is None:
        return texts
    if pair.agree(np.array([theirs]), np.array([ours]))[0]:
        return texts[0], texts[0]
    is_padded = isinstance(returned, str) and returned != returned.strip()
    if texts[0] == texts[1] or is_padded:
        zones = (" UTC" if column.zone else "" for column in (pair.returned, pair.expected))
        return _cell_text(returned, None) + next(zones), _cell_text(expected, None) + next(zones)
    return texts


def _cell_text(value: Any, digits: int | None) -> str:
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return "NaN"
    if isinstance(value, float):
        return f"{value:.{digits or 17}g}"
    if isinstance(value, str) and digits is None:
        return shortened(repr(value), 40)
    return shortened(written(value, str).removesuffix(" 00:00:00"), 40)
