"""Exports an assignment or the term, for the command and the site alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError, WrongCall
from grader.gradebook.grades import Grades
from grader.gradebook.lms_rows import students_by_row
from grader.gradebook.term import Term
from grader.lms.columns import NoColumn
from grader.lms.fill import LmsGradebook, Scores
from grader.lms.roster import is_moodle_worksheet
from grader.notes.wording import counted, listing
from grader.reports.caveats import caveats
from grader.reports.scores import holds_our_scores, outputs_of, write_json, write_scores, write_term
from grader.results import Part

# Gives an assignment's problems as the course now has them.
Present = Callable[[str], Sequence[Part]]


@dataclass(frozen=True)
class Request:
    output: Path
    into: Path | None = None  # An LMS's gradebook, of which the output is a filled-in copy.
    columns: Mapping[str, str] = field(default_factory=dict)  # In that file, by assignment.
    so_far: bool = False  # Fill in even the scores of which a part waits for a person.


@dataclass
class Exported:
    """Each list holds sentences."""

    filled: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # Why a score found no row.
    caveats: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # The cells and columns that were not filled.


def export(source: Grades | Term, present: Present, request: Request) -> Exported:
    book = source.assignments[0].book if isinstance(source, Term) else source.book
    told, output = Exported(), request.output
    own = source.assignment if isinstance(source, Grades) and not request.into else None
    is_beside_book = output.resolve().parent == book.path.resolve().parent
    is_kept_current = output.suffix in (".csv", ".json") and output.stem in book.assignments()
    if is_beside_book and is_kept_current and output.stem != own:
        raise WrongCall(f"{output} is where {output.stem}'s own table is kept. Name another file.")
    outputs = outputs_of(book, request.into)
    if request.into:
        gradebook = LmsGradebook(request.into)
        if isinstance(source, Term):
            _fill_term(gradebook, source, request, told)
        else:
            _fill(gradebook, source, request, told)
        with outputs.guarding(output, gradebook.is_earlier_copy):
            gradebook.save(output)
    else:
        with outputs.guarding(output, holds_our_scores):
            if isinstance(source, Term):
                write_term(output, source)
            elif output.suffix.lower() == ".json":
                write_json(output, source, source)
            else:
                write_scores(output, source, source)
    if isinstance(source, Term):
        told.caveats += term_caveats(source, present, with_totals=not request.into)
    else:
        told.caveats += caveats(source, present(source.assignment))
    told.caveats += outputs.notices()
    return told


def term_caveats(term: Term, present: Present, *, with_totals: bool = True) -> list[str]:
    found = [
        f"{grades.assignment}: {caveat}"
        for grades in term.assignments
        for caveat in caveats(grades, present(grades.assignment))
    ]
    if not with_totals:
        return found
    if running := [each.assignment for each in term.assignments if not each.deadline_passed]:
        found.append(f"Work can still come in for {listing(running)}. What is missing counts as 0.")
    if len(term.assignments) > 1 and not term.assignments[0].book.has_roster():
        found.append("There is no roster, so a student who has two ids has two rows.")
    return found


def _fill_term(gradebook: LmsGradebook, term: Term, request: Request, told: Exported) -> None:
    names = [grades.assignment for grades in term.assignments]
    if unknown := sorted(request.columns.keys() - names):
        raise WrongCall(f"{unknown[0]} is not among the graded assignments: {', '.join(names)}.")
    if is_moodle_worksheet(gradebook.table):
        raise WrongCall("A grading worksheet is one assignment's. Name that assignment.")
    without_column = []
    for grades in term.assignments:
        if not grades.max_score:
            told.left.append(f"{grades.assignment} is worth no points, so it was left out.")
            continue
        try:
            _fill(gradebook, grades, request, told, about=f"{grades.assignment}: ")
        except NoColumn:
            if grades.assignment in request.columns:
                raise
            without_column.append(grades.assignment)
    advice = "Name each one's column, as in --column 'week1=Homework 1'."
    if not told.filled:
        raise GraderError(f"{request.into} has no column for any of {listing(names)}. {advice}")
    if without_column:
        told.caveats.append(f"No column was found for {', '.join(without_column)}. {advice}")


def _fill(
    gradebook: LmsGradebook, grades: Grades, request: Request, told: Exported, about: str = ""
) -> None:
    name = grades.assignment
    totals = {total.student: total for total in grades.totals() if total.handed_in}
    match = students_by_row(grades.book, name, gradebook.table)
    ready, waiting, others = {}, [], []
    for row, person in gradebook.people.items():
        total = totals.get(match.students[row]) if row in match.students else None
        if total is None or total.score is None:
            others.append(str(person))
        elif total.to_review and not request.so_far:
            waiting.append(str(person))
        else:
            ready[row] = total.score
    scores = Scores([name, grades.title], grades.max_score, ready, request.columns.get(name))
    filled = gradebook.fill(scores)
    told.filled.append(f"Filled in {counted(len(filled.values), 'score')} under {filled.header!r}")
    told.caveats += [about + note for note in filled.notes]
    if match.unmatched:
        told.unmatched.append(f"{about}Not matched: {', '.join(match.unmatched)}")
        told.unmatched += dict.fromkeys(match.unmatched.values())
    if waiting:
        told.caveats.append(
            f"{about}Not filled in until their held or written answers are marked: "
            f"{'; '.join(waiting)}. `--so-far` fills in what they have earned so far."
        )
    if others:
        told.left.append(f"{about}Left as it was: {'; '.join(others)}")
