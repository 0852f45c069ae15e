"""The way in to what only our own kind of course can do: write, build and release problems."""

from grader.courses.native import scaffold
from grader.courses.native.adopt import Adoption, adopt
from grader.courses.native.build import build, stale
from grader.courses.native.course import NativeCourse
from grader.courses.native.outline.finding import is_notebook
from grader.courses.native.preview import Preview
from grader.courses.native.release import release
from grader.courses.native.validate import findings
from grader.courses.to_nbgrader import export_assignment

__all__ = [
    "Adoption",
    "NativeCourse",
    "Preview",
    "adopt",
    "build",
    "export_assignment",
    "findings",
    "is_notebook",
    "release",
    "scaffold",
    "stale",
]
