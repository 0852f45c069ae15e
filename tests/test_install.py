"""The engine works from a git URL, away from this checkout. .ci/lowest-versions runs a wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from classroom import rows_of
from support import REPOSITORY, notebook, write_files

# Dependencies come from the environment that runs the tests, so that nothing is downloaded.
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT")}
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    root = tmp_path_factory.mktemp("clone")
    for name in ("grader", "problems"):
        shutil.copytree(REPOSITORY / name, root / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, root)
    run("git", "init", "-q", cwd=root)
    run("git", "add", ".", cwd=root)
    run("git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-qm.", cwd=root)
    return root


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, clone)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_none_of_the_course_s_answers(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("grader") for name in archive.namelist())
        everything = b"".join(map(archive.read, archive.namelist()))
    for solution in (REPOSITORY / "problems").glob("*/solution.py"):
        assert max(solution.read_bytes().split(b"\n"), key=len).strip() not in everything


def test_a_new_course_works_with_its_environment_inside_it(clone, tmp_path):
    course = tmp_path / "course"
    prefix = course / ".venv"
    run(sys.executable, "-m", "venv", "--without-pip", prefix)
    packages = sysconfig.get_path("purelib", vars={"base": prefix})
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = prefix / "bin" / "python"
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", f"git+{clone.as_uri()}")
    assert str(prefix) in run(python, "-c", "import grader; print(grader.__file__)", cwd=tmp_path)

    grader = prefix / "bin" / "grader"
    run(grader, "init", course)
    assert "pytest problems/" in (course / ".github/workflows/validate.yml").read_text()
    run(grader, "new", "week1.2", cwd=course)
    for command in ("validate", "build"):
        run(grader, command, cwd=course)
    solution = course / "problems" / "week1.1" / "solution.py"
    cheat = notebook(f"import numpy as np\nexec(open({str(solution)!r}).read())")
    write_files(course, {"cheat.ipynb": cheat})
    run(grader, "grade", "week1", "reference/week1.ipynb", "cheat.ipynb", cwd=course)
    rows = rows_of(course / "grades" / "week1.csv")
    assert (rows["cheat"]["score"], rows["week1"]["score"]) == ("0", rows["week1"]["max_score"])
