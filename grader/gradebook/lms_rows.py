"""Tells which student each row of an LMS's gradebook is, so that their scores can be filled in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.gradebook.book import Gradebook
from grader.gradebook.rows import stored_rows
from grader.gradebook.senders import Sender, senders
from grader.lms.matching import Claimant, Directory, Match
from grader.lms.people import CANVAS, MOODLE, OWN_NUMBERS, Identity, Person
from grader.lms.roster import people_by_row
from grader.lms.tables import Table


@dataclass(frozen=True)
class RowMatch:
    students: dict[int, str]  # By row. Only those who have handed in.
    unmatched: dict[str, str]  # The reason, by student.


def students_by_row(book: Gradebook, assignment: str, table: Table) -> RowMatch:
    listed = people_by_row(table)
    directory = Directory(dict.fromkeys(listed.values()))
    claimants = _claimants(book, assignment)
    claims: dict[Person, list[str]] = defaultdict(list)
    unmatched = {}
    matches = directory.match_all([each.claimant for each in claimants])
    for each, match in zip(claimants, matches, strict=True):
        if each.student is None:
            continue
        found = _people(each, match, directory)
        for person in found:
            claims[person].append(each.student)
        is_nobodys = each.sender and each.sender.link.settled and not each.on_roster
        if not found and not is_nobodys:
            unmatched[each.student] = _reason(each, match, assignment)
    for person, students in claims.items():
        if len(students) > 1:
            reason = (
                f"The submissions {' and '.join(students)} both match {person}. Take one off with "
                "`grader forget`, or give this file to `grader grade` as the --roster."
            )
            unmatched |= dict.fromkeys(students, reason)
    students_of = {row: claims.get(person, []) for row, person in listed.items()}
    return RowMatch({row: own[0] for row, own in students_of.items() if len(own) == 1}, unmatched)


@dataclass(frozen=True)
class _Sought:
    student: str | None  # None for those who handed in nothing, who may still be namesakes.
    claimant: Claimant
    sender: Sender | None  # Of their own attempt that counts.
    on_roster: bool


def _claimants(book: Gradebook, assignment: str) -> list[_Sought]:
    by_number = {sender.number: sender for sender in senders(book, assignment)}
    learnt: dict[str | None, list[Identity]] = defaultdict(list)
    for sender in by_number.values():
        if sender.source in OWN_NUMBERS:
            learnt[sender.link.person].append(Identity(sender.source, sender.id))
    absent = {person.id: person for person in book.people()}
    credited = stored_rows(book, assignment)

    def claimant(person: Person) -> Claimant:
        # Moodle's numbers on the roster may be another assignment's.
        own = [each for each in person.identities if each.source != MOODLE or not person.name]
        return Claimant((*own, *learnt[person.id]), person.name)

    sought = []
    for row in filter(None, (book.row(assignment, who) for who in book.students(assignment))):
        sender = by_number[row.submission.sender]
        if row.person:
            own = None if row.group else sender
            sought.append(_Sought(row.student, claimant(absent.pop(row.person)), own, True))
        else:
            every = [by_number[number] for number in credited[row.student].senders]
            identities = tuple(Identity(each.source, each.id) for each in every)
            name = next((each.name for each in every if each.name), "")
            sought.append(_Sought(row.student, Claimant(identities, name), sender, False))
    return [*sought, *(_Sought(None, claimant(each), None, True) for each in absent.values())]


def _people(sought: _Sought, match: Match, directory: Directory) -> Sequence[Person]:
    sender = sought.sender
    may_be_group = sender and not sought.on_roster and sender.source in OWN_NUMBERS
    if sender and may_be_group and (group := directory.group_named(sender.name)):
        return directory.members_of(group)
    if sender and sender.source == CANVAS and not sender.link.settled:
        # Canvas' own file has the last word on whose number it is.
        direct = directory.match(sender.claimant)
        if direct.contradicted or (direct.person and not direct.by_name):
            return [direct.person] if direct.person else []
    in_doubt = sender and not sought.on_roster and (sender.link.candidates or sender.link.settled)
    if match.person is None or (match.by_name and in_doubt):
        return []
    return [match.person]


def _reason(sought: _Sought, match: Match, assignment: str) -> str:
    who = str(sought.sender or f"{sought.claimant.name} ({sought.student})".lstrip())
    candidates = match.candidates or tuple(filter(None, [match.person]))
    if not candidates:
        return f"{who} is not in the gradebook."
    return (
        f"{who} could be {' or '.join(map(str, candidates))}, but no id says so. Give this file "
        f"to `grader grade` as the --roster, and say whose it is with `grader settle {assignment}`."
    )
