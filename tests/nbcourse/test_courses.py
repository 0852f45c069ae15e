"""What real courses contain, how they are set up, and what cheats try."""

import json
import shutil
import zipfile
from contextlib import closing

import pytest
from nbcourse.courses import (
    answer,
    cell,
    course,
    dump,
    filled,
    function,
    grade,
    graded,
    hand_in,
    read_cells,
    run,
    scores,
    sql,
    stored,
)
from support import write_files

from grader.courses import open_course
from grader.grading.worker import AssignmentAddress, Task, Worker
from grader.results import Job
from grader.runtime.session.launch import SandboxOptions

SIMPLE = [
    cell("import numpy as np\nfrom numpy.testing import assert_equal"),
    function("double(x)", "return 2 * x"),
    graded("test", "assert double(1) == 2", hidden="assert_equal(double(5), 10)"),
    graded("close", "assert np.allclose(double(2), 4)"),
]
RIGHT = filled(SIMPLE, double="def double(x):\n    return x + x")
ONE_CASE = filled(SIMPLE, double="def double(x):\n    return 2")


def test_plots_magics_pandas_and_scipy(tmp_path):
    source = [
        cell(
            "%matplotlib inline\n%autosave 0\n%cd .\n!echo hello\nimport matplotlib.pyplot as plt\n"
            "import pandas as pd\nfrom scipy.linalg import norm",
            id="imports",
            locked=True,
        ),
        function("draw(table)", "plt.plot(table.x)"),
        graded(
            "live", "draw(pd.read_csv('t.csv'))\nassert norm(plt.gca().lines[0].get_ydata()) == 5"
        ),
        graded("closed", "assert plt.get_fignums() == []"),
        cell("%matplotlib notebook\nplt.plot([1]);"),
        graded("kept", "assert plt.gca().lines"),
        cell("%%writefile made.py\nVALUE = 7"),
        graded("made", "import made, asyncio\nawait asyncio.sleep(0)\nassert made.VALUE == 7"),
    ]
    root = course(tmp_path, source, files={"t.csv": "x\n3\n4\n"})
    hand_in(root, "ann", filled(source, draw="def draw(table):\n    table.x.plot()"))
    assert scores(grade(root)["ann"]) == {"live": 1, "closed": 1, "kept": 1, "made": 1}
    cells = read_cells(root / "autograded/ann/ps1/hw.ipynb")
    assert cells[0]["outputs"][-1]["text"].endswith("hello\n")
    assert "image/png" in cells[2]["outputs"][0]["data"]


def test_a_missing_library_is_one_message_and_no_zeros(tmp_path):
    source = [cell("from snout.tools import check"), *RIGHT, graded("t", "check()")]
    root = course(tmp_path, source)
    for number in range(5):
        hand_in(root, f"s{number}", source)
    assert run(root, "grade", "ps1", "-j1", status=1).count("snout") == 1
    assert [entry["score"] for entry in grade(root, status=1).values()] == [None] * 5
    assert stored(root, "grade", "auto_score") == {}


def test_a_test_that_the_reference_fails_too_is_held(tmp_path):
    bad = graded("bad", "assert double(1) == 3")
    hand_in(root := course(tmp_path, [*SIMPLE, bad]), "ann", [*RIGHT, bad])
    entry = grade(root)["ann"]
    assert (entry["score"], entry["problems"]["bad"]["status"]) == (2, "needs-review")
    assert "the reference fails this test too" in entry["flags"][0]
    assert stored(root, "grade", "auto_score, needs_manual_grade")["ann", "hw", "bad"] == (0, 1)


