"""Delivers a student's signals to their own subprocesses, where the kernel cannot confine signals.

There the filter refuses `kill`. The student's process writes its request to a named pipe instead
(`student.stand_ins.signals`), and the template sends the signal if the target is in their group.
"""

import contextlib
import os

from grader.runtime.student.stand_ins.signals import PIPE_NAME, REQUEST


class SignalRelay:
    def __init__(self, scratch: str) -> None:
        path = os.path.join(scratch, PIPE_NAME)
        os.mkfifo(path, 0o600)
        self._pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)

    def fileno(self) -> int:
        return self._pipe

    def deliver(self, group: int) -> None:
        with contextlib.suppress(OSError):
            request = os.read(self._pipe, REQUEST.size)
            if len(request) == REQUEST.size:
                target, signal = REQUEST.unpack(request)
                if target > 0 and os.getpgid(target) == group:
                    os.kill(target, signal)

    def close(self) -> None:
        os.close(self._pipe)
