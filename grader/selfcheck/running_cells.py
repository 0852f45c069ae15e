"""Follows the cells that a student runs, and forgets what an edited or deleted cell defined.

A kernel keeps every name for ever. Grading starts afresh, so the self-check must not count a
definition that is no longer in the notebook.
"""

import ast
import itertools
from dataclasses import dataclass, field, replace
from typing import Any

from grader.judge.history import CellHistory
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notebook.source import mentions_definition, names_in, parse_cell
from grader.runtime.session.session import CellRun
from grader.runtime.student.answers import BLANK, Answers
from grader.runtime.student.calls import describe
from grader.runtime.student.ipython import cell_number
from grader.runtime.wire.messages import Raised

ON_SHELL = "_grader_kernel"  # The self-check is kept on the shell, out of the student's namespace.


@dataclass
class RanCell:
    cell: Cell  # Its number is its execution count. Its id is "" if the front end sends none.
    run: CellRun = field(default_factory=CellRun)
    bound: set[str] = field(default_factory=set)  # All the names that it gave a value.


class RunningCells(ast.NodeTransformer):
    def __init__(self, shell: Any, answers: Answers, outline: Outline) -> None:
        self._shell = shell
        self._answers = answers
        self._outline = outline
        self._asked = outline.names()
        self._counts = itertools.count(1)
        self._statements: list[ast.stmt] | None = None  # Of the running cell, once it is parsed.
        self._is_running = False
        self._current = RanCell(Cell(0, "code", ""))
        self._ever_bound: set[str] = set()
        self.standing = [self._current]  # The last run of each cell, the oldest first.
        self.collect()

    def attach(self) -> None:
        self._shell.events.register("pre_run_cell", self._before_cell)
        self._shell.events.register("post_run_cell", self._after_cell)
        self._shell.ast_transformers.append(self)

    def detach(self) -> None:
        self._shell.events.unregister("pre_run_cell", self._before_cell)
        self._shell.events.unregister("post_run_cell", self._after_cell)
        if self in self._shell.ast_transformers:
            self._shell.ast_transformers.remove(self)

    def history(self) -> CellHistory:
        history = CellHistory(self._outline)
        for ran in self.standing:
            history.add(ran.cell, ran.run)
        return history

    def has_seen(self, name: str) -> bool:
        """Whether a cell has so much as tried to define the name."""
        return any(
            name in ran.run.defined
            or name in ran.run.ignored
            or (ran.run.error and mentions_definition(ran.cell.source, name))
            for ran in self.standing
        )

    def failures_to_define(self, name: str) -> list[Raised]:
        return [
            ran.run.error
            for ran in self.standing
            if ran.run.error and mentions_definition(ran.cell.source, name)
        ]

    def stale_names(self) -> set[str]:
        """Those that the kernel still holds, though no cell defines them any more."""
        standing = {name for ran in self.standing for name in ran.bound}
        return self._ever_bound - standing - self._answers.values.keys()

    def cell_of(self, filename: str) -> int | None:
        return cell_number(self._shell, filename)

    def collect(self, statement: ast.stmt | None = None) -> None:
        """Notes the answers that the running cell has defined so far."""
        answers, ran = self._answers, self._current
        bound = names_in(statement).bound if statement else set()
        for name in bound & self._asked - answers.values.keys():
            answers.expect(name)
        answers.defined, answers.ignored = [], {}
        for name, lines in self._outline.unfinished_in(ran.cell.source).items():
            if statement and statement.lineno in lines:
                answers.pass_over(name)
        answers.notice(statement=statement)
        ran.bound |= bound
        ran.run = replace(
            ran.run,
            defined=(*ran.run.defined, *answers.defined),
            ignored={**ran.run.ignored, **answers.ignored},
        )

    def visit_Module(self, module: ast.Module) -> ast.Module:
        """Grading looks at the answers after each statement, and so must this."""
        if (
            not self._is_running or self._statements is not None
        ):  # A magic is running code within the cell.
            return module
        self._statements, module.body = module.body, []
        for index, statement in enumerate(self._statements):
            module.body.append(statement)
            if index + 1 < len(self._statements) and self._asked & names_in(statement).bound:
                call = f"__import__('IPython').get_ipython().{ON_SHELL}.cells.after({index})"
                [hook] = ast.parse(call).body
                for node in ast.walk(hook):
                    ast.copy_location(node, statement)
                module.body.append(hook)
        return module

    def after(self, index: int) -> None:
        if index < len(self._statements or ()):
            self.collect((self._statements or [])[index])

    def _before_cell(self, info: Any) -> None:
        request = (getattr(self._shell, "parent_header", None) or {}).get("metadata") or {}
        self._statements = None
        if self._is_running and not info.store_history:  # `%%capture` runs a cell in the cell.
            return
        colab = request.get("colab") or {}
        cell_id = getattr(info, "cell_id", None) or request.get("cellId") or colab.get("cell_id")
        gone = {cell_id, *request.get("deletedCells", ())} - {None, ""}
        for ran in [ran for ran in self.standing if ran.cell.id in gone]:
            self._forget(ran)
        inputs = self._shell.history_manager.input_hist_raw
        number = len(inputs) if info.store_history else 10**6 + next(self._counts)
        self._current = RanCell(Cell(number, "code", info.raw_cell, cell_id or ""))
        self.standing.append(self._current)
        self._is_running = True

    def _after_cell(self, result: Any) -> None:
        ran = self._current
        was_running, self._is_running = self._is_running, False
        if result is None or not was_running:
            return
        error = result.error_before_exec or result.error_in_exec
        raised = describe(error, self.cell_of) if error else None
        tree = parse_cell(ran.cell.source) if not result.error_before_exec else None
        finished = tree.body if tree else []
        if raised:
            finished = [s for s in finished if (s.end_lineno or 0) < raised.outer_line]
            ran.run = replace(ran.run, error=raised)
        self.collect(finished[-1] if finished and not raised else None)
        for statement in finished:
            ran.bound |= names_in(statement).bound
        for name in ran.bound & self._asked - self._answers.values.keys() - set(ran.run.ignored):
            self._answers.expect(name)  # A magic, which has no hooks, gave it the same object.
            self.collect()
        self._ever_bound |= ran.bound
        if not ran.cell.id:
            self._suppose_edited(ran)

    def _suppose_edited(self, ran: RanCell) -> None:
        """With no ids, a cell that fails to define a name is taken for the one that defined it."""
        lost = {name for name, became in ran.run.ignored.items() if became == BLANK}
        if ran.run.error:
            source = ran.cell.source
            lost |= {name for name in self._asked if mentions_definition(source, name)}
            lost |= {name for name in self._ever_bound if f"def {name}(" in source} - ran.bound
        for other in self.standing[:-1]:
            if other.run.error and any(
                mentions_definition(other.cell.source, name) for name in lost | ran.bound
            ):
                other.run = replace(other.run, error=None)
        self._withdraw(lost - set(ran.run.defined), self.standing[:-1])

    def _forget(self, ran: RanCell) -> None:
        later = self.standing[self.standing.index(ran) + 1 :]
        self.standing.remove(ran)
        redefined = {name for other in later for name in other.run.defined}
        self._withdraw(set(ran.run.defined) - redefined, self.standing)

    def _withdraw(self, names: set[str], cells: list[RanCell]) -> None:
        for name in names:
            self._answers.withdraw(name)
        for ran in cells if names else ():
            ran.bound -= names
            ran.run = replace(ran.run, defined=tuple(set(ran.run.defined) - names))
