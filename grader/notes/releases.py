"""What a notebook was handed, where that is not what the course now holds."""

from collections.abc import Sequence

from grader.notes.note import kind


@kind("staff")
def older_release(date: str, problems: Sequence[str]) -> str:
    return f"worked from the older release of {date}, which differs in {', '.join(problems)}"


@kind("student")
def given_cell_edited(cell: int) -> str:
    return f"cell {cell} was given and has been changed; the work is judged on what was handed out"


@kind("student")
def unknown_release(cell: int) -> str:
    return f"cell {cell} is not as in any release on record, and the points may depend on that"


@kind("student")
def passes_only_as_edited(cell: int) -> str:
    return f"it earns more with cell {cell} as it was edited than as it was handed out"


@kind("student")
def changed_since_release() -> str:
    return "the problem or its data has changed since this notebook was handed out"
