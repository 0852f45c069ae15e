"""Runs a notebook as Otter does: each question is tested where the notebook checks it."""

import ast
import contextlib
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import resources

from msgspec import Struct

from grader.courses.inprocess.causes import RanCell
from grader.courses.inprocess.running import Kernel
from grader.courses.otter.master import Case, Master, MasterCell, Question
from grader.limits import Accident, Limits
from grader.notebook.source import parse_cell
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session
from grader.runtime.session.watch import Stopped

_STUDENT_SIDE = resources.files(__package__).joinpath("student_side.py").read_text("utf-8")
# It lies beside the notebook, where `import otter` finds it first. The judge runs the tests.
_OTTER_MODULE = b"""
class Notebook:
    def __init__(self, *arguments, **options):
        pass

    check = check_all = export = to_pdf = run_plugin = add_plugin_files = __init__
"""
_SEES_FIGURES = re.compile(r"\b(plt|pyplot|fig\w*|ax|axes)\b|\.get_\w+\(")
_MOST_CHECKS = 20  # Of one question. Each gives its tests a new time limit.
_INSTALLING = re.compile(r"^([ \t]*)[%!][ \t]*(pip3?|conda|mamba) +install\b.*", re.M)


@dataclass(frozen=True)
class CodeCell:
    number: int
    source: str
    checks: tuple[str, ...] = ()  # Questions that its metadata asks to have tested after it.


class Observed(Struct, frozen=True):
    """What one statement of a doctest did, or one test function."""

    printed: str = ""
    kind: str = ""  # Of the exception that it raised, if any.
    exception: str = ""  # The last line of its traceback.
    line: int = 0  # Of the test.
    missing: str = ""  # The module behind an ImportError.


@dataclass(frozen=True)
class CaseRun:
    observed: Sequence[Observed] = ()
    accident: Accident | None = None


@dataclass(frozen=True)
class QuestionRun:
    cases: list[CaseRun]  # An accident ends them.
    after: int  # How many of the notebook's `cells` had run.
    follows_hidden_tests: bool  # The code has met one, and could repeat it to a public test.
    at_the_end: bool = False  # The notebook never checked it.


@dataclass
class NotebookRun:
    """A cell that checks a question part of the way down counts as several of `cells`."""

    cells: list[RanCell] = field(default_factory=list)
    questions: dict[str, QuestionRun] = field(default_factory=dict)
    peak_cpu: float = 0.0  # Of any one cell or case.


class Runner:
    def __init__(self, master: Master) -> None:
        code = [cell.solved or cell.released or "" for cell in master.cells if cell.kind == "code"]
        code += [case.source for question in master.questions for case in question.cases]
        self._kernel = Kernel(code, master.files | master.autograder_files | master.student_files)
        self.opens_notebooks = self._kernel.opens_notebooks
        self._seeding = _seeding(master)

    @contextlib.contextmanager
    def notebook(
        self,
        launcher: Launcher,
        files: Mapping[str, bytes],
        limits: Limits,
        questions: Sequence[Question],
    ) -> Iterator["OpenNotebook"]:
        with self._kernel.session(
            launcher, {**files, "otter.py": _OTTER_MODULE}, limits
        ) as session:
            yield OpenNotebook(session, limits, questions, self._seeding)


