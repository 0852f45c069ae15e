"""A statement that fails only where it is graded costs nothing, or else the problem is held."""

import ast
import socket

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import FOUR, PRELUDE, grade, make_course, notebook, source, write_files

from grader.runtime.student.refusals import Refusals

X11 = FOUR[3]
RIGHT = source(X11)
WRONG = source(X11, "wrong/any_row.py")
USES_LIMIT = "def dead_units(X, W, b):\n    return (X @ W + b < limit).all(0)"
DOWNLOAD = "from urllib.request import urlopen\n"
DOWNLOAD += "limit = float(urlopen('http://127.0.0.1:{port}', timeout=1).read())"
ASKS_AGAIN = """
for _ in range(10**7):
    try:
        age = int(input())
        break
    except:
        print("Try again")
"""
# Each is one cell, with what the instructor must be told.
FULL_MARKS = {
    "input": (f"name = input('Name?')\nprint(name.upper())\n{RIGHT}", "line 1 was skipped"),
    "password": (f"import getpass\nkey = getpass.getpass()\n{RIGHT}", "asks for input"),
    "asks_again": (ASKS_AGAIN + RIGHT, "asks for input"),
    "download": (f"{DOWNLOAD}\n{RIGHT}", "needs the network"),
    "own_disk": (f"data = np.loadtxt('/Users/me/x.csv')\ndata.sum()\n{RIGHT}", "file or folder"),
    "windows": (f"open(r'C:\\Users\\me\\x.csv').read()\n{RIGHT}", "x.csv"),
    "library": (f"import absent as a\na.start()\n{RIGHT}", "imports 'absent'"),
    "magic": (f"%tensorflow_version 2.x\n{RIGHT}", "line 1 was skipped"),
    "mended": (f"limit = float(input())\n{USES_LIMIT}\nlimit = 0", "asks for input"),
}
HELD = {
    "typed_limit": (f"limit = float(input())\n{USES_LIMIT}", "`dead_units` depends on cell 2"),
    "typed_later": (f"{USES_LIMIT}\nlimit = float(input())", "line 3, which asks for input"),
    "stale_limit": (f"n = 5\nn = float(input())\nlimit = n / 2\n{USES_LIMIT}", "line 2, which"),
    "appended": (f"xs = [5]\nxs.append(input())\nlimit = xs[-1]\n{USES_LIMIT}", "line 2, which"),
    "global": (
        f"def ask():\n    global limit\n    limit = input()\nask()\n{USES_LIMIT}",
        "line 4, which",
    ),
    "downloaded": (f"{DOWNLOAD}\n{USES_LIMIT}", "line 2, which needs the network"),
    "imported": ("from my_helpers import dead_units", "(my_helpers)"),
    "star": (f"from my_helpers import *\n{USES_LIMIT}", "(my_helpers)"),
    "timed": (f"%%time\nimport absent\n{RIGHT}", "(absent)"),
    "killed_cell": (f"import os; os.kill(os.getpid(), 9)\n{RIGHT}", "ran out of memory"),
    "killed_call": ("import os\ndef dead_units(*_): os.kill(os.getpid(), 9)", "ran out of memory"),
    "inside": ("def dead_units(X, W, b):\n    import absent", "the answer needs a library"),
}
LOST = {
    "wrong_beside": f"X = input()\n{WRONG}\nprint(dead_units(X, 1, 1))",
    "own_error": f"name = input()\n1 / 0\n{RIGHT}",
    "asks_inside": "def dead_units(X, W, b):\n    return input()",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("class"), [X11])
    cells = {name: cell for name, (cell, _) in (FULL_MARKS | HELD).items()} | LOST
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = str(server.getsockname()[1])
        for name, cell in cells.items():
            content = notebook(PRELUDE, cell.replace("{port}", port))
            write_files(course / "in", {f"{name}.ipynb": content})
        return grade(course, "I.3", "in", "--jobs", 1, "--time-limit", 5)


@pytest.mark.parametrize("student", FULL_MARKS)
def test_the_rest_of_the_cell_runs(graded, student):
    assert graded[student]["problems"][X11]["status"] == "passed", graded[student]
    assert FULL_MARKS[student][1] in "; ".join(graded[student]["flags"])


@pytest.mark.parametrize("student", HELD)
def test_an_answer_that_needed_it_is_held(graded, student):
    assert graded[student]["problems"][X11]["status"] == "needs-review", graded[student]
    assert HELD[student][1] in "; ".join(graded[student]["flags"])


@pytest.mark.parametrize("student", LOST)
def test_the_student_s_own_mistake_is_not_held(graded, student):
    assert graded[student]["problems"][X11]["status"] in ("failed", "error"), graded[student]


FORMS = [
    "{0} = input()",
    "{0} = 'fixed'",
    "{0} = str({1}) + str({2})",
    "{0} = [str({1}) for _ in range(2)]",
    "def show(): return str({1})",
    "{0} = show()",
    "box.append(str({1}))",
    "{0} = str(box)",
    "if len(str({1})) % 2: {0} = 'odd'",
]
STATEMENTS = st.builds(str.format, st.sampled_from(FORMS), *[st.sampled_from("abc")] * 3)


@given(st.lists(STATEMENTS, max_size=8))
@example(["a = input()", "if len(b): a = 'odd'"])
def test_whatever_depends_on_what_was_typed_is_known_to(statements):
    lines = ["a = b = c = ''", "box = []", "def show(): return ''", *statements]
    on_laptops = [{"input": lambda: "1"}, {"input": lambda: "22"}]
    for names in on_laptops:
        exec("\n".join(lines), names)
    graded = {"input": lambda: open("/absent/keyboard")}  # noqa: SIM115
    refusals = Refusals(graded, str)
    for line in lines:
        error = None
        try:
            exec(line, graded)
        except OSError as refused:
            error = refused
        refusals.explains(ast.parse(line).body[0], error, cell=1)
    for name in "abc":
        if any(names[name] != graded[name] for names in on_laptops):
            assert refusals.cause_of([name]), name
