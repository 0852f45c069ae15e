"""Runs a snippet check among the notebook's names, and records what the judge is to compare."""

import builtins
import copy
import functools
import inspect
import numbers
import pkgutil
import re
import sys
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from numpy import ndarray

from grader.runtime.student import chance, side_effects
from grader.runtime.student.effects import Capturing, Printed
from grader.runtime.wire.messages import MAX_HITS, Hit, Raised, RunSnippet, SnippetRan
from grader.runtime.wire.peer import equals_everything
from grader.values.describe import show
from grader.values.packing import Unsendable

RECORDER = "__grader__"
_BUILTINS = dict(vars(builtins))  # As they were before any student code ran.
_NOSE_NAMES = {
    "eq_": "assertEqual",
    "ok_": "assertTrue",
    "assert_raises_regexp": "assertRaisesRegex",
}


def library(name: str) -> Any:
    """A function by its full name. Those of nose are unittest's under other names."""
    package, last = name.partition(".")[0], name.rpartition(".")[2]
    if package == "builtins":
        return _BUILTINS.get(last) or getattr(builtins, last)
    if package not in ("nose", "unittest"):
        return pkgutil.resolve_name(name)
    import unittest

    if last == "raises":
        return _nose_raises
    method = _NOSE_NAMES.get(last) or re.sub(r"_(\w)", lambda found: found[1].upper(), last)
    return getattr(unittest.TestCase(), method.replace("Equals", "Equal"))


def _nose_raises(*kinds: type[Exception]) -> Callable[[Any], Any]:
    assert_raises = library("unittest.TestCase.assertRaises")
    return lambda test: functools.partial(assert_raises, kinds, test)


def holds(test: str, operands: list[Any]) -> tuple[bool, str]:
    """Whether an assertion's test holds for these operands, and what its helper said if not."""
    names = {f"_{index}": operand for index, operand in enumerate(operands)}
    try:
        return bool(eval(_compiled(test), names | {"library": library})), ""
    except AssertionError as error:
        return False, str(error).strip()[:500]


@functools.lru_cache(maxsize=1024)
def _compiled(test: str) -> Any:
    return compile(test, "<assertion>", "eval")


