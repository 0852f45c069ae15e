"""The packed autograder, run as Gradescope runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from classroom import RELU, SLOPE, WRITTEN, make_classroom
from support import grader, notebook, without, write_files

from grader.errors import GraderError
from grader.grading import autograder
from grader.grading.requirements import requirements_for

FULL = notebook(RELU, SLOPE)
DAMAGED = FULL[:40]


@pytest.fixture(scope="module")
def gradescope(tmp_path_factory):
    """Runs the zip as Gradescope does, far from the course. Its set-up needs the internet."""
    rules = """due = 2026-05-08T12:00:00Z
late_penalty_per_day = 0.25
weights = {hw.2 = 2}
extensions = {"al@example.edu" = 2026-05-10}"""
    course = make_classroom(tmp_path_factory.mktemp("course"), rules, 'roster = "not-shipped.csv"')
    write_files(course / "problems", WRITTEN)
    said = grader(course, "gradescope", "hw", "-o", "auto.zip").stdout
    assert "5 autograder points" in said and "hw.3 (2)" in said
    grader(course, "gradescope", "hw", "-o", "open.zip", "--no-sandbox")

    def run(
        submission,
        email="jane@example.edu",
        changes=(),
        status=0,
        home=None,
        name="auto.zip",
        lacking=(),
    ):
        home = home or tmp_path_factory.mktemp("autograder")
        with zipfile.ZipFile(course / name) as archive:
            archive.extractall(home / "source")
            (home / "run_autograder").write_bytes(archive.read("run_autograder"))
            (home / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
        subprocess.run(["bash", "-n", home / "source/setup.sh"], check=True)
        about = {"created_at": "2026-05-08T05:00:01.5-07:00", "users": [{"email": email, "id": 1}]}
        write_files(home, {"submission_metadata.json": json.dumps(about), **dict(changes)})
        write_files(home / "submission", submission)
        (home / "results").mkdir()
        path = f"{os.path.dirname(sys.executable)}:{os.defpath}"
        done = subprocess.run(
            [*without(*lacking), "./run_autograder"], cwd=home, env={"PATH": path}, timeout=600
        )
        assert done.returncode == status
        results = home / "results/results.json"
        return json.loads(results.read_text()) if results.exists() else None

    return run


def test_gradescope_scores_by_the_rules_and_shows_only_practice_at_once(gradescope):
    raising = "def relu(x):\n    raise ValueError(f'saw {x}')"
    files = {"mine (1).ipynb": notebook(raising, "from mine import slope"), "mine.py": SLOPE}
    results = gradescope(files | {"timestamp.txt": "2020-01-01 00:00:00 UTC"})
    assert (results["score"], results["output_format"]) == (1.5, "text")
    assert "Late by 1 day: 25% off" in results["output"]
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    later = [test for test in results["tests"] if test["visibility"] == "after_published"]
    assert [(test["status"], "score" in test) for test in shown] == [
        ("failed", False),
        ("passed", False),
        ("failed", False),
    ]
    assert [(test["score"], test["max_score"]) for test in later] == [(0, 3), (2, 2), (0, 0)]
    graded_case = re.search(r"saw (-?\d\S*)", later[0]["output"])[1]
    assert float(graded_case) and graded_case not in json.dumps([shown, results["output"]])


@pytest.mark.parametrize("lacking", [("landlock",), ("landlock", "namespaces")], ids=str)
def test_gradescope_honours_extensions_and_confines_on_any_kernel(gradescope, lacking):
    if "namespaces" in lacking and os.geteuid():
        pytest.skip("only root can become another user")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users.
        (home := Path(folder)).chmod(0o755)
        peek = f"""import os, socket
def refused(use, *arguments):
    try:
        use(*arguments)
    except OSError:
        return True
paths = ["source/course/problems/hw.2/solution.py", "results/results.json"]
if all(refused(open, "{home}/" + path) for path in paths) and refused(socket.socket):
    slope = 0.3125"""
        work = {"hw.ipynb": notebook(RELU, peek)}
        assert gradescope(work, "AL@example.edu", home=home, lacking=lacking)["score"] == 5


def test_gradescope_with_no_sandbox_still_keeps_the_solutions_and_results(gradescope):
    version = "python{}.{}".format(*sys.version_info)
    python = shutil.which(version, path="/usr/bin:/usr/local/bin")
    libraries = Path(sysconfig.get_path("purelib"))
    if os.geteuid() or not python or not all(p.stat().st_mode & 1 for p in libraries.parents):
        pytest.skip(f"it needs root, and a {version} and libraries that every user can read")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users.
        (home := Path(folder)).chmod(0o755)
        subprocess.run([python, "-m", "venv", "--without-pip", home / "venv"], check=True)
        write_files(home, {f"venv/lib/{version}/site-packages/here.pth": str(libraries)})
        peek = f"""import os
