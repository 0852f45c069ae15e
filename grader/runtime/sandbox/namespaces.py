"""Shows student code a file system that holds only what it may read, and its scratch folder.

The template builds this view once, out of read-only mounts. Each child adds a scratch folder in
memory, which vanishes with it, and makes the view its root.
"""

import ctypes
import os
import re
import resource
import signal
from pathlib import Path

from grader.limits import Limits
from grader.runtime.sandbox import linux
from grader.runtime.sandbox.readable import TEMPORARY_FOLDERS, Policy
from grader.runtime.sandbox.way import Way

SCRATCH = "/student"
# The view covers this folder, for the template alone, which has no use for terminals. It must not
# be in a temporary folder: removing that one would descend into the mounted libraries.
_VIEW = "/dev/pts"
# Where the view keeps libraries from the machine's /tmp, as each student has a /tmp of their own.
_DISPLACED = "/.machine"
_MAX_FILES = 20_000

_NEW_MOUNTS, _NEW_USER, _NEW_PIDS, _NEW_NETWORK = 0x20000, 0x10000000, 0x20000000, 0x40000000
_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC = 1, 2, 4, 8
_REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 32, 0x1000, 0x4000, 0x40000
_STANDARD_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}


class Namespaces:
    def __init__(self, way: Way, policy: Policy) -> None:
        self._has_own_processes = way.has_own_processes
        # Before Linux 5.14 the limit would count all of the user's processes on the machine.
        release = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
        self._can_limit_processes = release >= (5, 14)
        _unshare(_NEW_MOUNTS)
        _mount("", "/", _RECURSIVE | _PRIVATE)
        _mount("tmpfs", _VIEW, _NO_SUID, kind="tmpfs")
        _build_view(policy)
        self._displaced = [
            (f"{SCRATCH}/{name}/{entry.name}", f"{_DISPLACED}{folder}/{entry.name}")
            for folder, name in TEMPORARY_FOLDERS.items()
            for entry in Path(_VIEW + _DISPLACED + folder).glob("*")
        ]
        if not self._has_own_processes:  # Landlock lets each child read its own entries alone.
            _mount("/proc", f"{_VIEW}/proc", _BIND | _RECURSIVE)

    def enter(self, limits: Limits) -> None:
        if self._has_own_processes:
            _unshare(_NEW_MOUNTS | _NEW_PIDS | _NEW_NETWORK)
            _continue_in_a_child()
            flags = _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_EXEC
            _mount("proc", f"{_VIEW}/proc", flags, kind="proc")
        else:
            _unshare(_NEW_MOUNTS)
        options = f"size={limits.disk_mb}m,nr_inodes={_MAX_FILES},mode=700"
        _mount("tmpfs", _VIEW + SCRATCH, _NO_SUID | _NO_DEVICES, kind="tmpfs", options=options)
        os.chroot(_VIEW)
        os.chdir("/")
        for name in TEMPORARY_FOLDERS.values():
            os.mkdir(f"{SCRATCH}/{name}")
        for link, target in self._displaced:
            os.symlink(target, link)
        if self._can_limit_processes:  # Root is exempt, and meets the judge's watch.
            linux.limit(resource.RLIMIT_NPROC, limits.processes + 1)


def _build_view(policy: Policy) -> None:
    for folder in (SCRATCH, "/proc"):
        os.mkdir(_VIEW + folder)
    for path in (*policy.readable, os.devnull):
        if not path.startswith("/proc/"):
            place = _place_for(path)
            if os.path.isdir(path):
                place.mkdir(exist_ok=True)
            else:
                place.touch()
            _mount(path, str(place), _BIND | _RECURSIVE)
    _make_read_only(_mounts_in_view())
    for link, target in (policy.links | _STANDARD_LINKS).items():
        if link not in TEMPORARY_FOLDERS and not link.startswith("/proc/"):
            _place_for(link).symlink_to(target)
    for folder, name in TEMPORARY_FOLDERS.items():
        place = Path(_VIEW + folder)
        place.parent.mkdir(exist_ok=True)
        place.symlink_to(f"{SCRATCH}/{name}")
    _make_read_only([_VIEW])


def _place_for(path: str) -> Path:
    is_displaced = path.startswith(tuple(f"{folder}/" for folder in TEMPORARY_FOLDERS))
    place = Path(_VIEW + _DISPLACED + path if is_displaced else _VIEW + path)
    place.parent.mkdir(parents=True, exist_ok=True)
    return place


def _mounts_in_view() -> list[str]:
    """A library folder may bring mounts of its own. The kernel writes a space in one as \\040."""
    lines = Path("/proc/self/mountinfo").read_bytes().splitlines()
    escaped = (line.split(b" ")[4] for line in lines)
    points = (re.sub(rb"\\([0-7]{3})", lambda m: bytes([int(m[1], 8)]), text) for text in escaped)
    return [point for point in map(os.fsdecode, points) if point.startswith(f"{_VIEW}/")]


def _make_read_only(mount_points: list[str]) -> None:
    for point in mount_points:
        # The kernel refuses a remount that would clear one of these flags.
        locked = os.statvfs(point).f_flag & (_NO_SUID | _NO_DEVICES | _NO_EXEC)
        _mount("", point, _REMOUNT | _BIND | _READ_ONLY | locked)


def _unshare(namespaces: int) -> None:
    """Enters these namespaces, in a new user namespace where the user keeps their own id."""
    user, group = os.geteuid(), os.getegid()
    linux.checked(linux.libc.unshare(_NEW_USER | namespaces), "unshare")
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        linux.write_to_proc(name, text.encode())


def _continue_in_a_child() -> None:
    """Only children enter a new process namespace. The parent waits, and ends as the child did."""
    linux.die_with_parent()
    if (child := os.fork()) == 0:
        return
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    linux.close_all_but([])
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os._exit(code if code >= 0 else 128 - code)  # As a shell reports a signal.


def _mount(source: str, target: str, flags: int, kind: str = "", options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    result = linux.libc.mount(*paths, kind.encode(), ctypes.c_ulong(flags), options.encode())
    linux.checked(result, "mount")
