"""Packs an assignment as a Gradescope autograder, and grades one submission inside it."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Literal

import msgspec

from grader import files
from grader.courses.native.course import settings_of
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades, check_rules
from grader.grading.grade import Order, recipe_for, working
from grader.grading.provenance import provenance
from grader.grading.records import open_assignment, rules_of
from grader.grading.worker import Recipe
from grader.judge.problem import read_files
from grader.limits import MB
from grader.lms.collect import collect_one
from grader.lms.gradescope import Results, Test, User, Visibility, read_metadata, write_autograder
from grader.lms.roster import Person
from grader.reports.feedback import own_flags
from grader.results import ProblemResult, Result, points
from grader.runtime.sandbox.readable import ENGINE

# What students' notebooks commonly import. Each ships if it is installed here.
_LIKELY = ("mpmath", "pandas", "scikit-learn", "scipy", "seaborn")

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
export DEBIAN_FRONTEND=noninteractive UV_PYTHON_INSTALL_DIR="$PWD/python"
apt-get update
apt-get install --yes libseccomp2 python3-venv tzdata
# The base image's Python may be too old, so uv fetches the one that the course was graded with.
python3 -m venv tools
tools/bin/pip install uv
tools/bin/uv venv --python {python} venv
tools/bin/uv pip install --python venv --compile-bytecode --requirements source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
export PATH="$PWD/venv/bin:$PATH" PYTHONPATH="$PWD/source/engine"
exec python3 -P -m grader gradescope-run {arguments}
"""


@dataclass(frozen=True)
class Autograder:
    assignment: str
    visibility: Visibility
    sandbox: bool


def pack(root: Path, autograder: Autograder, output: Path) -> float:
    """Returns the points that the autograder gives at most."""
    assignment, settings = open_assignment(root, autograder.assignment), settings_of(root)
    rules = rules_of(root, settings, assignment.name)
    check_rules(assignment.name, rules, assignment.parts)
    course = {path.as_posix(): content for path, content in assignment.sources().items()}
    for folder in map(Path, settings.libraries):
        if folder.is_absolute() or ".." in folder.parts:
            raise GraderError(
                f"course.toml: the library folder {folder} lies outside the course, so Gradescope "
                "would not have it. Move it into the course."
            )
        course |= {f"{folder.as_posix()}/{n}": c for n, c in read_files(root / folder).items()}
    arguments = [f"--visibility={autograder.visibility}", "--", assignment.name]
    arguments[:0] = [] if autograder.sandbox else ["--no-sandbox"]
    contents = {
        "setup.sh": _SETUP.format(python="{}.{}".format(*sys.version_info)).encode(),
        "run_autograder": _RUN.format(arguments=shlex.join(arguments)).encode(),
        "requirements.txt": "\n".join(_requirements(root)).encode() + b"\n",
        **{f"course/{name}": content for name, content in course.items()},
        **{f"engine/grader/{name}": content for name, content in read_files(ENGINE).items()},
    }
    write_autograder(output, contents)
    return sum(part.max_score * rules.weight(part.id) for part in assignment.parts)


def _requirements(root: Path) -> Iterator[str]:
    """The versions installed here, so that both places give the same grades."""
    for line in metadata.requires("grader") or []:
        if "extra" not in line.partition(";")[2]:
            yield _pinned(re.split(r"[^\w.-]", line)[0]) or line
    yield from filter(None, map(_pinned, _LIKELY))
    if (own := root / "requirements.txt").is_file():
        yield own.read_text(encoding="utf-8-sig")


