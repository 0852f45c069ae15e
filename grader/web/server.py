"""Runs the site on waitress."""

import functools
import logging
import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from waitress.server import create_server
from werkzeug.http import parse_cookie

from grader.errors import GraderError, WrongCall
from grader.gradebook import access, links
from grader.gradebook.book import Gradebook
from grader.grading.service import Service
from grader.limits import MB
from grader.web.app import create_app
from grader.web.body_limit import limit_bodies
from grader.web.context import Site

_FORM_MB = 1  # For a stranger, and as room for the form around an upload.
_STAFF_MB = 4096  # An LMS's download of a whole class.


@dataclass(frozen=True)
class Listening:
    socket: socket.socket
    address: str  # As people reach it.


def listen(host: str, port: int, url: str | None) -> Listening:
    if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc):
        raise WrongCall(f"--url {url}: write the whole address, as in https://grader.example.edu.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise GraderError(
            f"The site cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from None
    named = socket.gethostname() if host in ("0.0.0.0", "::") else host
    named = f"[{named}]" if ":" in named else named
    return Listening(bound, (url or f"http://{named}:{bound.getsockname()[1]}").rstrip("/"))


def serve(
    service: Service, book: Gradebook, listening: Listening, announce: Callable[[str], None]
) -> None:
    """Calls `announce` with the instructor's link, and runs until Ctrl-C or SIGTERM."""
    site = Site(service, listening.address)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every short wait.
    server = create_server(
        create_app(site),
        sockets=[listening.socket],
        url_prefix=urlsplit(site.address).path,
        url_scheme=urlsplit(site.address).scheme,
        ident="grader",
        threads=8,
        recv_bytes=256 * 1024,
        # Browsers keep connections open. There is room for a class, below the usual 1024 files.
        connection_limit=700,
        channel_timeout=20,
        cleanup_interval=5,
        asyncore_use_poll=True,
        max_request_body_size=_FORM_MB * MB,
    )
    limit_bodies(server, functools.partial(_allowance_mb, site, book))
    links.remember_address(book, site.address)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    announce(access.link(site.address, links.issue(book, [links.OWNER])[links.OWNER]))
    server.run()


def _allowance_mb(site: Site, book: Gradebook, cookies: str) -> int:
    """How much whoever has these cookies may upload."""
    user = links.signed_in(book, parse_cookie(cookies).get(site.cookie, ""))
    if user is None or user.role == "marker":
        return 0
    if user.role != "student":
        return _STAFF_MB
    assignments = site.service.catalogue.assignments.values()
    return max((each.limits.file_mb for each in assignments), default=0)
