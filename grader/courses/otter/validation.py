"""Shows that a master's tests pass its solutions, and fail the blank and a changed solution."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from grader.courses import mutation
from grader.courses.inprocess.findings import mutant_findings
from grader.courses.isolation import authoring_launcher
from grader.courses.otter.assignment import OtterAssignment
from grader.courses.otter.course import OtterCourse
from grader.courses.otter.master import MasterCell, Question
from grader.courses.otter.problems import as_run, fault_of
from grader.courses.otter.running import CodeCell, NotebookRun, solved_cells
from grader.courses.otter.scoring import earned, score_cases
from grader.courses.protocol import Finding
from grader.errors import GraderError, WrongCall
from grader.feedback.text import detail_lines
from grader.limits import Limits
from grader.notebook.source import parse_cell, without_magics
from grader.results import points
from grader.runtime.session.process import Launcher

# What is left of these in the students' notebook was not obeyed.
_LIKE_A_MARKER = re.compile(
    r"(?i:^\W*#\W*(begin|start|end)\W*(solu?t\w*|tests?|question)\W*(no prompt)?$)"
    r"|(?i:\S\s*#\s*solu?tion\s*(no prompt)?$)|^\s*# ?HIDDEN\s*$",
    re.M,
)


def validate_course(
    course: OtterCourse, names: Sequence[str], mutate: bool, sandbox: bool
) -> Iterator[tuple[str, list[Finding]]]:
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        for name in names:
            label = str(course.source_of(name).relative_to(course.root))
            try:
                assignment = course.assignment(name)
            except WrongCall:
                raise
            except GraderError as error:
                yield label, [Finding(str(error))]
                continue
            assert isinstance(assignment, OtterAssignment)
            yield label, list(dict.fromkeys(_Validation(assignment, launcher).findings(mutate)))


class _Validation:
    def __init__(self, assignment: OtterAssignment, launcher: Launcher) -> None:
        self._assignment = assignment
        self._master = assignment.master
        self._launcher = launcher
        self._tested = [question for question in self._master.questions if question.cases]

    def findings(self, mutate: bool) -> Iterator[Finding]:
        yield from self._leaks()
        yield from self._settings()
        yield from self._blank_earns()
        if (reference := self._assignment.reference(self._launcher)) is None:
            text = "It comes with no solutions, so its tests were not tried on a right answer."
            yield Finding(text, fails=False)
            return
        failures = [text for q in self._tested for text in self._reference_fails(reference, q)]
        yield from map(Finding, failures)
        for question in self._tested if mutate and not failures else ():
            yield from self._mutants(question, reference)

    def _leaks(self) -> Iterator[Finding]:
        for cell in self._master.cells:
            if cell.kind != "markdown" and (found := _LIKE_A_MARKER.search(cell.released or "")):
                line = next(
                    each for each in (cell.released or "").split("\n") if found[0].strip() in each
                )
                yield Finding(
                    f"Cell {cell.number} is handed out with the line `{line.strip()}`, which Otter "
                    "does not obey there. Check its spelling, and that the cell lies between raw "
                    "cells `# BEGIN SOLUTION` and `# END SOLUTION`."
                )

    def _settings(self) -> Iterator[Finding]:
        for question in self._master.questions:
            for function in question.shadowed:
                yield Finding(
                    f"{question.name} has two tests called {function}, and Otter keeps only the "
                    "last. Rename one."
                )
            if question.manual and not question.manual_points:
                text = (
                    f"{question.name} is marked by hand, and has no `points` for a marker to give."
                )
                yield Finding(text, fails=False)

    def _reference_fails(self, reference: NotebookRun, question: Question) -> Iterator[str]:
        runs = reference.questions[question.name].cases
        for number, (run, score) in enumerate(zip(runs, score_cases(question, runs), strict=False)):
            if score.status == "passed":
                continue
            if fault := fault_of(reference, question, as_run(run, score)):
                yield f"{fault[0].upper()}{fault[1:]}."
                continue
            lines = [f"The reference fails test {number + 1} of {question.name}:"]
            lines += detail_lines(score.details)
            if score.failure and not score.failure.kind:
                lines.append("A test expects its saved output, so run the master and save it.")
            yield "\n".join(lines)

    def _blank_earns(self) -> Iterator[Finding]:
        cells = [
            CodeCell(cell.number, (cell.released or "") if cell.kind == "code" else "", cell.checks)
            for cell in self._master.cells
            if not cell.ignored and (cell.released is not None or cell.question)
        ]
        files = self._master.files | self._master.autograder_files
        ran = self._run(cells, files, self._assignment.limits, self._tested)
        for question in self._tested:
            score = sum(earned(question, score_cases(question, ran.questions[question.name].cases)))
            if score:
                yield Finding(
                    f"The blank notebook earns {points(score)} of {points(question.points)} from "
                    f"{question.name}. Make its tests fail without an answer.",
                    fails=score >= question.automatic_points - 1e-9,
                )

    def _mutants(self, question: Question, reference: NotebookRun) -> Iterator[Finding]:
        tried, survivors = [], []
        for cell in self._master.cells:
            solved = cell.solved or ""
            if cell.question == question.name and cell.kind == "code" and parse_cell(solved):
                mutants = mutation.mutants_of_gaps(without_magics(solved), cell.released or "")
                passes = partial(self._passes, question, cell)
                alive = mutation.survivors(
                    mutants, passes, self._assignment.limits, reference.peak_cpu
                )
                tried += mutants
                survivors += [(f"cell {cell.number}", mutant) for mutant in alive]
        can_be_fooled = question.automatic_points and not question.manual
        yield from mutant_findings(tried, survivors, [question.name] if can_be_fooled else [])

    def _passes(self, question: Question, changed: MasterCell, source: str, limits: Limits) -> bool:
        """It runs the notebook only as far as the question's end."""
        last = max(p for p, cell in enumerate(self._master.cells) if cell.question == question.name)
        cells = [
            replace(cell, source=source) if cell.number == changed.number else cell
            for cell in solved_cells(self._master.cells[: last + 1])
        ]
        ran = self._run(cells, self._assignment.reference_files, limits, [question])
        scores = score_cases(question, ran.questions[question.name].cases)
        return sum(earned(question, scores)) >= question.automatic_points - 1e-9

    def _run(
        self, cells: list[CodeCell], files: dict[str, bytes], limits: Limits, tested: list[Question]
    ) -> NotebookRun:
        with self._assignment.runner.notebook(self._launcher, files, limits, tested) as opened:
            return opened.run(cells)
