"""Process controls that Python's standard library lacks. The numbers are from Linux's headers."""

import ctypes
import os
import signal
from pathlib import Path

PRIVATE_MOUNT = "/dev/shm"  # Mounting here also gives multiprocessing a home for its locks.
MAX_FILES = 20_000

_SET_PDEATHSIG, _SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER = 2
_NEW_USER, _NEW_MOUNTS = 0x10000000, 0x20000
_MFD_CLOEXEC = 1
_NOSUID_NODEV = 2 | 4
_CAPABILITY_VERSION_3 = 0x20080522

libc = ctypes.CDLL(None, use_errno=True)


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


def drop_privileges() -> None:
    """With no new privileges, not even root gets its capabilities back by exec."""
    _prctl(_SET_NO_NEW_PRIVS, 1)
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    checked(libc.capset(header, (ctypes.c_uint32 * 6)()), "capset")


def mount_private_folder(megabytes: int) -> None:
    """Mounts a bounded folder that only this process sees, and that vanishes with it."""
    user, group = os.geteuid(), os.getegid()
    checked(libc.unshare(_NEW_USER | _NEW_MOUNTS), "unshare")
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        file = os.open(f"/proc/self/{name}", os.O_WRONLY)
        os.write(file, text.encode())
        os.close(file)
    options = f"size={megabytes}m,nr_inodes={MAX_FILES},mode=700".encode()
    flags = ctypes.c_ulong(_NOSUID_NODEV)
    checked(libc.mount(b"tmpfs", PRIVATE_MOUNT.encode(), b"tmpfs", flags, options), "mount")


def can_mount_private_folder(readable: list[str]) -> bool:
    """Containers and Ubuntu's AppArmor often forbid user namespaces, so try it in a child."""
    if any(Path(path).is_relative_to(PRIVATE_MOUNT) for path in readable):
        return False
    if (child := os.fork()) == 0:
        try:
            mount_private_folder(1)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def load_filter(program: bytes) -> None:
    described = _FilterProgram(len(program) // 8, program)
    _prctl(_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(described))
