"""Moves the template's memory into huge pages, which the kernel forks and frees far more quickly.

Linux does this from version 6.1. Where it refuses, nothing changes but the speed.
"""

import ctypes
from pathlib import Path

from grader.runtime.sandbox.linux import libc

_SIZE = 2**21
_MADV_COLLAPSE = 25


def collapse() -> None:
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, mode, _, _, _, *name = line.split()
        if mode == b"rw-p" and name in ([], [b"[heap]"]):
            low, high = (int(address, 16) for address in span.split(b"-"))
            first = low + -low % _SIZE
            # One call would end at the first part that is not in use.
            for address in range(first, high - _SIZE + 1, _SIZE):
                libc.madvise(ctypes.c_void_p(address), ctypes.c_size_t(_SIZE), _MADV_COLLAPSE)
