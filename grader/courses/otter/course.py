"""An Otter course: a folder with master notebooks or autograder zips."""

import contextlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.courses.handouts import files_in
from grader.courses.otter.master import Master
from grader.courses.protocol import Assignment, Course, Depth, Finding
from grader.errors import GraderError, WrongCall
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades, Total
from grader.notes import otter as notes
from grader.settings import Rules

if TYPE_CHECKING:
    from grader.runtime.session.launch import SandboxOptions

PACKED = Path("otter.msgpack")  # Stands in for the master on another machine.
# In a notebook's JSON or in R Markdown. A student's notebook has `<!-- BEGIN QUESTION -->`.
_MASTER = re.compile(
    rb'(?:"|\\n|\n)(?:#\s+BEGIN\s+QUESTION|BEGIN QUESTION\\n|#\s+ASSIGNMENT\s+CONFIG)', re.I
)
_NOTEBOOKS = (".ipynb", ".rmd", ".qmd")
_GENERATED = re.compile(r"-autograder(_[\dT_]+)?$")
_NOT_SOURCES = {"submissions", "grades", "student"}


class OtterCourse(Course):
    """With a course.toml, its assignments may also lie in folders one or two levels down."""

    @staticmethod
    def is_declared_in(folder: Path) -> bool:
        if (folder / "course.toml").is_file() and any(_find_sources(folder, depth=2)):
            return True
        return (folder / PACKED).is_file()

    @staticmethod
    def is_laid_out_in(folder: Path) -> bool:
        is_within_a_course = any(map(OtterCourse.is_declared_in, folder.parents[:2]))
        return not is_within_a_course and any(_find_sources(folder, depth=0))

    def assignments(self) -> list[str]:
        return list(self._sources)

    @cached_property
    def _sources(self) -> dict[str, list[Path]]:
        """For each name, its master notebooks, or else its newest autograder zip."""
        masters: dict[str, list[Path]] = {}
        archives: dict[str, list[Path]] = {}
        for path in _find_sources(
            self.root, 2 if (self.root / self.settings_file).is_file() else 0
        ):
            if path.suffix == ".zip":
                archives[_GENERATED.sub("", path.stem)] = [path]
            else:
                masters.setdefault(path.stem, []).append(path)
        return dict(sorted((archives | masters).items()))

    def source_of(self, name: str) -> Path:
        sources = self._sources
        # `otter generate` calls every zip autograder.zip, so a lone one answers to any name.
        found = sources.get(name) or (sources["autograder"] if [*sources] == ["autograder"] else [])
        if not found:
            known = ", ".join(list(sources)[:30]) or "none"
            raise WrongCall(f"There is no master notebook {name}.ipynb here. There are: {known}.")
        if len(found) > 1:
            raise GraderError(f"{found[0]} and {found[1]} are both masters of {name}. Rename one.")
        return found[0]

    def assignment(
        self,
        name: str,
        *,
        time_limit: float | None = None,
        isolation: "SandboxOptions | None" = None,
        packed: bytes = b"",
    ) -> Assignment:
        from grader.courses.otter.assignment import OtterAssignment

        if not packed and (self.root / PACKED).is_file():
            packed = (self.root / PACKED).read_bytes()
        master = msgspec.msgpack.decode(packed, type=Master) if packed else self._read(name)
        return OtterAssignment(self, master, time_limit)

    def _read(self, name: str) -> Master:
        from grader.courses.otter.archive import read_archive
        from grader.courses.otter.source import read_master

        path = self.source_of(name)
        if path.suffix == ".zip":
            return read_archive(path, name)
        if path.suffix != ".ipynb":
            raise GraderError(f"{path.name} is an R assignment. Only Python can be graded.")
        return read_master(path)

    def released_files(self, master: Master) -> dict[str, bytes]:
        from grader.courses.otter.archive import released_folder
        from grader.courses.otter.release import released_files

        path = self.source_of(master.name)
        if path.suffix != ".zip":
            return released_files(master)
        if not (released_folder(path) / f"{master.name}.ipynb").is_file():
            raise GraderError(
                f"{path.name} holds no notebook to hand out. Put the master notebook beside it."
            )
        return files_in(released_folder(path))

    def validate(
        self, names: Sequence[str], depth: Depth, sandbox: bool = True, jobs: int | None = None
    ) -> Iterator[tuple[str, list[Finding]]]:
        from grader.courses.otter.validation import validate_course

        return validate_course(self, names or self.assignments(), depth.mutation, sandbox)

    def watched(self) -> list[Path]:
        sources = [path for paths in self._sources.values() for path in paths]
        watched = [*self._settings_files(), *sources]
        for name in self.assignments():
            with contextlib.suppress(GraderError):
                master = self._read(name)
                files = master.files | master.autograder_files | master.student_files
                watched += [self.source_of(name).parent / file for file in files]
        return watched

    def grades(self, name: str, book: Gradebook) -> Grades:
        scaling = book.course_state(name, "", Scaling)
        if scaling is None or not scaling.points:
            return super().grades(name, book)
        return ScaledGrades(book, name, self.rules(name), scaling)


