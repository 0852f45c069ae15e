"""Every message between the judge and a student process. Each request gets one reply."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["function", "formula", "number", "value", "any"]
Action = Literal["call", "read", "getattr", "setattr", "getitem", "list", "len", "operator"]
RefusalKind = Literal["input", "network", "path", "library", "system"]
Text = Annotated[str, Meta(max_length=2000)]
Name = Annotated[str, Meta(max_length=200)]
Names = Annotated[list[Name], Meta(max_length=5000)]
MAX_CALLS = 10_000
EXIT_AFTER_KILL = 128 + 9  # As in a shell: the code of a process whose child met SIGKILL.
MAX_HITS = 100_000
MAX_PRINTED = 1_000_000
MAX_FILES = 50
MAX_PICTURES = 4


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
    bases: Annotated[tuple[Name, ...], Meta(max_length=20)] = ()  # The names of its base classes.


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


class Capture(Struct, frozen=True, array_like=True):
    """Which effects of a call to report."""

    printed: bool = False
    arguments: bool = False
    files: bool = False
    figures: bool = False  # As data.
    pictures: bool = False  # The same figures, as images.
    take: int = 0  # How many items of a returned iterator are wanted. 0 stands for all.
    gradients: bool = False  # Return those of the result along with it.


class Inputs(Struct, frozen=True, array_like=True):
    """What a call can read besides its arguments."""

    typed: tuple[str, ...] | None = None  # The lines that `input()` gets.
    files: dict[str, bytes] = {}


class Effects(Struct, frozen=True, array_like=True):
    """What a call did besides returning."""

    printed: str = ""
    arguments: bytes | None = None  # As the call left them, unless they pack as they came.
    files: Annotated[dict[Name, bytes], Meta(max_length=MAX_FILES)] = {}
    figures: bytes | None = None
    pictures: Annotated[list[bytes], Meta(max_length=MAX_PICTURES)] = []
    lines_read: int = 0


ONLY_ARGUMENTS, NO_INPUTS, NO_EFFECTS = Capture(arguments=True), Inputs(), Effects()


class Operate(Message, frozen=True):
    """Do one thing to an answer or a handle, once for each packed list of arguments."""

    target: Name | int
    action: Action
    calls: Annotated[list[bytes], Meta(max_length=MAX_CALLS)]
    capture: Capture | None = None
    inputs: Annotated[list[Inputs], Meta(max_length=MAX_CALLS)] = []  # With `capture`.


class Returned(Message, frozen=True):
    results: Annotated[list[bytes | Raised], Meta(max_length=MAX_CALLS)]
    effects: Annotated[list[Effects], Meta(max_length=MAX_CALLS)] = []  # With `capture`.


class RunSnippet(Message, frozen=True):
    program: str
    copied: list[str]  # The notebook's names whose data it must not change for good.
    capture: Capture
    inputs: Inputs
    seed: int | None  # For a snippet that draws random numbers.
    reseeds: bool  # Whether to seed again after each assertion.
    goes_on: bool = False  # Past an assertion that does not hold.


class Hit(Struct, frozen=True, array_like=True):
    """A snippet reached one of its assertions, or showed a value."""

    site: int
    operands: Annotated[list[bytes | None], Meta(max_length=100)]  # None if it is not data.
    inputs: Text = ""  # The case that was being tried, as in "n = 3".
    held: bool | None = None  # None where the judge is to decide.
    equals_everything: bool = False  # An operand does.
    shown: Annotated[list[Text], Meta(max_length=2)] = []  # The operands, where it did not hold.


class SnippetRan(Message, frozen=True):
    hits: Annotated[list[Hit], Meta(max_length=MAX_HITS)]
    effects: Effects
    own_printing: str  # What the snippet printed itself, and not through an answer.
    raised: Raised | None
    statement: int  # The last top-level statement that it began.


class Bind(Message, frozen=True):
    """Gives these names packed values, and puts back whatever the last Bind replaced."""

    values: dict[str, bytes]
    for_good: bool = False  # The next Bind leaves these as they are.


class ListNames(Message, frozen=True):
    """The notebook's own names."""


class Listed(Message, frozen=True):
    names: Names


class Help(Message, frozen=True):
    """Call a function of a small module of ours, which finds `namespace` and `folder` defined."""

    module: str  # Its source.
    function: str
    arguments: bytes  # MessagePack, as is the one result that is Returned.


class Done(Message, frozen=True):
    pass


ToStudent = (
    Begin | Help | Run | Isolate | Release | Operate | RunSnippet | Bind | ListNames | Returned
)
ToJudge = Done | Ran | Isolated | Returned | SnippetRan | Listed | Operate
