import zipfile

import openpyxl
import pytest
from lms.handins import ANN, BOB, as_zip, received

from grader.errors import GraderError
from grader.lms.feedback import pack_feedback
from grader.lms.fill import Score, fill
from grader.lms.roster import read_roster

# Jane scores 3 of 8 and Zoë 8 of 8, on a column of 20 points; Al hands in nothing.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,I.3.X11 (54),Homework I.3 (55),I.30 (56),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,1.00,20.00,5.00,(read only)
"Doe, Jane",101,00071,jdoe,A,1.00,{},,=1+1
"Müller, Zoë",102,00072,zm,A,,{},EX,
"Roe, Al",103,00073,ar,A,,,,
"Student, Test",104,,9f,A,,,,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Jane Doe,jd@example.edu,Submitted,{},20.00,-
Participant 12,Zoë Müller,zm@example.edu,Submitted,{},20.00,-
Participant 13,Al Roe,ar@example.edu,No submission,,20.00,-
"""
MOODLE_GRADES = """\
First name,Last name,ID number,Email address,Assignment: Activations (Real)
Jane,Doe,,jd@example.edu,{}
Zoë,Müller,,zm@example.edu,{}
Al,Roe,,ar@example.edu,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"I.3 [Total Pts: 20 Score] |66"\r
"Doe"\t"Jane"\t"jdoe"\t"00071"\t"{}"\r
"Müller"\t"Zoë"\t"zm"\t"00072"\t"{}"\r
"Roe"\t"Al"\t"ar"\t""\t""\r
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Activations Points Grade <Numeric MaxPoints:20 Weight:5>,\
End-of-Line Indicator
#00071,Doe,Jane,{},#
#00072,Müller,Zoë,{},#
#00073,Roe,Al,,#
"""
CLASSES = {
    "Canvas": (
        CANVAS,
        "utf-8",
        ["doejane_101_51_a.ipynb", "müllerzoë_LATE_102_52_a.ipynb"],
        ["doejane_101_51_feedback.html", "müllerzoë_LATE_102_52_feedback.html"],
    ),
    "Moodle": (
        MOODLE,
        "utf-8-sig",
        ["Jane Doe_11_assignsubmission_file/a.ipynb", "Zoë Müller_12_assignsubmission_file_a.py"],
        [
            "Jane Doe_11_assignsubmission_file/feedback.html",
            "Zoë Müller_12_assignsubmission_file_feedback.html",
        ],
    ),
    "Blackboard": (
        BLACKBOARD,
        "utf-16",
        [f"I.3_{user}_attempt_2026-05-08-18-21-00_a.ipynb" for user in ("jdoe", "zm")],
        [],
    ),
    "Brightspace": (
        BRIGHTSPACE,
        "utf-8-sig",
        [
            "5-9 - Jane Doe - May 8, 2026 621 PM - a.ipynb",
            "6-9 - Zoe Muller - May 8, 2026 621 PM/a.ipynb",
        ],
        [
            "5-9 - Jane Doe - May 8, 2026 621 PM - feedback.html",
            "6-9 - Zoe Muller - May 8, 2026 621 PM/feedback.html",
        ],
    ),
}
SCORES = [Score("x1", "Jane Doe", (), 3, 8), Score("x2", "Zoë Müller", (), 8, 8)]
TITLES = ["I.3", "Activations"]


def filled(tmp_path, text, scores=SCORES, encoding="utf-8", **options):
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    result = fill(tmp_path / "in.csv", tmp_path / "out.csv", scores, titles=TITLES, **options)
    return (tmp_path / "out.csv").read_bytes(), result


@pytest.mark.parametrize("lms", CLASSES)
def test_from_the_download_to_the_gradebook_and_the_feedback(tmp_path, lms):
    gradebook, encoding, names, uploads = CLASSES[lms]
    work = received(as_zip(tmp_path, dict(zip(names, [ANN, BOB], strict=True)))).values()
    scores = [Score(w.student, w.name, (), {ANN: 3, BOB: 8}[w.content], 8) for w in work]
    output, result = filled(tmp_path, gradebook.format("", ""), scores, encoding)
    assert output == gradebook.format("7.5", "20").encode(encoding)
    assert (result.lms, result.filled, result.unmatched, result.notes) == (lms, 2, (), ())
    assert ["Roe" in person for person in result.blank] == [True]
    assert len(read_roster(tmp_path / "in.csv")) == 3

    upload = tmp_path / "feedback.zip"
    assert pack_feedback(upload, [(w.lms, w.origin, w.content) for w in work]) == len(uploads)
    assert upload.exists() == bool(uploads)
    if uploads:
        with zipfile.ZipFile(upload) as archive:
            assert [archive.read(name) for name in uploads] == [ANN, BOB]


GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in11;Jane Doe;Abgegeben;{};20,00;-
Teilnehmer/in12;Zoë Müller;Abgegeben;{};20,00;-
"""


