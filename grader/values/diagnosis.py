"""Says how an array of numbers is off: its shape, its sign, a factor, or its worst element."""

from typing import Any

import numpy as np

from grader.values.entry import Difference
from grader.values.tolerance import DOUBLE, THROUGH_SINGLE, was_single


def number_text(number: Any, digits: int | None = 6) -> str:
    """A float ends in a point where it is whole, as NumPy writes it."""
    if isinstance(number, complex | np.complexfloating):
        return str(complex(number))
    number = float(number)
    if digits is not None:
        number = float(f"{number:.{digits}g}") + 0.0  # Adding zero turns -0.0 into 0.0.
    text = repr(number)
    return text[:-1] if text.endswith(".0") else text


def diagnose_numbers(difference: Difference, secret: bool) -> str:
    subject, off = difference.subject, difference.off
    if off is None:
        return _shape(subject, difference.returned, difference.expected, secret)
    returned, expected = (
        array.astype(np.result_type(array, float))
        for array in (difference.returned, difference.expected)
    )
    if (np.isnan(returned) & off).any():
        return f"{subject} holds NaN, which comes from 0/0, inf/inf or inf - inf."
    if (np.isinf(returned) & off).any():
        return f"{subject} holds an infinity, which comes from an overflow or a division by 0."
    if secret:
        return ""
    if difference.expected.dtype.kind == "b":
        return f"{subject} is wrong at {_index(off, int(off.argmax()))}." if off.size > 1 else ""
    with np.errstate(all="ignore"):
        return _pattern(subject, returned, expected) or _worst(subject, returned, expected, off)


def _shape(subject: str, returned: Any, expected: np.ndarray, secret: bool) -> str:
    if not isinstance(returned, np.ndarray):
        wanted = "a rectangular array of numbers" if expected.ndim else "a number"
        return f"{subject} should be {wanted}."
    if not expected.ndim:
        return f"{subject} has shape {returned.shape}, but should be a single number."
    if secret:
        return ""
    if returned.ndim == expected.ndim == 1:
        return f"{subject} has length {returned.size}, but should have length {expected.size}."
    has = f"has shape {returned.shape}" if returned.ndim else "is a single number"
    is_transposed = returned.shape == expected.shape[::-1] and np.allclose(returned.T, expected)
    advice = " It is the transpose of what is expected." if is_transposed else ""
    return f"{subject} {has}, but should have shape {expected.shape}.{advice}"


def _pattern(subject: str, returned: np.ndarray, expected: np.ndarray) -> str:
    precision = THROUGH_SINGLE if was_single(expected) else DOUBLE

    def matches(array: np.ndarray) -> bool:
        atol = precision.noise * np.abs(expected).max()
        return bool(np.allclose(array, expected, rtol=10 * precision.rtol, atol=atol))

    if matches(returned) or not np.isfinite(expected).all():
        return ""
    if expected.ndim == 2 and returned.shape == expected.shape[::-1] and matches(returned.T):
        return f"{subject} is the transpose of what is expected."
    if matches(-returned):
        return f"{subject} has the wrong sign."
    # Any one number is a multiple of any other, so a pattern needs two sizes to show.
    sizes = np.abs(expected[expected != 0])
    if not sizes.size or sizes.min() == sizes.max():
        return ""
    peak = np.abs(expected).argmax()
    factor = returned.flat[peak] / expected.flat[peak]
    if factor != 0 and matches(returned / factor):
        return f"{subject} is {_in_a_sentence(factor)} times what is expected."
    shift = returned.flat[peak] - expected.flat[peak]
    if matches(returned - shift):
        return f"{subject} is off by {_in_a_sentence(shift)} everywhere."
    return ""


def _worst(subject: str, returned: np.ndarray, expected: np.ndarray, off: np.ndarray) -> str:
    errors = np.nan_to_num(np.abs(returned - expected), nan=np.inf)
    worst = int(np.where(off, errors, -1).argmax())
    pair = returned.flat[worst], expected.flat[worst]
    look_alike = number_text(pair[0]) == number_text(pair[1])
    values = " in place of ".join(_in_a_sentence(n, None if look_alike else 6) for n in pair)
    if off.size > 1:
        return f"{subject} is furthest off at {_index(off, worst)}: {values}."
    if subject == "The result" and not look_alike:
        return ""  # Feedback already shows both numbers.
    return f"{subject} is {values}."


def _in_a_sentence(number: Any, digits: int | None = 6) -> str:
    return number_text(number, digits).rstrip(".")


def _index(array: np.ndarray, flat: int) -> str:
    return str([int(axis) for axis in np.unravel_index(flat, array.shape)])