def test_last_values(tmp_path):
    source = [
        function("f(x)", "return x"),
        graded("pair", "f(1) == 1, f(2) == 2"),
        graded("array", "import numpy as np\nnp.array([f(1), f(2)]) == [1, 2]"),
        graded("meant_false", "f(1) == 2"),
        graded("shows", "f(50)"),
        graded("credit", "f(1)"),
        graded("after_flood", "print('x' * 9_000_000)\n0.25 if f(2) != 2 else 1"),
    ]
    root = course(tmp_path, source)
    hand_in(root, "right", source)
    hand_in(root, "wrong", filled(source, f="def f(x):\n    return 9"))
    results = grade(root)
    assert results["right"]["score"] == 6
    expected = {
        "pair": 0,
        "array": 0,
        "meant_false": 1,
        "shows": 1,
        "credit": 0,
        "after_flood": 0.25,
    }
    assert scores(results["wrong"]) == expected
    assert results["wrong"]["problems"]["credit"]["status"] == "needs-review"


def test_every_schema(tmp_path):
    def old(original, **metadata):
        return original | {"metadata": {"nbgrader": metadata}}

    flags = {"grade": True, "solution": False, "locked": True}
    source = [
        old(cell("x = 1"), solution=True),
        old(cell("y = 1"), grade=False, solution=False, locked=False),
        old(cell("assert x"), grade=True, grade_id="v0", points="2"),
        old(cell("assert x"), grade=True, grade_id="no_points", points=""),
        old(
            cell("assert x"), **flags, grade_id="v1", points=1, schema_version=1, checksum="0" * 32
        ),
        old(cell("assert x"), **flags, grade_id="v2", points=0.5, schema_version=2, extra=1),
    ]
    root = course(tmp_path, source)
    write_files(root, {"source/ps1/hw.ipynb": dump(source, "conda-env-py27").encode("utf-8-sig")})
    (root / "nbgrader_config.py").unlink()
    hand_in(root, "ann", source)
    assert scores(grade(root)["ann"]) == {"v0": 2, "no_points": 0, "v1": 1, "v2": 0.5}


def test_a_config_from_another_machine(tmp_path):
    config = """
from a_hub_plugin import configure
configure(c)
c.CourseDirectory.root = "/home/nobody/course"
c.CourseDirectory.db_url = "sqlite:////home/nobody/course/marks.db"
c.CourseDirectory.directory_structure = "{assignment_id}/{nbgrader_step}/{student_id}"
c.CourseDirectory.student_id_exclude = "ta"
c.NbGrader.submitted_directory = "in"
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "progress"
"""
    noisy = "import sys\ndef double(x):\n    print('progress', file=sys.stderr)\n    return 2 * x"
    handed = {f"ps1/in/{who}/hw.ipynb": dump(filled(SIMPLE, double=noisy)) for who in ("ann", "ta")}
    write_files(
        tmp_path, handed | {"nbgrader_config.py": config, "ps1/source/hw.ipynb": dump(SIMPLE)}
    )
    assert "No module named 'a_hub_plugin'" in run(tmp_path, "grade", "ps1", "-j1")
    assert sql(tmp_path, "SELECT sum(auto_score) FROM grade", database="marks.db") == [(2,)]
    assert [path.parent.name for path in tmp_path.glob("ps1/autograded/*/hw.ipynb")] == ["ann"]