import re
open("scratch.txt", "w").close()
paths = ["source/course/problems/hw.2/solution.py", "results", "submission_metadata.json"]
if not any(os.access("{home}/" + path, os.R_OK) for path in paths):
    slope = 0.3125"""
        work = {"hw.ipynb": notebook(RELU, peek)}
        assert gradescope(work, "al@example.edu", home=home, name="open.zip")["score"] == 5


def test_an_nbgrader_course_has_reports_and_an_autograder(tmp_path, gradescope):
    pytest.importorskip("nbgrader")
    from nbcourse import courses

    cells = [
        courses.text("Return $2x$."),
        courses.function("double(x)", "return x + x  # the reference"),
        courses.graded("doubles", "assert double(2) == 4", 2, hidden="assert double(-77) == -154"),
    ]
    squares = courses.filled(cells[:2], double="def double(x):\n    return x * x")
    courses.course(tmp_path, cells)
    courses.hand_in(tmp_path, "ann", squares)
    grader(tmp_path, "grade", "ps1")
    grader(tmp_path, "report", "ps1")
    page = (tmp_path / "grades/ps1-feedback/ann.html").read_text()
    assert "<math" in page and "return x * x" in page and "the reference" not in page

    grader(tmp_path, "gradescope", "ps1", "-o", "auto.zip")
    results = gradescope({"hw.ipynb": courses.dump(squares)}, name=tmp_path / "auto.zip")
    practice, graded = results["tests"]
    assert (practice["status"], graded["status"], results["score"]) == ("passed", "failed", 0)
    assert "77" not in json.dumps([practice, results["output"]])


def test_gradescope_tells_the_student_of_a_damaged_file(gradescope):
    assert "hand in again. hw.ipynb is damaged" in gradescope({"hw.ipynb": DAMAGED})["output"]


def test_a_broken_problem_is_held_and_a_broken_course_still_leaves_results(gradescope):
    broken = {"source/course/problems/hw.2/solution.py": "slope = 1 / 0"}
    results = gradescope({"hw.ipynb": FULL}, "al@example.edu", changes=broken)
    assert results["score"] == 3 and "look at hw.2" in results["output"]
    broken = {"source/course/problems/course.toml": "="}
    results = gradescope({"hw.ipynb": FULL}, changes=broken, status=1)
    assert "not your grade" in results["output"]


def test_a_slow_answer_gets_its_full_limit_and_a_hang_cannot_outlast_the_timeout(
    tmp_path, monkeypatch
):
    root = make_classroom(tmp_path / "source" / "course")
    checks = root / "problems" / "hw.2" / "checks.py"  # Its own limit must not hide the hurry.
    checks.write_text(
        checks.read_text().replace("points=1", "points=1, limits={'cpu_seconds': 60}")
    )
    monkeypatch.setattr(autograder, "_FIRST_LIMIT", 0.2)

    def results(seconds, minutes):
        spin = f"end = time.process_time() + {seconds}\n    while time.process_time() < end: pass"
        slow = f"import functools, time\n@functools.cache\ndef once():\n    {spin}\n"
        answer = slow + "def relu(x):\n    once()\n    return max(x, 0.0)"
        write_files(tmp_path, {"submission/hw.ipynb": notebook(answer, SLOPE)})
        # The deadline is counted from the second try, so that a busy machine changes nothing.
        judge = autograder._Runs.judge

        def from_now(runs, assignment, parts=(), practice=False):
            if parts:
                object.__setattr__(runs, "deadline", time.monotonic() + 60 * minutes)
            judge(runs, assignment, parts, practice)

        with monkeypatch.context() as patch:
            patch.setattr(autograder._Runs, "judge", from_now)
            autograder.run(root.parents[1], "hw", "visible", True, 10)
        return json.loads((tmp_path / "results" / "results.json").read_text())

    assert results(seconds=0.6, minutes=10)["score"] == 4
    hung = results(seconds=25, minutes=0.005)
    assert hung["score"] == 1 and "look at hw.1" in hung["output"]


def test_the_courses_pin_replaces_ours(tmp_path):
    lines = "# ours\r\nNumPy == 2.0.1 \\\r\n  --hash=sha256:00\r\ngrader\r\npint\r\n"
    (tmp_path / "requirements.txt").write_bytes(lines.encode("utf-16"))
    found = requirements_for(tmp_path, modules=["hypothesis", "grader"])
    assert {"NumPy==2.0.1", "pint", "hypothesis"} <= set(found.wanted.split())
    assert f"sympy=={metadata.version('sympy')}" in found.versions.split()
    assert "numpy" not in found.versions and "grader" not in found.wanted
    assert len(found.notices) == 1 and "numpy" in found.notices[0]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("numpy==1.26.4", "conflicts with numpy>=2"),
        ("numpy<2", "conflicts with numpy>=2"),
        ("pandas>2.1\npandas<=2.1", "conflicts with pandas>2.1"),
        ("-r more.txt", "cannot be installed on another machine"),
        ("-e .", "cannot be installed on another machine"),
    ],
)
def test_packing_finds_requirements_that_cannot_be_met(tmp_path, lines, reason):
    (tmp_path / "requirements.txt").write_text(lines)
    with pytest.raises(GraderError, match=reason):
        requirements_for(tmp_path)
