"""The course that ships, and its example class. `grader validate` proves each problem."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support import REPOSITORY, grade

from grader.courses.native.course import NativeCourse

COURSE = NativeCourse(REPOSITORY)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name in ("problems", "examples"):
        shutil.copytree(REPOSITORY / name, root / name)
    return root


@pytest.mark.parametrize("chapter", ["I.3", "I.4"])
def test_the_reference_earns_all_automatic_marks_and_the_template_none(copy, chapter):
    for folder in ("reference", "student_template"):
        shutil.copy(REPOSITORY / folder / f"{chapter}.ipynb", copy / f"{folder}.ipynb")
    entries = grade(copy, chapter, "reference.ipynb", "student_template.ipynb")
    problems = entries["reference"]["problems"]
    unpassed = {id_: each["status"] for id_, each in problems.items() if each["status"] != "passed"}
    assert unpassed == ({"I.3.X17": "needs-review"} if chapter == "I.3" else {})
    assert entries["reference"]["flags"] == []
    blank = entries["student_template"]
    assert (blank["score"], blank["flags"]) == (0, ["no answers"])


@pytest.mark.parametrize("chapter", ["I.3", "I.4"])
def test_the_template_runs_from_top_to_bottom_with_no_error(chapter, tmp_path):
    from nbclient import NotebookClient
    from nbformat import read

    notebook = read(REPOSITORY / "student_template" / f"{chapter}.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert notebook.cells[-1].outputs[0].data["text/plain"].startswith("0 of ")


def test_the_demo_grades_each_example_as_it_describes_itself(copy):
    done = subprocess.run(
        [sys.executable, copy / "examples/demo.py"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "Hint: " in done.stdout
    entries = json.loads((copy / "grades/demo/I.3.json").read_text())["submissions"]
    scores = {entry["student"]: entry["score"] for entry in entries}
    best = scores["all-right"]
    assert best == entries[0]["max_score"] - 1.5  # The written part waits for the instructor.
    assert [scores[who] for who in ("other-methods", "damaged-cells", "from-colab")] == [best] * 3
    assert [scores[who] for who in ("crash", "endless-loop")] == [best - 2] * 2
    assert [scores[who] for who in ("tries-to-cheat", "untouched", "cut-short")] == [0, 0, None]


def test_each_problem_has_other_right_answers_mistakes_and_its_row_in_the_docs():
    table = (REPOSITORY / "docs" / "course.md").read_text()
    assert len(COURSE.ids) == 38
    for problem in map(COURSE.problem, COURSE.ids):
        assert len(problem.answer_files("right")) >= 2 and len(problem.answer_files("wrong")) >= 3
        row = f"| {problem.id} | {problem.title} | {problem.strand} | {problem.max_score:g} |"
        assert row in re.sub(r" \((variant|written part)\)", "", table)
