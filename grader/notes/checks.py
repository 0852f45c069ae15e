"""Why a check could not decide."""

from grader.notes.note import kind


@kind("student")
def doubtful_use(name: str, cell: int) -> str:
    return f"it is not clear whether cell {cell} uses `{name}` in the way that the rule means"


@kind("student")
def carried_from_nothing(earlier: str) -> str:
    return f"it follows from the wrong {earlier}, from which a wrong method would give the same"


@kind("student")
def unread_figure() -> str:
    return "the figure is drawn in a form that the grader cannot read, so it may be right"
