"""The way in to what only our own kind of course can do: write, build and release problems."""

from grader.courses.native import scaffold
from grader.courses.native.adopt import Adoption, adopt
from grader.courses.native.build import build, release, stale
from grader.courses.native.course import NativeCourse
from grader.courses.native.preview import look_over
from grader.courses.native.validate import complaints
from grader.courses.to_nbgrader import export_assignment

__all__ = [
    "Adoption",
    "NativeCourse",
    "adopt",
    "build",
    "complaints",
    "export_assignment",
    "look_over",
    "release",
    "scaffold",
    "stale",
]
