"""Locks an expected value so that only an answer that is nearly right can open it.

A self-check must judge as the grade does, but may not hold the answer. So the key is made from the
value's own words and numbers, each number rounded a little more coarsely than its tolerance. An
answer that gives the same key unlocks the value, and is then compared in the ordinary way.
"""

import hashlib
import zlib
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from grader.values import behaviour
from grader.values.compare import Comparer
from grader.values.entry import Numbers
from grader.values.parts import walk
from grader.values.stretching import stretched
from grader.values.tables.record import Table
from grader.values.tolerance import Tolerance, folded

LARGEST_LOCKED = 2**20  # In bytes, after compression.
_ROUNDS = 50_000  # Makes each guess at the key cost about as much as a self-check.
_NUMBERS_IN_KEY = 200
_OFFSETS = 16  # A finer offset would tell more of its number.
_STEP = 2.3  # In tolerances: one on each side of the number, and a margin for its offset.


class _Contents(NamedTuple):
    words: list[bytes]
    arrays: list[tuple[str, Numbers]]
    ignores_order: bool


class LockedValue(Struct, frozen=True):
    salt: str
    ignores_order: bool
    rtol: float
    atol: float
    offsets: bytes  # They put each number near the middle of its step.
    ciphertext: bytes

    @classmethod
    def of(cls, expected: Any, packed: bytes, tolerance: Tolerance, salt: str) -> "LockedValue":
        contents = _contents(expected, tolerance.ordered)
        rtol, atol = _widest(contents, Comparer(tolerance, expected))
        steps = _steps(contents, contents.ignores_order, rtol, atol)
        offsets = np.round(steps % 1 * _OFFSETS).astype(np.uint8).tobytes()
        empty = cls(salt, contents.ignores_order, rtol, atol, offsets, b"")
        ciphertext = empty._ciphered(zlib.compress(packed), contents)
        return cls(salt, contents.ignores_order, rtol, atol, offsets, ciphertext)

    def opened_by(self, value: Any) -> bytes | None:
        """The packed expected value, or None if this value is not close to it."""
        try:
            return zlib.decompress(self._ciphered(self.ciphertext, _contents(value, ordered=True)))
        except zlib.error:
            # A table will do for a list or an array, but gives another key.
            return self.opened_by(value.to_array().tolist()) if isinstance(value, Table) else None

    def _ciphered(self, data: bytes, contents: _Contents) -> bytes:
        steps = _steps(contents, self.ignores_order, self.rtol, self.atol)
        if len(steps) == len(self.offsets):
            steps = np.round(steps - np.frombuffer(self.offsets, np.uint8) / _OFFSETS) + 0.0
        words = sorted(contents.words) if self.ignores_order else contents.words
        secret = behaviour.digest([steps.astype("<f8").tobytes(), *words]).encode()
        key = stretched(secret, self.salt.encode(), _ROUNDS)
        stream = hashlib.shake_256(key).digest(len(data))
        return bytes((np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).data)


def _contents(value: Any, ordered: bool) -> _Contents:
    words, arrays, ignores_order = [], [], False
    for path, entry, part in walk(value):
        ignores_order = ignores_order or entry.ignores_order(part, ordered)
        if (numbers := entry.numbers(part)) is not None:
            arrays.append((path, numbers))
        elif isinstance(part, str):
            words.append(folded(part).encode())
        elif part is not None and entry.parts(part) is None:
            words.append(entry.digest(part, behaviour.Digester(0.0, is_single=False)))
    return _Contents(words, arrays, ignores_order)


def _widest(contents: _Contents, comparer: Comparer) -> tuple[float, float]:
    """One relative and one absolute error that cover what each number is allowed."""
    tolerance, rtol, atol = comparer.tolerance, 1e-12, 1e-300
    for _, numbers in contents.arrays:
        if tolerance.stated or numbers.array.dtype.kind not in "biu":
            rtol = max(rtol, comparer.precision(numbers, returned_single=True).rtol)
    rtol = min(0.5, 1.1 * 10.0 ** (1 - tolerance.figures) if tolerance.figures else 1.2 * rtol)
    for path, numbers in contents.arrays:
        allowed = comparer.allowed(numbers, path, returned_single=True) * abs(numbers.factor)
        if tolerance.figures or numbers.array.dtype.kind == "c":
            allowed = 2 * allowed
        sizes = np.nan_to_num(np.abs(_in_base_units(numbers)), posinf=0)
        atol = max(atol, float((allowed.ravel() - rtol * sizes).max(initial=0)))
    return rtol, float(2 ** np.ceil(np.log2(atol)))  # Rounded, to tell less of the numbers' size.


def _in_base_units(numbers: Numbers) -> np.ndarray:
    wide = numbers.array.ravel().astype(complex)
    with np.errstate(all="ignore"):
        return np.asarray((wide.real + 0.7 * wide.imag) * numbers.factor + numbers.offset)


def _steps(contents: _Contents, ignores_order: bool, rtol: float, atol: float) -> np.ndarray:
    """Some of the numbers, on a scale on which an error within the tolerance is under a half."""
    numbers = np.concatenate([[], *(_in_base_units(each) for _, each in contents.arrays)])
    numbers = numbers[np.isfinite(numbers)]
    if ignores_order:
        numbers.sort()
    numbers = numbers[:: len(numbers) // _NUMBERS_IN_KEY + 1]
    knee = atol / rtol  # The scale is linear below this size, and logarithmic above it.
    stretched = np.sign(numbers) * (np.log(knee + np.abs(numbers)) - np.log(knee))
    return np.asarray(stretched / (_STEP * rtol / (1 - rtol)))
