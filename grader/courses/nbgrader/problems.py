"""Turns one notebook's run into a result for each cell that carries points."""

import difflib
from collections.abc import Sequence

from grader.courses.nbgrader.master import BY_HAND, MasterCell, MasterNotebook
from grader.courses.nbgrader.rebuild import Rebuilt, Step
from grader.courses.nbgrader.running import Reference
from grader.courses.nbgrader.scoring import CellScore, score_cell
from grader.details import Message, Preformatted
from grader.notes import Note
from grader.notes import nbgrader as notes
from grader.results import CheckResult, ProblemResult
from grader.runtime.session.session import CellRun

_NOTHING_ADDED = "*No cell was added below this task.*"
_LONGEST = 20_000


def problem_results(
    rebuilt: Rebuilt, ran: Sequence[tuple[Step, CellRun]], reference: Reference, ignored_stderr: str
) -> dict[str, ProblemResult]:
    results = {}
    work: list[tuple[Step, CellRun]] = []  # The student's code that the next test is about.
    tested = asked = False
    for step, run in ran:
        given = rebuilt.given(step)
        if step.kind == "code" and given and given.is_answer:
            work, tested, asked = [] if tested else work, False, True
        if step.runs and rebuilt.is_work(step):
            work.append((step, run))
        if step.place is None or given is None or not given.part:
            continue
        if given.role != "test":
            results[given.part] = _by_hand(given, rebuilt.written(step.place))
            continue
        tested = True
        found = score_cell(given, run, reference.runs[step.place], ignored_stderr)
        if found.status in ("failed", "error") and asked and not work:
            found = CellScore("unanswered", detail="This has no answer yet.", flag=found.flag)
        results[given.part] = _tested(given, found, work, reference, step.place)
    return results


def absent_results(notebook: MasterNotebook) -> dict[str, ProblemResult]:
    missing = CellScore("unanswered", detail=f"{notebook.filename} was not handed in.")
    return {cell.part: _result(cell, missing) for cell in notebook.cells if cell.part}


def is_blank(result: ProblemResult) -> bool:
    """A task waits to be marked even so, since its work may be anywhere."""
    return result.status == "unanswered" or any(c.written == _NOTHING_ADDED for c in result.checks)


def _tested(
    test: MasterCell,
    found: CellScore,
    work: list[tuple[Step, CellRun]],
    reference: Reference,
    place: int,
) -> ProblemResult:
    flags = [found.flag] if found.flag else []
    if found.status != "passed" and reference.fails(place) and test.points:
        if fault := reference.obstacle(place):
            return ProblemResult(test.title, "error", None, test.points, fault=fault)
        if not reference.scores[place].score:
            flags.append(notes.reference_fails(test.part))
    causes = [_cause(step, run) for step, run in work if found.status in ("error", "failed")]
    return _result(
        test,
        found,
        "\n".join(filter(None, causes[-3:])),
        "\n\n".join(step.source for step, _ in work)[:_LONGEST],
        tuple(flags),
    )


def _cause(step: Step, run: CellRun) -> str:
    """What an answer raised could quote an earlier hidden test, so only its place is told."""
    if run.accident:
        return f"Before that, your cell {step.number} {run.accident.explanation}."
    if run.error is None:
        return ""
    syntax = run.error.kind in ("SyntaxError", "IndentationError", "TabError")
    what = "had a syntax error" if syntax else "stopped with an error"
    lines, number = step.source.split("\n"), run.error.outer_line
    line = f":\n  {lines[number - 1].strip()[:200]}" if 0 < number <= len(lines) else "."
    return f"Before that, your cell {step.number} {what}{line}"


def _result(
    cell: MasterCell,
    found: CellScore,
    cause: str = "",
    code: str = "",
    flags: tuple[Note, ...] = (),
) -> ProblemResult:
    name, about = (
        ("test", "The tests in this cell.") if cell.role == "test" else (BY_HAND, "Marked by hand.")
    )
    texts: list[Message | Preformatted] = [
        Preformatted(found.detail),
        Message(cause),
        Preformatted(found.raised, secret=True),
    ]
    details = tuple(each for each in texts if each.text)
    check = CheckResult(name, about, found.status, found.score, cell.points, details)
    return ProblemResult(
        cell.title, found.status, found.score, cell.points, (check,), code=code, flags=flags
    )


def _by_hand(cell: MasterCell, steps: list[Step]) -> ProblemResult:
    if not steps and cell.role == "manual":
        return _result(cell, CellScore("unanswered", detail="No response."))
    texts = (f"```python\n{s.source}\n```" if s.kind == "code" else s.source for s in steps)
    check = CheckResult(
        BY_HAND,
        "Marked by hand.",
        "needs-review",
        0.0,
        cell.points,
        written="\n\n".join(texts)[:_LONGEST] or _NOTHING_ADDED,
        rubric=((scheme, cell.points),) if (scheme := _mark_scheme(cell)) else (),
    )
    return ProblemResult(cell.title, "needs-review", 0.0, cell.points, (check,))


def _mark_scheme(cell: MasterCell) -> str:
    """The lines that the release leaves out, without the markers around them."""
    graded, released = cell.graded.split("\n"), cell.released.split("\n")
    changes = difflib.SequenceMatcher(None, graded, released, autojunk=False).get_opcodes()
    regions = (graded[start + 1 : end - 1] for what, start, end, *_ in changes if what == "delete")
    return "\n".join(line for region in regions for line in region).strip()
