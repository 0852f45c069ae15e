"""Decides how a course's student processes are confined."""

from collections.abc import Iterable
from pathlib import Path

from grader.courses import open_course
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.process import Launcher


def isolation_for(root: Path, sandbox: bool, hidden: Iterable[Path] = ()) -> SandboxOptions:
    folders = open_course(root).settings.libraries
    libraries = tuple(str((root / folder).resolve()) for folder in folders)
    return SandboxOptions(
        sandbox, tuple(str(path.resolve()) for path in (root, *hidden)), libraries
    )


def authoring_isolation(root: Path, sandbox: bool = True) -> SandboxOptions:
    """An author's code is trusted, so it runs unconfined where it cannot be confined."""
    return isolation_for(root, sandbox and not why_no_sandbox())


def authoring_launcher(root: Path, sandbox: bool = True) -> Launcher:
    return launcher(authoring_isolation(root, sandbox))
