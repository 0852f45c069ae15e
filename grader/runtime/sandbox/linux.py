"""Process controls that Python's standard library lacks. The numbers are from Linux's headers."""

import contextlib
import ctypes
import os
import resource
import signal
from collections.abc import Iterable
from itertools import pairwise

_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP = 1, 4, 22
_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 36, 38
_SECCOMP_MODE_FILTER = 2
_BYTES_PER_INSTRUCTION = 8
_MFD_CLOEXEC = 1
_CAPABILITY_VERSION_3 = 0x20080522

libc = ctypes.CDLL(None, use_errno=True)
_CapabilityHeader = ctypes.c_uint32 * 2
_Capabilities = ctypes.c_uint32 * 6


def checked(result: int, what: str) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{what}: {os.strerror(code)}")
    return result


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = [ctypes.c_ulong(number) for number in (first, second, 0, 0)]
    checked(libc.prctl(option, *arguments), "prctl")


def memory_file() -> int:
    """conda's builds of Python have no `os.memfd_create`."""
    return checked(libc.memfd_create(b"grader", _MFD_CLOEXEC), "memfd_create")


def die_with_parent() -> None:
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)


def adopt_orphans() -> None:
    """Keeps every descendant below this process, where it can be counted and reaped."""
    _prctl(_SET_CHILD_SUBREAPER, 1)


def be_first_to_go_when_memory_runs_out() -> None:
    """In a small container the kernel should end a student's process, and spare the judge."""
    with contextlib.suppress(OSError):
        write_to_proc("oom_score_adj", b"1000")


def write_to_proc(name: str, content: bytes) -> None:
    file = os.open(f"/proc/self/{name}", os.O_WRONLY)
    try:
        os.write(file, content)
    finally:
        os.close(file)


def own_proc_entries() -> None:
    """After a change of user, this process's files in /proc would still belong to root."""
    _prctl(_SET_DUMPABLE, 1)


def drop_privileges() -> None:
    """With no new privileges, not even root gets its capabilities back by exec."""
    _prctl(_SET_NO_NEW_PRIVS, 1)
    checked(libc.capset(_CapabilityHeader(_CAPABILITY_VERSION_3, 0), _Capabilities()), "capset")


def limit(which: int, most: int) -> None:
    _, hard = resource.getrlimit(which)
    if hard != resource.RLIM_INFINITY:
        most = min(most, hard)
    resource.setrlimit(which, (most, most))


def close_all_but(keep: Iterable[int]) -> None:
    """Standard input, output and error stay open too."""
    for low, high in pairwise([2, *sorted(keep), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(low + 1, high)


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def load_filter(program: bytes) -> None:
    described = _FilterProgram(len(program) // _BYTES_PER_INSTRUCTION, program)
    _prctl(_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(described))
