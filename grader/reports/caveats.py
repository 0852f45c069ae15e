"""What to know before an assignment's grades go to the students, wherever they are exported."""

from collections.abc import Iterator, Sequence

from grader.gradebook import groups
from grader.gradebook.grades import Grade, Grades
from grader.gradebook.people import unsettled
from grader.lms.people import id_key
from grader.notes.wording import listing
from grader.results import Part


def caveats(grades: Grades, present: Sequence[Part]) -> list[str]:
    """`present` holds the problems as the course now has them, or none if they cannot be read."""
    everybody = list(grades)
    handed_in = [grade for grade in everybody if grade.submission]
    return [
        *_unscored(handed_in),
        *_in_doubt(grades),
        *_waiting(handed_in),
        *_undated(grades, handed_in),
        *_strangers_in_rules(grades, everybody),
        *_outdated(grades, handed_in, present),
    ]


def _unscored(handed_in: Sequence[Grade]) -> Iterator[str]:
    if students := [grade.student for grade in handed_in if grade.score is None]:
        yield f"No score: {listing(students)}. `grader show` gives the reason."


def _in_doubt(grades: Grades) -> Iterator[str]:
    name = grades.assignment
    if doubts := [each.student for each in unsettled(grades.book, name) if each.candidates]:
        yield f"It is not certain whose this is: {listing(doubts)}. Run `grader settle {name}`."
    if moved := groups.moved_since(grades.book, name):
        yield (
            f"These scores go by the groups that {name} was handed in by, though the roster has "
            f"since moved {listing(map(str, moved))}. `grader regroup {name}` follows the roster."
        )


def _waiting(handed_in: Sequence[Grade]) -> Iterator[str]:
    if count := sum(1 for grade in handed_in if grade.to_review):
        yield f"Scores that leave out answers still to be marked by hand: {count}."


def _undated(grades: Grades, handed_in: Sequence[Grade]) -> Iterator[str]:
    if not (grades.rules.due and grades.rules.late_penalty_per_day):
        return
    count = 0
    for grade in handed_in:
        assert grade.submission
        on_time = grade.submission.lms == "Canvas" and not grade.submission.late
        time = grades.handed_in(grade.submission, [grade.student, *grade.aliases])
        if time is None and not on_time:
            count += 1
    if count:
        yield (
            f"Submissions that came with no time, and so have no late penalty: {count}. "
            "Give the times of the late ones under `handed_in` in course.toml."
        )


def _strangers_in_rules(grades: Grades, everybody: Sequence[Grade]) -> Iterator[str]:
    known = {id_key(id_) for grade in everybody for id_ in (grade.student, *grade.aliases)}
    rules = {"extensions": grades.rules.extensions, "handed_in": grades.rules.handed_in}
    for rule, times in rules.items():
        if strangers := [who for who in times if id_key(who) not in known]:
            yield f"course.toml: `{rule}` names {listing(strangers)}, but nobody has that id."


def _outdated(grades: Grades, handed_in: Sequence[Grade], present: Sequence[Part]) -> Iterator[str]:
    digests = {part.id: part.digest for part in present}
    submissions = [grade.submission.id for grade in handed_in if grade.submission and present]
    if count := sum(grades.book.judged_on_others(id_, digests) for id_ in submissions):
        yield (
            f"Scores that rest on other checks or limits than the course now has: {count}. "
            f"`grader grade {grades.assignment}` brings them up to date."
        )
