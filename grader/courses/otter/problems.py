"""Turns one notebook's run into a result for each question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile

from msgspec.structs import replace

from grader.courses.inprocess.causes import (
    RanCell,
    earlier_failures,
    obstacle,
    pictures,
    reason_to_hold,
)
from grader.courses.otter.answers import Answer, AnswerFinder, written_text
from grader.courses.otter.master import Master, Question
from grader.courses.otter.running import CaseRun, NotebookRun, OpenNotebook
from grader.courses.otter.scoring import CaseScore, checks_of, earned, score_cases
from grader.details import Message
from grader.notebook.blank import answered_names
from grader.notes import Note
from grader.notes import otter as notes
from grader.notes.inprocess import reference_fails
from grader.results import CheckResult, ProblemResult, overall_status
from grader.runtime.session.session import CellRun
from grader.runtime.wire.messages import Raised

_NOT_FOUND = "*No answer was found in this question's place. Look in the notebook.*"
_LONGEST = 20_000


class Problems:
    def __init__(
        self,
        master: Master,
        questions: Sequence[Question],
        ran: NotebookRun,
        answers: Mapping[str, Answer],
        finder: AnswerFinder,
        withheld: Sequence[str],
    ) -> None:
        self._master = master
        self._questions = questions
        self._ran = ran
        self._answers = answers
        self._finder = finder
        self._withheld = withheld
        self._checked_in_place = {name for cell in master.cells for name in cell.checks}
        self._checked_in_place |= {cell.question for cell in master.cells if cell.role == "check"}
        self._scores = {
            q.name: score_cases(q, ran.questions[q.name].cases) for q in questions if q.cases
        }
        self._at_the_end: dict[str, Note] = {}  # Where testing there gives another score.

    def try_again_at_the_end(self, notebook: OpenNotebook, is_renamed: bool) -> None:
        """Otter's checks fail in a file that was renamed, so it tests such a file at the end.

        A renamed file gets the better of the two scores, unless a later question's answer may be
        what passes at the end. Any other file keeps the score at its check.
        """
        for question in (q for q in self._questions if q.cases):
            name, run = question.name, self._ran.questions[question.name]
            below = (cell.source for cell in self._ran.cells[run.after :])
            later = list(filter(self._finder.is_work, below))
            if run.cases[-1].accident or not later:
                continue
            if self._passes(question) and not (is_renamed and _set_what_is_tested(later, question)):
                continue
            again = notebook.test(question, self._ran)
            scores = score_cases(question, again.cases)
            gain = sum(earned(question, scores)) - sum(earned(question, self._scores[name]))
            if gain > 0:
                solutions = _later_solutions(self._master, question)
                counts = is_renamed and not _set_what_is_tested(solutions, question)
                self._at_the_end[name] = notes.better_at_the_end(name, counts)
                if counts:
                    self._ran.questions[name], self._scores[name] = again, scores
            elif gain < 0 and is_renamed:
                self._at_the_end[name] = notes.worse_at_the_end(name)

    def need_reference(self) -> bool:
        """It tells a fault of the course or the machine from one of the student's."""
        has_errors = any(not cell.run.finished for cell in self._ran.cells)
        return has_errors or not all(self._passes(q) for q in self._questions if q.cases)

    def results(self, reference: NotebookRun | None) -> dict[str, ProblemResult]:
        return {question.name: self._result(question, reference) for question in self._questions}

    def _passes(self, question: Question) -> bool:
        return all(score.status == "passed" for score in self._scores[question.name])

    def _result(self, question: Question, reference: NotebookRun | None) -> ProblemResult:
        name, work = question.name, self._work(question)
        checks = self._tested(question, work) if question.cases else []
        if question.manual:
            checks.append(self._by_hand(question))
        if not checks:  # In practice, all of its tests are hidden.
            told = (Message("Not checked here: its tests are hidden."),)
            checks.append(CheckResult("tests", "Hidden tests.", "needs-review", 0, 0, told))
        result = ProblemResult(
            question.title or name,
            overall_status(tuple(checks)),
            round(sum(check.score for check in checks), 9),
            question.points,
            tuple(checks),
            code="\n\n".join(dict.fromkeys(cell.source for cell in work))[:_LONGEST],
            flags=tuple(self._flags(question)),
        )
        if not question.cases or self._passes(question) or not question.automatic_points:
            return result
        failure = self._failure_shared_with(reference, question) if reference else None
        if reference and failure and (fault := fault_of(reference, question, failure)):
            return ProblemResult(result.title, "error", None, question.points, fault=fault)
        reason = reference_fails() if failure else self._reason_to_hold(question, reference)
        return result.hold(reason) if reason and result.status != "unanswered" else result

    def _work(self, question: Question) -> list[RanCell]:
        """The student's code in the question's place, or else since the check before its own."""
        if answer := self._answers.get(question.name):
            numbers = {cell.number for cell in answer.work}
            return [cell for cell in self._ran.cells if cell.number in numbers]
        if not (run := self._ran.questions.get(question.name)):
            return []
        ends = (other.after for other in self._ran.questions.values() if other.after < run.after)
        since = self._ran.cells[max(ends, default=0) : run.after]
        return [cell for cell in since if self._finder.is_work(cell.source)]

    def _tested(self, question: Question, work: list[RanCell]) -> list[CheckResult]:
        run = self._ran.questions[question.name]
        checks = checks_of(question, self._scores[question.name], run.follows_hidden_tests)
        failed = [n for n, check in enumerate(checks) if check.status in ("failed", "error")]
        answer = self._answers.get(question.name)
        if answer and answer.is_untouched and question.name not in self._at_the_end:
            told = (Message("This has no answer yet."),)
            for place in failed:
                checks[place] = replace(checks[place], status="unanswered", details=told)
        elif failed:
            first = checks[failed[0]]
            checks[failed[0]] = replace(first, details=(*first.details, *earlier_failures(work)))
        if failed and question.all_or_nothing and len(failed) < len(checks):
            last = checks[failed[-1]]
            rule = Message("This question earns points only if all of its tests pass.")
            checks[failed[-1]] = replace(last, details=(*last.details, rule))
        return checks

    def _by_hand(self, question: Question) -> CheckResult:
        answer = self._answers.get(question.name) or Answer([], [], is_untouched=False)
        check = CheckResult("answer", "Marked by hand.", "needs-review", 0, question.manual_points)
        if answer.is_untouched:
            return replace(check, status="unanswered", details=(Message("No response."),))
        numbers = {cell.number for cell in answer.cells}
        drawn = pictures(cell.run for cell in self._ran.cells if cell.number in numbers)
        written = written_text(answer.work)[:_LONGEST] or _NOT_FOUND
        return replace(check, details=tuple(drawn), written=written)

    def _flags(self, question: Question) -> Iterator[Note]:
        if not (run := self._ran.questions.get(name := question.name)):
            return
        if any(score.by_numpy_rule for score in self._scores[name]):
            yield notes.numpy_scalar(name)
        if accident := run.cases[-1].accident:
            yield notes.test_stopped(name, accident.summary)
        if name in self._at_the_end:
            yield self._at_the_end[name]
        if run.at_the_end and name in self._checked_in_place and not self._passes(question):
            yield notes.never_checked(name)

    def _failure_shared_with(self, reference: NotebookRun, question: Question) -> CellRun | None:
        """How the reference ends in the first case that both it and the student fail."""
        runs = reference.questions[question.name].cases
        both = zip(runs, score_cases(question, runs), self._scores[question.name], strict=False)
        failures = (
            as_run(run, its) for run, its, own in both if "passed" not in (its.status, own.status)
        )
        return next(failures, None)

    def _reason_to_hold(self, question: Question, reference: NotebookRun | None) -> Note | None:
        run = self._ran.questions[question.name]
        pairs = zip(run.cases, self._scores[question.name], strict=False)
        cells = [*self._ran.cells[: run.after], *(RanCell(0, "", as_run(*pair)) for pair in pairs)]
        if reference:
            return reason_to_hold(cells, [cell.run for cell in reference.cells], self._withheld)
        # With no reference, nothing shows whether the assignment itself needs a library.
        for error in (cell.run.error for cell in cells):
            if error and error.kind == "ModuleNotFoundError" and "google" not in error.missing:
                return notes.may_need_library(error.missing)
        return reason_to_hold(cells, [], self._withheld)


def _later_solutions(master: Master, question: Question) -> list[str]:
    from_its_start = dropwhile(lambda cell: cell.question != question.name, master.cells)
    later = (cell for cell in from_its_start if cell.question != question.name)
    return [cell.solved for cell in later if cell.solved and cell.role == "solution"]


def _set_what_is_tested(sources: list[str], question: Question) -> bool:
    tested = {word for case in question.cases for word in re.findall(r"\w+", case.source)}
    return any(tested & answered_names(source) for source in sources)


def as_run(run: CaseRun, score: CaseScore) -> CellRun:
    """A test case, in the form in which the causes of a cell's failure are looked for."""
    failure = score.failure
    if failure is None or not failure.kind:
        return CellRun(accident=run.accident)
    message = failure.exception.partition(": ")[2].strip()
    return CellRun(Raised(failure.kind, message, missing=failure.missing))


def fault_of(reference: NotebookRun, question: Question, failure: CellRun) -> str:
    """What this machine lacks, if that may be why the reference fails this question."""
    before = reference.cells[: reference.questions[question.name].after]
    cells = [(f"the reference's cell {cell.number}", cell.run) for cell in before]
    return obstacle([*cells, (f"the reference's test of {question.name}", failure)])
