"""Where grader differs from Otter, what it refuses, and what it finds in a master."""

import io
import json
import zipfile

import pytest
from nbcourse.courses import cell, dump, grade, run, scores, text
from ottercourse.masters import answered, case, master, question, raw
from support import write_files

from grader.courses import open_course
from grader.gradebook.book import Gradebook
from grader.lms.collect import Received

DOUBLE = "def double(x):\n    return 2 * x  # SOLUTION"
CELLS = [
    cell("import numpy as np"),
    *question(
        "q1",
        DOUBLE,
        case("double(2) == 4", failure_message="Try 2."),
        case("# HIDDEN\ndouble(1234)", "2468"),
        points=2,
    ),
    *question("q2", "total = 3  # SOLUTION", case("total == 3")),
    *question("why", text("A secret reason."), manual=True, points=2),
    *question("plot", "print(1)  # SOLUTION", manual=True, points=1),
]
RIGHT = {"q1": "def double(x):\n    return x + x", "q2": "total = 3"}
HANG = "import time\ndef double(x):\n    end = time.time() + 20\n    while time.time() < end: pass"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"


def handout(root, name="hw"):
    return open_course(root).assignment(name).handout("", None).content


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = master(tmp_path_factory.mktemp("course"), CELLS, "name: hw1")
    blank = handout(root)
    cheat = "import otter\ndouble = total = type('A', (), {'__eq__': lambda *_: True})()"
    below = answered(blank, [cell("total = 3")], q1=RIGHT["q1"])
    write_files(root, {"submissions/hw/below/hw.ipynb": below})
    work = {
        "right": answered(blank, **RIGHT, why="It is so.", plot=PLOT),
        "blank": blank,
        "wrong": answered(blank, q1="def double(x):\n    return x", q2="total = 3"),
        "numpy": answered(blank, q1="double = lambda x: np.int64(2 * x)", q2="total = 3"),
        "hangs": answered(blank, q1=HANG, q2="total = 3"),
        "exits": answered(blank, q1="import os\ndouble = lambda x: os._exit(0)", q2="total = 3"),
        "renamed_below": below,
        "renamed_reused": answered(blank, [cell("total = 0")], **RIGHT),
        "cheat": answered(blank, q1=cheat),
        "bare": dump([cell("%pip install otter-grader\n" + "\n".join(RIGHT.values()))]),
        "other": answered(blank, **RIGHT).replace('"hw1"', '"hw2"'),
    }
    return write_files(root, {f"submissions/hw/{who}.ipynb": each for who, each in work.items()})


@pytest.fixture(scope="module")
def results(root):
    return grade(root, "--time-limit", 1, name="hw", status=1)


@pytest.mark.parametrize(
    ("student", "q1", "q2", "flag"),
    [
        ("right", 2, 1, None),
        ("wrong", 0, 1, None),
        ("blank", 0, 0, "no answers"),
        ("numpy", 2, 1, "np.True_ counts as the plain one"),
        ("hangs", 0, 1, "q1: differs from Otter, which gives no grade: a test was stopped"),
        ("exits", 0, 1, "a test crashed or ended Python"),
        ("below", 2, 0, "is the answer below the check?"),
        ("renamed_below", 2, 1, "That counts, as Otter tests a renamed file at the end"),
        ("renamed_reused", 2, 1, "q2: differs from Otter, which tests a renamed file at the end"),
        ("cheat", 0, 0, "possible tampering"),
        ("bare", 2, 1, "lost the assignment's name"),
    ],
)
def test_scores_and_flags(results, student, q1, q2, flag):
    entry = results[student]
    assert scores(entry) == {"q1": q1, "q2": q2, "why": 0, "plot": 0}
    assert flag in entry["flags"][0] if flag else entry["flags"] == []


def test_another_assignments_notebook_has_no_score(results):
    assert results["other"]["score"] is None and "assignment hw2" in results["other"]["error"]


def test_feedback_shows_a_public_test_and_no_hidden_one(root, results):
    shown = run(root, "show", "hw", "wrong")
    assert "double(2) == 4" in shown and "Try 2." in shown
    assert "1234" not in shown + json.dumps(results["wrong"])


def test_a_marker_gets_the_written_answer_and_the_picture(root, results):
    statuses = {who: results[who]["problems"]["why"]["status"] for who in ("right", "blank")}
    assert statuses == {"right": "needs-review", "blank": "unanswered"}
    with Gradebook(root / "grades/gradebook.sqlite") as book:
        problems = book.result(book.counted("hw", "right").id).problems
    assert problems["why"].checks[0].written == "It is so."
    assert problems["plot"].checks[0].details[0].png.startswith(b"\x89PNG")


def test_the_handout_holds_no_secret(root):
    assert not any(secret in handout(root) for secret in (b"2 * x", b"1234", b"secret reason"))


def test_the_total_follows_points_possible_and_the_threshold(tmp_path):
    root = master(tmp_path, CELLS[:-12], "generate: {points_possible: 30, score_threshold: 0.5}")
    work = {"ann": {"q1": RIGHT["q1"]}, "bob": {"q2": "total = 3"}}
    write_files(root, {f"in/{who}.ipynb": answered(handout(root), **work[who]) for who in work})
    totals = {who: (e["score"], e["max_score"]) for who, e in grade(root, "in", name="hw").items()}
    assert totals == {"ann": (30, 30), "bob": (0, 30)}


