"""Turns an nbgrader source notebook into an outline."""

import ast
import re
from dataclasses import replace

from grader.courses.importing.draft import Draft
from grader.courses.mutation import gap_lines
from grader.courses.native.outline.cells import (
    ByHand,
    Check,
    Given,
    Outline,
    Solution,
    Text,
    Written,
)
from grader.courses.native.outline.gaps import stub_of
from grader.courses.native.outline.reading import with_attachments
from grader.courses.nbgrader.master import Master, MasterCell, MasterNotebook
from grader.notebook.source import parse_cell

_MARKER = re.compile(r"^.*(BEGIN|END) (HIDDEN TESTS|SOLUTION|MARK SCHEME).*\n?", re.M)
_PLACEHOLDER = "YOUR ANSWER HERE"


def draft_of(name: str, label: str, notebook: MasterNotebook, master: Master) -> Draft:
    """A problem is a run of answer cells with the tests below them, or a cell marked by hand."""
    draft = Draft(Outline(name, label), data=master.course_files)
    for file in sorted(master.files.keys() - master.course_files.keys()):
        draft.remarks.append(
            f"Students hand in their own {file}, and the source's copy may be a solution. It is in "
            "private/: put a blank one in data/, and list it under `student_files` in course.toml."
        )
        draft.private[file] = master.files[file]
    has_points = True  # Whether the problem so far has, so that the next answer starts another.
    for number, cell in enumerate(notebook.cells, 1):
        asks = cell.role in ("manual", "task") or (cell.is_answer and cell.kind == "code")
        if (asks and has_points) or (cell.points and not draft.outline.problems):
            count = len(draft.outline.problems) + 1
            draft.start_problem(str(count), f"Question {count}", number, with_prompt=True)
            has_points = False
        if cell.part and draft.outline.problems:
            if not has_points and cell.title != cell.part:
                draft.take_heading(cell.title)
            has_points = True
        if cell.role == "test" and draft.outline.problems:
            _add_test(draft, number, cell)
        else:
            _add_cell(draft, number, cell)
    draft.finish()
    return draft


def _add_cell(draft: Draft, number: int, cell: MasterCell) -> None:
    released = with_attachments(cell.released, cell.attachments)
    secret = _MARKER.sub("", _lines_left_out(cell.solved, cell.released)).strip()
    if cell.kind == "code":
        draft.add(_code(number, cell))
    elif cell.role == "manual":
        prompt = released.replace(_PLACEHOLDER, "").strip()
        draft.add(Written(number, prompt, secret, {"Answers the question": cell.points}))
        return
    else:
        draft.add(Text(number, released))
    if cell.role in ("manual", "task"):
        scheme = " ".join(secret.split()) if cell.kind != "code" else ""
        draft.add(ByHand(number, "", {scheme or "Does the task": cell.points}))


def _code(number: int, cell: MasterCell) -> Given | Solution:
    if not cell.is_answer or parse_cell(cell.solved) is None:
        return Given(number, cell.released)
    solution = Solution(number, cell.solved, frozenset(gap_lines(cell.solved, cell.released)))
    # Our stub names the answers, which nbgrader's does not. But its gap need not be a statement.
    return solution if parse_cell(stub_of(solution, ())) else replace(solution, stub=cell.released)


def _lines_left_out(solved: str, released: str) -> str:
    lines = solved.split("\n")
    return "\n".join(lines[number - 1] for number in sorted(gap_lines(solved, released)))


def _add_test(draft: Draft, number: int, cell: MasterCell) -> None:
    whole = _MARKER.sub("", cell.graded).strip("\n")
    hidden = cell.released.strip() != cell.graded.strip()
    name = re.sub(r"\W", "_", cell.id)
    if hidden:
        visible = cell.released.strip("\n")
        draft.add_test(Check(number, visible, f"{name}_visible", False, 0, asserts_only=True))
    only = not cell.points or _only_asserts(whole)
    if not only:
        draft.remarks.append(
            f"The test {cell.id} ends in a value or asserts nothing. It now passes, with all its "
            "points, if it gives and prints the same as with the solution."
        )
    draft.add_test(Check(number, whole, name, hidden, cell.points, asserts_only=only))


def _only_asserts(source: str) -> bool:
    """Otherwise its last value may be partial credit, or all that there is to compare."""
    tree = parse_cell(source)
    if tree is None or not tree.body:
        return True
    last = tree.body[-1]
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Name | ast.Compare | ast.BinOp):
        return False
    if not isinstance(last, ast.Expr) and "print" not in source:
        return True  # It shows nothing, so it need only run.
    return re.search(r"assert|\braise\b|\beq_\(|\bok_\(|\.raises\(", source) is not None
