"""Real nbgrader releases and grades a chapter that we exported, and so do we."""

import shutil
from types import SimpleNamespace

import pytest
from nbcourse.courses import dump, filled, grade, nbgrader, read_cells, run, scores, stored
from support import make_course, source, write_files

PROBLEMS = ["I.3.X08", "I.3.X10", "I.3.X11"]
IDS = [problem.replace(".", "-") for problem in PROBLEMS]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    ours = make_course(tmp_path_factory.mktemp("ours"), PROBLEMS)
    for picture in ours.glob("problems/*/explore.py"):  # They are slow, and earn nothing.
        picture.unlink()
    theirs = write_files(tmp_path_factory.mktemp("theirs"), {"nbgrader_config.py": "# Defaults."})
    run(ours, "export-nbgrader", "I.3", theirs)
    nbgrader(theirs, "generate_assignment I.3")
    released = read_cells(theirs / "release/I.3/I.3.ipynb")
    mixed = {
        "I-3-X08-answer": source("I.3.X08"),
        "I-3-X11-answer": source("I.3.X11", "wrong/any_row.py"),
    }
    shutil.copytree(theirs / "source/I.3", theirs / "submitted/reference/I.3")
    write_files(theirs, {"submitted/mixed/I.3/I.3.ipynb": dump(filled(released, **mixed))})
    nbgrader(theirs, "autograde I.3")
    return SimpleNamespace(ours=ours, theirs=theirs, released=released)


EXPECTED = {"reference": [2, 2, 2], "mixed": [2, 0, 0]}


def test_nbgrader_gives_the_right_marks(exported):
    found = stored(exported.theirs, "grade", "auto_score")
    assert {who: [found[who, "I.3", id_] for id_ in IDS] for who in EXPECTED} == EXPECTED
    assert (exported.theirs / "nbgrader_config.py").read_text() == "# Defaults."


def test_the_release_holds_no_solution_and_no_graded_case(exported):
    text = "\n".join(cell["source"] for cell in exported.released)
    assert "nbgrader_score" not in text and "SOLUTION" not in text
    for cell in exported.released:
        if cell["id"].endswith("-answer"):
            compile(cell["source"], "answer", "exec")
    for problem in PROBLEMS:
        assert source(problem).strip().split("\n")[-1] not in text


def test_we_grade_the_submitted_folder_from_either_course(exported):
    from_ours = grade(exported.ours, exported.theirs / "submitted", name="I.3")
    in_theirs = grade(exported.theirs, name="I.3")
    for results in (from_ours, in_theirs):
        assert {who: list(scores(entry).values()) for who, entry in results.items()} == EXPECTED
        assert results["reference"]["flags"] == []
