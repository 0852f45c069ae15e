"""Digests wrong values, so that two answers that go wrong in the same way can be matched."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.values.arrays import as_array, largest, tidy
from grader.values.compare import Difference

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
    theirs, ours = difference.returned[difference.off], difference.expected[difference.off]
    noise = _NOISE * np.nan_to_num(np.abs(ours.astype(complex)), posinf=0)
    return difference.path.encode() + difference.off.tobytes() + _rounded(theirs, noise)


def of_value(value: Any, noise: float | None = None) -> bytes:
    if noise is None:
        value, noise = tidy(value), _NOISE * largest(value)
    if isinstance(value, set):
        value = sorted(value, key=repr)
    if (array := as_array(value)) is not None:
        return str(array.shape).encode() + _rounded(array, noise)
    if isinstance(value, dict):
        value = sorted(value.items(), key=lambda item: repr(item[0]))
    if isinstance(value, list | tuple):
        return digest(of_value(item, noise) for item in value).encode()
    return (hex(value) if isinstance(value, int) else str(value)).encode()


def _rounded(array: np.ndarray, noise: Any) -> bytes:
    with np.errstate(all="ignore"):
        wide = array.astype(complex)
        parts = np.stack([wide.real, wide.imag])
        parts = np.where(np.abs(parts) <= noise, 0, parts)
        steps = np.stack([np.sign(parts), np.round(np.log(np.abs(parts)) * _STEPS)])
        return bytes(np.nan_to_num(steps, nan=1e12, posinf=2e12, neginf=3e12).astype("<i8").data)
