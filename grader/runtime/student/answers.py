"""Keeps the last definition of each answer, beside the notebook's own namespace.

Four things give an answer's name a new value and yet are no definition of it: a blank, `del`, a
loop that borrows the name, and a value that can be called where the answer cannot, or the reverse.
"""

import ast
import types
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from grader.notebook.blank import is_blank_value
from grader.notebook.source import borrowed_names
from grader.runtime.wire.messages import Kind
from grader.values.packing import is_symbolic

BLANK = "blank"

_ABSENT = object()


class Answers:
    def __init__(self, namespace: dict[str, Any], kinds: Mapping[str, Kind]) -> None:
        self._namespace = namespace
        self._kinds = kinds
        self._seen: dict[str, object] = dict.fromkeys(kinds, _ABSENT)
        self._clock = 0
        self._defined_at: dict[str, int] = {}
        self._displaced_at: dict[str, int] = {}
        self.values: dict[str, Any] = {}
        self.defined: list[str] = []
        self.ignored: dict[str, str] = {}  # What each name became instead: BLANK, or a type.

    def notice(self, replaces: bool = False, statement: ast.stmt | None = None) -> None:
        """Looks for new definitions after a top-level statement.

        `replaces` is for the author's files, in which a function that does nothing is meant.
        """
        self._clock += 1
        for name, seen in self._seen.items():
            value = self._namespace.get(name, _ABSENT)
            if value is seen:
                continue
            self._seen[name] = value
            if value is _ABSENT or self._is_borrowed(name, statement):
                self._displaced_at.setdefault(name, self._clock)
            elif objection := self._objection(name, value, replaces):
                self._displaced_at.setdefault(name, self._clock)
                self.ignored[name] = objection
            else:
                self.values[name] = value
                self._defined_at[name] = self._clock
                self._displaced_at.pop(name, None)
                self.defined.append(name)

    def pass_over(self, name: str) -> None:
        """Takes the name's present value for a blank, whatever it is."""
        self._seen[name] = self._namespace.get(name, _ABSENT)
        self._displaced_at.setdefault(name, self._clock + 1)
        self.ignored[name] = BLANK

    def expect(self, name: str) -> None:
        """Takes the name's next value as new, even if it is the very object that it holds now."""
        self._seen[name] = _ABSENT

    def withdraw(self, name: str) -> None:
        self.values.pop(name, None)

    @contextmanager
    def as_they_stood(self, judged: list[str]) -> Iterator[None]:
        """Puts back the answers that were displaced after those in `judged` were written."""
        since = min((self._defined_at.get(name, self._clock) for name in judged), default=0)
        displaced = {
            name: self._seen[name]
            for name, when in self._displaced_at.items()
            if name in self.values and (when > since or is_blank_value(self._seen[name]))
        }
        self._namespace.update({name: self.values[name] for name in displaced})
        try:
            yield
        finally:
            for name, value in displaced.items():
                self._namespace[name] = value
                if value is _ABSENT:
                    del self._namespace[name]

    def _is_borrowed(self, name: str, statement: ast.stmt | None) -> bool:
        return statement is not None and name in self.values and name in borrowed_names(statement)

    def _objection(self, name: str, value: object, replaces: bool) -> str:
        standing, kind = self.values.get(name, _ABSENT), self._kinds[name]
        has_answer = standing is not _ABSENT and not is_blank_value(standing)
        if is_blank_value(value):
            # A class with blank methods may still have some that earn points, such as `__eq__`.
            is_a_start = isinstance(value, type) and not has_answer
            if not is_a_start and not (replaces and callable(value)):
                return BLANK
        if kind == "function":
            fits = _can_be_called(value)
        elif kind in ("number", "formula"):
            fits = not _can_be_called(value)
        else:  # A value may be one that can be called, such as a model.
            was_plain = kind == "value" and has_answer and not _can_be_called(standing)
            fits = replaces or not (was_plain and _can_be_called(value))
        return (
            "" if fits and not isinstance(value, types.ModuleType) else type(value).__name__[:100]
        )


def _can_be_called(value: object) -> bool:
    """Every SymPy symbol claims to be callable."""
    return callable(value) and (not is_symbolic(value) or type(value).__name__ == "Lambda")
