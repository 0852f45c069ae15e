"""Follows one submission of one of our own assignments from its file to its grade."""

import fnmatch
import hashlib
import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.courses.native.answers import AnswerFinder
from grader.courses.native.course import SETTINGS, NativeCourse
from grader.courses.native.lesson import FIGURE, lesson, outline
from grader.courses.native.placement import task_in
from grader.courses.native.releases import (
    PRELUDE,
    Edition,
    Release,
    ReleaseLog,
    digest,
    stub_digest,
)
from grader.courses.native.starting_point import Releases, StartingPoint
from grader.courses.protocol import Assignment, Handout
from grader.gradebook.intake import Answers
from grader.judge.building import GRADED, Given
from grader.judge.examine import answer_kinds, examine
from grader.judge.history import CellHistory
from grader.judge.practice import practice_suite
from grader.judge.problem import BrokenProblem, ProblemFolder, read_files
from grader.judge.score import score
from grader.judge.suite import Suite
from grader.limits import MB, Limits
from grader.lms.collect import Received
from grader.notebook import markers
from grader.notebook.outline import Outline
from grader.notebook.read import Cell, Unreadable, read_cells
from grader.notebook.repair import repair
from grader.notebook.source import cells_of
from grader.notebook.write import notebook_bytes
from grader.notes import Note
from grader.notes.notebook import file_replaced, unreadable
from grader.results import Job, Part, ProblemResult, Result
from grader.runtime.session.process import Launcher, Preloading
from grader.runtime.session.session import Session, SessionConfig

if TYPE_CHECKING:
    from grader.courses.native.handout import HandoutMaker

