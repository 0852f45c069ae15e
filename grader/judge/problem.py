"""Loads a problem's folder, and names the file and the fix when it is wrong."""

import ast
import builtins
import functools
import hashlib
import linecache
import traceback
import types
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.errors import GraderError
from grader.judge.authoring import Problem
from grader.judge.declared import Check, Formula, Function, Value
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.source import bound_names
from grader.runtime.wire.messages import Kind
from grader.values.compare import close

REQUIRED = ("prompt.md", "stub.py", "solution.py", "checks.py")
_LITTER = (".", "__pycache__", "~$", "Thumbs.db", "desktop.ini")  # ~$ is an open Excel file.
AUTHORS_MODULE = "__course__"  # The `__module__` of all that authors define.


class BrokenProblem(GraderError):
    """The author's files are at fault. No student loses points for it."""


@dataclass(frozen=True)
class ProblemFolder:
    id: str
    folder: Path
    files: Mapping[str, bytes]  # By path within the folder.
    title: str
    strand: str
    checks: tuple[Check, ...]
    shares: tuple[float, ...]  # The points of each check.
    kinds: Mapping[str, Kind]
    parameters: Mapping[str, tuple[str, ...]]
    limits: Mapping[str, float]
    draw_variant: Function | None

    @property
    def max_score(self) -> float:
        return round(sum(self.shares), 9)

    def label(self, name: str) -> str:
        return f"problems/{self.id}/{name}"

    def data_clashes(self, other: "ProblemFolder") -> Iterator[str]:
        """The files of all a notebook's problems lie in one folder."""
        for name, content in self.files.items():
            if name.startswith("data/") and other.files.get(name, content) != content:
                yield f"{self.label(name)} and {other.label(name)} differ. Rename one."

    def text(self, name: str) -> str:
        return decode(self.files.get(name, b""))

    def under(self, folder: str) -> dict[str, bytes]:
        start = f"{folder}/"
        return {n.removeprefix(start): c for n, c in self.files.items() if n.startswith(start)}

    def answer_files(self, folder: str) -> list[str]:
        return [f"{folder}/{name}" for name in self.under(folder) if name.endswith(".py")]

    def definitions(self, name: str) -> dict[str, ast.stmt]:
        return _definitions(self.label(name), self.text(name))

    def hint(self, name: str) -> str:
        return " ".join(
            (ast.get_docstring(tree_of(self.label(name), self.text(name))) or "").split()
        )

    def numbers(self, seed: str, variant: str) -> dict[str, Any]:
        if self.draw_variant is None:
            return {}
        try:
            drawn = self.draw_variant(generator(seed, self.id, "variant", variant))
        except Exception as error:
            raise blame(error, self.label("checks.py")) from None
        if not isinstance(drawn, Mapping):
            raise BrokenProblem(
                f"{self.label('checks.py')}: the variant returns {drawn!r}. "
                'Return its variables by name, as in {"rate": 0.1}.'
            )
        return dict(drawn)

    def given(self, seed: str, variant: str) -> str:
        """The cell above the answer: this variant's numbers, then `given.py`."""
        lines = [f"{name} = {_literal(v)}" for name, v in self.numbers(seed, variant).items()]
        numbers = "\n".join([markers.variant_line(variant), *lines]) if lines else ""
        return f"{numbers}\n\n{self.text('given.py')}".strip()


def decode(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def number_from(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:16])


def generator(*parts: object) -> np.random.Generator:
    return np.random.default_rng(number_from(*parts))


def read_files(folder: Path) -> dict[str, bytes]:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(files.items())
        if path.is_file() and not any(p.startswith(_LITTER) for p in name.split("/"))
    }


