"""Puts values, and the way that two of them differ, into a student's words."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from grader.values.compare import Difference

_SHOWN_NUMBERS = 48
_SHOWN_CHARACTERS = 120


def show(value: Any, digits: int | None = 6) -> str:
    """A short rendering. With `digits=None` it is exact, so that it can be pasted back."""
    return _show(value, digits, count())


def _show(value: Any, digits: int | None, shown: Iterator[int]) -> str:
    if isinstance(value, np.ndarray) and (
        value.size > _SHOWN_NUMBERS or value.ndim > 1 > value.size
    ):
        return f"<array of shape {value.shape}>"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set | dict):
        parts = []
        for item in sorted(value, key=repr) if isinstance(value, set) else value:
            if next(shown) > 2 * _SHOWN_NUMBERS:
                parts.append("...")
                break
            entry = f": {_show(value[item], digits, shown)}" if isinstance(value, dict) else ""
            parts.append(_show(item, digits, shown) + entry)
        ends = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return ends[0] + ", ".join(parts) + ends[1]
    if isinstance(value, float):
        text = repr(value if digits is None else float(f"{value:.{digits}g}") + 0.0)
        return text[:-1] if text.endswith(".0") else text
    if isinstance(value, int) and value.bit_length() > 300:
        return f"<integer of {value.bit_length()} bits>"
    if callable(value) and (name := getattr(value, "__name__", "")):  # Its repr has an address.
        homes = {"np.": np, "np.linalg.": np.linalg}
        return next((at for at, home in homes.items() if vars(home).get(name) is value), "") + name
    if isinstance(value, np.random.Generator):
        return "<random generator>"
    text = repr(value[:_SHOWN_CHARACTERS]) if isinstance(value, str | bytes) else str(value)
    return text if len(text) < _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def diagnose(difference: Difference, *, secret: bool = False) -> str:
    """One sentence on what is off, or "". With `secret`, it gives away no expected number."""
    theirs, ours, off = difference.returned, difference.expected, difference.off
    subject = f"Item {difference.path}" if difference.path else "The result"
    if theirs is None:
        return f"{subject} is None." + ("" if secret else " Is a `return` missing?")
    if off is None:
        return _structure(subject, theirs, ours, secret)
    theirs, ours = (a.astype(np.result_type(a, float)) for a in (theirs, ours))
    if (np.isnan(theirs) & off).any():
        return f"{subject} holds NaN, which comes from 0/0, inf/inf or inf - inf."
    if (np.isinf(theirs) & off).any():
        return f"{subject} holds an infinity, which comes from an overflow or a division by 0."
    if secret:
        return ""
    if difference.expected.dtype.kind == "b":
        return f"{subject} is wrong at {_index(off, int(off.argmax()))}." if off.size > 1 else ""
    with np.errstate(all="ignore"):
        return _pattern(subject, theirs, ours) or _worst(subject, theirs, ours, off)


def _structure(subject: str, theirs: Any, ours: Any, secret: bool) -> str:
    if isinstance(theirs, np.ndarray) and isinstance(ours, np.ndarray):
        if not ours.ndim:
            return f"{subject} has shape {theirs.shape}, but should be a single number."
        if secret:
            return ""
        if theirs.ndim == ours.ndim == 1:
            return f"{subject} has length {theirs.size}, but should have length {ours.size}."
        has = f"has shape {theirs.shape}" if theirs.ndim else "is a single number"
        turned = theirs.shape == ours.shape[::-1] and np.allclose(theirs.T, ours)
        advice = " It is the transpose of what is expected." if turned else ""
        return f"{subject} {has}, but should have shape {ours.shape}.{advice}"
    if isinstance(ours, np.ndarray):
        wanted = "a rectangular array of numbers" if ours.ndim else "a number"
        return f"{subject} should be {wanted}."
    if isinstance(ours, list | tuple) and not secret:
        has = f"has {len(theirs)}" if isinstance(theirs, list | tuple) else "does not"
        return f"{subject} should have {len(ours)} items, but {has}."
    return ""


def _pattern(subject: str, theirs: np.ndarray, ours: np.ndarray) -> str:
    def same(one: Any, other: Any) -> bool:
        return bool(np.allclose(one, other, rtol=1e-7, atol=1e-12 * np.abs(other).max()))

    if same(theirs, ours) or not np.isfinite(ours).all():
        return ""
    if ours.ndim == 2 and theirs.shape == ours.shape[::-1] and same(theirs.T, ours):
        return f"{subject} is the transpose of what is expected."
    if same(-theirs, ours):
        return f"{subject} has the wrong sign."
    # Any one number is a multiple of any other, so a pattern needs two sizes to show.
    if np.unique(np.abs(ours[ours != 0])).size < 2:
        return ""
    peak = np.abs(ours).argmax()
    factor, shift = theirs.flat[peak] / ours.flat[peak], theirs.flat[peak] - ours.flat[peak]
    if factor != 0 and same(theirs / factor, ours):
        return f"{subject} is {show(factor).rstrip('.')} times what is expected."
    if same(theirs - shift, ours):
        return f"{subject} is off by {show(shift).rstrip('.')} everywhere."
    return ""


def _worst(subject: str, theirs: np.ndarray, ours: np.ndarray, off: np.ndarray) -> str:
    worst = int(np.where(off, np.nan_to_num(np.abs(theirs - ours), nan=np.inf), -1).argmax())
    yours, mine = theirs.flat[worst], ours.flat[worst]
    digits = 6 if show(yours) != show(mine) else None
    values = " in place of ".join(show(number, digits).rstrip(".") for number in (yours, mine))
    if off.size > 1:
        return f"{subject} is furthest off at {_index(off, worst)}: {values}."
    return "" if digits and subject == "The result" else f"{subject} is {values}."


def _index(array: np.ndarray, flat: int) -> str:
    return str([int(axis) for axis in np.unravel_index(flat, array.shape)])
