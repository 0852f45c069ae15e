"""Follows one submission of a problem-folder assignment from its file to its grade."""

import fnmatch
import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.courses.native.course import SETTINGS, NativeCourse
from grader.courses.native.lesson import FIGURE, lesson
from grader.courses.protocol import Assignment, Handout
from grader.judge.building import GRADED
from grader.judge.examine import examine
from grader.judge.practice import practice_suite
from grader.judge.problem import BrokenProblem, ProblemFolder, read_files
from grader.judge.score import score
from grader.judge.suite import Suite
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell, Unreadable, read_cells
from grader.notebook.repair import repair
from grader.notebook.write import notebook_bytes
from grader.notes import Note
from grader.notes.notebook import file_replaced, unreadable, wrong_variant
from grader.results import Job, Part, ProblemResult, Result
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig

if TYPE_CHECKING:
    from grader.courses.native.build import Builder

_KEPT_VARIANTS = 100
_MOST_FLAGS = 12
_NOT_GRADED = ("prompt.md", "explore.py", "figure", "right/", "waivers.toml")


class NativeAssignment(Assignment):
    course: NativeCourse

    def __init__(self, course: NativeCourse, name: str, time_limit: float | None = None) -> None:
        course.require_seed()
        self.course = course
        self.name = name
        self.title = course.settings.rules(name).title or name
        self.inbox = course.root / "submissions" / name
        self.ids = course.select(name)
        self.problems: dict[str, ProblemFolder] = {}
        self.broken: dict[str, str] = {}
        for id_ in self.ids:
            try:
                self.problems[id_] = course.problem(id_)
            except BrokenProblem as error:
                self.broken[id_] = str(error)
        self.limits = course.limits(self.problems.values(), time_limit)
        self._limits = {id_: course.limits([p], time_limit) for id_, p in self.problems.items()}
        self._usual_limits = course.limits([], time_limit)
        self.kinds = {name: k for p in self.problems.values() for name, k in p.kinds.items()}
        for one, other in itertools.combinations(self.problems.values(), 2):
            if clash := next(one.data_clashes(other), None):
                raise BrokenProblem(clash)
        self.data = {n: c for p in self.problems.values() for n, c in p.under("data").items()}
        self._suites: dict[tuple[str, str, bool], Suite] = {}
        self._builder: Builder | None = None

    def handout(self, variant: str, launcher: Launcher) -> Handout:
        from grader.courses.native.build import Builder

        self._builder = self._builder or Builder(self.course, self.name, launcher)
        return Handout(f"{self.name}.ipynb", self._builder.release(variant))

    def prepare(self, job: Job, launcher: Launcher) -> None:
        wanted = [id_ for id_ in job.parts if id_ in self.problems]
        if job.content:
            cells = read_cells(job.filename, job.content, self.limits)
            variant, _ = self._variant(job.student, cells)
            for id_ in wanted:
                self.suite(id_, variant, job.practice, launcher)
            return
        for id_ in wanted:
            self.suite(id_, markers.DEFAULT_VARIANT, job.practice, launcher).mistakes()
        # Grading the blank notebook starts the template that most students will need.
        blank = lesson(
            self.course, self.name, markers.DEFAULT_VARIANT, "stub.py", "", lambda *_: ""
        )
        self.grade(Job("", "blank.ipynb", notebook_bytes(blank), {}, job.parts, True), launcher)

    def grade(self, job: Job, launcher: Launcher) -> Result:
        try:
            cells = read_cells(job.filename, job.content, self.limits)
        except Unreadable as error:
            return Result(error=unreadable(str(error)))
        cells, repairs = repair(cells, self.kinds)
        variant, variant_flags = self._variant(job.student, cells)
        files, overwrites = self._files(job)
        wanted = [id_ for id_ in job.parts if id_ in self.problems]
        suites = [self.suite(id_, variant, job.practice, launcher) for id_ in wanted]
        sound = [suite for suite in suites if not suite.fault]
        libraries = markers.heavy_libraries(cell.source for cell in cells) | self._libraries
        with Session(launcher, SessionConfig(self.limits, libraries, files, self.kinds)) as session:
            found, history = examine(cells, sound, session, self._limits_of)
        findings = {suite.id: each for suite, each in zip(sound, found, strict=True)}
        results = {suite.id: score(suite, findings.get(suite.id, {}), history) for suite in suites}
        for id_, fault in self.broken.items():
            results[id_] = ProblemResult(id_, "error", None, 0.0, fault=fault)
        flags = (*variant_flags, *overwrites, *repairs, *history.notes)
        return Result(results, flags[:_MOST_FLAGS])

    def suite(self, problem_id: str, variant: str, practice: bool, launcher: Launcher) -> Suite:
        problem = self.problems[problem_id]
        variant = variant if problem.draw_variant else markers.DEFAULT_VARIANT
        suite = self._suites.pop((problem_id, variant, practice), None)
        if suite is None:
            builder = self.course.suite_builder(problem, launcher, variant)
            # A raised time limit holds for the solution too. A lowered one is for students alone.
            if self._limits[problem_id].cpu_seconds > builder.limits.cpu_seconds:
                builder = replace(builder, limits=self._limits[problem_id])
            suite = practice_suite(builder) if practice else builder.suite(GRADED)
            suite = replace(suite, limits=self._limits[problem_id])
        self._suites[problem_id, variant, practice] = suite
        if len(self._suites) > len(self.ids) * 2 + _KEPT_VARIANTS:
            del self._suites[next(iter(self._suites))]
        return suite

    def _variant(self, student: str, cells: Sequence[Cell]) -> tuple[str, list[Note]]:
        """A notebook is judged on the numbers that it holds, and flagged if they are foreign."""
        personal = self.course.settings.rules(self.name).variants
        own = student if personal else markers.DEFAULT_VARIANT
        held = markers.variant_in(cells) or own
        if held in (student, own) or not self.has_variants:
            return held, []
        return held, [wrong_variant(held)]

    def _files(self, job: Job) -> tuple[dict[str, bytes], list[Note]]:
        patterns = self.course.settings.student_files
        ours = {
            name: content
            for name, content in self.data.items()
            if name not in job.files or not any(fnmatch.fnmatch(name, p) for p in patterns)
        }
        changed = [
            name for name, content in ours.items() if job.files.get(name, content) != content
        ]
        return job.files | ours, [file_replaced(name) for name in changed]

    def _limits_of(self, source: str) -> Limits:
        """A cell gets the limits of a problem whose answer it mentions."""
        own = [self._limits[p.id] for p in self._demanding if any(a in source for a in p.kinds)]
        return max(own, key=lambda limits: limits.cpu_seconds, default=self._usual_limits)

    @cached_property
    def _demanding(self) -> list[ProblemFolder]:
        return [problem for problem in self.problems.values() if problem.limits]

    @cached_property
    def _libraries(self) -> frozenset[str]:
        return markers.heavy_libraries([self.course.prelude])

    @cached_property
    def parts(self) -> list[Part]:
        settings = self.course.settings
        shared: list[object] = [
            self.course.shared_files,
            self.data,
            settings.seed,
            settings.student_files,
        ]
        shared += [settings.rules(self.name).variants, self.limits, settings.libraries]
        common = hashlib.sha256(msgspec.msgpack.encode(shared))
        parts = {id_: Part(id_, id_, 0.0, "broken") for id_ in self.ids}
        for id_, problem in self.problems.items():
            digest = common.copy()
            graded = {n: c for n, c in problem.files.items() if not n.startswith(_NOT_GRADED)}
            digest.update(msgspec.msgpack.encode(graded))
            prompt = FIGURE.sub("", problem.text("prompt.md"))
            parts[id_] = Part(
                id_, problem.title, problem.max_score, digest.hexdigest()[:24], prompt
            )
        return list(parts.values())

    @property
    def has_variants(self) -> bool:
        return any(problem.draw_variant for problem in self.problems.values())

    @property
    def grades_parts_separately(self) -> bool:
        return True

    @property
    def markers(self) -> list[str]:
        return list(self.kinds)

    @property
    def boilerplate(self) -> list[str]:
        given = [p.text(name) for p in self.problems.values() for name in ("stub.py", "given.py")]
        return [self.course.prelude, *given]

    def sources(self) -> dict[Path, bytes]:
        files = {Path(name): content for name, content in self.course.shared_files.items()}
        for id_ in self.ids:
            files |= {Path(id_, n): c for n, c in read_files(self.course.folder / id_).items()}
        files = {"problems" / path: content for path, content in files.items()}
        return files | {SETTINGS: (self.course.root / SETTINGS).read_bytes()}
