"""Tells, without running it, whether a file holds any of an assignment's answers.

A file that is called blank is refused on the site, so in doubt it is taken to hold some.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from grader.gradebook.intake import Answers
from grader.limits import Limits
from grader.lms.collect import Received
from grader.notebook import markers
from grader.notebook.blank import answered_names, is_blank_statement, squeezed
from grader.notebook.outline import Outline
from grader.notebook.read import Cell, Unreadable, read_cells
from grader.notebook.repair import repair
from grader.notebook.source import mentions_definition, parse_cell

_WORD = re.compile(r"\w+")
_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.M)
_BRINGS_NAMES = re.compile(r"import +\*|%run|%load |\bexec\(")


class AnswerFinder:
    def __init__(self, outline: Outline, boilerplate: Sequence[str], limits: Limits) -> None:
        self._outline = outline
        self._names = outline.names()
        self._limits = limits
        self._given = _lines(boilerplate)
        self._left_blank = self._names.difference(*map(answered_names, boilerplate))
        # A student may begin with a helper that the stub of an answer calls.
        stubs = [source for source in boilerplate if self._names & set(_WORD.findall(source))]
        self._worked_on = self._names.union(*map(_DEFINED.findall, stubs))

    def __call__(self, received: Received) -> Answers:
        try:
            cells = read_cells(received.filename, received.content, self._limits)
        except Unreadable:
            return "unreadable"
        cells = [markers.without_payloads(cell) for cell in cells]
        if self._is_another_handout(cells):
            return "other work"
        if not self._names or any(map(self._holds_an_answer, cells)):
            return "some"
        # Few notebooks get this far, and repairs take longer.
        repaired, _ = repair(cells, self._outline)
        were_text = {cell.number for cell in cells if cell.kind != "code"}
        others = [cell for cell in repaired if cell.number in were_text]
        if any(_BRINGS_NAMES.search(cell.source) for cell in cells):
            for name in (name for name in received.files if name.endswith(".py")):
                with suppress(Unreadable):
                    others += read_cells(name, received.files[name], self._limits)
        if any(map(self._holds_an_answer, others)):
            return "some"
        is_ours = self._defined_in(cells) or self._checked_in(cells) & self._outline.answers.keys()
        return "blank" if is_ours else "other work"

    def _is_another_handout(self, cells: Sequence[Cell]) -> bool:
        """Two assignments may share a few names. A handout from before a renaming has most."""
        checked = self._checked_in(cells)
        if not checked or checked & self._outline.answers.keys():
            return False
        return 2 * len(self._defined_in(cells)) <= len(self._names)

    def _checked_in(self, cells: Sequence[Cell]) -> set[str]:
        return {id_ for cell in cells for id_ in markers.self_checked(cell.source)}

    def _defined_in(self, cells: Sequence[Cell]) -> set[str]:
        return {n for n in self._names if any(mentions_definition(c.source, n) for c in cells)}

    def _holds_an_answer(self, cell: Cell) -> bool:
        if cell.kind != "code" or markers.only_shows(cell.source):
            return False
        if self._worked_on.isdisjoint(_WORD.findall(cell.source)):
            return False
        if answered_names(cell.source) & self._left_blank:
            return True
        return bool(_lines([_without_blanks(cell.source)]) - self._given)


def _without_blanks(source: str) -> str:
    """A blank is no answer, even if its stub has been reworded since it was handed out."""
    lines, tree = source.split("\n"), parse_cell(source)
    for node in reversed(tree.body) if tree else ():
        if is_blank_statement(node):
            del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines)


def _lines(sources: Iterable[str]) -> set[str]:
    """Without comments, and without the white space that editors change."""
    lines = (squeezed(line) for source in sources for line in source.split("\n"))
    return {line for line in lines if line and not line.startswith("#")}
