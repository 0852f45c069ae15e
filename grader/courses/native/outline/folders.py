"""Writes an outline as the files of problem folders, and remembers each line's cell."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grader.courses.native import placement
from grader.courses.native.outline import checks, gaps
from grader.courses.native.outline.cells import (
    ByHand,
    Cell,
    Check,
    Given,
    Outline,
    ProblemOutline,
    Sample,
    Solution,
    Text,
    Written,
)
from grader.errors import BrokenProblem
from grader.notebook.source import names_in

_WAIVER = re.compile(r"^[ \t]*# *waive +(.+?) +because +(\S.*)$", re.M)
_AUTHORS_IMPORT = re.compile(r"^from grader import .*\bproblem\b.*\n?", re.M)
_DATA_FOLDER = re.compile(r"""\bdata[/\\]|["']data["']|\bfrom data\b""")
_GENERAL_RUBRIC = "Answers the question"


@dataclass
class Folder:
    """One problem's files. Each is a list of pieces, with the cell that the piece came from."""

    notebook: str
    heading_cell: int
    pieces: dict[str, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, file: str, cell: int, text: str) -> None:
        self.pieces[file].append((cell, text))

    def files(self) -> dict[str, bytes]:
        return {
            file: (_separator(file).join(text for _, text in pieces) + "\n").encode()
            for file, pieces in self.pieces.items()
        }

    def label(self, file: str, line: int | None = None) -> str:
        pieces = self.pieces.get(file, [])
        for cell, text in pieces if line else ():
            assert line is not None
            if line <= text.count("\n") + 1:
                exact = "" if file == "checks.py" else f", line {line}"
                return f"{self.notebook}, cell {cell}{exact}"
            line -= (text + _separator(file)).count("\n")
        cells = sorted({cell for cell, _ in pieces})
        if file == "checks.py" and len(cells) > 1:
            cells.remove(self.heading_cell)
        first, *others = cells or [self.heading_cell]
        where = f"cells {first} to {others[-1]}" if others else f"cell {first}"
        return f"{self.notebook}, {where}" + (" (left blank)" if file == "stub.py" else "")


@dataclass(frozen=True)
class Folders:
    framing: str  # As problems/NAME.md would have it.
    problems: dict[str, Folder]

    def data_as_opened(self, shared: Mapping[str, bytes]) -> dict[str, bytes]:
        """Run where it lies, the notebook finds problems/data/a.csv as data/a.csv. So do students.

        Each path gets a further `data/` for that. Where the code opens plain a.csv, that is kept.
        """
        pieces = (file for each in self.problems.values() for file in each.pieces.values())
        code = "\n".join(text for file in pieces for _, text in file)
        if not _DATA_FOLDER.search(code):
            return dict(shared)
        plain = {
            path
            for path in shared
            if re.search(f"[\"']{re.escape(path.removeprefix('data/'))}", code)
        }
        in_folder = {f"data/{path}": content for path, content in shared.items()}
        return in_folder | {path: shared[path] for path in plain}


def as_folders(outline: Outline) -> Folders:
    """Cells between two problems go to the second one, as what it is given."""
    opening = list(_leading_text(outline.opening))
    lead_in: Sequence[Cell] = outline.opening[len(opening) :]
    above: list[Cell] = []
    problems: dict[str, Folder] = {}
    for problem in outline.problems:
        end = _end_of(problem, outline.label)
        writer = _Writer(outline.label, problem, [*lead_in, *problem.cells[:end]], above)
        problems[problem.id] = writer.folder(len(lead_in), next(reversed(problems), None))
        above += [*lead_in, *problem.cells[:end]]
        lead_in = problem.cells[end:]
    closing = map(_in_framing, lead_in)
    framing = [*(cell.source for cell in opening), placement.PROBLEMS_GO_HERE, *closing]
    return Folders("\n\n".join(framing) + "\n", problems)


def _in_framing(cell: Cell) -> str:
    if isinstance(cell, Solution):  # An imported one that nothing tests.
        return placement.code_cell(gaps.stub_of(cell, gaps.written_names(cell)))
    return placement.code_cell(cell.source) if isinstance(cell, Given) else cell.source


def _leading_text(cells: Iterable[Cell]) -> Iterator[Text]:
    for cell in cells:
        if not isinstance(cell, Text):
            return
        yield cell


def _end_of(problem: ProblemOutline, label: str) -> int:
    where = f"{label}, cell {problem.number}: {problem.id}"
    if not any(isinstance(cell, Solution | Written | ByHand) for cell in problem.cells):
        raise BrokenProblem(
            f"{where} has no solution. End each line that students write with `# SOLUTION`, or "
            "put them between `### BEGIN SOLUTION` and `### END SOLUTION`."
        )
    if not any(isinstance(cell, Check | Written | ByHand) for cell in problem.cells):
        raise BrokenProblem(
            f"{where} has no check. Below the solution, add a cell that starts `# check`, with "
            "the value to compare on its next line."
        )
    return max(n for n, cell in enumerate(problem.cells, 1) if not isinstance(cell, Text | Given))


def _separator(file: str) -> str:
    return "\n\n# %%\n" if file in ("given.py", "stub.py", "solution.py") else "\n\n"


class _Writer:
    def __init__(
        self, label: str, problem: ProblemOutline, cells: Sequence[Cell], above: Sequence[Cell]
    ) -> None:
        self._problem = problem
        self._cells = cells
        self._folder = Folder(label, problem.number)
        self._earlier_checks = [
            c for c in above if isinstance(c, Check) and not checks.is_declaration(c)
        ]
        self._code = checks.statements(
            cell for cell in [*above, *cells] if isinstance(cell, Given | Solution)
        )
        self._given = checks.statements(c for c in [*above, *cells] if isinstance(c, Given))
        modules = {name for each in self._code for name in gaps.imported_names(each.node)}
        solutions = (cell for cell in cells if isinstance(cell, Solution))
        self._written = {name for cell in solutions for name in gaps.written_names(cell)} - modules
        self._answers = {
            name for cell in cells if isinstance(cell, Check) for name in self._answers_of(cell)
        }

    def folder(self, lead_in: int, previous: str | None) -> Folder:
        """`lead_in` is the number of its cells that stand above its heading."""
        folder, problem = self._folder, self._problem
        worth = "" if problem.points is None else f", points={problem.points:.12g}"
        declared = f'problem = Problem({checks.literal(problem.title)}{worth}, strand="")'
        if previous:
            declared += f"\nproblem.needs({checks.literal(previous)})"
        folder.add("checks.py", problem.number, declared)
        for cell in self._cells[:lead_in]:
            self._add(cell)
        if lead_in:
            folder.add("prompt.md", problem.number, placement.HEADING_GOES_HERE)
        for cell in self._cells[lead_in:]:
            self._add(cell)
        for cell in (cell for cell in self._cells if isinstance(cell, Written)):
            model = checks.quoted(cell.model_answer or "Any answer.")
            folder.add("solution.py", cell.number, f"{self._name_of(cell)} = {model}")
        for file in ("prompt.md", "stub.py", "solution.py"):
            folder.pieces.setdefault(file, [])
        return folder

    def _add(self, cell: Cell) -> None:
        add = self._folder.add
        match cell:
            case Text():
                add("prompt.md", cell.number, cell.source)
            case Given() if source := _AUTHORS_IMPORT.sub("", cell.source).strip("\n"):
                add("prompt.md", cell.number, placement.CODE_GOES_HERE)
                below_solution = "solution.py" in self._folder.pieces
                for file in ("stub.py", "solution.py") if below_solution else ("given.py",):
                    add(file, cell.number, source)
            case Solution():
                add("prompt.md", cell.number, placement.CODE_GOES_HERE)
                add("stub.py", cell.number, gaps.stub_of(cell, self._answers or self._written))
                add("solution.py", cell.number, gaps.without_markers(cell.source))
            case Written() | ByHand():
                name = self._name_of(cell)
                if isinstance(cell, Written):
                    add("prompt.md", cell.number, cell.source)
                    add("prompt.md", cell.number, placement.written_answer_goes_here(name))
                add("checks.py", cell.number, checks.for_the_marker(cell, name, self._rubric(cell)))
            case Check():
                self._add_check(cell)
            case Sample():
                self._add_sample(cell)

    def _add_check(self, cell: Check) -> None:
        for waived, reason in _WAIVER.findall(cell.source):
            table = "secrets" if waived.startswith("secret ") else "mutants"
            key = json.dumps(waived.removeprefix("secret ").strip("`"))
            self._folder.add("waivers.toml", cell.number, f"{table}.{key} = {json.dumps(reason)}")
        cell = cell.with_source(_WAIVER.sub("", cell.source).strip("\n"))
        if checks.is_declaration(cell):
            text = checks.declaration(cell, self._given)
            if "problem.variant" in text:
                self._folder.add("prompt.md", cell.number, placement.NUMBERS_GO_HERE)
        else:
            in_notebook = {name for each in self._code for name in names_in(each.node).bound}
            lacking = checks.used_by(cell) - in_notebook
            # A visible check is handed out with its set-up, which must then hold nothing hidden.
            usable = [
                statement
                for each in self._earlier_checks
                for statement in checks.statements([each])
                if cell.hidden or not each.hidden or gaps.imported_names(statement.node)
            ]
            setup, _ = checks.behind(lacking, usable)
            text = checks.snippet(cell, self._answers_of(cell), setup)
        self._folder.add("checks.py", cell.number, text)

    def _add_sample(self, cell: Sample) -> None:
        does = [names_in(statement.node) for statement in checks.statements([cell])]
        if self._written and not any((n.bound | n.changed) & self._written for n in does):
            names = ", ".join(f"`{name}`" for name in sorted(self._answers or self._written))
            raise BrokenProblem(
                f"{self._folder.notebook}, cell {cell.number} is a sample answer, but does not "
                f"define {names}. Define it there. If it is an ordinary cell, reword its comment."
            )
        if cell.hint is None:
            self._folder.add(f"right/cell_{cell.number}.py", cell.number, f"\n{cell.source}")
        else:
            text = f"{checks.quoted(cell.hint, margin='')}\n{cell.source}"
            self._folder.add(f"wrong/cell_{cell.number}.py", cell.number, text)

    def _answers_of(self, check: Check) -> set[str]:
        """What students write and the check reads, directly or through cells that they get."""
        own_checks = (c for c in self._cells if isinstance(c, Check) and c.number < check.number)
        _, used = checks.behind(checks.used_by(check), checks.statements(own_checks))
        if direct := used & self._written:
            return direct
        _, reached = checks.behind(
            used, self._code, lambda node: self._written.isdisjoint(names_in(node).bound)
        )
        return reached & self._written

    def _name_of(self, cell: Written | ByHand) -> str:
        fellows = [each for each in self._cells if isinstance(each, Written | ByHand)]
        number = f"_{fellows.index(cell) + 1}" if len(fellows) > 1 else ""
        return re.sub(r"\W", "_", f"answer_{self._problem.id}{number}")

    def _rubric(self, cell: Written | ByHand) -> dict[str, float]:
        """With no rubric, it gets an equal share of the points that nothing else has claimed."""
        if cell.rubric:
            return cell.rubric
        if self._problem.points is None:
            return {_GENERAL_RUBRIC: 1}
        by_marker = [each for each in self._cells if isinstance(each, Written | ByHand)]
        automatic = [each.points for each in self._cells if isinstance(each, Check)]
        claimed = sum(filter(None, automatic)) + sum(sum(c.rubric.values()) for c in by_marker)
        sharing = sum(not each.rubric for each in by_marker) + (None in automatic)
        return {_GENERAL_RUBRIC: (self._problem.points - claimed) / sharing}
