"""Reads from an answer's bytecode what it can reach, without running it."""

import dis
import types
from collections.abc import Iterator
from typing import Any

from numpy import bool_, dtype, ndarray, number

from grader.runtime.wire.peer import library_place
from grader.values.packing import is_symbolic

_STATELESS_MODULES = {
    *("numpy", "numpy.linalg", "math", "itertools", "functools", "fractions"),
    *("pandas", "torch", "torch.nn", "torch.nn.functional", "torch.linalg"),
}
_STATEFUL_NAMES = frozenset(
    """random seterr seterrcall setbufsize set_printoptions save savez savez_compressed savetxt
    tofile dump memmap lib testing ma polynomial globals vars exec eval open getattr setattr delattr
    get_ipython
    set_option reset_option options api plot plotting hist boxplot
    set_default_dtype set_default_device set_default_tensor_type set_grad_enabled set_num_threads
    set_flush_denormal set_float32_matmul_precision use_deterministic_algorithms set_detect_anomaly
    backends compile modules""".split()  # noqa: SIM905
)
_TABLES_AND_TENSORS = ("DataFrame", "Series", "Index", "Tensor")
_WRITES = {
    dis.opmap[name]
    for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
}
_MOST_ITEMS = 50
_IMMUTABLE = (int, float, complex, str, bytes, types.NoneType, number, bool_, dtype)


def leaves_no_trace(answer: object, namespace: dict[str, Any]) -> bool:
    """True only if using the answer cannot change the notebook's state, which saves a fork."""
    return _is_data(answer, depth=3) or _is_pure(answer, namespace, set())


def _is_data(value: Any, depth: int) -> bool:
    """An answer that is only read may be mutable."""
    if type(value) in (list, tuple, set, dict):
        items = value.values() if type(value) is dict else value
        short = depth > 0 and len(value) <= _MOST_ITEMS
        return short and all(_is_data(item, depth - 1) for item in items)
    kind = type(value)
    if kind.__name__ in _TABLES_AND_TENSORS and kind.__module__.startswith(("pandas", "torch")):
        return True
    return isinstance(value, (*_IMMUTABLE, ndarray)) or is_symbolic(value)


def _is_pure(value: object, namespace: dict[str, Any], seen: set[int]) -> bool:
    if isinstance(value, _IMMUTABLE) or id(value) in seen:
        return True
    seen.add(id(value))
    if isinstance(value, types.ModuleType):
        return value.__name__ in _STATELESS_MODULES
    if isinstance(value, tuple):
        return all(_is_pure(item, namespace, seen) for item in value)
    if not _is_students(value, namespace):
        if isinstance(value, type | types.BuiltinFunctionType) and value.__module__ == "itertools":
            return True
        place = library_place(value)
        return place is not None and place[1] not in _STATEFUL_NAMES
    assert isinstance(value, types.FunctionType)
    if value.__closure__ or value.__dict__:
        return False
    reached = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    for code in _codes(value.__code__):
        names = code.co_names
        if not _WRITES.isdisjoint(code.co_code[::2]) or not _STATEFUL_NAMES.isdisjoint(names):
            return False
        if any(name.startswith("__") for name in names):
            return False
        reached += [namespace[name] for name in names if name in namespace]
    return all(_is_pure(item, namespace, seen) for item in reached)


def _is_students(value: object, namespace: dict[str, Any]) -> bool:
    return isinstance(value, types.FunctionType) and value.__globals__ is namespace


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)
