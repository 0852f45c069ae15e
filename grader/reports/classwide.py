"""How a class did: its scores, each problem's difficulty, and the mistakes that it made."""

import shlex
import statistics
from collections import Counter
from dataclasses import dataclass, field

from markupsafe import Markup

from grader.feedback.model import STATUS_WORDS
from grader.gradebook.grades import Grades, ProblemGrade
from grader.reports.pages import fragment
from grader.results import CheckResult, Part, Status

_BINS = 10
_GROUP_ID = 8  # Characters of a behaviour's digest.


@dataclass
class Group:
    """Students whose wrong answers behave alike, and whom no hint reaches."""

    id: str
    check: CheckResult  # As it went for the student with the shortest code.
    code: str
    students: list[str] = field(default_factory=list)


@dataclass
class ProblemReport:
    part: Part
    scores: list[float] = field(default_factory=list)
    statuses: Counter[Status] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)  # By hint.
    ungrouped: int = 0  # Wrong with no hint and no behaviour, such as a syntax error.
    _groups: dict[str, Group] = field(default_factory=dict)

    @property
    def share(self) -> float | None:
        """The share of its points that the class earned."""
        most = self.part.max_score
        return statistics.fmean(self.scores) / most if self.scores and most else None

    @property
    def groups(self) -> list[Group]:
        """The largest first."""
        return sorted(self._groups.values(), key=lambda group: (-len(group.students), group.id))

    def add(self, student: str, graded: ProblemGrade) -> None:
        if graded.score is None:
            return
        self.scores.append(graded.score)
        self.statuses[graded.status] += 1
        if (result := graded.result) is None or graded.status == "passed":
            return
        self.mistakes.update(result.hints)
        unnamed = {check.unnamed[:_GROUP_ID]: check for check in result.checks if check.unnamed}
        for id_, check in unnamed.items():
            group = self._groups.setdefault(id_, Group(id_, check, result.code))
            group.students.append(student)
            if len(result.code) < len(group.code):
                group.check, group.code = check, result.code
        if not unnamed and not result.hints:
            statuses = {check.status for check in result.checks}
            if statuses & {"failed", "error", "timeout"}:
                self.ungrouped += 1


@dataclass(frozen=True)
class ClassReport:
    assignment: str
    title: str
    max_score: float
    scores: list[float]
    unscored: dict[str, str]  # The reason, by student.
    absent: list[str]
    to_review: int
    problems: dict[str, ProblemReport]

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the points. Full marks count in the last."""
        tenths = (int(_BINS * score / (self.max_score or 1) + 1e-9) for score in self.scores)
        counts = Counter(min(max(tenth, 0), _BINS - 1) for tenth in tenths)
        return [counts[tenth] for tenth in range(_BINS)]


def class_report(grades: Grades) -> ClassReport:
    problems = {part.id: ProblemReport(part) for part in grades.parts}
    scores, unscored, absent, to_review = [], {}, [], 0
    for grade in grades:
        if grade.score is not None:
            scores.append(grade.score)
        elif grade.submission:
            unscored[grade.student] = str(grade.error or "")
        else:
            absent.append(grade.name or grade.student)
        if grade.to_review:
            to_review += 1
        for id_, graded in grade.problems.items():
            problems[id_].add(grade.student, graded)
    return ClassReport(
        assignment=grades.assignment,
        title=grades.title,
        max_score=grades.max_score,
        scores=scores,
        unscored=unscored,
        absent=absent,
        to_review=to_review,
        problems=problems,
    )


def class_fragment(report: ClassReport, *, adoptable: bool = True) -> Markup:
    """For the instructor alone. An nbgrader course has no `wrong/`, so it is not `adoptable`."""

    def command(problem: str, group: Group) -> str:
        words = ["grader", "adopt", report.assignment, problem, group.id]
        return f'{shlex.join(words)} --hint "..."' if adoptable else ""

    return fragment(
        "class.html",
        report=report,
        mean=statistics.fmean(report.scores) if report.scores else None,
        median=statistics.median(report.scores) if report.scores else None,
        statuses=list(STATUS_WORDS),
        command=command,
    )
