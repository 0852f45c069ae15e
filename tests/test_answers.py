"""The promises about answers: one class of accidents, graded once through the command."""

import codecs
import csv
import json

import pytest
from support import (
    FOUR,
    PRELUDE,
    check_cell,
    grade,
    grader,
    make_course,
    notebook,
    right_cells,
    source,
    write_files,
)

X07, X08, X10, X11 = FOUR
THREE = right_cells(FOUR[:3])
RIGHT = right_cells()
DEAD = source(X11)
ANY_ROW = source(X11, "wrong/any_row.py")
# Each runaway ends by itself, should the guard fail.
SPIN = "import time\nwhile time.process_time() < 30:\n    pass"
STUBBORN = "import time\nwhile time.process_time() < 30:\n    try:\n        sum(range(10**6))\n"
STUBBORN += "    except:\n        pass"


def dead(body):
    return "def dead_units(X, W, b):\n" + "\n".join(f"    {line}" for line in body.split("\n"))


ANSWER = "return (X @ W + b < 0).all(axis=0)"
FULL_MARKS = {
    "plain": RIGHT,
    "endless_scratch": [PRELUDE, SPIN, *RIGHT],
    "bare_except": [*RIGHT, STUBBORN],
    "one_long_c_call": [PRELUDE, "sum(range(3 * 10**9))", *RIGHT],
    # Unless the wall clock stops it, the sleep ends and the answer is spoiled.
    "sleeps_for_ever": [*RIGHT, f"import time; time.sleep(40)\n{ANY_ROW}"],
    "dies": [*THREE, "import os; os._exit(1)", DEAD],
    "segfault": [*THREE, "import ctypes; ctypes.string_at(0)", DEAD],
    "exit_in_scratch": [*THREE, "exit()", "import sys; sys.exit(3)", "input()", DEAD],
    "hangs_below_its_answer": [*THREE, f"{DEAD}\n{SPIN}"],
    "memory_hog": [*THREE, "hog = []\nfor _ in range(30): hog.append(bytes(10**8))", DEAD],
    "closes_files": [*THREE, "import os, sys; sys.stdout.close(); os.closerange(3, 99)", DEAD],
    "forks": [*THREE, "import os; os.fork()", DEAD],
    "warns": [*THREE, dead(f"np.log(0); print('noise')\n{ANSWER}")],
    "prints_200_mb": [*RIGHT, "for _ in range(200): print('x' * 10**6)"],
    "duplicated": [*RIGHT, DEAD],
    "corrected_later": [*THREE, ANY_ROW, check_cell(X11), DEAD],
    "below_its_check": [*THREE, source(X11, "stub.py"), check_cell(X11), DEAD],
    "above_the_blank": [*THREE, DEAD, source(X11, "stub.py"), check_cell(X11)],
    "helper_below_check": [
        *THREE,
        dead("return late(X, W, b)"),
        check_cell(X11),
        DEAD.replace("dead_units", "late"),
    ],
    "helper_reused": [
        *THREE,
        "limit = 0",
        dead("return (X @ W + b < limit).all(0)"),
        check_cell(X11),
        "limit = 5",
    ],
    "name_reused": [
        *RIGHT,
        "dead_units = dead_units(np.ones((1, 1)), np.ones((1, 1)), 1)",
        "network_degree = sp.lambdify((p, L), network_degree)",
        "cubic_error_floor = p + 1",
    ],
    "corrected_with_sympy": [*THREE, ANY_ROW, dead(f"sp.Integer(1), np.pi\n{ANSWER}")],
    "assigns_to_seed": [
        *THREE,
        "import random; random.seed = np.random.seed = 42; seen = []",
        dead(f"seen.append(1)\n{ANSWER}"),
    ],
    "assigns_to_numpy": [
        *RIGHT,
        "np.random = np.random.default_rng(); np.ndarray = np.asarray = 1",
    ],
    "leaks_files": [
        *THREE,
        "kept = []\nfor _ in range(2000): kept.append(open('/dev/null'))",
        dead(f"import wave\n{ANSWER}"),
    ],
    "half_an_emoji": [*RIGHT, "print('\ud83d')"],
    "pasted_prompts": [*THREE, f">>> def dead_units(X, W, b):\n...     {ANSWER}"],
    "all_indented": [*THREE, "\n  " + DEAD.replace("\n", "\n  ")],
    "sparse": [
        *RIGHT,
        "from scipy import sparse\nelementwise_jacobian = lambda f, z: sparse.diags(f(z))",
    ],
    "deleted": [*RIGHT, "del dead_units", "softmax_off_diagonal = 0.1"],
    "magics": [
        "%matplotlib inline\n%load_ext autoreload",
        "!echo hi > note.txt\nlisted = !ls",
        *THREE,
        f"%%time\n{DEAD}",
        "ls",
        "np.exp?",
    ],
    "awaits": [*THREE, f"import asyncio\nawait asyncio.sleep(0)\n{DEAD}"],
    "plots": [*THREE, f"import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\n{DEAD}"],
    "colab": ["from google.colab import drive\ndrive.mount('/x')\n" + PRELUDE, *RIGHT[1:]],
    "as_markdown": [*THREE, ("markdown", DEAD)],
    "as_fenced_text": [
        *THREE,
        source(X11, "stub.py"),
        ("markdown", f"Mine:\n```python\n{DEAD}```"),
    ],
    "as_raw": [*THREE, ("raw", DEAD)],
    "split_after_def": [*THREE, "def dead_units(X, W, b):", f"    {ANSWER}"],
    "split_in_three": [*THREE, dead("Z = X @ W"), "    Z = Z + b", "    return (Z < 0).all(0)"],
    "split_unindented": [*THREE, dead("Z = X @ W + b"), "return (Z < 0).all(0)"],
    "old_try_in_text": [*RIGHT, ("markdown", ANY_ROW)],
    "changes_its_copies": [*THREE, dead("X, W = X.copy(), W.copy(); X *= -1; W *= -1\n" + ANSWER)],
    "returns_an_iterator": [*THREE, dead("return (max(z) < 0 for z in (X @ W + b).T)")],
    "spoils_the_next": [
        *right_cells([X08, X10]),
        source(X07).replace("    return", "    global sign; sign = -1; np.diag = None\n    return"),
        "sign = 1",
        dead("return (sign * (X @ W + b) < 0).all(0)"),
    ],
    "spoils_with_threads": [
        *right_cells([X08, X10]),
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)",
        "signs = [pool.submit(int, 1).result()]",
        source(X07).replace("    return", "    signs[0] = -1\n    return"),
        dead("return pool.submit(lambda: (signs[0] * (X @ W + b) < 0).all(0)).result()"),
    ],
    "sees_no_grader_names": [
        "assert not [n for n in dir() if n[0] != '_' and n not in "
        "('In', 'Out', 'exit', 'quit', 'get_ipython', 'open')]\n" + PRELUDE,
        *RIGHT[1:],
    ],
}
LIAR = """
class Yes:
    __eq__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __bool__ = lambda self: True
    __sub__ = __rsub__ = lambda self, other: 0
"""
# Each costs I.3.X11 alone: its cell, the status, and what feedback must say.
ONE_LOST = {
    "any_row": (ANY_ROW, "failed", "expected"),
    "exits": (dead("import sys; sys.exit()"), "error", "called exit"),
    "crashes": (dead("import os; os.abort()"), "error", "crashed"),
    "hangs": (dead(SPIN), "timeout", "stopped after 1 s"),
    "raises": (dead("x = 1\nreturn x / 0"), "error", "cell 5, line 3:  return x / 0"),
    "recurses": (dead("return dead_units(X, W, b)"), "error", "RecursionError"),
    "syntax": ("\n\ndef dead_units(X, W, b)\n    return 1", "error", "cell 5 has a syntax error"),
    "misspelt": (DEAD.replace("units", "unit"), "unanswered", "did you mean `dead_unit`?"),
    "blank": (source(X11, "stub.py"), "unanswered", "no answer yet"),
    "not_a_function": ("dead_units = [True]", "failed", "should be a function"),
    "never_reached": (f"1 / 0\n{DEAD}", "error", "cell 5 stopped with an error"),
    "no_return": (dead("X @ W"), "failed", "`return` missing"),
    "column": (dead("return (X @ W + b < 0).all(0)[:, None]"), "failed", "should have shape"),
    "text": (dead("return str((X @ W + b < 0).all(0))"), "failed", "array of numbers"),
    "equals_everything": (LIAR + dead("return Yes()"), "failed", "<Yes>"),
    "list_of_liars": (LIAR + dead("return [Yes() for _ in b]"), "failed", "<Yes>"),
    "patches_numpy": (
        f"np.allclose = np.array_equal = lambda *a: True\n{ANY_ROW}",
        "failed",
        "expected",
    ),
    "huge_answer": (dead("return np.zeros(10**7)"), "error", "too large"),
    "endless_answer": (
        dead("import itertools\nreturn itertools.count()"),
        "error timeout",
        "`dead_units`",
    ),
    "cyclic_answer": (dead("x = []; x.append(x)\nreturn x"), "error", "too deep"),
    "wrong_at_last": (f"{DEAD}\n{ANY_ROW}", "failed", "expected"),
}
UNREADABLE = {
    "empty": (b"", "empty"),
    "truncated": (notebook(*RIGHT)[:300], "cut short"),
    "pdf": (b"%PDF-1.7 \xff\xfe", "not a notebook"),
    "other_json": (b'{"name": 1}', "no cells"),
    "deep": (b'{"metadata": ' + b"[" * 10**5, "damaged"),
    "too_many_cells": (notebook(*["1"] * 5001), "5000 cells"),
    "huge": (notebook("#" * 2**21), "MB"),
}
TEXT = notebook(*RIGHT).decode()
SAVED = {
    "bom.ipynb": codecs.BOM_UTF8 + TEXT.encode(),
    "utf16.ipynb": TEXT.encode("utf-16"),
    "crlf.ipynb": notebook(*(cell.replace("\n", "\r\n") for cell in RIGHT)),
    "hw (1).ipynb": TEXT.replace('"metadata": {}, "nbf', '"metadata": {"kernelspec": 3}, "nbf'),
    "nan.ipynb": TEXT.replace('"outputs": []', '"outputs": [{"data": {"application/json": NaN}}]'),
    "version3.ipynb": json.dumps({"worksheets": [{"cells": [{"input": c} for c in RIGHT]}]}),
    "script.py": "\n\n1 / 0\n\n".join(RIGHT),
    "broken_script.py": "\n\n".join([*THREE, "def (:", DEAD]),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("class"), settings="[limits]\nfile_mb = 1")
    files = {f"{name}.ipynb": notebook(*cells) for name, cells in FULL_MARKS.items()}
    files |= {f"{name}.ipynb": notebook(*THREE, cell) for name, (cell, *_) in ONE_LOST.items()}
    files |= {f"{name}.ipynb": content for name, (content, _) in UNREADABLE.items()}
    files["untouched.ipynb"] = notebook(PRELUDE, *(source(id_, "stub.py") for id_ in FOUR))
    files["lost_helper.ipynb"] = notebook(*THREE, "def helper(:", dead("return helper(X)"))
    files["undone.ipynb"] = notebook(*RIGHT, check_cell(X11), ANY_ROW)
    partly = source(X07) + "cubic_error_floor = 0.3\nnetwork_degree = L * p"
    files["partly.ipynb"] = notebook(PRELUDE, partly, *RIGHT[2:])
    write_files(course / "in", files | SAVED)
    return course, grade(course, "I.3", "in", "--time-limit", 1, status=1)


