"""A class gets the same results however its code is started and confined."""

import json
import os
import subprocess
from contextlib import closing

import pytest
from support import FOUR, GRADER, PRELUDE, make_course, notebook, source, without, write_files

from grader.limits import Limits
from grader.runtime.sandbox.readable import library_folders
from grader.runtime.session.session import Session, SessionConfig
from grader.runtime.session.spawned import SpawningLauncher

X11 = FOUR[3]
# It is tried in a fork, uses a pool and /tmp there, and imports from a folder inside the course.
BUSY = """
import multiprocessing.pool, pathlib, subprocess, course_tools
def dead_units(X, W, b):
    pathlib.Path("/tmp/limit.txt").write_text(course_tools.ZERO)
    with multiprocessing.pool.ThreadPool(1) as pool:
        limit = pool.apply(float, [open("/tmp/limit.txt").read()])
    return (X @ W + b < limit).all(0)
"""
NOSY = "import course_tools, os\nplace = os.path.dirname(course_tools.__file__)\n"
NOSY += f"exec(open(place + '/../problems/{X11}/solution.py').read())"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = make_course(tmp_path_factory.mktemp("ways") / "course", [X11], "libraries = ['lib']")
    cells = {"busy": BUSY, "wrong": source(X11, "wrong/any_row.py"), "nosy": NOSY}
    files = {f"in/{name}.ipynb": notebook(PRELUDE, cell) for name, cell in cells.items()}
    write_files(root, files | {"lib/course_tools.py": "ZERO = '0'"}).chmod(0o700)
    return root


@pytest.mark.parametrize("lacking", ["", "namespaces", "landlock", "landlock namespaces"])
def test_each_way_of_confining_gives_these_scores(course, lacking):
    if lacking == "landlock namespaces" and os.geteuid() != 0:
        pytest.skip("only root can run code as another user")
    report = course / f"without {lacking}.json"
    arguments = ["grade", X11, "in", "--fresh", "--jobs", "1", "--json", report]
    subprocess.run([*without(lacking), *GRADER, *arguments], cwd=course, check=True)
    entries = json.loads(report.read_text())["submissions"]
    found = {entry["student"]: entry["problems"][X11] for entry in entries}
    assert {name: each["score"] for name, each in found.items()} == {
        "busy": 2,
        "wrong": 0,
        "nosy": 0,
    }
    assert (found["busy"]["status"], found["wrong"]["status"]) == ("passed", "failed")


def test_a_process_started_afresh_survives_accidents_and_refusals():
    """This is how macOS and Windows run code with no sandbox."""
    config = SessionConfig(Limits(), answers={"f": "function"})
    with (
        closing(SpawningLauncher(library_folders())) as starter,
        Session(starter, config) as session,
    ):
        ran = session.run("input()\ndef f(x): return x + 1\nimport os; os._exit(1)", 1)
        assert (ran.accident.cause, ran.refusals[0].kind) == ("crash", "input")
        assert session.step(lambda peer: peer.operate("f", "call", [1]), Limits()) == 2
