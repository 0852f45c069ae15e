"""`grader import` brings an assignment from another tool, with its points and hidden tests."""

import json

import pytest
from courses.authored import cells_of, course_of, filled_in, md
from nbcourse import courses as nb
from support import grade, grader, notebook, write_files

NBGRADER = [
    nb.text("# Squares\n\n## Part A\nWrite `squares(n)`."),
    nb.function(
        "squares(n)", "if n < 1:\n    raise ValueError(n)\nreturn [k**2 for k in range(n)]"
    ),
    nb.graded(
        "values",
        "assert squares(2) == [0, 1]",
        points=2,
        hidden="from math import isclose\nassert squares(12)[-1] == 121",
    ),
    nb.graded(
        "refuses", "try:\n    squares(0)\nexcept ValueError:\n    pass\nelse:\n    assert False"
    ),
    nb.text("## Part B\nAdd up the squares for the n in the file."),
    nb.answer(
        "total",
        '### BEGIN SOLUTION\ntotal = sum(squares(int(open("n.txt").read())))\n### END SOLUTION',
    ),
    nb.graded("sum", "assert isclose(total, 30)", points=3),
    nb.graded("type", "kind = int", points=0, hidden="assert isinstance(total, kind)"),
    nb.text("## Part C\nWhy do they grow?"),
    nb.by_hand("why", "Each adds the next odd number."),
    nb.text("## Part D\nPrint them."),
    nb.by_hand("shown", "print(squares(3))", kind="code", points=1),
]
OTTER = [
    ("raw", "# ASSIGNMENT CONFIG\nfiles:\n  - n.txt"),
    md("# Halves"),
    ("raw", "# BEGIN QUESTION\nname: q1\npoints: 3"),
    md("Write `half`."),
    ("raw", "# BEGIN SOLUTION"),
    "def half(x):\n    return x / 2  # SOLUTION",
    ("raw", "# END SOLUTION"),
    ("raw", "# BEGIN TESTS"),
    "def test_small(half):\n    assert half(3) == 1.5\n\ntest_small(half)  # IGNORE",
    "# HIDDEN\ndef test_large(half):\n    assert half(842) == 421\n\ntest_large(half)  # IGNORE",
    ("raw", "# END TESTS"),
    ("raw", "# END QUESTION"),
    ("raw", "# BEGIN QUESTION\nname: q2\nmanual: true\npoints: 2"),
    md("Why halve?"),
    ("raw", "# BEGIN SOLUTION"),
    md("It is cheaper."),
    ("raw", "# END SOLUTION"),
    ("raw", "# END QUESTION"),
]
SQUARES = "if n < 1:\n        raise ValueError\n    return [k * k for k in range(n)]"
TOTAL = ("total = ...", "total = sum(squares(5))")
EQUALS_ANYTHING = (
    "return type('Any', (), {'__eq__': lambda *_: True, '__getitem__': lambda s, _: s})()"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return course_of(tmp_path_factory.mktemp("course"), {})


def imported(course, tmp_path_factory, name, content):
    source = write_files(tmp_path_factory.mktemp(name), {f"{name}.ipynb": content, "n.txt": "5"})
    report = grader(course, "import", source / f"{name}.ipynb").stdout
    grader(course, "release", name)
    return source / f"{name}.ipynb", report, (course / f"release/{name}.ipynb").read_bytes()


@pytest.fixture(scope="module")
def from_nbgrader(course, tmp_path_factory):
    return imported(course, tmp_path_factory, "ps1", nb.dump(NBGRADER))


def graded(course, name, handout, **work):
    folder = course / f"class-{name}"
    write_files(folder, {f"{who}.ipynb": filled_in(handout, *work[who]) for who in work})
    results = grade(course, name, folder, status=None)
    return {who: [p["score"] for p in results[who]["problems"].values()] for who in results}


def visible_text(handout):
    return "\n".join(source for _, source in cells_of(handout) if "grader.setup" not in source)


def test_an_nbgrader_notebook_keeps_its_points_and_gains_our_judge(course, from_nbgrader):
    _, report, handout = from_nbgrader
    assert "Problems: 4, worth 9 points" in report and "Data files: n.txt" in report
    assert not any(secret in visible_text(handout) for secret in ("121", "k**2", "odd number"))
    gap = "raise NotImplementedError"
    assert graded(
        course,
        "ps1",
        handout,
        right=[(gap, SQUARES), TOTAL],
        blank=[],
        only_visible=[(gap, "return [0, 1]")],
        fools_nbgrader=[(gap, EQUALS_ANYTHING)],
    ) == {
        "right": [3, 3, 0, 0],
        "blank": [0, 0, 0, 0],
        "only_visible": [0, 0, 0, 0],
        "fools_nbgrader": [0, 0, 0, 0],
    }


def test_importing_again_overwrites_nothing(course, from_nbgrader):
    (prompt := course / "problems/ps1.1/prompt.md").write_text("Mine.")
    assert "nothing was written" in grader(course, "import", from_nbgrader[0], status=1).stderr
    assert prompt.read_text() == "Mine."


def test_an_otter_master_keeps_its_questions(course, tmp_path_factory):
    _, report, handout = imported(course, tmp_path_factory, "lab", notebook(*OTTER))
    assert "worth 5 points" in report and "of which hidden: 1" in report
    assert not any(word in visible_text(handout) for word in ("842", "cheaper", "otter"))
    assert graded(
        course,
        "lab",
        handout,
        right=[("    ...", "    return 0.5 * x")],
        only_visible=[("    ...", "    return 1.5")],
        blank=[],
    ) == {"right": [3, 0], "only_visible": [1.5, 0], "blank": [0, 0]}


def test_our_own_notebook_becomes_folders_and_a_weak_test_is_named(course, tmp_path):
    cells = [
        md("## own.1 Double (2 points)\nWrite `double`."),
        "def double(x):\n    return 2 * x  # SOLUTION",
        "# check\nassert double(0) == 0",
    ]
    write_files(tmp_path, {"own.ipynb": notebook(*cells)})
    report = grader(course, "import", tmp_path / "own.ipynb").stdout
    assert "3 * x" in report.partition("can still be fooled")[2].partition("What needs you")[0]
    assert (
        course / "problems/own.1/solution.py"
    ).read_text() == "def double(x):\n    return 2 * x\n"


def test_a_course_comes_over_and_names_the_notebook_that_does_not(tmp_path):
    in_r = json.loads(nb.dump(NBGRADER[:3], kernel="ir", language="R"))
    source = {"source/a/a.ipynb": nb.dump(NBGRADER[:3]), "source/b/b.ipynb": json.dumps(in_r)}
    course = course_of(tmp_path / "course", {})
    said = grader(course, "import", write_files(tmp_path / "old", source), status=1).stdout
    assert (course / "problems/a.1/checks.py").exists()
    assert "b.ipynb is in R" in said.partition("Not imported")[2]


def test_a_notebook_moved_out_of_problems_keeps_its_shared_data(tmp_path):
    cells = [
        'n = int(open("data/n.txt").read())',
        md("## moved.1 Square (1 point)"),
        "square = n * n  # SOLUTION",
        "# check\nsquare",
    ]
    course = course_of(tmp_path, {"data/n.txt": "12"})
    write_files(course, {"moved.ipynb": notebook(*cells)})
    assert "What needs you\n  - Nothing." in grader(course, "import", "moved.ipynb").stdout
