"""Keeps the class list, and lets staff say whose work it is where the ids do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError, WrongCall
from grader.gradebook import links, stored
from grader.gradebook.book import Gradebook
from grader.gradebook.counting import follow_rules, recount
from grader.gradebook.groups import forget_groups
from grader.gradebook.senders import (
    Link,
    active_senders,
    assignments_of,
    link_senders,
    senders,
    set_link,
)
from grader.lms.matching import Claimant, Directory, same_name
from grader.lms.people import MOODLE, OTHER_LIST, OWN_NUMBERS, ROSTER, SITE, Identity, Person
from grader.lms.roster import read_roster
from grader.settings import Settings


@dataclass(frozen=True)
class RosterChange:
    added: tuple[Person, ...]
    leaving: tuple[Person, ...]
    links_ending: tuple[Person, ...]  # Those who leave, and have a link to the site.


@dataclass(frozen=True)
class Unsettled:
    student: str
    sender: str
    candidates: tuple[Person, ...]


def follow_roster(book: Gradebook, root: Path, settings: Settings) -> None:
    """Follows course.toml's roster, and its rules for attempts and groups, if they have changed."""
    if book.read_only:
        return
    if settings.roster:
        listed = read_roster(root / settings.roster)
        enrol(book, _keeping_links(listed, book.people()), settings.roster)
    for assignment in book.assignments():
        follow_rules(book, assignment, settings.rules(assignment))


def preview_roster(book: Gradebook, roster: Path) -> RosterChange:
    return _change(book, read_roster(roster))


def replace_roster(book: Gradebook, settings: Settings, roster: Path, who: str) -> RosterChange:
    if settings.roster:
        raise WrongCall(f"course.toml names {settings.roster} as the roster. Change that file.")
    listed = read_roster(roster)
    with book.writing():
        change = _change(book, listed)
        enrol(book, _keeping_links(listed, book.people()), who)
    return change


def add_roster(book: Gradebook, settings: Settings, roster: Path, who: str) -> list[Person]:
    """Adds a list that may be one section's, or an LMS's with other ids. Nobody is removed.

    If course.toml names the roster, nobody is added either: those left out are returned.
    """
    listed = read_roster(roster)
    with book.writing():
        people = {person.id: person for person in book.people()}
        known = _recognised(listed, list(people.values()))
        # An LMS's number that this list gives to one person is no longer another's.
        claimed = {identity for person in listed for identity in person.linked}
        for id_, person in people.items():
            kept = (each for each in person.linked if each not in claimed or each.id == id_)
            people[id_] = replace(person, linked=tuple(kept))
        strangers = []
        for new, old in zip(listed, known, strict=True):
            if old:
                people[old.id] = _merged(people[old.id], new, is_fixed=bool(settings.roster))
            elif settings.roster:
                strangers.append(new)
            else:
                new = _with_own_id(new, people.get(new.id), roster)
                people[new.id] = new
        enrol(book, list(people.values()), who)
    return strangers


def enrol(book: Gradebook, people: Sequence[Person], who: str) -> None:
    """Makes these people the class. If they already are, nothing is written."""
    before = {person.id: person for person in book.people()}
    after = {person.id: person for person in people}
    if after == before:
        return
    with book.writing():
        book.sql.execute("DELETE FROM people")
        rows = ((id_, stored.encode(person)) for id_, person in after.items())
        book.sql.executemany("INSERT INTO people VALUES (?, ?)", rows)
        for id_ in sorted(before.keys() | after.keys()):
            if before.get(id_) != after.get(id_):
                book.log(who, "", id_, _what_changed(before.get(id_), after.get(id_)))
        relinked = link_senders(book)
        # The flags of work that is in doubt speak of the roster.
        in_doubt = {s.number for s in senders(book) if s.link.candidates or not s.link.person}
        for assignment in book.assignments():
            recount(book, assignment, who, relinked | in_doubt)


def regroup(book: Gradebook, assignment: str, who: str) -> None:
    """Gives the assignment the groups that the roster has now."""
    with book.writing():
        forget_groups(book, assignment)
        recount(book, assignment, who)


def unsettled(book: Gradebook, assignment: str) -> list[Unsettled]:
    """The work that is nobody's on the roster, or that may be a namesake's."""
    if not book.has_roster():
        return []
    by_number = active_senders(book, assignment)
    rows = book.sql.execute(
        "SELECT counted.student, sender, person FROM counted JOIN submissions ON id = submission "
        "WHERE counted.assignment = ? AND \"group\" = '' ORDER BY 1",
        [assignment],
    )
    found = []
    for student, number, person in rows.fetchall():
        link = by_number[number].link
        if not link.settled and (link.candidates or not person):
            candidates = map(book.person, filter(None, [person, *link.candidates]))
            found.append(
                Unsettled(student, str(by_number[number]), tuple(filter(None, candidates)))
            )
    return found


