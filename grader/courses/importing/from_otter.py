"""Turns an Otter master notebook into an outline."""

import ast
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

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
from grader.courses.native.outline.reading import with_attachments
from grader.courses.otter.master import Case, Example, Master, MasterCell, Question
from grader.courses.otter.source import PLACEHOLDER
from grader.notebook.source import parse, parse_cell

_OTTERS_LINE = re.compile(
    r"^(import otter\b|grader *= *otter\.|grader\.(check|check_all|export|to_pdf)\().*\n?", re.M
)
_QUESTION_COMMENT = re.compile(r"<!-- (BEGIN|END) QUESTION -->")


def draft_of(name: str, label: str, master: Master) -> Draft:
    draft = Draft(Outline(name, label), data=master.files)
    draft.private = master.autograder_files | master.student_files
    draft.remarks += _settings_left_behind(master)
    questions = {question.name: question for question in master.questions}
    for question_name, run in groupby(master.cells, lambda cell: cell.question):
        cells = [cell for cell in run if cell.number and cell.role != "check"]
        question = questions.pop(question_name, None)
        first = cells[0].number if cells else 0
        if question:
            id_ = re.sub(r"[^\w-]", "_", question.name, flags=re.ASCII)
            draft.start_problem(id_, f"Question {question.name}", first, with_prompt=False)
        in_words = [c for c in cells if c.role == "solution" and c.kind != "code"]
        for cell in cells:
            if question and question.manual and in_words and cell is in_words[0]:
                model = "\n\n".join(each.solved or "" for each in in_words)
                rubric = {"Answers the question": question.manual_points}
                draft.add(Written(cell.number, "", model, rubric))
            else:
                _add_cell(draft, cell)
        if question:
            _add_tests(draft, question, first)
            if question.manual and not in_words:
                draft.add(ByHand(first, "", {"Does the task": question.manual_points}))
    draft.remarks += [f"The question {name} has no cells, and was left out." for name in questions]
    draft.finish()
    return draft


def _settings_left_behind(master: Master) -> list[str]:
    remarks = []
    if master.seed is not None:
        remarks.append(
            "Otter seeded the random numbers before each cell. Where an answer depends on them, "
            "put a seed in its stub and its solution."
        )
    if master.points_possible is not None:
        remarks.append("`points_possible` did not come over. Use `weights` in course.toml.")
    if master.score_threshold is not None:
        remarks.append("`score_threshold` did not come over: each problem earns its own points.")
    if kept_back := sorted(master.autograder_files | master.student_files):
        remarks.append(
            f"Students do not get {', '.join(kept_back)}, so they are in private/. Only checks.py "
            "can read them there, and a snippet cannot."
        )
    return remarks


def _add_cell(draft: Draft, cell: MasterCell) -> None:
    if cell.kind != "code":
        text = _QUESTION_COMMENT.sub("", (cell.released or "").replace(PLACEHOLDER, ""))
        draft.add(Text(cell.number, with_attachments(text, cell.attachments).strip()))
        return
    solved, released = (
        _OTTERS_LINE.sub("", s or "").strip("\n") for s in (cell.solved, cell.released)
    )
    if solved == released:
        draft.add(Given(cell.number, released))
    elif parse_cell(solved) is None:
        draft.remarks.append(f"The solution in cell {cell.number} is not plain Python.")
        draft.add(Given(cell.number, released))
    else:
        stub = released if released and parse_cell(released) else None
        gaps = frozenset(gap_lines(solved, released))
        draft.add(Solution(cell.number, solved or "pass", gaps, stub))


def _add_tests(draft: Draft, question: Question, number: int) -> None:
    tests = []
    for count, case in enumerate(question.cases, 1):
        source, only_asserts = _as_code(case)
        points = 0 if question.all_or_nothing else case.points
        about = " ".join(case.failure_message.split())
        tests.append(
            Check(
                number, source, f"{question.name}_{count}", case.hidden, points, about, only_asserts
            )
        )
    if question.all_or_nothing and tests:
        together = Check(
            number,
            "\n".join(test.source for test in tests),
            question.name,
            hidden=any(test.hidden for test in tests),
            points=question.automatic_points,
            asserts_only=all(test.asserts_only for test in tests),
        )
        tests = [test for test in tests if together.hidden and not test.hidden] + [together]
    for test in tests:
        draft.add_test(test)


def _as_code(case: Case) -> tuple[str, bool]:
    """The case as a snippet, and whether its asserts are all that it checks."""
    if not case.function:
        return _doctest_as_code(case.examples)
    tree = parse_cell(case.source) or ast.Module([], [])
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = [a.arg for node in definitions if node.name == case.function for a in node.args.args]
    arguments = ", ".join("globals()" if name == "env" else name for name in names)
    return f"{case.source}\n\n{case.function}({arguments})", True


def _doctest_as_code(examples: Sequence[Example]) -> tuple[str, bool]:
    """What a doctest shows is compared with what the solution shows, by value and not as text."""
    lines, only_asserts = [], True
    for example in examples:
        source, shown = example.source.rstrip(), example.expected.strip()
        if example.exception:
            lines.append(_must_raise(source, example.exception.partition(":")[0].strip()))
        elif shown and (assertion := _assertion(source, shown)):
            lines.append(assertion)
        else:
            only_asserts = only_asserts and not shown
            is_value = shown and example is not examples[-1] and _expression(source)
            lines.append(f"print(repr({is_value}))" if is_value else source)
    return "\n".join(lines), only_asserts


def _expression(source: str) -> str | None:
    """The source without its comments, if it is one expression that is there for its value."""
    match parse(source):
        case ast.Module(body=[ast.Expr(value=ast.Call(func=ast.Name(id="print")))]):
            return None
        case ast.Module(body=[ast.Expr(value=value)]):
            return ast.unparse(value)
    return None


def _assertion(source: str, shown: str) -> str | None:
    if (expression := _expression(source)) is None:
        return None
    if shown in ("True", "np.True_"):
        return f"assert {expression}"
    with suppress(ValueError, SyntaxError):
        value = ast.literal_eval(shown)
        left = ast.parse(expression, mode="eval").body
        right = ast.parse(repr(value), mode="eval").body
        # A call may show a value by printing it, and then returns None.
        if isinstance(value, bool) or not isinstance(left, ast.Call):
            return f"assert {ast.unparse(ast.Compare(left, [ast.Eq()], [right]))}"
    return None


def _must_raise(source: str, exception: str) -> str:
    body = textwrap.indent(source, "    ")
    name = exception.rpartition(".")[2]
    return (
        f'try:\n{body}\nexcept {name}:\n    pass\nelse:\n    assert False, "It must raise {name}."'
    )
