"""Restricts files, signals and tracing with Landlock (Linux 5.13 and later).

It makes the three system calls itself: the Python bindings lack the scope that confines signals.
"""

import ctypes
import os
import stat
import struct

from grader.runtime.sandbox.linux import checked, libc
from grader.runtime.sandbox.readable import Policy
from grader.runtime.sandbox.way import FIRST_WITH_SCOPES, Way

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_ASK_VERSION = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_PATH_BENEATH = 1
_SCOPE_SOCKETS_AND_SIGNALS = 1 | 2
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_WRITE = ~_MAKE_DEVICES


def version() -> int:
    """The newest version of Landlock whose features this kernel has, or 0.

    Some distributions report a version without all of its features, so each one is tried.
    """
    for candidate in range(_call(_CREATE_RULESET, 0, 0, _ASK_VERSION), 0, -1):
        if (ruleset := _create_ruleset(candidate)) >= 0:
            os.close(ruleset)
            return candidate
    return 0


class Landlock:
    def __init__(self, way: Way, policy: Policy) -> None:
        self._version = way.landlock
        self._own_proc = "/proc" if way.has_own_processes else "/proc/self"
        self._rules = [self._rule(path, _READ) for path in policy.readable]
        self._rules.append(self._rule(os.devnull, _WRITE))

    def enter(self, scratch: str) -> None:
        own = [self._rule(scratch, _WRITE), self._rule(self._own_proc, _READ)]
        ruleset = checked(_create_ruleset(self._version), "Landlock")
        for rule in self._rules + own:
            checked(_call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0), "Landlock rule")
        checked(_call(_RESTRICT_SELF, ruleset, 0), "Landlock")

    def _rule(self, path: str, rights: int) -> bytes:
        """Allows `rights` beneath `path`. It holds a descriptor, which the child later closes."""
        descriptor = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FILE_RIGHTS
        return struct.pack("=Qi", rights & _known_rights(self._version), descriptor)


def _known_rights(version: int) -> int:
    count = {1: 13, 2: 14}.get(version, 15)
    return (1 << count) - 1


def _create_ruleset(version: int) -> int:
    attributes = struct.pack("=Q", _known_rights(version))
    if version >= FIRST_WITH_SCOPES:
        attributes += struct.pack("=QQ", 0, _SCOPE_SOCKETS_AND_SIGNALS)
    return _call(_CREATE_RULESET, attributes, len(attributes), 0)


def _call(number: int, *arguments: int | bytes) -> int:
    wide = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    return int(libc.syscall(ctypes.c_long(number), *wide))
