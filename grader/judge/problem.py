"""Builds a problem from its files, and names the file and the fix when one is wrong."""

import ast
import builtins
import dataclasses
import hashlib
import linecache
import traceback
import types
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.errors import BrokenProblem as BrokenProblem
from grader.judge.arguments import File, Typed
from grader.judge.authoring import Problem
from grader.judge.checks.base import Check, Function
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.source import (
    DEFINITIONS,
    Names,
    bound_names,
    names_in,
    parse_cell,
    syntax_error,
    without_magics,
)
from grader.runtime.wire.messages import Kind
from grader.values.compare import close

REQUIRED = ("prompt.md", "stub.py", "solution.py", "checks.py")
_LITTER = (".", "__pycache__", "~$", "Thumbs.db", "desktop.ini")  # ~$ is an open Excel file.
AUTHORS_MODULE = "__course__"  # The `__module__` of all that authors define.


EarlierAnswer = tuple[str, str]  # The ID of a problem, and the name of one of its answers.


class _BrokenBelow(BrokenProblem):
    """A problem that another needs is broken. The whole chain would be too long to name."""


class Label(Protocol):
    """Names one of a problem's files, or a line of it, as the author would look for it."""

    def __call__(self, file: str, line: int | None = None, /) -> str: ...


def folder_label(problem_id: str) -> Label:
    def label(file: str, line: int | None = None) -> str:
        path = f"problems/{problem_id}/{file}"
        return f"{path}, line {line}" if line else path

    return label


@dataclass(frozen=True)
class ProblemFolder:
    """A problem's files and what its `checks.py` declares. The files need not be on disk."""

    id: str
    files: Mapping[str, bytes]  # By path within the folder.
    label: Label
    title: str
    strand: str
    checks: tuple[Check, ...]
    kinds: Mapping[str, Kind]  # Of its answers.
    parameters: Mapping[str, tuple[str, ...]]  # Of the functions in its stub.
    limits: Mapping[str, float]
    draw_variant: Function | None
    earlier: tuple["ProblemFolder", ...] = field(default=(), repr=False)  # All that it builds on.
    shared_data: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @property
    def has_variants(self) -> bool:
        return any(each.draw_variant for each in (*self.earlier, self))

    @cached_property
    def data(self) -> dict[str, bytes]:
        """The files that lie beside its notebook."""
        own = {n: c for each in (*self.earlier, self) for n, c in each.under("data").items()}
        return {**self.shared_data, **own}

    @cached_property
    def names_above(self) -> set[str]:
        """What the given cells and the earlier problems define."""
        trees = [self.tree("given.py")]
        trees += [each.tree(name) for each in self.earlier for name in ("given.py", "solution.py")]
        return {name for tree in trees for name in names_in(tree).bound}

    @cached_property
    def needs(self) -> tuple[EarlierAnswer, ...]:
        """The earlier answers that its solution or its checks use, however indirectly."""
        wanted = {name for check in self.checks for name in check.names_used()}
        found: list[EarlierAnswer] = []
        for problem in (self, *reversed(self.earlier)):
            if problem is not self:
                reached = [name for name in problem.kinds if name in wanted]
                found += [(problem.id, name) for name in reached]
                # A student's own value stands for all that it was made from.
                wanted -= {
                    name for name in reached if problem.kinds[name] not in ("function", "any")
                }
            for file in ("solution.py", "given.py"):
                is_own = problem is self and file == "solution.py"
                for names in reversed(_names_by_statement(problem.text(file))):
                    if is_own or (names.bound | names.changed) & wanted:
                        wanted = wanted - names.bound | names.used
        return tuple(reversed(found))

    @property
    def max_score(self) -> float:
        return round(sum(check.max_score for check in self.checks), 9)

    def data_clashes(self, other: "ProblemFolder") -> Iterator[str]:
        """The files of all a notebook's problems lie in one folder."""
        for name, content in self.under("data").items():
            if self.shared_data.get(name, content) != content:
                yield f"{self.label('data/' + name)} and problems/data/{name} differ. Rename one."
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

    def tree(self, name: str) -> ast.Module:
        return _tree(self.text(name), name, self.label)

    def definitions(self, name: str) -> dict[str, ast.stmt]:
        return bound_names(self.tree(name))

    def hint(self, name: str) -> str:
        return " ".join((ast.get_docstring(self.tree(name)) or "").split())

    def numbers(self, seed: str, variant: str) -> dict[str, Any]:
        if self.draw_variant is None:
            return {}
        try:
            drawn = self.draw_variant(generator(seed, self.id, "variant", variant))
        except Exception as error:
            raise blame(error, self.label) from None
        if not isinstance(drawn, Mapping):
            raise BrokenProblem(
                f"{self.label('checks.py')}: the variant returns {drawn!r}. "
                'Return its variables by name, as in {"rate": 0.1}.'
            )
        return dict(drawn)

    def given(self, seed: str, variant: str) -> str:
        """The cell above the answer: this variant's numbers, then `given.py`."""
        parts = [self.text("given.py")]
        if numbers := self.numbers_as_code(seed, variant):
            parts.insert(0, f"{markers.variant_line(variant)}\n{numbers}")
        return "\n\n".join(parts).strip()

    def numbers_as_code(self, seed: str, variant: str) -> str:
        numbers = self.numbers(seed, variant).items()
        return "\n".join(f"{name} = {_literal(value)}" for name, value in numbers)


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


