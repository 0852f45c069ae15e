"""Runs a notebook's cells, and tries each answer where the student last saw it."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from grader.judge.cases import CasesTrial
from grader.judge.history import CellHistory
from grader.judge.problem import blame
from grader.judge.suite import WRONG, Findings, Suite
from grader.judge.trial import Evaluator, Finding, Trial
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.runtime.session.process import MachineFault
from grader.runtime.session.session import Session
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Listed, ListNames
from grader.runtime.wire.peer import JudgePeer
from grader.values.arrays import tidy

Found = TypeVar("Found")


class Subject(Protocol):
    """Where the answers live: a session, or the student's own kernel."""

    def isolated(
        self, answers: list[str], seed: int
    ) -> contextlib.AbstractContextManager[None]: ...
    def step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found: ...


def examine(
    cells: Sequence[Cell],
    suites: Sequence[Suite],
    session: Session,
    limits_of: Callable[[str], Limits],
) -> tuple[list[Findings], CellHistory]:
    history = CellHistory()
    found: list[Findings] = [{} for _ in suites]
    last_checked = {id_: cell.number for cell in cells for id_ in markers.self_checked(cell.source)}
    undone: set[tuple[str, str]] = set()  # Trials that passed before their answer changed.
    for cell in cells:
        if not markers.only_shows(cell.source):
            run = session.run(cell.source, cell.number, limits_of(cell.source))
            history.add(cell, run)
            for suite, findings in zip(suites, found, strict=True) if run.defined else ():
                for trial in suite.trials:
                    changed = trial.name in findings and set(run.defined) & set(trial.answers)
                    if changed and findings.pop(trial.name).status == "passed":
                        undone.add((suite.id, trial.name))
        for suite, findings in zip(suites, found, strict=True):
            if last_checked.get(suite.id) == cell.number:
                ready = [t for t in suite.trials if history.defined_in.keys() >= set(t.answers)]
                early = try_answers(suite, ready, session, history)
                findings.update({name: f for name, f in early.items() if _is_final(f)})
    for suite, findings in zip(suites, found, strict=True):
        rest = [trial for trial in suite.trials if trial.name not in findings]
        findings.update(try_answers(suite, rest, session, history))
        for trial in rest:
            if (suite.id, trial.name) in undone and findings[trial.name].status in WRONG:
                findings[trial.name] = _redefined(trial, findings[trial.name], history)
    return found, history


def _redefined(trial: Trial, finding: Finding, history: CellHistory) -> Finding:
    cell, name = max((history.defined_in[name], name) for name in trial.answers)
    why = f"Cell {cell} defines `{name}` again, below its self-check. The last definition counts."
    return replace(finding, detail=f"{why}\n{finding.detail}")


def _is_final(finding: Finding) -> bool:
    """What was missing at the self-check may yet be written below it."""
    lacking = finding.raised is not None and finding.raised.kind == "NameError"
    return finding.status != "unanswered" and not lacking


def try_answers(
    suite: Suite, trials: Sequence[Trial], subject: Subject, history: CellHistory
) -> Findings:
    found: Findings = {}
    answers = list(dict.fromkeys(name for trial in trials for name in trial.answers))
    with subject.isolated(answers, suite.seed):
        stuck: dict[tuple[str, ...], Finding] = {}
        for trial in trials:
            doomed = stuck.get(trial.answers) if trial.shared else None
            found[trial.name] = finding = doomed or _try(trial, suite, subject, history)
            if finding.status == "timeout" and trial.shared:  # Its fellow checks can earn nothing.
                stuck[trial.answers] = finding
    return found


def _try(trial: Trial, suite: Suite, subject: Subject, history: CellHistory) -> Finding:
    absent = [name for name in trial.answers if name not in history.defined_in]
    try:
        finding = Finding("unanswered")
        if not absent:
            observed = subject.step(lambda peer: trial.observe(prepared(peer)), suite.limits)
            finding = suite.assess(trial, observed)
        if finding.status == "unanswered":
            name = (absent or trial.answers)[0]
            names = set(subject.step(_notebook_names, suite.limits)) - history.defined_in.keys()
            return history.missing(name, suite.kinds[name], sorted(names - suite.kinds.keys()))
    except Stopped as stopped:
        return _stopped(trial, stopped)
    except MachineFault:
        raise
    except Exception as error:
        return Finding("error", fault=str(blame(error, f"problems/{suite.id}/checks.py")))
    if finding.status == "failed" and isinstance(trial, CasesTrial) and trial.curve:
        with contextlib.suppress(Stopped):
            return replace(finding, plot=subject.step(trial.illustrate, suite.limits))
    return finding


def prepared(peer: JudgePeer) -> JudgePeer:
    """Ready for a check: lists of numbers arrive as arrays, and constant formulas as numbers."""
    peer.evaluate, peer.tidy, peer.transcript = Evaluator(), tidy, None
    return peer


def _notebook_names(peer: JudgePeer) -> list[str]:
    reply = peer.ask(ListNames(None))
    return reply.names if isinstance(reply, Listed) else []


def _stopped(trial: Trial, stopped: Stopped) -> Finding:
    detail = f"`{trial.answers[0]}` {stopped.accident.explanation}."
    if isinstance(trial, CasesTrial) and not trial.through:
        case = trial.cases[min(stopped.progress, len(trial.cases) - 1)]
        detail += f"\n  It was working on {case.text}"
    return Finding("timeout" if stopped.accident.timed_out else "error", detail)
