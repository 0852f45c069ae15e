"""Chooses how student processes start."""

import sys
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from grader.runtime.sandbox.readable import library_folders, policy_for
from grader.runtime.session.forked import CannotConfine, ForkingLauncher
from grader.runtime.session.process import Launcher, sweep_abandoned_folders
from grader.runtime.student.startup import Confinement


class SandboxOptions(Struct, frozen=True):
    sandbox: bool = True
    hidden: tuple[str, ...] = ()  # Unreadable even where they lie among the libraries.
    libraries: tuple[str, ...] = ()  # More folders that student code may read and import from.
    unprivileged: bool = False  # For root with no sandbox: each process is a user of its own.


def launcher(options: SandboxOptions) -> Launcher:
    """The caller closes it. One thread uses it at a time."""
    sweep_abandoned_folders()
    if options.sandbox:
        return confining_launcher(options)
    folders = [*library_folders(), *options.libraries]
    if sys.platform == "linux" and not options.unprivileged:
        return ForkingLauncher(None, folders)
    # Windows has no fork, and the system libraries of macOS may crash after one.
    from grader.runtime.session.spawned import SpawningLauncher

    return SpawningLauncher(folders, options.unprivileged)


def confining_launcher(options: SandboxOptions) -> ForkingLauncher:
    if sys.platform != "linux":
        raise CannotConfine("the sandbox needs Linux")
    folders = [*library_folders(), *options.libraries]
    return ForkingLauncher(Confinement(policy_for(folders, map(Path, options.hidden))), folders)


def why_no_sandbox(options: SandboxOptions | None = None) -> str:
    """Why this machine cannot confine, or "" if it can.

    Where there is Landlock it starts no process. Each template still proves its way before use.
    """
    try:
        if not _has_landlock_and_seccomp():
            with closing(confining_launcher(options or SandboxOptions())) as starter:
                starter.template(()).way()
    except CannotConfine as error:
        return error.reason
    return ""


def _has_landlock_and_seccomp() -> bool:
    if sys.platform != "linux":
        return False
    from grader.runtime.sandbox import landlock

    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return False
    return landlock.version() > 0
