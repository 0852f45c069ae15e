"""Tells which person some ids and a name belong to. This is the only place that does so.

An id proves who somebody is only within its source. A name is enough only if it fits one person
and nothing contradicts it. In any other case the answer is a list of candidates.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from grader.lms.headers import words
from grader.lms.people import (
    BRIGHTSPACE,
    CANVAS,
    FILE,
    MOODLE,
    OWN_NUMBERS,
    Identity,
    Person,
    id_key,
)

# A person has one id in each of these. Moodle gives them a new one for every assignment.
_ONE_ID_EACH = (CANVAS, BRIGHTSPACE)
_MOST_WORDS = 12


class Claimant(Struct, frozen=True):
    """Somebody to look for."""

    identities: tuple[Identity, ...]
    name: str = ""


class Match(Struct, frozen=True):
    person: Person | None = None
    by_name: bool = False  # No id bears it out.
    candidates: tuple[Person, ...] = ()  # Only where there is no person.
    contradicted: bool = False  # The name fits, but the ids say that it is a namesake.


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self._people = list(people)

    def match(self, claimant: Claimant) -> Match:
        name = claimant.name
        if not name:  # A file may be called jane_doe.ipynb.
            name = next((each.id for each in claimant.identities if each.source == FILE), "")
        proven, suggested = self._by_id(claimant)
        if len(proven) == 1:
            return Match(proven[0])
        named = self._named(name)
        if proven:
            return _one_of(proven, named, claimant)

        # A number of unknown source may be equal by chance, but not when the name fits as well.
        fitting = named or self._partly_named(name)
        borne_out = [person for person in suggested if person in fitting]
        if len(borne_out) == 1 and not _has_other_id(borne_out[0], claimant):
            return Match(borne_out[0])
        if len(named) == 1 and not _has_other_id(named[0], claimant):
            return Match(named[0], by_name=True)
        candidates = tuple(dict.fromkeys([*fitting, *suggested]))
        return Match(candidates=candidates, contradicted=len(named) == 1)

    def match_all(self, claimants: Sequence[Claimant]) -> list[Match]:
        """For different people. A name alone links none of those who would share a person."""
        matches = [self.match(claimant) for claimant in claimants]
        claims: dict[Person | None, set[frozenset[Identity]]] = defaultdict(set)
        for claimant, match in zip(claimants, matches, strict=True):
            claims[match.person].add(frozenset(claimant.identities))
        return [
            doubted(match) if match.by_name and len(claims[match.person]) > 1 else match
            for match in matches
        ]

    def group_named(self, name: str) -> str:
        """The roster's spelling of this group's name, if it has such a group."""
        group = self._groups.get("".join(words(name)), "") if self._groups else ""
        # A group that is called after one of its members cannot be told from that member.
        return "" if group and self._named(name) else group

    def members_of(self, group: str) -> list[Person]:
        return [person for person in self._people if person.group == group]

    def _by_id(self, claimant: Claimant) -> tuple[list[Person], list[Person]]:
        """Those whom an id proves, and those who merely have an equal one."""
        proven: dict[Person, None] = {}
        suggested: dict[Person, None] = {}
        for identity in claimant.identities:
            for person, theirs in self._holders(identity.id):
                if _proves(identity, theirs, claimant.name, person.name):
                    proven[person] = None
                elif identity.source not in OWN_NUMBERS or theirs.source not in OWN_NUMBERS:
                    suggested[person] = None
        return list(proven), list(suggested)

    def _holders(self, id_: str) -> list[tuple[Person, Identity]]:
        near = self._ids.get(_loose_key(id_), [])
        if exact := [each for each in near if id_key(each[1].id) == id_key(id_)]:
            return exact
        # Two whole addresses that differ are two people's.
        addressed = {person for person, theirs in near if "@" in id_ and "@" in theirs.id}
        return [each for each in near if each[0] not in addressed]

    def _named(self, name: str) -> list[Person]:
        parts = words(name)
        if not parts:
            return []
        keys = ("".join(parts), " ".join(sorted(parts)))
        return list(dict.fromkeys(person for key in keys for person in self._names.get(key, ())))

    def _partly_named(self, name: str) -> list[Person]:
        """Those whose name is this one with words added or left out."""
        parts = words(name)
        if len(parts) == 1:  # Canvas runs a name together.
            parts = [parts[0][:length] for length in range(2, len(parts[0]) + 1)]
        sharing = dict.fromkeys(person for word in parts for person in self._words.get(word, ()))
        return [person for person in sharing if _one_within_other(name, person.name)]

    @cached_property
    def _ids(self) -> dict[str, list[tuple[Person, Identity]]]:
        index = defaultdict(list)
        for person in self._people:
            for identity in person.identities:
                index[_loose_key(identity.id)].append((person, identity))
        return index

    @cached_property
    def _names(self) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self._people:
            for key in _name_keys(person.name):
                index[key].append(person)
        return index

    @cached_property
    def _words(self) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self._people:
            for word in words(person.name):
                index[word].append(person)
        return index

    @cached_property
    def _groups(self) -> dict[str, str]:
        names = {person.group for person in self._people}
        return {key: name for name in sorted(names) if (key := "".join(words(name)))}


def doubted(match: Match) -> Match:
    return Match(candidates=(match.person,) if match.person else (), contradicted=True)


def same_name(name: str, other: str) -> bool:
    """Whatever the order of the words, the case, the accents and the punctuation."""
    return not set(_name_keys(name)).isdisjoint(_name_keys(other))


def _proves(ours: Identity, theirs: Identity, our_name: str, their_name: str) -> bool:
    if ours.source == FILE:
        return True
    both_named = bool(our_name and their_name)
    if ours.source in OWN_NUMBERS or theirs.source in OWN_NUMBERS:
        if ours.source != theirs.source:
            return False
        if ours.source != MOODLE or not both_named:
            return True
        # Moodle numbers its teams apart from its participants, and writes both alike.
        return same_name(our_name, their_name) or _one_within_other(our_name, their_name)
    # Two lists may each number their people from 1.
    if ours.id.isdigit() and both_named and our_name != their_name:
        shared = set(words(our_name)).intersection(words(their_name))
        return bool(shared) or _one_within_other(our_name, their_name)
    return True


def _one_of(proven: list[Person], named: list[Person], claimant: Claimant) -> Match:
    """Several people have this id. The name decides, or else that it is one person's main id."""
    keys = {id_key(identity.id) for identity in claimant.identities}
    main = [person for person in proven if id_key(person.id) in keys]
    for few in ([person for person in proven if person in named], main):
        if len(few) == 1:
            return Match(few[0])
    return Match(candidates=tuple(proven))


def _has_other_id(person: Person, claimant: Claimant) -> bool:
    sources = {each.source for each in claimant.identities}.intersection(_ONE_ID_EACH)
    return any(each.source in sources for each in person.linked)


def _loose_key(text: str) -> str:
    """A spreadsheet drops an id's leading zeros, and a login is often the start of an address."""
    key = id_key(text).partition("@")[0]
    return key.lstrip("0") if key.isdigit() else key


def _name_keys(name: str) -> Iterator[str]:
    """Canvas runs a name together, last name first, so every starting word gives a key."""
    parts = words(name)[:_MOST_WORDS]
    yield " ".join(sorted(parts))
    for start in range(len(parts)):
        yield "".join(parts[start:] + parts[:start])


def _one_within_other(name: str, other: str) -> bool:
    ours, theirs = words(name), words(other)
    if len(ours) != 1:
        return set(ours) <= set(theirs) or set(theirs) <= set(ours)
    rest = ours[0]
    for word in sorted(theirs, key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    return not rest or all(word in ours[0] for word in theirs)