def load_problem(folder: Path) -> ProblemFolder:
    files, where = read_files(folder), f"problems/{folder.name}"
    for name in REQUIRED:
        if name not in files:
            raise BrokenProblem(f"{where}/{name} is missing. Add it: `grader new` shows its form.")
    problem = _declared(folder / "checks.py", f"{where}/checks.py")
    stub = bound_names(tree_of(f"{where}/stub.py", decode(files["stub.py"])))
    kinds: dict[str, Kind] = {}
    for check in problem.checks:
        if not check.answers:
            raise BrokenProblem(f"{where}/checks.py: give {check.name} an answer as a parameter.")
        for name in check.answers:
            if name not in stub:
                raise BrokenProblem(
                    f"{where}/stub.py does not define `{name}`, which checks.py asks for. "
                    "Add it to the stub, or correct the name."
                )
            if kinds.get(name, "value") == "value":
                kinds[name] = _kind(check, stub[name])
    parameters = {
        name: tuple(argument.arg for argument in node.args.args)
        for name, node in stub.items()
        if isinstance(node, ast.FunctionDef)
    }
    try:
        shares = _shares(problem)
        msgspec.convert(problem.limits, Limits)
    except (ValueError, msgspec.ValidationError) as error:
        raise BrokenProblem(f"{where}/checks.py: {error}.") from None
    described = (problem.title, problem.strand, tuple(problem.checks), shares, kinds, parameters)
    return ProblemFolder(
        folder.name, folder, files, *described, problem.limits, problem.draw_variant
    )


def tree_of(label: str, source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise BrokenProblem(f"{label}, line {error.lineno}: {error.msg}. Fix the syntax.") from None


@functools.lru_cache(maxsize=512)
def _definitions(label: str, source: str) -> dict[str, ast.stmt]:
    return bound_names(tree_of(label, source))


def blame(error: BaseException, label: str) -> BrokenProblem:
    """Places an exception from an author's code at its line."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if Path(frame.f_code.co_filename).as_posix().endswith(label)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    place = f"{label}, line {line}" if line else label
    return BrokenProblem(f"{place}: {type(error).__name__}: {error}. Fix that line.")


def _declared(path: Path, label: str) -> Problem:
    try:
        module = _execute(path, path.parents[1])
    except (Exception, SystemExit) as error:
        raise blame(error, label) from None
    problem = getattr(module, "problem", None)
    if not isinstance(problem, Problem):
        raise BrokenProblem(f'{label} defines no problem. Add `problem = Problem("Its title")`.')
    if not problem.checks:
        raise BrokenProblem(f"{label} has no checks. Add one, such as `@problem.cases`.")
    name, uses = Counter(check.name for check in problem.checks).most_common(1)[0]
    if uses > 1:
        raise BrokenProblem(f"{label} has {uses} checks named {name}. Rename one.")
    return problem


def _execute(path: Path, shared: Path) -> types.ModuleType:
    """Runs an author's module. It can import the modules in `problems/`, and no other can."""

    def load(name: str, *args: Any, **keywords: Any) -> types.ModuleType:
        if (beside := shared / f"{name}.py").is_file():
            return _execute(beside, shared)
        return builtins.__import__(name, *args, **keywords)

    module = types.ModuleType(AUTHORS_MODULE)
    vars(module).update(__file__=str(path), __builtins__=vars(builtins) | {"__import__": load})
    vars(module).update(Problem=Problem, close=close, np=np)  # Nearly every check needs these.
    linecache.checkcache(str(path))
    # Checks are asserts, so they must survive `python -O`.
    exec(compile(path.read_bytes(), path, "exec", optimize=0), vars(module))
    return module


def _kind(check: Check, stub: ast.stmt) -> Kind:
    if isinstance(stub, ast.FunctionDef | ast.ClassDef):
        return "function"
    if isinstance(check, Formula):
        return "formula" if check.symbols else "number"
    return "number" if isinstance(check, Value) and check.single else "value"


def _shares(problem: Problem) -> tuple[float, ...]:
    stated = sum(check.points or 0 for check in problem.checks)
    groups = Counter(check.answers for check in problem.checks if check.points is None)
    rest = len(groups) if problem.points is None else problem.points - stated
    if any((check.points or 0) < 0 for check in problem.checks):
        raise ValueError("a check has negative points. Make them positive")
    if rest <= 1e-9 if groups else abs(rest) > 1e-9:
        raise ValueError(
            f"the checks state {stated:g} points, which does not fit the problem's "
            f"{problem.points:g}. Change one or the other"
        )
    return tuple(
        rest / len(groups) / groups[check.answers] if check.points is None else float(check.points)
        for check in problem.checks
    )


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()!r})"
    return repr(msgspec.to_builtins(value, enc_hook=lambda number: number.tolist()))
