"""Turns one notebook's run into a result for each cell that carries points."""

import difflib
from collections.abc import Collection, Sequence

from grader.courses.inprocess.causes import RanCell, earlier_failures, pictures, reason_to_hold
from grader.courses.nbgrader.master import BY_HAND, MasterCell, MasterNotebook
from grader.courses.nbgrader.rebuild import Rebuilt, Step
from grader.courses.nbgrader.running import Reference
from grader.courses.nbgrader.scoring import CellScore, score_cell
from grader.details import Detail, Preformatted
from grader.notes.inprocess import reference_fails
from grader.results import CheckResult, ProblemResult
from grader.runtime.session.session import CellRun

_NOTHING_ADDED = "*No cell was added below this task.*"
_LONGEST = 20_000


def problem_results(
    rebuilt: Rebuilt,
    ran: Sequence[tuple[Step, CellRun]],
    reference: Reference,
    ignored_stderr: str,
    withheld: Collection[str],
) -> dict[str, ProblemResult]:
    """`withheld` are files that an earlier notebook wrote, and that this one did not get."""
    results, runs = {}, dict(ran)
    work: list[RanCell] = []  # The student's code that the next test is about.
    tested = asked = False
    reason = None
    for step, run in ran:
        given, cell = rebuilt.given(step), RanCell(step.number, step.source, run)
        reason = reason or reason_to_hold([cell], reference.runs, withheld)
        if step.kind == "code" and given and given.is_answer:
            if tested:
                work = []
            tested, asked = False, True
        if step.runs and rebuilt.is_work(step):
            work.append(cell)
        if step.place is None or given is None or not given.part:
            continue
        if given.role != "test":
            steps = rebuilt.written(step.place)
            results[given.part] = _by_hand(given, steps, [runs[each] for each in steps])
            continue
        tested = True
        found = score_cell(given, run, reference.runs[step.place], ignored_stderr)
        if found.status in ("failed", "error") and asked and not work:
            found = CellScore("unanswered", detail="This has no answer yet.", flag=found.flag)
        result = _tested(given, found, work)
        if found.status != "passed" and given.points:
            if fault := reference.obstacle(step.place):
                result = ProblemResult(given.title, "error", None, given.points, fault=fault)
            elif found.status != "unanswered" and reference.earns_nothing(step.place):
                result = result.hold(reference_fails())
            elif found.status != "unanswered" and reason:
                result = result.hold(reason)
        results[given.part] = result
    return results


def absent_results(notebook: MasterNotebook) -> dict[str, ProblemResult]:
    missing = CellScore("unanswered", detail=f"{notebook.filename} was not handed in.")
    return {cell.part: _result(cell, missing) for cell in notebook.cells if cell.part}


def is_blank(result: ProblemResult) -> bool:
    """A task waits to be marked even so, since its work may be anywhere."""
    return result.status == "unanswered" or any(c.written == _NOTHING_ADDED for c in result.checks)


def _tested(test: MasterCell, found: CellScore, work: list[RanCell]) -> ProblemResult:
    causes = earlier_failures(work) if found.status in ("error", "failed") else []
    return _result(test, found, causes, "\n\n".join(cell.source for cell in work)[:_LONGEST])


def _result(
    cell: MasterCell, found: CellScore, causes: Sequence[Detail] = (), code: str = ""
) -> ProblemResult:
    details = [Preformatted(found.detail), *causes] if found.detail else [*causes]
    if found.raised:
        details.append(Preformatted(found.raised, secret=True))
    name, about = "test", "The tests in this cell."
    if cell.role != "test":
        name, about = BY_HAND, "Marked by hand."
    check = CheckResult(name, about, found.status, found.score, cell.points, tuple(details))
    flags = (found.flag,) if found.flag else ()
    return ProblemResult(
        cell.title, found.status, found.score, cell.points, (check,), code=code, flags=flags
    )


def _by_hand(cell: MasterCell, steps: list[Step], runs: list[CellRun]) -> ProblemResult:
    if not steps and cell.role == "manual":
        return _result(cell, CellScore("unanswered", detail="No response."))
    texts = (f"```python\n{s.source}\n```" if s.kind == "code" else s.source for s in steps)
    check = CheckResult(
        BY_HAND,
        "Marked by hand.",
        "needs-review",
        0.0,
        cell.points,
        tuple(pictures(runs)),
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
