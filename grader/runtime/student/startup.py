"""What a launcher tells the processes that it starts. Both ends of this are trusted."""

from msgspec import Struct

from grader.limits import Limits
from grader.runtime.sandbox.readable import Policy
from grader.runtime.sandbox.way import Way


class Confinement(Struct, frozen=True):
    policy: Policy
    newest_landlock: int | None = None  # Makes a new kernel behave as an old one, for the tests.


class Prepare(Struct, frozen=True):
    folder: str  # Temporary; the template removes it when the judge has gone.
    libraries: list[str]
    confinement: Confinement | None


class Prepared(Struct, frozen=True):
    way: Way = Way()
    why_not: str = ""  # Set if no way of confining works here.


class Start(Struct, frozen=True, tag=True):
    """Comes with two descriptors: the socket to the judge, and the progress counter."""

    limits: Limits
    scratch: str | None = None  # With namespaces, the child mounts its own.
    user: int | None = None


class Stop(Struct, frozen=True, tag=True):
    pid: int
