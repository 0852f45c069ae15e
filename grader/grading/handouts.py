"""Makes the file that a student starts from, in a process of its own, and keeps it."""

import functools
import hashlib
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from grader import files
from grader.courses.protocol import Assignment, Handout
from grader.errors import GraderError
from grader.grading.executors import Addresses
from grader.grading.worker import KEPT_ASSIGNMENTS, AssignmentAddress, give_way
from grader.notebook.markers import DEFAULT_VARIANT
from grader.runtime.pool import Pool, StepAside
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.process import temporary_folder

_Wanted = tuple[AssignmentAddress, str]  # With the variant.
_NICENESS = 2
_FAILURE_SECONDS = 60
_MOST_AHEAD = 1000  # Each takes about a megabyte of the temporary folder.


class Handouts:
    def __init__(self, options: SandboxOptions) -> None:
        self._folder = temporary_folder()
        self._addresses = Addresses()
        self._pool: Pool[_Wanted, _Wanted, Handout] = Pool(functools.partial(_maker, options), 1)
        self._thread = ThreadPoolExecutor(1)
        self._made: dict[_Wanted, tuple[Future[Path], float]] = {}
        self._ahead: dict[str, object] = {}  # By assignment, what is being made ahead.
        self._lock = threading.Lock()
        self._zipping = threading.Lock()
        self._closing = False

    def request(self, assignment: Assignment, student: str | None = None) -> Future[Path]:
        """The file has the name that the student should get."""
        variant = student if student and assignment.has_variants else DEFAULT_VARIANT
        with self._lock:
            wanted = (self._addresses.of(assignment), variant)
            if wanted not in self._made or _is_spent(*self._made[wanted]):
                self._made[wanted] = self._thread.submit(self._make, wanted), time.monotonic()
            return self._made[wanted][0]

    def make_ahead(self, assignment: Assignment, students: Sequence[str]) -> None:
        """Makes personal notebooks in spare time, one by one, so that a request goes first."""
        waiting = iter(students[:_MOST_AHEAD])
        with self._lock:
            edition = self._addresses.of(assignment), len(students)
            if self._ahead.get(assignment.name) == edition:
                return
            self._ahead[assignment.name] = edition

        def make_next() -> None:
            is_current = self._ahead[assignment.name] == edition and not self._closing
            if is_current and (student := next(waiting, None)):
                self.request(assignment, student)
                self._thread.submit(make_next)

        self.request(assignment)
        self._thread.submit(make_next)

    def data(self, assignment: Assignment) -> Path:
        """The zip of the data that is too large to go inside the notebook."""
        with self._lock:
            address = self._addresses.of(assignment)
        key = hashlib.sha256(ascii(address).encode()).hexdigest()
        with self._zipping:
            if not (path := self._folder / key / assignment.data_archive_name).exists():
                files.write(path, assignment.data_archive())
        return path

    def _make(self, wanted: _Wanted) -> Path:
        self._pool.submit(wanted, wanted)
        while not (finished := self._pool.finished()):
            if self._closing:
                raise GraderError("The site is stopping.")
        if (handout := finished[0][1]) is None:
            raise GraderError("Its worker kept dying.")
        address, variant = wanted
        key = hashlib.sha256(ascii((address.name, variant)).encode()).hexdigest()
        files.write(path := self._folder / key / handout.filename, handout.content)
        return path

    def close(self) -> None:
        self._closing = True
        self._pool.wake()
        self._thread.shutdown(cancel_futures=True)
        self._pool.close()
        self._addresses.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def _is_spent(made: Future[Path], requested: float) -> bool:
    """A failure stands long enough to be told. A file stands until the system clears it away."""
    if not made.done():
        return False
    if made.exception():
        return time.monotonic() > requested + _FAILURE_SECONDS
    return not made.result().exists()


@contextmanager
def _maker(options: SandboxOptions, _: StepAside) -> Iterator[Callable[[_Wanted], Handout]]:
    give_way(_NICENESS)
    opened = functools.lru_cache(KEPT_ASSIGNMENTS)(AssignmentAddress.open)
    with closing(launcher(options)) as starter:
        yield lambda wanted: opened(wanted[0]).handout(wanted[1], starter)
