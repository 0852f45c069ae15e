"""Spreads work over this machine's cores, and carries on when a worker is killed."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from grader.errors import GraderError

Task = TypeVar("Task")
Tag = TypeVar("Tag")
Done = TypeVar("Done")
Opener = Callable[[], AbstractContextManager[Callable[[Task], Done]]]
_ATTEMPTS = 3


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Assigned(Generic[Tag, Task]):
    tag: Tag
    task: Task
    attempts: int = 1


def in_parallel(
    opener: Opener[Task, Done], tasks: Iterable[tuple[Tag, Task]], workers: int
) -> Iterator[tuple[Tag, Done | None]]:
    """Yields each task's tag and outcome as it ends: None if it killed its worker again and again.

    Each worker calls `opener` once for the function that does tasks. Tasks are drawn only as
    workers fall free, so memory stays flat.
    """
    if workers <= 1:
        with opener() as do:
            yield from ((tag, do(task)) for tag, task in tasks)
        return
    waiting = (_Assigned(tag, task) for tag, task in tasks)
    processes: dict[Any, Any] = {}
    busy: dict[Any, _Assigned[Tag, Task]] = {}

    def start() -> Any:
        pipe, process = start_worker(opener)
        processes[pipe] = process
        return pipe

    def give(pipe: Any, assigned: _Assigned[Tag, Task] | None) -> None:
        if assigned:
            busy[pipe] = assigned
            with suppress(OSError):  # A dead worker shows itself when it is next read.
                pipe.send(assigned.task)

    try:
        for pipe in [start() for _ in range(workers)]:
            give(pipe, next(waiting, None))
        while busy:
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                assigned, outcome = busy.pop(pipe), None
                try:
                    outcome = pipe.recv()
                except (EOFError, OSError):
                    pipe = start()
                    if assigned.attempts < _ATTEMPTS:
                        assigned.attempts += 1
                        give(pipe, assigned)
                        continue
                if isinstance(outcome, GraderError):
                    raise outcome
                give(pipe, next(waiting, None))
                yield assigned.tag, outcome
    finally:
        for pipe, process in processes.items():
            pipe.close()
            if pipe in busy:
                process.kill()  # Its template sees it go, and ends the student's processes.
        for process in processes.values():
            process.join()


def start_worker(opener: Opener[Task, Done]) -> tuple[Any, Any]:
    """A pipe and a process. Each task sent brings back its outcome, or a GraderError."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(opener, theirs), daemon=True)
    with _interrupts_held():
        process.start()
    theirs.close()
    return ours, process


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so Ctrl-C cannot reach it while Python is still starting."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would undo the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(opener: Opener[Task, Done], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        try:
            with opener() as do:
                while True:
                    pipe.send(do(pipe.recv()))
        except GraderError as error:
            pipe.send(error)
    os._exit(0)  # Unloading the libraries would only keep the parent waiting.


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
