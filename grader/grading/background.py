"""The site's thread that drains the queue for as long as the site runs."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from grader.courses.protocol import Assignment
from grader.gradebook import backlog, release
from grader.gradebook.backlog import Entry
from grader.gradebook.book import Gradebook
from grader.grading.catalogue import Catalogue
from grader.grading.executors import Processes
from grader.grading.moves import log_moved_scores
from grader.grading.pipeline import Pipeline
from grader.grading.provenance import Software
from grader.grading.worker import KEPT_ASSIGNMENTS
from grader.runtime.session.launch import SandboxOptions

_MOST_SLOW = 16  # Each holds a worker's memory until it ends.
_MOST_FOR_ONE_STUDENT = 2  # So that a mended notebook need not wait for its own endless loop.
_NICENESS = 5
_log = logging.getLogger(__name__)


class BackgroundGrader:
    def __init__(
        self,
        path: Path,
        catalogue: Callable[[], Catalogue],
        software: Software,
        options: SandboxOptions,
        jobs: int,
    ) -> None:
        self._path = path
        self._catalogue = catalogue
        self._software = software
        self._options = options
        self._jobs = jobs
        self._executor = self._new_executor()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Call it when the queue or the course may have changed."""
        self._executor.pool.wake()

    def close(self) -> None:
        """What is being graded stays on the queue."""
        self._closing.set()
        self.wake()
        self._thread.join()

    def _new_executor(self) -> Processes:
        return Processes(self._options, self._jobs, most_slow=_MOST_SLOW, niceness=_NICENESS)

    def _run(self) -> None:
        while True:
            try:
                with closing(self._executor), Gradebook(self._path) as book:
                    return self._drain(book)
            except Exception:  # Such as a full disk. The queue keeps the submissions.
                _log.exception("Grading was interrupted, and will be tried again")
            if self._closing.wait(5):
                return None
            self._executor = self._new_executor()

    def _drain(self, book: Gradebook) -> None:
        pipeline = Pipeline(book, self._executor, self._software, _log_write_back_error)

        def next_entry() -> tuple[Entry, Assignment] | None:
            gradable = self._catalogue().gradable
            entry = self._choose(book, list(gradable), list(pipeline.running))
            return (entry, gradable[entry.assignment]) if entry else None

        while not self._closing.is_set():
            pipeline.fill(next_entry)
            if len(pipeline.running) == self._executor.pool.slow:
                self._executor.warm_up(self._open_assignments(book))
            for entry in pipeline.step(next_entry):
                assignment = self._catalogue().gradable.get(entry.assignment)
                if assignment and not entry.practice:
                    log_moved_scores(book, assignment, book.counts_for(entry.submission))

    def _choose(self, book: Gradebook, names: list[str], running: list[Entry]) -> Entry | None:
        """Practice comes first, because a student is waiting for it."""
        busy = Counter(entry.student for entry in running)
        submissions = [entry.submission for entry in running]
        full = [student for student, count in busy.items() if count >= _MOST_FOR_ONE_STUDENT]
        entry = backlog.first(
            book, names, practice=True, except_students=full, except_submissions=submissions
        )
        if entry or self._executor.pool.slow >= _MOST_SLOW // 2:  # The rest is kept for practice.
            return entry
        return backlog.first(
            book, names, practice=False, except_students=busy, except_submissions=submissions
        )

    def _open_assignments(self, book: Gradebook) -> list[Assignment]:
        gradable = self._catalogue().gradable.values()
        return [each for each in gradable if is_open(book, each)][:KEPT_ASSIGNMENTS]


def is_open(book: Gradebook, assignment: Assignment) -> bool:
    """Whether students can hand in."""
    visibility = release.visibility(book, assignment.name)
    return visibility.shown and not visibility.released


def _log_write_back_error(entry: Entry, error: Exception) -> None:
    _log.error("The course's own folders lack the work of %s: %s", entry.student, error)
