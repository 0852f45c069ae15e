"""Lets each side call the other's functions and objects, through handles."""

import builtins
import contextlib
import importlib
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, TypeVar

import msgspec
import numpy as np

from grader.runtime.wire.messages import Action, Help, Message, Operate, Raised, Returned
from grader.values import expressions, packing

Plain = TypeVar("Plain")
_MINE, _YOURS, _LIBRARY = range(3)
_INNARDS = (types.ModuleType, types.FrameType, types.CodeType, types.TracebackType)
_MAX_NESTING = 40
_TRANSCRIPT_ITEMS = 200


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
        raise TypeError(f"{self!r} is neither true nor false")

    def __repr__(self) -> str:
        return f"<{self._label}>"


class RemoteError(Exception):
    """The other side raised. Where it raised a built-in type, this is of that type too."""

    raised: Raised


def remote_error(raised: Raised) -> RemoteError:
    base = getattr(builtins, raised.kind, None)
    plain = isinstance(base, type) and issubclass(base, Exception)
    special = ("Exception", "ExceptionGroup", "AssertionError", "StopIteration")
    mixed = plain and raised.kind not in special and not raised.kind.startswith("Unicode")
    bases: Any = (RemoteError, base) if mixed else (RemoteError,)
    error: RemoteError = type(raised.kind if plain else "RemoteError", bases, {})(raised.message)
    error.raised = raised
    return error


class Peer:
    """One side's table of handles. Subclasses say what that side trusts."""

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
        reply = self.ask(Operate(target, action, calls))
        if not isinstance(reply, Returned) or len(reply.results) != len(calls):
            return [Raised("RuntimeError", "the reply did not fit the request")] * len(calls)
        return reply.results

    def perform(self, target: Any, action: Action, call: bytes) -> bytes:
        *args, keywords = self.unpack(call)
        if action == "call":
            args = [self.received(argument) for argument in args]
            return self.pack(target(*args, **keywords) if keywords else target(*args))
        if action == "read":
            return self.pack(target)
        if action == "getitem":
            return self.pack(target[args[0]])
        return self.pack(getattr(builtins, action)(target, *args))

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
        return Remote(self, target, str(label[0])[:60])

    def find(self, target: int | str) -> object:
        return self.lent[int(target)]

    def formula(self, expression: expressions.Expression) -> object:
        return expression

    def generator(self, value: np.random.Generator) -> np.random.Generator:
        return value


class JudgePeer(Peer):
    """Students may call what they are lent and read its public attributes, and no more."""

    _nesting = 0
    tidy: Callable[[Any], Any] | None = None  # Applied to all that the student's code gives.
    evaluate: Callable[[expressions.Expression], object] | None = None
    transcript: list[bytes | Raised] | None = None  # Collects all that comes back, when set.

    def operate_each(
        self, target: int | str, action: Action, calls: list[bytes]
    ) -> list[bytes | Raised]:
        results = super().operate_each(target, action, calls)
        packed = [result for result in results if isinstance(result, bytes)]
        if not all(packing.within(result, self.limit) for result in packed):
            results = [Raised("Unsendable", "the value is too large")] * len(calls)
        if self.transcript is not None and len(self.transcript) < _TRANSCRIPT_ITEMS:
            self.transcript += [r for r in results if isinstance(r, Raised) or len(r) < 2**16]
        return results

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
            target = self.find(request.target)
            if request.action in ("getattr", "setattr"):
                name = self.unpack(call)[0]
                if not isinstance(name, str) or name.startswith("_") or isinstance(target, type):
                    raise AttributeError("that attribute is private")
            return self.perform(target, request.action, call)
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