@pytest.mark.parametrize(
    ("gradebook", "encoding", "cells"),
    [
        (GERMAN, "cp1252", ["7,5", "20"]),
        (GERMAN.replace("20,00", "1.000,00"), "utf-8", ["375", "1000"]),
        (CANVAS.replace("20.00", '"1,000"'), "utf-8", ["375", "1000"]),
        (MOODLE.replace("20.00", '"20,00"'), "utf-8", ['"7,5"', "20"]),
        ("\ufeff" + BLACKBOARD, "utf-16-be", ["7.5", "20"]),
        (BLACKBOARD.replace("20 Score", "up to 10 Score"), "utf-16-le", ["3.75", "10"]),
        ("Grades, spring\n\n" + BRIGHTSPACE + "\n,,,,\n\n", "utf-8", ["7.5", "20"]),
        (MOODLE.replace("20.00", "", 1), "utf-8", ["7.5", "20"]),
        (MOODLE.replace("20.00", "2.000E+01"), "utf-8", ["7.5", "20"]),
        (MOODLE_GRADES, "utf-8", ["3", "8"]),
        (MOODLE_GRADES.replace("Real", "Percentage"), "utf-8", ["37.5", "100"]),
    ],
    ids=lambda value: str(value)[:10],
)
def test_the_file_stays_as_it_was_saved(tmp_path, gradebook, encoding, cells):
    output, _ = filled(tmp_path, gradebook.format("", ""), encoding=encoding)
    assert output == gradebook.format(*cells).encode(encoding)


def test_only_scores_replace_grades_and_never_an_excuse(tmp_path):
    scores = [Score("101", "", (), None, 8), Score("102", "", (), 8, 8), Score("9", "Bo", (), 1, 8)]
    output, result = filled(tmp_path, CANVAS.format("12", "EX"), scores)
    assert output.decode() == CANVAS.format("12", "EX")
    assert (result.filled, result.unmatched, len(result.blank)) == (0, ("9",), 3)


def test_namesakes_are_left_blank_and_named(tmp_path):
    gradebook = BRIGHTSPACE.replace("Roe,Al", "Doe,Jane")
    output, result = filled(tmp_path, gradebook.format("", ""))
    assert output.decode() == gradebook.format("", "20")
    assert "Jane Doe (00071) or Jane Doe (00073)" in result.notes[0]


def test_two_submissions_for_one_row_fill_nothing(tmp_path):
    scores = [*SCORES, Score("00071", "", (), 8, 8)]
    output, result = filled(tmp_path, BRIGHTSPACE.format("", ""), scores)
    assert (output.decode(), result.unmatched) == (BRIGHTSPACE.format("", "20"), ("x1", "00071"))


def test_a_roster_id_that_equals_anothers_lms_id_is_settled_by_name(tmp_path):
    scores = [Score("12", "Jane Doe", ("11",), 3, 8)]
    output, _ = filled(tmp_path, MOODLE.format("", ""), scores)
    assert output.decode() == MOODLE.format("7.5", "")


def test_a_moodle_teams_score_goes_to_its_members(tmp_path):
    gradebook = MOODLE.replace("Status", "Group").replace("Submitted", "Team A")
    output, _ = filled(tmp_path, gradebook.format("", ""), [Score("13", "Team A", (), 4, 8)])
    assert output.decode() == gradebook.format("10", "10")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("Homework I.3", "Homework 3", "no column"), ("I.30", "Quiz I.3", "several columns")],
)
def test_an_unclear_column_is_asked_for(tmp_path, old, new, cause):
    gradebook = CANVAS.replace(old, new)
    with pytest.raises(GraderError, match=f"{cause}.*--column.*{new}"):
        filled(tmp_path, gradebook.format("", ""))
    assert not (tmp_path / "out.csv").exists()
    output, _ = filled(tmp_path, gradebook.format("", ""), column="homework")
    assert output.decode() == gradebook.format("7.5", "20")


def test_a_workbook_keeps_its_formulas(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Marks"], [], ["Name", "I.3", "Total"], ["Jane Doe", None, "=B4*2"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "in.xlsx")
    fill(tmp_path / "in.xlsx", tmp_path / "out.xlsx", SCORES, titles=TITLES)
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[4]
    assert [cell.value for cell in row] == ["Jane Doe", 3, "=B4*2"]
    fill(tmp_path / "in.xlsx", tmp_path / "out.csv", SCORES, titles=TITLES)
    assert (tmp_path / "out.csv").read_text() == "Name,I.3,Total\nJane Doe,3,\n"


def test_no_break_spaces_change_no_score(tmp_path):
    table = CANVAS.replace(" ", "\N{NO-BREAK SPACE}")
    output, result = filled(tmp_path, table.format("", ""))
    assert (output.decode(), result.blank) == (table.format("7.5", "20"), ("Roe, Al (103)",))
