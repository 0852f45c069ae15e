"""Which person an id and a name belong to, and when that is left to the instructor."""

import pytest

from grader.lms.matching import Claimant, Directory
from grader.lms.people import BLACKBOARD, BRIGHTSPACE, CANVAS, FILE, MOODLE, Identity, Person
from grader.lms.roster import read_roster

CLASS = Directory(
    [
        Person("1", "García López, José", "jgl@example.edu", ("00420", "2")),
        Person("2", "Ann Lee"),
        Person("3", "Ann Lee"),
        Person("4", "Søren O'Neil-Weiß"),
        Person("101", "Jo Fox", linked=(Identity(CANVAS, "101"),)),
        Person("11", "Al Roe", linked=(Identity(MOODLE, "11"),)),
        Person("71", "Max Doe"),
        Person("72", "Jane Doe"),
        Person("80"),
        Person("kim", "Kim Oak", "kim@example.edu"),
    ]
)


@pytest.mark.parametrize(
    ("source", "id_", "name", "person", "candidates"),
    [
        (FILE, "2", "", "2", []),
        (FILE, "420", "", "1", []),
        (FILE, "JGL", "", "1", []),
        (FILE, "jgl@elsewhere.org", "", None, []),
        (FILE, "kim@elsewhere.org", "", None, []),
        (FILE, "101", "", "101", []),
        (FILE, "soren_oneil_weiss", "", "4", []),
        (FILE, "ann_lee", "", None, ["2", "3"]),
        (BLACKBOARD, "jgl", "", "1", []),
        (BLACKBOARD, "80", "", "80", []),
        (BLACKBOARD, "101", "", None, ["101"]),
        (CANVAS, "3", "leeann", "3", []),
        (CANVAS, "99", "leeann", None, ["2", "3"]),
        (CANVAS, "99", "oneilweißsøren", "4", []),
        (CANVAS, "101", "anothername", "101", []),
        (CANVAS, "777", "foxjo", None, ["101"]),
        (CANVAS, "72", "doejanemarie", "72", []),
        (CANVAS, "80", "someone", None, ["80"]),
        (MOODLE, "99", "Jose Garcia Lopez", "1", []),
        (MOODLE, "2", "José García López", "1", []),
        (MOODLE, "3", "José García López", "1", []),
        (MOODLE, "101", "", None, []),
        (MOODLE, "11", "", "11", []),
        (MOODLE, "11", "Team A", None, []),
        (BRIGHTSPACE, "71", "Jane Marie Doe", None, ["72", "71"]),
    ],
)
def test_matching(source, id_, name, person, candidates):
    match = CLASS.match(Claimant((Identity(source, id_),), name))
    assert (match.person and match.person.id) == person
    assert [each.id for each in match.candidates] == candidates


@pytest.mark.parametrize(
    ("table", "linked"),
    [
        ('Student,ID,SIS Login ID,Section\n"Fox, Jo",101,jo,A', [(CANVAS, "101")]),
        ("id,name,Canvas ID\njo,Jo Fox,101", [(CANVAS, "101")]),
        ("Identifier,Full name\nParticipant 11,Jo Fox", [(MOODLE, "11")]),
        ("OrgDefinedId,Last Name,First Name\n#71,Fox,Jo", []),
        ("id,name\n101,Jo Fox", []),
    ],
)
def test_a_roster_says_where_its_numbers_come_from(tmp_path, table, linked):
    (tmp_path / "roster.csv").write_text(table)
    (person,) = read_roster(tmp_path / "roster.csv")
    assert person.linked == tuple(Identity(*each) for each in linked)
