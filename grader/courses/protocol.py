"""What grading, the commands and the site need from a course, whatever its kind.

A kind subclasses `Course` and `Assignment`. It must write the abstract methods. The others suit a
course that keeps no records of its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.gradebook import renaming
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.grades import Grades
from grader.gradebook.intake import Answers
from grader.limits import MB, Limits
from grader.lms.choice import Chooser, Work
from grader.lms.collect import Reader, Received, collect, with_work
from grader.lms.labels import Hints
from grader.results import Job, Part, Result
from grader.settings import Rules, load_settings

if TYPE_CHECKING:
    from grader.runtime.session.launch import SandboxOptions
    from grader.runtime.session.process import Launcher


class Handout(NamedTuple):
    filename: str
    content: bytes


@dataclass(frozen=True)
class Depth:
    """How thoroughly to validate."""

    seeds: int = 5
    variants: int = 10
    mutation: bool = True
    most_mutants: int | None = None  # Of one problem.


@dataclass(frozen=True)
class Finding:
    """What validation has to say about a problem or a notebook."""

    text: str
    fails: bool = True  # If not, it is advice.
    blocks_release: bool = False  # The solution fails, or a secret would reach students.
    weak_check: bool = False  # A wrong answer can pass.
    secret: str = ""  # The name of the answer that would leak.


class Course(ABC):
    """Opening one and reading its grades loads no judge, so import heavy modules in the methods."""

    settings_file = Path("course.toml")
    # Whether a command that only reads grades can afford to call `assignment`.
    is_quick_to_read = True
    has_problem_folders = False  # If it has, `grader.courses.authoring` works on it.

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = load_settings(root / self.settings_file)

    @staticmethod
    @abstractmethod
    def is_declared_in(folder: Path) -> bool:
        """Whether the folder holds the file that marks the top of such a course."""

    @staticmethod
    def is_laid_out_in(folder: Path) -> bool:
        """Whether it looks like one without that file. Only the working folder is asked."""
        return False

    @abstractmethod
    def assignments(self) -> list[str]: ...

    @abstractmethod
    def assignment(
        self,
        name: str,
        *,
        time_limit: float | None = None,
        isolation: "SandboxOptions | None" = None,
        packed: bytes = b"",
    ) -> "Assignment":
        """`packed` is an earlier `Assignment.packed()`, which saves reading the course again.

        `isolation` confines any of the instructor's code that must run to read the assignment.
        """

    @abstractmethod
    def validate(
        self, names: Sequence[str], depth: Depth, sandbox: bool = True, jobs: int | None = None
    ) -> Iterator[tuple[str, list[Finding]]]:
        """Yields each problem or notebook as it is done. With no names, it does all of them."""

    @abstractmethod
    def watched(self) -> list[Path]:
        """The files and folders whose change means that the course must be opened again."""

    def rules(self, name: str) -> Rules:
        return self.settings.rules(name)

    def grades(self, name: str, book: Gradebook) -> Grades:
        """This writes nothing. Call `sync` first for grades that leave the program."""
        return Grades(book, name, self.rules(name))

    def sync(self, name: str, book: Gradebook) -> None:
        """Exchanges scores and marks with the course's own gradebook, if it has one.

        If neither gradebook has changed, it is quick and writes nothing.
        """
        return

    def _settings_files(self) -> list[Path]:
        return [self.root / name for name in (self.settings_file, self.settings.roster) if name]


class Assignment(ABC):
    course: Course
    name: str
    title: str
    limits: Limits
    inbox: Path  # Where submissions are looked for when no path is named.

    @property
    @abstractmethod
    def parts(self) -> Sequence[Part]: ...

    @property
    @abstractmethod
    def markers(self) -> Sequence[str]:
        """Words that a notebook for this assignment is likely to hold."""

    @property
    @abstractmethod
    def boilerplate(self) -> Sequence[str]:
        """The code that every student was given."""

    @property
    def rules(self) -> Rules:
        return self.course.rules(self.name)

    def grades(self, book: Gradebook) -> Grades:
        return self.course.grades(self.name, book)

    @property
    def has_variants(self) -> bool:
        """Whether each student can be handed numbers of their own."""
        return False

    @abstractmethod
    def handout(self, variant: str, launcher: "Launcher") -> Handout:
        """The file that a student starts from. It may be asked for again after it has changed."""

    @property
    def data_archive_name(self) -> str:
        """That of a zip which students need beside the handout, if there is one."""
        return ""

    def data_archive(self) -> bytes:
        return b""

    @property
    def chooser(self) -> Chooser:
        """Finds the submission among the files that one student hands in."""

        def lacks_answers(work: Work) -> bool:
            return self.find_answers(with_work(Received(""), work)) in ("blank", "other work")

        return Chooser(self.markers, self.limits.file_mb * MB, lacks_answers=lacks_answers)

    def has_submissions(self) -> bool:
        """Whether work is lying in the course, for `collect` to take when no path is named."""
        return self.inbox.exists()

    def collect(self, paths: Sequence[Path], hints: Hints) -> Iterator[Received]:
        reader = Reader(self.chooser, self.rules.zone)
        return collect(paths or [self.inbox], self.name, reader, hints)

    @abstractmethod
    def find_answers(self, received: Received) -> Answers:
        """Work with no answers is refused on the site, and never replaces work that has some."""

    def describe(self, book: Gradebook, tell: Callable[[str], None] = lambda _: None) -> None:
        """Records what the assignment consists of now. Call it before grading.

        `tell` hears of anything in the course's own settings that had to be left out.
        """
        renaming.describe(book, self.name, self.title, self.parts)

    @abstractmethod
    def prepare(self, job: Job, launcher: "Launcher") -> None:
        """Runs the course's own code that this job needs, so that `grade` runs only the student's.

        A job with no content warms up its parts for any student.
        """

    @abstractmethod
    def grade(self, job: Job, launcher: "Launcher") -> Result:
        """Judges one submission. It may raise MachineFault, and is then tried again."""

    @property
    def grades_parts_separately(self) -> bool:
        """If not, a job for one part takes as long as a job for all of them."""
        return False

    def packed(self) -> bytes:
        """What lets another process on this machine open the assignment quickly."""
        return b""

    @abstractmethod
    def sources(self) -> Mapping[Path, bytes]:
        """The files, by relative path, that make a course to grade with on another machine."""

    def is_written_back(self, book: Gradebook, submission: Submission) -> bool:
        """If not, the submission must be graded afresh, since `write_back` needs its result."""
        return True

    def write_back(self, book: Gradebook, submission: Submission, result: Result) -> None:
        """Keeps the course's own folders up to date with a result that has been recorded.

        Call `Course.sync` after the last one.
        """
        return
