"""Spreads tasks over worker processes, and carries on when a worker is killed or a task is slow.

The usual pools have a fixed number of workers and fail every task when one of them dies. Here a
slow task keeps its worker and gives up its place, so that it holds up nothing and loses nothing.
"""

import functools
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from grader.errors import GraderError

Task = TypeVar("Task")
Tag = TypeVar("Tag")
Done = TypeVar("Done")
StepAside = Callable[[], None]  # Any thread of a worker may call it while a task is running.
Doer = AbstractContextManager[Callable[[Task], Done]]
_ATTEMPTS = 3


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _SteppedAside:
    """What a worker sends when its task has turned out to be slow."""


@dataclass
class _Running(Generic[Tag, Task]):
    tag: Tag | None  # None for a warm-up.
    task: Task
    attempts: int = 1
    is_slow: bool = False


@dataclass(eq=False)
class _Worker:
    pipe: Any
    process: Any
    warmed: set[Hashable] = field(default_factory=set)


class Pool(Generic[Tag, Task, Done]):
    """Runs `width` tasks at a time, beside at most `most_slow` that have stepped aside.

    Each worker calls `opener` once, for the function that does its tasks. One thread uses the
    pool, and any thread may call `wake`.
    """

    def __init__(
        self, opener: Callable[[StepAside], Doer[Task, Done]], width: int, most_slow: int = 0
    ) -> None:
        self._opener = opener
        self._width = width
        self._most_slow = most_slow
        self._kept = width + 1 if most_slow else width  # One is ready to take a slow task's place.
        self._busy: dict[_Worker, _Running[Tag, Task]] = {}
        self._idle = [self._start() for _ in range(self._kept)]
        self._woken, self._waker = multiprocessing.Pipe(duplex=False)
        self._wake_is_pending = threading.Lock()

    @property
    def slow(self) -> int:
        return sum(running.is_slow for running in self._busy.values())

    def has_room(self) -> bool:
        tasks = sum(running.tag is not None for running in self._busy.values())
        if tasks - min(self.slow, self._most_slow) >= self._width:
            return False
        return bool(self._idle) or tasks == len(self._busy)  # A warm-up will soon free its worker.

    def submit(self, tag: Tag, task: Task) -> None:
        self._give(self._idle.pop() if self._idle else self._start(), _Running(tag, task))

    def warm_up(self, tasks: Mapping[Hashable, Task]) -> None:
        """When nothing else is going on, has one worker do one of these that it has not done."""
        if len(self._busy) > self.slow:
            return
        if len(self._idle) < self._kept:
            self._idle.insert(0, self._start())
        for worker in reversed(self._idle):
            for key in (key for key in tasks if key not in worker.warmed):
                worker.warmed.add(key)
                self._idle.remove(worker)
                self._give(worker, _Running(None, tasks[key]))
                return

    def finished(self, timeout: float | None = None) -> list[tuple[Tag, Done | None]]:
        """Waits until something happens. A task that kills its worker again and again has None."""
        workers = {worker.pipe: worker for worker in self._busy}
        outcomes = []
        for pipe in wait([self._woken, *workers], timeout):
            if pipe is self._woken:
                self._woken.recv_bytes()
                self._wake_is_pending.release()
            else:
                outcomes += self._hear(workers[pipe])
        return outcomes

    def wake(self) -> None:
        """Makes `finished` return at once."""
        if self._wake_is_pending.acquire(blocking=False):
            self._waker.send_bytes(b"")

    def close(self) -> None:
        for worker in self._idle:
            worker.pipe.close()
        for worker in self._busy:
            _kill(worker)
        for worker in self._idle:
            worker.process.join()
        self._idle, self._busy = [], {}

    def _hear(self, worker: _Worker) -> list[tuple[Tag, Done | None]]:
        running = self._busy.pop(worker)
        try:
            message = worker.pipe.recv()
        except (EOFError, OSError):
            _kill(worker)
            if running.tag is None:
                return []
            if running.attempts == _ATTEMPTS:
                return [(running.tag, None)]
            self._give(self._start(), _Running(running.tag, running.task, running.attempts + 1))
            return []
        if isinstance(message, GraderError):
            _kill(worker)
            raise message
        if isinstance(message, _SteppedAside):
            running.is_slow = True
            self._busy[worker] = running
            return []
        self._idle.append(worker)
        if len(self._idle) > self._kept:
            surplus = self._idle.pop(0)
            surplus.pipe.close()  # It tidies up and ends. Starting another process reaps it.
        return [] if running.tag is None else [(running.tag, message)]

    def _give(self, worker: _Worker, running: _Running[Tag, Task]) -> None:
        self._busy[worker] = running
        with suppress(OSError):  # A dead worker shows itself when it is next read.
            worker.pipe.send(running.task)

    def _start(self) -> _Worker:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(self._opener, theirs), daemon=True)
        with _interrupts_held():
            process.start()
        theirs.close()
        return _Worker(ours, process)


def in_parallel(
    opener: Callable[[], Doer[Task, Done]], tasks: Iterable[tuple[Tag, Task]], workers: int
) -> Iterator[tuple[Tag, Done | None]]:
    """Yields each task's tag and outcome as it ends. Tasks are drawn only as workers fall free."""
    if workers <= 1:
        with opener() as do:
            yield from ((tag, do(task)) for tag, task in tasks)
        return
    pool: Pool[tuple[Tag], Task, Done] = Pool(functools.partial(_never_slow, opener), workers)
    waiting, running = iter(tasks), 0
    with closing(pool):
        while True:
            while pool.has_room() and (drawn := next(waiting, None)):
                pool.submit((drawn[0],), drawn[1])
                running += 1
            if not running:
                return
            for (tag,), outcome in pool.finished():
                running -= 1
                yield tag, outcome


def _never_slow(opener: Callable[[], Doer[Task, Done]], _: StepAside) -> Doer[Task, Done]:
    return opener()


def _kill(worker: _Worker) -> None:
    worker.pipe.close()
    worker.process.kill()  # Its template sees it go, and ends the student's processes.
    worker.process.join()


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


def _work(opener: Callable[[StepAside], Doer[Task, Done]], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(100_000)  # As in the command: imports make many objects and little garbage.
    with suppress(EOFError, ConnectionError):
        try:
            with opener(lambda: pipe.send(_SteppedAside())) as do:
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
