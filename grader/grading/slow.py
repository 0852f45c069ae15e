"""Notices that a student's code is slow, so that the site can get on with other submissions.

The slow code is not stopped. It runs on at a low priority, under the course's own limits, so
this never decides a grade.
"""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Self

from grader.limits import Limits
from grader.runtime.pool import StepAside
from grader.runtime.session.process import Launcher, Process

_INTERVAL = 0.1
_SLEEP_FACTOR = 2  # Sleep is only sampled, so it gets more room than CPU time.
# Code that is merely slow must get its turn on a busy machine, so its priority falls by steps.
_LOW, _LOWEST = 10, 19
_TIMES_PATIENCE_TO_LOWEST = 10
_LEAST_PATIENCE, _MOST_PATIENCE = 0.5, 10.0  # Seconds.
_TIMES_THE_USUAL = 4


class UsualTimes:
    """What counts as slow depends on how long the rest of the class takes."""

    def __init__(self) -> None:
        self._seconds: dict[str, deque[float]] = defaultdict(lambda: deque([0.0], maxlen=51))

    def add(self, assignment: str, seconds: float) -> None:
        self._seconds[assignment].append(seconds)

    def patience(self, assignment: str) -> float:
        seconds = sorted(self._seconds[assignment])
        usual = seconds[(len(seconds) - 1) // 4]  # Even if most of the class is stuck in a loop.
        return min(max(_LEAST_PATIENCE, _TIMES_THE_USUAL * usual), _MOST_PATIENCE)


class PatientLauncher:
    """Calls `step_aside` once its processes have used `patience` seconds between them."""

    def __init__(self, inner: Launcher, patience: float, step_aside: StepAside) -> None:
        self._inner = inner
        self._patience = patience
        self._step_aside = step_aside
        self._pid: int | None = None
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()

    def start(self, limits: Limits, libraries: Collection[str]) -> Process:
        process = self._inner.start(limits, libraries)
        self._pid = process.pid
        return process

    def close(self) -> None:
        """The inner launcher is its owner's to close."""

    def _watch(self) -> None:
        import psutil

        seconds_by_pid: dict[int, float] = {}
        is_slow, slept = False, 0.0
        while not self._done.wait(_INTERVAL):
            if self._pid is None:
                continue
            with suppress(psutil.Error, OSError):
                leader = psutil.Process(self._pid)
                processes = [leader, *leader.children(recursive=True)]
                seconds_by_pid |= {each.pid: sum(each.cpu_times()[:2]) for each in processes}
                used = sum(seconds_by_pid.values())
                if is_slow:
                    is_stuck = used > _TIMES_PATIENCE_TO_LOWEST * self._patience
                    _set_niceness([each.pid for each in processes], _LOWEST if is_stuck else _LOW)
                    continue
                # Waiting for a core, or for a judge that waits for one, is not sleep.
                if all(p.status() != psutil.STATUS_RUNNING for p in [*processes, psutil.Process()]):
                    slept += _INTERVAL
                if max(used, slept / _SLEEP_FACTOR) > self._patience:
                    is_slow = True
                    self._step_aside()


def _set_niceness(pids: Iterable[int], niceness: int) -> None:
    if hasattr(os, "setpriority"):
        for pid in pids:
            os.setpriority(os.PRIO_PROCESS, pid, niceness)
            # Linux may share the cores out by session, and a student's process leads its own.
            if os.getsid(pid) == pid:
                with suppress(OSError), open(f"/proc/{pid}/autogroup", "w") as group:
                    group.write(str(niceness))