def _find_sources(folder: Path, depth: int) -> Iterator[Path]:
    """In the order of their names, which for Otter's zips is that of their age."""
    for level in range(depth + 1):
        for path in sorted(folder.glob("[!._]*/" * level + "[!.]*")):
            if _NOT_SOURCES.isdisjoint(path.relative_to(folder).parts) and _is_source(path):
                yield path
    for pattern in ("autograder/*.zip", "*/autograder/*.zip") if depth == 0 else ():
        yield from filter(_is_source, sorted(folder.glob(pattern)))


def _is_source(path: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile):
        if path.suffix.lower() in _NOTEBOOKS:
            text = path.read_bytes().lower()
            is_likely = b"begin question" in text or b"assignment config" in text
            return is_likely and _MASTER.search(text) is not None
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return not {"otter_config.json", "run_otter.py"}.isdisjoint(archive.namelist())
    return False


class Scaling(Struct, frozen=True):
    """Otter's settings for the total of the tests. The gradebook keeps them, beside the grades."""

    points: dict[str, float] = {}  # Of each question's tests. Empty where neither is set.
    points_possible: float | None = None
    score_threshold: float | None = None

    @classmethod
    def of(cls, master: Master) -> Self:
        if master.points_possible is None and master.score_threshold is None:
            return cls()
        points = {q.name: q.automatic_points for q in master.questions if q.automatic_points}
        return cls(points, master.points_possible, master.score_threshold)

    def keep(self, book: Gradebook, assignment: str) -> None:
        if self != (book.course_state(assignment, "", Scaling) or Scaling()):
            book.keep_course_state(assignment, "", self)


class ScaledGrades(Grades):
    """`points_possible` becomes a weight on each question, and `score_threshold` ends the sum."""

    def __init__(self, book: Gradebook, assignment: str, rules: Rules, scaling: Scaling) -> None:
        self._scaling = scaling
        if scaling.points_possible is not None:
            factor = scaling.points_possible / sum(scaling.points.values())
            weights = {name: factor * rules.weights.get(name, 1.0) for name in scaling.points}
            rules = replace(rules, weights=rules.weights | weights)
        super().__init__(book, assignment, rules)

    def totals(self) -> list[Total]:
        totals = super().totals()
        if self._scaling.score_threshold is None:
            return totals
        return [replace(total, score=self.of(total.student).score) for total in totals]

    def of(self, student: str) -> Grade:
        grade, threshold = super().of(student), self._scaling.score_threshold
        if threshold is None or grade.score is None or grade.submission is None:
            return grade
        tested = [each for name, each in grade.problems.items() if name in self._scaling.points]
        earned = sum((each.score or 0) * each.weight for each in tested)
        most = sum(each.part.max_score * each.weight for each in tested)
        is_met = earned >= threshold * most - 1e-9
        before_penalty = grade.score + grade.late_penalty
        total = before_penalty - earned + (most if is_met else 0)
        penalty = total * grade.late_penalty / before_penalty if grade.late_penalty else 0.0
        if abs(total - before_penalty) < 1e-6:
            return grade
        flags = (*grade.flags, notes.threshold(threshold, is_met))
        return replace(
            grade, score=round(total - penalty, 6), late_penalty=round(penalty, 6), flags=flags
        )
