"""Digests wrong values, so that two answers that go wrong in the same way can be matched."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.values.arrays import largest, tidy
from grader.values.entry import Difference
from grader.values.table import type_of

_STEPS = 1e6  # Numbers match to about six digits.
_NOISE = 1e-11


def digest(parts: Iterable[bytes]) -> str:
    hasher = hashlib.blake2b(digest_size=12)
    for part in parts:
        hasher.update(len(part).to_bytes(8) + part)
    return hasher.hexdigest()


def of_difference(difference: Difference) -> bytes:
    """Only the elements that are off count, so rounding in the rest does not matter."""
    if difference.off is None:
        return difference.path.encode() + of_value(difference.returned)
    returned, expected = difference.returned[difference.off], difference.expected[difference.off]
    noise = _NOISE * np.nan_to_num(np.abs(expected.astype(complex)), posinf=0)
    return difference.path.encode() + difference.off.tobytes() + _rounded(returned, noise)


def of_value(value: Any) -> bytes:
    return Digester(_NOISE * largest(value)).of(tidy(value))


class Digester:
    """Digests one value. The table's entries call it for their parts."""

    def __init__(self, noise: float) -> None:
        self._noise = noise

    def of(self, value: Any) -> bytes:
        return type_of(value).digest(value, self)

    def items(self, items: Iterable[Any]) -> bytes:
        return digest(self.of(item) for item in items).encode()

    def numbers(self, array: np.ndarray) -> bytes:
        return str(array.shape).encode() + _rounded(array, self._noise)


def _rounded(array: np.ndarray, noise: Any) -> bytes:
    with np.errstate(all="ignore"):
        wide = array.astype(complex)
        parts = np.stack([wide.real, wide.imag])
        parts = np.where(np.abs(parts) <= noise, 0, parts)
        steps = np.stack([np.sign(parts), np.round(np.log(np.abs(parts)) * _STEPS)])
        return bytes(np.nan_to_num(steps, nan=1e12, posinf=2e12, neginf=3e12).astype("<i8").data)
