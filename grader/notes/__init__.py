"""Notes for people: flags, the reason for a missing score, and the reason for holding a problem.

A note is a value, and only a view turns it into a sentence. Each module of this package declares
the kinds of one area. A kind's module, name and fields are stored in the gradebook, so changing
them needs a migration. Its sentence can be reworded freely.
"""

from grader.notes.note import (
    Audience,
    Fault,
    Kind,
    Note,
    anonymous,
    for_student,
    kind,
    sentence,
    sentences,
)

__all__ = [
    "Audience",
    "Fault",
    "Kind",
    "Note",
    "anonymous",
    "for_student",
    "kind",
    "sentence",
    "sentences",
]
