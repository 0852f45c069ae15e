"""The self-check in a running IPython, and its agreement with the grade."""

import json
import os
import random
import re
import signal
import sys
import threading
from contextlib import closing

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from small_course import DOUBLE, GAP, PROBLEMS, TRIPLE, write_small_course

from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.notebook.write import NewCell, notebook_bytes
from grader.results import Job
from grader.selfcheck.saved import check_with
from grader.values import stretching

# Each runaway ends by itself, should the limit fail.
SPIN = "import time\nend = time.monotonic() + 20\nwhile time.monotonic() < end:\n    pass"
STUBBORN = SPIN.replace(
    "pass", "try:\n        sum(i for i in range(10**5))\n    except:\n        pass"
)


def double(body):
    return "def double(x):\n" + "\n".join(f"    {line}" for line in body.split("\n"))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The assignment, a launcher, and the handout's cells, which use the installed grader."""
    root = write_small_course(tmp_path_factory.mktemp("course"), "[limits]\ncpu_seconds = 0.4")
    assignment = NativeAssignment(NativeCourse(root), "w")
    with closing(authoring_launcher(root)) as launcher:
        stored = json.loads(assignment.handout("default", launcher).content)["cells"]
        cells = {c["id"]: NewCell(c["id"], c["cell_type"], "".join(c["source"])) for c in stored}
        payload = markers.practice_in([Cell(1, "code", cells["setup"].source)])
        cells["setup"] = NewCell("setup", "code", markers.setup_code(payload, None))
        yield assignment, launcher, cells


class Student:
    def __init__(self, cells, sends_ids=True):
        self.cells = list(cells.values())
        self.sends_ids = sends_ids
        self.shell = InteractiveShell.instance()
        self.restart()

    def restart(self):
        if kernel := vars(self.shell).pop("_grader_kernel", None):
            kernel.cells.detach()
        self.shell.reset()

    def place(self, id_):
        return [cell.id for cell in self.cells].index(id_)

    def write(self, id_, source):
        self.cells[self.place(id_)] = NewCell(id_, "code", source)

    def run(self, id_, source=None):
        if source is not None and id_ in [cell.id for cell in self.cells]:
            self.write(id_, source)
        source = self.cells[self.place(id_)].source if source is None else source
        with capture_output() as captured:
            self.shell.run_cell(source, store_history=True, cell_id=id_ if self.sends_ids else None)
        return captured.stdout + "\n".join(each.data["text/plain"] for each in captured.outputs)

    def run_all(self):
        return {cell.id: self.run(cell.id) for cell in list(self.cells) if cell.kind == "code"}

    def start(self):
        self.run("setup"), self.run("prelude")
        return self

    def save(self, name="w.ipynb"):
        with open(name, "wb") as file:
            file.write(notebook_bytes(self.cells))


@pytest.fixture
def student(course, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    student = Student(course[2])
    yield student
    student.restart()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("sends_ids", [True, False])
@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ("def double(x)\n    return 2 * x", "has a syntax error"),
        (f"1 / 0\n{DOUBLE}", "ZeroDivisionError"),
        ("double = ...", "no answer yet"),
        (GAP, "no answer yet"),
    ],
)
def test_an_answer_is_withdrawn_when_its_cell_fails_or_is_reset(student, sends_ids, edit, said):
    student.sends_ids = sends_ids
    student.start().run("w-2-answer", DOUBLE)
    assert "1 / 1" in student.run("w-2-check")
    student.run("w-2-answer", edit)
    assert "0 / 1" in (shown := student.run("w-2-check")) and said in shown, shown
    assert "0 of 6 points" in student.run("summary")
    student.run("w-2-answer", DOUBLE)
    assert "1 / 1" in student.run("w-2-check")


def test_a_deleted_cell_and_a_broken_helper_are_withdrawn(student):
    student.start().run("w-1-answer", "t = 17")
    student.run("helper", "def times(x):\n    return 2 * x")
    student.run("w-2-answer", double("return times(x)"))
    assert "1 / 1" in student.run("w-1-check") and "1 / 1" in student.run("w-2-check")
    student.run("helper", "def times(x:")
    assert "`times` was never defined" in student.run("w-2-check")
    student.shell.parent_header = {"metadata": {"deletedCells": ["w-1-answer"]}}
    assert "0 / 1" in student.run("w-1-check")


def test_an_earlier_problem_s_answer_does_not_stand_in_for_a_cell_that_failed(student):
    student.start().run("w-3-answer", "rows = [1, 2, 3]")
    student.run("w-3-check")
    student.run("w-4-answer", "rows = sorted(rows")
    assert "syntax error" in student.run("w-4-check")


def test_reuse_in_the_same_cell_or_a_later_problem_does_not_undo_an_answer(student):
    student.write("w-1-answer", "t = 17\nfor t in range(3): pass\nt")
    student.write("w-2-answer", f"{DOUBLE}\ndouble = double(4)")
    student.write("w-3-answer", "rows = [3, 1, 2]")
    student.write("w-4-answer", "rows.sort()")
    shown = student.run_all()
    assert "4 of 6 points" in shown["summary"] and "restart the kernel" in shown["summary"]
    assert "Run this problem's cells again" in student.run("w-3-check")
    assert student.shell.user_ns["double"] == 8


@pytest.mark.parametrize("body", [SPIN, STUBBORN, f"{SPIN}\n".replace("20", "1") + "return 2 * x"])
def test_it_has_the_grade_s_time_limit(student, body):
    student.start().run("w-2-answer", double(body))
    shown = student.run("w-2-check")
    assert "`double` was stopped after 0.4 s" in shown and "double(x=" in shown, shown


