"""Every attempt is kept, and the same one counts however the work was taken in."""

import datetime as dt
import io
import shutil
import zipfile
from functools import partial

import pytest
from classroom import RELU, SLOPE
from gradebook.office import Office, work
from hypothesis import given, settings
from hypothesis import strategies as st
from lms.handins import zipped
from nbcourse.courses import run
from support import REPOSITORY, notebook

from grader.courses import open_course
from grader.errors import GraderError
from grader.gradebook import attempts, marks, people
from grader.grading.handing_in import LateUpload, receipt_of
from grader.lms.collect import Received

ROSTER = "id,name\nann,Ann Ash\nbob,Bob Birch\n"
BLANK = notebook("def relu(x):\n    raise NotImplementedError", "slope = ...", "print('hello')")
OTHER = notebook("def softmax(z):\n    return z")
PENALTY = "\nlate_penalty_per_day = 0.1\nlate_penalty_most = 0.5"


def blackboard(who, time):
    return f"HW_{who}_attempt_2026-03-{time}-00_hw.ipynb"


def dated_zip(name, office, tag, day):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(name, (2026, 3, day, 0, 0, 0)), work(tag))
    office.take(office.saved("class.zip", content.getvalue()))


@pytest.mark.parametrize(
    "download",
    [
        lambda office, tag, n: office.download({f"ashann_1_{n}_hw.ipynb": tag}),
        lambda office, tag, n: office.download({blackboard("ann", f"0{n}-10-00"): tag}),
        partial(dated_zip, "Ann Ash_5_assignsubmission_file/hw.ipynb"),
        partial(dated_zip, "ann.ipynb"),
    ],
    ids=["Canvas", "Blackboard", "Moodle", "plain"],
)
def test_an_older_or_the_same_download_undoes_neither_newer_work_nor_a_mending(office, download):
    office = office(ROSTER)
    download(office, "new", 2)
    download(office, "old", 1)
    assert office.counted() == {"ann": "new"}
    assert "Another attempt counts in place of this one" in office.told[1]
    download(office, "mended", 2)
    revision = office.book.revision()
    download(office, "new", 2)
    download(office, "old", 1)
    assert (office.counted(), office.book.revision()) == ({"ann": "mended"}, revision)
    assert len(office.own("ann").attempts) == 3


def test_a_mended_file_keeps_the_time_and_the_lms_of_the_work_that_it_replaces(office):
    office = office(rules=f"due = 2026-03-07{PENALTY}")
    name = "71-9 - Ann Ash - March 8, 2026 621 PM - hw.ipynb"
    office.download({name: "broken", name.replace("hw.ipynb", "data.csv"): b"1"})
    office.file("71.ipynb", "mended")
    office.judge()
    assert (office.counted(), office.scores()) == ({"?71": "mended"}, {"71": 3.6})
    assert office.book.counted("hw", "71").name_in_lms == name
    assert "files_not_carried_over" in office.flags("71")


@pytest.mark.parametrize("later", [BLANK, OTHER, b'{"cells": ['], ids=["blank", "other", "damaged"])
def test_a_file_with_no_answers_replaces_no_work(office, later):
    office = office(ROSTER)
    office.download({"ashann_1_1_hw.ipynb": "good"})
    office.download({"ashann_1_2_hw.ipynb": later})
    office.take(office.saved("ann.ipynb", later))
    assert (office.counted(), office.flags("1")) == ({"ann": "good"}, ["passed_over"])


def test_removing_one_of_two_notebooks_settles_which_counts(office):
    office = office(ROSTER)
    office.download({"ashann_1_1_hw.ipynb": "one", "ashann_1_2_hw-1.ipynb": "other"})
    assert "Cannot tell which" in str(office.grades.of("1").error)
    office.download({"ashann_1_1_hw.ipynb": "one"})
    assert (office.counted(), office.flags("1")) == ({"ann": "one"}, [])


def test_another_assignments_download_is_refused_whole(office):
    office = office(ROSTER)
    with pytest.raises(GraderError, match="download of another assignment"):
        office.download({"ashann_1_1_hw.ipynb": OTHER, "birchbob_2_2_hw.ipynb": OTHER + b" "})
    assert office.book.sql.execute("SELECT count(*) FROM blobs").fetchone() == (0,)
    assert office.counted() == {}


