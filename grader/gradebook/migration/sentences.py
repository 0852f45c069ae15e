"""Turns the sentences that format 1 stored into notes, with the audience that each had."""

import re
from collections.abc import Callable

from grader.notes import Note, format1, grades, intake, nbgrader, notebook

_FOR_THE_STUDENT = re.compile(r"cells? \d|`\w+` was taken|\d+ attempts|late by \d|the course's ")
# A flag that can come up again becomes its own kind, so that it stays dismissed when it does.
_FLAGS: dict[str, Callable[..., Note]] = {
    r"no answers": grades.no_answers,
    r"not on the roster": intake.not_on_roster,
    r"late by the LMS, .*": grades.late_with_no_time,
    r"late by (\d+) days?": lambda days: grades.late(int(days), 0.0),
    r"late by (\d+) days?: (\d+)% off": lambda days, off: grades.late(int(days), int(off) / 100),
    r"late by nbgrader's rule: ([\d.]+) off": lambda points: nbgrader.late(float(points)),
    r"handed in other work on (\w+) too; .*": intake.other_work_on_lms,
    r"(\d+) attempts: the (first|last)( one with answers)? is graded": (
        lambda count, rule, skipped: intake.several_attempts(int(count), rule, bool(skipped))
    ),
    r"(.+) has changed since it was marked by hand; .*": grades.changed_since_marked,
    r"(.+) no longer has the check (.+), so its mark .*": grades.marked_check_gone,
    r"(.+) is now worth less than its mark by hand, .*": grades.mark_above_maximum,
    r"(.+) is marked differently in formgrader\. .*": nbgrader.marked_differently,
    r"wrong variant: its numbers were drawn for ['\"](.*)['\"], and .*": notebook.wrong_variant,
    r"the course's (.+) replaced the student's": notebook.file_replaced,
    r"cell (\d+) held an answer as text, .*": lambda cell: notebook.text_run_as_code(int(cell)),
    r"cells (\d+) to (\d+) were one cell split up, .*": (
        lambda first, last: notebook.cells_joined(int(first), int(last))
    ),
}


def flag(sentence: str) -> Note:
    for pattern, make in _FLAGS.items():
        if match := re.fullmatch(pattern, sentence):
            return make(*match.groups())
    if _FOR_THE_STUDENT.match(sentence):
        return format1.student_flag(sentence)
    return format1.staff_flag(sentence)


def error(sentence: str, filename: str) -> Note:
    """A student was told the reason only if it began with the name of their file."""
    if sentence.startswith("a fault of the grader"):
        return format1.grader_fault(sentence)
    if filename and sentence.startswith(f"{filename} "):
        return format1.unreadable_file(sentence)
    return format1.unusable_submission(sentence)
