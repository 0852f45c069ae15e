"""Carries an error forward, so that one mistake costs once.

A check that fails below a wrong earlier answer gets a second try, in one of two ways.

- The solution is run again on the student's own earlier answers, and is then what is expected.
- The student's function is tried again with the solution's helper in place of their wrong one.

Either way the solution stays in its own process. A function is only ever called through the judge.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from grader.judge.checks.base import Check, Finding, SolutionFails
from grader.judge.history import CellHistory, Judged
from grader.judge.plain import packed, unpacked
from grader.judge.problem import BrokenProblem, EarlierAnswer
from grader.judge.suite import Findings, Subject, Suite
from grader.limits import Limits
from grader.notebook.source import names_in, parse_cell
from grader.notes.checks import carried_from_nothing
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Bind
from grader.runtime.wire.peer import JudgePeer
from grader.values import behaviour, parts

_REMEMBERED = 8


def values_needed_later(suite: Suite, subject: Subject, history: CellHistory) -> dict[str, bytes]:
    """The answers that later problems need, read now since those problems may change them."""
    values = {}
    for name, kind in suite.kinds.items() if suite.solution else ():
        if (suite.id, name) in history.needed and kind != "function" and name in history.defined_in:
            with suppress(Stopped):
                if value := subject.step(partial(_read, name), suite.limits):
                    values[name] = _as_number(value, suite) if kind == "number" else value
    return values


def record(
    suite: Suite, found: Findings, values: Mapping[str, bytes], history: CellHistory
) -> None:
    failed = [c for c in suite.checks if c.name in found and found[c.name].has_failed]
    for name in suite.kinds:
        is_wrong = any(name in check.answers for check in failed)
        history.judged[suite.id, name] = Judged(is_wrong, values.get(name))


def carry_forward(
    suite: Suite,
    found: Findings,
    subject: Subject,
    history: CellHistory,
    retry: Callable[[Check], Finding],
) -> Findings:
    """New findings for the checks that failed only because of an earlier answer."""
    earlier = {each: history.judged[each] for each in suite.needs if each in history.judged}
    if not earlier:
        return {}
    failed = [
        check
        for check in suite.checks
        if check.name in found
        and found[check.name].has_failed
        and not found[check.name].fault
        and check.can_carry
        and history.defined_in.keys() >= set(check.answers)
    ]
    if not failed:
        return {}
    if suite.solution is None:
        return _left_to_grading(failed, found, earlier)
    carrier = _Carrier(suite, subject, history, earlier, retry)
    carried: Findings = {}
    for way in (carrier.with_right_helpers, carrier.on_own_answers):
        # A solution that cannot run on the student's answers has nothing to say about them.
        with suppress(BrokenProblem):
            carried.update(way([check for check in failed if check.name not in carried]))
    return carried


def _left_to_grading(
    failed: Sequence[Check], found: Findings, earlier: Mapping[EarlierAnswer, Judged]
) -> Findings:
    """A self-check has no solution to run, so it cannot tell."""
    wrong = _listed([name for (_, name), judged in earlier.items() if judged.is_wrong])
    text = (
        f"Not checked here: this builds on {wrong}, which is not right yet. Mend that first. "
        "For your grade, a right method on your own earlier answer still earns its points."
    )
    return {check.name: Finding.saying("needs-review", text) for check in failed if wrong}


class _Carrier:
    def __init__(
        self,
        suite: Suite,
        subject: Subject,
        history: CellHistory,
        earlier: Mapping[EarlierAnswer, Judged],
        retry: Callable[[Check], Finding],
    ) -> None:
        assert suite.solution is not None
        self._suite, self._solution = suite, suite.solution
        self._subject, self._history, self._retry = subject, history, retry
        self._values = {
            each: judged.value
            for each, judged in earlier.items()
            if judged.value and not parts.unfit(unpacked(judged.value))
        }
        self._wrong = [each for each, judged in earlier.items() if judged.is_wrong]
        self._helpers = [each for each in self._wrong if each not in self._values]

    def with_right_helpers(self, checks: Sequence[Check]) -> Iterator[tuple[str, Finding]]:
        kinds = self._suite.kinds
        checks = [c for c in checks if any(kinds[name] == "function" for name in c.answers)]
        names = [name for _, name in self._helpers if name not in kinds]
        if not checks or not names:
            return
        with self._solution.running_on(self._values, {}) as solution:
            helpers = {name: _caller(solution.session, name, self._suite.limits) for name in names}
            for check in checks:
                with suppress(SolutionFails, Stopped):
                    expecting = solution.carried(check) if self._values else check
                    with self._bound(helpers):
                        if self._retry(expecting).status == "passed":
                            yield check.name, self._earned()

    def on_own_answers(self, checks: Sequence[Check]) -> Iterator[tuple[str, Finding]]:
        limits, defined = self._suite.limits, self._history.defined_in
        helpers = {
            e: _caller(self._subject, e[1], limits) for e in self._helpers if e[1] in defined
        }
        if not checks or not (self._values or helpers):
            return
        for check, expecting in self._carried(checks, helpers):
            if self._retry(expecting).status == "passed":
                yield from self._unless_trivial(check, expecting)

    def _carried(
        self, checks: Sequence[Check], helpers: Mapping[EarlierAnswer, Any]
    ) -> list[tuple[Check, Check]]:
        """Each check, beside what it becomes on these answers, where that is something else.

        Students with the right earlier values, or the same wrong ones, share one run.
        """
        digest = behaviour.digest(repr(e).encode() + value for e, value in self._values.items())
        remembered = self._suite.carried
        known = {} if helpers else remembered.pop(digest, {})
        if not helpers:
            remembered[digest] = known
            if len(remembered) > _REMEMBERED:
                del remembered[next(iter(remembered))]
        if new := [check for check in checks if check.name not in known]:
            with self._solution.running_on(self._values, helpers) as solution:
                for check in new:
                    with suppress(SolutionFails, Stopped):
                        expecting = solution.carried(check)
                        known[check.name] = None if expecting == check else expecting
        return [(check, other) for check in checks if (other := known.get(check.name))]

    def _unless_trivial(self, check: Check, carried: Check) -> Iterator[tuple[str, Finding]]:
        """From an earlier 0 or an empty table, nearly any method gives the same result."""
        if not _are_trivial(carried.expected_values()) or _are_trivial(check.expected_values()):
            yield check.name, self._earned()
            return
        tree = parse_cell(self._history.code_of(check.answers))
        if tree and names_in(tree).used & {name for _, name in self._suite.needs}:
            text = (
                f"This follows from your own {self._names()}, from which a wrong method would give "
                "the same result. The instructor will look at it."
            )
            yield (
                check.name,
                Finding.saying("needs-review", text, held=carried_from_nothing(self._names())),
            )

    def _earned(self) -> Finding:
        text = f"This is right, given your own {self._names()}, so it earns its points."
        return Finding.saying(
            "passed", f"{text} The earlier error is carried forward.", behaviour="passed"
        )

    def _names(self) -> str:
        return _listed([name for _, name in self._wrong or self._values])

    @contextmanager
    def _bound(self, helpers: dict[str, Any]) -> Iterator[None]:
        def bind(offered: dict[str, Any], peer: JudgePeer) -> None:
            peer.offered = offered
            peer.ask(Bind(dict.fromkeys(offered, b"")))

        self._subject.step(partial(bind, helpers), self._suite.limits)
        try:
            yield
        finally:
            self._subject.step(partial(bind, {}), self._suite.limits)


def _read(name: str, peer: JudgePeer) -> bytes | None:
    (result,) = peer.operate_each(name, "read", [peer.pack([None])])
    return result if isinstance(result, bytes) else None


def _as_number(value: bytes, suite: Suite) -> bytes:
    """A number may have been typed as text."""
    text = unpacked(value)
    return packed(suite.checks[0].read_text(text, "number")) if isinstance(text, str) else value


def _caller(subject: Subject, name: str, limits: Limits) -> Callable[..., Any]:
    """A function that calls the answer of that name in another process."""

    def call(*arguments: object, **keywords: object) -> Any:
        def use(peer: JudgePeer) -> Any:
            peer.reset()
            return peer.operate(name, "call", arguments, keywords)

        try:
            return subject.step(use, limits)
        except Stopped as stopped:
            raise RuntimeError(f"`{name}` {stopped.accident.summary}") from None

    return call


def _are_trivial(values: Sequence[bytes]) -> bool:
    """Whether they hold nothing but zeros, NaNs, infinities, and empty things."""
    for _, entry, part in (step for value in values for step in parts.walk(unpacked(value))):
        if (numbers := entry.numbers(part)) is not None:
            if (np.isfinite(numbers.array) & (numbers.array != 0)).any():
                return False
        elif isinstance(part, str) and part:
            return False
    return bool(values)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in dict.fromkeys(names))
