"""Follows one submission of an Otter assignment from its file to its grade."""

import dataclasses
import fnmatch
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.courses.handouts import as_handout
from grader.courses.inprocess.causes import RanCell, incidents
from grader.courses.inprocess.running import modules_in, with_time_limit
from grader.courses.inprocess.tampering import TamperingScan
from grader.courses.inprocess.written_files import overlaid
from grader.courses.otter.answers import AnswerFinder
from grader.courses.otter.course import PACKED, OtterCourse, Scaling
from grader.courses.otter.master import Master, Question
from grader.courses.otter.problems import Problems
from grader.courses.otter.running import CodeCell, NotebookRun, Runner, solved_cells
from grader.courses.otter.source import checks_after, is_ignored
from grader.courses.protocol import Assignment, Handout
from grader.gradebook.book import Gradebook
from grader.gradebook.intake import Answers
from grader.lms.choice import Chooser
from grader.lms.collect import Received
from grader.notebook.blank import answered_names
from grader.notebook.read import Cell, Unreadable, metadata_at, read_cells, read_notebook
from grader.notes import Note
from grader.notes import otter as notes
from grader.notes.inprocess import tampering
from grader.notes.notebook import file_replaced, unreadable
from grader.results import Job, Part, Result
from grader.runtime.session.process import Launcher

_OWN_NAME = re.compile(r"""otter\.Notebook\(\s*["']([^"']+\.ipynb)["']""")
_OTTERS_OWN = (".OTTER_LOG", "__zip_filename__", "*.otter", "otter/*")


