"""Pairs of students with alike code, side by side. For the instructor alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.gradebook.grades import Grade, Grades
from grader.lms.people import Person
from grader.reports.pages import fragment
from grader.reports.similarity import Pair, similar_pairs

_MOST_SHOWN = 100  # With their code. The rest are only listed.


@dataclass(frozen=True)
class SimilarityReport:
    title: str
    problems: Mapping[str, str]  # Titles, by ID.
    people: Mapping[str, Person]
    code: Mapping[str, Mapping[str, str]]  # By student and problem.
    pairs: Sequence[Pair]


def similarity_report(grades: Grades, boilerplate: Iterable[str]) -> SimilarityReport:
    people, code = {}, {}
    for grade in grades.per_submission():  # A group's members are not alike to each other.
        if answers := _answers(grade):
            people[grade.student] = Person(grade.student, grade.name)
            code[grade.student] = answers
    titles = {part.id: part.title for part in grades.parts}
    return SimilarityReport(grades.title, titles, people, code, similar_pairs(code, boilerplate))


def _answers(grade: Grade) -> dict[str, str]:
    """A cell that answers several problems counts once, for the first."""
    first: dict[str, str] = {}
    for id_, each in grade.problems.items():
        if each.result and each.result.code:
            first.setdefault(each.result.code, id_)
    return {id_: code for code, id_ in first.items()}


def similarity_fragment(report: SimilarityReport) -> Markup:
    def lines(student: str, problem: str, shared: Sequence[int]) -> Iterator[tuple[str, bool]]:
        marked = set(shared)
        for number, line in enumerate(report.code[student][problem].rstrip().split("\n"), 1):
            yield line, number in marked

    return fragment("similarity.html", report=report, lines=lines, most_shown=_MOST_SHOWN)
