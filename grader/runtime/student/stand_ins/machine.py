"""Makes every machine look alike to student code: its user, and its number of cores."""

import os
import sys
from typing import Any

_NAME = "student"
# A worker for each core of a large server would pass the limits on memory and processes.
_CORES = 4


def install() -> None:
    import grp  # Windows has neither, and imports this file.
    import pwd

    vars(os).update(cpu_count=lambda: _CORES, getlogin=lambda: _NAME, utime=_checked_utime)
    vars(pwd).update(getpwuid=_user_by_id, getpwnam=_user_by_name)
    vars(grp).update(getgrgid=lambda group: grp.struct_group((_NAME, "x", group, [])))
    if sys.version_info >= (3, 13):
        vars(os).update(process_cpu_count=os.cpu_count)
    if sys.version_info >= (3, 14):  # Its default way cannot run a notebook's functions in a pool.
        from multiprocessing import context

        vars(context._default_context)["_default_context"] = context.ForkContext()


def _user_by_id(user: int) -> Any:
    import pwd

    home = os.environ.get("HOME", "/")
    return pwd.struct_passwd((_NAME, "x", user, os.getgid(), _NAME, home, "/bin/sh"))


def _user_by_name(name: str) -> Any:
    if name != _NAME:
        raise KeyError(f"getpwnam(): name not found: {name!r}")
    return _user_by_id(os.getuid())


_utime = os.utime


def _checked_utime(path: Any, times: Any = None, **options: Any) -> None:
    """In the sandbox `utime` never fails, so `Path.touch` would think that its file exists."""
    os.stat(path, **{name: value for name, value in options.items() if name != "ns"})
    _utime(path, times, **options)
