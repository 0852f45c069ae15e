"""Holds a student's whole process tree to its limits, one step at a time: a cell, or a check."""

import contextlib
import os
import selectors
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.limits import MB, Accident, Cause, Limits
from grader.runtime.session.process import Process

INTERVAL = 0.05  # A notebook that ends sooner is never inspected, and costs nothing to watch.
_MOMENT = 0.002  # Time for a process that has just been woken to answer, or to sleep again.
_FILE_COST = 16384  # Bytes charged for each file, so that empty ones are bounded too.


class Stopped(BaseException):
    """An accident ended a cell or a check. An author's `except Exception` lets this by."""

    def __init__(self, accident: Accident, progress: int = 0) -> None:
        super().__init__(accident.explanation)
        self.accident = accident
        self.progress = progress  # The statements or cases before the one at fault.
        self.had_children = False  # Whether processes in the background took part in it.


class Watch:
    """Keeps two clocks, and load moves neither.

    One counts CPU time. The other counts the time in which the judge is waiting for the student
    and none of the student's threads wants a core.
    """

    def __init__(self, process: Process, limits: Limits) -> None:
        self._process = process
        self._limits = limits
        self._is_running = False
        self._cpu_reading = 0.0  # Of the whole tree, at the last inspection.
        self._uninspected = 0.0  # Seconds that earlier steps have taken since then.
        self._since = time.monotonic()  # The last inspection, or the start of this step if later.
        self._judge_reading = 0.0
        self._children_seen = False
        self._waited = 0.0
        self.cpu = 0.0  # Of the current step.

    @contextlib.contextmanager
    def step(self, limits: Limits) -> Iterator[None]:
        self._limits, self.cpu, self._waited, self._children_seen = limits, 0.0, 0.0, False
        self._since, self._judge_reading = time.monotonic(), time.thread_time()
        self._is_running = True
        try:
            yield
            self.tick(None)  # A starved judge may have missed the moment when a limit was passed.
        finally:
            self._is_running = False
            self._uninspected += time.monotonic() - self._since

    def tick(self, awaited: int | None) -> None:
        """`awaited` is the event on the socket that the judge is about to wait for."""
        if self._is_running and self._uninspected + time.monotonic() - self._since >= INTERVAL:
            try:
                self._inspect(awaited)
            except Stopped as stopped:
                stopped.had_children = self._children_seen and not stopped.accident.timed_out
                raise

    def _inspect(self, awaited: int | None) -> None:
        # Serving callbacks is charged too, or an endless loop of them would outlast the limit.
        self.cpu += time.thread_time() - self._judge_reading
        import psutil

        tree = _tree_of(self._process)
        cpu_reading, threads, memory = 0.0, 0, 0
        self._children_seen |= len(tree) > 1
        if len(tree) > self._limits.processes:
            raise self._past("processes")
        for member in tree:
            with contextlib.suppress(psutil.Error), member.oneshot():
                cpu_reading += sum(member.cpu_times()[:4])  # With its children that have ended.
                threads += member.num_threads()
                memory += member.memory_info().rss
        if threads > self._limits.processes:
            raise self._past("processes")
        places, most_memory = self._process.written_places(), self._limits.memory_mb * MB
        with self._process.as_its_user():
            if memory > most_memory and _own_memory(tree) > most_memory:
                raise self._past("memory")
            if places and _disk_use(places, tree) > self._limits.disk_mb * MB:
                raise self._past("disk")
        self._count_time(cpu_reading, awaited is not None and self._is_idle(tree, awaited))

    def _is_idle(self, tree: list[Any], awaited: int) -> bool:
        """A student who has sent a message that the judge has not read is waiting for us."""
        with selectors.DefaultSelector() as link:
            link.register(self._process.link, awaited)
            return not link.select(_MOMENT) and not _wants_a_core(tree) and not link.select(0)

    def _count_time(self, cpu_reading: float, is_idle: bool) -> None:
        now = time.monotonic()
        elapsed, used = now - self._since, max(0.0, cpu_reading - self._cpu_reading)
        if self._uninspected:  # Part of it was used before this step began.
            used = min(used, elapsed)
        if is_idle:  # A long gap means that the judge was starved or the machine slept.
            self._waited += max(0.0, min(elapsed, 10 * INTERVAL) - used)
        self.cpu += used
        self._cpu_reading, self._judge_reading = cpu_reading, time.thread_time()
        self._since, self._uninspected = now, 0.0
        if self.cpu > self._limits.cpu_seconds:
            raise self._past("cpu")
        if self._waited > self._limits.idle_seconds:
            raise self._past("waiting")

    def _past(self, cause: Cause) -> Stopped:
        return Stopped(Accident.past(cause, self._limits))


def _tree_of(process: Process) -> list[Any]:
    import psutil

    tree = []
    if process.keeps_its_group:  # Asking for each process's group is far quicker than its parent.
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == process.pid:
                    tree.append(psutil.Process(pid))
            except (OSError, psutil.Error):
                pass
    else:
        with contextlib.suppress(psutil.Error):
            leader = psutil.Process(process.pid)
            tree = [leader, *leader.children(recursive=True)]
    return tree


def _wants_a_core(tree: list[Any]) -> bool:
    """Only Linux tells this. Elsewhere, all time that is not CPU time counts as waiting."""
    for member in tree:
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{member.pid}/task").iterdir():
                state = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
                if state == b"R":
                    return True
    return False


def _own_memory(tree: list[Any]) -> int:
    """Counts pages that forks share once. It is slower than adding up resident sizes."""
    import psutil

    total = 0
    for member in tree:
        with contextlib.suppress(psutil.Error):
            try:
                total += member.memory_full_info().pss
            except (psutil.AccessDenied, AttributeError):
                total += member.memory_info().rss
    return total


def _disk_use(places: list[Path], tree: list[Any]) -> float:
    paths = list(map(str, places))
    unlisted: list[OSError] = []
    for place in (place for place in places if place.is_dir() and not place.is_symlink()):
        for folder, folders, files in os.walk(place, onerror=unlisted.append):
            paths += [os.path.join(folder, name) for name in folders + files]
    if any(not isinstance(error, FileNotFoundError) for error in unlisted):
        return float("inf")  # A folder that cannot be listed could hold anything.
    sizes: dict[int, int] = {}
    for path in paths:
        with contextlib.suppress(OSError):
            found = os.lstat(path)
            sizes[found.st_ino] = found.st_size + _FILE_COST
    for member in tree:  # A file that is deleted but open still takes room.
        with contextlib.suppress(OSError):
            for link in Path(f"/proc/{member.pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    if (found := link.stat()).st_nlink == 0:
                        sizes[found.st_ino] = found.st_size
    return sum(sizes.values())
