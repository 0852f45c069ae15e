"""Answers the judge's calls to a namespace. The self-check uses it in the student's kernel."""

import traceback
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from grader.runtime.student import refusals
from grader.runtime.student.answers import Answers
from grader.runtime.student.effects import Capturing
from grader.runtime.student.snippets import Recorder
from grader.runtime.wire.messages import (
    NO_EFFECTS,
    NO_INPUTS,
    ONLY_ARGUMENTS,
    Action,
    Bind,
    Capture,
    Done,
    Effects,
    Listed,
    ListNames,
    Message,
    Operate,
    Raised,
    Returned,
    RunSnippet,
)
from grader.runtime.wire.peer import Remote, StudentPeer
from grader.values.packing import Unsendable

CellOf = Callable[[str], int | None]  # From a code object's file name to its cell's number.


def describe(error: BaseException, cell_of: CellOf) -> Raised:
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    own = [(cell, line or 0) for file, line in places if (cell := cell_of(file)) is not None]
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        message = ""
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    missing = error.name if isinstance(error, NameError | ImportError) else None
    message = message[:500].encode(errors="replace").decode()
    own = own or [(0, 0)]
    bases = tuple(base.__name__[:100] for base in type(error).__mro__[1:20])
    missing = str(missing or "")[:100]
    return Raised(kind[:100], message, *own[-1], missing, own[0][1], refusals.in_call(error), bases)


class Calls(StudentPeer):
    # In a student's own kernel, an interrupt must reach them.
    survives: tuple[type[BaseException], ...] = (Exception, SystemExit)

    def __init__(
        self,
        ask: Callable[[Message], Message],
        limit: int,
        namespace: dict[str, Any],
        answers: Answers,
        cell_of: CellOf,
    ) -> None:
        super().__init__(ask, limit)
        self._namespace = namespace
        self._answers = answers
        self._cell_of = cell_of
        self._replaced: dict[str, Any] = {}  # By the last Bind.

    def reply(self, request: Message, reached: Callable[[int], None] = lambda _: None) -> Message:
        """`reached` is told which call or statement is about to run, in case it hangs."""
        match request:
            case ListNames():
                return self._list_names()
            case Bind():
                return self._bind(request)
            case RunSnippet():
                recorder = Recorder(request, self.pack, self.limit, reached)
                return recorder.run(self._namespace, self.survives, self._describe)
        assert isinstance(request, Operate)
        return self.serve(request, reached)

    def find(self, target: int | str) -> object:
        return self._answers.values[target] if isinstance(target, str) else super().find(target)

    def serve(self, request: Operate, reached: Callable[[int], None] = lambda _: None) -> Returned:
        results: list[bytes | Raised] = []
        effects = []
        room = self.limit
        for index, call in enumerate(request.calls):
            reached(index)
            done = NO_EFFECTS
            try:
                target, arguments = self.find(request.target), self.unpack(call)
                if request.capture:
                    result, done = self._captured(target, arguments, request, index)
                else:
                    result = self.pack(self.perform(target, request.action, arguments))
                size = _size(result, done)
                if size > room:
                    raise Unsendable("the value is too large")
                room -= size
            except self.survives as error:
                result, done = self._describe(error), NO_EFFECTS
            results.append(result)
            effects.append(done)
        return Returned(results, effects if request.capture else [])

    def _captured(
        self, target: Any, arguments: list[Any], request: Operate, index: int
    ) -> tuple[bytes | Raised, Effects]:
        capture = request.capture
        assert capture is not None
        inputs = request.inputs[index]

        def call() -> tuple[bytes | Raised, bytes | None]:
            result: bytes | Raised
            try:
                result = self.pack(self._result(target, request.action, arguments, capture))
            except self.survives as error:
                result = self._describe(error)
            after = self.pack(arguments) if capture.arguments else None
            return result, None if after == request.calls[index] else after

        if (
            capture == ONLY_ARGUMENTS and inputs == NO_INPUTS
        ):  # The usual case, so it is kept quick.
            result, after = call()
            return result, Effects(arguments=after) if after else NO_EFFECTS
        with Capturing(capture, inputs, arguments) as capturing:
            result, after = call()
            return result, capturing.effects(self.pack, after)

    def _result(self, target: Any, action: Action, arguments: list[Any], capture: Capture) -> Any:
        if capture.gradients and action == "call":
            from grader.values.gradients import with_gradients

            return with_gradients(target, arguments[:-1])
        value = self.perform(target, action, arguments)
        is_cut_short = capture.take and isinstance(value, Iterator)
        return list(islice(value, capture.take)) if is_cut_short else value

    def _describe(self, error: BaseException) -> Raised:
        return describe(error, self._cell_of)

    def _bind(self, request: Bind) -> Done:
        """An empty value stands for the function that the judge offers under that name."""
        self._namespace.update(self._replaced)
        replaced = () if request.for_good else request.values.keys() & self._namespace.keys()
        self._replaced = {name: self._namespace[name] for name in replaced}
        for name, packed in request.values.items():
            self._namespace[name] = self.unpack(packed) if packed else Remote(self, name, name)
        return Done()

    def _list_names(self) -> Listed:
        names = (name for name in self._namespace if isinstance(name, str))
        return Listed(sorted(name for name in names if len(name) < 200)[:5000])


def _size(result: bytes | Raised, effects: Effects) -> int:
    if effects is NO_EFFECTS:
        return len(result) if isinstance(result, bytes) else 0
    parts = [result, effects.printed, effects.arguments, effects.figures, *effects.files.values()]
    return sum(len(part) for part in parts if isinstance(part, bytes | str))
