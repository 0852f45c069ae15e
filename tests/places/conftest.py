import json

import pytest
from support import grader, make_course, source

X07, X11 = "I.3.X07", "I.3.X11"


@pytest.fixture(scope="session")
def worked_notebook(tmp_path_factory):
    """From student_template/, with one right answer, one that raises, and a cell that raises."""
    course = make_course(tmp_path_factory.mktemp("course"), [X07, X11], "[limits]\ncpu_seconds = 5")
    grader(course, "build")
    notebook = json.loads((course / "student_template" / "I.3.ipynb").read_text())
    answers = {
        "I-3-X07-answer": source(X07),
        "I-3-X11-answer": "def dead_units(X, W, b):\n    print('here')\n    return 1 / 0\n[][0]",
    }
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], "".join(cell["source"]))
    return notebook
