"""Packs an assignment as a Gradescope autograder. `autograder` is what then runs there."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook.grades import check_rules
from grader.grading.provenance import imported_modules
from grader.grading.requirements import requirements_for
from grader.judge.problem import read_files
from grader.lms.gradescope import Results, Visibility, write_autograder
from grader.runtime.sandbox.readable import ENGINE
from grader.settings import is_unzoned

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
install="tools/bin/uv pip install --python venv --compile-bytecode -r source/requirements.txt"
# The versions that the course was graded with come first. Its own pins may rule them out.
$install --constraints source/versions.txt || $install
venv/bin/python -m compileall -q source/engine
"""
_RUN = """\
#!/usr/bin/env bash
mkdir -p results
cp source/unfinished.json results/results.json  # It stays only if the grader fails.
export PATH="$PWD/venv/bin:$PATH" PYTHONPATH="$PWD/source/engine"
exec python3 -P -m grader gradescope-run {arguments}
"""
_UNFINISHED = Results(
    score=0,
    output="The autograder failed, and the fault is not yours. This 0 is not your grade. "
    "Please tell your instructor, who can see the reason.",
    tests=[],
)


@dataclass(frozen=True)
class Packed:
    automatic_points: float
    points_by_hand: dict[str, float]  # By problem.
    notices: list[str]


def pack(
    assignment: Assignment, visibility: Visibility, sandbox: bool, minutes: float, output: Path
) -> Packed:
    root, rules, parts = assignment.course.root, assignment.rules, assignment.parts
    check_rules(assignment.name, rules, parts)
    course = {path.as_posix(): content for path, content in assignment.sources().items()}
    for folder in map(Path, assignment.course.settings.libraries):
        if folder.is_absolute() or ".." in folder.parts:
            raise GraderError(
                f"course.toml: the library folder {folder} lies outside the course, so Gradescope "
                "would not have it. Move it into the course."
            )
        course |= {f"{folder.as_posix()}/{n}": c for n, c in read_files(root / folder).items()}
    requirements = requirements_for(root, modules=imported_modules(course.values()))
    arguments = [f"--visibility={visibility}", f"--minutes={minutes:g}", "--", assignment.name]
    if not sandbox:
        arguments.insert(0, "--no-sandbox")
    contents = {
        "setup.sh": _SETUP.format(python="{}.{}".format(*sys.version_info)).encode(),
        "run_autograder": _RUN.format(arguments=shlex.join(arguments)).encode(),
        "unfinished.json": msgspec.json.encode(_UNFINISHED),
        "requirements.txt": requirements.wanted.encode(),
        "versions.txt": requirements.versions.encode(),
        **{f"course/{name}": content for name, content in course.items()},
        **{f"engine/grader/{name}": content for name, content in read_files(ENGINE).items()},
    }
    write_autograder(output, contents)
    by_hand = {part.id: part.points_by_hand * rules.weight(part.id) for part in parts}
    in_all = sum(part.max_score * rules.weight(part.id) for part in parts)
    marked = {id_: points for id_, points in by_hand.items() if points}
    notices = list(requirements.notices)
    if rules.late_penalty_per_day and rules.due and is_unzoned(rules.due):
        notices.append(
            "The due date has no time zone, so work is penalised only if it is late in every zone. "
            'Add a line such as `timezone = "Europe/Paris"` to course.toml, and pack again.'
        )
    return Packed(in_all - sum(by_hand.values()), marked, notices)
