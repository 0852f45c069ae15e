"""What `grader grade` does besides, in an nbgrader course: it reads and writes nbgrader's files."""

import datetime as dt
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from grader import files
from grader.courses.native.course import settings_of
from grader.courses.nbgrader.assignment import NbgraderAssignment
from grader.courses.nbgrader.autograded import blank_answers
from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.course import PACKED, NbgraderCourse
from grader.courses.nbgrader.intake import collect_submissions
from grader.courses.nbgrader.master import Master
from grader.courses.nbgrader.source import read_master
from grader.courses.nbgrader.sync import reconcile
from grader.courses.nbgrader.sync_state import AssignmentState, SyncState
from grader.courses.nbgrader.written_files import overlaid
from grader.errors import GraderError
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.grades import Grades
from grader.lms.collect import Received
from grader.lms.layout import TIMESTAMP
from grader.results import Result
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.settings import Rules


def prepare(root: Path, name: str, isolation: SandboxOptions, time_limit: float | None) -> bytes:
    """The assignment as any process can open it, without nbgrader."""
    if (root / PACKED).is_file():
        return (root / PACKED).read_bytes()
    config, settings = CourseConfig(root), settings_of(root)
    master = read_master(config, name, settings, lambda: launcher(isolation), time_limit)
    return msgspec.msgpack.encode(master)


def open_prepared(root: Path, prepared: bytes) -> NbgraderAssignment:
    return NbgraderAssignment(NbgraderCourse(root), msgspec.msgpack.decode(prepared, type=Master))


class NbgraderFiles:
    """One run's dealings with submitted/, autograded/ and gradebook.db."""

    def __init__(
        self,
        root: Path,
        prepared: bytes | NbgraderAssignment,
        book: Gradebook,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        assignment = open_prepared(root, prepared) if isinstance(prepared, bytes) else prepared
        self._assignment = assignment
        self._config = assignment.course.config
        for note in self._config.notes:
            tell(note)
        self._root = root
        self._master = assignment.master
        self._state = SyncState(book, assignment.name)
        steps = ("source", "submitted", "autograded")
        *kept, written = (self._config.folder(s, assignment.name, "x").resolve() for s in steps)
        if any(written.is_relative_to(f) or f.is_relative_to(written) for f in kept):
            raise GraderError(
                "nbgrader_config.py puts autograded notebooks among the source or the submissions, "
                "which would overwrite them. Give `autograded_directory` a folder of its own."
            )

    def has_submissions(self) -> bool:
        return bool(self._config.submitted(self._master.name))

    def collect(self, paths: Sequence[Path], rules: Rules) -> Iterator[Received]:
        return collect_submissions(self._config, self._master, paths, rules)

    def is_written(self, submission: Submission) -> bool:
        standing = self._state.standing(submission.student)
        return standing.written == self._mark(submission) and self._folder(submission).is_dir()

    def write(self, submission: Submission, result: Result) -> None:
        """As in nbgrader, a submission with no score has no folder."""
        if result.error or any(each.fault for each in result.problems.values()):
            return
        folder, book = self._folder(submission), self._state.book
        submitted = {name: book.blob(digest) for name, digest in submission.files.items()}
        contents = overlaid(self._assignment.working_files(submitted), result.files)
        if time := submission.submitted_at:
            stamp = f"{time.astimezone(dt.UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
            contents = overlaid(contents, {TIMESTAMP: stamp.encode()})
        if folder.is_dir():
            shutil.rmtree(folder)
        for name, content in contents.items():
            files.write(folder / name, content)
        standing = self._state.standing(submission.student)
        standing.written = self._mark(submission)
        standing.blank = [
            f"{notebook.name}/{id_}"
            for notebook in self._master.notebooks
            for id_ in blank_answers(notebook, result.files.get(notebook.filename))
        ]
        self._state.keep(standing, submission.student)

    def finish(self, rules: Rules) -> Grades:
        overview = AssignmentState(self._master.notebooks)
        return reconcile(self._config, self._root, self._state, overview, rules)

    def _mark(self, submission: Submission) -> str:
        return f"{submission.id} {self._assignment.digest}"

    def _folder(self, submission: Submission) -> Path:
        student = submission.student
        if student in ("", ".", "..") or Path(student).name != student:
            raise GraderError(f"{student!r} cannot name a folder. Rename {submission.origin}.")
        return self._config.folder("autograded", self._master.name, student)
