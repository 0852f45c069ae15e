"""Writes and shows the grades at the end of `grader grade`."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from grader.cache import Cache, digest_of, stamp_of
from grader.cli import options, summary
from grader.gradebook import state
from grader.grading.grade import Outcome
from grader.reports import scores
from grader.runtime.environment import engine


def deliver(
    outcome: Outcome,
    json_file: Path | None,
    csv_file: Path | None,
    inputs: Sequence[Path | None],
) -> bool:
    """Returns whether every submission has a score.

    If neither the grades nor the files have changed since the last run, nothing is made again.
    """
    grades, notices = outcome.grades, []
    cache = Cache(grades.book.path.parent)
    usual = [scores.beside(grades, ending) for ending in (".json", ".csv")]
    written = [path.absolute() for path in (*usual, json_file, csv_file) if path]
    slot = ("results", grades.book.path.name, grades.assignment)
    basis = digest_of(
        engine(),
        state.of_grades(grades.book, grades.assignment),
        repr(grades.rules),
        grades.deadline_passed,
        outcome.students,
        (str(json_file), str(csv_file), shutil.get_terminal_size().columns),
    )
    if known := cache.get(slot, basis + stamp_of(written).encode()):
        found = msgspec.msgpack.decode(known, type=summary.Summary)
    else:
        notices = _write(outcome, json_file, csv_file, inputs)
        found = summary.summarise(outcome)
        if not notices and all(path.is_file() for path in (json_file, csv_file) if path):
            cache.put(slot, basis + stamp_of(written).encode(), msgspec.msgpack.encode(found))
    summary.show(outcome, found)
    # A file that was left as it is has a notice instead, which begins with its path.
    paths = (json_file or usual[0], csv_file or usual[1])
    if made := [p for p in paths if not any(each.startswith(f"{p} ") for each in notices)]:
        click.echo(f"Wrote {' and '.join(map(options.shown, made))}")
    options.tell(*notices)
    return found.all_scored


def _write(
    outcome: Outcome, json_file: Path | None, csv_file: Path | None, inputs: Sequence[Path | None]
) -> list[str]:
    grades = outcome.grades
    notices = scores.keep_current(grades, with_json=not json_file)
    outputs = scores.outputs_of(grades.book, *inputs)
    for path, write in ((json_file, scores.write_json), (csv_file, scores.write_scores)):
        if path:
            with outputs.guarding(path, scores.holds_our_scores):
                write(path, grades, outcome.rows())
    return [*notices, *outputs.notices()]
