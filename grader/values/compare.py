"""Decides whether a returned value is the expected one."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.values.arrays import as_array, largest_in
from grader.values.entry import Difference as Difference
from grader.values.entry import Numbers
from grader.values.packing import as_records
from grader.values.parts import arrays_in, largest
from grader.values.table import type_of
from grader.values.tolerance import (
    DOUBLE,
    NOISE,
    SINGLE,
    THROUGH_SINGLE,
    Precision,
    precision_of,
)
from grader.values.tolerance import RTOL as RTOL
from grader.values.tolerance import Tolerance as Tolerance

_WHOLE = 1e-9  # How far a float may be from the whole number that it stands for.
_MOST_BORROWED = 1e-4  # The most noise that a part of zeros is forgiven for its neighbours' size.
_TYPICAL_PARTS = 200


def close(
    value: object,
    expected: object,
    rtol: float | None = None,
    atol: float | None = None,
    **options: Any,
) -> bool:
    """Whether two values agree, by the rules that `Problem.cases` uses."""
    tolerance = Tolerance.of(rtol, atol, **options)
    return next(differences(as_records(value), as_records(expected), tolerance), None) is None


def differences(returned: Any, expected: Any, tolerance: Tolerance) -> Iterator[Difference]:
    """Both values are as `unpack` gives them when it is not live."""
    return Comparer(tolerance, expected).compare(returned, expected, "")


def fitted(tolerance: Tolerance, results: Sequence[Any], arguments: Iterable[Any]) -> Tolerance:
    """The tolerance, knowing the sizes of the solution's results and the precision of its input."""
    sizes: dict[str, list[float]] = defaultdict(list)
    totals = []
    for result in results:
        found = {path: largest_in(numbers.array) for path, numbers in arrays_in(result)}
        totals.append(max(found.values(), default=0.0))
        for path, size in found.items():
            sizes[path].append(size)
    common = [path for path in sizes if path and 2 * len(sizes[path]) >= len(results)]
    dtypes = {numbers.array.dtype.char for each in arguments for _, numbers in arrays_in(each)}
    return replace(
        tolerance,
        typical=statistics.median(totals or [0.0]),
        typical_parts={path: statistics.median(sizes[path]) for path in common[:_TYPICAL_PARTS]},
        single_inputs="f" in dtypes,
    )


