"""A person, and the ids that they go by. Each id has a source, and means nothing outside it.

Another way of handing in or signing in, such as LTI, is one more source.
"""

import unicodedata

from msgspec import Struct

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
ROSTER = "the roster"  # A student number, a login or an address in the class list.
OTHER_LIST = "another list"  # The same, in a list that was added to the roster.
SITE = "the site"
FILE = "a file"  # The name that staff gave to a file or folder. It may be any id of the person's.

LMSS = (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE)
# These count their users themselves. The other sources all use the institution's ids.
OWN_NUMBERS = (CANVAS, MOODLE, BRIGHTSPACE)


class Identity(Struct, frozen=True, array_like=True):
    source: str
    id: str


class Person(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # The roster's other ids.
    group: str = ""
    # Ids from elsewhere. `id` is among them if the roster is an LMS's own file.
    linked: tuple[Identity, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    @property
    def ids(self) -> tuple[str, ...]:
        every = (self.id, *self.aliases, self.email, *(each.id for each in self.linked))
        return tuple(dict.fromkeys(filter(None, every)))

    @property
    def identities(self) -> list[Identity]:
        own = [*self.aliases, self.email]
        if all(each.id != self.id for each in self.linked):
            own.insert(0, self.id)
        return [*(Identity(ROSTER, id_) for id_ in own if id_), *self.linked]


def id_key(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()
