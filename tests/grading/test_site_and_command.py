"""The site grades as the command does, and keeps up when it is busy."""

import shutil

import psutil
import pytest
from lms.handins import zipped
from site_support import RIGHT, SQUARES, STUDENTS, RunningSite, small_course, work
from support import eventually, grader

from grader.gradebook.book import Gradebook

CLASS = {"ann.ipynb": work(RIGHT), "bob.ipynb": work(SQUARES), "cat.ipynb": work()[:-20]}
RECORDS = {
    "submissions": "SELECT student, work FROM submissions",
    "runs": "SELECT student, seed, versions, flags, error FROM runs "
    "JOIN submissions s ON s.id = submission",
    "results": "SELECT student, part, basis FROM results JOIN runs r ON r.id = run "
    "JOIN submissions s ON s.id = submission WHERE error IS NULL",
    "moves": "SELECT student, what FROM log WHERE who = 'regrade'",
    "waiting": "SELECT submission FROM backlog UNION SELECT student FROM earlier_scores",
}
# Each ends by itself.
SPINS = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
SLEEPS = "import time\nfor _ in range(60): time.sleep(1)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("course"), limits="cpu_seconds = 100")
    with RunningSite(root) as running:
        yield running


def records(root):
    with Gradebook(root / "grades" / "gradebook.sqlite") as book:
        rows = {name: set(book.sql.execute(query)) for name, query in RECORDS.items()}
        return rows | {who: book.result(book.counted("hw", who).id) for who in book.students("hw")}


def raise_the_points(root):
    checks = root / "problems" / "hw.1" / "checks.py"
    checks.write_text(checks.read_text().replace("points=2", "points=5"))


def test_the_command_and_the_site_leave_the_same_records(site, tmp_path):
    here = tmp_path / "course"
    shutil.copytree(site.root, here, ignore=shutil.ignore_patterns("grades"))
    (here / "class.zip").write_bytes(zipped(CLASS))
    grader(here, "grade", "hw", "class.zip", "--jobs", 1, status=1)
    raise_the_points(here)
    grader(here, "grade", "hw", "--jobs", 1, status=1)

    staff = site.visitor("instructor")
    assert staff.post("/staff/hw/uploads", {"class.zip": zipped(CLASS)}).ok
    site.settle()
    raise_the_points(site.root)
    eventually(lambda: "Grade them again" in staff.get("/staff/hw/queue").text)
    staff.post("/staff/hw/regrade")
    site.settle()

    expected = records(here)
    assert expected["moves"] == {("ann", "moved from 2 to 5")}
    assert len(expected["results"]) == 6 and not expected["waiting"]
    eventually(lambda: not records(site.root)["waiting"])
    assert records(site.root) == expected
    # The damaged notebook has no score, and grading it again would not give it one.
    assert staff.scores() == {"ann": 5, "bob": 0, "cat": None}
    assert "Grade them again" not in staff.get("/staff/hw/queue").text


def test_thirty_uploads_are_graded_once_each_beside_several_endless_loops(site):
    loops = {"ann": SPINS, "bob": SLEEPS, "cat": SLEEPS}
    stuck = [(site.visitor(who), work(RIGHT, "", loop)) for who, loop in loops.items()]
    stuck = [(visitor, visitor.hand_in(content)) for visitor, content in stuck]
    others = [site.visitor(who) for who in STUDENTS[3:9]]
    receipts = [(each, each.hand_in(work(why=str(n)))) for n in range(5) for each in others]

    for visitor, receipt in receipts:
        assert "Doubling Right" in visitor.practice(receipt)
    eventually(lambda: len(site.query("SELECT 1 FROM backlog")) == 2 * len(loops))
    assert all("data-pending" in visitor.get(receipt).text for visitor, receipt in stuck)
    assert len(site.query("SELECT 1 FROM runs WHERE practice")) == 30
    # One worker for each loop, one at work, one spare, and one for handouts.
    children = psutil.Process(site.process.pid).children()
    alive = [each for each in children if "spawn_main" in str(each.as_dict(["cmdline"]))]
    assert len(loops) < len(alive) <= len(loops) + 4
