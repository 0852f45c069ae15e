"""Packs an assignment as a Gradescope autograder, and grades one submission inside it."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

import msgspec

from grader import files
from grader.courses import open_course
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import backlog
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, check_rules
from grader.grading.executors import InProcess
from grader.grading.grade import describe, require_sandbox, sandbox_options
from grader.grading.pipeline import Pipeline, enqueue
from grader.grading.provenance import Software
from grader.judge.problem import read_files
from grader.limits import MB
from grader.lms.collect import collect_one
from grader.lms.gradescope import User, Visibility, read_metadata, write_autograder
from grader.lms.roster import Person
from grader.reports.feedback import practice_feedback
from grader.reports.gradescope import gradescope_results
from grader.results import Result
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
    assignment = open_course(root).assignment(autograder.assignment)
    settings, rules = assignment.course.settings, assignment.rules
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
    course, name = open_course(root), autograder.assignment
    require_sandbox(autograder.sandbox)
    with tempfile.TemporaryDirectory() as folder, Gradebook(Path(folder, "book.sqlite")) as book:
        options = sandbox_options(course, book, autograder.sandbox)
        assignment = course.assignment(name, isolation=options)
        if not autograder.sandbox:
            _close_folders(home, assignment)
            options = msgspec.structs.replace(options, unprivileged=True)
        describe(book, assignment)
        student = _person(about.users)
        book.enrol([student])
        most = assignment.limits.file_mb * MB
        received = collect_one(home / "submission", student.id, most, assignment.markers)
        submission = book.receive(name, replace(received, submitted_at=about.created_at))
        software = Software(autograder.sandbox)
        entries = enqueue(book, assignment, [student.id], software)
        if entries and autograder.visibility != "visible":
            entries.append(backlog.add(book, submission, practice=True))
        with closing(InProcess(options)) as executor:
            list(Pipeline(book, executor, software).drain(assignment, entries))
        grade = assignment.grades(book).of(student.id)
        practice = book.result(submission, practice=True) or Result()
    if grade.error and grade.error.fault != "submission":
        raise GraderError(f"{received.filename} has no score: {grade.error}")
    found = gradescope_results(
        grade, practice_feedback(practice, assignment.parts), autograder.visibility
    )
    files.write(results, msgspec.json.encode(found))
    return grade


def _close_folders(home: Path, assignment: Assignment) -> None:
    """With no sandbox, files' modes can still keep student code from the solutions and results."""
    if os.geteuid():
        raise GraderError("With --no-sandbox, the autograder must run as root, as on Gradescope.")
    course = {assignment.course.root / path.parts[0] for path in assignment.sources()}
    # The metadata holds earlier results, with their graded cases.
    others = (path for path in home.iterdir() if path.name not in ("source", "venv", "python"))
    for path in (*course, *others):
        path.chmod(path.stat().st_mode & 0o700)


def _person(users: list[User]) -> Person:
    """A group answers to the ids of all its members, so it has the latest of their extensions."""
    ids = [str(id_) for user in users for id_ in (user.sid, user.email) if id_] or ["student"]
    return Person(ids[0], aliases=tuple(ids[1:]))
