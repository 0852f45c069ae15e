"""Starts a course or a problem from the files in `grader/starter/`. Each validates as it is."""

import re
import secrets
from pathlib import Path

from grader import files
from grader.courses.native.course import PROBLEM_ID, SETTINGS, NativeCourse
from grader.errors import WrongCall
from grader.judge.problem import read_files
from grader.runtime.sandbox.readable import ENGINE

FIRST_PROBLEM = "week1.1"

_STARTER = ENGINE / "starter"
_ANSWER = b"moving_average"
_IGNORED = b"# Student data\n/grades/\n/submissions/\n\n/release/\n.venv/\n__pycache__/\n"


def init(root: Path) -> None:
    starter = read_files(_STARTER / "course")
    wanted = {
        SETTINGS: starter["course.toml"].replace(b"SEED", secrets.token_hex(16).encode()),
        Path("problems/prelude.py"): starter["prelude.py"],
        Path(".github/workflows/validate.yml"): starter["workflow.yml"],
        Path("README.md"): starter["README.md"],
        Path(".gitignore"): _IGNORED,
    }
    if (root / "problems").exists():
        raise WrongCall(f"{root} already has a problems/ folder. Name another folder.")
    for path, content in wanted.items():
        if not (root / path).exists():
            files.write(root / path, content)
    new(NativeCourse(root), FIRST_PROBLEM)


def new(course: NativeCourse, problem_id: str) -> Path:
    folder = course.folder / problem_id
    if not PROBLEM_ID.fullmatch(problem_id):
        raise WrongCall(
            f"{problem_id!r} is not an ID. Use letters, digits and dots, as in week1.2."
        )
    if folder.exists():
        raise WrongCall(f"problems/{problem_id} exists already. Choose another ID.")
    # Answer names must differ within a notebook.
    suffix = re.sub(r"\W", "_", f"_{problem_id}").lower().encode() if course.ids else b""
    for name, content in read_files(_STARTER / "problem").items():
        files.write(folder / name, content.replace(_ANSWER, _ANSWER + suffix))
    return folder