class OtterAssignment(Assignment):
    course: OtterCourse

    def __init__(self, course: OtterCourse, master: Master, time_limit: float | None) -> None:
        self.course = course
        self.master = master
        self.name = master.name
        self.title = course.settings.rules(self.name).title or self.name
        self.limits = with_time_limit(course.settings.limits, time_limit)
        self.inbox = course.root / "submissions" / self.name
        self.runner = Runner(master)
        self.finder = AnswerFinder(master)
        self._references: dict[bool, NotebookRun] = {}

    def grade(self, job: Job, launcher: Launcher) -> Result:
        try:
            notebook = read_notebook(job.filename, job.content, self.limits)
        except Unreadable as error:
            return Result(error=unreadable(str(error)))
        named = metadata_at(notebook.metadata, "otter", "assignment_name")
        expected = self.master.assignment_name
        if named and expected and str(named) != expected:
            return Result(error=notes.other_assignment(job.filename, str(named)[:80], expected))
        files = self._working_files(job)
        questions = self._questions(job.practice)
        answers = self.finder.answers(notebook.cells)
        by_hand = [answers[q.name] for q in questions if q.manual and q.name in answers]
        seen_by_marker = {cell.number for answer in by_hand for cell in answer.cells}
        with self.runner.notebook(launcher, files, self.limits, questions) as opened:
            ran = opened.run(list(_code_cells(notebook.cells)), seen_by_marker)
            problems = Problems(self.master, questions, ran, answers, self.finder, job.left_out)
            problems.try_again_at_the_end(opened, _is_renamed(job.filename, notebook.cells))
        reference = self.reference(launcher, job.practice) if problems.need_reference() else None
        flags = [file_replaced(n) for n, own in job.files.items() if files.get(n, own) != own]
        if expected and not named and job.filename.lower().endswith(".ipynb"):
            flags.append(notes.unnamed())
        flags += self._tampering(ran.cells, job, files)
        flags += incidents(ran.cells, [cell.run for cell in reference.cells] if reference else [])
        return Result(problems.results(reference), tuple(dict.fromkeys(flags)))

    def reference(self, launcher: Launcher, practice: bool = False) -> NotebookRun | None:
        """What the solutions do here. An autograder zip may come without them."""
        cells = solved_cells(self.master.cells)
        if cells and practice not in self._references:
            files, questions = self.reference_files, self._questions(practice)
            with self.runner.notebook(launcher, files, self.limits, questions) as opened:
                self._references[practice] = opened.run(cells)
        return self._references.get(practice)

    def prepare(self, job: Job, launcher: Launcher) -> None:
        self.reference(launcher, job.practice)

    @property
    def reference_files(self) -> dict[str, bytes]:
        return self.master.files | self.master.autograder_files | self.master.student_files

    @cached_property
    def _supplied(self) -> dict[str, bytes]:
        """The course's files replace the student's, apart from those that students are to write."""
        files = self.master.files | self.master.autograder_files
        theirs = set(self.master.student_files)
        for pattern in self.course.settings.student_files:
            theirs.update(fnmatch.filter(files, pattern))
        return {name: content for name, content in files.items() if name not in theirs}

    def _working_files(self, job: Job) -> dict[str, bytes]:
        own = {
            name: content
            for name, content in job.files.items()
            if not any(fnmatch.fnmatch(name, pattern) for pattern in _OTTERS_OWN)
        }
        if self.runner.opens_notebooks:
            own[f"{self.name}.ipynb"] = job.content
        return overlaid(own, self._supplied)

    def _questions(self, practice: bool) -> Sequence[Question]:
        if not practice:
            return self.master.questions
        return [
            replace(question, cases=tuple(case for case in question.cases if not case.hidden))
            for question in self.master.questions
        ]

    def _tampering(self, ran: list[RanCell], job: Job, files: dict[str, bytes]) -> Iterator[Note]:
        code = [cell.source for cell in ran if self.finder.is_work(cell.source)]
        code += modules_in({n: c for n, c in job.files.items() if files.get(n) is c})
        return map(tampering, self._scan.signs(code))

    @cached_property
    def _scan(self) -> TamperingScan:
        code = [cell for cell in self.master.cells if cell.kind == "code"]
        return TamperingScan(
            given=[cell.solved for cell in code if cell.solved and cell.solved == cell.released],
            answers=[cell.solved for cell in code if cell.solved and cell.solved != cell.released],
            tests=[case.source for question in self.master.questions for case in question.cases],
        )

    @cached_property
    def parts(self) -> list[Part]:
        basis = self.master, self.limits, self.course.settings.student_files
        digest = hashlib.sha256(msgspec.msgpack.encode(basis)).hexdigest()[:24]
        return [
            Part(
                q.name,
                q.title or q.name,
                q.points,
                digest,
                self._prompt(q),
                points_by_hand=q.manual_points,
            )
            for q in self.master.questions
        ]

    def _prompt(self, question: Question) -> str:
        own = (cell for cell in self.master.cells if cell.question == question.name)
        texts = (cell.released for cell in own if cell.kind == "markdown" and cell.role == "given")
        return "\n\n".join(filter(None, texts))

    @cached_property
    def markers(self) -> list[str]:
        solutions = (
            c.solved for c in self.master.cells if c.kind == "code" and c.role == "solution"
        )
        names = {name for source in solutions for name in answered_names(source or "")}
        return [*sorted(names), *(q.checked_as or q.name for q in self.master.questions)]

    @property
    def boilerplate(self) -> list[str]:
        return [
            cell.released for cell in self.master.cells if cell.released and cell.kind == "code"
        ]

    @property
    def chooser(self) -> Chooser:
        code = "\n".join(case.source for q in self.master.questions for case in q.cases)
        return dataclasses.replace(super().chooser, course_code=code, course_files=self._supplied)

    def find_answers(self, received: Received) -> Answers:
        """Any cell that differs from those handed out may be an answer, and so may a module."""
        try:
            cells = read_cells(received.filename, received.content, self.limits)
        except Unreadable:
            return "unreadable"
        # Assignments share names such as q1, so those count for nothing in another's handout.
        names = [] if _is_renamed(f"{self.name}.ipynb", cells) else self.markers
        if not self.finder.fits(cells, names):
            return "other work"
        has_modules = not self.master.student_files.keys().isdisjoint(received.files)
        has_work = any(self.finder.is_work(cell.source) for cell in cells)
        return "some" if has_modules or has_work else "blank"

    def handout(self, variant: str, launcher: Launcher) -> Handout:
        return as_handout(self.name, self.course.released_files(self.master))

    def describe(self, book: Gradebook, tell: Callable[[str], None] = lambda _: None) -> None:
        super().describe(book)
        Scaling.of(self.master).keep(book, self.name)

    def packed(self) -> bytes:
        return msgspec.msgpack.encode(self.master)

    def sources(self) -> dict[Path, bytes]:
        settings = {Path(p.name): p.read_bytes() for p in self.course.root.glob("course.toml")}
        return {PACKED: self.packed(), **settings}


def _is_renamed(filename: str, cells: Sequence[Cell]) -> bool:
    named = (_OWN_NAME.search(cell.source) for cell in cells if cell.kind == "code")
    return any(found and found[1] != filename for found in named)


def _code_cells(cells: Sequence[Cell]) -> Iterator[CodeCell]:
    for cell in cells:
        checks = checks_after(cell)
        if (cell.kind == "code" or checks) and not is_ignored(cell):
            yield CodeCell(cell.number, cell.source if cell.kind == "code" else "", checks)
