"""A course of our own kind: which problems there are, and which make up an assignment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from grader.cache import Cache, digest_of
from grader.courses import protocol
from grader.courses.native.outline.finding import is_notebook, notebooks_in
from grader.courses.native.placement import PROBLEMS_GO_HERE
from grader.courses.protocol import Depth, Finding
from grader.errors import BrokenProblem, GraderError, WrongCall
from grader.limits import Limits
from grader.settings import Rules

if TYPE_CHECKING:  # Reading grades must not load the judge.
    from grader.courses.native.outline.folders import Folders
    from grader.judge.caching import CachingSuiteBuilder
    from grader.judge.problem import ProblemFolder
    from grader.runtime.session.launch import SandboxOptions
    from grader.runtime.session.process import Launcher

PROBLEM_ID = re.compile(r"[A-Za-z0-9][\w-]*(\.[\w-]+)*", re.ASCII)
DATA = "data"  # The folder in problems/ whose files every problem gets.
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
        self._building: set[str] = set()
        self._notebooks: dict[str, Folders] = {}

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
        return validate(self, names, depth, sandbox, jobs)

    def watched(self) -> list[Path]:
        return [self.folder, *self._settings_files()]

    def rules(self, name: str) -> Rules:
        """If it has no table, a table that fits no problem may be its own, misspelt."""
        if name not in self.settings.assignments:
            for other in sorted(self.settings.assignments.keys() - self.notebooks.keys()):
                self.select(other)
        return self.settings.rules(name)

    def require_seed(self) -> None:
        if not self.settings.seed:
            raise GraderError(
                f'{SETTINGS} has no seed. Add a line `seed = "..."` with a long random text, '
                "which students must not learn: the graded cases are drawn from it."
            )

    @property
    def ids(self) -> list[str]:
        in_notebooks = (id_ for name in self.notebooks for id_ in self.notebook(name).problems)
        return [*in_notebooks, *self.folder_ids]

    @cached_property
    def folder_ids(self) -> list[str]:
        names = (path.name for path in self.folder.iterdir() if path.is_dir() and path.name != DATA)
        return in_order(filter(PROBLEM_ID.fullmatch, names))

    @cached_property
    def notebooks(self) -> dict[str, list[Path]]:
        """The files of the assignments that are written as one notebook."""
        return notebooks_in(self.folder)

    def notebook(self, name: str) -> "Folders":
        """Such an assignment, read into problem folders."""
        from grader.courses.native.outline.folders import as_folders
        from grader.courses.native.outline.reading import read_paired

        if name not in self._notebooks:
            outline = read_paired(name, self.notebooks[name])
            folders = as_folders(outline)
            for id_ in sorted(folders.problems.keys() & self.folder_ids):
                raise BrokenProblem(
                    f"{outline.label} and the folder problems/{id_} both define {id_}. "
                    "Move one of them out of problems/."
                )
            self._notebooks[name] = folders
        return self._notebooks[name]

    def notebook_of(self, problem_id: str) -> str | None:
        names = (name for name in self.notebooks if _is_within(problem_id, name))
        return next((name for name in names if problem_id in self.notebook(name).problems), None)

    @cached_property
    def shared_files(self) -> dict[str, bytes]:
        modules = (path for path in sorted(self.folder.glob("*.py")) if not is_notebook(path))
        return {path.name: path.read_bytes() for path in modules}

    @cached_property
    def shared_data(self) -> dict[str, bytes]:
        """By path within problems/."""
        from grader.judge.problem import read_files

        return {
            f"{DATA}/{name}": content for name, content in read_files(self.folder / DATA).items()
        }

    def framing(self, assignment: str) -> tuple[str, str]:
        """The Markdown that opens the assignment's notebook, and that which closes it."""
        from grader.judge.problem import decode

        path = self.folder / f"{assignment}.md"
        text = ""
        if assignment in self.notebooks:
            text = self.notebook(assignment).framing
        elif path.exists():
            text = decode(path.read_bytes())
        opening, _, closing = text.partition(PROBLEMS_GO_HERE)
        title = f"# {self.settings.rules(assignment).title or assignment}"
        return opening.strip() or title, closing.strip()

    @property
    def prelude(self) -> str:
        """The imports at the top of every notebook."""
        from grader.judge.problem import decode

        return decode(self.shared_files.get("prelude.py", b"import numpy as np")).strip()

    def problem(self, problem_id: str) -> "ProblemFolder":
        if problem_id in self._problems:
            return self._problems[problem_id]
        if problem_id in self._building:
            raise BrokenProblem(f"{problem_id} needs itself, directly or not. Remove one `needs`.")
        self._building.add(problem_id)
        try:
            self._problems[problem_id] = self._build(problem_id)
        finally:
            self._building.remove(problem_id)
        return self._problems[problem_id]

    def _build(self, problem_id: str) -> "ProblemFolder":
        from grader.judge.problem import build_problem, read_files

        shared = self.shared_files | self.shared_data
        if name := self.notebook_of(problem_id):
            cells = self.notebook(name).problems[problem_id]
            data = self.notebook(name).data_as_opened(self.shared_data)
            shared = self.shared_files | data
            return build_problem(problem_id, cells.files(), shared, cells.label, find=self.problem)
        if problem_id not in self.folder_ids:
            raise BrokenProblem(f"there is no problem {problem_id}. Correct the name.")
        folder = self.folder / problem_id
        return build_problem(problem_id, read_files(folder), shared, None, folder, self.problem)

    def suite_builder(
        self, problem: "ProblemFolder", launcher: "Launcher", variant: str
    ) -> "CachingSuiteBuilder":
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
            matching = self._ids_within(prefix)
            if not matching and assignment in self.settings.assignments:
                raise BrokenProblem(
                    f"{SETTINGS}: assignment {assignment} asks for {prefix}, which is not in "
                    "problems/. Correct the name, or list its `problems`."
                )
            if not matching:
                known = ", ".join(self.assignments()[:20]) or "none"
                raise WrongCall(f"There is no assignment or problem {prefix}. There are: {known}.")
            selected += matching
        return list(dict.fromkeys(selected))

    def _ids_within(self, prefix: str) -> list[str]:
        related = (n for n in self.notebooks if _is_within(n, prefix) or _is_within(prefix, n))
        ids = [id_ for name in related for id_ in self.notebook(name).problems]
        return [id_ for id_ in [*ids, *self.folder_ids] if _is_within(id_, prefix)]

    def assignments(self) -> list[str]:
        """Those that course.toml names, the notebooks, and a chapter for each other problem."""
        named = [name for name in self.settings.assignments if name not in self.notebooks]
        covered = {id_ for name in named for id_ in self.select(name)}
        chapters = (id_.rpartition(".")[0] or id_ for id_ in self.folder_ids if id_ not in covered)
        others = in_order({*self.notebooks, *chapters})
        return list(dict.fromkeys([*self.settings.assignments, *others]))

    def assignments_with(self, problem_id: str) -> list[str]:
        def prefixes(name: str) -> Sequence[str]:
            return self.settings.rules(name).problems or [name]

        every = self.assignments()
        return [name for name in every if any(_is_within(problem_id, p) for p in prefixes(name))]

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


def _is_within(problem_id: str, prefix: str) -> bool:
    return f"{problem_id}.".startswith(f"{prefix}.")


def in_order(names: Iterable[str]) -> list[str]:
    """week1.2 comes before week1.10."""
    return sorted(names, key=_natural)


def _natural(name: str) -> list[tuple[int, str]]:
    parts = re.findall(r"\d+|\D+", name)
    return [(int(part), part) if part.isdigit() else (-1, part) for part in parts]
