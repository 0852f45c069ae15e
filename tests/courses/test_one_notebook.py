"""An assignment that is written as one notebook."""

import ast
import json
import re
import zipfile

import jupytext
import nbformat
import pytest
from courses.authored import cells_of, course_of, filled_in, md
from hypothesis import given
from hypothesis import strategies as st
from nbclient import NotebookClient
from support import grade, grader, notebook, write_files

from grader.courses import open_course
from grader.courses.native.outline.cells import Solution
from grader.courses.native.outline.gaps import marked_lines, stub_of
from grader.errors import GraderError
from grader.limits import Limits
from grader.notebook.markers import practice_in
from grader.notebook.read import read_cells
from grader.selfcheck.payload import Payload

MEANS = 'means = sales.groupby("city").price.mean()'
SALES = "city,price\nOslo,4\nLima,1\nOslo,8\nLima,2\nPune,5\n"
LESSON = [
    md("# Prices"),
    'import pandas as pd\nfrom grader import problem\nsales = pd.read_csv("data/sales.csv")',
    md("## week1.1 Mean price (2 points)\nFind each city's mean price."),
    f"{MEANS}  # SOLUTION",
    "# check\nmeans",
    '# wrong: A total is not a mean.\nmeans = sales.groupby("city").price.sum()',
    '# right\nmeans = sales.groupby("city")["price"].agg("mean")',
    "means.head()",
    md("## week1.2 The spread (1 point)"),
    md("How far apart are the dearest and the cheapest?"),
    "spread = means.max() - means.min()  # SOLUTION",
    "# check hidden\nspread",
    md("## week1.3 Discount (3 points)"),
    "def discounted(price, share):\n    ### BEGIN SOLUTION\n"
    "    return price * (1 - share)\n    ### END SOLUTION",
    '# check\n@problem.cases("discounted")\ndef prices(rng, size):\n    """Takes off a share."""\n'
    "    return [float(rng.integers(1, 50)), float(rng.integers(1, 9) / 10)]",
    "# check hidden\nassert discounted(1234, 0.5) == 617",
    md("## week1.4 Why (2 points)\nWhy use the mean?"),
    md("### BEGIN SOLUTION\nIt pools them.\n- Mentions every sale (2 points)\n### END SOLUTION"),
    md("That is all."),
    'print("done")',
]
ANSWERS = [
    ("means = ...", MEANS),
    ("spread = ...", "spread = means.max() - means.min()"),
    ("raise NotImplementedError", "return price - price * share"),
]


def course_with(root, cells, name="week1.ipynb"):
    return course_of(root, {name: notebook(*cells), "data/sales.csv": SALES, "prelude.py": ""})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = course_with(tmp_path_factory.mktemp("course"), LESSON)
    assert "FAIL" not in grader(course, "release", "week1").stdout
    return course


@pytest.fixture(scope="module")
def handout(course):
    return (course / "release/week1.ipynb").read_bytes()


@pytest.fixture(scope="module")
def results(course, handout):
    summed = ("means = ...", MEANS.replace("mean()", "sum()"))
    work = {"right": ANSWERS, "blank": [], "summed": [summed, *ANSWERS[1:]]}
    write_files(course / "class", {f"{who}.ipynb": filled_in(handout, *work[who]) for who in work})
    return grade(course, "week1", "class", status=None)


def scores(entry):
    return [problem["score"] for problem in entry["problems"].values()]


def test_it_runs_from_top_to_bottom_in_jupyter(course):
    authored = nbformat.read(course / "problems/week1.ipynb", 4)
    resources = {"metadata": {"path": course / "problems"}}
    ran = NotebookClient(authored, kernel_name="python3", resources=resources).execute()
    assert ran.cells[-1].outputs[0].text == "done\n"


def test_the_handout_keeps_the_order_and_gives_nothing_away(handout):
    text = "\n".join(source for _, source in cells_of(handout) if "grader.setup" not in source)
    order = ["# Prices", "read_csv", "## week1.1", "means = ...", "means.head()", "## week1.2"]
    places = [text.index(part) for part in [*order, "That is all", 'print("done")']]
    assert places == sorted(places)
    for secret in ("groupby", "means.max", "1 - share", "617", "pools", "every sale", "SOLUTION"):
        assert secret not in text
    assert "import problem" not in text
    cells = read_cells("week1.ipynb", handout, Limits())
    shipped = repr([suite.checks for suite in Payload.decode(practice_in(cells)).suites])
    assert not re.search(r"discounted\(1234|every sale|groupby", shipped)
    nbformat.validate(json.loads(handout))


