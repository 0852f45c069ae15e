"""Keeps, for each answer, the last definition of the right kind."""

import numbers
import types
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from inspect import ismodule
from typing import Any

from numpy import ndarray

from grader.notebook.blank import is_blank_value
from grader.runtime.wire.messages import Kind
from grader.values.packing import is_symbolic

# A definition gives way only to one that fits at least as well.
UNFIT, PASSABLE, FIT = range(3)
PLACEHOLDER = "placeholder"

_ABSENT = object()
_NUMERICAL = {"numpy", "math", "float", "int", "bool", "lambdify", "evalf", "N"}


class Answers:
    def __init__(self, namespace: dict[str, Any], kinds: Mapping[str, Kind]) -> None:
        self._namespace = namespace
        self._kinds = kinds
        self._seen: dict[str, object] = dict.fromkeys(kinds, _ABSENT)
        self._fit = dict.fromkeys(kinds, PASSABLE)
        self._clock = 0
        self._defined_at: dict[str, int] = {}
        self._displaced_at: dict[str, int] = {}
        self.values: dict[str, Any] = {}
        self.defined: list[str] = []
        self.ignored: dict[str, str] = {}

    def notice(self, replaces: bool = False) -> None:
        """Looks for new definitions. It runs after each top-level statement."""
        self._clock += 1
        for name, seen in self._seen.items():
            value = self._namespace.get(name, _ABSENT)
            if value is seen:
                continue
            self._seen[name] = value
            fit = _fit(value, self._kinds[name])
            if fit >= (PASSABLE if replaces else self._fit[name]):
                self.values[name], self._fit[name] = value, fit
                self._defined_at[name] = self._clock
                self._displaced_at.pop(name, None)
                self.defined.append(name)
            else:
                self._displaced_at.setdefault(name, self._clock)
                if value is not _ABSENT:
                    blank = is_blank_value(value)
                    self.ignored[name] = PLACEHOLDER if blank else type(value).__name__[:100]

    @contextmanager
    def as_they_stood(self, judged: list[str]) -> Iterator[None]:
        """Puts back the answers that were displaced after those in `judged` were written."""
        since = min((self._defined_at.get(name, self._clock) for name in judged), default=0)
        displaced = [
            name
            for name, when in self._displaced_at.items()
            if name in self.values and (when > since or self.ignored_stub(name))
        ]
        self._namespace.update({name: self.values[name] for name in displaced})
        try:
            yield
        finally:
            for name in displaced:
                self._namespace[name] = self._seen[name]
                if self._seen[name] is _ABSENT:
                    del self._namespace[name]

    def ignored_stub(self, name: str) -> bool:
        return self._seen[name] is not None and is_blank_value(self._seen[name])


def _fit(value: Any, kind: Kind) -> int:
    if value is _ABSENT or value is ... or value is None:
        return UNFIT
    symbolic = is_symbolic(value)
    is_function = callable(value) and (not symbolic or type(value).__name__ == "Lambda")
    if kind == "function":
        return UNFIT if not is_function else PASSABLE if _is_makeshift(value) else FIT
    if is_function or isinstance(value, types.ModuleType):
        return UNFIT
    if kind == "value":
        return FIT
    has_symbols = symbolic and bool(value.free_symbols)
    if kind == "formula":
        return FIT if has_symbols or isinstance(value, str) else PASSABLE
    if isinstance(value, str):
        return FIT if any(map(str.isdigit, value)) else PASSABLE
    single = isinstance(value, numbers.Number) or (isinstance(value, ndarray) and not value.ndim)
    return FIT if single or (symbolic and not has_symbols) else PASSABLE


def _is_makeshift(function: Any) -> bool:
    """A stub, or a helper in SymPy alone that has borrowed a numerical answer's name."""
    if not isinstance(function, types.FunctionType) or is_blank_value(function):
        return is_blank_value(function) or is_symbolic(function)
    names = function.__code__.co_names
    used = (function.__globals__.get(name) for name in names)
    homes = (vars(v).get("__name__") if ismodule(v) else getattr(v, "__module__", "") for v in used)
    packages = {str(home).partition(".")[0] for home in homes}
    return "sympy" in packages and _NUMERICAL.isdisjoint([*packages, *names])
