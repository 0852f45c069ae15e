"""The rules that a student's notebook states below a problem's prompt."""

import re
from collections.abc import Sequence

from grader.judge.checks.base import Check
from grader.judge.plain import unpacked
from grader.values import parts
from grader.values.compare import RTOL


def rules_of(checks: Sequence[Check], needs: Sequence[tuple[str, str]] = ()) -> list[str]:
    """Sentences in Markdown."""
    sentences = [rule for check in checks for rule in check.rules()]
    # The last case of a check is its largest, so it shows the most of the result's form.
    values = (unpacked(value) for check in checks for value in check.expected_values()[-1:])
    sentences += [rule for value in values for rule in parts.rules(value)]
    if needs:
        earlier = ", ".join(dict.fromkeys(f"`{name}`" for _, name in needs))
        sentences.append(f"This builds on your {earlier}: a mistake there does not cost you twice.")
    return list(dict.fromkeys([*sentences, *_tolerances(checks)]))


def _tolerances(checks: Sequence[Check]) -> list[str]:
    tightest: dict[str, tuple[float, float]] = {}
    for check in checks:
        if (stated := check.stated_tolerance()) and any(stated):
            answer = check.answers[0]
            tightest[answer] = min(stated, tightest.get(answer, stated))
    answers_with: dict[tuple[float, float], list[str]] = {}
    for answer, tolerance in tightest.items():
        if tolerance != (RTOL, 0):  # The notebook's opening states that one.
            answers_with.setdefault(tolerance, []).append(f"`{answer}`")
    clauses = [
        f"{_tolerance_text(*tolerance)} for {', '.join(answers)}"
        for tolerance, answers in answers_with.items()
    ]
    return [f"Tolerance: {'; '.join(clauses)}."] if clauses else []


def _tolerance_text(rtol: float, atol: float) -> str:
    sizes = [f"{size:g} {word}" for size, word in [(rtol, "relative"), (atol, "absolute")] if size]
    return re.sub(r"e-0(\d)", r"e-\1", " plus ".join(sizes))