def test_the_bundled_handouts_and_solutions_are_told_apart():
    assignment = open_course(REPOSITORY).assignment("I.3")
    expected = {
        "student_template/I.3.ipynb": "blank",
        "examples/class/untouched.ipynb": "blank",
        "student_template/I.4.ipynb": "other work",
        "reference/I.4.ipynb": "other work",
        "reference/I.3.ipynb": "some",
        "examples/class/half-finished.ipynb": "some",
    }
    for path, answers in expected.items():
        received = Received("", filename="a.ipynb", content=(REPOSITORY / path).read_bytes())
        assert (path, assignment.find_answers(received)) == (path, answers)


@pytest.mark.parametrize(
    "files",
    [
        {"hw.ipynb": notebook("def relu(x)\n    return x")},
        {"hw.ipynb": notebook(("markdown", SLOPE))},
        {"hw.ipynb": notebook("for slope in [0.3125]: pass")},
        {"hw.ipynb": notebook("from mine import *"), "mine.py": RELU.encode()},
        {"hw.py": RELU.encode()},
    ],
)
def test_an_unusual_answer_is_not_taken_for_a_blank(office, files):
    assert office(ROSTER).upload("ann", files)


def test_staff_choose_remove_and_restore_attempts(office):
    office = office(ROSTER)
    office.download(
        {blackboard("ann", "01-10-00"): notebook(SLOPE), blackboard("ann", "02-10-00"): "b"}
    )
    assert office.told == ["Read the work of 1 student as a Blackboard download."]
    assert "COUNTS: 1 of 4  (chosen)" in run(
        office.root, "attempts", "hw", "Ann Ash", "--choose", 1
    )
    office.download({blackboard("ann", "03-10-00"): "c"})
    assert office.book.counted("hw", "ann").id == 1 and "choice_stands" in office.flags("ann")
    attempts.unchoose(office.book, "hw", "ann", "tess")
    attempts.remove(office.book, "hw", 3, "tess")
    office.download({blackboard("ann", "03-10-00"): "c"})
    assert office.counted() == {"ann": "b"}
    attempts.restore(office.book, "hw", 3, "tess")
    assert office.counted() == {"ann": "c"}
    office.set_rules('attempt = "first"')
    assert office.book.counted("hw", "ann").id == 1
    assert "tess  ann  removed attempt 3" in run(office.root, "log", "hw")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"hw.ipynb": BLANK}, "has no answers in it"),
        ({"hw.ipynb": OTHER}, "the wrong file"),
        ({"hw.zip": zipped({"helper.py": "def help(): pass"})}, "the wrong file"),
    ],
)
def test_the_site_refuses_work_with_no_answers_at_no_cost(office, files, reason):
    office = office(ROSTER, 'attempt = "first"')
    with pytest.raises(GraderError, match=reason):
        office.upload("ann", files)
    assert office.own("ann").attempts_left == 50


def test_a_late_upload_needs_confirming_and_the_same_bytes_stay_on_time(office):
    office = office(ROSTER)
    first = office.upload("ann", "on time")
    office.set_rules(f"due = {dt.datetime.now(dt.UTC).isoformat()}{PENALTY}")
    assert office.upload("ann", "on time", "hw (1).ipynb") == first
    with pytest.raises(LateUpload, match=r"late by 1 day.*10%.*at most 50%"):
        office.upload("ann", "late")
    assert office.counted() == {"ann": "on time"}

    late = office.book.submission(office.upload("ann", "late", confirmed_days=1))
    assert receipt_of(office.own("ann"), late).lateness.share == 0.1
    office.upload("bob", "late, with nothing to replace")
    assert office.upload("ann", "on time") == first
    with pytest.raises(LateUpload):
        office.upload("ann", "late")
    office.judge()
    assert office.scores() == {"ann": 4, "bob": 3.6}


