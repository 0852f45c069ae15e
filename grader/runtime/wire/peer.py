"""Lets each side call the other's functions and objects, through handles."""

import builtins
import contextlib
import importlib
import operator
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, TypeVar

import msgspec
import numpy as np

from grader.runtime.wire.messages import (
    NO_INPUTS,
    ONLY_ARGUMENTS,
    Action,
    Capture,
    Effects,
    Help,
    Inputs,
    Message,
    Operate,
    Raised,
    Returned,
)
from grader.values import expressions, packing

Plain = TypeVar("Plain")
_MINE, _YOURS, _LIBRARY = range(3)
_INNARDS = (types.ModuleType, types.FrameType, types.CodeType, types.TracebackType)
_MAX_NESTING = 40
_TRANSCRIPT_ITEMS = 200
_UNCHANGING = frozenset({int, float, str, bool})
_UNARY = ("neg", "pos", "invert", "abs", "str", "repr", "int", "float", "bool", "hash")
_BINARY = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_OTHERS = ("eq", "ne", "lt", "le", "gt", "ge", "contains", "setitem", "delitem")


class Remote:
    """Stands for a function or an object on the other side. It never equals anything else."""

    _peer: "Peer"
    _target: int | str
    _label: str

    def __init__(self, peer: "Peer", target: int | str, label: str) -> None:
        vars(self).update(_peer=peer, _target=target, _label=label)

    def __call__(self, *args: object, **keywords: object) -> Any:
        return self._peer.operate(self._target, "call", args, keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._peer.operate(self._target, "getattr", [name])

    def __setattr__(self, name: str, value: object) -> None:
        self._peer.operate(self._target, "setattr", [name, value])

    def __getitem__(self, key: object) -> Any:
        return self._peer.operate(self._target, "getitem", [key])

    def __iter__(self) -> Iterator[Any]:
        yield from self._peer.operate(self._target, "list", [])

    def __len__(self) -> int:
        return int(self._peer.operate(self._target, "len", []))

    def __bool__(self) -> NoReturn:
        raise TypeError(f"<{self._label}> is neither true nor false")

    def __repr__(self) -> str:
        return f"<{self._label}>"


class StudentObject(Remote):
    """A student's object in the judge. `==`, `str`, operators and `isinstance` reach it."""

    _peer: "JudgePeer"

    def _apply(self, name: str, *operands: object) -> Any:
        # Where the solution gave a value, an object must not get to say what it equals.
        if not self._peer.operators_reach:
            return _WITHOUT_OPERATORS.get(name, lambda _: NotImplemented)(self)
        self._peer.operators_used = True
        return self._peer.operate(self._target, "operator", [name, *operands])

    def __instancecheck__(self, instance: object) -> bool:
        return self._apply("isinstance", instance, self) is True


_WITHOUT_OPERATORS: dict[str, Callable[[Any], object]] = {
    "str": Remote.__repr__,
    "repr": Remote.__repr__,
    "bool": Remote.__bool__,
    "hash": id,
    "contains": Remote.__bool__,
}


def _forward(method: str, name: str, *, reflected: bool = False) -> None:
    def apply(self: StudentObject, *others: object) -> Any:
        return self._apply(name, *((*others, self) if reflected else (self, *others)))

    setattr(StudentObject, f"__{method}__", apply)


for _name in (*_UNARY, *_BINARY, *_OTHERS):
    _forward(_name, _name)
for _name in _BINARY:
    _forward(f"r{_name}", _name, reflected=True)


def equals_everything(value: object) -> bool:
    """Whether it, or one of its items, claims to equal an object that it has never seen."""
    if isinstance(value, dict):
        value = list(value.values())
    if type(value) in (list, tuple):
        return any(map(equals_everything, value))  # type: ignore[call-overload]
    cls = type(value)
    libraries = (sys.modules.get(name) for name in ("builtins", "numpy", "pandas", "torch"))
    if any(getattr(library, cls.__name__, None) is cls for library in libraries):
        return False  # A large array or table would be slow to ask.
    try:
        return (value == object()) is True
    except Exception:
        return False


def _apply_operator(name: str, *operands: object) -> object:
    if name in ("eq", "ne", "contains") and any(map(equals_everything, operands)):
        raise TypeError("this object claims to equal everything, so `==` says nothing about it")
    function = getattr(builtins, name, None) or getattr(operator, f"__{name}__")
    return function(*operands)


class RemoteError(Exception):
    """The other side raised. Where it raised a built-in type, this is of that type too."""

    raised: Raised


def remote_error(raised: Raised) -> RemoteError:
    kind = next((name for name in (raised.kind, *raised.bases) if hasattr(builtins, name)), "")
    base = getattr(builtins, kind, None)
    plain = isinstance(base, type) and issubclass(base, Exception)
    special = ("Exception", "ExceptionGroup", "AssertionError", "StopIteration")
    mixed = plain and kind not in special and not kind.startswith("Unicode")
    bases: Any = (RemoteError, base) if mixed else (RemoteError,)
    error: RemoteError = type(kind if plain else "RemoteError", bases, {})(raised.message)
    error.raised = raised
    return error


class Peer:
    """One side's table of handles. Subclasses say what that side trusts."""

    stand_in = Remote

    def __init__(self, ask: Callable[[Message], Message], limit: int) -> None:
        self.ask = ask
        self.limit = limit
        self.lent: list[object] = []

    def pack(self, value: object) -> bytes:
        return packing.pack(value, self, self.limit)

    def unpack(self, data: bytes) -> Any:
        return packing.unpack(data, self, self.limit)

    def operate(
        self, target: int | str, action: Action, args: Sequence[object], keywords: object = None
    ) -> Any:
        packed = self.pack([*args, keywords or None])
        (result,) = self.operate_each(target, action, [packed])
        if isinstance(result, Raised):
            raise remote_error(result)
        return self.received(self.unpack(result))

    def received(self, value: Any) -> Any:
        return value

    def operate_each(
        self, target: int | str, action: Action, calls: list[bytes]
    ) -> list[bytes | Raised]:
        return self.request(Operate(target, action, calls)).results

    def request(self, request: Operate) -> Returned:
        reply, count = self.ask(request), len(request.calls)
        if isinstance(reply, Returned) and len(reply.results) == count:
            return reply
        return Returned([Raised("RuntimeError", "the reply did not fit the request")] * count)

    def perform(self, target: Any, action: Action, arguments: list[Any]) -> Any:
        *args, keywords = arguments
        if action == "call":
            args = [self.received(argument) for argument in args]
            return target(*args, **keywords) if keywords else target(*args)
        if action == "read":
            return target
        if action == "getitem":
            return target[args[0]]
        if action == "operator":
            return _apply_operator(*args)
        return getattr(builtins, action)(target, *args)

    def lend(self, value: object) -> list[Any]:
        if isinstance(value, Remote) and value._peer is self:
            return [_YOURS, value._target]
        self.lent.append(value)
        label = "function" if isinstance(value, types.FunctionType) else type(value).__name__
        return [_MINE, len(self.lent) - 1, label]

    def borrow(self, handle: list[Any]) -> object:
        whose, target, *label = handle
        if whose == _YOURS:
            return self.find(target)
        if whose != _MINE or type(target) is not int:
            raise ValueError("a bad handle")
        return self.stand_in(self, target, str(label[0])[:60])

    def find(self, target: int | str) -> object:
        return self.lent[int(target)]

    def formula(self, expression: expressions.Expression) -> object:
        return expression

    def generator(self, value: np.random.Generator) -> np.random.Generator:
        return value


class JudgePeer(Peer):
    """Students may call what they are lent and read its public attributes, and no more."""

    stand_in = StudentObject
    _nesting = 0
    tidy: Callable[[Any], Any] | None = None  # Applied to all that the student's code gives.
    evaluate: Callable[[expressions.Expression], object] | None = None
    transcript: list[bytes | Raised] | None = None  # Collects all that comes back, when set.
    operators_reach = False
    operators_used = False
    # When set, each single operation reports its effects, and `on_effects` gets them together with
    # the arguments that were passed.
    capture: Capture | None = None
    inputs = Inputs()
    on_effects: Callable[[Effects, Sequence[object], object], None] | None = None

    def __init__(self, ask: Callable[[Message], Message], limit: int) -> None:
        super().__init__(ask, limit)
        self.offered: dict[str, object] = {}  # Lent by name, for longer than one check.

    def reset(self) -> None:
        """Forgets how the last check set it up."""
        self.tidy = self.evaluate = self.transcript = self.capture = self.on_effects = None
        self.operators_reach = self.operators_used = False
        self.inputs = Inputs()

    def operate(
        self, target: int | str, action: Action, args: Sequence[object], keywords: object = None
    ) -> Any:
        only_arguments = self.capture == ONLY_ARGUMENTS and self.inputs == NO_INPUTS
        cannot_change = not keywords and _UNCHANGING.issuperset(map(type, args))
        is_plain = action == "read" or (only_arguments and cannot_change)
        if self.capture is None or self.on_effects is None or is_plain:
            return super().operate(target, action, args, keywords)
        call = self.pack([*args, keywords or None])
        reply = self.request(Operate(target, action, [call], self.capture, [self.inputs]))
        self.on_effects(reply.effects[0], args, keywords)
        if isinstance(result := reply.results[0], Raised):
            raise remote_error(result)
        return self.received(self.unpack(result))

    def request(self, request: Operate) -> Returned:
        reply, count = super().request(request), len(request.calls)
        if request.capture and len(reply.effects) != count:
            reply = Returned(reply.results, [Effects()] * count)
        values = [*reply.results, *(v for e in reply.effects for v in (e.arguments, e.figures))]
        if not all(packing.within(each, self.limit) for each in values if isinstance(each, bytes)):
            too_large = Raised("Unsendable", "the value is too large")
            reply = Returned([too_large] * count, [Effects()] * len(reply.effects))
        if self.transcript is not None and len(self.transcript) < _TRANSCRIPT_ITEMS:
            self.transcript += [r for r in reply.results if isinstance(r, Raised) or len(r) < 2**16]
        return reply

    def find(self, target: int | str) -> object:
        return self.offered[target] if isinstance(target, str) else super().find(target)

    def call_helper(
        self, module: str, function: str, arguments: Sequence[object], kind: type[Plain]
    ) -> Plain | None:
        """Runs code of ours beside the student's. None means that theirs got in its way."""
        reply = self.ask(Help(module, function, msgspec.msgpack.encode(arguments)))
        match reply:
            case Returned(results=[bytes(result)]):
                with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                    return msgspec.msgpack.decode(result, type=kind)
        return None

    def received(self, value: Any) -> Any:
        return self.tidy(value) if self.tidy else value

    def formula(self, expression: expressions.Expression) -> object:
        return self.evaluate(expression) if self.evaluate else expression

    def generator(self, value: np.random.Generator) -> np.random.Generator:
        """Lends a child, since a generator's state would give away what the check draws next."""
        return np.random.default_rng(value.integers(2**63))

    def serve(self, request: Operate) -> Returned:
        self._nesting += 1
        try:
            return Returned([self._serve_one(request, call) for call in request.calls[:1]])
        finally:
            self._nesting -= 1

    def _serve_one(self, request: Operate, call: bytes) -> bytes | Raised:
        try:
            if self._nesting > _MAX_NESTING:
                raise RecursionError("callbacks are nested too deep")
            target, arguments = self.find(request.target), self.unpack(call)
            if request.action == "operator":
                raise TypeError("operators do not reach a check's own objects")
            if request.action in ("getattr", "setattr"):
                name = arguments[0]
                if not isinstance(name, str) or name.startswith("_") or isinstance(target, type):
                    raise AttributeError("that attribute is private")
            return self.pack(self.perform(target, request.action, arguments))
        except Exception as error:
            return Raised(type(error).__name__[:200], str(error)[:500])

    def lend(self, value: object) -> list[Any]:
        if isinstance(value, _INNARDS):
            raise packing.Unsendable(f"a {type(value).__name__} cannot be given to student code")
        if place := library_place(value):
            return [_LIBRARY, *place]
        return super().lend(value)


class StudentPeer(Peer):
    """The student's side trusts the judge to name library functions and to send formulas."""

    def borrow(self, handle: list[Any]) -> object:
        if handle[0] == _LIBRARY:
            return getattr(importlib.import_module(handle[1]), handle[2])
        return super().borrow(handle)

    def formula(self, expression: expressions.Expression) -> object:
        return expressions.to_sympy(expression)


def library_place(value: object) -> tuple[str, str] | None:
    """The module and name of a library function, which the other side can import for itself."""
    name = getattr(value, "__name__", None)
    if isinstance(name, str):
        for module in ("numpy", "math", "builtins", "numpy.linalg"):
            if vars(importlib.import_module(module)).get(name) is value:
                return module, name
    return None
