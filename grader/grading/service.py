"""All that runs behind the site's pages: the course's watcher, the lanes and the handouts."""

import logging
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from grader.courses.isolation import isolation_for
from grader.errors import GraderError
from grader.gradebook import backlog, release
from grader.gradebook.book import Gradebook
from grader.grading.catalogue import Offered, read_catalogue, refreshed
from grader.grading.grade import Order, take_in
from grader.grading.handouts import Handouts
from grader.grading.lanes import Lanes
from grader.grading.mirror import Mirror
from grader.web.pace import Pace

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, root: Path, book: Gradebook, sandbox: bool, jobs: int) -> None:
        self.root = root
        self.path = book.path.resolve()  # Reading nbgrader's settings changes the working folder.
        self.catalogue = read_catalogue(root, book, sandbox, {})
        self.trouble = ""  # Why marks cannot be exchanged with formgrader.
        self._sandbox = sandbox
        self._closing = threading.Event()
        isolation = isolation_for(root, sandbox, [book.path.parent])
        self.lanes = Lanes(self.path, isolation, lambda: self.catalogue, jobs)
        self.pace = Pace()
        self.handouts = Handouts(root, sandbox)
        for offered in self.catalogue.offered.values():
            if release.visibility(book, offered.name) == release.Visibility(True, False):
                self.handouts.order(offered)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self.handouts.close()
        self.lanes.close()
        self._watcher.join()

    def take_in(self, book: Gradebook, offered: Offered, paths: Sequence[Path], who: str) -> int:
        """Stores an LMS's download, or notebooks, and returns the number of students in them."""
        order, theirs = Order(self.root, offered.name, paths), Mirror(book).files(offered)
        students = take_in(order, offered.assignment, offered.settings, book, theirs)
        with book.writing():
            book.log(who, offered.name, "", f"uploaded {len(students)} submissions")
            for submission in filter(None, (book.counted(offered.name, id_) for id_ in students)):
                backlog.add(book, submission.id, practice=False)
        self.lanes.wake()
        return len(students)

    def grade_again(self, book: Gradebook, offered: Offered, who: str) -> int:
        with book.writing():
            for submission in (stale := outdated(book, offered)):
                backlog.add(book, submission, practice=False)
            book.log(who, offered.name, "", f"had {len(stale)} submissions graded again")
        self.lanes.wake()
        return len(stale)

    def _watch(self) -> None:
        with Gradebook(self.path) as book:
            mirror, rest = Mirror(book), 1.0
            while not self._closing.wait(rest):
                started = time.thread_time()
                try:
                    self.catalogue = refreshed(self.catalogue, self.root, book, self._sandbox)
                    self.trouble = self._exchange(mirror)
                except Exception:
                    _log.exception("The course could not be read again")
                # It works a tenth of the time at most, since pages share its interpreter.
                rest = min(max(1, 10 * (time.thread_time() - started)), 30)

    def _exchange(self, mirror: Mirror) -> str:
        troubles = []
        for offered in self.catalogue.gradable.values():
            try:
                mirror.exchange(offered)
            except GraderError as error:
                troubles.append(str(error))
        return " ".join(dict.fromkeys(troubles))


def outdated(book: Gradebook, offered: Offered) -> list[int]:
    """The submissions whose grade rests on an older problem, or met a fault of the grader."""
    waiting = backlog.awaiting_grades(book, offered.name)
    counted = filter(None, (book.counted(offered.name, who) for who in book.students(offered.name)))
    ids = (each.id for each in counted if each.id not in waiting and not each.error)
    return [id_ for id_ in ids if book.stale(id_, offered.bases)]
