"""Sends signals to the student's own subprocesses through the template (`sandbox.signals`)."""

import errno
import os
import select
import struct
import time

PIPE_NAME = "signals"
REQUEST = struct.Struct("=ii")  # A process id and a signal.
pipe_path = ""

_kill = os.kill


def install() -> None:
    vars(os)["kill"] = _kill_or_ask


def _kill_or_ask(pid: int, signal: int, /) -> None:
    try:
        _kill(pid, signal)
    except OSError as error:
        if error.errno != errno.ENOSYS or pid <= 0 or os.getpgid(pid) != os.getpgid(0):
            raise
        pipe = os.open(pipe_path, os.O_RDWR)
        try:
            os.write(pipe, REQUEST.pack(pid, signal))
            os.write(pipe, REQUEST.pack(pid, 0))  # Once this is read, the first has been sent.
            while select.select([pipe], [], [], 0)[0]:
                time.sleep(0.001)
        finally:
            os.close(pipe)
