"""The cells of an authored notebook, by what they are for."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Text:
    number: int  # In the author's notebook, from 1.
    source: str


@dataclass(frozen=True)
class Given:
    number: int
    source: str


@dataclass(frozen=True)
class Solution:
    number: int
    source: str
    gaps: frozenset[int]  # The lines that students write, from 1.
    stub: str | None = None  # What students get, where the author has said.


@dataclass(frozen=True)
class Written:
    """An answer in words. `source` is the part of the cell that students get."""

    number: int
    source: str
    model_answer: str
    rubric: dict[str, float]


@dataclass(frozen=True)
class ByHand:
    """Points that a marker gives for the code above, or for work done anywhere in the notebook."""

    number: int
    source: str
    rubric: dict[str, float]


@dataclass(frozen=True)
class Check:
    number: int
    source: str
    name: str
    hidden: bool = False
    points: float | None = None
    about: str = ""
    asserts_only: bool = False  # A test from elsewhere: its printing and last value are free.

    def with_source(self, source: str) -> "Check":
        return replace(self, source=source)


@dataclass(frozen=True)
class Sample:
    """Another right answer or, with a hint, a known mistake."""

    number: int
    source: str
    hint: str | None


Cell = Text | Given | Solution | Written | ByHand | Check | Sample


@dataclass
class ProblemOutline:
    id: str
    title: str
    points: float | None
    number: int  # Of the cell that starts it.
    cells: list[Cell] = field(default_factory=list)


@dataclass
class Outline:
    name: str
    label: str  # The notebook's path, for errors.
    opening: list[Cell] = field(default_factory=list)
    problems: list[ProblemOutline] = field(default_factory=list)

    @property
    def all_cells(self) -> list[Cell]:
        return [*self.opening, *(cell for problem in self.problems for cell in problem.cells)]
