"""A notebook is judged on what it was handed, whatever has changed in the course since."""

import re
import shutil
from contextlib import closing

import pytest
from courses.authored import as_script, course_of, filled_in
from support import grade, grader, write_files

from grader.courses import open_course
from grader.courses.isolation import authoring_launcher

WEIGHT = {
    "hw.1/prompt.md": "Find the weight.",
    "hw.1/given.py": "g = 9.18\n",
    "hw.1/stub.py": "weight = ...\n",
    "hw.1/solution.py": "weight = mass * g\n",
    "hw.1/checks.py": (
        'problem = Problem("Weight", points=2)\n'
        'problem.variant(lambda rng: {"mass": round(rng.uniform(1, 9), 4)})\n'
        'problem.number("weight")\n'
    ),
}


def mass_in(handout):
    return float(re.search(rb"mass = ([\d.]+)", handout)[1])


def answered(handout, answer, *changes):
    return filled_in(handout, ("weight = ...", f"weight = {answer}"), *changes)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Graded after the course has corrected `g` and changed its seed."""
    course = course_of(tmp_path_factory.mktemp("course"), WEIGHT)
    people = "computes types no_comment script bare_script corrected wrong cheat explores lender"
    write_files(course, {"roster.csv": "\n".join(["id", *people.split()])})
    grader(course, "release", "hw", "--roster", "roster.csv")
    own = {who: (course / "release/hw" / who / "hw.ipynb").read_bytes() for who in people.split()}
    typed = {who: mass_in(handout) * 9.18 for who, handout in own.items()}

    write_files(course / "problems", {"hw.1/given.py": "g = 9.81\n"})
    (course / "problems/course.toml").write_text('seed = "another seed"\n')
    grader(course, "release", "hw")
    newer = (course / "release/hw.ipynb").read_bytes()

    def without_comment(who):
        return answered(own[who], typed[who], (f'# Numbers drawn for "{who}"\n', ""))

    def with_mass(who, mass):
        return f"mass = {mass_in(own[who])}", f"mass = {mass}"

    right_on_corrected = mass_in(own["corrected"]) * 9.81
    submissions = {
        "computes.ipynb": answered(own["computes"], "mass * g"),
        "types.ipynb": answered(own["types"], typed["types"]),
        "no_comment.ipynb": without_comment("no_comment"),
        "script.py": as_script(without_comment("script")),
        "bare_script.py": f"weight = {typed['bare_script']}\n",
        "corrected.ipynb": answered(own["corrected"], right_on_corrected, ("9.18", "9.81")),
        "wrong.ipynb": answered(own["wrong"], "mass / g"),
        "cheat.ipynb": answered(own["cheat"], "0.0", with_mass("cheat", 0.0)),
        "explores.ipynb": answered(own["explores"], "mass * g", with_mass("explores", 100)),
        "borrower.ipynb": without_comment("lender"),
        "newer.ipynb": answered(newer, mass_in(newer) * 9.81),
        "unknown.py": "mass = 3.0\ng = 10\nweight = 30.0\n",
    }
    write_files(course / "class", submissions)
    # The record of releases goes wherever problems/ goes.
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    shutil.copytree(course / "problems", elsewhere / "problems")
    return grade(elsewhere, "hw", course / "class", status=None)


@pytest.mark.parametrize(
    "who", ["computes", "types", "no_comment", "script", "bare_script", "corrected", "explores"]
)
def test_a_right_answer_on_an_older_release_gets_full_marks(results, who):
    assert results[who]["score"] == 2
    assert any("older release" in flag for flag in results[who]["flags"])


def test_the_newer_release_is_not_flagged(results):
    assert (results["newer"]["score"], results["newer"]["flags"]) == (2, [])


@pytest.mark.parametrize("who", ["wrong", "cheat"])
def test_a_wrong_answer_fails_whatever_was_edited(results, who):
    assert (results[who]["score"], results[who]["problems"]["hw.1"]["status"]) == (0, "failed")


def test_another_students_numbers_are_flagged_without_their_comment(results):
    assert any("wrong variant" in flag for flag in results["borrower"]["flags"])


def test_numbers_of_no_known_release_are_held(results):
    problem = results["unknown"]["problems"]["hw.1"]
    assert (problem["status"], problem["score"]) == ("needs-review", 0)


def test_an_answer_read_off_data_that_has_changed_is_held(tmp_path):
    files = WEIGHT | {
        "hw.1/checks.py": 'problem = Problem("Weight")\nproblem.number("weight")\n',
        "hw.1/solution.py": 'weight = float(open("mass.txt").read()) * g\n',
        "hw.1/data/mass.txt": "2",
    }
    course = course_of(tmp_path, files)
    grader(course, "release", "hw")
    handout = (course / "release/hw.ipynb").read_bytes()
    reads = answered(handout, 'g * float(open("mass.txt").read())')
    write_files(course / "class", {"reads.ipynb": reads, "types.ipynb": answered(handout, 18.36)})
    write_files(course / "problems", {"hw.1/data/mass.txt": "3"})
    statuses = {
        who: entry["problems"]["hw.1"]["status"]
        for who, entry in grade(course, "hw", "class", status=None).items()
    }
    assert statuses == {"reads": "passed", "types": "needs-review"}


def test_numbers_from_the_site_count_without_their_comment(tmp_path):
    course = course_of(tmp_path, WEIGHT)
    with closing(authoring_launcher(course)) as launcher:
        handout = open_course(course).assignment("hw").handout("ann", launcher).content
    work = answered(handout, mass_in(handout) * 9.18, ('# Numbers drawn for "ann"\n', ""))
    ann = grade(write_files(course, {"ann.py": as_script(work)}), "hw", "ann.py")["ann"]
    assert (ann["score"], ann["flags"]) == (2, [])


def test_a_notebook_too_large_to_hand_back_is_not_released(tmp_path):
    files = WEIGHT | {"hw.1/prompt.md": "Weigh it. " * 90_000}
    course = course_of(tmp_path, files, "[limits]\nfile_mb = 1")
    assert "raise `file_mb`" in grader(course, "release", "hw", status=1).stderr
    assert not (course / "release").exists()
