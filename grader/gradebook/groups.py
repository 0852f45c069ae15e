"""Keeps the groups that an assignment was done in, since the roster's change during a term."""

from collections.abc import Callable, Mapping

from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.lms.people import Person

Groups = dict[str, str]  # The name of each member's group, by their id.


def groups_for(
    book: Gradebook,
    assignment: str,
    people: Mapping[str, Person],
    is_used: Callable[[Groups], bool],
) -> Groups:
    """The first group work fixes them. Until the grades are released, members may be added."""
    kept, released = _kept(book, assignment)
    if kept and (released or _moved(kept, people)):
        return {id_: group for id_, group in kept.items() if id_ in people}
    listed = {id_: person.group for id_, person in people.items() if person.group}
    if listed != kept and is_used(listed):
        _keep(book, assignment, listed)
    return listed


def members_with(book: Gradebook, assignment: str, person: Person) -> list[Person]:
    """This person's group, with them in it. It is empty if they have none."""
    people = {each.id: each for each in book.people()}
    groups = groups_for(book, assignment, people, is_used=lambda groups: False)
    return [people[id_] for id_, group in groups.items() if group == groups.get(person.id)]


def moved_since(book: Gradebook, assignment: str) -> list[Person]:
    """Those whom the roster now puts in another group than this assignment does."""
    kept, _ = _kept(book, assignment)
    people = book.people() if kept else []
    return [person for person in people if person.group != kept.get(person.id, "")]


def forget_groups(book: Gradebook, assignment: str) -> None:
    _keep(book, assignment, {})


def _moved(kept: Groups, people: Mapping[str, Person]) -> bool:
    return any(people[id_].group != group for id_, group in kept.items() if id_ in people)


def _kept(book: Gradebook, assignment: str) -> tuple[Groups, bool]:
    query = "SELECT groups, released FROM assignments WHERE name = ?"
    groups, released = book.sql.execute(query, [assignment]).fetchone()
    return stored.decode(groups, dict[str, str]) if groups else {}, bool(released)


def _keep(book: Gradebook, assignment: str, groups: Groups) -> None:
    query = "UPDATE assignments SET groups = ? WHERE name = ?"
    book.sql.execute(query, (stored.encode(groups), assignment))
