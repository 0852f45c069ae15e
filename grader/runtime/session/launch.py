"""Chooses how student processes start."""

import sys
from pathlib import Path

from msgspec import Struct

from grader.runtime.sandbox.readable import library_folders, readable_paths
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
    folders = [*library_folders(), *options.libraries]
    if not options.sandbox:
        from grader.runtime.session.spawned import SpawningLauncher

        return SpawningLauncher(folders, options.unprivileged)
    if sys.platform != "linux":
        raise CannotConfine("the sandbox needs Linux")
    readable = readable_paths(folders, map(Path, options.hidden))
    return ForkingLauncher(Confinement(readable), folders)


def why_no_sandbox() -> str:
    """Why this machine cannot confine, or "" if it can. It starts no process."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    from grader.runtime.sandbox import landlock

    if not landlock.abi():
        return "this kernel has no Landlock"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "libseccomp is not installed"
    return ""