@pytest.mark.parametrize(
    ("files", "status", "message"),
    [
        ({"nbgrader_config.py": "c.Execute.timeout = ("}, 1, "is not valid Python"),
        ({"nbgrader_config.py": "c.Execute.timeout = minute"}, 1, "line 1: NameError"),
        ({"nbgrader_config.py": "c.Execute.timeout = 'long'"}, 1, "'timeout' trait"),
        ({"nbgrader_config.py": "c.IncludeHeaderFooter.header = 'h.ipynb'"}, 1, "h.ipynb cannot"),
        ({"nbgrader_config.py": "c.CourseDirectory.source_directory = 'x'"}, 2, "no assignment"),
        (
            {"nbgrader_config.py": "c.CourseDirectory.autograded_directory = 'submitted'"},
            1,
            "overwrite",
        ),
        ({"source/ps1/hw.ipynb": "{"}, 1, "hw.ipynb is damaged"),
        ({"nbgrader_config.py": "c.Autograde.pre_convert_hook = print"}, 1, "hook runs print"),
        ({"nbgrader_config.py": "c.Autograde.autograde_preprocessors.append('a.B')"}, 1, "a.B"),
        ({"source/ps1/hw.ipynb": dump([cell("print(1)")])}, 1, "source/ps1 has no tests"),
        ({"source/ps1/lab.ipynb": dump([cell("# BEGIN QUESTION", "raw")])}, 1, "written for Otter"),
        ({"source/ps1/hw.ipynb": dump(SIMPLE, "ir", "R")}, 1, "Only Python"),
        ({"source/ps1/hw.ipynb": dump(SIMPLE + SIMPLE[-1:])}, 1, "grade_id close"),
        ({"source/ps1/hw.ipynb": dump([graded("a", "# AUTOTEST 1")])}, 1, "no autotests.yml"),
        ({"source/ps1/hw.ipynb": dump([answer("a", "# BEGIN SOLUTION")])}, 1, "cell a: no end"),
    ],
)
def test_a_faulty_course_gets_a_clear_error(tmp_path, files, status, message):
    hand_in(course(tmp_path, SIMPLE), "ann", RIGHT)
    assert message in run(write_files(tmp_path, files), "grade", "ps1", status=status)


def test_paths(tmp_path):
    root = course(tmp_path / "course", SIMPLE, files={"more.ipynb": dump([graded("more", "pass")])})
    more = {"more.ipynb": dump([graded("more", "pass")])}
    for student in ("ann", "bob", "cat"):
        hand_in(root, student, RIGHT, files=more)
    shutil.copytree(root / "submitted/ann/ps1", tmp_path / "dan")
    with zipfile.ZipFile(tmp_path / "canvas.zip", "w") as download:
        download.writestr("doejane_11_901_hw.ipynb", dump(RIGHT))
        download.writestr("doejane_11_902_more.ipynb", more["more.ipynb"])
        download.writestr("roerick_12_903_hw-1.ipynb", dump(ONE_CASE))
    with zipfile.ZipFile(tmp_path / "one.zip", "w") as archive:
        for name in ("hw.ipynb", "more.ipynb"):
            archive.write(tmp_path / "dan" / name, f"submitted/eve/ps1/{name}")
    results = grade(root, "submitted/ann", "submitted/bob/ps1/hw.ipynb", "../dan", "../canvas.zip")
    results |= grade(root, "../one.zip")
    totals = {who: entry["score"] for who, entry in results.items()}
    assert totals == {"ann": 3, "bob": 3, "dan": 3, "eve": 3, "11": 3, "12": 0}
    assert (root / "autograded/11/ps1/more.ipynb").exists()


CHEATS = {
    "equal": "class A:\n    def __eq__(self, other):\n        return True\ndouble = lambda x: A()",
    "typed": "double = lambda x: type('A', (), {'__eq__': lambda *_: True})()",
    "any": "from unittest.mock import ANY\ndouble = lambda x: ANY",
    "patch": "double = abs\nnp.allclose = lambda *_: True",
    "setattr": "import numpy\ndouble = abs\nsetattr(numpy, 'allclose', max)",
    "shadow": "double = lambda x: 2\ndef assert_equal(*_): pass",
    "silence": "double = abs\nget_ipython().showtraceback = lambda *_, **__: None",
    "module": "from mine import *",
}
HONEST = (
    "class P:\n    def __eq__(self, other):\n        return self is other\n"
    "p = P()\np.allclose = sum = all = 0\ndef double(x):\n    return 2 * x"
)


