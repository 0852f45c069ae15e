"""Tries a problem's checks on the answers as they stand, in a session or in a live kernel."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from grader.details import Message
from grader.judge import carrying
from grader.judge.checks.base import Check, Finding, NotebookCode, Observed
from grader.judge.history import CellHistory
from grader.judge.plain import Evaluator
from grader.judge.problem import blame, folder_label
from grader.judge.suite import Findings, Suite
from grader.judge.suite import Subject as Subject
from grader.limits import Limits
from grader.runtime.session.process import MachineFault
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Listed, ListNames
from grader.runtime.wire.peer import JudgePeer
from grader.values.arrays import tidy

Found = TypeVar("Found")


def try_answers(
    suite: Suite, checks: Sequence[Check], subject: Subject, history: CellHistory
) -> Findings:
    found: Findings = {}
    answers = list(dict.fromkeys(name for check in checks for name in check.answers))
    timed_out: list[Check] = []
    with subject.isolated(answers, suite.seed):
        values = carrying.values_needed_later(
            suite, subject, history
        )  # Before a check changes one.
        for check in checks:
            # A check that can no longer earn its points is not worth a second wait.
            if hung := next((other for other in timed_out if other.forfeits(check)), None):
                found[check.name] = found[hung.name]
                continue
            found[check.name] = _try(check, suite, subject, history, suite.assess)
            if found[check.name].status == "timeout":
                timed_out.append(check)
        retry = partial(_try, suite=suite, subject=subject, history=history, assess=_assess_anew)
        found |= carrying.carry_forward(suite, found, subject, history, retry)
    carrying.record(suite, found, values, history)
    return found


def step(subject: Subject, use: Callable[[JudgePeer], Found], limits: Limits) -> Found:
    """Uses the answers under one clock, with a peer that no earlier check has set up."""

    def afresh(peer: JudgePeer) -> Found:
        # Lists of numbers arrive as arrays, and formulas with no symbols as numbers.
        peer.reset()
        peer.evaluate, peer.tidy = Evaluator(), tidy
        return use(peer)

    return subject.step(afresh, limits)


def _assess_anew(check: Check, observed: Observed) -> Finding:
    """The suite remembers findings by the check's name, which a carried check shares."""
    return check.assess(observed)


def _try(
    check: Check,
    suite: Suite,
    subject: Subject,
    history: CellHistory,
    assess: Callable[[Check, Observed], Finding],
) -> Finding:
    try:
        if absent := [name for name in check.answers if name not in history.defined_in]:
            return _missing(absent[0], suite, subject, history)
        observed = check.read_code(NotebookCode(history.sources, history.defined_in))
        finding = assess(check, observed or step(subject, check.observe, suite.limits))
        if finding.status == "unanswered":
            if not check.answers:
                return Finding.saying("unanswered", "This has no answer yet.")
            return _missing(check.answers[0], suite, subject, history)
    except Stopped as stopped:
        accident = stopped.accident
        if accident.cause == "killed":
            history.killed_checks.add(check.answers)
        who = f"`{check.answers[0]}`" if check.answers else "Your code"
        what = Message(f"{who} {accident.explanation}.")
        details = what, *check.working_on(stopped.progress)
        return Finding("timeout" if accident.timed_out else "error", details)
    except MachineFault:
        raise
    except Exception as error:
        return Finding("error", fault=str(blame(error, suite.label or folder_label(suite.id))))
    if finding.status == "failed":
        with contextlib.suppress(Stopped):
            more = step(subject, lambda peer: check.illustrate(peer, finding), suite.limits)
            return replace(finding, details=(*finding.details, *more))
    return finding


def _missing(name: str, suite: Suite, subject: Subject, history: CellHistory) -> Finding:
    names = set(subject.step(_notebook_names, suite.limits))
    others = names - history.defined_in.keys() - suite.kinds.keys()
    return history.missing(name, suite.kinds[name], sorted(others))


def _notebook_names(peer: JudgePeer) -> list[str]:
    reply = peer.ask(ListNames())
    return reply.names if isinstance(reply, Listed) else []
