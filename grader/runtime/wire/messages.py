"""Every message between the judge and a student process. Each request gets one reply."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["function", "formula", "number", "value"]
Action = Literal["call", "read", "getattr", "setattr", "getitem", "list", "len"]
RefusalKind = Literal["input", "network", "path", "library", "system"]
Text = Annotated[str, Meta(max_length=2000)]
Name = Annotated[str, Meta(max_length=200)]
Names = Annotated[list[Name], Meta(max_length=5000)]
MAX_CALLS = 10_000


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Refusal(Message, frozen=True):
    """Code asked for something that the student's own machine has, and that grading lacks."""

    kind: RefusalKind
    subject: Name = ""  # The host, the path or the module, where that is known.
    cell: int = 0
    line: int = 0


class Raised(Message, frozen=True):
    """An exception, placed at the innermost line of the student's own code."""

    kind: Name
    message: Text
    cell: int = 0
    line: int = 0
    missing: Name = ""  # The name behind a NameError, or the module behind an ImportError.
    outer_line: int = 0  # The line of the running cell that led to it.
    refusal: Refusal | None = None


class Begin(Message, frozen=True):
    files: dict[str, bytes]
    answers: dict[str, Kind]
    seed: int
    output_bytes: int
    answer_bytes: int
    as_jupyter: bool  # Record outputs, and run self-checks and figures.
    environment: dict[str, str]


class Run(Message, frozen=True):
    source: str
    number: int
    statements: int | None = None  # Stop after this many top-level statements.
    replaces: bool = False  # Its definitions count, whatever their kind.
    past_refusals: bool = True  # A refused statement does not end the cell.


class Signals(Message, frozen=True):
    """What nbgrader scores a cell by. It is kept when the outputs have run out of room."""

    value: Text | None = None  # The text of its first result.
    stderr: Text = ""  # Written before that result, apart from Python's warnings.
    warned: bool = False


class Ran(Message, frozen=True):
    error: Raised | None
    defined: Names  # Answers that now have a new definition.
    ignored: Annotated[dict[Name, Name], Meta(max_length=5000)]  # Others, with what they became.
    outputs: bytes  # A JSON list of nbformat outputs.
    spawned_after: int | None  # If it left processes running: the statements before the first.
    signals: Signals | None = None
    refusals: Annotated[list[Refusal], Meta(max_length=100)] = []
    # The answers that now depend on a refused statement, of this cell or an earlier one.
    blocked: Annotated[dict[Name, Refusal], Meta(max_length=5000)] = {}


class Isolate(Message, frozen=True):
    """Until Release, let nothing done to these answers reach the notebook's state."""

    answers: list[str]
    seed: int


class Isolated(Message, frozen=True):
    kept: bool  # False if the process cannot do that, and must be replaced afterwards.


class Release(Message, frozen=True):
    pass


class Operate(Message, frozen=True):
    """Do one thing to an answer or a handle, once for each packed list of arguments."""

    target: Name | int
    action: Action
    calls: Annotated[list[bytes], Meta(max_length=MAX_CALLS)]


class Returned(Message, frozen=True):
    results: Annotated[list[bytes | Raised], Meta(max_length=MAX_CALLS)]


class ListNames(Message, frozen=True):
    """The library names that an answer can reach or, with no answer, the notebook's own names."""

    answer: str | None


class Listed(Message, frozen=True):
    names: Names


class Help(Message, frozen=True):
    """Call a function of a small module of ours, which finds `namespace` and `folder` defined."""

    module: str  # Its source.
    function: str
    arguments: bytes  # MessagePack, as is the one result that is Returned.


class Done(Message, frozen=True):
    pass


ToStudent = Begin | Help | Run | Isolate | Release | Operate | ListNames | Returned
ToJudge = Done | Ran | Isolated | Returned | Listed | Operate
