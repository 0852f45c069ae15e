"""Reads an assignment's grades under the course's present rules and roster."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from grader.courses.native.course import Course, is_nbgrader_course, settings_of
from grader.courses.protocol import Assignment
from grader.errors import GraderError, WrongCall
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.lms.choice import listing
from grader.lms.roster import Person, RosterIndex, id_key, read_roster
from grader.settings import Rules, Settings


def enrol(book: Gradebook, root: Path, settings: Settings, roster: Path | None = None) -> None:
    if roster or settings.roster:
        book.enrol(read_roster(roster or root / settings.roster))


def rules_of(root: Path, settings: Settings, assignment: str) -> Rules:
    """Where an assignment has no table, a table that fits no problem may be its own, misspelt."""
    named = settings.assignments
    if named and assignment not in named and not is_nbgrader_course(root):
        course = Course(root)
        for name in named:
            course.select(name)
    return settings.rules(assignment)


def read_grades(root: Path, assignment: str, book: Gradebook) -> Grades:
    settings = settings_of(root)
    enrol(book, root, settings)
    return grades_under(rules_of(root, settings, assignment), root, assignment, book)


def grades_under(rules: Rules, root: Path, assignment: str, book: Gradebook) -> Grades:
    """In an nbgrader course, it first exchanges marks with formgrader."""
    if not is_nbgrader_course(root):
        return Grades(book, assignment, rules)
    from grader.courses.nbgrader.sync import reconciled_grades

    return reconciled_grades(root, assignment, book, rules)


def open_assignment(root: Path, name: str) -> Assignment:
    """To read, not to grade with. It loads the judge, which reading grades does not need."""
    from grader.courses.isolation import isolation_for
    from grader.grading.worker import Recipe
    from grader.runtime.session.launch import why_no_sandbox

    return Recipe(str(root), name, isolation_for(root, not why_no_sandbox())).open()


def behind_the_course(root: Path, grades: Grades) -> Iterator[str]:
    """A caveat for scores that were judged before a problem changed."""
    book, name = grades.book, grades.assignment
    if is_nbgrader_course(root):  # Reading one takes seconds.
        return
    try:
        digests = {part.id: part.digest for part in open_assignment(root, name).parts}
    except GraderError:  # The grades outlast the problems.
        return
    counted = filter(None, (book.counted(name, student) for student in book.students(name)))
    if behind := sum(book.judged_on_others(each.id, digests) for each in counted):
        yield (
            f"Scores that rest on other checks or limits than the course now has: {behind}. "
            f"`grader grade {name}` brings them up to date."
        )


def find_grade(grades: Grades, who: str) -> Grade:
    """By the submission's id, or else by any id, address or name that fits one student."""
    if grades.book.counted(grades.assignment, who):
        return grades.of(who)
    people = (Person(each.student, each.name, "", each.aliases) for each in grades)
    match = RosterIndex(people).match(who)
    if match.ambiguity:
        raise WrongCall(f"{who} could be {' or '.join(map(str, match.rivals))}. Give the id.")
    if match.person is None:
        raise WrongCall(f"{who} has no submission for {grades.assignment}.")
    return grades.of(match.person.id)


def caveats(grades: Grades) -> Iterator[str]:
    """What to know before these grades go to the students."""
    rules = grades.rules
    unscored, waiting, undated, known = [], 0, 0, set[str]()
    by_person: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for grade in grades:
        ids = [grade.student, *grade.aliases]
        known.update(map(id_key, ids))
        if submission := grade.submission:
            unscored += [grade.student] if grade.score is None else []
            by_person[grade.aliases].append(grade.student)
            waiting += bool(grade.to_review)
            on_time = submission.lms == "Canvas" and not submission.late
            undated += not on_time and grades.handed_in(submission, ids) is None
    if unscored:
        yield f"No score: {listing(unscored)}. `grader show` gives the reason."
    for aliases, students in by_person.items():
        if aliases and len(students) > 1:
            yield (
                f"The submissions {listing(students)} are all {aliases[0]}'s, by the roster. "
                "Take all but one off with `grader forget`."
            )
    if waiting:
        yield f"Scores that leave out answers still to be marked by hand: {waiting}."
    if undated and rules.due and rules.late_penalty_per_day:
        yield (
            f"Submissions that came with no time, and so have no late penalty: {undated}. "
            "Give the times of the late ones under `handed_in` in course.toml."
        )
    for rule, times in (("extensions", rules.extensions), ("handed_in", rules.handed_in)):
        if strangers := [who for who in times if id_key(who) not in known]:
            yield f"course.toml: `{rule}` names {listing(strangers)}, but nobody has that id."