def _pinned(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return f"{package}=={metadata.version(package)}"
    return None


def run(home: Path, autograder: Autograder) -> Grade:
    """`home` is /autograder. A fault of the grader leaves no results, which Gradescope reports."""
    root, results = home / "source" / "course", home / "results" / "results.json"
    results.unlink(missing_ok=True)
    about = read_metadata(home / "submission_metadata.json")
    with tempfile.TemporaryDirectory() as folder, Gradebook(Path(folder, "book.sqlite")) as book:
        recipe = recipe_for(Order(root, autograder.assignment, sandbox=autograder.sandbox), book)
        assignment, settings = recipe.open(), settings_of(root)
        if not autograder.sandbox:
            recipe = _unprivileged(recipe, home, assignment)
        student = _person(about.users)
        book.describe(assignment.name, assignment.title, assignment.parts)
        book.enrol([student])
        most = assignment.limits.file_mb * MB
        received = collect_one(home / "submission", student.id, most, assignment.markers)
        stored = book.receive(assignment.name, replace(received, submitted_at=about.created_at))
        origin = provenance(assignment, settings, autograder.sandbox)
        job = book.job(book.submission(stored), origin.bases)
        graded = practice = Result(error=received.error)
        if not received.error:
            with working(recipe, assignment) as judge:
                graded = judge(job)
                if autograder.visibility != "visible":
                    practice = judge(msgspec.structs.replace(job, practice=True))
        book.record(stored, graded, origin)
        grade = Grades(book, assignment.name, settings.rules(assignment.name)).of(student.id)
    if grade.error and not (received.error or grade.error.startswith(f"{received.filename} ")):
        raise GraderError(f"{received.filename} has no score: {grade.error}")
    found = _results(grade, practice, autograder.visibility)
    files.write(results, msgspec.json.encode(found))
    return grade


def _unprivileged(recipe: Recipe, home: Path, assignment: Assignment) -> Recipe:
    """With no sandbox, files' modes can still keep student code from the solutions and results."""
    if os.geteuid():
        raise GraderError("With --no-sandbox, the autograder must run as root, as on Gradescope.")
    course = {Path(recipe.root, path.parts[0]) for path in assignment.sources()}
    # The metadata holds earlier results, with their graded cases.
    others = (path for path in home.iterdir() if path.name not in ("source", "venv", "python"))
    for path in (*course, *others):
        path.chmod(path.stat().st_mode & 0o700)
    isolation = msgspec.structs.replace(recipe.isolation, unprivileged=True)
    return msgspec.structs.replace(recipe, isolation=isolation)


def _person(users: list[User]) -> Person:
    """A group answers to the ids of all its members, so it has the latest of their extensions."""
    ids = [str(id_) for user in users for id_ in (user.sid, user.email) if id_] or ["student"]
    return Person(ids[0], aliases=tuple(ids[1:]))


def _results(grade: Grade, practice: Result, visibility: Visibility) -> Results:
    if grade.score is None:  # Gradescope has no way to say "no score".
        return Results(0, f"Nothing could be graded, so hand in again. {grade.error}", [])
    tests = [
        Test(f"Practice: {_name(id_, found)}", _told(found, True), "visible", _verdict(found))
        for id_, found in practice.problems.items()
    ]
    for id_, each in grade.problems.items():
        if found := each.result:
            output = _told(found, reveal=visibility != "visible")
            earned, most = (each.score or 0) * each.weight, each.part.max_score * each.weight
            tests.append(Test(_name(id_, found), output, visibility, _verdict(found), earned, most))
    lines = [f"Graded {grade.submission.filename}." if grade.submission else ""]
    lines += [f"{note[0].upper()}{note[1:]}." for note in own_flags(grade.flags)]
    if practice.problems:
        lines.append("The practice cases earn no points: your score comes from other cases.")
    return Results(grade.score, "\n".join(lines), tests)


def _name(problem_id: str, result: ProblemResult) -> str:
    return " ".join(dict.fromkeys([problem_id, result.title]))


def _verdict(result: ProblemResult) -> Literal["passed", "failed"]:
    sound = all(check.status in ("passed", "needs-review") for check in result.checks)
    return "passed" if sound and result.status in ("passed", "needs-review") else "failed"


def _told(result: ProblemResult, reveal: bool) -> str:
    lines = [result.feedback(reveal=reveal), *(f"Hint: {hint}" for hint in result.hints)]
    if waiting := sum(c.max_score for c in result.checks if c.status == "needs-review"):
        lines.append(f"Points still to be decided: {points(waiting)}.")
    return "\n".join(filter(None, lines))
