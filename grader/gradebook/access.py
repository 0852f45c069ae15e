"""Makes and revokes people's links, for the site and the command line alike."""

from collections.abc import Sequence
from urllib.parse import quote

from grader.errors import WrongCall
from grader.gradebook import links
from grader.gradebook.book import Gradebook
from grader.gradebook.links import User
from grader.lms.people import Person

HEADER = ("role", "id", "name", "email", "link")


def without_links(book: Gradebook) -> list[User]:
    held = set(links.holders(book))
    students = (User("student", person.id) for person in book.people())
    return [student for student in students if student not in held]


def make_links(book: Gradebook, users: Sequence[User], address: str, who: str) -> list[list[str]]:
    """Rows under HEADER. Whoever held an earlier link of these people is signed out."""
    with book.writing():
        people = {user: _person(book, user) for user in users}
        held = set(links.holders(book))
        for user in people:
            links.revoke(book, user)
            verb = "replaced" if user in held else "made"
            book.log(who, "", user.id, f"{verb} the link of this {user.role}")
        tokens = links.issue(book, people)
    return [
        [user.role, user.id, person.name, _email(person), link(address, tokens[user])]
        for user, person in people.items()
    ]


def revoke(book: Gradebook, user: User, who: str) -> None:
    if user not in links.holders(book):
        raise WrongCall(f"No {user.role} called {user.id} has a link.")
    with book.writing():
        links.revoke(book, user)
        book.log(who, "", user.id, f"ended the link of this {user.role}")


def link(address: str, token: str) -> str:
    return f"{address.rstrip('/')}/in/{quote(token)}"


def _email(person: Person) -> str:
    """Canvas' gradebook has no column for it, but its logins are often addresses."""
    return person.email or next((id_ for id_ in person.ids if "@" in id_), "")


def _person(book: Gradebook, user: User) -> Person:
    if user.role != "student":
        if not user.id.strip() or len(user.id) > 100 or user.id == links.OWNER.id:
            raise WrongCall("Give the person's own name, in at most 100 characters.")
        return Person(user.id, user.id)
    if person := book.person(user.id):
        return person
    raise WrongCall(f"{user.id} is not on the roster. Give the id that the roster has for them.")
