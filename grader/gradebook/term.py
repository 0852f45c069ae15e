"""The term: each student's scores across the assignments, and their total."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.errors import GraderError
from grader.gradebook.grades import Grades, Total
from grader.settings import TermRules


@dataclass(frozen=True)
class TermGrade:
    student: str
    name: str
    totals: Mapping[str, Total]  # By assignment, for the work that was handed in.
    dropped: list[str]
    # Missing work counts as 0. Work with no score is not a 0, so there is then no total.
    score: float | None
    max_score: float

    @property
    def percent(self) -> float | None:
        if self.score is None or not self.max_score:
            return None
        return round(100 * self.score / self.max_score, 2)

    @property
    def unscored(self) -> list[str]:
        return [name for name, total in self.totals.items() if total.score is None]

    @property
    def waiting(self) -> list[str]:
        return [name for name, total in self.totals.items() if total.to_review]


@dataclass(frozen=True)
class Term:
    assignments: Sequence[Grades]
    rules: TermRules

    def everybody(self) -> list[TermGrade]:
        """Work that is linked to nobody on the roster has a row of its own."""
        found: dict[tuple[str, str], dict[str, Total]] = {}
        for grades in self.assignments:
            for total in grades.totals():
                # Moodle numbers students afresh for each assignment, so the name must agree too.
                who = (total.person.id, total.person.name) if total.person else None
                totals = found.setdefault(who or (total.student, total.name), {})
                if total.handed_in:
                    totals[grades.assignment] = total
        return [self.grade(*who, totals) for who, totals in sorted(found.items())]

    def grade(self, student: str, name: str, totals: Mapping[str, Total]) -> TermGrade:
        earned, most = {}, {}
        for grades in self.assignments:
            weight = self.rules.weights.get(grades.assignment, 1)
            total = totals.get(grades.assignment)
            if not weight:
                continue
            if total and total.score is None:
                return TermGrade(student, name, totals, [], None, self.max_score)
            earned[grades.assignment] = weight * (total.score or 0) if total else 0
            most[grades.assignment] = weight * grades.max_score
        droppable = [each for each in most if most[each] and each not in self.rules.never_drop]
        # The lowest is the one with the smallest share of its points. Of equals, the larger goes.
        droppable.sort(key=lambda each: (round(earned[each] / most[each], 9), -most[each]))
        dropped = droppable[: min(self.rules.drop_lowest, len(droppable) - 1)]
        kept = [each for each in most if each not in dropped]
        score, max_score = sum(map(earned.__getitem__, kept)), sum(map(most.__getitem__, kept))
        return TermGrade(student, name, totals, dropped, round(score, 6), round(max_score, 6))

    @property
    def max_score(self) -> float:
        """With nothing dropped."""
        weights = self.rules.weights
        return sum(weights.get(each.assignment, 1) * each.max_score for each in self.assignments)


def check_term_rules(rules: TermRules, known: Sequence[str]) -> None:
    if unknown := sorted({*rules.weights, *rules.never_drop}.difference(known)):
        raise GraderError(
            f"course.toml: [term] names {', '.join(unknown)}, which is no assignment. "
            f"The assignments are {', '.join(dict.fromkeys(known))}."
        )
