"""Puts submissions on the stored queue, and drains it: entry to job, job to result, result to book.

The command, the site and Gradescope all grade through this module.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import backlog
from grader.gradebook.backlog import Entry
from grader.gradebook.book import Gradebook
from grader.grading.executors import Executor
from grader.grading.moves import remember_scores
from grader.grading.provenance import Software
from grader.grading.worker import Judged
from grader.results import Result

NextEntry = Callable[[], tuple[Entry, Assignment] | None]


def enqueue(
    book: Gradebook,
    assignment: Assignment,
    students: Iterable[str],
    software: Software,
    *,
    fresh: bool = False,
    command: int | None = None,
) -> list[Entry]:
    """Queues those of these students whose stored results are missing or out of date."""
    wanted: dict[int, bool] = {}  # Whether afresh, by submission. A group's members share one.
    chosen = set(students)
    for row in book.rows(assignment.name):
        submission = row.submission
        if row.student not in chosen:
            continue
        if not submission.error:
            afresh = fresh or not assignment.is_written_back(book, submission)
            if afresh or software.stale(book, assignment, submission.id):
                wanted[submission.id] = afresh or wanted.get(submission.id, False)
        elif book.result(submission.id) is None:  # It could not be collected, so none can judge it.
            with book.writing():
                origin = software.provenance(book, assignment, {})
                book.record(submission.id, Result(error=submission.error), origin)
    if not all(is_unreadable(book, id_) for id_ in wanted):
        remember_scores(book, assignment)
    with book.writing():
        return [
            backlog.add(book, id_, practice=False, fresh=afresh, command=command)
            for id_, afresh in wanted.items()
        ]


def is_unreadable(book: Gradebook, submission: int) -> bool:
    """Each regrade tries such a file again, as a limit may have been raised. That is quick."""
    result = book.result(submission)
    return bool(result and result.error and result.error.fault == "submission")


def outdated(book: Gradebook, assignment: Assignment, software: Software) -> list[int]:
    """The submissions whose grade rests on an older problem, or met a fault of the grader."""
    waiting = backlog.awaiting_grades(book, assignment.name)
    counted = {row.submission.id for row in book.rows(assignment.name) if not row.submission.error}
    stale = (id_ for id_ in sorted(counted - waiting) if software.stale(book, assignment, id_))
    return [id_ for id_ in stale if not is_unreadable(book, id_)]


class Pipeline:
    """One thread's way from the queue to the gradebook."""

    def __init__(
        self,
        book: Gradebook,
        executor: Executor,
        software: Software,
        on_write_back_error: Callable[[Entry, Exception], None] | None = None,
    ) -> None:
        self._book = book
        self._executor = executor
        self._software = software
        self._on_write_back_error = on_write_back_error
        self._only: Sequence[str] = ()
        self.running: dict[Entry, Assignment] = {}

    def drain(
        self, assignment: Assignment, entries: Iterable[Entry], only: Sequence[str] = ()
    ) -> Iterator[Entry]:
        """Yields each entry once its result is stored. `only` narrows a fresh entry's parts."""
        self._only = only
        waiting = ((entry, assignment) for entry in entries)
        self.fill(lambda: next(waiting, None))
        while self.running:
            yield from self.step(lambda: next(waiting, None))

    def step(self, next_entry: NextEntry) -> list[Entry]:
        """Waits for the executor, and stores the results that have come."""
        finished = self._executor.finished()
        self.fill(next_entry)  # First, so that no worker waits while a result is stored.
        for entry, judged in finished:
            self._store(entry, self.running.pop(entry), judged)
        return [entry for entry, _ in finished]

    def fill(self, next_entry: NextEntry) -> None:
        while self._executor.has_room() and (found := next_entry()):
            self._start(*found)

    def _start(self, entry: Entry, assignment: Assignment) -> None:
        book = self._book
        submission = book.submission(entry.submission)
        if entry.fresh:
            parts = list(self._only) or [part.id for part in assignment.parts]
        else:
            parts = self._software.stale(book, assignment, submission.id, entry.practice)
        is_wanted = entry.practice or book.counts_for(submission.id)
        if not is_wanted or not (parts or entry.fresh):
            backlog.remove(book, entry)
            return
        # Grades knows whose numbers the student was handed, but is slower to ask.
        source = assignment.grades(book) if assignment.rules.variants else book
        job = source.job(submission, parts, entry.practice)
        self.running[entry] = assignment
        self._executor.submit(entry, assignment, job)

    def _store(self, entry: Entry, assignment: Assignment, judged: Judged) -> None:
        book, result = self._book, judged.result
        try:
            for student in [] if entry.practice else book.counts_for(entry.submission):
                if own := book.counted(assignment.name, student):
                    assignment.write_back(book, own, result)
        except (GraderError, OSError) as error:
            if self._on_write_back_error is None:
                raise
            self._on_write_back_error(entry, error)
        finally:  # The grade stands without the course's own copy.
            with book.writing():
                origin = self._software.provenance(book, assignment, judged.digests, judged.imports)
                if not result.error or result != book.result(entry.submission, entry.practice):
                    book.record(entry.submission, result, origin, entry.practice)
                backlog.remove(book, entry)