def test_what_the_reference_cannot_do_here_is_never_a_zero(tmp_path):
    unsaved = question("q1", "x = 1  # SOLUTION", case("x == 1", output=None))
    lacking = question("q2", "import snout\ny = 1  # SOLUTION", case("y == 1"))
    root = master(tmp_path, unsaved + lacking)
    write_files(root, {"in/ann.ipynb": answered(handout(root), q1="x = 1", q2="import snout")})
    entry = grade(root, "in", name="hw", status=1)["ann"]
    assert entry["score"] is None and "needs the library snout" in entry["error"]
    assert entry["problems"]["q1"]["status"] == "needs-review"
    found = run(root, "validate", status=1)
    assert "run the master and save it" in found and "snout" in found


def test_a_course_may_keep_its_masters_in_folders(tmp_path):
    master(tmp_path / "labs/lab01", CELLS, name="lab01")
    write_files(tmp_path, {"course.toml": ""})
    course = open_course(tmp_path / "labs/lab01")
    assert (course.root, course.assignments()) == (tmp_path, ["lab01"])


@pytest.mark.parametrize(
    ("cells", "config", "message"),
    [
        (CELLS, "plugins: [course.Curve]", "the plug-in course.Curve may change scores"),
        (CELLS, "generate: {lang: r}", "an R assignment"),
        (CELLS, "generate: {grade_from_log: true}", "`grade_from_log`"),
        (CELLS, "files: [gone.csv]", "gone.csv"),
        (CELLS, "files: [", "cell 1: its settings are not valid YAML"),
        (CELLS[:-1], "", "plot has no `# END QUESTION`"),
        ([*CELLS, raw("# END TESTS")], "", "`# END TESTS` has no `# BEGIN TESTS`"),
        ([text("```\nBEGIN QUESTION\nname: q1\n```")], "", "Otter itself no longer reads"),
        (question("q", "x = 1"), "", "no question has tests"),
        (question("q", "# BEGIN SOLUTION"), "", "cell 5: `# BEGIN SOLUTION` has no `# END"),
        (question("q", "x = 1", case("x", points=2), points=1), "", "the tests carry 2 points"),
    ],
)
def test_a_faulty_master_gets_a_clear_error(tmp_path, cells, config, message):
    assert message in run(master(tmp_path, cells, config), "grade", "hw", status=1)


def test_validation_passes_a_sound_master(root):
    assert "ok   hw.ipynb" in run(root, "validate")


def test_validation_finds_leaks_and_weak_tests(tmp_path):
    weak = question("weak", "def f(x):\n    return 2 * x + 1  # SOLUTION", case("callable(f)"))
    found = run(master(tmp_path, [cell("answer = 42  # SOLUTION"), *weak]), "validate", status=1)
    assert "Cell 2 is handed out with the line `answer = 42  # SOLUTION`" in found
    assert "The blank notebook earns 1 of 1 from weak" in found
    assert "No change to the solution costs a point" in found


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


BY_HAND = {
    "otter_config.json": "{}",
    "tests/q1.py": """
test = {"name": "Question 1", "points": 3, "suites": [{"cases": [
    {"code": ">>> f(-1)\\nTraceback (most recent call last):\\nValueError: negative"},
    {"code": ">>> list(range(f(9)))  # doctest: +ELLIPSIS\\n[0, 1, ..., 8]"},
    {"code": ">>> f(2)\\n3"},
]}]}""",
    "tests/q2.py": """
from otter.test_files import test_case
OK_FORMAT = False
name = "q2"
def near(a, b):
    return abs(a - b) < 1
@test_case(points=1 / 4)
def test_near(f):
    assert near(f(1), 1.5)""",
}


def test_an_autograder_zip_of_test_files_and_exported_zips_from_canvas(tmp_path):
    source = "def f(x):\n    if x < 0:\n        raise ValueError('negative')\n    return x"
    notebook = dump([cell("import otter\ngrader = otter.Notebook()"), cell(source)])
    exported = zipped(
        {"hw.ipynb": notebook, ".OTTER_LOG": "", "__zip_filename__": "", "hw.pdf": ""}
    )
    download = zipped({"doejane_101_901_hw_2027_01_02T03_04_05_000000.zip": exported})
    root = write_files(tmp_path, {"autograder.zip": zipped(BY_HAND), "canvas.zip": download})
    assert scores(grade(root, "canvas.zip", name="hw")["101"]) == {"Question 1": 2, "q2": 0.25}


def test_nothing_in_a_zip_runs_outside_the_sandbox(tmp_path):
    files = BY_HAND | {"tests/q3.py": "name = open('ran', 'w').name"}
    root = write_files(tmp_path, {"autograder.zip": zipped(files)})
    assert "as a plain value" in run(root, "validate", status=1)
    assert not (root / "ran").exists()


def test_a_later_questions_answer_does_not_pass_for_an_earlier_one(tmp_path):
    cells = [question(name, "n = 1  # SOLUTION", case("n > 0")) for name in ("q1", "q2")]
    root = master(tmp_path, cells[0] + cells[1])
    write_files(root, {"in/ann.ipynb": answered(handout(root), q1="n = -1", q2="n = 1")})
    assert scores(grade(root, "in", name="hw")["ann"]) == {"q1": 0, "q2": 1}


def test_another_assignments_handout_is_not_taken_for_this_one(root, tmp_path):
    lab = [raw("# BEGIN QUESTION\nname: q1"), text("Count the rows."), *question("q", "")[2:-1]]
    lab += [raw("# BEGIN TESTS"), case("total == 3"), raw("# END TESTS"), raw("# END QUESTION")]
    other = handout(master(tmp_path, lab, name="lab"), "lab")
    received = Received("ann", filename="lab.ipynb", content=other)
    assert open_course(root).assignment("hw").find_answers(received) == "other work"