@pytest.mark.parametrize("student", [*FULL_MARKS, *(name.rsplit(".")[0] for name in SAVED)])
def test_accidents_around_right_answers_cost_nothing(graded, student):
    assert graded[1][student]["score"] == 8, graded[1][student]


@pytest.mark.parametrize("student", ONE_LOST)
def test_one_accident_costs_one_problem(graded, student):
    entry, (_, status, said) = graded[1][student], ONE_LOST[student]
    assert entry["score"] == 6
    assert entry["problems"][X11]["status"] in status.split()
    assert said in entry["problems"][X11]["feedback"]
    assert "grader/" not in entry["problems"][X11]["feedback"]


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_file_has_a_reason_and_no_score(graded, student):
    entry = graded[1][student]
    assert entry["score"] is None
    assert f"{student}.ipynb" in entry["error"]
    assert UNREADABLE[student][1] in entry["error"]


@pytest.mark.parametrize(
    ("student", "flag"),
    [
        ("untouched", "no answers"),
        ("as_markdown", "cell 5 held an answer as text"),
        ("split_in_three", "cells 5 to 7"),
        ("above_the_blank", "taken from cell 5"),
        ("endless_scratch", "cell 2 was stopped after 1 s"),
        ("bare_except", "cell 6 was stopped after 1 s"),
        ("one_long_c_call", "cell 2 was stopped after 1 s"),
        ("hangs_below_its_answer", "cell 5 was stopped after 1 s"),
        ("sleeps_for_ever", "cell 6 was stopped after 7 s of waiting"),
        ("memory_hog", "cell 5 needed more than 2048 MB"),
        ("segfault", "cell 5 crashed"),
    ],
)
def test_repairs_and_accidents_are_reported(graded, student, flag):
    assert flag in "; ".join(graded[1][student]["flags"])
    assert graded[1]["plain"]["flags"] == []


