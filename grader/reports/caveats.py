"""What to know before an assignment's grades go to the students, wherever they are exported."""

from collections.abc import Iterator, Sequence

from grader.gradebook import flags, groups, people
from grader.gradebook.grades import Grades, Total
from grader.gradebook.marks import all_marks
from grader.lms.people import CANVAS, id_key
from grader.notes.format1 import row_changed
from grader.notes.grades import changed_since_marked
from grader.notes.wording import listing
from grader.results import Part


def caveats(grades: Grades, present: Sequence[Part]) -> Iterator[str]:
    """`present` holds the problems as the course now has them, or none if they cannot be read."""
    name, totals = grades.assignment, grades.totals()
    if unscored := [each.student for each in totals if each.handed_in and each.score is None]:
        yield f"No score: {listing(unscored)}. `grader show` gives the reason."
    if doubts := [each.student for each in people.unsettled(grades.book, name) if each.candidates]:
        yield f"It is not certain whose this is: {listing(doubts)}. Run `grader settle {name}`."
    yield from _flagged_scores(grades)
    if moved := groups.moved_since(grades.book, name):
        yield (
            f"These scores go by the groups that {name} was handed in by, though the roster has "
            f"since moved {listing(map(str, moved))}. `grader regroup {name}` follows the roster."
        )
    if waiting := sum(1 for each in totals if each.to_review):
        yield f"Scores that leave out answers still to be marked by hand: {waiting}."
    if grades.rules.due and grades.rules.late_penalty_per_day:
        yield from _unclear_times(grades, totals)
    for rule in ("extensions", "handed_in"):
        if named := getattr(grades.rules, rule):
            known = {id_key(id_) for total in totals for id_ in _ids(total)}
            if strangers := [who for who in named if id_key(who) not in known]:
                yield f"course.toml: `{rule}` names {listing(strangers)}, but nobody has that id."
    if outdated := _outdated(grades, present):
        yield (
            f"Scores that rest on other checks or limits than the course now has: {outdated}. "
            f"`grader grade {name}` brings them up to date."
        )


def _flagged_scores(grades: Grades) -> Iterator[str]:
    """Few rows can have these flags, so only their whole grades are read."""
    marks, upgraded, stale = all_marks(grades.book, grades.assignment), [], []
    for row in grades.book.rows(grades.assignment):
        marked = {mark.submission for mark in marks.get(row.student, {}).values()}
        if marked - {row.submission.id} or any(map(row_changed.matches, row.submission.flags)):
            still_open = flags.open_flags(grades.book, grades.of(row.student))
            if any(map(row_changed.matches, still_open)):
                upgraded.append(row.student)
            if any(map(changed_since_marked.matches, still_open)):
                stale.append(row.student)
    if upgraded:
        yield (
            f"The upgrade may have changed the score of {listing(upgraded)}. Check it with "
            "`grader attempts`, and dismiss the flag on the site."
        )
    if stale:
        yield (
            f"A mark that was given to an earlier answer still counts for {listing(stale)}. "
            "Mark the new answer, or clear the mark."
        )


def _unclear_times(grades: Grades, totals: Sequence[Total]) -> Iterator[str]:
    ids = {total.student: _ids(total) for total in totals}
    undated, unzoned = 0, 0
    for row in grades.book.rows(grades.assignment):
        on_time = row.submission.lms == CANVAS and not row.submission.late
        if not on_time and grades.handed_in(row.submission, ids[row.student]) is None:
            undated += 1
        if grades.lateness(row.submission, ids[row.student]).needs_zone:
            unzoned += 1
    if undated:
        yield (
            f"Submissions that came with no time, and so have no late penalty: {undated}. "
            "Give the times of the late ones under `handed_in` in course.toml."
        )
    if unzoned:
        yield (
            f"Submissions whose late penalty depends on the time zone: {unzoned}. "
            "They have the smallest that is possible, until you set `timezone` in course.toml."
        )


def _outdated(grades: Grades, present: Sequence[Part]) -> int:
    if not present:
        return 0
    book, digests = grades.book, {part.id: part.digest for part in present}
    counted = (row.submission.id for row in book.rows(grades.assignment))
    return sum(book.judged_on_others(each, digests) for each in counted)


def _ids(total: Total) -> list[str]:
    return [total.student, *(total.person.ids if total.person else ())]
