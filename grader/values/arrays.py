"""Makes lists, tuples, NumPy and Python numbers interchangeable."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

_NUMBER = (int, float, complex, np.number, np.bool_)


class ArrayHolder:
    """A record, such as a tensor's, that will do where an array or a list is expected."""

    def to_array(self) -> np.ndarray:
        raise NotImplementedError

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.to_array(), dtype)

    def __float__(self) -> float:
        return float(self.to_array())

    def __int__(self) -> int:
        return int(self.to_array())


def as_array(value: Any) -> np.ndarray | None:
    """The value as a numeric array, or None if it is ragged or holds anything else."""
    if isinstance(value, ArrayHolder):
        value = value.to_array()
    if isinstance(value, np.ndarray):
        return value if value.dtype.kind in "biufc" else None
    if not _holds_only(value, (*_NUMBER, np.ndarray, ArrayHolder, Fraction, Decimal)):
        return None
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and not any(isinstance(item, str) for item in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError, OverflowError):
        return None
    return array if array.dtype.kind in "biufc" else None


def largest_in(array: np.ndarray) -> float:
    """The largest finite magnitude."""
    sizes = np.abs(array.astype(complex if array.dtype.kind == "c" else float))
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


def tidy(value: Any) -> Any:
    """Turns each rectangular list of numbers into an array, for an author's check to use."""
    if type(value) is dict:
        return {key: tidy(item) for key, item in value.items()}
    if type(value) is np.ndarray and value.ndim:
        return value.view(ListLikeArray)
    if type(value) not in (list, tuple):
        return value
    if _holds_only(value, _NUMBER) and _fits_an_array(value):
        array = as_array(value)
        if array is not None:
            return array.view(ListLikeArray)
    return type(value)(tidy(item) for item in value)


class ListLikeArray(np.ndarray):
    """An array for which `assert array == [1, 2]` means what it would for a list."""

    def __eq__(self, other: Any) -> Any:
        return self._compared(np.equal, other, if_shapes_differ=False)

    def __ne__(self, other: Any) -> Any:
        return self._compared(np.not_equal, other, if_shapes_differ=True)

    def _compared(self, operation: np.ufunc, other: Any, if_shapes_differ: bool) -> Any:
        plain, array = np.asarray(self), as_array(other)
        if array is not None and array.shape == self.shape:
            truths = operation(plain, array)
            return truths.view(_TrueIfAny if if_shapes_differ else _TrueIfAll)
        if array is None or isinstance(other, list | tuple):
            return np.bool_(if_shapes_differ)
        return operation(plain, array)

    def __bool__(self) -> bool:
        return self.size > 0 and super().__bool__()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from it is an ordinary array."""
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class _TrueIfAll(ListLikeArray):
    def __bool__(self) -> bool:
        return bool(self.all())


class _TrueIfAny(ListLikeArray):
    def __bool__(self) -> bool:
        return bool(self.any())


def _fits_an_array(value: Any) -> bool:
    """An integer past 64 bits would lose digits in one."""
    if isinstance(value, list | tuple):
        return all(map(_fits_an_array, value))
    return type(value) is not int or value.bit_length() < 64


def _holds_only(value: Any, types: tuple[type, ...]) -> bool:
    if isinstance(value, list | tuple):
        return all(_holds_only(item, types) for item in value)
    return isinstance(value, types)
