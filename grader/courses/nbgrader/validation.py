"""Shows that a notebook's tests pass the reference, and fail a blank and a changed solution."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from grader.courses import mutation
from grader.courses.inprocess.findings import mutant_findings
from grader.courses.isolation import authoring_launcher
from grader.courses.mutants import Mutant
from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.course import NbgraderCourse
from grader.courses.nbgrader.markers import marker_faults, regions
from grader.courses.nbgrader.master import MasterCell, MasterNotebook, Question
from grader.courses.nbgrader.rebuild import Step
from grader.courses.nbgrader.running import Reference, Runner, run_steps, solved_steps
from grader.courses.nbgrader.scoring import CellScore, score_cell, truths
from grader.courses.nbgrader.source import label_of, notebook_paths, read_master, read_source
from grader.courses.nbgrader.texts import defined
from grader.courses.protocol import Finding
from grader.errors import GraderError, WrongCall
from grader.limits import Limits
from grader.notebook.source import parse_cell, without_magics
from grader.results import points
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import CellRun

_SILENT_CALLS = ("allclose", "isclose", "array_equal", "display", "format", "all", "any", "append")


def validate_course(
    course: NbgraderCourse, names: Sequence[str], mutate: bool, sandbox: bool
) -> Iterator[tuple[str, list[Finding]]]:
    """Yields each notebook with what was found, as it is done."""
    config = course.config
    if config.notes:
        yield "nbgrader_config.py", [Finding(note, fails=False) for note in config.notes]
    paths = {name: notebook_paths(config, name) for name in names or config.assignments()}
    if not paths:
        raise WrongCall(f"There is no notebook in {config.folder('source', 'ASSIGNMENT')}.")
    new_launcher = partial(authoring_launcher, course.root, sandbox)
    with closing(new_launcher()) as launcher:
        for name, notebooks in paths.items():
            found = {label_of(config, path): _marker_findings(config, path) for path in notebooks}
            try:
                master = read_master(config, name, course.settings, new_launcher)
            except GraderError as error:
                explained = [(label, findings) for label, findings in found.items() if findings]
                yield from explained or [(name, [Finding(str(error))])]
                continue
            runner = Runner(master)
            for label, notebook in zip(found, master.notebooks, strict=True):
                validation = NotebookValidation(runner, notebook, launcher)
                yield label, [*found[label], *validation.findings(mutate)]


def _marker_findings(config: CourseConfig, path: Path) -> list[Finding]:
    try:
        cells = read_source(config, path).cells
    except GraderError as error:
        return [Finding(str(error))]
    return [Finding(fault) for fault in marker_faults(cells, regions(config))]


class NotebookValidation:
    def __init__(self, runner: Runner, notebook: MasterNotebook, launcher: Launcher) -> None:
        self._runner = runner
        self._notebook = notebook
        self._launcher = launcher
        self._reference: Reference = runner.reference(notebook, launcher)
        self._files = runner.own_files(notebook, launcher)

    def findings(self, mutate: bool) -> Iterator[Finding]:
        failures = list(dict.fromkeys(self._reference_fails()))
        yield from map(Finding, [*failures, *self._blank_earns(), *self._cannot_fail()])
        errors = (run.error for run in self._reference.runs if run.error and not failures)
        for name in sorted({e.missing for e in errors if e.kind == "ModuleNotFoundError"}):
            yield Finding(f"The notebook imports {name}, which is not installed.", fails=False)
        for question in self._notebook.questions() if mutate and not failures else ():
            yield from self._survivors(question)

    def _reference_fails(self) -> Iterator[str]:
        for place, found in self._reference.scores.items():
            test, run = self._notebook.cells[place], self._reference.runs[place]
            if obstacle := self._reference.obstacle(place):
                yield f"{obstacle[0].upper()}{obstacle[1:]}."
            elif found.status != "passed":
                yield f"The reference fails the test {test.id}: {_why(test, run, found.detail)}"
            elif run.signals and truths(run.signals.value) == {"False"}:
                yield f"The test {test.id} ends in False for the reference. Make it an assert."

    def _blank_earns(self) -> Iterator[str]:
        cells = enumerate(self._notebook.cells)
        steps = [Step(cell.kind, cell.graded, place, 0, cell.skipped) for place, cell in cells]
        with self._runner.session(self._launcher, self._files) as session:
            for place, (_, run) in enumerate(run_steps(session, steps)):
                if place in self._reference.scores and (earned := self._score(place, run).score):
                    yield (
                        f"The blank release earns {points(earned)} from the test "
                        f"{self._notebook.cells[place].id}. Make it fail without an answer."
                    )

    def _cannot_fail(self) -> Iterator[str]:
        answers = {n for c in self._notebook.cells if c.is_answer for n in defined(c.solved)}
        for place in self._reference.scores:
            test, signals = self._notebook.cells[place], self._reference.runs[place].signals
            value = signals.value if signals else None
            decides = truths(value) or (value and value.rstrip(")")[-1:].isdigit())
            tree = parse_cell(test.graded)
            if not test.points or tree is None or without_magics(test.graded) != test.graded:
                continue
            for idle in (n for n in ast.walk(tree) if isinstance(n, ast.Assert) and _has_pair(n)):
                yield (
                    f"Line {idle.lineno} of the test {test.id} asserts a tuple, so it cannot fail. "
                    "Take away the brackets around the condition and the message."
                )
            if not decides and not any(_checks(node, answers) for node in ast.walk(tree)):
                yield f"The test {test.id} cannot fail on a wrong answer. Give it an assert."

    def _survivors(self, question: Question) -> Iterator[Finding]:
        cells = self._notebook.cells
        tried: list[Mutant] = []
        survivors: list[tuple[str, Mutant]] = []
        limits, seconds = self._runner.master.limits, self._reference.peak_cpu
        for place in question.answers:
            mutants = _mutants_of(cells[place])
            tried += mutants
            alive = mutation.survivors(mutants, partial(self._passes, place), limits, seconds)
            survivors += [(cells[place].id, mutant) for mutant in alive]
        tests = [cells[place].id for place in question.tests if cells[place].points]
        yield from mutant_findings(tried, survivors, tests)

    def _passes(self, place: int, source: str, limits: Limits) -> bool:
        steps = solved_steps(self._notebook)[: max(self._reference.scores) + 1]
        steps[place].source = source
        with self._runner.session(self._launcher, self._files, limits) as session:
            return all(
                self._score(at, run).status == "passed"
                for at, (_, run) in enumerate(run_steps(session, steps))
                if at in self._reference.scores
            )

    def _score(self, place: int, run: CellRun) -> CellScore:
        test, expected = self._notebook.cells[place], self._reference.runs[place]
        return score_cell(test, run, expected, self._runner.master.ignored_stderr)


def _why(test: MasterCell, run: CellRun, otherwise: str) -> str:
    if run.error is None:
        return otherwise
    line = "".join(test.solved.split("\n")[run.error.outer_line - 1 : run.error.outer_line])
    return f"{run.error.kind}: {run.error.message}".removesuffix(": ") + f"\n{line.strip()}"


def _has_pair(check: ast.Assert) -> bool:
    return isinstance(check.test, ast.Tuple) and bool(check.test.elts)


def _checks(node: ast.AST, answers: set[str]) -> bool:
    """Whether this could object to an answer that runs without an error."""
    match node:
        case ast.Assert(test=ast.Constant(value=value)):
            return not value
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            return ast.dump(left) != ast.dump(right)
        case ast.Assert(test=ast.BoolOp(op=ast.Or(), values=values)):
            return not any(isinstance(value, ast.Constant) and value.value for value in values)
        case ast.Assert():
            return not _has_pair(node)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), keywords=keywords):
            harmless = name in answers or name in _SILENT_CALLS or hasattr(builtins, name)
            to_a_file = any(keyword.arg == "file" for keyword in keywords)
            return not harmless or to_a_file or name in ("exec", "eval")
    return isinstance(node, ast.Raise)


def _mutants_of(cell: MasterCell) -> list[Mutant]:
    if cell.role != "answer" or parse_cell(cell.solved) is None:
        return []
    return mutation.mutants_of_gaps(without_magics(cell.solved), cell.graded)
