import zipfile

import openpyxl
import pytest
from lms.handins import ANN, BOB, as_zip, received
from stored import held, store

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.lms.collect import Received
from grader.lms.feedback import pack_feedback
from grader.lms.roster import read_roster
from grader.reports.export import Request, export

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
SCORES = [(Received("11", "Jane Doe", "Moodle"), 3), (Received("12", "Zoë Müller", "Moodle"), 8)]


def exported(into, output, scores=SCORES, column=None, most=8, so_far=False):
    with Gradebook(into.with_name("book.sqlite")) as book:
        grades = store(book, "I.3", scores, "Activations", most)
        request = Request(output, into, {"I.3": column} if column else {}, so_far)
        return export(grades, lambda _: (), request)


def filled(tmp_path, text, scores=SCORES, encoding="utf-8", **options):
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    told = exported(tmp_path / "in.csv", tmp_path / "out.csv", scores, **options)
    return (tmp_path / "out.csv").read_bytes(), told


@pytest.mark.parametrize("lms", CLASSES)
def test_from_the_download_to_the_gradebook_and_the_feedback(tmp_path, lms):
    gradebook, encoding, names, uploads = CLASSES[lms]
    work = received(as_zip(tmp_path, dict(zip(names, [ANN, BOB], strict=True)))).values()
    scores = [(each, {ANN: 3, BOB: 8}[each.content]) for each in work]
    output, told = filled(tmp_path, gradebook.format("", ""), scores, encoding)
    assert output == gradebook.format("7.5", "20").encode(encoding)
    assert told.filled[0].startswith("Filled in 2 scores") and not told.unmatched
    assert ["new worksheet" in each for each in told.caveats] == ([True] if lms == "Moodle" else [])
    assert ["Roe" in person for person in told.left] == [True]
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
        (CANVAS.replace("20.00", "７．５"), "utf-8", ["2.81", "7.5"]),
        (BRIGHTSPACE.replace(":20", "：２０"), "utf-8", ["7.5", "20"]),
        (MOODLE_GRADES, "utf-8", ["3", "8"]),
        (MOODLE_GRADES.replace("Real", "Percentage"), "utf-8", ["37.5", "100"]),
    ],
    ids=lambda value: str(value)[:10],
)
def test_the_file_stays_as_it_was_saved(tmp_path, gradebook, encoding, cells):
    output, _ = filled(tmp_path, gradebook.format("", ""), encoding=encoding)
    assert output == gradebook.format(*cells).encode(encoding)


def test_only_scores_replace_grades_and_never_an_excuse(tmp_path):
    senders = [
        Received(id_, name, "Canvas") for id_, name in [("101", ""), ("102", ""), ("9", "Bo")]
    ]
    scores = zip(senders, [None, 8, 1], strict=True)
    output, told = filled(tmp_path, CANVAS.format("12", "EX"), scores, column="Homework I.3")
    assert output.decode() == CANVAS.format("12", "EX")
    assert told.unmatched[0] == "Not matched: 9"


def test_a_held_score_leaves_the_cell_and_names_the_student(tmp_path):
    scores = [(SCORES[0][0], held(3)), SCORES[1]]
    output, told = filled(tmp_path, MOODLE.format("12", ""), scores)
    assert output.decode() == MOODLE.format("12", "20")
    assert any("Jane Doe" in each and "--so-far" in each for each in told.caveats)
    output, _ = filled(tmp_path, MOODLE.format("12", ""), scores, so_far=True)
    assert output.decode() == MOODLE.format("7.5", "20")


def test_namesakes_are_left_blank_and_named(tmp_path):
    gradebook = BRIGHTSPACE.replace("Roe,Al", "Doe,Jane")
    output, told = filled(tmp_path, gradebook.format("", ""))
    assert output.decode() == gradebook.format("", "20")
    assert "Jane Doe (00071) or Jane Doe (00073)" in told.unmatched[1]


def test_a_canvas_number_that_is_not_in_the_file_goes_to_no_namesake(tmp_path):
    output, told = filled(
        tmp_path, CANVAS.format("", ""), [(Received("777", "doejane", "Canvas"), 8)]
    )
    assert (output.decode(), told.unmatched[0]) == (CANVAS.format("", ""), "Not matched: 777")


def test_two_submissions_for_one_row_fill_nothing(tmp_path):
    scores = [(Received(id_), 8) for id_ in ("jdoe", "00071", "zm")]
    output, told = filled(tmp_path, CANVAS.format("", ""), scores)
    assert output.decode() == CANVAS.format("", "20") and "both match" in told.unmatched[1]


def test_a_moodle_teams_score_goes_to_its_members(tmp_path):
    gradebook = MOODLE.replace("Status", "Group").replace("Submitted", "Team A")
    gradebook = gradebook.replace("No submission", "")
    output, _ = filled(
        tmp_path, gradebook.format("", ""), [(Received("13", "Team A", "Moodle"), 4)]
    )
    assert output.decode() == gradebook.format("10", "10")


def test_a_column_with_other_grades_is_filled_only_if_it_is_named_or_certain(tmp_path):
    quiz = CANVAS.replace("Homework I.3", "I.3 Quiz")
    with pytest.raises(GraderError, match=r"I\.3 Quiz.*holds other grades.*--column"):
        filled(tmp_path, quiz.format("", "B+"))
    assert not (tmp_path / "out.csv").exists()
    certain = CANVAS.replace("Homework I.3", "Activations")
    for gradebook, cells, column in [
        (quiz, ["7.50", ""], None),  # It holds only what an earlier export gave.
        (quiz, ["1", "2"], "I.3 Quiz"),
        (certain, ["1", "2"], None),
    ]:
        output, _ = filled(tmp_path, gradebook.format(*cells), column=column)
        assert output.decode() == gradebook.format("7.5", "20")


def test_an_assignment_of_no_points_fills_nothing(tmp_path):
    with pytest.raises(GraderError, match="worth no points"):
        filled(tmp_path, MOODLE.format("8", "8"), [(SCORES[0][0], 0)], most=0)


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
    exported(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[4]
    assert [cell.value for cell in row] == ["Jane Doe", 3, "=B4*2"]
    exported(tmp_path / "in.xlsx", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "Name,I.3,Total\nJane Doe,3,\n"


def test_no_break_spaces_change_no_score(tmp_path):
    table = CANVAS.replace(" ", "\N{NO-BREAK SPACE}")
    output, told = filled(tmp_path, table.format("", ""))
    assert output.decode() == table.format("7.5", "20")
    assert told.left == ["Left as it was: Roe, Al (103)"]
