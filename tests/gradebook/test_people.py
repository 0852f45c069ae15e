"""Work reaches the person or group that it belongs to, or waits for the instructor to say."""

import pytest
from nbcourse.courses import run

from grader.errors import GraderError
from grader.gradebook import appeals, groups, links, marks, people, release
from grader.gradebook.lms_rows import students_by_row
from grader.lms.tables import read_table

CANVAS = 'Student,ID,SIS Login ID,Section\n"Lee, Jo",101,jo,A\n"Ash, Ann",102,ann,A\n'
NAMESAKES = "id,name\njo1,Jo Lee\njo2,Jo Lee\nann,Ann Ash\n"
TEAMS = "id,name,group\nann,Ann Ash,Team A\nbob,Bob Birch,team  a\n11,Cy Cedar,Team 2\ndi,Di Elm,\n"


def mark(office, student, score, comment="", **options):
    place = marks.Place("hw", student, "hw.1")
    marks.set_mark(office.book, place, score, comment, "tess", **options)


@pytest.mark.parametrize(
    "roster", ["", CANVAS, "id,name\njo,Jo Lee\nann,Ann Ash", "id,name\n101,Jo Lee\n102,Ann Ash"]
)
def test_a_canvas_user_who_is_not_in_the_gradebook_gives_nothing_to_a_namesake(office, roster):
    office = office(roster)
    office.download({"leejo_777_1_hw.ipynb": "stranger", "ashann_102_2_hw.ipynb": "ann"})
    assert office.filled(CANVAS) == {"102": "ann"}
    assert "101" not in office.counted()


def test_a_brightspace_number_is_not_the_rosters(office):
    table = "Last Name,OrgDefinedId,First Name\nRoe,#71,Al\nDoe,#5,Jane\n"
    office = office(table)
    office.download({"71-9 - Jane Marie Doe - May 8, 2026 621 PM - hw.ipynb": "jane"})
    assert (office.counted(), office.filled(table)) == ({"?71@Brightspace": "jane"}, {})
    listed = run(office.root, "settle", "hw")
    assert "Jane Marie Doe (Brightspace 71) could be Jane Doe (5) or Al Roe (71)" in listed
    run(office.root, "settle", "hw", "71@Brightspace", "Jane Doe")
    assert (office.counted(), office.filled(table)) == ({"5": "jane"}, {"#5": "jane"})
    assert "Nothing is in doubt" in run(office.root, "settle", "hw")


def test_a_moodle_team_does_not_get_a_participants_name(office):
    office = office("Identifier,Full name\nParticipant 11,Al Roe\n")
    (student,) = office.download({"Team A_11_assignsubmission_file/hw.ipynb": "team"})
    assert (office.grades.of(student).name, office.grades.of(student).person) == ("Team A", None)


def test_a_doubt_is_settled_once_and_marks_follow_the_work(office):
    office = office(NAMESAKES)
    office.download({"leejo_777_1_hw.ipynb": "first"})
    office.upload("jo1", "upload")
    office.judge(0.5)
    mark(office, "777", 3, "Good.")
    assert office.flags("777") == ["unsettled"]
    people.settle(office.book, "hw", "777", "jo2", "tess")
    appeals.ask(office.book, "hw", "777", "hw.1", "Why?")
    assert office.scores() == {"jo1": 2, "jo2": 3.5}

    office.download({"leejo_777_9_hw.ipynb": "second"})
    assert office.counted() == {"jo1": "upload", "jo2": "second"}

    people.settle(office.book, "hw", "777", "ann", "tess")
    assert office.counted() == {"jo1": "upload", "ann": "second"}
    assert marks.marks_of(office.book, "hw", "777")["hw.1", ""].comment == "Good."
    assert [each.student for each in appeals.appeals(office.book, "hw")] == ["jo2"]
    assert "took the work of leejo (Canvas 777) from jo2" in run(office.root, "log", "hw")


def test_a_second_user_of_one_name_reopens_the_first_link(office):
    office = office("id,name\njo,Jo Lee\n")
    office.download({"leejo_777_1_hw.ipynb": "one"})
    assert office.counted() == {"jo": "one"}
    office.download({"leejo_101_2_hw.ipynb": "other"})
    assert office.counted() == {"?101": "other", "?777": "one"}


@pytest.mark.parametrize(
    ("later", "flags"),
    [("id,name\njo1,Jo Park\n", []), (NAMESAKES, ["namesake_joined"])],
)
def test_a_stored_link_outlasts_a_change_of_roster(office, later, flags):
    office = office("id,name\njo1,Jo Lee\n")
    office.download({"leejo_777_1_hw.ipynb": "jo"})
    office.replace_roster(later)
    assert (office.counted(), office.flags("777")) == ({"jo1": "jo"}, flags)


def test_a_roster_that_comes_later_joins_rows_and_parts_equal_numbers(office):
    office = office(rules="due = 2020-01-01\nextensions = {12 = 2999-01-01}")
    office.download({"Bob Birch_12_assignsubmission_file/hw.ipynb": "moodle"})
    office.file("bob.ipynb", "mended")
    office.judge(0.5)
    mark(office, "12", 3)
    office.replace_roster("id,name\nbob,Bob Birch\n12,Di Elm\n")
    assert (office.book.students("hw"), office.scores()) == (["12@Moodle"], {"bob": 3.5})
    assert (office.own("bob").due.year, office.own("12").due.year) == (2020, 2999)
    assert office.own("12").attempts == []