def build_problem(
    problem_id: str,
    files: Mapping[str, bytes],
    shared: Mapping[str, bytes],
    label: Label | None = None,
    folder: Path | None = None,
    find: Callable[[str], ProblemFolder] | None = None,
) -> ProblemFolder:
    """`shared` holds the modules that `checks.py` can import, and `data/`, by path in `problems/`.

    `find` gives a problem that this one needs.
    `folder` is where `checks.py` finds its `private/` files, by its `__file__`.
    """
    label = label or folder_label(problem_id)
    for name in REQUIRED:
        if name not in files:
            raise BrokenProblem(f"{label(name)} is missing. Add it: `grader new` shows its form.")
    path = (folder or Path("problems", problem_id)) / "checks.py"
    problem = _declared(files["checks.py"], path, shared, label)
    stub, solution = (
        _tree(decode(files[name]), name, label) for name in ("stub.py", "solution.py")
    )
    asked, solved = _names_set(stub, solution), _names_set(solution, stub)
    try:
        checks = _with_scores(
            [c.with_answers(asked, solved) for c in problem.checks], problem.points
        )
        msgspec.convert(problem.limits, Limits)
    except (ValueError, msgspec.ValidationError) as error:
        raise BrokenProblem(f"{label('checks.py')}: {error}.") from None
    return ProblemFolder(
        id=problem_id,
        files=files,
        label=label,
        title=problem.title,
        strand=problem.strand,
        checks=checks,
        kinds=_kinds(checks, stub, solution, label),
        parameters={
            name: tuple(argument.arg for argument in node.args.args)
            for name, node in (bound_names(solution) | bound_names(stub)).items()
            if isinstance(node, ast.FunctionDef)
        },
        limits=problem.limits,
        draw_variant=problem.draw_variant,
        earlier=_earlier(problem.needed, find, label),
        shared_data={
            n.removeprefix("data/"): c for n, c in shared.items() if n.startswith("data/")
        },
    )


def _earlier(
    ids: Sequence[str], find: Callable[[str], ProblemFolder] | None, label: Label
) -> tuple[ProblemFolder, ...]:
    """Each comes after those that it needs, and stands once and without them."""
    found: dict[str, ProblemFolder] = {}
    for problem_id in ids:
        try:
            if find is None:
                raise BrokenProblem("it is not in a course.")
            needed = find(problem_id)
        except _BrokenBelow:
            raise
        except BrokenProblem as error:
            raise _BrokenBelow(f"{label('checks.py')} needs {problem_id}, but {error}") from None
        for each in needed.earlier:
            found.setdefault(each.id, each)
        found.setdefault(needed.id, dataclasses.replace(needed, earlier=(), shared_data={}))
    return tuple(found.values())


