"""Who handed work in, as its source names them, and which person of the roster that is.

A link is worked out when a sender is new or the roster changes, and is then stored.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from grader.gradebook import stored
from grader.gradebook.book import Gradebook, as_json
from grader.lms.collect import Received
from grader.lms.matching import Claimant, Directory, Match, doubted
from grader.lms.people import CANVAS, FILE, MOODLE, OWN_NUMBERS, SITE, Identity, Person

_WHOLE_COURSE = ""
_COLUMNS = "number, senders.assignment, source, senders.id, name, link"


class Link(Struct, frozen=True, omit_defaults=True):
    person: str | None = None
    by_name: bool = False
    settled: bool = False  # By hand. With no person, the sender is nobody on the roster.
    candidates: tuple[str, ...] = ()  # Beside a person, they are namesakes who came later.


class Sender(Struct, frozen=True):
    number: int
    assignment: str  # Empty where the id holds for the whole course.
    source: str
    id: str
    name: str
    link: Link

    def __str__(self) -> str:
        known_as = self.id if self.source in (FILE, SITE) else f"{self.source} {self.id}"
        return f"{self.name} ({known_as})" if self.name else known_as

    @property
    def claimant(self) -> Claimant:
        return Claimant((Identity(self.source, self.id),), self.name)


def senders(book: Gradebook, assignment: str | None = None) -> list[Sender]:
    """Those who may have handed in this assignment, or else all of them."""
    rows = book.sql.execute(
        f"SELECT {_COLUMNS} FROM senders "
        "WHERE assignment IN ('', coalesce(?, assignment)) ORDER BY number",
        [assignment],
    )
    return list(map(_sender, rows))


def sender_of(book: Gradebook, assignment: str, received: Received) -> tuple[int, bool]:
    """The sender's number, and whether their link has yet to be worked out."""
    source, name = received.source, received.name
    scope = assignment if source in (MOODLE, FILE) else _WHOLE_COURSE
    # These two put a group's name before a number that is also a person's.
    key = (scope, source, received.student, name if source in (CANVAS, MOODLE) else "")
    query = "SELECT number, name FROM senders WHERE (assignment, source, id, key_name) = (?,?,?,?)"
    if row := book.sql.execute(query, key).fetchone():
        if name and not row[1]:
            book.sql.execute("UPDATE senders SET name = ? WHERE number = ?", (name, row[0]))
            return row[0], True
        return row[0], False
    link = stored.encode(Link(received.student if source == SITE else None))
    insert = "INSERT INTO senders VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING number"
    return book.sql.execute(insert, (*key, name, link)).fetchall()[0][0], source != SITE


def set_link(book: Gradebook, sender: int, link: Link) -> None:
    book.sql.execute("UPDATE senders SET link = ? WHERE number = ?", (stored.encode(link), sender))


def active_senders(book: Gradebook, assignment: str) -> dict[int, Sender]:
    """By number, in the order of their first attempts. Those with only removed ones come last."""
    rows = book.sql.execute(
        f"SELECT {_COLUMNS} FROM submissions JOIN senders ON number = sender "
        "WHERE submissions.assignment = ? GROUP BY sender "
        "ORDER BY min(removed != ''), min(submissions.id)",
        [assignment],
    )
    return {sender.number: sender for sender in map(_sender, rows)}


def link_senders(book: Gradebook, assignment: str | None = None) -> set[int]:
    """Brings the links up to date, and returns the senders whose link has changed."""
    people = {person.id: person for person in book.people()}
    directory = Directory(people.values())
    batches: dict[tuple[str, str], list[Sender]] = defaultdict(list)
    for sender in senders(book, assignment):
        batches[sender.assignment, sender.source].append(sender)
    changed = set()
    for batch in batches.values():
        for sender, link in _links(batch, people, directory):
            if link != sender.link:
                set_link(book, sender.number, link)
                changed.add(sender.number)
    return changed


def assignments_of(book: Gradebook, numbers: Collection[int]) -> set[str]:
    query = "SELECT assignment FROM credits WHERE sender IN (SELECT value FROM json_each(?))"
    return {name for (name,) in book.sql.execute(query, [as_json(list(numbers))])}


def _sender(row: tuple[int, str, str, str, str, str]) -> Sender:
    return Sender(*row[:5], stored.decode(row[5], Link))


def _links(
    batch: Sequence[Sender], people: Mapping[str, Person], directory: Directory
) -> list[tuple[Sender, Link]]:
    """For senders of one source, who are therefore different people."""
    open_ = [sender for sender in batch if not _stands(sender, people)]
    taken = {sender.link.person for sender in batch if _stands(sender, people)}
    matches = directory.match_all([sender.claimant for sender in open_])
    source = batch[0].source
    tally = Counter((_lists(each.person, source), each.by_name) for each in matches if each.person)
    links = []
    for sender, match in zip(open_, matches, strict=True):
        if match.person and match.by_name:
            listed = _lists(match.person, source)
            # If the roster mostly has this LMS's numbers, another number is a namesake's.
            by_number = source in OWN_NUMBERS and tally[listed, False] >= tally[listed, True]
            if by_number or match.person.id in taken:
                match = doubted(match)
        links.append((sender, _link(match, sender.link, people)))
    return links


def _stands(sender: Sender, people: Mapping[str, Person]) -> bool:
    link = sender.link
    if link.settled:
        return link.person is None or link.person in people
    return sender.source == SITE and link.person == sender.id and sender.id in people


def _lists(person: Person, source: str) -> bool:
    return any(identity.source == source for identity in person.linked)


def _link(match: Match, earlier: Link, people: Mapping[str, Person]) -> Link:
    if match.person:
        return Link(match.person.id, by_name=match.by_name)
    candidates = tuple(person.id for person in match.candidates)
    # Work stays with a person who changes their name, or whose namesake joins the class.
    if earlier.by_name and earlier.person in people and not match.contradicted:
        others = tuple(id_ for id_ in candidates if id_ != earlier.person)
        return Link(earlier.person, by_name=True, candidates=others)
    return Link(candidates=candidates)
