"""Decides whether a returned value is the expected one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from grader.values.arrays import as_array, largest
from grader.values.entry import Difference as Difference
from grader.values.table import type_of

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


def close(value: object, expected: object, rtol: float = RTOL, atol: float | None = None) -> bool:
    """Whether two values agree, by the rules that `Problem.cases` uses."""
    return next(differences(value, expected, Tolerance(rtol, atol)), None) is None


def differences(returned: Any, expected: Any, tolerance: Tolerance) -> Iterator[Difference]:
    return Comparer(tolerance.rtol, tolerance.floor(expected)).compare(returned, expected, "")


class Comparer:
    """Compares one pair of values. The table's entries call it for their parts."""

    def __init__(self, rtol: float, atol: float) -> None:
        self._rtol = rtol
        self._atol = atol

    def compare(self, returned: Any, expected: Any, path: str) -> Iterator[Difference]:
        return type_of(expected).compare(returned, expected, self, path)

    def agree(self, returned: Any, expected: Any, path: str) -> bool:
        return next(self.compare(returned, expected, path), None) is None

    def numbers(self, returned: Any, expected: np.ndarray, path: str) -> Iterator[Difference]:
        array = as_array(returned)
        if array is None:
            yield Difference(path, returned, expected)
        elif array.shape != expected.shape:
            yield Difference(path, array, expected)
        elif (off := self._off(array, expected)).any():
            yield Difference(path, array, expected, off)

    def _off(self, returned: np.ndarray, expected: np.ndarray) -> np.ndarray:
        rtol, atol = self._rtol, self._atol
        if expected.dtype.kind in "biu":
            if returned.dtype.kind in "biu":
                return np.asarray(returned != expected)
            is_stated = atol > NOISE * largest(expected)
            rtol, atol = 0.0, max(atol, _WHOLE) if is_stated else _WHOLE
        wide = complex if "c" in (returned.dtype.kind, expected.dtype.kind) else float
        with np.errstate(all="ignore"):
            returned, expected = returned.astype(wide), expected.astype(wide)
            near = np.abs(returned - expected) <= atol + rtol * np.abs(expected)
        both_nan = np.isnan(returned) & np.isnan(expected)
        return np.asarray(~((near & np.isfinite(expected)) | (returned == expected) | both_nan))
