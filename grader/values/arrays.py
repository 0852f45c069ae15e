"""Makes lists, tuples, NumPy and Python numbers interchangeable."""

from collections.abc import Iterator
from typing import Any

import numpy as np

_NUMBER = (int, float, complex, np.number, np.bool_)


def as_array(value: Any) -> np.ndarray | None:
    """The value as a numeric array, or None if it is ragged or holds anything else."""
    if isinstance(value, np.ndarray):
        return value if value.dtype.kind in "biufc" else None
    if not _holds_only(value, (*_NUMBER, np.ndarray)):
        return None
    try:
        array = np.asarray(value)
        return array if array.dtype.kind in "biufc" else array.astype(float)
    except (ValueError, TypeError, OverflowError):
        return None


def tidy(value: Any) -> Any:
    """Turns each rectangular list of numbers into an array, and leaves the rest as it is."""
    if isinstance(value, dict):
        return {key: tidy(item) for key, item in value.items()}
    if not isinstance(value, list | tuple):
        return value
    if _holds_only(value, _NUMBER) and (array := as_array(value)) is not None:
        return array
    return type(value)(map(tidy, value)) if type(value) is tuple else [tidy(v) for v in value]


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def largest(value: Any) -> float:
    """The largest finite magnitude anywhere in the value."""
    most = 0.0
    for leaf in leaves(value):
        if (array := as_array(leaf)) is not None:
            sizes = np.abs(array.astype(complex if array.dtype.kind == "c" else float))
            most = max(most, float(sizes.max(initial=0, where=np.isfinite(sizes))))
    return most


def _holds_only(value: Any, types: tuple[type, ...]) -> bool:
    if isinstance(value, list | tuple):
        return all(_holds_only(item, types) for item in value)
    return isinstance(value, types)