class Comparer:
    """Compares values with one expected value. The table's entries call it for their parts."""

    def __init__(self, tolerance: Tolerance, whole: Any) -> None:
        self.tolerance = tolerance
        self._whole = whole

    def compare(self, returned: Any, expected: Any, path: str) -> Iterator[Difference]:
        return type_of(expected).compare(returned, expected, self, path)

    def agree(self, returned: Any, expected: Any, path: str) -> bool:
        return next(self.compare(returned, expected, path), None) is None

    def numbers(self, returned: Any, expected: Numbers, path: str) -> Iterator[Difference]:
        array = as_array(returned)
        if array is None:
            yield Difference(path, returned, expected.array)
        elif array.shape != expected.array.shape:
            yield Difference(path, array, expected.array)
        elif (off := self.off(array, expected, path)).any():
            yield Difference(path, array, expected.array, off)

    def with_tolerance(self, tolerance: Tolerance) -> "Comparer":
        return Comparer(tolerance, self._whole)

    def off(
        self, returned: np.ndarray, expected: Numbers, path: str, allowed: np.ndarray | None = None
    ) -> np.ndarray:
        """Which elements differ, of two arrays of one shape."""
        unequal = np.asarray(returned != expected.array)
        are_whole = returned.dtype.kind in "biu" and expected.array.dtype.kind in "biu"
        if not unequal.any() or (are_whole and not self.tolerance.is_loose):
            return unequal
        if allowed is None:
            allowed = self.allowed_for(returned, expected, path)
        off = unequal & _outside(returned, expected.array, allowed)
        if self.tolerance.figures and expected.array.dtype.kind in "iuf":
            # Whatever rounds to the same figures is right too.
            with np.errstate(all="ignore"):
                unit = 2 * _half_a_last_figure(np.abs(expected.array), self.tolerance.figures)
                off &= _outside(returned, np.round(expected.array / unit) * unit, allowed)
        return np.asarray(off)

    def allowed_for(self, returned: np.ndarray, expected: Numbers, path: str) -> np.ndarray:
        return self.allowed(expected, path, returned_single=precision_of(returned) > DOUBLE)

    def allowed(self, expected: Numbers, path: str, *, returned_single: bool) -> np.ndarray:
        """How far each element may be from the expected one."""
        tolerance, array = self.tolerance, expected.array
        if array.dtype.kind == "b" or (array.dtype.kind in "iu" and not tolerance.stated):
            atol = 0.0 if array.dtype.kind == "b" else tolerance.atol or 0.0
            return np.full(array.shape, max(atol, _WHOLE))
        precision = self.precision(expected, returned_single=returned_single)
        with np.errstate(all="ignore"):
            sizes = np.abs(array.astype(complex if array.dtype.kind == "c" else float))
            sizes = np.where(np.isfinite(sizes), sizes, 0)
            if tolerance.figures:
                relative = _half_a_last_figure(sizes, tolerance.figures)
            else:
                relative = sizes * precision.rtol
            absolute = tolerance.atol
            if absolute is None:
                return np.asarray(relative + self._noise(sizes, precision, path))
            # The margin keeps an answer on the very edge from failing by a rounding error.
            return np.asarray((relative + absolute) * (1 + 1e-9))

    def precision(self, expected: Numbers, *, returned_single: bool) -> Precision:
        """An answer cannot loosen it further than float32, whatever dtype it returns."""
        tolerance = self.tolerance
        precision = expected.precision or precision_of(expected.array)
        if tolerance.single_inputs and expected.array.ndim == 0:  # Such as a sum of `.item()`s.
            precision = max(precision, SINGLE)
        if tolerance.stated:
            noise = min(precision.noise, max(tolerance.rtol, NOISE))
            return precision._replace(rtol=tolerance.rtol, noise=noise)
        if returned_single and precision < THROUGH_SINGLE:
            precision = THROUGH_SINGLE._replace(epsilon=precision.epsilon)
        return precision._replace(rtol=max(precision.rtol, tolerance.rtol))

    def _noise(self, sizes: np.ndarray, precision: Precision, path: str) -> np.ndarray | float:
        """The rounding error that is forgiven in each element of one part."""
        tolerance = self.tolerance
        typical = tolerance.typical_parts.get(path, 0.0) if path else tolerance.typical
        own = float(sizes.max(initial=0))
        scale = max(own, typical)
        noise = precision.noise * (scale or 1.0)
        if path and _stands_for_zero(np.asarray(own), self._largest, precision):
            # A part that has cancelled to nothing has no scale of its own.
            return max(noise, min(precision.noise * self._largest, _MOST_BORROWED))
        if scale <= 1:
            return noise
        # A huge neighbour must not hide an ordinary number.
        capped = np.minimum(noise, np.maximum(precision.noise, 0.05 * sizes))
        return np.where(_stands_for_zero(sizes, scale, precision), noise, capped)

    @cached_property
    def _largest(self) -> float:
        return max(largest(self._whole), self.tolerance.typical)


def _outside(returned: np.ndarray, expected: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    wide = complex if "c" in (returned.dtype.kind, expected.dtype.kind) else float
    with np.errstate(all="ignore"):
        returned, expected = returned.astype(wide), expected.astype(wide)
        near = np.abs(returned - expected) <= allowed
    both_nan = np.isnan(returned) & np.isnan(expected)
    return np.asarray(~(near | both_nan | (returned == expected)))


def _stands_for_zero(sizes: np.ndarray, scale: float, precision: Precision) -> np.ndarray:
    """Zeros, and what rounding leaves of zero at this scale: about an epsilon, in ragged digits."""
    epsilon = precision.epsilon * scale
    mantissas = sizes / 10 ** np.floor(np.log10(sizes))
    is_round = np.abs(mantissas - np.round(mantissas, 3)) <= 8 * precision.epsilon * mantissas
    is_residue = (epsilon / 400 <= sizes) & (sizes <= 45 * epsilon) & ~is_round
    return np.asarray((sizes == 0) | is_residue)


def _half_a_last_figure(sizes: np.ndarray, figures: int) -> np.ndarray:
    """Half a unit in the last of so many significant figures."""
    unit = np.where(sizes > 0, 10 ** (np.floor(np.log10(sizes)) + 1 - figures), 0)
    return np.asarray(unit / 2)
