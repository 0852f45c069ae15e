"""The errors that are meant for people."""


class GraderError(Exception):
    """Bad input or a bad set-up. The message names the file, the cause and the fix."""


class WrongCall(GraderError):
    """The command asked for something that does not exist, such as an unknown assignment."""


class BrokenProblem(GraderError):
    """The author's files are at fault. No student loses points for it."""
