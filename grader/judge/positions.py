"""Finds where in a notebook each problem is judged, from the order of its cells alone.

A problem's section starts at its heading or at a self-check of it, and ends where another problem
starts. The answer that counts is the one that stands at the end of its last section. The other
positions are only a second opinion, which `readings.py` weighs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.notebook import markers
from grader.notebook.blank import answered_names
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notebook.source import Names, defines_afresh, names_in, parse_cell, possible_targets

_MOST_POSITIONS = 12


@dataclass(frozen=True)
class Positions:
    """A position is the index of the cell after which the answers are tried."""

    every: frozenset[int]
    counting: int
    has_section: bool
    has_self_check: bool = False


class Layout:
    def __init__(self, cells: Sequence[Cell], outline: Outline) -> None:
        self.cells = cells
        self.outline = outline
        self.shared = outline.shared_names()
        self._indices = {cell.number: index for index, cell in enumerate(cells)}
        self._targets: dict[int, set[str]] = {}
        self._names: dict[int, Names] = {}
        self._headings = [
            markers.headings(cell.source, outline.answers) if cell.kind != "code" else []
            for cell in cells
        ]
        self._checks = [
            markers.self_checked(cell.source) if cell.kind == "code" else [] for cell in cells
        ]
        self._headed = {id_ for ids in self._headings for id_ in ids}
        self._checked = {id_ for ids in self._checks for id_ in ids}
        self.owners = list(self._owners())  # For each cell, the problems whose section it is in.

    def positions(self, problem: str) -> Positions:
        end = len(self.cells) - 1
        sections = self._sections.get(problem)
        if not sections or not self._has_clear_end(problem):
            return self._positions_without_section(problem)
        first, last = sections[0], sections[-1]
        every = {self._seen_at(problem, first), first[-1], self._seen_at(problem, last), last[-1]}
        has_self_check = problem in self._checked
        if not has_self_check:  # Nothing shows which definition the student was content with.
            every.update(self._steps(problem, self.students_code(last[0] - 1, last[-1])))
        return Positions(frozenset({*every, end}), last[-1], True, has_self_check)

    def names(self, index: int) -> Names:
        if index not in self._names:
            tree = parse_cell(self.cells[index].source)
            self._names[index] = names_in(tree) if tree else Names()
        return self._names[index]

    def students_code(self, after: int, upto: int) -> list[int]:
        """The code cells between two positions that are the student's own."""
        return [index for index in range(after + 1, upto + 1) if self._is_students[index]]

    def index_of(self, number: int) -> int | None:
        return self._indices.get(number)

    def touching(self, indices: Iterable[int], names: set[str]) -> list[int]:
        """Those of the cells that bind one of the names, or change it in place."""
        return [
            index
            for index in indices
            if not names.isdisjoint(self._possible_targets(index))
            and not names.isdisjoint(self.names(index).bound | self.names(index).changed)
        ]

    def _possible_targets(self, index: int) -> set[str]:
        if index not in self._targets:
            self._targets[index] = possible_targets(self.cells[index].source)
        return self._targets[index]

    def is_for_another(self, index: int, name: str, problem: str) -> bool:
        """Whether this cell's definition of the name was made for another problem."""
        if self.outline.owner_of(self.cells[index].source) not in (None, problem):
            return True
        owners = self.owners[index]
        asking = any(name in self.outline.answers.get(owner, ()) for owner in owners)
        return asking and problem not in owners

    def moves_on(self, problem: str, after: int, upto: int) -> bool:
        """Whether another problem comes between two positions."""
        return any(
            self.owners[index] - {problem} or self._is_given_for_another(index, problem)
            for index in range(after + 1, upto + 1)
        )

    def _is_given_for_another(self, index: int, problem: str) -> bool:
        return self.outline.owner_of(self.cells[index].source) not in (None, "", problem)

    def _steps(self, problem: str, indices: Sequence[int]) -> list[int]:
        """Those of the cells that touch an answer, once each of the answers has been begun."""
        touches = [self.touching(indices, {name}) for name in self.outline.answers[problem]]
        begun = max((cells[0] for cells in touches if cells), default=0)
        steps = sorted({index for cells in touches for index in cells if index >= begun})
        half = _MOST_POSITIONS // 2
        return steps if len(steps) <= _MOST_POSITIONS else steps[:half] + steps[-half:]

    @cached_property
    def _is_students(self) -> list[bool]:
        return [
            cell.kind == "code"
            and not markers.only_shows(cell.source)
            and not self.outline.is_handed_out(cell.source)
            for cell in self.cells
        ]

    @cached_property
    def _sections(self) -> dict[str, list[list[int]]]:
        sections: dict[str, list[list[int]]] = {}
        for index, owners in enumerate(self.owners):
            for problem in owners:
                own = sections.setdefault(problem, [])
                if not own or own[-1][-1] != index - 1:
                    own.append([])
                own[-1].append(index)
        return sections

    def _owners(self) -> Iterable[set[str]]:
        """A problem that has lost its heading starts where one of its answers is first given."""
        unstarted = [id_ for id_ in self.outline.answers if id_ not in self._headed]
        current: set[str] = set()
        awaited: set[str] = set()  # The names that the current problem has still to answer.
        for index, cell in enumerate(self.cells):
            starting = {*self._headings[index][-1:], *self._checks[index]}
            given: set[str] = set()
            if unstarted and cell.kind == "code" and self._is_students[index]:
                given = answered_names(cell.source) | (self.names(index).changed & self.shared)
                starting.update(self._answering(index, given - awaited, current, unstarted))
            if starting or markers.is_summary(cell.source):
                current = starting & self.outline.answers.keys()
                unstarted = [id_ for id_ in unstarted if id_ not in starting]
                awaited = {
                    n for id_ in self._headings[index][-1:] for n in self.outline.answers[id_]
                }
            awaited -= given
            yield current

    def _answering(
        self, index: int, given: set[str], current: set[str], unstarted: list[str]
    ) -> Iterable[str]:
        """A name that several problems share is for the one whose self-check comes next."""
        upcoming = next(filter(None, self._checks[index:]), []) if given & self.shared else []
        for problem in current.intersection(upcoming):
            given = given.difference(self.outline.answers[problem])
        for problem in unstarted:
            names = given.intersection(self.outline.answers[problem])
            is_too_soon = names <= self.shared and problem in self._checked - set(upcoming)
            if names and not is_too_soon:
                yield problem
                given = given - names

    def _has_clear_end(self, problem: str) -> bool:
        """Not if a later problem that has lost its heading may be going on with its names."""
        if problem in self._checked:
            return True
        answers = self.outline.answers
        later = list(answers)[list(answers).index(problem) + 1 :]
        unheaded = {name for id_ in later if id_ not in self._headed for name in answers[id_]}
        return problem in self._headed and unheaded.isdisjoint(answers[problem])

    def _seen_at(self, problem: str, section: list[int]) -> int:
        """The section's last self-check or, with none, the place where that would have been."""
        if checks := [index for index in section if problem in self._checks[index]]:
            return checks[-1]
        for index in section[1:]:
            if self._is_given_for_another(index, problem):
                return index - 1
        return section[-1]

    def _positions_without_section(self, problem: str) -> Positions:
        """With no heading and no self-check, any cell that touches an answer may be the last."""
        end = len(self.cells) - 1
        answers = self.outline.answers[problem]
        code = [index for index, cell in enumerate(self.cells) if cell.kind == "code"]
        steps = self.touching(code, set(answers))
        counting = end
        if shared := [name for name in answers if name in self.shared]:
            # The problems that ask for this name take its definitions in their order.
            askers = [id_ for id_, names in self.outline.answers.items() if shared[0] in names]
            fresh = [i for i in steps if defines_afresh(self.cells[i].source, shared[0])]
            own = max(0, len(fresh) - len(askers) + askers.index(problem))
            if own + 1 < len(fresh):
                counting = fresh[own + 1] - 1
            if len(fresh) == len(askers):
                steps, end = [i for i in steps if fresh[own] <= i <= counting], counting
        steps = self._steps(problem, steps)
        left_at = [section[-1] for section in self._sections.get(problem, [])[:1]]
        every = {
            *steps,
            *(index for index in left_at if min(steps, default=0) <= index <= end),
            counting,
            end,
        }
        return Positions(frozenset(every), counting, has_section=False)
