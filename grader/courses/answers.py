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
from grader.notebook.blank import squeezed
from grader.notebook.read import Cell, Unreadable, read_cells
from grader.notebook.source import mentions_definition
from grader.results import Part

_WORD = re.compile(r"\w+")
_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.M)
_BRINGS_NAMES = re.compile(r"import +\*|%run|%load |\bexec\(")
_WRITTEN_ANSWER = re.compile(r"<!-- *answer:")


class AnswerFinder:
    def __init__(
        self,
        names: Sequence[str],
        boilerplate: Sequence[str],
        parts: Sequence[Part],
        limits: Limits,
    ) -> None:
        self._names = set(names)
        self._problems = {part.id for part in parts}
        self._limits = limits
        self._given = _lines([*boilerplate, *(part.prompt for part in parts)])
        # A student may begin with a helper that the stub of an answer calls.
        stubs = [source for source in boilerplate if self._names & set(_WORD.findall(source))]
        self._worked_on = self._names.union(*map(_DEFINED.findall, stubs))

    def __call__(self, received: Received) -> Answers:
        try:
            cells = read_cells(received.filename, received.content, self._limits)
        except Unreadable:
            return "unreadable"
        if not self._names:
            return "some"
        cells = [markers.without_payloads(cell) for cell in cells]
        if self._is_another_handout(cells):
            return "other work"
        if any(_BRINGS_NAMES.search(cell.source) for cell in cells):
            for name, content in received.files.items():
                with suppress(Unreadable):
                    cells += read_cells(name, content, self._limits) if name.endswith(".py") else []
        if any(map(self._holds_an_answer, cells)):
            return "some"
        is_ours = any(self._defined_in(cell) for cell in cells)
        return "blank" if is_ours else "other work"

    def _is_another_handout(self, cells: Sequence[Cell]) -> bool:
        """Two assignments may share a few names. A handout from before a renaming has most."""
        checked = {id_ for cell in cells for id_ in markers.self_checked(cell.source)}
        if not checked or checked & self._problems:
            return False
        defined = {name for cell in cells for name in self._defined_in(cell)}
        return 2 * len(defined) <= len(self._names)

    def _defined_in(self, cell: Cell) -> list[str]:
        return [name for name in self._names if mentions_definition(cell.source, name)]

    def _holds_an_answer(self, cell: Cell) -> bool:
        if markers.only_shows(cell.source) or not (new := _lines([cell.source]) - self._given):
            return False
        if cell.kind == "code":
            return not self._worked_on.isdisjoint(_WORD.findall(cell.source))
        if _WRITTEN_ANSWER.search(cell.source) or "-written-" in cell.id:
            return any(not line.startswith(("<!--", "*Double-click")) for line in new)
        # Code in a text cell is run, unless it is the prompt's own example.
        own = "\n".join(line for line in cell.source.split("\n") if squeezed(line) in new)
        defines = self._defined_in(cell)
        is_code = not cell.source.lstrip().startswith("#") and bool(defines)
        return is_code or any(mentions_definition(own, name) for name in defines)


def _lines(sources: Iterable[str]) -> set[str]:
    """Without comments, and without the white space that editors change."""
    lines = (squeezed(line) for source in sources for line in source.split("\n"))
    return {line for line in lines if line and not line.startswith("#")}