@pytest.mark.parametrize("settings", ["", 'roster = "class.csv"'])
def test_an_added_list_teaches_ids_and_removes_nobody(office, settings):
    office = office(NAMESAKES)
    (office.root / "class.csv").write_text(NAMESAKES)
    office.set_rules("", settings)
    office.add_roster('Student,ID,SIS Login ID,Section\n"Lee, Jo",101,jo2,A\n')
    office.set_rules("", settings)
    office.download({"leejo_101_1_hw.ipynb": "jo"})
    assert office.counted() == {"jo2": "jo"}
    assert [person.id for person in office.book.people()] == ["ann", "jo1", "jo2"]


def test_an_added_list_cannot_give_a_students_number_to_another(office):
    office = office("id,name\n1,Ann Ash\n")
    with pytest.raises(GraderError, match="gives the id 1 to Zed Zorn"):
        office.add_roster("id,name\n1,Zed Zorn\n")
    office.add_roster("Identifier,Full name\nParticipant 1,Zed Zorn\n")
    office.download({"Zed Zorn_1_assignsubmission_file/hw.ipynb": "zed"})
    assert office.counted() == {"Zed Zorn 1": "zed"}


def test_an_upload_cannot_be_settled_on_somebody_else(office):
    office = office(NAMESAKES)
    office.upload("jo1", "own")
    assert "so it is theirs" in run(office.root, "settle", "hw", "jo1", "jo2", status=2)


def test_two_members_different_files_in_one_folder_are_flagged(office):
    office = office(TEAMS, "groups = true")
    office.download({"ann.ipynb": "one", "bob.ipynb": "other"})
    assert "no_later_attempt" in office.flags("ann")


def test_a_new_roster_ends_links_only_when_that_is_confirmed(office):
    office = office(NAMESAKES)
    run(office.root, "links", "ann", "--url", "http://127.0.0.1")
    strangers = office.saved("strangers.csv", "id,name\nzed,Zed Zorn\n")
    assert "leaves out Ann Ash (ann)" in run(office.root, "roster", strangers, status=1)
    assert links.holders(office.book) and office.book.person("ann")
    run(office.root, "roster", strangers, "--yes")
    log = run(office.root, "log")
    assert "made the link of this student" in log and "took Ann Ash (ann) off the roster" in log


def test_one_upload_counts_for_the_group_and_a_member_is_marked_apart(office):
    office = office(TEAMS, "groups = true")
    office.upload("ann", "first")
    second = office.upload("bob", "second")
    assert office.upload("ann", "second") == second
    office.upload("di", "alone")
    assert office.counted() == {"ann": "second", "bob": "second", "di": "alone"}
    assert len(office.own("ann").attempts) == 2
    office.judge(0.5)
    assert [each.student for each in office.grades.per_submission()] == ["ann", "di"]

    run(office.root, "mark", "hw", "bob", "hw.1", "1", "--apart")
    mark(office, "ann", 3)
    assert office.scores() == {"ann": 3.5, "bob": 1.5, "di": 2}
    run(office.root, "mark", "hw", "bob", "hw.1", "--clear")
    assert office.scores() == {"ann": 3.5, "bob": 3.5, "di": 2}


def test_groups_count_only_where_the_assignment_or_the_download_has_them(office):
    office = office(TEAMS)
    office.upload("ann", "own")
    assert office.counted() == {"ann": "own"}
    office.download({"team_2_900_5001_hw.ipynb": "two"})
    office.download({"Team A_11_assignsubmission_file/hw.ipynb": "a"})
    assert office.counted() == {"ann": "own", "bob": "a", "11": "two"}


def test_an_assignment_keeps_its_groups_when_the_roster_is_regrouped(office):
    office = office(TEAMS, "groups = true")
    office.upload("ann", "a")
    office.judge(0.5)
    mark(office, "ann", 3)
    joined = TEAMS.replace("Elm,", "Elm,Team A")
    office.replace_roster(joined)
    assert office.scores() == {"ann": 3.5, "bob": 3.5, "di": 3.5}

    office.replace_roster(joined.replace("Birch,team  a", "Birch,Team 2"))
    assert list(office.counted()) == ["ann", "bob", "di"]
    assert [person.id for person in groups.moved_since(office.book, "hw")] == ["bob"]
    run(office.root, "regroup", "hw")
    assert list(office.counted()) == ["ann", "di"]
    assert marks.marks_of(office.book, "hw", "bob") == {}

    release.set_released(office.book, "hw", True, "tess")
    office.replace_roster(joined.replace("Birch,team  a", "Birch,Team 2") + "ed,Ed Fir,Team A\n")
    assert list(office.counted()) == ["ann", "di"]


def test_work_that_is_settled_as_nobodys_is_not_asked_about_again(office):
    table = 'Student,ID,Section,hw (9)\n"Lee, Jo",101,A,\n'
    office = office(table)
    office.download({"leejo_777_1_hw.ipynb": "a"})
    people.settle(office.book, "hw", "777", None, "tess")
    match = students_by_row(office.book, "hw", read_table(office.saved("lms.csv", table)))
    assert (match.students, match.unmatched) == ({}, {})