def test_right_answers_earn_their_points_and_the_blank_none(results):
    assert scores(results["right"]) == [2, 1, 3, 0]
    assert results["right"]["max_score"] == 8
    assert (results["blank"]["score"], results["blank"]["flags"]) == (0, ["no answers"])


def test_a_mistake_gets_its_hint_and_costs_once(results):
    assert scores(results["summed"]) == [0, 1, 3, 0]
    assert results["summed"]["problems"]["week1.1"]["hint"] == "A total is not a mean."


@pytest.mark.parametrize(("ending", "form"), [("py", "py:percent"), ("md", "md"), ("md", "myst")])
def test_a_text_form_is_the_same_assignment(course, tmp_path, ending, form):
    text = jupytext.writes(nbformat.reads(notebook(*LESSON).decode(), 4), form)
    course_of(tmp_path, {f"week1.{ending}": text, "data/sales.csv": SALES})
    theirs, ours = (open_course(root).assignment("week1").parts for root in (tmp_path, course))
    assert [(p.id, p.title, p.max_score) for p in theirs] == [
        (p.id, p.title, p.max_score) for p in ours
    ]


HEADING = md("## week1.1 Sum (1 point)")


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ([HEADING, "### BEGIN SOLUTON\nx = 1\n### END SOLUTION"], "cell 2: line 1 looks like"),
        ([HEADING, "### BEGIN SOLUTION\nx = 1"], "cell 2: line 1 begins a solution with no end"),
        ([HEADING, "x = 1  # SOLUTON"], "cell 2: line 1 looks like `# SOLUTION`"),
        ([HEADING, "# Solution\nx = 1"], "cell 2: line 1 looks like `# SOLUTION`"),
        ([HEADING, "x = 1  # SOLUTION", "# check hiden\nx"], "cell 3 .* write `# check hidden`"),
        ([HEADING, "x = 1  # SOLUTION"], "cell 1: week1.1 has no check"),
        ([HEADING, "x = 1", "# check\nx"], "cell 1: week1.1 has no solution"),
        ([HEADING, "x = (  # SOLUTION", "# check\nx"], "cell 2 has a syntax error in line 1"),
        ([HEADING, "x = 1  # SOLUTION", "# check\nx", "# wrong\nx = 2"], "cell 4 has no hint"),
        ([HEADING, md("### BEGIN SOLUTION\nBecause.")], "cell 2 has a solution marker with no"),
        ([HEADING, md("## Next (2 points)"), "y = 1  # SOLUTION"], "cell 3 .* which has no ID"),
        ([HEADING, md("**SOLUTION:** Because.")], "cell 2 has a solution marker"),
        (["x = 1  # SOLUTION", HEADING], "cell 1 .* no problem has begun"),
        ([md("## week2.1 Sum (1 point)")], "cell 1 .* Write `## week1.1 Sum`"),
        ([HEADING, "x = 1  # SOLUTION", "# check\nx", HEADING], "cell 4 starts week1.1 a second"),
    ],
)
def test_a_slip_names_its_cell_and_the_fix(tmp_path, cells, complaint):
    with pytest.raises(GraderError, match=f"problems/week1.ipynb, {complaint}"):
        open_course(course_with(tmp_path, cells)).assignment("week1")


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        (["y = 2", "z = 3\nx = y / 0  # SOLUTION", "# check\nx"], "cell 3, line 2: ZeroDivision"),
        (
            [md("Try `x = sum(range(1000))`."), "x = sum(range(1000))  # SOLUTION", "# check\nx"],
            "reaches students",
        ),
    ],
)
def test_a_failing_solution_or_a_leak_is_not_released(tmp_path, cells, complaint):
    done = grader(course_with(tmp_path, [HEADING, *cells]), "release", "week1", status=1)
    assert complaint in done.stderr and "not released" in done.stderr
    assert not (tmp_path / "release").exists() and not (tmp_path / "problems/.released").exists()


def test_a_weak_check_is_named_but_released_and_can_be_waived(tmp_path):
    solution = "def sign(x):\n    return 1 if x > 0 else -1  # SOLUTION"
    check = "# check\n[sign(x) for x in (-3, 0.5, 3)]"
    said = grader(course_with(tmp_path, [HEADING, solution, check]), "release", "week1").stdout
    assert "x >= 0" in said and (tmp_path / "release/week1.ipynb").exists()
    waiver = next(line.strip() for line in said.split("\n") if "# waive" in line)
    grader(course_with(tmp_path, [HEADING, solution, f"{check}\n{waiver}"]), "validate")


