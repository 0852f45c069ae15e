"""Commands for the site."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options
from grader.cli.container import container_option
from grader.errors import WrongCall

if TYPE_CHECKING:
    from grader.gradebook.book import Gradebook
    from grader.gradebook.links import User

_USUAL_MOST_JOBS = 8  # Each stays warm, and holds its memory, for as long as the site runs.

_roster = click.option("--roster", type=options.EXISTING_FILE, help="A class list, as CSV or XLSX.")
_students = click.argument("students", nargs=-1, metavar="[STUDENT]...")
_markers = click.option("--marker", "markers", multiple=True, metavar="NAME")
_assistants = click.option("--assistant", "assistants", multiple=True, metavar="NAME")
_instructors = click.option("--instructor", "instructors", multiple=True, metavar="NAME")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address that people use, when a proxy stands in front.")
@_roster
@click.option("--jobs", "-j", type=click.IntRange(1), help="[default: one a core, up to 8]")
@options.no_sandbox
@options.gradebook
@container_option
def serve(
    port: int,
    host: str,
    url: str | None,
    roster: Path | None,
    jobs: int | None,
    no_sandbox: bool,
    gradebook: Path | None,
) -> None:
    """Run the site where students hand in and staff review."""
    try:
        from grader.web import server
    except ModuleNotFoundError:
        from grader.runtime.environment import NotInstalled

        raise NotInstalled("The site", "flask", "waitress") from None
    from urllib.parse import urlsplit

    from grader.grading.service import Service
    from grader.runtime.pool import cores

    root = options.course_root()
    listening = server.listen(host, port, url)
    book = options.open_book(root, gradebook)
    _enrol(book, root, roster)
    if no_sandbox:
        click.echo("Whatever is handed in runs unconfined, with all of your rights.", err=True)
    # A container listens everywhere, and is reached at the address that its port is published on.
    reached = urlsplit(listening.address).hostname if options.in_container() else host
    if listening.address.startswith("http:") and reached not in ("127.0.0.1", "::1", "localhost"):
        click.echo("Links and work cross the network unencrypted. Put HTTPS in front.", err=True)

    def announce(link: str) -> None:
        click.echo(f"Serving at {listening.address} until Ctrl-C. Sign in as the instructor:")
        click.echo(f"  {link}")

    with Service(root, book, not no_sandbox, jobs or min(cores(), _USUAL_MOST_JOBS)) as service:
        server.serve(service, book, listening, announce)


@click.command()
@_students
@_markers
@_assistants
@_instructors
@click.option("--output", "-o", type=options.OUTPUT, help="Write a .csv or .xlsx for a mail merge.")
@click.option("--url", help="The site's address. [default: where it last ran]")
@_roster
@options.gradebook
def links(
    students: tuple[str, ...],
    markers: tuple[str, ...],
    assistants: tuple[str, ...],
    instructors: tuple[str, ...],
    output: Path | None,
    url: str | None,
    roster: Path | None,
    gradebook: Path | None,
) -> None:
    """Make personal links to the site, for every student who has none.

    Name people to replace their links instead. A link is shown only once.
    """
    from grader.feedback.text import printable
    from grader.gradebook import access
    from grader.gradebook.links import address, holders
    from grader.lms.tables import ends_with_columns, write_table
    from grader.reports.scores import outputs_of

    root = options.course_root()
    book = options.open_book(root, gradebook)
    if not (url := url or address(book)):
        raise WrongCall("The site's address is not known. Run `grader serve` once, or give --url.")
    _enrol(book, root, roster)
    users = _named(students, markers, assistants, instructors) or access.without_links(book)
    if not users and not book.people():
        raise WrongCall("There is no roster. Give --roster, or set `roster` in course.toml.")
    if not users:
        click.echo("Every student has a link. Name one to replace theirs.")
        return
    replaced = set(users).intersection(holders(book))
    holds_links = functools.partial(ends_with_columns, access.HEADER)
    outputs = outputs_of(book, roster)
    with book.writing():  # If the file cannot be written, the old links stay.
        rows = access.make_links(book, users, url, options.user())
        if output:
            with outputs.guarding(output, holds_links):
                write_table(output, access.HEADER, rows)
    for user in sorted(each.id for each in replaced):
        click.echo(f"The earlier link of {printable(user)} no longer works.", err=True)
    if output:
        options.tell(f"Wrote {output}", *outputs.notices())
    else:
        click.echo(printable("\n".join("\t".join(row) for row in rows)))


@click.command()
@_students
@_markers
@_assistants
@_instructors
@options.gradebook
def revoke(
    students: tuple[str, ...],
    markers: tuple[str, ...],
    assistants: tuple[str, ...],
    instructors: tuple[str, ...],
    gradebook: Path | None,
) -> None:
    """End people's links to the site, and sign them out."""
    from grader.gradebook import access

    if not (users := _named(students, markers, assistants, instructors)):
        raise click.UsageError("Name a student, a --marker, an --assistant or an --instructor.")
    book = options.open_book(options.course_root(), gradebook)
    for user in users:
        access.revoke(book, user, options.user())
        click.echo(f"The link of {user.id} no longer works, and they are signed out.")


def _enrol(book: "Gradebook", root: Path, roster: Path | None) -> None:
    from grader.courses import open_course
    from grader.gradebook import people

    settings = open_course(root).settings
    if roster:
        change = people.replace_roster(book, settings, roster, options.user())
        if ending := change.links_ending:
            click.echo(f"Links ended, of students not in {roster}: {len(ending)}.", err=True)
    people.follow_roster(book, root, settings)


def _named(
    students: Sequence[str],
    markers: Sequence[str],
    assistants: Sequence[str],
    instructors: Sequence[str],
) -> list["User"]:
    from grader.gradebook.links import User

    return [
        *(User("student", id_) for id_ in students),
        *(User("marker", name) for name in markers),
        *(User("assistant", name) for name in assistants),
        *(User("instructor", name) for name in instructors),
    ]