def settle(book: Gradebook, assignment: str, student: str, person: str | None, who: str) -> None:
    """Says whose work counts in this row. An LMS's id is then known in every assignment."""
    with book.writing():
        if (submission := book.counted(assignment, student)) is None:
            raise WrongCall(f"{student} has no submission for {assignment}.")
        if person is not None and book.person(person) is None:
            raise WrongCall(f"{person} is not on the roster.")
        sender = active_senders(book, assignment)[submission.sender]
        if sender.source == SITE and book.person(sender.id):
            raise WrongCall(f"{sender} handed this in on the site, so it is theirs.")
        set_link(book, submission.sender, Link(person, settled=True))
        whose = f"{book.person(person)}'s" if person else "nobody's on the roster"
        book.log(who, assignment, student, f"settled that this work is {whose}")
        relinked = {submission.sender, *link_senders(book, assignment)}
        for name in assignments_of(book, relinked):
            recount(book, name, who, relinked)


def _change(book: Gradebook, listed: Sequence[Person]) -> RosterChange:
    before, after = book.people(), {person.id for person in listed}
    known = {person.id for person in before}
    linked = {user.id for user in links.holders(book) if user.role == "student"}
    leaving = tuple(person for person in before if person.id not in after)
    return RosterChange(
        added=tuple(person for person in listed if person.id not in known),
        leaving=leaving,
        links_ending=tuple(person for person in leaving if person.id in linked),
    )


def _keeping_links(listed: Sequence[Person], before: Sequence[Person]) -> list[Person]:
    """What other lists have added stays, unless the new roster has its own say on it."""
    old = {person.id: person for person in before}
    stated = {identity.source for person in listed for identity in person.linked}
    has_groups = any(person.group for person in listed)
    people = []
    for person in listed:
        if was := old.get(person.id):
            kept = (each for each in was.linked if each.source not in stated and each.id != was.id)
            group = person.group if has_groups else was.group
            person = replace(person, linked=(*person.linked, *kept), group=group)
        people.append(person)
    return people


def _recognised(listed: Sequence[Person], known: Sequence[Person]) -> list[Person | None]:
    """Who each listed person already is on the roster."""
    claimants = [Claimant(tuple(person.identities), person.name) for person in listed]
    found: list[Person | None] = []
    for new, match in zip(listed, Directory(known).match_all(claimants), strict=True):
        old = match.person
        # Two lists that both go by the institution's ids mean two people by two ids.
        if old and match.by_name and _has_roster_id(new) and _has_roster_id(old):
            old = None
        found.append(old)
    return found


def _with_own_id(new: Person, holder: Person | None, roster: Path) -> Person:
    """A newcomer's number in an LMS may be the id of somebody on the roster."""
    if holder is None:
        return new
    if _has_roster_id(new) and _has_roster_id(holder):
        raise GraderError(
            f"{roster} gives the id {new.id} to {new.name}, but on the roster it is "
            f"{holder.name}'s. To replace the roster, run `grader roster {roster}`."
        )
    linked = new.linked or (Identity(OTHER_LIST, new.id),)
    return replace(new, id=f"{new.name} {new.id}", linked=linked)


def _has_roster_id(person: Person) -> bool:
    return person.id != person.name and Identity(ROSTER, person.id) in person.identities


def _merged(old: Person, new: Person, is_fixed: bool) -> Person:
    """`is_fixed` says that the old details are course.toml's, and so must stay."""
    stated = {identity.source for identity in new.linked} - {MOODLE}
    linked = [each for each in old.linked if each.source not in stated or each.id == old.id]
    linked += [each for each in new.linked if each.source in OWN_NUMBERS]
    if old.id == new.id and not is_fixed and _has_roster_id(old) == _has_roster_id(new):
        old = replace(old, aliases=new.aliases or old.aliases, email=new.email or old.email)
        if new.name and not same_name(old.name, new.name):
            old = replace(old, name=new.name)
    others = (each.id for each in new.identities if each.source == ROSTER and each.id != new.name)
    linked += [Identity(OTHER_LIST, id_) for id_ in others if id_ not in old.ids]
    if not is_fixed:
        old = replace(old, name=old.name or new.name, email=old.email or new.email)
    return replace(old, group=new.group or old.group, linked=tuple(dict.fromkeys(linked)))


def _what_changed(old: Person | None, new: Person | None) -> str:
    if old is None or new is None:
        return f"added {new} to the roster" if new else f"took {old} off the roster"
    facts = {
        "name": (old.name, new.name),
        "group": (old.group, new.group),
        "ids": (", ".join(old.ids), ", ".join(new.ids)),
    }
    changes = [f"{fact} from {a!r} to {b!r}" for fact, (a, b) in facts.items() if a != b]
    return f"changed the roster's {'; '.join(changes) or 'source of their ids'}"
