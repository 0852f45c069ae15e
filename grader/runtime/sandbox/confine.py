"""Puts the back ends of one way together, in the order that the kernel needs."""

import os
import resource
from typing import NamedTuple

from grader.limits import MB, Limits
from grader.runtime.sandbox import linux, namespaces
from grader.runtime.sandbox.landlock import Landlock
from grader.runtime.sandbox.readable import TEMPORARY_FOLDERS, Policy
from grader.runtime.sandbox.user import OwnUser
from grader.runtime.sandbox.way import Way

_OPEN_FILES = 1024


class Inside(NamedTuple):
    scratch: str
    detours: dict[str, str]  # Folders that student code must reach by another path.


class Sandbox:
    """All that can be worked out before the fork. With namespaces, the caller enters them too."""

    def __init__(self, way: Way, policy: Policy) -> None:
        self.way = way
        self._filter = None
        if way.is_confined:
            from grader.runtime.sandbox.syscalls import Filter  # It needs libseccomp.

            self._filter = Filter(way)
        self._namespaces = namespaces.Namespaces(way, policy) if way.namespaces else None
        self._landlock = Landlock(way, policy) if way.landlock else None
        self._user = OwnUser(policy) if way.own_user else None
        temporary = tuple(f"{folder}/" for folder in TEMPORARY_FOLDERS)
        self._temporary_libraries = [path for path in policy.readable if path.startswith(temporary)]

    def enter(
        self, limits: Limits, scratch: str | None, user: int | None, keep: list[int]
    ) -> Inside:
        """Confines this process for good, and closes every descriptor but `keep`."""
        if self._namespaces:
            self._namespaces.enter(limits)
            scratch = namespaces.SCRATCH
        assert scratch is not None
        if self._user:
            assert user is not None
            self._user.enter(limits, user)
            keep = [*keep, *self._user.descriptors.values()]
        linux.die_with_parent()  # A change of user would cancel this, so it comes afterwards.
        linux.adopt_orphans()
        linux.limit(resource.RLIMIT_DATA, limits.memory_mb * MB)
        linux.limit(resource.RLIMIT_FSIZE, limits.disk_mb * MB)
        linux.limit(resource.RLIMIT_CORE, 0)
        if self._filter:
            linux.drop_privileges()
        if self._landlock:
            self._landlock.enter(scratch)
        linux.close_all_but(keep)
        linux.limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        if self._filter:
            linux.load_filter(self._filter.program(os.getpid()))
        return Inside(scratch, self._detours(scratch))

    def _detours(self, scratch: str) -> dict[str, str]:
        if "folders" not in self.way.missing_features:
            return {}
        detours = {folder: f"{scratch}/{name}" for folder, name in TEMPORARY_FOLDERS.items()}
        behind_closed_folders = self._user.detours() if self._user else {}
        for path in (scratch, *self._temporary_libraries):
            if not f"{path}/".startswith(tuple(f"{other}/" for other in behind_closed_folders)):
                detours[path] = path  # It is in the machine's /tmp, and stays there.
        if behind_closed_folders:  # It would name libraries by paths that cannot be followed.
            detours["/proc/self/maps"] = os.devnull
        return detours | behind_closed_folders
