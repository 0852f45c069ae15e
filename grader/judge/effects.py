"""Compares what an answer printed, wrote and drew with what the solution did."""

import difflib
import math
import re
from typing import NamedTuple

from grader.details import Detail, Line, Message, TextDiff
from grader.judge.checks.base import SolutionFails
from grader.judge.plain import unpacked
from grader.runtime.wire.messages import MAX_PRINTED, Capture, Effects
from grader.values import behaviour
from grader.values.compare import Tolerance, differences
from grader.values.describe import contrast
from grader.values.parts import unfit
from grader.values.tolerance import folded

_CONTEXT_LINES = 2
_SHOWN_LINES = 12
_SHOWN_CHARACTERS = 200
_IMAGES = (".png", ".jpg", ".jpeg", ".pdf", ".svg")
_NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)")
_UNROUNDED = re.compile(r"-?\d+\.\d{11,}(?:e[-+]?\d+)?")


class Fault(NamedTuple):
    """One way in which an answer did not do what the solution did."""

    details: tuple[Detail, ...]
    mark: bytes  # Equal for answers that go wrong alike.
    is_unread: bool = False  # As in a `Difference`.


def first_fault(
    returned: Effects, expected: Effects, compared: Capture, tolerance: Tolerance
) -> Fault | None:
    if compared.printed and (
        fault := printing_fault(returned.printed, expected.printed, tolerance)
    ):
        return fault
    for name, content in expected.files.items() if compared.files else ():
        if name not in returned.files:
            return Fault((Message(f"It did not write the file `{name}`."),), name.encode())
        theirs, ours = (each.decode(errors="replace") for each in (returned.files[name], content))
        is_text = not name.endswith(_IMAGES)  # A saved figure is compared as a figure.
        if is_text and (fault := _text_fault(f"The file {name}", theirs, ours, tolerance)):
            return fault
    return (
        _figure_fault(returned.figures, expected.figures, tolerance) if compared.figures else None
    )


def as_compared(done: Effects, compared: Capture) -> Effects:
    return Effects(
        printed=done.printed if compared.printed else "",
        files=done.files if compared.files else {},
        figures=done.figures if compared.figures else None,
    )


def rules(subject: str, compared: Capture) -> list[str]:
    stated = {
        f"What {subject} prints is checked, apart from spaces that end a line.": compared.printed,
        f"The files that {subject} writes are checked.": compared.files,
        f"What {subject} draws is checked: its data, labels and scales.": compared.figures,
    }
    return [sentence for sentence, applies in stated.items() if applies]


def require_comparable(expected: Effects, compared: Capture) -> None:
    """Raises SolutionFails for what the solution did that a check would only seem to compare."""
    if compared.printed and len(expected.printed) >= MAX_PRINTED:
        raise SolutionFails(f"it prints more than {MAX_PRINTED} characters, which is the limit")
    for name, content in expected.files.items() if compared.files else ():
        is_figure = name.endswith(_IMAGES) and expected.figures and compared.figures
        if not is_figure and (b"\0" in content or name.endswith(_IMAGES)):
            raise SolutionFails(f"it writes {name}, which is not text: read it back in a snippet")
    if compared.figures and expected.figures and (why := unfit(unpacked(expected.figures))):
        raise SolutionFails(f"its figure cannot be compared: {why}")


def printing_fault(returned: str, expected: str, tolerance: Tolerance) -> Fault | None:
    fault = _text_fault("What it printed", returned, expected, tolerance)
    if fault and not returned.strip():
        return Fault((Message("It printed nothing."), *fault.details), fault.mark)
    return fault


def compared_lines(text: str, tolerance: Tolerance) -> list[str]:
    """Space at the end of a line or of the text never counts, nor does how NumPy shows a number."""
    lines = _NUMPY_SCALAR.sub(r"\1", text).rstrip().splitlines()
    lines = [_UNROUNDED.sub(_rounded, line.rstrip()) for line in lines]
    return list(map(folded, lines)) if tolerance.text == "forgiving" else lines


def _rounded(number: re.Match[str]) -> str:
    """The last digits of a float that is printed in full depend on the order of the arithmetic."""
    value = float(number[0])
    return repr(float(f"{value:.10g}")) if math.isfinite(value) else number[0]


def _text_fault(subject: str, returned: str, expected: str, tolerance: Tolerance) -> Fault | None:
    theirs, ours = compared_lines(returned, tolerance), compared_lines(expected, tolerance)
    if theirs == ours:
        return None
    first = next((i for i, (a, b) in enumerate(zip(theirs, ours, strict=False)) if a != b), None)
    start = max(0, (min(len(theirs), len(ours)) if first is None else first) - _CONTEXT_LINES)
    # Only the part that is shown is matched, since matching takes quadratic time.
    window = slice(start, start + 4 * _SHOWN_LINES)
    shown_theirs, shown_ours = (text.rstrip().splitlines()[window] for text in (returned, expected))
    lines = []
    matcher = difflib.SequenceMatcher(None, theirs[window], ours[window], autojunk=False)
    for step, their_start, their_end, our_start, our_end in matcher.get_opcodes():
        found_in = "both" if step == "equal" else "returned"
        lines += [(found_in, text) for text in shown_theirs[their_start:their_end]]
        if step != "equal":
            lines += [("expected", text) for text in shown_ours[our_start:our_end]]
    shown = tuple(Line(side, text[:_SHOWN_CHARACTERS]) for side, text in _balanced(lines))  # type: ignore[arg-type]
    return Fault((TextDiff(subject, shown),), "\n".join(theirs).encode())


def _balanced(lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The first few lines of each side, so that a long wrong text leaves room for the right one."""
    counts = dict.fromkeys(("both", "returned", "expected"), 0)
    kept = []
    for side, text in lines:
        counts[side] += 1
        if counts[side] <= _SHOWN_LINES // 2:
            kept.append((side, text))
        elif side == "both":
            break
    return kept


def _figure_fault(
    returned: bytes | None, expected: bytes | None, tolerance: Tolerance
) -> Fault | None:
    if returned == expected or expected is None:
        return None
    if returned is None:
        return Fault((Message("It drew no figure."),), b"no figure")
    theirs, ours = unpacked(returned), unpacked(expected)
    if found := next(differences(theirs, ours, tolerance), None):
        details = tuple(contrast(theirs, ours, found, "drew"))
        return Fault(details, behaviour.of_difference(found), found.is_unread)
    return None