_KEPT_VARIANTS = 100
_MOST_DATA_INSIDE = 2 * MB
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
        self._usual_limits = course.limits([], time_limit)
        # A problem of another assignment is judged too, for the errors to carry from it.
        earlier = {each.id for p in self.problems.values() for each in p.earlier}
        self._judged = {id_: course.problem(id_) for id_ in sorted(earlier)} | self.problems
        self._limits = {id_: course.limits([p], time_limit) for id_, p in self._judged.items()}
        self.kinds = answer_kinds(problem.kinds for problem in self._judged.values())
        for one, other in itertools.combinations(self.problems.values(), 2):
            if clash := next(one.data_clashes(other), None):
                raise BrokenProblem(clash)
        self.data = {n: c for p in self.problems.values() for n, c in p.data.items()}
        self.release_log = ReleaseLog(course.folder, name)
        self._suites: dict[tuple[object, ...], Suite] = {}
        self._handouts: HandoutMaker | None = None

    def handout(self, variant: str, launcher: Launcher) -> Handout:
        from grader.courses.native.handout import HandoutMaker
        from grader.courses.native.release import require_releasable

        if self._handouts is None:
            require_releasable(self, launcher)
            self._handouts = HandoutMaker(self, launcher)
        content = self._handouts.notebook(variant)
        self.release_log.record(self.release(variant))
        return Handout(f"{self.name}.ipynb", content)

    @cached_property
    def data_archive_name(self) -> str:
        """Large data would make a notebook that is slow to save, and too large to hand back."""
        most = min(_MOST_DATA_INSIDE, self.limits.file_mb * MB / 4)
        return f"{self.name}-data.zip" if sum(map(len, self.data.values())) > most else ""

    def data_archive(self) -> bytes:
        from grader.courses.native.handout import zipped

        return zipped(self.data)

    def find_answers(self, received: Received) -> Answers:
        return self._answer_finder(received)

    @cached_property
    def _answer_finder(self) -> AnswerFinder:
        return AnswerFinder(self.outline, self.boilerplate, self.limits)

    def prepare(self, job: Job, launcher: Launcher) -> None:
        wanted = [id_ for id_ in job.parts if id_ in self.problems]
        if job.content:
            cells, _ = repair(read_cells(job.filename, job.content, self.limits), self.outline)
            start = self._releases.starting_point(job.student, cells)
            for id_ in wanted:
                self._suite_as_released(id_, start, job.practice, launcher)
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
        cells, repairs = repair(cells, self.outline)
        start = self._releases.starting_point(job.student, cells)
        files, overwrites = self._files(job)
        wanted = [id_ for id_ in job.parts if id_ in self.problems]
        judged = self._with_needed(wanted)
        suites = [self._suite_as_released(id_, start, job.practice, launcher) for id_ in judged]
        results, notes = self._judge(cells, suites, files, launcher)
        restored = results
        if start.edits:
            restored, _ = self._judge(start.restored, suites, files, launcher)
        results = {
            id_: start.settle(self.problems[id_], results[id_], restored[id_]) for id_ in wanted
        }
        for id_, fault in self.broken.items():
            results[id_] = ProblemResult(id_, "error", None, 0.0, fault=fault)
        flags = (*start.flags, *overwrites, *repairs, *notes)
        return Result(results, flags[:_MOST_FLAGS])

    def _with_needed(self, ids: list[str]) -> list[str]:
        """Each problem after those whose answers it uses."""
        ordered: dict[str, None] = {}

        def add(problem_id: str) -> None:
            if problem_id not in ordered:
                for earlier, _ in self._judged[problem_id].needs:
                    add(earlier)
                ordered[problem_id] = None

        for problem_id in ids:
            add(problem_id)
        return list(ordered)

    def _judge(
        self, cells: list[Cell], suites: list[Suite], files: dict[str, bytes], launcher: Launcher
    ) -> tuple[dict[str, ProblemResult], list[Note]]:
        sound = [suite for suite in suites if not suite.fault]
        libraries = markers.heavy_libraries(cell.source for cell in cells) | self._libraries
        with Session(launcher, SessionConfig(self.limits, libraries, files, self.kinds)) as session:
            results, notes = examine(cells, sound, self.outline, session, self._limits_of)
        faulty = {suite.id: score(suite, {}, CellHistory()) for suite in suites if suite.fault}
        return {suite.id: (results | faulty)[suite.id] for suite in suites}, notes

    def _suite_as_released(
        self, problem_id: str, start: StartingPoint, practice: bool, launcher: Launcher
    ) -> Suite:
        """Today's solution, run on the numbers and given cells that the notebook was handed."""
        for given in start.ways_to_give(self._judged[problem_id]):
            suite = self.suite(problem_id, start.variant, practice, launcher, given)
            if not suite.fault:
                return suite
        return self.suite(problem_id, start.variant, practice, launcher)

    def suite(
        self,
        problem_id: str,
        variant: str,
        practice: bool,
        launcher: Launcher,
        given: Mapping[str, Given] = {},
    ) -> Suite:
        """`given` stands in for the course's own given cells, by problem."""
        problem = self._judged[problem_id]
        variant = variant if problem.has_variants else markers.DEFAULT_VARIANT
        key = (problem_id, variant, practice, *(each.source for each in given.values()))
        suite = self._suites.pop(key, None)
        if suite is None:
            builder = self.course.suite_builder(
                problem, Preloading(launcher, self._libraries), variant
            )
            prelude = given[PRELUDE].source if PRELUDE in given else builder.prelude
            limits = self._limits[problem_id]
            builder = replace(builder, limits=limits, prelude=prelude, handed_out=given)
            suite = practice_suite(builder) if practice else builder.suite(GRADED)
        self._suites[key] = suite
        if len(self._suites) > len(self.ids) * 2 + _KEPT_VARIANTS:
            del self._suites[next(iter(self._suites))]
        return suite

    def release(self, variant: str) -> Release:
        """What a handout of this variant gives today."""
        numbers = {}
        for id_, problem in self.problems.items():
            with suppress(BrokenProblem):  # Its suite has the same fault, and reports it.
                if code := problem.numbers_as_code(self.course.settings.seed, variant):
                    numbers[id_] = code
        return Release(
            self._edition, digest(variant if numbers else markers.DEFAULT_VARIANT), numbers
        )

    @cached_property
    def outline(self) -> Outline:
        return outline(self.course, self.name, self._judged.values())

    @cached_property
    def _edition(self) -> Edition:
        given = {id_: p.text("given.py").strip() for id_, p in self.problems.items()}
        return Edition(
            given={PRELUDE: self.course.prelude} | given,
            stubs={id_: stub_digest(p.text("stub.py")) for id_, p in self.problems.items()},
            data={name: digest(content) for name, content in self.data.items()},
        )

    @cached_property
    def _releases(self) -> Releases:
        return Releases(
            log=self.release_log,
            current=lru_cache(_KEPT_VARIANTS)(self.release),
            has_variants=self.has_variants,
            all_personal=self.course.settings.rules(self.name).variants,
            answers={id_: problem.kinds for id_, problem in self.problems.items()},
        )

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
        """Those of the cells that we hand out, which nearly every notebook will need."""
        return markers.heavy_libraries(self.boilerplate)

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
            hashed = common.copy()
            for each in (*problem.earlier, problem):
                graded = {n: c for n, c in each.files.items() if not n.startswith(_NOT_GRADED)}
                hashed.update(msgspec.msgpack.encode(graded))
            prompt = FIGURE.sub("", task_in(problem.text("prompt.md")))
            by_hand = sum(check.max_score for check in problem.checks if check.marked_by_hand)
            parts[id_] = Part(
                id_,
                problem.title,
                problem.max_score,
                hashed.hexdigest()[:24],
                prompt,
                points_by_hand=by_hand,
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
        given = (p.text(name) for p in self.problems.values() for name in ("stub.py", "given.py"))
        return [self.course.prelude, *(cell for file in given for cell in cells_of(file))]

    def sources(self) -> dict[Path, bytes]:
        shared = self.course.shared_files | self.course.shared_data
        files = {Path(name): content for name, content in shared.items()}
        if self.release_log.path.exists():
            files[self.release_log.path.relative_to(self.course.folder)] = (
                self.release_log.path.read_bytes()
            )
        for name in filter(None, set(map(self.course.notebook_of, [*self.ids, *self._judged]))):
            files |= {Path(path.name): path.read_bytes() for path in self.course.notebooks[name]}
        for id_ in {*self.ids, *self._judged}:
            files |= {Path(id_, n): c for n, c in read_files(self.course.folder / id_).items()}
        files = {"problems" / path: content for path, content in files.items()}
        return files | {SETTINGS: (self.course.root / SETTINGS).read_bytes()}
