"""Digests wrong values, so that two answers that go wrong in the same way can be matched."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.values.entry import Difference
from grader.values.parts import arrays_in, largest
from grader.values.table import type_of
from grader.values.tolerance import was_single

_STEPS = 1e6  # Numbers match to about six digits.
_NOISE = 1e-11
# Two ways to compute the same float32 differ in the sixth digit, so these match to about two.
_SINGLE_STEPS = 1e2
_SINGLE_NOISE = 1e-5
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def digest(parts: Iterable[bytes]) -> str:
    hasher = hashlib.blake2b(digest_size=12)
    for part in parts:
        hasher.update(len(part).to_bytes(8) + part)
    return hasher.hexdigest()


def of_difference(difference: Difference) -> bytes:
    """Only the elements that are off count, so rounding in the rest does not matter."""
    if difference.off is None:
        return difference.path.encode() + of_value(difference.returned, difference.ordered)
    returned, expected = difference.returned[difference.off], difference.expected[difference.off]
    sizes = np.abs(expected.astype(complex))
    sizes[~np.isfinite(sizes)] = 0
    rounded = _rounded(returned, sizes, is_single=was_single(difference.expected))
    return difference.path.encode() + difference.off.tobytes() + rounded


def of_value(value: Any, ordered: bool = False) -> bytes:
    is_single = any(was_single(numbers.array) for _, numbers in arrays_in(value))
    return Digester(largest(value), is_single, ordered).of(value)


class Digester:
    """Digests one value. The table's entries call it for their parts."""

    def __init__(self, scale: float, is_single: bool, ordered: bool = False) -> None:
        self.ordered = ordered
        self._scale = scale
        self._is_single = is_single

    def of(self, value: Any) -> bytes:
        return type_of(value).digest(value, self)

    def items(self, items: Iterable[Any]) -> bytes:
        return digest(self.of(item) for item in items).encode()

    def numbers(self, array: np.ndarray) -> bytes:
        return str(array.shape).encode() + _rounded(array, self._scale, self._is_single)

    def alone(self, array: np.ndarray) -> bytes:
        """Of numbers that share no scale with the rest of the value."""
        return str(array.shape).encode() + _rounded(array, largest(array), self._is_single)

    def unordered(self, numbers: list[np.ndarray], codes: list[np.ndarray]) -> bytes:
        """Of rows, whatever their order. Columns of numbers are rounded, and codes are exact."""
        mixed = np.zeros(len(codes[0]), np.uint64)
        columns = list(codes)
        for column in numbers:
            rounded = np.frombuffer(_rounded(column, largest(column), self._is_single), "<i8")
            columns.extend(rounded.reshape(4, len(mixed)))  # Signs and sizes, real and imaginary.
        for column in columns:
            mixed = (mixed ^ mixed >> 29 ^ column.astype(np.uint64)) * _MIXER
        return digest([np.sort(mixed).tobytes()]).encode()


def _rounded(array: np.ndarray, scale: Any, is_single: bool) -> bytes:
    noise, per_unit = (_SINGLE_NOISE, _SINGLE_STEPS) if is_single else (_NOISE, _STEPS)
    with np.errstate(all="ignore"):
        wide = array.astype(complex)
        parts = np.array([wide.real, wide.imag])
        parts = np.where(np.abs(parts) <= noise * scale, 0, parts)
        steps = np.array([np.sign(parts), np.round(np.log(np.abs(parts)) * per_unit)])
        # This is `nan_to_num`, which takes longer than all the rest.
        steps[np.isnan(steps)], steps[steps == np.inf], steps[steps == -np.inf] = 1e12, 2e12, 3e12
        return bytes(steps.astype("<i8").data)