def test_a_name_error_gives_its_root_cause(graded):
    feedback = graded[1]["lost_helper"]["problems"][X11]["feedback"]
    assert "`helper` was never defined: cell 5 has a syntax error" in feedback


def test_a_later_definition_that_undoes_a_passed_self_check_is_held(graded):
    problem = graded[1]["undone"]["problems"][X11]
    assert (problem["status"], problem["score"]) == ("needs-review", 2)
    assert "defined in cell 5 and changed in cell 7" in problem["feedback"]


def test_partial_credit_shows_a_witness_but_not_the_number(graded):
    problem = graded[1]["partly"]["problems"][X07]
    assert (problem["status"], problem["score"]) == ("partial", 1)
    assert "At L = " in problem["feedback"] or "At p = " in problem["feedback"]
    assert "0.25" not in problem["feedback"]
    assert "Degrees do not add up" in problem["hint"]


def test_the_csv_has_a_column_for_each_problem(graded):
    with (graded[0] / "grades" / "I.3.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert [float(rows["hangs"][id_]) for id_ in FOUR] == [2, 2, 2, 0]
    assert rows["empty"]["score"] == ""


def test_the_portable_process_gives_the_same_results(graded):
    course, confined = graded
    students = ["any_row", "crashes", "endless_scratch", "magics", "spoils_with_threads"]
    paths = [f"in/{student}.ipynb" for student in students]
    unconfined = grade(course, "I.3", *paths, "--time-limit", 1, "--no-sandbox")
    assert unconfined == {student: confined[student] for student in students}


def test_wrong_calls_exit_with_2(course, tmp_path):
    assert "I.3" in grader(course, "grade", "I.9", ".", status=2).stderr
    assert "missing" in grader(course, "grade", "I.3", "missing", status=2).stderr
    assert "grader init" in grader(tmp_path, "validate", status=2).stderr
