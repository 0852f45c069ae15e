"""Remembers what each cell did, to give the root cause when an answer is missing or raises."""

import builtins
import copy
import difflib
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.details import Detail, Error, Message
from grader.judge.checks.base import Finding
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notebook.source import mentions_definition, names_in, parse_cell, possible_targets
from grader.notes import Note
from grader.notes.notebook import cell_stopped, missing_library, taken_from_above
from grader.notes.refusals import (
    call_refused,
    ended_by_machine,
    needs_skipped_statement,
    statement_skipped,
)
from grader.runtime.session.session import CellRun
from grader.runtime.student.answers import BLANK
from grader.runtime.wire.messages import Kind, Raised, Refusal

_SYNTAX = ("SyntaxError", "IndentationError", "TabError")
_HELPER = re.compile(r"\n(?:def|class) +(\w+)")
_WORD = re.compile(r"\w+")
_KINDS = {
    "function": "a function",
    "formula": "a formula",
    "number": "a number",
}


class Judged(NamedTuple):
    """An answer as it stood when its own problem was judged."""

    is_wrong: bool
    value: bytes | None  # Packed, if a later problem needs it and it is not a function.


class CellHistory:
    def __init__(self, outline: Outline | None = None) -> None:
        self._outline = outline or Outline({})
        self._shared = self._outline.shared_names()
        self.sources: dict[int, str] = {}
        self.defined_in: dict[str, int] = {}
        self.notes: list[Note] = []
        self.peak_cpu = 0.0
        # By problem and name: the answers that later problems build on, and those judged so far.
        self.needed: set[tuple[str, str]] = set()
        self.judged: dict[tuple[str, str], Judged] = {}
        self._ignored: dict[str, tuple[int, str]] = {}
        self._failed: dict[int, CellRun] = {}
        self._helpers: dict[str, int] = {}
        self._blocked: Mapping[str, Refusal] = {}
        self._last_refusal: Refusal | None = None
        self.killed_checks: set[tuple[str, ...]] = set()  # By their answers.

    def add(self, cell: Cell, run: CellRun) -> None:
        self.sources[cell.number] = cell.source
        self._helpers.update(dict.fromkeys(_HELPER.findall(f"\n{cell.source}"), cell.number))
        for name, became in run.ignored.items():
            self._ignored[name] = cell.number, became
            if became == BLANK and name in self.defined_in and name not in run.defined:
                above = self.defined_in[name]
                # What stands above the blank may be ours, or another problem's answer.
                if name in self._shared or self._outline.is_handed_out(self.sources[above]):
                    del self.defined_in[name]
                else:
                    self.notes.append(taken_from_above(name, above, cell.number))
        self.defined_in.update(dict.fromkeys(run.defined, cell.number))
        if not run.finished:
            self._failed[cell.number] = run
        if run.accident:
            self.notes.append(cell_stopped(cell.number, run.accident.summary))
        for refusal in run.refusals:
            self._last_refusal = refusal
            if refusal.kind == "library" and refusal.subject:
                self.notes.append(missing_library(cell.number, refusal.subject))
            else:
                what = refusal.kind, refusal.subject
                self.notes.append(statement_skipped(cell.number, refusal.line, *what))
        if run.blocked is not None:
            self._blocked = run.blocked

    def excuse(self, answers: Collection[str], finding: Finding) -> Note | None:
        """Why a failure may be our doing: the answer needed something that we refused."""
        blocked = [(name, self._blocked[name]) for name in answers if name in self._blocked]
        raised = finding.raised
        if raised and raised.kind == "NameError" and not answers and self._last_refusal:
            blocked.append((raised.missing, self._last_refusal))  # A check may use any name.
        for name, cause in blocked:
            return needs_skipped_statement(name, cause.cell, cause.line, cause.kind, cause.subject)
        if raised and raised.refusal:
            return call_refused(raised.refusal.kind, raised.refusal.subject)
        if tuple(answers) in self.killed_checks:
            return ended_by_machine()
        lacking = {*answers, raised.missing if raised else ""} - {"", *self.defined_in}
        for number, run in self._failed.items():
            was_killed = run.accident and run.accident.cause == "killed"
            if was_killed and any(mentions_definition(self.sources[number], n) for n in lacking):
                return ended_by_machine()
        return None

    def definition(self, name: str) -> int:
        """The number of the cell that defines this answer, or 0."""
        return self.defined_in.get(name, 0)

    def snapshot(self) -> "CellHistory":
        """This history as it is now, whatever cells are added later."""
        snapshot = copy.copy(self)
        snapshot.defined_in, snapshot._helpers = dict(self.defined_in), dict(self._helpers)
        return snapshot

    def without_leftovers(self, inherited: Collection[str]) -> "CellHistory":
        """`inherited` names hold an earlier problem's answer.

        That is no answer to this problem if every cell that has since set about it has failed.
        """
        history = self.snapshot() if inherited else self
        for name in inherited:
            numbers = list(self.sources)
            later = numbers[numbers.index(self.defined_in[name]) + 1 :]
            tries = [number for number in later if name in possible_targets(self.sources[number])]
            if tries and all(number in self._failed for number in tries):
                del history.defined_in[name]
        return history

    def with_answers_of(self, other: "CellHistory", answers: Collection[str]) -> "CellHistory":
        merged = self.snapshot()
        merged.defined_in |= {name: cell for name in answers if (cell := other.definition(name))}
        return merged

    def names_behind(self, answers: Collection[str]) -> set[str]:
        """The names that the code of these answers uses."""
        trees = (parse_cell(self.sources[number]) for number in self._cells_of(answers))
        return {name for tree in trees if tree for name in names_in(tree).used}

    def code_of(self, answers: Collection[str]) -> str:
        return "\n\n".join(self.sources[number] for number in sorted(self._cells_of(answers)))

    def _cells_of(self, answers: Collection[str]) -> set[int]:
        """The cells that define these answers, and those of the helpers that they name."""
        cells = {self.defined_in[name] for name in answers if name in self.defined_in}
        helpers = self._helpers.keys() - self.defined_in.keys()
        waiting = list(cells)
        while waiting and helpers:
            named = helpers.intersection(_WORD.findall(self.sources[waiting.pop()]))
            helpers -= named
            waiting += {self._helpers[name] for name in named} - cells
            cells.update(waiting)
        return cells

    def missing(self, name: str, kind: Kind, others: Collection[str]) -> Finding:
        """Why there is no usable definition. `others` are the notebook's other names."""
        if cause := self._failure_before(name):
            return cause
        number, became = self._ignored.get(name, (0, BLANK))
        if became != BLANK:
            wanted = _KINDS.get(kind, "a value")
            return Finding.saying(
                "failed", f"`{name}` should be {wanted}; cell {number} makes it a {became}."
            )
        # Another answer's name, or one that we handed out, is no slip of the student's.
        others = set(others) - self._outline.names() - set(self._outline.provided)
        near = difflib.get_close_matches(name.lower(), {n.lower(): n for n in others}, 1, 0.82)
        if near:
            actual = next(other for other in sorted(others) if other.lower() == near[0])
            advice = f"did you mean `{actual}`? Rename it to `{name}`."
            return Finding.saying("unanswered", f"`{name}` has no answer: {advice}")
        exists = name in self._ignored or name in self.defined_in
        return Finding.saying(
            "unanswered", f"`{name}` {'has no answer yet' if exists else 'is not defined'}."
        )

    def _failure_before(self, name: str) -> Finding | None:
        for number, run in reversed(self._failed.items()):
            if not mentions_definition(self.sources[number], name):
                continue
            lead = f"`{name}` was never defined: cell {number}"
            if run.accident:
                text = f"{lead} {run.accident.explanation}."
                return Finding.saying("timeout" if run.accident.timed_out else "error", text)
            assert run.error
            if run.error.kind == "NotImplementedError":
                continue
            how = "has a syntax error" if run.error.kind in _SYNTAX else "stopped with an error"
            explained = self.explain(run.error, before_checks=True)
            return Finding("error", (Message(f"{lead} {how}."), *explained))
        return None

    def explain(self, raised: Raised, *, before_checks: bool = False) -> tuple[Detail, ...]:
        """The exception at its line. One raised `before_checks` cannot quote a graded case."""
        # A class that the student made could be named after a graded case.
        kind = raised.kind if before_checks or hasattr(builtins, raised.kind) else "an exception"
        message = f"{raised.kind}: {raised.message}" if raised.message else ""
        error = Error(kind, message, public_message=before_checks)
        lines = self.sources.get(raised.cell, "").split("\n")
        if raised.cell in self.sources and 0 < raised.line <= len(lines):
            source = lines[raised.line - 1].strip()[:200]
            error = replace(error, cell=raised.cell, line=raised.line, source=source)
        cause = self._cause(raised)
        return (error, Message(cause)) if cause else (error,)

    def _cause(self, raised: Raised) -> str:
        """For a NameError, the accident that left the name undefined."""
        if raised.kind != "NameError" or not raised.missing.isidentifier():
            return ""
        for number, run in reversed(self._failed.items()):
            if number != raised.cell and mentions_definition(self.sources[number], raised.missing):
                error = run.error.kind if run.error else ""
                how = "has a syntax error" if error in _SYNTAX else f"raised {error}"
                what = run.accident.explanation if run.accident else how
                return f"`{raised.missing}` was never defined: cell {number} {what}."
        return ""