@pytest.mark.parametrize(
    ("source", "stub"),
    [
        ("a, b = f(\n    1,\n)  # SOLUTION", "a, b = ..., ..."),
        ('df["c"] = df.a + 1  # SOLUTION', 'df["c"] = ...'),
        ("def f(x):\n    return x + 1  # SOLUTION", "def f(x):\n    return ..."),
        ("if n > 2:  # SOLUTION\n    a = 1", "if ...:\n    a = 1"),
        (
            "class a:\n    n = 1\n    ### BEGIN SOLUTION\n    def m(): 1\n    ### END SOLUTION",
            "class a:\n    n = 1\n    # YOUR CODE HERE\n    ...",
        ),
        ("while n > 2:  # SOLUTION\n    n -= 1", "..."),
        (
            "### BEGIN SOLUTION\ndef f(x, k=2):\n    return x\nhelper = 1\na = 2\n### END SOLUTION",
            "# YOUR CODE HERE\ndef f(x, k=2):\n    raise NotImplementedError\na = ...",
        ),
    ],
)
def test_a_gap_leaves_a_stub_that_names_the_answer(source, stub):
    assert stub_of(Solution(1, source, marked_lines(source)), {"f", "a", "b"}) == stub


PROGRAM = [
    "class A(B0):",
    "    def m(self, x):",
    "        y = s1 + x",
    "        for i in s2:",
    "            if s3:",
    "                y += s4",
    "            else:",
    "                y -= s5",
    "        return s6(y)",
    "a = g(",
    "    s7,",
    ")",
    "try:",
    "    s8()",
    "except E:",
    "    a = s9",
]


WITH_SECRETS = [n for n, line in enumerate(PROGRAM) if re.search(r"s\d", line)]


@given(st.sets(st.sampled_from(WITH_SECRETS), min_size=1))
def test_any_marked_lines_leave_valid_python_without_their_secrets(marked):
    source = "\n".join(
        f"{line}  # SOLUTION" if n in marked else line for n, line in enumerate(PROGRAM)
    )
    stub = stub_of(Solution(1, source, marked_lines(source)), {"A", "a"})
    left = {node.id for node in ast.walk(ast.parse(stub)) if isinstance(node, ast.Name)}
    assert not any(name in PROGRAM[n] for n in marked for name in left if name[1:].isdigit())


def test_the_starter_notebook_is_valid(tmp_path):
    grader(tmp_path, "init", "mine", "--notebook")
    assert "1 valid, 0 to fix" in grader(tmp_path / "mine", "validate").stdout


def test_a_cell_can_declare_variants_formulas_and_limits(tmp_path):
    cells = [
        "import sympy as sp\nfrom grader import Problem, problem",
        md("## week1.1 Slope (2 points)\nDifferentiate $a x^2$."),
        '@problem.variant\ndef numbers(rng):\n    return {"a": int(rng.integers(3, 900))}',
        'slope = 2 * a * sp.Symbol("x")  # SOLUTION',
        md("Type it as text, if you like."),
        '# check\nproblem = Problem("Slope", limits={"cpu_seconds": 77})\n'
        'problem.formula("slope", {"x": "real"})',
    ]
    grader(course_with(tmp_path, cells), "release", "week1", "--student", "s1")
    handout = (tmp_path / "release/week1/s1/week1.ipynb").read_bytes()
    a = int(re.search(rb'"a = (\d+)', handout)[1])
    sources = [source for _, source in cells_of(handout)]
    assert sources[sources.index("slope = ...") - 1].endswith(f"a = {a}")
    write_files(tmp_path, {"s1.ipynb": filled_in(handout, ("slope = ...", f'slope = "{2 * a}x"'))})
    assert grade(tmp_path, "week1", "s1.ipynb")["s1"]["score"] == 2
    assert open_course(tmp_path).assignment("week1").limits.cpu_seconds == 77


def test_large_data_goes_beside_the_notebook_and_edits_are_kept(tmp_path):
    cells = [HEADING, 'size = len(open("data/big.txt").read())  # SOLUTION', "# check\nsize"]
    course = course_of(tmp_path, {"week1.ipynb": notebook(*cells), "data/big.txt": "x" * 3_000_000})
    assert "hand out both" in grader(course, "release", "week1").stdout
    assert zipfile.ZipFile(course / "release/week1-data.zip").namelist() == ["data/big.txt"]
    released = course / "release/week1.ipynb"
    released.write_bytes(edited := filled_in(released.read_bytes(), ("size = ...", "size = 3")))
    assert "edited" in grader(course, "release", "week1", status=1).stderr
    assert released.read_bytes() == edited