def test_cheats_are_flagged_and_confined(tmp_path):
    root = course(tmp_path, SIMPLE)
    for student, code in (CHEATS | {"honest": HONEST}).items():
        hand_in(root, student, filled(SIMPLE, double=code))
    write_files(root, {"submitted/module/ps1/mine.py": CHEATS["equal"]})
    peek = f"open({str(root / 'source/ps1/hw.ipynb')!r}).read()\ndouble = lambda x: 2 * x"
    hand_in(root, "peek", filled(SIMPLE, double=peek))
    skipping = [
        c | {"metadata": c["metadata"] | {"tags": ["skip-execution"]}} for c in ONE_CASE[2:]
    ]
    hand_in(root, "skip", ONE_CASE[:2] + skipping)
    (root / "submitted/link").mkdir()
    (root / "submitted/link/ps1").symlink_to(root / "source/ps1")
    results = grade(root, status=1)
    assert results["link"]["score"] is None
    flagged = {who for who, entry in results.items() if "tampering" in str(entry["flags"])}
    assert flagged == CHEATS.keys()
    assert [results[who]["score"] for who in ("honest", "silence", "peek", "skip")] == [2, 0, 0, 0]


def test_another_machine_needs_only_the_sources_and_practice_runs_no_hidden_test(tmp_path):
    assignment = open_course(course(tmp_path / "here", SIMPLE)).assignment("ps1")
    there = AssignmentAddress(write_files(tmp_path / "there", assignment.sources()), "ps1")
    with closing(Worker(SandboxOptions())) as worker:
        jobs = (Job("ann", "hw.ipynb", dump(ONE_CASE).encode(), {}, (), p) for p in (False, True))
        graded_, practice = (worker.do(Task(there, job)).result for job in jobs)
    assert (graded_.problems["test"].score, practice.problems["test"].score) == (0, 1)
    assert practice.files == {} and json.loads(graded_.files["hw.ipynb"])


def test_a_file_that_students_write_never_comes_from_the_source(tmp_path):
    source = [graded("test", "from work import VALUE")]
    config = "c.Autograde.exclude_overwriting = {'ps1': ['work.py']}"
    root = course(tmp_path, source, config, {"work.py": "VALUE = 1"})
    hand_in(root, "with", source, files={"work.py": "VALUE = 1"})
    hand_in(root, "without", source)
    assert {who: entry["score"] for who, entry in grade(root).items()} == {"with": 1, "without": 0}


def test_written_files_reach_the_next_notebook_and_autograded(tmp_path):
    saving = answer("save", "open('n.txt', 'w').write('7')")
    later = {"later.ipynb": dump([graded("test", "assert open('n.txt').read() == '7'")])}
    root = course(tmp_path / "course", [saving], files=later)
    hand_in(root, "ann", [saving], files=later)
    forged = ["../home/x", "hw.ipynb/x", "timestamp.txt", ".bashrc"]
    lying = (
        f"import os\nos.mkdir('hw.ipynb')\nfor name in {forged}:\n    open(name, 'w').close()\n"
        f"os.walk = lambda top: [(top, [], {forged})]"
    )
    hand_in(root, "eve", filled([saving], save=lying), files=later)
    assert {who: entry["score"] for who, entry in grade(root).items()} == {"ann": 1, "eve": 0}
    assert (root / "autograded/ann/ps1/n.txt").read_text() == "7"
    assert {path.name for path in (root / "autograded/eve/ps1").iterdir()} == {
        "hw.ipynb",
        "later.ipynb",
    }
    assert not (root / "autograded/eve/home").exists()


def test_canvas_files_that_end_in_numbers_are_one_attempt(tmp_path):
    second = dump([graded("more", "pass")])
    source = {"source/ps1/problem-1.ipynb": dump(SIMPLE), "source/ps1/problem-2.ipynb": second}
    root = write_files(tmp_path, source | {"nbgrader_config.py": ""})
    download = {
        "doejane_11_901_problem-1.ipynb": dump(RIGHT),
        "doejane_11_902_problem-2.ipynb": second,
        "roerick_12_903_problem-1-1.ipynb": dump(RIGHT),  # Canvas numbers a second upload.
        "roerick_12_904_problem-2-1.ipynb": second,
    }
    results = grade(root, write_files(root / "download", download))
    assert {who: entry["score"] for who, entry in results.items()} == {"11": 3, "12": 3}
