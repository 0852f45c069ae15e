"""What a launcher tells the processes that it starts. Both ends of this are trusted."""

from msgspec import Struct

from grader.limits import Limits


class Confinement(Struct, frozen=True):
    readable: list[str]
    # Lowering these makes a new kernel behave as an old one, so that both are tested.
    newest_landlock: int = 99
    namespaces: bool = True


class Prepare(Struct, frozen=True):
    folder: str  # Temporary; the template removes it when the judge has gone.
    libraries: list[str]
    confinement: Confinement


class Prepared(Struct, frozen=True):
    refusal: str = ""
    landlock: int = 0
    private_folder: bool = False


class Start(Struct, frozen=True, tag=True):
    """Comes with two descriptors: the socket to the judge, and the progress counter."""

    limits: Limits
    scratch: str | None


class Stop(Struct, frozen=True, tag=True):
    pid: int
