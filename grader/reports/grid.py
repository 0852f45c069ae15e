"""The class as students by problems, a page at a time."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from grader.gradebook.grades import Grade, Grades

Row = TypeVar("Row")
_CELLS_A_PAGE = 4000


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    number: int  # From 1.
    last: int


@dataclass(frozen=True)
class Grid:
    page: Page[Grade]
    # These are of the whole class, whatever the page shows.
    students: int
    handed_in: int
    mean: float | None
    to_mark: int


def class_grid(grades: Grades, *, search: str, by_total: bool, page: int) -> Grid:
    everybody = list(grades)
    scores = [grade.score for grade in everybody if grade.score is not None]
    sought = search.strip().casefold()
    rows = [grade for grade in everybody if sought in f"{grade.name} {grade.student}".casefold()]
    rows.sort(key=lambda grade: (grade.name or grade.student).casefold())
    if by_total:
        rows.sort(key=lambda grade: -1 if grade.score is None else grade.score)
    return Grid(
        page=page_of(rows, len(grades.parts), page),
        students=len(everybody),
        handed_in=sum(1 for grade in everybody if grade.submission),
        mean=statistics.fmean(scores) if scores else None,
        to_mark=sum(len(grade.to_review) for grade in everybody),
    )


def page_of(rows: Sequence[Row], columns: int, number: int) -> Page[Row]:
    """A wide table gets fewer rows, so that every page is quick to make and to draw."""
    size = max(25, _CELLS_A_PAGE // (columns + 6))  # A row's name and total cost about six cells.
    last = max(1, math.ceil(len(rows) / size))
    number = min(max(number, 1), last)
    return Page(rows[(number - 1) * size : number * size], number, last)
