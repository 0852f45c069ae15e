"""A worker process that stays between tasks, and starts again if it is killed."""

import os
import threading
from typing import Any, Generic

from grader.errors import GraderError
from grader.runtime.pool import Done, Opener, Task, start_worker

_ATTEMPTS = 3


def give_way(niceness: int) -> None:
    """Called in a worker, so that pages and receipts come before its work."""
    if hasattr(os, "nice"):
        os.nice(niceness)


class Resident(Generic[Task, Done]):
    """One thread gives it tasks. Any thread may close it."""

    def __init__(self, opener: Opener[Task, Done]) -> None:
        self._opener = opener
        self._pipe: Any = None
        self._process: Any = None
        self._closed = False
        self._lock = threading.Lock()

    def do(self, task: Task) -> Done:
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    break
                if self._process is None:
                    self._pipe, self._process = start_worker(self._opener)
            try:
                self._pipe.send(task)
                outcome: Done | GraderError = self._pipe.recv()
            except (EOFError, OSError):
                self._end()
                continue
            if isinstance(outcome, GraderError):
                self._end()
                raise outcome
            return outcome
        raise GraderError("its worker kept dying")

    def close(self) -> None:
        self._closed = True
        self._end()

    def _end(self) -> None:
        with self._lock:
            if process := self._process:
                self._process = None
                process.kill()  # Its template sees it go, and ends the student's processes.
                process.join()
