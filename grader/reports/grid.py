"""The class as students by problems, a page at a time."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from grader.gradebook.grades import Grade, Grades
from grader.gradebook.term import TermGrade

Row = TypeVar("Row", Grade, TermGrade)
_CELLS_A_PAGE = 4000


@dataclass(frozen=True)
class View:
    """Which rows a visitor has asked for."""

    search: str = ""
    by_total: bool = False
    page: int = 1


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    number: int  # From 1.
    last: int
    namesakes: set[str]  # The names that several students have.


@dataclass(frozen=True)
class Grid:
    page: Page[Grade]
    # These are of the whole class, whatever the page shows.
    students: int
    handed_in: int
    mean: float | None
    to_mark: int


def class_grid(grades: Grades, view: View) -> Grid:
    everybody = list(grades)
    scores = [grade.score for grade in everybody if grade.score is not None]
    waiting = {each.submission.id: len(each.to_review) for each in everybody if each.submission}
    return Grid(
        page=page_of(everybody, len(grades.parts), view),
        students=len(everybody),
        handed_in=sum(1 for grade in everybody if grade.submission),
        mean=statistics.fmean(scores) if scores else None,
        to_mark=sum(waiting.values()),
    )


def page_of(everybody: Sequence[Row], columns: int, view: View) -> Page[Row]:
    """A wide table gets fewer rows, so that every page is quick to make and to draw."""
    sought = view.search.strip().casefold()
    rows = [row for row in everybody if sought in f"{row.name} {row.student}".casefold()]
    rows.sort(key=lambda row: (row.name or row.student).casefold())
    if view.by_total:
        rows.sort(key=lambda row: -1 if row.score is None else row.score)
    size = max(25, _CELLS_A_PAGE // (columns + 6))  # A row's name and total cost about six cells.
    last = max(1, math.ceil(len(rows) / size))
    number = min(max(view.page, 1), last)
    names = Counter(row.name for row in everybody)
    namesakes = {name for name, count in names.items() if name and count > 1}
    return Page(rows[(number - 1) * size : number * size], number, last, namesakes)
