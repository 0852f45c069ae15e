"""Restricts files, signals and tracing with Landlock (Linux 5.13 and later).

It makes the three system calls itself: the Python bindings lack the scope that confines signals.
"""

import ctypes
import os
import stat
import struct

from grader.runtime.sandbox.linux import checked, libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_PATH_BENEATH = 1
_SCOPE_SOCKETS_AND_SIGNALS = 1 | 2
READ = _EXECUTE | _READ_FILE | _READ_DIR
WRITE = ~_MAKE_DEVICES

TRUNCATE_ABI = 3
SIGNAL_ABI = 6


def _call(number: int, *arguments: int | bytes) -> int:
    wide = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    return int(libc.syscall(ctypes.c_long(number), *wide))


def abi() -> int:
    """The version of Landlock in this kernel, or 0."""
    return max(0, _call(_CREATE_RULESET, 0, 0, 1))


def _handled(version: int) -> int:
    return (1 << {1: 13, 2: 14}.get(version, 15)) - 1


def rule(path: str, rights: int, version: int) -> bytes:
    """Allows `rights` beneath `path`. It holds a descriptor, which the caller closes."""
    descriptor = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _FILE_RIGHTS
    return struct.pack("=Qi", rights & _handled(version), descriptor)


def restrict(rules: list[bytes], version: int) -> None:
    scope = _SCOPE_SOCKETS_AND_SIGNALS if version >= SIGNAL_ABI else 0
    attributes = struct.pack("=QQQ", _handled(version), 0, scope)
    ruleset = checked(_call(_CREATE_RULESET, attributes, len(attributes), 0), "Landlock")
    for allowed in rules:
        checked(_call(_ADD_RULE, ruleset, _PATH_BENEATH, allowed, 0), "Landlock rule")
    checked(_call(_RESTRICT_SELF, ruleset, 0), "Landlock")
