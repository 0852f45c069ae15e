"""Holds a student's whole process tree to its limits during one cell or one check."""

import contextlib
import os
import time
from pathlib import Path
from typing import Any

from grader.limits import MB, Accident, Cause, Limits
from grader.runtime.session.process import Process

INTERVAL = 0.05  # A step that ends sooner is never inspected, and costs nothing to watch.
_FILE_COST = 16384  # Bytes charged for each file, so that empty ones are bounded too.


class Stopped(BaseException):
    """An accident ended a cell or a check. An author's `except Exception` lets this by."""

    def __init__(self, accident: Accident, progress: int = 0) -> None:
        super().__init__(accident.explanation)
        self.accident = accident
        self.progress = progress  # The statements or cases that had finished.
        self.had_children = False  # Whether processes in the background took part in it.


class Watch:
    def __init__(self, process: Process, limits: Limits) -> None:
        self._process = process
        self._limits = limits
        self._inspected = time.monotonic()
        self._judge_clock = time.thread_time()
        self._reading: float | None = None
        self._idle = 0.0
        self._children_seen = False
        self.cpu = 0.0

    def tick(self) -> None:
        if time.monotonic() - self._inspected >= INTERVAL:
            try:
                self._inspect()
            except Stopped as stopped:
                stopped.had_children = self._children_seen and not stopped.accident.timed_out
                raise

    def _past(self, cause: Cause) -> Stopped:
        return Stopped(Accident.past(cause, self._limits))

    def _inspect(self) -> None:
        # Serving callbacks is charged too, or an endless loop of them would outlast the limit.
        self.cpu += time.thread_time() - self._judge_clock
        import psutil

        tree: list[Any] = []
        reading, tasks, memory, busy = 0.0, 0, 0, False
        with contextlib.suppress(psutil.Error):
            leader = psutil.Process(self._process.pid)
            tree = [leader, *leader.children(recursive=True)]
        self._children_seen |= len(tree) > 1
        if len(tree) > self._limits.processes:
            raise self._past("processes")
        for member in tree:
            with contextlib.suppress(psutil.Error), member.oneshot():
                reading += sum(member.cpu_times()[:4])
                tasks += member.num_threads()
                memory += member.memory_info().rss
                busy |= member.status() == psutil.STATUS_RUNNING and psutil.LINUX
        if tasks > self._limits.processes:
            raise self._past("processes")
        if memory > self._limits.memory_mb * MB and _own_memory(tree) > self._limits.memory_mb * MB:
            raise self._past("memory")
        scratch = self._process.scratch
        if scratch and _disk_use(scratch, tree) > self._limits.disk_mb * MB:
            raise self._past("disk")
        self._count_time(reading, busy)

    def _count_time(self, reading: float, busy: bool) -> None:
        used = 0.0 if self._reading is None else max(0.0, reading - self._reading)
        now = time.monotonic()
        if not busy:  # A long gap means that the judge was starved or the machine slept.
            self._idle += max(0.0, min(now - self._inspected, 10 * INTERVAL) - used)
        self.cpu += used
        self._reading, self._inspected, self._judge_clock = reading, now, time.thread_time()
        if self.cpu > self._limits.cpu_seconds:
            raise self._past("cpu")
        if self._idle > self._limits.idle_seconds:
            raise self._past("waiting")


def _own_memory(tree: list[Any]) -> int:
    """Counts pages that forks share once. It is slower than adding up resident sizes."""
    import psutil

    total = 0
    for member in tree:
        with contextlib.suppress(psutil.Error):
            sizes = member.memory_full_info() if psutil.LINUX else member.memory_info()
            total += getattr(sizes, "pss", sizes.rss)
    return total


def _disk_use(scratch: Path, tree: list[Any]) -> float:
    sizes: dict[int, int] = {}
    unlisted: list[OSError] = []
    for folder, folders, files in os.walk(scratch, onerror=unlisted.append):
        for name in folders + files:
            with contextlib.suppress(OSError):
                found = os.lstat(os.path.join(folder, name))
                sizes[found.st_ino] = found.st_size + _FILE_COST
    if any(not isinstance(error, FileNotFoundError) for error in unlisted):
        return float("inf")  # A folder that cannot be listed could hold anything.
    for member in tree:  # A file that is deleted but open still takes room.
        with contextlib.suppress(OSError):
            for link in Path(f"/proc/{member.pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    if (found := link.stat()).st_nlink == 0:
                        sizes[found.st_ino] = found.st_size
    return sum(sizes.values())
