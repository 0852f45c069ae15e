"""An nbgrader course, as it lies on the instructor's disk."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from grader.courses.nbgrader import sync
from grader.courses.nbgrader.config import CONFIG, CourseConfig
from grader.courses.nbgrader.master import Master
from grader.courses.protocol import Assignment, Course, Depth, Finding
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grades

if TYPE_CHECKING:
    from grader.runtime.session.launch import SandboxOptions

PACKED = Path("master.msgpack")  # Stands in for source/ on another machine.


class NbgraderCourse(Course):
    is_quick_to_read = False  # nbgrader takes seconds to import.

    @staticmethod
    def is_declared_in(folder: Path) -> bool:
        return (folder / CONFIG).is_file()

    @staticmethod
    def is_laid_out_in(folder: Path) -> bool:
        return any(folder.glob("source/*/*.ipynb"))

    @cached_property
    def is_packed(self) -> bool:
        """Whether this is a copy made for grading elsewhere, which keeps no records of its own."""
        return (self.root / PACKED).is_file()

    @cached_property
    def config(self) -> CourseConfig:
        return CourseConfig(self.root)

    def assignments(self) -> list[str]:
        return self.config.assignments()

    def assignment(
        self,
        name: str,
        *,
        time_limit: float | None = None,
        isolation: "SandboxOptions | None" = None,
        packed: bytes = b"",
    ) -> Assignment:
        from grader.courses.inprocess.running import with_time_limit
        from grader.courses.isolation import authoring_isolation
        from grader.courses.nbgrader.assignment import NbgraderAssignment
        from grader.courses.nbgrader.source import read_master
        from grader.runtime.session.launch import launcher

        if not packed and self.is_packed:
            packed = (self.root / PACKED).read_bytes()
        if packed:
            master = msgspec.msgpack.decode(packed, type=Master)
            # The machine that grades may have less memory than the one that packed.
            limits = replace(master.limits, memory_mb=self.settings.limits.memory_mb)
            limits = with_time_limit(limits, time_limit)
            return NbgraderAssignment(self, replace(master, limits=limits))
        master = read_master(
            self.config,
            name,
            self.settings,
            lambda: launcher(isolation or authoring_isolation(self.root)),
            time_limit,
        )
        return NbgraderAssignment(self, master)

    def validate(
        self, names: Sequence[str], depth: Depth, sandbox: bool = True, jobs: int | None = None
    ) -> Iterator[tuple[str, list[Finding]]]:
        from grader.courses.nbgrader.validation import validate_course

        return validate_course(self, names, depth.mutation, sandbox)

    def watched(self) -> list[Path]:
        steps = ("source", "release")
        folders = [self.config.folder(step, name) for step in steps for name in self.assignments()]
        usual = [self.root / name for name in (CONFIG, *steps)]
        return [*self._settings_files(), *usual, *folders]

    def grades(self, name: str, book: Gradebook) -> Grades:
        store = sync.SyncStore(book, name)
        state = store.assignment_state()
        return sync.NbgraderGrades(store, self.rules(name), state.due if state else None)

    def sync(self, name: str, book: Gradebook) -> None:
        store, rules = sync.SyncStore(book, name), self.rules(name)
        if not sync.is_in_step(store, self.root, rules):
            sync.reconcile(store, self.config, self.root, rules)
