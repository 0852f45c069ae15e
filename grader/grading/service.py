"""All that runs behind the site's pages: the course's watcher, the grader and the handouts."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import psutil

from grader.cache import stamp_of
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import backlog
from grader.gradebook.book import Gradebook
from grader.grading import pipeline
from grader.grading.background import BackgroundGrader, is_open
from grader.grading.catalogue import read_catalogue, refreshed
from grader.grading.grade import require_sandbox, sandbox_options
from grader.grading.handouts import Handouts
from grader.grading.moves import log_moved_scores
from grader.grading.provenance import Software
from grader.grading.taking_in import take_in
from grader.reports.scores import keep_current

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, root: Path, book: Gradebook, sandbox: bool, jobs: int) -> None:
        self.root = root
        self.path = book.path.resolve()  # Reading nbgrader's settings changes the working folder.
        self.catalogue = read_catalogue(root, book, sandbox, {})
        self.trouble = ""  # Why the course's own gradebook or submissions cannot be followed.
        self._sandbox = sandbox
        self._software = Software(sandbox)
        self._inbox_stamps: dict[str, str] = {}  # By assignment, as they were taken in.
        self._last_look: dict[Path, str] = {}
        self._tables: dict[str, object] = {}  # What each one was last written from.
        options = sandbox_options(self.catalogue.course, book, sandbox)
        require_sandbox(options)
        self._grader = BackgroundGrader(
            self.path, lambda: self.catalogue, self._software, options, jobs
        )
        self.handouts = Handouts(options)
        self._keep_tables_current(book)
        self._follow(book)
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self.handouts.close()
        self._grader.close()
        self._watcher.join()

    def wake(self) -> None:
        """Call it after adding to the queue."""
        self._grader.wake()

    def take_in(
        self,
        book: Gradebook,
        assignment: Assignment,
        paths: Sequence[Path],
        who: str,
        tell: Callable[[str], None] = lambda text: None,
        layout: str | None = None,
    ) -> int:
        """Stores an LMS's download, or notebooks, and returns the number of students in them."""
        students = take_in(book, assignment, paths, who, tell, layout=layout)
        self._enqueue(book, assignment, students)
        return len(students)

    def outdated(self, book: Gradebook, assignment: Assignment) -> list[int]:
        return pipeline.outdated(book, assignment, self._software)

    def grade_again(self, book: Gradebook, assignment: Assignment, who: str) -> int:
        count = len(self.outdated(book, assignment))
        with book.writing():
            book.log(who, assignment.name, "", f"had {count} submissions graded again")
        self._enqueue(book, assignment, book.students(assignment.name))
        return count

    def grade_new(self, book: Gradebook, assignment: Assignment) -> None:
        """Queues the attempts that count and have never been judged."""
        judged = book.summaries(assignment.name)
        new = [row for row in book.rows(assignment.name) if row.submission.id not in judged]
        self._enqueue(book, assignment, [row.student for row in new])

    def _enqueue(self, book: Gradebook, assignment: Assignment, students: Sequence[str]) -> None:
        pipeline.enqueue(book, assignment, students, self._software)
        log_moved_scores(book, assignment)  # Those of the students who need no judging.
        self.wake()

    def _watch(self) -> None:
        with Gradebook(self.path) as book:
            rest = 1.0
            while not self._closing.wait(rest):
                started = time.thread_time()
                try:
                    self.catalogue = refreshed(self.catalogue, book, self._sandbox)
                    self._follow(book)
                    self._keep_tables_current(book)
                except Exception:
                    _log.exception("The course could not be read again")
                # It works a tenth of the time at most, since pages share its interpreter.
                rest = min(max(1, 10 * (time.thread_time() - started)), 30)
            self._keep_tables_current(book)

    def _follow(self, book: Gradebook) -> None:
        """Catches up with what has been done outside the site."""
        for command in backlog.commands(book):
            if not psutil.pid_exists(command):
                backlog.take_over(book, command)
        gradable, troubles = self.catalogue.gradable, []
        stamps = {inbox: stamp_of([inbox]) for inbox in {a.inbox for a in gradable.values()}}
        # Files may still be arriving in a folder that has changed since the last look.
        still = {
            inbox for inbox, stamp in stamps.items() if self._last_look.get(inbox, stamp) == stamp
        }
        self._last_look = stamps
        for name, assignment in gradable.items():
            if is_open(book, assignment):
                people = book.people() if assignment.has_variants else []
                self.handouts.make_ahead(assignment, [person.id for person in people])
            try:
                inbox = assignment.inbox
                if inbox in still and self._inbox_stamps.get(name) != stamps[inbox]:
                    self._take_in_inbox(book, assignment)
                    self._inbox_stamps[name] = stamps[inbox]
                assignment.course.sync(name, book)
            except GraderError as error:
                troubles.append(str(error))
        self.trouble = " ".join(dict.fromkeys(troubles))
        self.wake()

    def _take_in_inbox(self, book: Gradebook, assignment: Assignment) -> None:
        """Only new work is graded: a regrade of the others is the instructor's to ask for."""
        if not assignment.has_submissions():
            return
        take_in(book, assignment, [], "the site")
        self.grade_new(book, assignment)

    def _keep_tables_current(self, book: Gradebook) -> None:
        """Writes grades/NAME.csv again once an assignment has changed and its grading is done."""
        for name, assignment in self.catalogue.gradable.items():
            state = (book.revision(name), assignment.rules)
            if self._tables.setdefault(name, state) == state or backlog.awaiting_grades(book, name):
                continue
            self._tables[name] = state
            for notice in keep_current(assignment.grades(book)) if book.students(name) else ():
                _log.warning(notice)
