"""Decides how a course's student processes are confined."""

from collections.abc import Iterable
from pathlib import Path

from grader.courses.native.course import settings_of
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.process import Launcher


def isolation_for(root: Path, sandbox: bool, hidden: Iterable[Path] = ()) -> SandboxOptions:
    libraries = tuple(str((root / folder).resolve()) for folder in settings_of(root).libraries)
    return SandboxOptions(
        sandbox, tuple(str(path.resolve()) for path in (root, *hidden)), libraries
    )


def authoring_launcher(root: Path, sandbox: bool = True) -> Launcher:
    """An author's code is trusted, so it runs unconfined where it cannot be confined."""
    return launcher(isolation_for(root, sandbox and not why_no_sandbox()))
