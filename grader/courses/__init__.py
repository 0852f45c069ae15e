"""The kinds of course, behind one interface. Nothing outside this package imports a kind."""

import pkgutil
from pathlib import Path

from grader.courses.protocol import Course
from grader.errors import WrongCall

# Each is imported only if those above it do not recognise the folder.
_KINDS = (
    "grader.courses.native.course:NativeCourse",
    "grader.courses.nbgrader.course:NbgraderCourse",
    "grader.courses.otter.course:OtterCourse",
)


def open_course(folder: Path) -> Course:
    """The nearest course at or above the folder. This reads its settings, and nothing else."""
    for root in (folder, *folder.parents):
        for name in _KINDS:
            kind: type[Course] = pkgutil.resolve_name(name)
            if kind.is_declared_in(root) or (root == folder and kind.is_laid_out_in(root)):
                return kind(root)
    raise WrongCall(
        f"{folder} is not in a course: it has no problems/course.toml, no nbgrader_config.py and "
        "no Otter master. Change to a course's folder, or make one with `grader init FOLDER`."
    )