def test_a_receipt_lists_the_files_and_what_got_worse(office):
    office = office(ROSTER)
    office.judge(1, office.upload("ann", "good"), practice=True)
    archive = zipped({"hw/hw.ipynb": work("worse"), "hw/data/a.csv": "1", "above.csv": "2"})
    id_ = office.upload("ann", {"hw.zip": archive, "loose.csv": b"3"})
    office.judge(0.5, id_, practice=True)
    receipt = receipt_of(office.own("ann"), office.book.submission(id_))
    assert receipt.kept == ["hw.ipynb", "data/a.csv", "loose.csv"]
    assert (receipt.left_out, receipt.worse) == (("hw.zip/above.csv",), ["hw.1", "hw.2"])


@pytest.mark.parametrize(
    ("due", "zone", "scores", "asks"),
    [
        ("17:00:00+01:00", 'timezone = "UTC"', [4, 3.6], [False, True]),
        ("17:00:00+01:00", 'timezone = "Europe/Paris"', [4, 3.6], [False, False]),
        ("17:00:00", "", [4, 3.6], [False, False]),
        ("16:00:00Z", "", [4, 4], [True, True]),
    ],
)
def test_an_lms_clock_is_not_taken_for_utc(office, due, zone, scores, asks):
    office = office(rules=f"due = 2026-03-07T{due}{PENALTY}", settings=zone)
    office.download({blackboard("ann", "07-16-30"): "a", blackboard("bob", "07-17-30"): "b"})
    office.judge()
    assert list(office.scores().values()) == scores
    assert ["zone_unknown" in office.flags(who) for who in ("ann", "bob")] == asks


def test_a_due_date_with_no_zone_is_not_taken_for_utc(office):
    due = dt.datetime.now(dt.UTC).replace(tzinfo=None) - dt.timedelta(hours=3)
    office = office(ROSTER, rules := f"due = {due.isoformat()}{PENALTY}")
    office.upload("ann", "a")
    office.judge()
    assert (office.scores(), office.flags("ann")) == ({"ann": 4}, ["zone_unknown"])
    office.set_rules(rules, 'timezone = "Europe/Paris"')
    assert (office.scores(), office.flags("ann")) == ({"ann": 3.6}, ["late"])


def test_moodles_worksheet_gives_the_times(office):
    worksheet = """Identifier,Full name,Last modified (submission)
Participant 5,Ann Ash,"Saturday, 7 March 2026, 4:00 PM"
Participant 6,Bob Birch,"Sunday, March 8, 2026, 9:00 AM"
Participant 7,Cy Cedar,08/03/2026 09:00
"""
    office = office(worksheet, f"due = 2026-03-07{PENALTY}")
    files = {
        f"{who}_assignsubmission_file/hw.ipynb": who
        for who in ("Ann Ash_5", "Bob Birch_6", "Cy Cedar_7")
    }
    office.download(files, roster=office.saved("worksheet.csv", worksheet))
    office.judge()
    assert office.scores() == {"5": 4, "6": 3.6, "7": 4}
    assert office.flags("7") == ["unreadable_time"]
    office.file("Bob Birch_6_assignsubmission_file_hw.ipynb", "mended")
    office.judge()
    assert (office.counted()["6"], office.scores()["6"]) == ("mended", 3.6)


