"""What one reader may see of a result. Every view shows this, and decides nothing itself."""

import enum
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from grader.details import Detail, Error, Message, Picture
from grader.notes import Note
from grader.results import CheckResult, ProblemResult, Status

STATUS_WORDS: dict[Status, str] = {
    "passed": "Right",
    "partial": "Partly right",
    "failed": "Not right",
    "error": "Error",
    "timeout": "Out of time",
    "needs-review": "To be marked",
    "unanswered": "No answer",
}
_APOLOGY = "The grader could not judge this problem. The fault is not yours."
_HELD = "Your instructor will look at this problem before its score is final."


class Reader(enum.Enum):
    # Others can still hand in, so whatever could give a graded case away is left out.
    STUDENT_BEFORE_DEADLINE = enum.auto()
    # After the deadline. A fault is still left out, as it can quote a solution.
    STUDENT = enum.auto()
    PRACTICE = enum.auto()  # The same, of the practice cases, which are no secret at any time.
    # In the student's own notebook, which holds no solution for a fault to quote.
    SELF_CHECK = enum.auto()
    STAFF = enum.auto()

    def may_read(self, note: Note) -> bool:
        return self is Reader.STAFF or note.audience == "student"


class HandMark(Protocol):
    @property
    def score(self) -> float | None: ...

    @property
    def comment(self) -> str: ...


class CheckFeedback(Struct, frozen=True):
    status: Status
    headline: str  # What stands between backticks is code.
    details: tuple[Detail, ...]
    written: str  # Markdown, as is the comment.
    comment: str
    hand_score: tuple[float, float] | None  # The points that a marker gave, and the most.


class ProblemFeedback(Struct, frozen=True):
    id: str
    title: str
    status: Status
    outcome: str  # The status in words.
    score: float | None
    max_score: float
    undecided_points: float  # Of the checks that are still to be judged or marked.
    notices: tuple[str, ...]  # About the problem as a whole, such as why it is held.
    checks: tuple[CheckFeedback, ...]
    hints: tuple[str, ...]
    comment: str
    by_hand: bool  # Whether a marker's score replaces the whole problem's.
    code: str
    weight: float = 1
    prompt: str = ""

    @property
    def is_right_so_far(self) -> bool:
        """Whether nothing has failed, though some checks may be undecided."""
        statuses = {self.status, *(check.status for check in self.checks)}
        return statuses <= {"passed", "needs-review"}

    @property
    def details(self) -> list[Detail]:
        """Those of all the checks, with what several of them say alike given once."""
        distinct = dict.fromkeys(check.details for check in self.checks)
        return [detail for details in distinct for detail in details]


def problem_feedback(
    problem_id: str,
    result: ProblemResult,
    reader: Reader,
    *,
    marks: Mapping[str, HandMark] | None = None,
    whole: HandMark | None = None,
) -> ProblemFeedback:
    """`marks` are those given by hand to checks, by name, and `whole` that given to the problem."""
    marks = marks or {}
    by_hand = whole is not None and whole.score is not None
    is_held = result.held is not None and result.status == "needs-review"
    checks, undecided_points = [], 0.0
    for check in () if result.fault else result.checks:
        mark = marks.get(check.name)
        status = check.status
        if mark and mark.score is not None:
            status = status_of_score(mark.score, check.max_score)
        elif status == "needs-review" and whole and whole.score is not None:
            status = status_of_score(whole.score, result.max_score)
        if status == "needs-review":
            undecided_points += check.max_score
        if status != "unanswered" or check.details or mark:  # Else another check says so.
            checks.append(_check_feedback(check, status, mark, reader))
    return ProblemFeedback(
        id=problem_id,
        title=result.title,
        status=result.status,
        outcome=_outcome(result, is_held, reader),
        score=result.score,
        max_score=result.max_score,
        undecided_points=undecided_points,
        notices=tuple(_notices(result, is_held, by_hand, reader)),
        checks=tuple(dict.fromkeys(checks)),
        hints=result.hints,
        comment=whole.comment if whole else "",
        by_hand=by_hand,
        code=result.code,
    )


def _readable_details(details: Iterable[Detail], reader: Reader) -> tuple[Detail, ...]:
    if reader is not Reader.STUDENT_BEFORE_DEADLINE:
        return tuple(details)
    return tuple(
        replace(each, message="") if isinstance(each, Error) and not each.public_message else each
        for each in details
        if not each.secret
    )


def readable_notes(notes: Iterable[Note], reader: Reader) -> list[str]:
    """Each as a full sentence."""
    return [full_sentence(note) for note in notes if reader.may_read(note)]


def why_no_score(error: Note, reader: Reader) -> str:
    if reader.may_read(error):
        return full_sentence(error)
    return "Your work could not be graded. Your instructor has the reason."


def full_sentence(note: Note) -> str:
    """A note is worded to follow a student's id. It may start with a file's name, which stays."""
    text = str(note).rstrip(".")
    first_word = text.partition(" ")[0]
    if first_word.isalpha():
        text = text[0].upper() + text[1:]
    return text if text.endswith(("?", "!")) else f"{text}."


def status_of_score(score: float, max_score: float) -> Status:
    if score >= max_score - 1e-9:
        return "passed"
    return "partial" if score else "failed"


def _outcome(result: ProblemResult, is_held: bool, reader: Reader) -> str:
    if is_held:
        return "Held" if reader is Reader.STAFF else "To be looked at"
    if result.status == "needs-review" and reader in (Reader.PRACTICE, Reader.SELF_CHECK):
        is_undecided = all(check.status == "needs-review" for check in result.checks)
        return "Not checked here" if is_undecided else "Partly checked"
    return STATUS_WORDS[result.status]


def _notices(result: ProblemResult, is_held: bool, by_hand: bool, reader: Reader) -> Iterator[str]:
    if result.fault and not by_hand and reader is not Reader.STAFF:
        yield _APOLOGY
    if result.fault and reader in (Reader.STAFF, Reader.SELF_CHECK):
        yield result.fault
    if is_held and result.held:
        if reader is Reader.STAFF:
            yield f"Held for review: {str(result.held).rstrip('.')}."
        else:
            yield " ".join([*readable_notes([result.held], reader), _HELD])
    yield from readable_notes(result.flags, reader)


def _check_feedback(
    check: CheckResult, status: Status, mark: HandMark | None, reader: Reader
) -> CheckFeedback:
    details = _readable_details(check.details, reader)
    if check.status == "needs-review" and status != "needs-review":
        # It has been marked, so the judge's word that it waits is out of date.
        details = tuple(each for each in details if not isinstance(each, Message))
    return CheckFeedback(
        status=status,
        headline=_headline(check, status, details),
        details=details,
        written=check.written,
        comment=mark.comment if mark else "",
        hand_score=(mark.score, check.max_score) if mark and mark.score is not None else None,
    )


def _headline(check: CheckResult, status: Status, details: tuple[Detail, ...]) -> str:
    """A check's description states what is right, so alone it is only for a check that passed."""
    messages = [each.text for each in details if isinstance(each, Message)]
    has_no_verdict = status in ("unanswered", "needs-review")
    if (has_no_verdict and messages) or any(check.about in text for text in messages):
        return ""  # The details say it all.
    is_for_marker = check.written or any(isinstance(each, Picture) for each in details)
    if status == "passed" or (is_for_marker and check.status == "needs-review"):
        return check.about
    if has_no_verdict:
        return f"Not checked: “{check.about}”"
    if status == "partial":
        return f"Partly met: “{check.about}”"
    return f"Failed: “{check.about}”"
