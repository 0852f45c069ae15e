"""The reference and right answers pass, and the stub and wrong answers fail, on many draws."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.courses.protocol import Finding
from grader.feedback.model import Reader, problem_feedback
from grader.feedback.text import problem_text
from grader.judge.building import SuiteBuilder
from grader.judge.history import CellHistory
from grader.judge.problem import BrokenProblem
from grader.judge.score import score
from grader.judge.suite import Findings, Mistake, Suite, hints_of

HEADROOM = 4  # The reference may use this fraction of the time limit, as 1 / HEADROOM.


def full_marks(suite: Suite, found: Findings) -> bool:
    """Apart from what only the instructor can mark."""
    return all(
        found[check.name].status == ("needs-review" if check.undecidable else "passed")
        for check in suite.checks
    )


def right_answers_pass(builder: SuiteBuilder, suites: Sequence[Suite]) -> Iterator[Finding]:
    # With another seed for chance, a solution that draws its own random numbers shows itself.
    suites = [replace(suite, seed=suite.seed + 1) for suite in suites]
    for name in ["solution.py", *builder.problem.answer_files("right")]:
        try:
            found, history = builder.attempt(name, suites)
        except BrokenProblem as error:
            yield Finding(str(error), blocks_release=name == "solution.py")
            continue
        failures = [(k, f) for k, f in zip(suites, found, strict=True) if not full_marks(k, f)]
        if failures:
            fix = "Fix the answer, or loosen the check that refuses it."
            if name == "solution.py" or len(failures) < len(suites):
                fix = "If chance decides, pass `rng` in, or test a property with more room."
            where = _where(builder, len(failures), len(suites))
            yield Finding(
                f"{builder.problem.label(name)} should pass, but fails{where}. {fix}\n"
                + _shown(*failures[0], history),
                blocks_release=name == "solution.py",
            )
        if name == "solution.py" and history.peak_cpu > builder.limits.cpu_seconds / HEADROOM:
            yield Finding(
                f"{builder.problem.label(name)} takes {history.peak_cpu:.1f} s of its "
                f"{builder.limits.cpu_seconds:g} s, so a slower right answer would be stopped. Use "
                'fewer or smaller cases, or raise `limits={"cpu_seconds": ...}` in checks.py.'
            )


def stub_fails(builder: SuiteBuilder, suite: Suite) -> Iterator[str]:
    (found,), history = builder.attempt("stub.py", [suite])
    result = score(suite, found, history)
    # A check with no answers goes to the marker whatever was written.
    waits = any(found[c.name].status == "needs-review" for c in suite.checks if c.answers)
    if result.score or waits:
        yield (
            f"{builder.problem.label('stub.py')} earns points as it stands. Leave each answer as "
            "`...` or `raise NotImplementedError`."
        )


def wrong_answers_fail(builder: SuiteBuilder, suites: Sequence[Suite]) -> Iterator[str]:
    problem = builder.problem
    attempts: dict[str, list[Findings]] = {}
    for name in problem.answer_files("wrong"):
        try:
            attempts[name], _ = builder.attempt(name, suites)
        except BrokenProblem as error:
            yield str(error)
    for name, found in list(attempts.items()):
        yield from {f.fault for findings in found for f in findings.values() if f.fault}
        if passes := sum(map(full_marks, suites, found)):
            del attempts[name]
            yield (
                f"{problem.label(name)} should fail, but gets full marks"
                f"{_where(builder, passes, len(suites))}. Add cases that expose its mistake, "
                "or move it to right/."
            )
    complaints: dict[str, str] = {}
    for index, suite in enumerate(suites):
        known = {
            n: Mistake.of(problem.hint(n), suite.checks, f[index], 1) for n, f in attempts.items()
        }
        hinted = replace(suite, mistakes=list(known.values()).copy)
        for name, found in attempts.items():
            if hints_of(hinted.mistakes_in(found[index])) != (known[name].hint,):
                twins = [n for n, other in known.items() if n != name and other.fits(found[index])]
                complaints.setdefault(
                    name, _hint_fix(twins) + _where(builder, len(suites), len(suites))
                )
    yield from (
        f"{problem.label(n)} does not get its own hint: {why}." for n, why in complaints.items()
    )


def _hint_fix(twins: list[str]) -> str:
    if twins:
        return f"it behaves like {twins[0]}. Add cases that tell them apart, or keep one of them"
    return "it hangs, crashes or leaves the answer blank. Make it return its wrong value"


def _where(builder: SuiteBuilder, some: int, every: int) -> str:
    draws = f" on {some} of {every} seeds" if some < every else ""
    return draws + (f" in variant {builder.variant!r}" if builder.problem.draw_variant else "")


def _shown(suite: Suite, found: Findings, history: CellHistory) -> str:
    result = score(suite, found, history)
    return (
        result.fault
        or problem_text(problem_feedback(suite.id, result, Reader.STAFF)).partition("\n")[2]
    )