# Two Jo Lees, and each of the numbers 11 and 12 is three different people's.
CLASS = """id,name,Canvas ID
jo1,Jo Lee,12
jo2,Jo Lee,201
11,Cy Cedar,202
12,Di Elm,11
ann,Ann Ash,203
bob,Bob Birch,204
eve,Eve Fir,205
"""
GRADEBOOK = """Student,ID,Section
"Lee, Jo",12,A
"Lee, Jo",201,A
"Cedar, Cy",202,A
"Elm, Di",11,A
"Ash, Ann",203,A
"Birch, Bob",204,A
"Fir, Eve",205,A
"""
STEPS = [
    lambda o: o.download({"leejo_12_1_hw.ipynb": "jo1 old", "elmdi_11_2_hw.ipynb": "di old"}),
    lambda o: o.download(
        {
            "leejo_12_7_hw.ipynb": "jo1 new",
            "elmdi_11_2_hw.ipynb": "di old",
            "leejo_201_8_hw.ipynb": "jo2 broken",
            "leejo_777_9_hw.ipynb": "a third jo",
            "cedarcy_202_10_hw.ipynb": "cy on canvas",
        }
    ),
    lambda o: o.download({"elmdi_11_20_hw.ipynb": BLANK}),
    lambda o: o.download(
        {
            "Ann Ash_11_assignsubmission_file/hw.ipynb": "ann on moodle",
            "Bob Birch_12_assignsubmission_file/hw.ipynb": "bob on moodle",
            "Jo Lee_13_assignsubmission_file/hw.ipynb": "which jo",
        }
    ),
    lambda o: o.download({blackboard("eve", "01-10-00"): "eve old"}),
    lambda o: o.download({blackboard("eve", "02-10-00"): "eve new"}),
    lambda o: o.file("jo2.ipynb", "jo2 mended"),
    lambda o: o.upload("11", "cy on the site"),
    lambda o: o.upload("ann", "ann on the site"),
]
COUNTS = {
    "jo1": ("12", "jo1 new"),
    "jo2": ("201", "jo2 mended"),
    "11": ("202", "cy on the site"),
    "12": ("11", "di old"),
    "ann": ("203", "ann on the site"),
    "bob": ("204", "bob on moodle"),
    "eve": ("205", "eve new"),
}


@settings(max_examples=20)
@given(st.lists(st.sampled_from(STEPS), max_size=6).flatmap(lambda n: st.permutations(STEPS + n)))
def test_any_order_of_taking_in_gives_each_person_the_same_attempt(tmp_path_factory, steps):
    office = Office(root := tmp_path_factory.mktemp("order"), CLASS)
    with office.book:
        for step in steps:
            step(office)
            for person, tag in office.counted().items():
                if tag and not person.startswith("?"):  # Each tag starts with its owner.
                    assert tag.split()[0] == COUNTS[person][1].split()[0]
        strangers = {"?777": "a third jo", "?13": "which jo"}
        assert office.counted() == {who: tag for who, (_, tag) in COUNTS.items()} | strangers
        assert office.filled(GRADEBOOK) == dict(COUNTS.values())
        assert [each.student for each in people.unsettled(office.book, "hw")] == ["13", "777"]
        assert office.book.sql.execute("SELECT count(*) FROM submissions").fetchone() == (15,)
    shutil.rmtree(root)


def test_of_several_notebooks_the_one_with_answers_is_graded(office):
    office = office(ROSTER)
    office.download({"ashann_1_11_problem-1.ipynb": BLANK, "ashann_1_12_problem-2.ipynb": "a"})
    office.upload("bob", {"hw.ipynb": BLANK, "hw (1).ipynb": work("b")})
    assert office.counted() == {"ann": "a", "bob": "b"}


def test_a_script_with_answers_is_graded_before_a_blank_notebook(office):
    office = office(ROSTER)
    office.upload("bob", {"hw.ipynb": BLANK, "hw.py": b"def relu(x):\n    return max(x, 0)\n"})
    assert office.book.counted("hw", "bob").filename == "hw.py"


def test_an_edited_table_is_not_said_to_be_written(office):
    office = office()
    office.file("ann.ipynb", "a")
    (office.root / "grades/hw.csv").write_text("Mine.")
    said = run(office.root, "grade", "hw", "-j1", status=None)
    assert "Wrote grades/hw.json\n" in said and "hw.csv exists" in said


def test_export_names_a_mark_that_outlasted_its_answer(office):
    office = office(ROSTER)
    office.upload("ann", "a")
    run(office.root, "grade", "hw", "-j1", status=None)
    marks.set_mark(office.book, marks.Place("hw", "ann", "hw.2"), 0.5, "Close.", "tess")
    export = partial(run, office.root, "export", "hw", "-o", "out.csv", "--no-feedback")
    assert "earlier answer" not in export()
    office.upload("ann", "b")
    run(office.root, "grade", "hw", "-j1", status=None)
    assert "an earlier answer still counts for ann." in export()
    run(office.root, "mark", "hw", "ann", "hw.2", "0.5")
    assert "earlier answer" not in export()
