"""From an LMS's download to its filled gradebook and the feedback, in two commands."""

import zipfile

import openpyxl
import pytest
from classroom import ABSOLUTE, RELU, SLOPE, make_classroom, rows_of
from lms.handins import zipped
from support import grader, notebook, write_files

FULL, QUARTER = notebook(RELU, SLOPE), notebook(ABSOLUTE, SLOPE)
DAMAGED = FULL[:40]

# Jane has full marks, Zoë a quarter, Bo's file is damaged and Al hands in nothing.
CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (54),Homework (55),Current Score
    Points Possible,,,,1.00,20.00,(read only)
"Doe, Jane",101,jdoe,A,1.00,{},=1+1
"Müller, Zoë",102,zm,A,,{},
"Li, Bo",103,bl,A,,,
"Roe, Al",104,ar,A,EX,,
"""
MOODLE = """\
Identifier;"Full name";Status;Grade;"Maximum Grade";"Last modified (grade)"
"Participant 11";"Jane Doe";Submitted;{};20,00;-
"Participant 12";"Zoë Müller";Submitted;{};20,00;-
"Participant 13";"Bo Li";Submitted;;20,00;-
"Participant 14";"Al Roe";"No submission";;20,00;-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Homework [Total Pts: 20 Score] |66"\r
"Doe"\t"Jane"\t"jdoe"\t"00071"\t"{}"\r
"Müller"\t"Zoë"\t"zm"\t"00072"\t"{}"\r
"Li"\t"Bo"\t"bl"\t"00073"\t""\r
"Roe"\t"Al"\t"ar"\t"00074"\t""\r
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Homework Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
#00071,Doe,Jane,{},#
#00072,Müller,Zoë,{},#
#00073,Li,Bo,,#
#00074,Roe,Al,,#
"""
CLASSES = {
    "Canvas": (
        CANVAS,
        "utf-8",
        {
            "doejane_101_51_hw-1.ipynb": FULL,
            "müllerzoë_102_52_Copy of hw (1).ipynb": QUARTER,
            "libo_103_53_hw.ipynb": DAMAGED,
        },
        "müllerzoë_102_52_feedback.html",
    ),
    "Moodle": (
        MOODLE,
        "utf-8-sig",
        {
            "Jane Doe_11_assignsubmission_file/work.zip": zipped({"a/hw.ipynb": FULL}),
            "Zoë Müller_12_assignsubmission_file/hw.py": f"{ABSOLUTE}\n{SLOPE}",
            "Bo Li_13_assignsubmission_file/hw.ipynb": DAMAGED,
        },
        "Zoë Müller_12_assignsubmission_file/feedback.html",
    ),
    "Blackboard": (
        BLACKBOARD,
        "utf-16",
        {
            "Homework_jdoe_attempt_2026-05-07-18-21-00_hw.ipynb": QUARTER,
            "Homework_jdoe_attempt_2026-05-08-18-21-00_hw.ipynb": FULL,
            "Homework_zm_attempt_2026-05-08-18-21-00_hw.ipynb": QUARTER,
            "Homework_bl_attempt_2026-05-08-18-21-00_hw.ipynb": DAMAGED,
        },
        None,
    ),
    "Brightspace": (
        BRIGHTSPACE,
        "utf-8-sig",
        {
            "5-9 - Jane Doe - May 8, 2026 621 PM - hw.ipynb": FULL,
            "6-9 - Zoë Müller - May 8, 2026 621 PM - hw.ipynb": QUARTER,
            "7-9 - Bo Li - May 8, 2026 621 PM - hw.ipynb": DAMAGED,
            "index.html": "<html></html>",
        },
        "6-9 - Zoë Müller - May 8, 2026 621 PM - feedback.html",
    ),
}


@pytest.mark.parametrize("lms", CLASSES)
def test_two_commands_fill_the_gradebook_and_write_the_feedback(tmp_path, lms):
    table, encoding, handed_in, zoes_upload = CLASSES[lms]
    download = zipped(handed_in | {"__MACOSX/._hw.ipynb": b"\0"})
    empty = table.format("", "").encode(encoding)
    course = write_files(make_classroom(tmp_path), {"in.zip": download, "lms.csv": empty})

    graded = grader(course, "grade", "hw", "in.zip", "--roster", "lms.csv", status=1)
    assert "is damaged" in graded.stdout and "handed in nothing" in graded.stdout
    told = grader(course, "export", "hw", "--into", "lms.csv", "--output", "filled.csv").stdout

    expected = table.format("20", "5")
    if lms == "Moodle":  # It also quotes the cells that need no quotes.
        expected = expected.replace('"', "")
    assert (course / "filled.csv").read_bytes() == expected.encode(encoding)
    assert "Roe" in told and "No score" in told
    pages = [page.read_text() for page in (course / "grades/hw-feedback").iterdir()]
    assert sorted("is damaged" in page for page in pages) == [False, False, True]
    (zoes,) = [page for page in pages if "Zoë" in page]
    assert "<b>1</b> / 4" in zoes and "Jane" not in zoes
    assert (course / "grades/hw-feedback.zip").exists() == bool(zoes_upload)
    if zoes_upload:
        with zipfile.ZipFile(course / "grades/hw-feedback.zip") as upload:
            assert len(upload.namelist()) == 3
            assert upload.read(zoes_upload).decode() == zoes


def test_a_score_with_no_row_is_listed_and_needs_attention(tmp_path):
    course = make_classroom(tmp_path, jdoe=[RELU], stranger=[SLOPE])
    write_files(course, {"lms.csv": CANVAS.format("", "")})
    grader(course, "grade", "hw")
    arguments = ["export", "hw", "--into", "lms.csv", "-o", "filled.csv", "--no-feedback"]
    assert "Not matched: stranger" in grader(course, *arguments, status=1).stdout
    assert (course / "filled.csv").read_text() == CANVAS.format("15", "")
    assert not (course / "grades/hw-feedback").exists()


def test_a_moodle_teams_score_goes_to_its_members_not_to_who_has_its_number(tmp_path):
    table = """\