def test_an_interrupt_gives_the_same_short_message(student):
    student.start().shell.user_ns["press_stop"] = threading.Timer(
        0.01, os.kill, [os.getpid(), signal.SIGINT]
    ).start
    student.run("w-2-answer", double("import time\npress_stop()\ntime.sleep(20)"))
    shown = student.run("w-2-check")
    assert "`double` was stopped after" in shown and "Traceback" not in shown


def test_after_a_restart_it_says_which_cells_to_run(student):
    assert student.run("w-2-check") == "Run the cells above first, from the top.\n"
    student.run("setup")
    assert "run its cell first" in student.run("w-2-check")
    student.run("w-2-answer", double("return math.floor(2 * x)"))
    shown = student.run("w-2-check")
    assert "`math` comes from a cell that has not run" in shown and "0 / 1" not in shown


def test_it_shows_prints_and_says_what_it_did_not_check(student):
    student.start().run("w-2-answer", double("print('x is', x)\nreturn 2 * x"))
    assert re.search(r"1 / 1.*Your code printed.*x is \d", student.run("w-2-check"), re.S)
    assert "Not checked here" in student.run("w-5-check")


def test_a_name_that_we_handed_out_is_not_taken_for_a_slip(student):
    student.start().run("w-3-answer", "row = [1]")
    assert "did you mean `row`" in student.run("w-3-check")
    student.run("w-2-answer"), student.run("w-4-given")
    assert "did you mean" not in student.run("w-2-check")


def test_the_closing_check_judges_the_saved_file_afresh(student):
    student.start().run("below", "answer = 17")
    student.run("w-1-answer", "t = answer")
    assert "1 / 1" in student.run("w-1-check")
    student.save()
    shown = student.run("summary")
    assert "0 of 6 points" in shown and "`w.ipynb` as it was saved at" in shown
    assert "NameError" in shown and "not saved" not in shown
    student.save("copy.ipynb")  # Now it cannot tell which file is this notebook.
    assert "restart the kernel and run all" in student.run("summary")


def test_pbkdf2_is_the_same_without_openssl(monkeypatch):
    expected = stretching.stretched(b"secret", b"salt", 50)
    monkeypatch.delattr(stretching.hashlib, "pbkdf2_hmac")
    assert stretching.stretched(b"secret", b"salt", 50) == expected


CHECKED = list(PROBLEMS)[:4]  # The last one is checked only for the grade.
# For each problem: a right answer, a wrong one, and a later use of its name.
WORK = {
    "w-1": ("u = 16\nt = u + 1", "t = 18", "for t in range(3): pass"),
    "w-2": (f"{DOUBLE}\nassert double(1)", TRIPLE, "double = 2"),
    "w-3": ("rows = [3, 1]\nrows.append(2)", "rows = [3]", "len(rows)"),
    "w-4": ("rows = [2, 1, 3]\nrows.sort()", "rows = rows[:2]", "del rows"),
    "w-5": ("slope = 3", 'slope = "3*x"', "def slope(): return 3"),
}


def sources(student):
    return " | ".join(" ".join(cell.source.split())[:24] for cell in student.cells[2:])


def edit_at_random(student, rng, fresh_id):
    """One ordinary edit, which is run as a student would run it."""
    problem = rng.choice(list(WORK))
    right, wrong, reuse = WORK[problem]
    own = f"{problem}-answer"
    below = student.place(own) + rng.choice([1, 2])
    anywhere = rng.randrange(student.place(own) + 1, len(student.cells))
    match rng.choice(["answer", "redefine", "reuse", "reorder", "split", "break", "restart"]):
        case "answer":
            student.run(own, rng.choice([right, wrong]))
        case "break":
            student.run(own, rng.choice([f"1 / 0\n{right}", f"{right}\n(", "# Later."]))
        case "redefine" | "reuse" as how:
            source = reuse if how == "reuse" else rng.choice([right, wrong])
            student.cells.insert(rng.choice([below, anywhere]), NewCell(fresh_id, "code", source))
            student.run(fresh_id)
        case "reorder":
            student.cells.insert(anywhere - 1, student.cells.pop(student.place(own)))
        case "split":
            first, _, second = right.rpartition("\n")
            student.cells.insert(student.place(own) + 1, NewCell(fresh_id, "code", second))
            student.run(own, first), student.run(fresh_id)
        case "restart":
            student.restart()
            student.start()


@pytest.mark.parametrize("seed", range(int(os.environ.get("GRADER_TEST_SEEDS", 8))))
def test_the_self_check_and_the_grade_agree_after_ordinary_edits(course, student, tmp_path, seed):
    assignment, launcher, _ = course
    rng = random.Random(seed)
    student.start()
    for problem, (right, *_) in WORK.items():
        student.run(f"{problem}-answer", right)
    for step in range(rng.randint(1, 6)):
        edit_at_random(student, rng, f"added{step}")

    def grade(cells):
        job = Job("s", "w.ipynb", notebook_bytes(cells), {}, tuple(PROBLEMS))
        return assignment.grade(job, launcher).problems

    def verdicts(results):
        return {
            id_: (each.score, each.status, each.held)
            for id_, each in results.items()
            if id_ in CHECKED
        }

    student.save()
    closing_check = check_with(tmp_path / "w.ipynb", launcher).problems
    assert verdicts(closing_check) == verdicts(grade(student.cells)), sources(student)
    # After a restart, each self-check shows the grade of the notebook down to that cell.
    student.restart()
    student.cells.pop(student.place("summary"))
    shown = student.run_all()
    for id_ in CHECKED:
        check = f"{id_.replace('.', '-')}-check"
        graded = grade(student.cells[: student.place(check) + 1])[id_]
        if not graded.held:
            assert f" {graded.score:g} / " in shown[check], f"{graded}\n{sources(student)}"
