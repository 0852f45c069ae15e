"""Writes scores into the gradebook that an LMS exported, and changes nothing else in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.lms.columns import Column, decimal_mark, find_column, maximum_points
from grader.lms.people import Person
from grader.lms.roster import is_moodle_worksheet, people_by_row
from grader.lms.tables import read_table, write_changed

_EXCUSED = ("ex", "excused", "exempt")
_NO_GRADE = ("", "-", "needs grading", "in progress", *_EXCUSED)
_MOODLE_SKIPS = (
    "Moodle skips a row whose grade has changed there since this worksheet was downloaded, as it "
    "has after an earlier upload. Download a new worksheet before each upload."
)


@dataclass(frozen=True)
class Scores:
    """One assignment's, for the rows of a table."""

    titles: Sequence[str]  # Its name first.
    max_points: float
    by_row: Mapping[int, float]
    column: str | None = None  # As the instructor has named it.


@dataclass(frozen=True)
class Filled:
    column: Column
    header: str  # As the file has it.
    values: dict[int, float]  # By row.
    notes: list[str]


class LmsGradebook:
    def __init__(self, path: Path) -> None:
        self.table = read_table(path)
        self.people: dict[int, Person] = people_by_row(self.table)
        self._decimal_mark = decimal_mark(self.table)
        self._filled: dict[int, tuple[str, Filled]] = {}  # With its assignment, by column.

    def fill(self, scores: Scores) -> Filled:
        """Scales the scores to the points of their column. Nothing is written until `save`."""
        table, assignment = self.table, scores.titles[0]
        if not scores.max_points:
            raise GraderError(f"{assignment} is worth no points, so it has no scores to fill in.")
        column = find_column(table, scores.titles, scores.column)
        header = table.header[column.index]
        if column.index in self._filled:
            raise GraderError(
                f"{self._filled[column.index][0]} and {assignment} both fit the column {header!r} "
                f"of {table.path}. Name each one's with --column."
            )
        maximum = maximum_points(table, column, self._decimal_mark)
        scale = maximum / scores.max_points if maximum else 1
        values, notes = {}, []
        for row, score in scores.by_row.items():
            if table.cell(row, column.index).casefold() in _EXCUSED:
                notes.append(f"{self.people[row]} is excused in the gradebook, and stays so.")
            else:
                values[row] = round(score * scale, 2)
        held = [r for r in self.people if table.cell(r, column.index).casefold() not in _NO_GRADE]
        others = [row for row in held if not self._holds(row, column, values.get(row))]
        if others and not column.is_certain:
            raise GraderError(
                f"The column {header!r} of {table.path} holds other grades, and its title is not "
                f"just {assignment}'s. Nothing was written. Name the right column with --column."
            )
        if replaced := sum(1 for row in others if row in values):
            notes.append(f"Grades that the column held, and that were replaced: {replaced}.")
        if not maximum:
            notes.append(f"{table.path.name} gives no points for {header!r}, so nothing is scaled.")
        if is_moodle_worksheet(table):
            notes.append(_MOODLE_SKIPS)
        self._filled[column.index] = assignment, Filled(column, header, values, notes)
        return self._filled[column.index][1]

    def save(self, output: Path) -> None:
        changes = {
            (row, index): value
            for index, (_, filled) in self._filled.items()
            for row, value in filled.values.items()
        }
        write_changed(self.table, output, changes, self._decimal_mark or ".")

    def is_earlier_copy(self, path: Path) -> bool:
        """Whether the file is this gradebook, with other grades in the columns being filled."""
        try:
            copy = read_table(path)
        except GraderError:
            return False
        if copy.header != self.table.header or len(copy.body) != len(self.table.body):
            return False
        differing = {
            index
            for ours, theirs in zip(self.table.body, copy.body, strict=True)
            for index in range(len(self.table.rows[ours]))
            if self.table.cell(ours, index) != copy.cell(theirs, index)
        }
        return bool(differing) and differing <= self._filled.keys()

    def _holds(self, row: int, column: Column, value: float | None) -> bool:
        try:
            return float(self.table.cell(row, column.index).replace(",", ".")) == value
        except ValueError:
            return False
