"""Gives each person a row in an assignment's grades, and credits each sender's work to rows.

A row is known by a `student`: the id under which its work first came.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.gradebook.groups import groups_for
from grader.gradebook.senders import Sender
from grader.lms.matching import Directory
from grader.lms.people import FILE, OWN_NUMBERS, SITE, Person, id_key

_SUFFIXES = {SITE: "site", FILE: "file"}


@dataclass
class Row:
    person: str | None = None
    senders: dict[int, str] = field(default_factory=dict)  # Each with the group it handed in for.
    first_own: Sender | None = field(default=None, compare=False)


def stored_rows(book: Gradebook, assignment: str) -> dict[str, Row]:
    query = 'SELECT student, person, sender, "group" FROM credits WHERE assignment = ?'
    rows: dict[str, Row] = {}
    for student, person, sender, group in book.sql.execute(query, [assignment]):
        rows.setdefault(student, Row(person)).senders[sender] = group
    return rows


def present_rows(
    book: Gradebook, assignment: str, active: Sequence[Sender], in_groups: bool
) -> dict[str, Row]:
    """The rows that the stored links call for."""
    people = {person.id: person for person in book.people()}
    group_of, members = _groups(book, assignment, people, active, in_groups)
    rows: dict[tuple[str, object], Row] = {}
    for sender in active:
        person = sender.link.person if sender.link.person in people else None
        if group := group_of.get(sender.number, ""):
            for member in members[group]:
                rows.setdefault(("person", member), Row(member)).senders[sender.number] = group
            if person not in members[group]:
                continue
        row = rows.setdefault(_owner(sender, person), Row(person))
        row.senders[sender.number] = group
        row.first_own = row.first_own or sender
    return _named(list(rows.values()), people)


def store_rows(
    book: Gradebook, assignment: str, old: Mapping[str, Row], new: Mapping[str, Row]
) -> None:
    for student in old.keys() | new.keys():
        if old.get(student) != (row := new.get(student)):
            key = (assignment, student)
            book.sql.execute("DELETE FROM credits WHERE (assignment, student) = (?, ?)", key)
            for sender, group in row.senders.items() if row else ():
                values = (*key, sender, row and row.person, group)
                book.sql.execute("INSERT INTO credits VALUES (?, ?, ?, ?, ?)", values)
    # A group's work is filed under the member who handed it in, if that is known.
    homes = {sender: student for student, row in new.items() for sender in row.senders}
    homes |= {row.first_own.number: student for student, row in new.items() if row.first_own}
    query = "SELECT DISTINCT sender, student FROM submissions WHERE assignment = ?"
    book.sql.executemany(
        "UPDATE submissions SET student = ? WHERE assignment = ? AND sender = ?",
        [
            (homes[sender], assignment, sender)
            for sender, student in book.sql.execute(query, [assignment]).fetchall()
            if homes[sender] != student
        ],
    )


def _groups(
    book: Gradebook,
    assignment: str,
    people: Mapping[str, Person],
    active: Sequence[Sender],
    in_groups: bool,
) -> tuple[dict[int, str], dict[str, list[str]]]:
    """The group that each sender hands in for, and each group's members."""

    def work_of(groups: Mapping[str, str]) -> dict[int, str]:
        directory = Directory(replace(people[id_], group=name) for id_, name in groups.items())
        found = {}
        for sender in active if groups else ():
            if sender.source == FILE and not sender.link.person and not sender.id.isdigit():
                found[sender.number] = directory.group_named(sender.id)
            elif sender.source in OWN_NUMBERS and not sender.link.settled:
                found[sender.number] = directory.group_named(sender.name)
            if in_groups and not found.get(sender.number):
                found[sender.number] = groups.get(sender.link.person or "", "")
        return {number: group for number, group in found.items() if group}

    groups = groups_for(book, assignment, people, is_used=lambda groups: bool(work_of(groups)))
    members = defaultdict(list)
    for person, group in groups.items():
        members[group].append(person)
    return work_of(groups), members


def _owner(sender: Sender, person: str | None) -> tuple[str, object]:
    if person:
        return "person", person
    if sender.source in OWN_NUMBERS:
        return "sender", sender.number
    return "id", sender.id


def _named(rows: Sequence[Row], people: Mapping[str, Person]) -> dict[str, Row]:
    """An id that is somebody else's too gets its source added, as in 11@Moodle."""
    holders: dict[str, set[str | None]] = defaultdict(set)
    for person in people.values():
        for id_ in person.ids:
            holders[id_key(id_)].add(person.id)
    named: dict[str, Row] = {}
    for row in rows:
        sender = row.first_own
        wanted = sender.id if sender else str(row.person)
        is_anothers = wanted != row.person and bool(holders[id_key(wanted)] - {row.person})
        student, count = wanted, 0
        while student in named or (is_anothers and not count):
            source = _SUFFIXES.get(sender.source, sender.source) if sender else "roster"
            count += 1
            student = f"{wanted}@{source}{count if count > 1 else ''}"
        named[student] = row
    return named
