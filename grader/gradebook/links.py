"""Personal sign-in links, and the sessions that they start. Only digests of either are stored."""

import hashlib
import secrets
import time
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from grader.gradebook.book import Gradebook

Role = Literal["student", "marker", "assistant", "instructor"]
SESSION_SECONDS = 30 * 86400
_KEPT_SESSIONS = 20  # For one person. A link can be opened any number of times.
# A student who leaves the roster loses their access with it.
_STILL_HERE = "(role != 'student' OR person IN (SELECT id FROM people))"


class User(Struct, frozen=True):
    role: Role
    id: str


OWNER = User("instructor", "instructor")  # Whoever starts the site.


def issue(book: Gradebook, users: Iterable[User]) -> dict[User, str]:
    """A new token for each user. Their earlier link stops working, but their sessions go on."""
    tokens = {user: secrets.token_urlsafe(24) for user in users}
    with book.writing():
        rows = ((_digest(token), user.role, user.id) for user, token in tokens.items())
        book.sql.executemany("INSERT OR REPLACE INTO links VALUES (?, ?, ?)", rows)
    return tokens


def revoke(book: Gradebook, user: User) -> None:
    """Ends the user's link and signs them out everywhere."""
    with book.writing():
        for table in ("links", "sessions"):
            query = f"DELETE FROM {table} WHERE role = ? AND person = ?"
            book.sql.execute(query, (user.role, user.id))


def holders(book: Gradebook) -> list[User]:
    return [User(*row) for row in book.sql.execute("SELECT role, person FROM links ORDER BY 1, 2")]


def holder(book: Gradebook, token: str) -> User | None:
    query = f"SELECT role, person FROM links WHERE digest = ? AND {_STILL_HERE}"
    row = book.sql.execute(query, [_digest(token)]).fetchone()
    return User(*row) if row else None


def sign_in(book: Gradebook, user: User) -> str:
    """Returns the token of a new session."""
    token = secrets.token_urlsafe(32)
    with book.writing():
        row = (_digest(token), user.role, user.id, time.time() + SESSION_SECONDS)
        book.sql.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)
        book.sql.execute(
            "DELETE FROM sessions WHERE digest IN (SELECT digest FROM sessions "
            "WHERE role = ? AND person = ? ORDER BY ends DESC LIMIT -1 OFFSET ?)",
            (user.role, user.id, _KEPT_SESSIONS),
        )
    return token


def signed_in(book: Gradebook, token: str) -> User | None:
    query = f"SELECT role, person FROM sessions WHERE digest = ? AND ends > ? AND {_STILL_HERE}"
    row = book.sql.execute(query, (_digest(token), time.time())).fetchone()
    return User(*row) if row else None


def sign_out(book: Gradebook, token: str) -> None:
    with book.writing():
        book.sql.execute("DELETE FROM sessions WHERE digest = ?", [_digest(token)])


def remember_address(book: Gradebook, address: str) -> None:
    """So that links made at the command line lead to the site."""
    with book.writing():
        book.sql.execute("INSERT OR REPLACE INTO site (rowid, address) VALUES (1, ?)", [address])


def address(book: Gradebook) -> str | None:
    row = book.sql.execute("SELECT address FROM site").fetchone()
    return str(row[0]) if row else None


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
