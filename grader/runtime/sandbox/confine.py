"""Puts the layers of the sandbox together, in the order that the kernel needs."""

import os
import resource

from grader.limits import MB, Limits
from grader.runtime.sandbox import landlock, linux, syscalls

_OPEN_FILES = 1024


class Sandbox:
    """All that can be worked out before the fork."""

    def __init__(self, readable: list[str], newest_abi: int, namespaces: bool) -> None:
        self.abi = min(landlock.abi(), newest_abi)
        if not self.abi:
            raise OSError("this kernel has no Landlock, which needs Linux 5.13 or later")
        self.private_folder = namespaces and linux.can_mount_private_folder(readable)
        self._rules = [landlock.rule(path, landlock.READ, self.abi) for path in readable]
        self._rules.append(landlock.rule(os.devnull, landlock.WRITE, self.abi))
        self._filter = syscalls.program(self.abi, pid=0)

    def enter(self, limits: Limits, scratch: str | None, keep: list[int]) -> str:
        """Confines this process for good, closes all but `keep`, and returns its scratch folder."""
        if scratch is None:
            linux.mount_private_folder(limits.disk_mb)
            scratch = linux.PRIVATE_MOUNT
            # Counted within the new user namespace. Root is exempt, and meets the judge's watch.
            _limit(resource.RLIMIT_NPROC, limits.processes + 1)
        linux.die_with_parent()
        linux.adopt_orphans()
        _limit(resource.RLIMIT_DATA, limits.memory_mb * MB)
        _limit(resource.RLIMIT_FSIZE, limits.disk_mb * MB)
        _limit(resource.RLIMIT_CORE, 0)
        own = [
            landlock.rule(scratch, landlock.WRITE, self.abi),
            landlock.rule("/proc/self", landlock.READ, self.abi),
        ]
        scoped = self.abi >= landlock.SIGNAL_ABI
        program = self._filter if scoped else syscalls.program(self.abi, os.getpid())
        linux.drop_privileges()
        landlock.restrict(self._rules + own, self.abi)
        _close_all_but(keep)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        linux.load_filter(program)
        return scratch


def _limit(which: int, most: int) -> None:
    _, hard = resource.getrlimit(which)
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(which, (most, most))


def _close_all_but(keep: list[int]) -> None:
    edges = [2, *sorted(keep), os.sysconf("SC_OPEN_MAX")]
    for low, high in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        os.closerange(low + 1, high)
