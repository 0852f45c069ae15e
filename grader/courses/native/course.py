"""A course of problem folders: which problems there are, and which make up an assignment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.cache import Cache, digest_of
from grader.courses import protocol
from grader.courses.protocol import Depth, Finding
from grader.errors import GraderError, WrongCall
from grader.limits import Limits
from grader.settings import Rules

if TYPE_CHECKING:  # Reading grades must not load the judge.
    from grader.judge.building import SuiteBuilder
    from grader.judge.problem import ProblemFolder
    from grader.runtime.session.launch import SandboxOptions
    from grader.runtime.session.process import Launcher

PROBLEM_ID = re.compile(r"[A-Za-z0-9][\w-]*(\.[\w-]+)*", re.ASCII)
SETTINGS = Path("problems", "course.toml")


class NativeCourse(protocol.Course):
    settings_file = SETTINGS
    has_problem_folders = True

    def __init__(self, root: Path) -> None:
        if not self.is_declared_in(root):
            raise WrongCall(f"This command needs a course of problem folders, with {SETTINGS}.")
        super().__init__(root)
        self.folder = root / "problems"
        self._problems: dict[str, ProblemFolder] = {}

    @staticmethod
    def is_declared_in(folder: Path) -> bool:
        return (folder / SETTINGS).is_file()

    def assignment(
        self,
        name: str,
        *,
        time_limit: float | None = None,
        isolation: "SandboxOptions | None" = None,
        packed: bytes = b"",
    ) -> protocol.Assignment:
        from grader.courses.native.assignment import NativeAssignment

        return NativeAssignment(self, name, time_limit)

    def validate(
        self, names: Sequence[str], depth: Depth, sandbox: bool = True, jobs: int | None = None
    ) -> Iterator[tuple[str, list[Finding]]]:
        from grader.courses.native.validate import validate

        self.require_seed()
        for name, complaints in validate(self.root, names, depth, sandbox, jobs):
            yield name, [Finding(complaint) for complaint in complaints]

    def watched(self) -> list[Path]:
        return [self.folder, *self._settings_files()]

    def rules(self, name: str) -> Rules:
        """If it has no table, a table that fits no problem may be its own, misspelt."""
        if name not in self.settings.assignments:
            for other in self.settings.assignments:
                self.select(other)
        return self.settings.rules(name)

    def require_seed(self) -> None:
        if not self.settings.seed:
            raise GraderError(
                f'{SETTINGS} has no seed. Add a line `seed = "..."` with a long random text, '
                "which students must not learn: the graded cases are drawn from it."
            )

    @cached_property
    def ids(self) -> list[str]:
        names = (path.name for path in self.folder.iterdir() if path.is_dir())
        return sorted(filter(PROBLEM_ID.fullmatch, names), key=_natural)

    @cached_property
    def shared_files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in sorted(self.folder.glob("*.py"))}

    @property
    def prelude(self) -> str:
        """The imports at the top of every notebook."""
        from grader.judge.problem import decode

        return decode(self.shared_files.get("prelude.py", b"import numpy as np")).strip()

    def problem(self, problem_id: str) -> "ProblemFolder":
        from grader.judge.problem import load_problem

        if problem_id not in self._problems:
            self._problems[problem_id] = load_problem(self.folder / problem_id)
        return self._problems[problem_id]

    def suite_builder(
        self, problem: "ProblemFolder", launcher: "Launcher", variant: str
    ) -> "SuiteBuilder":
        from grader.judge.caching import CachingSuiteBuilder

        self.require_seed()
        limits = self.limits([problem])
        return CachingSuiteBuilder(
            self.prelude, self.settings.seed, problem, launcher, variant, limits, cache=self.cache
        )

    @cached_property
    def cache(self) -> Cache:
        """Its entries last until the software or one of the shared modules changes."""
        from grader.runtime.environment import engine, installed

        libraries = installed(self.root / folder for folder in self.settings.libraries)
        return Cache(self.root, digest_of(engine(), libraries, self.shared_files))

    def select(self, assignment: str) -> list[str]:
        selected = []
        for prefix in self.settings.rules(assignment).problems or [assignment]:
            matching = [id_ for id_ in self.ids if f"{id_}.".startswith(f"{prefix}.")]
            if not matching and assignment in self.settings.assignments:
                from grader.judge.problem import BrokenProblem

                raise BrokenProblem(
                    f"{SETTINGS}: assignment {assignment} asks for {prefix}, which is not in "
                    "problems/. Correct the name, or list its `problems`."
                )
            if not matching:
                known = ", ".join(self.assignments()[:20]) or "none"
                raise WrongCall(f"There is no assignment or problem {prefix}. There are: {known}.")
            selected += matching
        return list(dict.fromkeys(selected))

    def assignments(self) -> list[str]:
        """Those that course.toml names, and a chapter for each problem that is in none of them."""
        named = list(self.settings.assignments)
        covered = {id_ for name in named for id_ in self.select(name)}
        chapters = (id_.rpartition(".")[0] or id_ for id_ in self.ids if id_ not in covered)
        return list(dict.fromkeys([*named, *chapters]))

    def assignments_with(self, problem_id: str) -> list[str]:
        return [name for name, ids in self._contents.items() if problem_id in ids]

    @cached_property
    def _contents(self) -> dict[str, set[str]]:
        return {name: set(self.select(name)) for name in self.assignments()}

    def limits(
        self, problems: Iterable["ProblemFolder"], time_limit: float | None = None
    ) -> Limits:
        """The course's limits, changed by the most generous of these problems."""
        base = msgspec.to_builtins(self.settings.limits)
        each = [base | dict(problem.limits) for problem in problems] or [base]
        merged = {name: max(limits[name] for limits in each) for name in base}
        if time_limit:  # A problem that asks for more than the course gives still gets it.
            asked = merged["cpu_seconds"] if merged["cpu_seconds"] > base["cpu_seconds"] else 0
            merged["cpu_seconds"] = max(time_limit, asked)
        merged["notebook_cpu_seconds"] = max(
            merged["notebook_cpu_seconds"], 3 * merged["cpu_seconds"]
        )
        return Limits(**merged)


def _natural(name: str) -> list[tuple[int, str]]:
    parts = re.findall(r"\d+|\D+", name)
    return [(int(part), part) if part.isdigit() else (-1, part) for part in parts]
