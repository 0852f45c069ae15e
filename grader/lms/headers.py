"""Knows what the columns that identify a student are called, in rosters and in gradebooks."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_WHOSE = "(student|students|user|learner|participant|preferred|legal|school|university)?"
_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
        "email": rf"{_WHOSE}(e?mail(add?ress?e?|adres)?|adresse(de)?(courriel|e?mail)|courriel"
        r"|(direccionde)?correo(electronico)?|indirizzoemail|enderecodeemail|epost(adress)?)",
        "id": rf"{_WHOSE}(sis|lms|canvas|moodle|brightspace|d2l"
        r"|campus|net|org(defined)?|integration|[sup])?"
        r"(user|login)?(id(number|no|nummer)?|identifier|username|login)|(student|roll|candidate"
        r"|registration|matriculation|matric)(number|num|no|nr|nummer)|matrikel(nummer|nr)"
        r"|identifiant|identificador|identificatie|identificativo|matricul[ae]|matricola|kennung"
        r"|numero(d?etudiant|didentification|deid)|benutzername|anmeldename|gebruikersnaam"
        r"|nomdutilisateur|nombredeusuario",
        "first": rf"{_WHOSE}((first|given|fore)(names?)?|vorname|prenom|voornaam|fornamn)",
        "last": rf"{_WHOSE}((last|family|sur)(name)?|nachname|familienname|nomdefamille"
        r"|apellidos?|achternaam|cognome|sobrenome|efternamn)",
        "name": rf"{_WHOSE}((full|display|sortable)?name|nom|nombre|naam|nome)|vollstandigername"
        r"|nomcomplet|nom(br)?ecompleto|volledigenaam",
        "student": "students?|learner|participant",
        "group": "(project|lab)?(group|team)(name|number|no|id)?|gruppe|groupe|grupo|groep|equipe",
    }.items()
}


@dataclass(frozen=True)
class PersonColumns:
    """The places of the columns that say who a row is."""

    ids: tuple[int, ...]
    names: tuple[int, ...]  # A whole name, or a first and a last one.
    email: int | None
    group: int | None

    @property
    def columns(self) -> set[int]:
        return {*self.ids, *self.names, *([] if self.email is None else [self.email])}


def identify(header: Sequence[str]) -> PersonColumns:
    found: dict[str, list[int]] = {role: [] for role in _ROLES}
    for index, title in enumerate(header):
        key = "".join(words(re.sub(r"\(\D*\)\s*$", "", title[:80].replace("#", " no"))))
        role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(key)), None)
        if role:
            found[role].append(index)
    first, last, name, student = (found[role][:1] for role in ("first", "last", "name", "student"))
    # Beside "Vorname", "Name" is the last name; beside "Apellido", "Nombre" is the first.
    names = (first or name) + (last or name) if first or last else name
    ids = found["id"]
    if names:
        ids = sorted(ids + student)
    else:
        names = student
    ids.sort(key=lambda index: header[index].strip().casefold() != "id")
    email, group = (next(iter(found[role]), None) for role in ("email", "group"))
    return PersonColumns(tuple(ids), tuple(names), email, group)


def words(text: str) -> list[str]:
    """The words of a name or a title, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub("['’ʼ]", "", plain))