class OpenNotebook:
    def __init__(
        self, session: Session, limits: Limits, questions: Sequence[Question], seeding: str
    ) -> None:
        self._session = session
        self._limits = limits
        self._questions = {q.checked_as or q.name: q for q in questions if q.cases}
        self._seeding = seeding
        self._checked: Counter[str] = Counter()
        tests = (case.source for question in questions for case in question.cases)
        self._tests_see_figures = any(map(_SEES_FIGURES.search, tests))
        self._has_run_hidden_tests = False
        self._is_rich: bool | None = None  # Not known of a process that has just started.

    def run(self, cells: Sequence[CodeCell], seen_by_marker: Container[int] = ()) -> NotebookRun:
        """The last check of a question counts. One that is never checked is tested at the end."""
        ran = NotebookRun()
        for cell in cells:
            self._show_rich_outputs(self._tests_see_figures or cell.number in seen_by_marker)
            if not cell.source.startswith("%%"):
                self._seed()
            for source, checks in _split_at_checks(_INSTALLING.sub(r"\1pass", cell.source)):
                run = self._session.run(source, cell.number)
                ran.cells.append(RanCell(cell.number, cell.source, run))
                if run.accident:
                    self._is_rich = None
                if not run.finished:
                    break
                self._check(checks, ran)
            if cell.checks:
                self._seed()
                self._check(cell.checks, ran)
        for _, question in sorted(self._questions.items()):
            if question.name not in ran.questions:
                ran.questions[question.name] = replace(self.test(question, ran), at_the_end=True)
        ran.peak_cpu = self._session.peak_cpu
        return ran

    def test(self, question: Question, ran: NotebookRun) -> QuestionRun:
        tested = QuestionRun([], len(ran.cells), self._has_run_hidden_tests)
        for case in question.cases:
            self._has_run_hidden_tests |= case.hidden
            try:
                tested.cases.append(CaseRun(self._observe(case)))
            except Stopped as stopped:
                self._is_rich = None
                tested.cases.append(CaseRun(accident=stopped.accident))
                break
        return tested

    def _check(self, names: Sequence[str], ran: NotebookRun) -> None:
        for name in names:
            self._checked[name] += 1
            question = self._questions.get(name)
            if question and self._checked[name] <= _MOST_CHECKS:
                ran.questions[question.name] = self.test(question, ran)

    def _observe(self, case: Case) -> list[Observed]:
        function = "run_examples"
        arguments: list[object] = [[example.source for example in case.examples]]
        if case.function:
            function, arguments = "run_function", [case.source, case.function]
        observed = self._session.step(
            lambda peer: peer.call_helper(_STUDENT_SIDE, function, arguments, list[Observed]),
            self._limits,
        )
        if observed is None or len(observed) != (1 if case.function else len(case.examples)):
            return [Observed(kind="RuntimeError", exception="the test could not be run")]
        return observed

    def _seed(self) -> None:
        if self._seeding:
            self._session.run(self._seeding, 0)

    def _show_rich_outputs(self, wanted: bool) -> None:
        if wanted != self._is_rich:
            with contextlib.suppress(Stopped):
                self._session.step(
                    lambda peer: peer.call_helper(
                        _STUDENT_SIDE, "show_rich_outputs", [wanted], bool
                    ),
                    self._limits,
                )
                self._is_rich = wanted


def solved_cells(cells: Sequence[MasterCell]) -> list[CodeCell]:
    return [
        CodeCell(cell.number, cell.solved, cell.checks)
        if cell.kind == "code"
        else CodeCell(cell.number, "", cell.checks)
        for cell in cells
        if cell.solved is not None and not cell.ignored and (cell.kind == "code" or cell.checks)
    ]


def _seeding(master: Master) -> str:
    """What Otter runs before every cell."""
    if master.seed is None:
        return ""
    if master.seed_variable:
        return f"{master.seed_variable} = {master.seed}"
    modules = ("__import__('numpy').random", "__import__('random')")
    return "\n".join(f"{module}.seed({master.seed})" for module in modules)


def _split_at_checks(source: str) -> Iterator[tuple[str, list[str]]]:
    """The pieces of a cell, on their own lines, each with the questions that it then checks."""
    tree = parse_cell(source) if ".check" in source else None
    lines, start = source.split("\n"), 0
    checks: list[str] = []
    statements = tree.body if tree else []
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        checks += _checked_by(statement)
        end = statement.end_lineno or 0
        if checks and following and following.lineno > end and not source.startswith("%%"):
            yield "\n" * start + "\n".join(lines[start:end]), checks
            start, checks = end, []
    if source.strip():
        yield "\n" * start + "\n".join(lines[start:]), checks


def _checked_by(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return
    for node in ast.walk(statement):
        match node:
            case ast.Call(
                func=ast.Attribute(attr="check"), args=[ast.Constant(value=str(name)), *_]
            ):
                yield name