def blame(error: BaseException, label: Label) -> BrokenProblem:
    """Places an exception from the author's code at its line of `checks.py`."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == AUTHORS_MODULE
        and frame.f_code.co_filename.endswith("/checks.py")
    ]
    place = label("checks.py", lines[-1] if lines else getattr(error, "lineno", None))
    return BrokenProblem(f"{place}: {type(error).__name__}: {error}. Fix that line.")


def _tree(source: str, name: str, label: Label) -> ast.Module:
    """Magics and `!` lines count as `pass`."""
    if tree := parse_cell(source):
        return tree
    if error := syntax_error(source):
        raise BrokenProblem(f"{label(name, error.lineno)}: {error.msg}. Fix the syntax.")
    return ast.parse(without_magics(source))  # It is too long for `parse_cell`.


@lru_cache(maxsize=1024)
def _names_by_statement(source: str) -> list[Names]:
    """Each problem of a notebook needs all those above it, so this is asked again and again."""
    tree = parse_cell(source)
    return list(map(names_in, tree.body)) if tree else []


def _names_set(tree: ast.Module, other: ast.Module) -> list[str]:
    """What the file defines or changes, on lines that the other file does not have."""
    common = {ast.dump(node) for node in other.body}
    statements = [node for node in tree.body if not isinstance(node, ast.Import | ast.ImportFrom)]
    own = [node for node in statements if ast.dump(node) not in common]
    # A given line that uses an answer, or calls a function with a gap, sets an answer too.
    found: dict[str, None] = {}
    for node in statements:
        names = names_in(node)
        if node in own or names.used & found.keys():
            is_a_call = isinstance(node, ast.Expr)  # Such as `plt.plot(x)`, which sets no answer.
            found |= dict.fromkeys(sorted(names.bound | (set() if is_a_call else names.changed)))
    return list(found)


def _declared(source: bytes, path: Path, shared: Mapping[str, bytes], label: Label) -> Problem:
    try:
        module = _execute(source, path, shared)
    except (Exception, SystemExit) as error:
        raise blame(error, label) from None
    problem, file = getattr(module, "problem", None), label("checks.py")
    if not isinstance(problem, Problem):
        raise BrokenProblem(f'{file} defines no problem. Add `problem = Problem("Its title")`.')
    if not problem.checks:
        raise BrokenProblem(f"{file} has no checks. Add one, such as `@problem.cases`.")
    name, uses = Counter(check.name for check in problem.checks).most_common(1)[0]
    if uses > 1:
        raise BrokenProblem(f"{file} has {uses} checks named {name}. Rename one.")
    return problem


def _execute(source: bytes, path: Path, shared: Mapping[str, bytes]) -> types.ModuleType:
    """Runs an author's module. It can import the shared modules, and no other code can."""

    def load(name: str, *args: Any, **keywords: Any) -> types.ModuleType:
        if (file := f"{name}.py") in shared:
            problems = path.parent.parent if path.name == "checks.py" else path.parent
            return _execute(shared[file], problems / file, shared)
        return builtins.__import__(name, *args, **keywords)

    module = types.ModuleType(AUTHORS_MODULE)
    vars(module).update(__file__=str(path), __builtins__=vars(builtins) | {"__import__": load})
    vars(module).update(Problem=Problem, close=close, np=np, File=File, Typed=Typed)
    # The self-check gets functions as source, which is looked up by this name. The hash keeps
    # apart two versions of a file that is being edited.
    filename = f"{hashlib.sha256(source).hexdigest()[:12]}/{path.name}"
    linecache.cache[filename] = len(source), None, decode(source).splitlines(True), filename
    # Checks are asserts, so they must survive `python -O`.
    exec(compile(source, filename, "exec", optimize=0), vars(module))
    return module


def _kinds(
    checks: Sequence[Check], stub: ast.Module, solution: ast.Module, label: Label
) -> dict[str, Kind]:
    definitions, in_stub = bound_names(solution) | bound_names(stub), names_in(stub)
    kinds: dict[str, Kind] = {}
    for check in checks:
        for name in check.answers:
            # A written answer has a Markdown cell, and a snippet's may fill a gap of several lines.
            may_lack = check.marked_by_hand or check.reads_notebook
            if name not in in_stub.bound | in_stub.changed and not may_lack:
                raise BrokenProblem(
                    f"{label('stub.py')} does not define `{name}`, which checks.py asks for. "
                    "Add it to the stub, or correct the name."
                )
            if isinstance(definitions.get(name), DEFINITIONS):
                kinds[name] = "function"
            elif name not in kinds or (
                kinds[name] in ("value", "any") and check.answer_kind() != "any"
            ):
                kinds[name] = check.answer_kind()
    return kinds


def _with_scores(checks: Sequence[Check], total: float | None) -> tuple[Check, ...]:
    """The points that no check states are split among the answers of the others."""
    stated = sum(check.points or 0 for check in checks)
    sharing = Counter(check.answers for check in checks if check.points is None)
    rest = len(sharing) if total is None else total - stated
    if any((check.points or 0) < 0 for check in checks):
        raise ValueError("a check has negative points. Make them positive")
    fits = rest > 1e-9 if sharing else abs(rest) <= 1e-9
    if not fits:
        raise ValueError(
            f"the checks state {stated:g} points, which does not fit the problem's "
            f"{total:g}. Change one or the other"
        )

    def score_of(check: Check) -> float:
        if check.points is None:
            return rest / len(sharing) / sharing[check.answers]
        return float(check.points)

    return tuple(replace(check, max_score=score_of(check)) for check in checks)


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()!r})"
    return repr(msgspec.to_builtins(value, enc_hook=lambda number: number.tolist()))