Identifier,Full name,Group,Grade,Maximum Grade
Participant 11,Jane Doe,Red,,20
Participant 12,Bo Li,Blue,{0},20
Participant 13,Al Roe,Blue,{0},20
"""
    download = zipped({"Blue_11_assignsubmission_file/hw.ipynb": FULL})
    course = write_files(make_classroom(tmp_path), {"in.zip": download, "in.csv": table.format("")})
    grader(course, "grade", "hw", "in.zip", "--roster", "in.csv")
    grader(course, "export", "hw", "--into", "in.csv", "-o", "filled.csv")
    assert (course / "filled.csv").read_text() == table.format("20")


def test_text_stays_text_in_tables(tmp_path):
    course = make_classroom(tmp_path, **{"007": [RELU], "=1+1": [SLOPE]})
    write_files(course, {"roster.csv": "id,name\n007,@SUM(A1)\n008,Al Roe\n"})
    grader(course, "grade", "hw", "--roster", "roster.csv")
    for name in ("out.csv", "out.xlsx"):
        grader(course, "export", "hw", "-o", name)
    rows = rows_of(course / "out.csv")
    assert list(rows) == ["007", "'=1+1", "008"]
    assert [rows["007"][key] for key in ("name", "hw.1", "hw.2")] == ["'@SUM(A1)", "3", "0"]
    assert (rows["008"]["score"], rows["008"]["notes"]) == ("", "handed in nothing")
    cells = list(openpyxl.load_workbook(course / "out.xlsx").active.iter_rows(min_row=2))
    assert [cell.value for cell in cells[0][:4]] == ["007", "@SUM(A1)", 3, 0]
    assert (cells[1][0].value, cells[1][0].data_type) == ("=1+1", "s")
