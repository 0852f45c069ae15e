"""Runs a notebook's cells, and tries each answer where the student last saw it."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from grader.details import Message
from grader.judge.checks.base import Check, Finding
from grader.judge.history import CellHistory
from grader.judge.suite import WRONG, Findings, Suite
from grader.judge.trying import try_answers
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.runtime.session.session import Session


def examine(
    cells: Sequence[Cell],
    suites: Sequence[Suite],
    session: Session,
    limits_of: Callable[[str], Limits],
) -> tuple[list[Findings], CellHistory]:
    history = CellHistory()
    found: list[Findings] = [{} for _ in suites]
    last_checked = {id_: cell.number for cell in cells for id_ in markers.self_checked(cell.source)}
    undone: set[tuple[str, str]] = set()  # Checks that passed before their answer changed.
    for cell in cells:
        if not markers.only_shows(cell.source):
            run = session.run(cell.source, cell.number, limits_of(cell.source))
            history.add(cell, run)
            for suite, findings in zip(suites, found, strict=True) if run.defined else ():
                for check in suite.checks:
                    changed = check.name in findings and set(run.defined) & set(check.answers)
                    if changed and findings.pop(check.name).status == "passed":
                        undone.add((suite.id, check.name))
        for suite, findings in zip(suites, found, strict=True):
            if last_checked.get(suite.id) == cell.number:
                ready = [c for c in suite.checks if history.defined_in.keys() >= set(c.answers)]
                early = try_answers(suite, ready, session, history)
                findings.update({name: f for name, f in early.items() if _is_final(f)})
    for suite, findings in zip(suites, found, strict=True):
        rest = [check for check in suite.checks if check.name not in findings]
        findings.update(try_answers(suite, rest, session, history))
        for check in rest:
            if (suite.id, check.name) in undone and findings[check.name].status in WRONG:
                findings[check.name] = _redefined(check, findings[check.name], history)
    return found, history


def _redefined(check: Check, finding: Finding, history: CellHistory) -> Finding:
    cell, name = max((history.defined_in[name], name) for name in check.answers)
    why = f"Cell {cell} defines `{name}` again, below its self-check. The last definition counts."
    return replace(finding, details=(Message(why), *finding.details))


def _is_final(finding: Finding) -> bool:
    """What was missing at the self-check may yet be written below it."""
    lacking = finding.raised is not None and finding.raised.kind == "NameError"
    return finding.status != "unanswered" and not lacking
