"""Takes work into a real gradebook. Results are recorded by hand, so that no code has to run."""

import csv
import io
import itertools

from classroom import make_classroom, set_rules
from lms.handins import zipped
from support import notebook, write_files

from grader.courses import open_course
from grader.gradebook import database, people
from grader.gradebook.book import Gradebook, Provenance
from grader.gradebook.lms_rows import students_by_row
from grader.grading import handing_in
from grader.grading.grade import describe
from grader.grading.taking_in import take_in
from grader.lms.tables import read_table
from grader.results import ProblemResult, Result


def work(tag):
    """A notebook with an answer, which is known by its tag."""
    return notebook(f"slope = {tag!r}")


class Office:
    def __init__(self, root, roster="", rules="", settings=""):
        self.root = make_classroom(root)
        self.book = Gradebook(root / database.DEFAULT_PATH)
        self.book.sql.execute("PRAGMA synchronous = OFF")
        self.told = []
        self._numbers = itertools.count()
        self.set_rules(rules, settings)
        if roster:
            self.replace_roster(roster)

    def set_rules(self, rules, settings=""):
        set_rules(self.root, rules, settings)
        self.course = open_course(self.root)
        self.assignment = self.course.assignment("hw")
        describe(self.book, self.assignment)
        people.follow_roster(self.book, self.root, self.course.settings)

    def saved(self, name, content):
        folder = self.root / "in" / str(next(self._numbers))
        return write_files(folder, {name: content}) / name

    def replace_roster(self, text):
        path = self.saved("roster.csv", text)
        return people.replace_roster(self.book, self.course.settings, path, "tess")

    def add_roster(self, text):
        path = self.saved("roster.csv", text)
        return people.add_roster(self.book, self.course.settings, path, "tess")

    def take(self, path, **options):
        self.told.clear()
        return take_in(self.book, self.assignment, [path], "tess", self.told.append, **options)

    def download(self, files, **options):
        """The values are notebooks, or tags for them."""
        contents = {name: work(c) if isinstance(c, str) else c for name, c in files.items()}
        return self.take(self.saved("download.zip", zipped(contents)), **options)

    def file(self, name, tag):
        return self.take(self.saved(name, work(tag)))

    def upload(self, who, content, name="hw.ipynb", **options):
        files = content if isinstance(content, dict) else {name: work(content)}
        person = self.book.person(who)
        return handing_in.hand_in(self.book, self.assignment, person, [*files.items()], **options)

    def own(self, who):
        return handing_in.standing(self.book, self.assignment, self.book.person(who))

    @property
    def grades(self):
        return self.assignment.grades(self.book)

    def tag(self, submission):
        return self.book.blob(submission.content).decode().partition("slope = '")[2].split("'")[0]

    def counted(self):
        """The tag that counts, by the person's id. Work that is nobody's is under ?STUDENT."""
        rows = self.book.rows("hw")
        return {row.person or f"?{row.student}": self.tag(row.submission) for row in rows}

    def flags(self, student):
        return [flag.kind.partition(".")[2] for flag in self.grades.of(student).flags]

    def judge(self, share=1.0, submission=None, practice=False):
        """Gives this share of the points to one submission, or else to all that count."""
        problems = {
            part.id: ProblemResult(part.title, "partial", share * part.max_score, part.max_score)
            for part in self.assignment.parts
        }
        for id_ in [submission] if submission else [r.submission.id for r in self.book.rows("hw")]:
            self.book.record(id_, Result(problems), Provenance("", "", {}), practice)

    def scores(self):
        """By the person's id. The quick totals must agree with the whole grades."""
        grades = self.grades
        found = {each.student: each.score for each in grades}
        assert {each.student: each.score for each in grades.totals()} == found
        return {g.person.id if g.person else g.student: g.score for g in grades if g.submission}

    def filled(self, table):
        """The tag that an export would give to each row, by that row's second cell."""
        match = students_by_row(self.book, "hw", read_table(self.saved("lms.csv", table)))
        rows = list(csv.reader(io.StringIO(table)))
        counted = {row: self.book.counted("hw", who) for row, who in match.students.items()}
        return {rows[row][1]: self.tag(submission) for row, submission in counted.items()}