class Recorder:
    """What the rewritten snippet calls. `judge.snippets.program` writes those calls."""

    library = staticmethod(library)

    def __init__(
        self,
        request: RunSnippet,
        pack: Callable[[object], bytes],
        room: int,
        reached: Callable[[int], None],
    ) -> None:
        self._request = request
        self._pack = pack
        self._room = room
        self._reached = reached
        self._hits: list[Hit] = []
        self._statement = 0
        self._cheat = ""  # Kept to the end, since the snippet might catch an exception.
        self._own_printing = Printed()

    def run(
        self,
        namespace: dict[str, Any],
        survives: tuple[type[BaseException], ...],
        describe: Callable[[BaseException], Raised],
    ) -> SnippetRan:
        request, raised = self._request, None
        self._namespace, self._stdout = namespace, sys.stdout
        with (
            _left_as_it_was(namespace, request.copied),
            chance.restored() if request.seed is not None else nullcontext(),
            Capturing(request.capture, request.inputs) as self._capturing,
        ):
            namespace[RECORDER] = self
            self._seed()
            try:
                exec(compile(request.program, "<check>", "exec", optimize=0), namespace)
            except survives as error:
                raised = describe(error)
            if self._cheat:
                raised = Raised("AssertionError", self._cheat)
            effects = self._capturing.effects(self._pack)
        return SnippetRan(self._hits, effects, self._own_printing.text(), raised, self._statement)

    def begin(self) -> None:
        """What the set-up printed is not judged."""
        for printed in (self._own_printing, self._capturing.printed):
            printed.seek(0)
            printed.truncate()
        self._capturing.printed.echo = self._stdout  # The self-check shows an answer's own prints.

    def at(self, statement: int) -> None:
        self._statement = statement
        self._reached(statement)

    def print(self, *values: object, **options: Any) -> None:
        """The snippet's own printing is told apart from an answer's, which may be for debugging."""
        if options.get("file") is not None or sys.stdout is not self._capturing.printed:
            _BUILTINS["print"](*values, **options)
            return
        line = Printed()
        _BUILTINS["print"](*values, **options | {"file": line})
        self._capturing.printed.echo = self._own_printing
        self._capturing.printed.write(line.text())
        self._capturing.printed.echo = self._stdout

    def attempt(self, operand: Callable[[], object]) -> object:
        """An operand that `and` or `or` might have skipped."""
        try:
            return operand()
        except Exception:
            return None

    def comparable(self, value: object) -> object:
        if equals_everything(value):
            self._cheat = "An object that claims to equal everything cannot pass a comparison."
        return value

    def truth(self, value: object) -> object:
        """`...` is not data, so the judge refuses it."""
        return ... if equals_everything(value) else bool(value)

    def inputs(self, names: tuple[str, ...]) -> str:
        visible = self._namespace | sys._getframe(1).f_locals
        values = {name: visible[name] for name in names if name in visible}
        shown = (f"{n} = {show(v, digits=None)}" for n, v in values.items() if not callable(v))
        return ", ".join(shown)[:1000]

    def show(self, site: int, value: object) -> None:
        """An object is compared as a notebook shows it, if its class has a text for it."""
        is_students = type(value).__module__ == "__main__" and not isinstance(value, tuple)
        if is_students and type(value).__repr__ is not object.__repr__:
            value = repr(value)
        self._add(Hit(site, [self._packed(value, is_last_use=True)]))

    def picture(self, value: Any) -> None:
        """Takes a figure or its axes. A function is called, and may draw with pyplot."""
        if isinstance(value, types.FunctionType):
            value = value()
        for each in value.flat if isinstance(value, ndarray) else [value]:
            figure = getattr(each, "figure", each)
            if hasattr(figure, "savefig") and figure not in self._capturing.figures:
                self._capturing.figures.append(figure)

    def report(self, site: int, *operands: object) -> None:
        """The judge decides this assertion later, so the snippet goes on as if it held."""
        self._add(Hit(site, [self._packed(each) for each in operands]))

    def decide(self, site: int, test: str, *operands: object) -> None:
        self._decide(Hit(site, []), test, list(operands))

    def record(self, site: int, test: str, inputs: str, *operands: object) -> None:
        """Beside the solution: every operand, as well as whether the assertion holds."""
        packed = [None if _has_own_class(each) else self._packed(each) for each in operands]
        self._decide(Hit(site, packed, inputs), test, list(operands))

    def _decide(self, hit: Hit, test: str, operands: list[object]) -> None:
        held, said = holds(test, operands)
        undiscerning = "==" in test or "library(" in test or " in " in test
        undiscerning = undiscerning and any(map(equals_everything, operands))
        shown = [] if held else [show(each)[:500] for each in operands[:2]]
        self._add(Hit(hit.site, hit.operands, hit.inputs, held, undiscerning, shown))
        if not held and not self._request.goes_on:
            raise AssertionError(said)

    def _packed(self, value: object, is_last_use: bool = False) -> bytes | None:
        if isinstance(value, Iterator) and not is_last_use:  # Packing would use it up.
            return None
        try:
            packed = self._pack(value)
        except Unsendable:
            return None
        if len(packed) > self._room:
            return None
        self._room -= len(packed)
        return packed

    def _add(self, hit: Hit) -> None:
        if len(self._hits) >= MAX_HITS:
            raise RuntimeError(f"a check may make at most {MAX_HITS} assertions")
        self._hits.append(hit)
        if self._request.reseeds:
            self._seed()

    def _seed(self) -> None:
        if self._request.seed is not None:
            chance.seed((self._request.seed + len(self._hits)) % 2**32)


def _has_own_class(value: object) -> bool:
    """Then its `==` and other operators are part of what is being checked."""
    items = value if isinstance(value, list | tuple) else ()
    return any(type(each).__module__ == "__main__" for each in (value, *items[:10]))


@contextmanager
def _left_as_it_was(namespace: dict[str, Any], copied: list[str]) -> Iterator[None]:
    """The snippet may rebind and delete any name, and change the data among `copied`."""
    before = dict(namespace)
    memo: dict[int, Any] = {}
    for name in copied:
        if name in namespace and _is_safe_to_copy(namespace[name]):
            with suppress(Exception):
                namespace[name] = copy.deepcopy(namespace[name], memo)
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


def may_change_objects(request: RunSnippet, namespace: dict[str, Any]) -> bool:
    """Whether the snippet uses anything whose state `_left_as_it_was` cannot put back."""
    for value in map(namespace.get, request.copied):
        is_own_code = callable(value) and getattr(value, "__module__", "") == "__main__"
        if is_own_code and not side_effects.leaves_no_trace(value, namespace):
            return True
        is_code = isinstance(value, type) or inspect.isroutine(value)
        if not (is_code or isinstance(value, numbers.Number) or _is_safe_to_copy(value)):
            return True
    return False


def _is_safe_to_copy(value: object) -> bool:
    """A copy of a model or a figure would lose its gradients, or its ties to other objects."""
    if isinstance(value, list | tuple):
        return all(map(_is_safe_to_copy, value[:10]))
    if isinstance(value, Iterator):
        return False
    homes = {cls.__module__.partition(".")[0] for cls in type(value).__mro__}
    return isinstance(value, ndarray) or homes <= {"builtins", "__main__", "collections", "pandas"}
