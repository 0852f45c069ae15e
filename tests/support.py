"""Builds notebooks and courses, and calls the real `grader` command."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
FOUR = ["I.3.X07", "I.3.X08", "I.3.X10", "I.3.X11"]
PRELUDE = "import numpy as np\nimport sympy as sp"
GRADER = [sys.executable, "-m", "grader"]
_WITHOUT = """
import errno, os, sys, pyseccomp as seccomp
rules, lacking = seccomp.SyscallFilter(seccomp.ALLOW), sys.argv[1].split()
if "landlock" in lacking:
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), 444)
if "scopes" in lacking:  # Landlock reports its version, but knows only rules for files.
    rules.add_rule(seccomp.ERRNO(errno.E2BIG), 444, seccomp.Arg(1, seccomp.GT, 16))
if "namespaces" in lacking:
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "unshare")
if "root" in lacking:
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "setresuid")
rules.load()
os.execv(sys.argv[2], sys.argv[2:])
"""


def without(*features):
    """Put before a command, it runs that as on a machine that lacks these features."""
    return [sys.executable, "-c", _WITHOUT, " ".join(features)]


WITHOUT_SANDBOX = without("landlock", "namespaces", "root")


def grader(folder, *arguments, status=0, **options):
    """Runs the command in `folder`. With `status=None`, any exit status will do."""
    command = [*GRADER, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=600, **options
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def grade(course, *arguments, status=0, **options):
    """Runs `grader grade`, and returns its JSON entries by student."""
    report = course / "report.json"
    grader(course, "grade", *arguments, "--json", report, status=status, **options)
    return {entry["student"]: entry for entry in json.loads(report.read_text())["submissions"]}


def make_course(root, problems=FOUR, settings=""):
    """A course with copies of some of the repository's problems."""
    folder = root / "problems"
    folder.mkdir(parents=True)
    for shared in (REPOSITORY / "problems").glob("*.py"):
        shutil.copy(shared, folder)
    for problem in problems:
        shutil.copytree(REPOSITORY / "problems" / problem, folder / problem)
    (folder / "course.toml").write_text(f'seed = "a seed for the tests"\n{settings}')
    return root


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def source(problem, name="solution.py"):
    return (REPOSITORY / "problems" / problem / name).read_text()


def check_cell(problem):
    return f'grader.check("{problem}")'


def right_cells(problems=FOUR):
    return [PRELUDE, *(source(problem) for problem in problems)]


def notebook(*cells):
    """A cell is the source of a code cell, or a pair of a kind and a source."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    code = {"outputs": [], "execution_count": None}
    stored = [
        {"cell_type": kind, "metadata": {}, "source": text, **(code if kind == "code" else {})}
        for kind, text in pairs
    ]
    return json.dumps(
        {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def eventually(condition, seconds=60):
    """Polls until the condition gives a true value, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def private_temp(tmp_path):
    """An environment with a temporary folder of its own, in which leftovers can be seen."""
    (folder := tmp_path / "temp").mkdir(exist_ok=True)
    return folder, os.environ | {"TMPDIR": str(folder)}
