"""Stops an answer in the student's own kernel, as grading would, and leaves the kernel running."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from grader.limits import Accident, Limits
from grader.runtime.session.watch import Stopped

_INTERVAL = 0.05
_COST_OF_TRACING = 3  # Traced code is slower, so it gets this many times the limit.


class TimeLimit:
    """For one check. The student's own interrupt ends the check in the same way."""

    def __init__(self, limits: Limits, namespace: dict[str, Any]) -> None:
        self._limits = limits
        self._namespace = namespace
        self._began = time.monotonic(), time.process_time()
        self._accident: Accident | None = None
        self._ended = threading.Event()
        self.progress = 0
        self.was_interrupted = False

    def reached(self, progress: int) -> None:
        self.progress = progress

    @contextmanager
    def running(self) -> Iterator[None]:
        has_signals = (
            sys.platform != "emscripten" and threading.current_thread() is threading.main_thread()
        )
        tracer = sys.gettrace()
        try:
            with self._signalling() if has_signals else self._tracing():
                try:
                    yield
                finally:
                    self._ended.set()
        except KeyboardInterrupt:
            raise self._stopped() from None
        finally:
            sys.settrace(tracer)
        if self._accident:  # The answer caught the exception, and went on to return.
            raise self._stopped()

    @contextmanager
    def _signalling(self) -> Iterator[None]:
        watcher = threading.Thread(target=self._watch, daemon=True)
        usual = signal.signal(signal.SIGINT, self._on_signal)
        try:
            watcher.start()
            yield
        finally:
            self._ended.set()
            watcher.join()
            signal.signal(signal.SIGINT, usual)

    def _watch(self) -> None:
        while not self._ended.wait(_INTERVAL):
            if self._is_over(1):
                if sys.platform == "win32":
                    _thread.interrupt_main()
                else:  # Unlike `interrupt_main`, this also ends a sleep.
                    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if self._ended.is_set():
            return
        stopped = self._stopped()
        # A bare `except:` would swallow the exception, so the student's next line raises it again.
        sys.settrace(self._on_line)
        while frame:
            if frame.f_globals is self._namespace:
                frame.f_trace = self._on_line
            frame = frame.f_back
        raise stopped

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        """Pyodide has neither threads nor signals."""
        sys.settrace(self._on_line)
        yield

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals is not self._namespace or self._ended.is_set():
            return None
        if event == "line" and self._is_over(_COST_OF_TRACING):
            raise self._stopped()
        return self._on_line

    def _is_over(self, allowance: float) -> bool:
        wall = time.monotonic() - self._began[0]
        if self._accident is None and wall > self._limits.cpu_seconds * allowance:
            # Grading gives NumPy one thread, so several busy ones here count as one.
            cpu = min(wall, time.process_time() - self._began[1])
            if cpu > self._limits.cpu_seconds * allowance:
                self._accident = Accident.past("cpu", self._limits)
            elif wall - cpu > self._limits.idle_seconds:
                self._accident = Accident.past("waiting", self._limits)
        return self._accident is not None

    def _stopped(self) -> Stopped:
        if self._accident is None:
            self.was_interrupted = True
            self._accident = Accident("cpu", round(time.monotonic() - self._began[0], 1))
        return Stopped(self._accident, self.progress)
