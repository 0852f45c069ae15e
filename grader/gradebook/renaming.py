"""Keeps marks, requests and results with a problem whose id changes."""

import difflib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from grader.errors import WrongCall
from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.gradebook.summaries import Summary
from grader.results import Part

# What shows that two problems are one, from the surest sign down.
_SIGNS: tuple[Callable[[Part], object], ...] = (
    lambda part: (part.id, part.title, part.prompt),
    lambda part: part.prompt and (part.title, part.prompt),
    lambda part: part.prompt and (part.id, part.prompt),
    lambda part: part.prompt and (part.prompt, part.max_score),
    lambda part: (part.id, part.title),
    lambda part: (part.title, part.max_score),
)


def describe(book: Gradebook, assignment: str, title: str, parts: Sequence[Part]) -> None:
    """Records what the assignment consists of now."""
    with book.writing():
        _, before = book.described(assignment) or ("", [])
        book.sql.execute(
            "INSERT INTO assignments (name, title, parts) VALUES (?, ?, ?) ON CONFLICT DO "
            "UPDATE SET title = excluded.title, parts = excluded.parts",
            (assignment, title, stored.encode(parts)),
        )
        if moves := _moves(before, parts):
            _move(book, assignment, moves, "the course")


def rename(book: Gradebook, assignment: str, old: str, new: str, who: str) -> None:
    """Gives the marks of a problem that is gone to the one that it has become."""
    with book.writing():
        _, parts = book.described(assignment) or ("", [])
        ids, marked = [part.id for part in parts], _marked(book, assignment)
        if new not in ids:
            raise WrongCall(f"{assignment} has no problem {new}. It has {', '.join(ids)}.")
        if old not in marked:
            raise WrongCall(f"{assignment} has no marks for {old}.")
        _move(book, assignment, {old: new}, who, with_results=False)


def _moves(before: Sequence[Part], now: Sequence[Part]) -> dict[str, str]:
    old, new = list(before), list(now)
    moves = {}
    for sign in _SIGNS:
        counts = Counter(sign(part) for part in old), Counter(sign(part) for part in new)
        successors = {sign(part): part for part in new}
        for part in list(old):
            if (key := sign(part)) and counts[0][key] == counts[1][key] == 1:
                moves[part.id] = successors[key].id
                old.remove(part)
                new.remove(successors[key])
    # Where a quite different problem has taken over an id, the marks wait for `grader rename`.
    successors = {part.id: part for part in new}
    for part in old:
        if (other := successors.get(part.id)) and part.prompt and other.prompt:
            words = (part.prompt.split(), other.prompt.split())
            if difflib.SequenceMatcher(None, *words).ratio() < 0.5:
                moves[part.id] = ""
    return {id_: successor for id_, successor in moves.items() if id_ != successor}


def _move(
    book: Gradebook, assignment: str, wanted: Mapping[str, str], who: str, with_results: bool = True
) -> None:
    """A problem's records that are in the way, or that have no successor, are set aside."""
    marked = _marked(book, assignment)
    moves = dict.fromkeys(filter(None, wanted.values()), "") | dict(wanted)
    for old, new in moves.items():
        if not new:
            new = f"old-{old}"
            while new in marked:
                new = f"old-{new}"
            moves[old] = new
        if old in marked:
            book.log(who, assignment, "", f"moved the marks of {old} to {new}")
    tables = {"marks": "assignment = ?", "appeals": "assignment = ?"}
    if with_results:
        own = "SELECT id FROM submissions WHERE assignment = ?"
        tables["results"] = f"run IN (SELECT id FROM runs WHERE submission IN ({own}))"
        query = f"SELECT submission, scores FROM summaries WHERE submission IN ({own})"
        for submission, text in book.sql.execute(query, [assignment]).fetchall():
            scores = {
                moves.get(id_, id_): each for id_, each in stored.decode(text, Summary).items()
            }
            update = "UPDATE summaries SET scores = ? WHERE submission = ?"
            book.sql.execute(update, (stored.encode(scores), submission))
    # In two steps, since two problems may have swapped their ids.
    steps = [(f"/{new}", old) for old, new in moves.items()]
    steps += [(new, f"/{new}") for new in moves.values()]
    for table, condition in tables.items():
        update = f"UPDATE OR REPLACE {table} SET part = ? WHERE part = ? AND {condition}"
        book.sql.executemany(update, [(*step, assignment) for step in steps])


def _marked(book: Gradebook, assignment: str) -> set[str]:
    query = "SELECT DISTINCT part FROM marks WHERE assignment = ?"
    return {part for (part,) in book.sql.execute(query, [assignment])}
