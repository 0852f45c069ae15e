"""The files that commands write: whole, current, and never over the instructor's own."""

import json
import re
import resource
import shutil
import signal

import pytest
from classroom import ABSOLUTE, RELU, SLOPE, make_classroom, rows_of
from click.testing import CliRunner
from support import grader, notebook, write_files

from grader.cli import main
from grader.files import RECORD

LMS = "id,name,hw\nann,Ann Ash,\nbob,Bob Birch,\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = make_classroom(tmp_path_factory.mktemp("course"), ann=[RELU, SLOPE], bob=[ABSOLUTE])
    grader(root, "grade", "hw")
    return write_files(root, {"lms.csv": LMS, "class.zip": b"PK the download"})


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    return tmp_path / "course"


def run(command, status=0):
    done = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.mark.parametrize(
    "command",
    [
        "grade hw --json class.zip",
        "grade hw --csv lms.csv",
        "grade hw --json submissions/hw/ann.ipynb",
        "grade hw --json grades/gradebook.sqlite",
        "export hw -o lms.csv",
        "export hw --into lms.csv -o lms.csv",
        "export hw --into lms.csv -o grades/gradebook.sqlite",
        "links --assistant Sam --url http://example.org -o lms.csv",
    ],
)
def test_no_output_replaces_a_file_of_the_instructors(course, command):
    target = course / command.split()[-1]
    before = target.read_bytes()
    assert target.name in run(command, status=1)
    assert target.read_bytes() == before


def test_the_table_beside_the_gradebook_is_whole_and_current(course):
    write_files(course, {"late/cy.ipynb": notebook(RELU, "import mine\nslope = mine.slope")})
    told = grader(course, "grade", "hw", "late/cy.ipynb", "--json", "cy.json").stdout
    assert re.search(r"Needs attention\n  cy: hw.2 is held for review: .*mine", told)
    assert len(json.loads((course / "cy.json").read_text())["submissions"]) == 1
    run("mark hw bob hw.2 0.5")
    scores = {who: row["score"] for who, row in rows_of(course / "grades/hw.csv").items()}
    assert scores == {"ann": "4", "bob": "0.5", "cy": "3"}
    entries = json.loads((course / "grades/hw.json").read_text())["submissions"]
    assert [entry["score"] for entry in entries] == [4, 0.5, 3]
    run("forget hw cy")
    assert list(rows_of(course / "grades/hw.csv")) == ["ann", "bob"]
    run("roster lms.csv")
    assert rows_of(course / "grades/hw.csv")["ann"]["name"] == "Ann Ash"
    assert "own table is kept" in run("export hw --into lms.csv -o grades/hw.csv", status=2)


def test_an_edited_file_is_left_and_named_and_the_rest_are_written(course):
    run("export hw -o out.csv")
    edited = [course / name for name in ("grades/hw.csv", "grades/hw-feedback/ann.html", "out.csv")]
    for path in edited:
        path.write_text(path.read_text() + "my remark")
    assert "hw.csv has been edited" in run("mark hw bob hw.2 0.5 -m Nearly")
    assert "ann.html has been edited" in run("report hw")
    assert "out.csv has been edited" in run("export hw -o out.csv", status=1)
    assert all(path.read_text().endswith("my remark") for path in edited)
    assert "Nearly" in (course / "grades/hw-feedback/bob.html").read_text()


def test_outputs_with_no_record_are_replaced_and_kept(course):
    """As the released version left them."""
    commands = ["export hw -o out.xlsx", "export hw --into lms.csv -o filled.csv", "report hw"]
    for command in commands:
        run(command)
    (course / "grades" / RECORD).unlink()
    assert "may hold edits" in run("mark hw bob hw.2 0.5")
    for command in commands:
        assert "left as it is" not in run(command)
    assert "Bob Birch,0.5" in (course / "filled.csv").read_text()
    (kept,) = course.glob("grades/.*/filled.*.csv")
    assert "Bob Birch,0\n" in kept.read_text()


def test_a_full_disk_is_a_message_and_leaves_no_half_file(course):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    rows = "".join(f"s{n},Name {n},\n" for n in range(1000))
    write_files(course, {"lms.csv": LMS + rows})
    fill = ["export", "hw", "--into", "lms.csv", "-o", "out.xlsx", "--no-feedback"]
    done = grader(course, *fill, status=1, preexec_fn=fill_the_disk)
    assert "out.xlsx could not be written" in done.stderr
    assert not list(course.glob("*out.xlsx*"))


def test_the_help_groups_every_command_by_task():
    told = run("--help")
    assert told.index("Write problems:") < told.index("Grade:") < told.index("Run the site:")
    assert "Other commands" not in told


def test_a_login_that_is_an_address_goes_into_the_mail_merge(course):
    canvas = 'Student,ID,SIS Login ID,Section\n"Ash, Ann",101,ann@example.edu,A\n'
    write_files(course, {"canvas.csv": canvas})
    told = run("links --roster canvas.csv --url http://example.org")
    assert told.split("\t")[:4] == ["student", "101", "Ash, Ann", "ann@example.edu"]
