"""Answers the judge's calls to a namespace. The self-check uses it in the student's kernel."""

import traceback
from collections.abc import Callable
from typing import Any

from grader.runtime.student import refusals, side_effects
from grader.runtime.student.answers import Answers
from grader.runtime.wire.messages import Listed, ListNames, Message, Operate, Raised, Returned
from grader.runtime.wire.peer import StudentPeer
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
    missing = str(missing or "")[:100]
    return Raised(kind[:100], message, *own[-1], missing, own[0][1], refusals.in_call(error))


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

    def find(self, target: int | str) -> object:
        return self._answers.values[target] if isinstance(target, str) else super().find(target)

    def serve(self, request: Operate, reached: Callable[[int], None] = lambda _: None) -> Returned:
        results: list[bytes | Raised] = []
        room = self.limit
        for index, call in enumerate(request.calls):
            reached(index)
            try:
                result = self.perform(self.find(request.target), request.action, call)
                if len(result) > room:
                    raise Unsendable("the value is too large")
                room -= len(result)
                results.append(result)
            except self.survives as error:
                results.append(describe(error, self._cell_of))
        return Returned(results)

    def list_names(self, request: ListNames) -> Listed:
        if request.answer is None:
            names = {name for name in self._namespace if isinstance(name, str)}
        else:
            names = side_effects.library_names(self.find(request.answer), self._namespace)
        return Listed(sorted(name for name in names if len(name) < 200)[:5000])
