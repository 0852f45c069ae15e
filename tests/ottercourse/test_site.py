"""The same site over an Otter course, and a copy of the course on another machine."""

from contextlib import closing

from ottercourse.masters import answered, case, master, question
from site_support import RunningSite
from support import write_files

from grader.courses import open_course
from grader.courses.isolation import authoring_launcher
from grader.results import Job

CELLS = [
    *question("q1", "x = 12  # SOLUTION", case("x > 0"), case("# HIDDEN\nx", "12"), points=2),
    *question("q2", "y = open('d.txt').read()  # SOLUTION", case("# HIDDEN\ny", "'7'")),
]


def test_a_student_downloads_hands_in_and_sees_only_public_tests(tmp_path):
    root = write_files(master(tmp_path, CELLS[:-9]), {"roster.csv": "id\nann\n"})
    with RunningSite(root, "--roster", "roster.csv") as site:
        ann, tess = site.visitor("ann"), site.visitor("tess")
        blank = ann.download("/a/hw/handout").content
        assert not ann.post("/a/hw/submissions", {"hw.ipynb": blank.decode()}).ok
        sent = ann.post("/a/hw/submissions", {"hw.ipynb": answered(blank, q1="x = 5")})
        assert "1 of 1 right" in ann.practice(sent.url.removeprefix(site.url))
        site.settle()
        assert tess.scores("hw") == {"ann": 1}


def test_another_machine_needs_only_the_sources(tmp_path):
    root = master(tmp_path / "here", CELLS, "autograder_files: [d.txt]", {"d.txt": "7"})
    here = open_course(root).assignment("hw")
    there = write_files(tmp_path / "there", here.sources())
    work = answered(here.handout("", None).content, q1="x = 5", q2="y = open('d.txt').read()")
    with closing(authoring_launcher(there)) as launcher:
        grade = open_course(there).assignment("hw").grade
        jobs = (
            Job("ann", "hw.ipynb", work.encode(), {}, (), practice) for practice in (False, True)
        )
        graded, practice = (grade(job, launcher).problems for job in jobs)
    assert [graded["q1"].score, graded["q2"].score] == [1, 1]
    assert [practice["q1"].status, practice["q2"].status] == ["passed", "needs-review"]
