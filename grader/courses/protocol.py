"""What the workflows need from an assignment, whether it is ours or nbgrader's."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from grader.limits import Limits
from grader.results import Job, Part, Result
from grader.runtime.session.process import Launcher


class Assignment(Protocol):
    name: str
    title: str
    limits: Limits
    inbox: Path  # Where submissions are looked for when no path is named.

    @property
    def parts(self) -> Sequence[Part]: ...

    @property
    def markers(self) -> Sequence[str]:
        """Words that a notebook for this assignment is likely to hold."""

    @property
    def boilerplate(self) -> Sequence[str]:
        """The code that every student was given."""

    def sources(self) -> Mapping[Path, bytes]:
        """The course's files, by relative path, that another machine needs to grade with."""

    def grade(self, job: Job, launcher: Launcher) -> Result:
        """Judges one submission. It may raise MachineFault, and is then tried again."""
