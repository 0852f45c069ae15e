"""Decides whether a returned value is the expected one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from grader.values.arrays import as_array, largest

RTOL = 1e-8
NOISE = 1e-12  # Rounding leaves errors of about this share of the numbers that were added up.
_WHOLE = 1e-9  # How far a float may be from the whole number that it stands for.


class Tolerance(Struct, frozen=True):
    """An element is right within `rtol` of its expected size, plus `atol`.

    With no `atol`, rounding noise is forgiven: NOISE times the largest expected number, or times
    the `typical` one, since a sum that cancels to nothing still carries the noise of its terms.
    """

    rtol: float = RTOL
    atol: float | None = None
    typical: float = 0.0

    def floor(self, expected: object) -> float:
        if self.atol is not None:
            return self.atol
        return NOISE * (max(largest(expected), self.typical) or 1.0)


@dataclass(frozen=True)
class Difference:
    path: str  # Such as "[1][0]"; empty for the whole value.
    returned: Any
    expected: Any
    off: np.ndarray | None = None  # Which elements differ, where the shapes agree.


def close(value: object, expected: object, rtol: float = RTOL, atol: float | None = None) -> bool:
    """Whether two values agree, by the rules that `Problem.cases` uses."""
    return next(differences(value, expected, Tolerance(rtol, atol)), None) is None


def differences(returned: Any, expected: Any, tolerance: Tolerance) -> Iterator[Difference]:
    return _walk(returned, expected, tolerance.rtol, tolerance.floor(expected), "")


def _walk(returned: Any, expected: Any, rtol: float, atol: float, at: str) -> Iterator[Difference]:
    whole = Difference(at, returned, expected)
    if isinstance(expected, list | tuple) and not _is_flat_or_matrix(expected):
        listed = isinstance(returned, list | tuple) or getattr(as_array(returned), "ndim", 0) > 0
        if not listed or len(returned) != len(expected):
            yield whole
        else:
            for index, (theirs, ours) in enumerate(zip(returned, expected, strict=True)):
                yield from _walk(theirs, ours, rtol, atol, f"{at}[{index}]")
    elif isinstance(expected, dict):
        if not isinstance(returned, dict) or returned.keys() != expected.keys():
            yield whole
        else:
            for key, ours in expected.items():
                yield from _walk(returned[key], ours, rtol, atol, f"{at}[{key!r}]")
    elif isinstance(expected, set):
        if not _same_members(returned, expected, rtol, atol):
            yield whole
    elif type(expected) is int and type(returned) is int:
        if returned != expected:
            yield whole
    elif (ours := as_array(expected)) is not None:
        theirs = as_array(returned)
        if theirs is None or theirs.shape != ours.shape:
            yield Difference(at, returned if theirs is None else theirs, ours)
        elif (off := _off(theirs, ours, rtol, atol)).any():
            yield Difference(at, theirs, ours, off)
    elif type(returned) is not type(expected) or returned != expected:
        yield whole


def _is_flat_or_matrix(items: list[Any] | tuple[Any, ...]) -> bool:
    """A list of one kind of number is an array. A mixed tuple keeps its integers exact."""
    kinds = {type(item) for item in items}
    if kinds == {list}:
        return all(map(_is_flat_or_matrix, items)) and as_array(items) is not None
    if kinds == {int}:
        return all(abs(item) < 2**53 for item in items)
    return kinds == {bool} or all(issubclass(kind, float | np.floating) for kind in kinds)


def _same_members(returned: Any, expected: set[Any], rtol: float, atol: float) -> bool:
    if isinstance(returned, np.ndarray):
        returned = returned.tolist()
    if not isinstance(returned, set | list | tuple) or len(returned) != len(expected):
        return False
    try:
        theirs = sorted(tuple(item) if isinstance(item, list) else item for item in returned)
        return next(_walk(theirs, sorted(expected), rtol, atol, ""), None) is None
    except (TypeError, ValueError):  # The members have no order.
        return isinstance(returned, set) and returned == expected


def _off(theirs: np.ndarray, ours: np.ndarray, rtol: float, atol: float) -> np.ndarray:
    if ours.dtype.kind in "biu":
        if theirs.dtype.kind in "biu":
            return np.asarray(theirs != ours)
        rtol, atol = 0.0, max(atol * (atol > NOISE * largest(ours)), _WHOLE)
    wide = complex if "c" in (theirs.dtype.kind, ours.dtype.kind) else float
    with np.errstate(all="ignore"):
        mine, yours = ours.astype(wide), theirs.astype(wide)
        near = (np.abs(yours - mine) <= atol + rtol * np.abs(mine)) & np.isfinite(mine)
    return np.asarray(~(near | (yours == mine) | (np.isnan(yours) & np.isnan(mine))))
