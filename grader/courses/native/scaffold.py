"""Starts a course or a problem from the files in `grader/starter/`. Each validates as it is."""

import re
import secrets
from pathlib import Path

from grader import files
from grader.courses.native.course import PROBLEM_ID, SETTINGS, NativeCourse
from grader.courses.native.outline.reading import read_authored
from grader.errors import WrongCall
from grader.judge.problem import read_files
from grader.notebook.write import NewCell, notebook_bytes
from grader.runtime.sandbox.readable import ENGINE

FIRST_WEEK = "week1"

_STARTER = ENGINE / "starter"
_ANSWER = b"moving_average"
_IGNORED = b"# Student data\n/grades/\n/submissions/\n\n/release/\n.venv/\n__pycache__/\n"


def init(root: Path, as_notebook: bool = False) -> Path:
    """Returns the first problem's folder or notebook."""
    starter = read_files(_STARTER / "course")
    wanted = {
        SETTINGS: starter["course.toml"].replace(b"SEED", secrets.token_hex(16).encode()),
        Path("problems/prelude.py"): b"" if as_notebook else starter["prelude.py"],
        Path(".github/workflows/validate.yml"): starter["workflow.yml"],
        Path("README.md"): starter["README.md"],
        Path(".gitignore"): _IGNORED,
    }
    if (root / "problems").exists():
        raise WrongCall(f"{root} already has a problems/ folder. Name another folder.")
    for path, content in wanted.items():
        if not (root / path).exists():
            files.write(root / path, content)
    course = NativeCourse(root)
    return new_notebook(course, FIRST_WEEK) if as_notebook else new(course, f"{FIRST_WEEK}.1")


def new_notebook(course: NativeCourse, name: str) -> Path:
    path = course.folder / f"{name}.ipynb"
    _require_free(name, taken=name in course.notebooks or f"{name}.1" in course.folder_ids)
    cells = read_authored(_STARTER / "notebook.md")
    named = (NewCell(f"cell-{c.number}", c.kind, c.source.replace("NAME", name)) for c in cells)
    files.write(path, notebook_bytes(list(named)))
    return path


def _require_free(id_: str, taken: bool) -> None:
    if not PROBLEM_ID.fullmatch(id_) or id_ == "data":
        raise WrongCall(f"{id_!r} is not an ID. Use letters, digits and dots, as in week1.2.")
    if taken:
        raise WrongCall(f"problems/{id_} exists already. Choose another ID.")


def new(course: NativeCourse, problem_id: str) -> Path:
    folder = course.folder / problem_id
    _require_free(problem_id, taken=folder.exists() or course.notebook_of(problem_id) is not None)
    # Answer names must differ within a notebook.
    suffix = re.sub(r"\W", "_", f"_{problem_id}").lower().encode() if course.assignments() else b""
    for name, content in read_files(_STARTER / "problem").items():
        files.write(folder / name, content.replace(_ANSWER, _ANSWER + suffix))
    return folder
