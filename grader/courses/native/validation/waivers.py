"""What an author has declared harmless, and how to declare more."""

import json
import tomllib
from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import Struct

from grader.errors import BrokenProblem
from grader.judge.problem import ProblemFolder


class _File(Struct, forbid_unknown_fields=True):
    mutants: dict[str, str] = {}
    secrets: dict[str, str] = {}


@dataclass(frozen=True)
class Waivers:
    """Each table maps what validation would report to the reason why it does no harm."""

    mutants: dict[str, str]
    secrets: dict[str, str]
    in_notebook: bool

    def how_to_add(self, table: Literal["mutants", "secrets"], waived: str) -> str:
        if not self.in_notebook:
            key = json.dumps(waived, ensure_ascii=False)
            return f'add this under [{table}] in waivers.toml:\n{key} = "the reason"'
        word = "waive secret" if table == "secrets" else "waive"
        return f"add this line to a check cell:\n# {word} {waived} because THE REASON"


def read_waivers(problem: ProblemFolder, in_notebook: bool) -> Waivers:
    try:
        found = msgspec.convert(tomllib.loads(problem.text("waivers.toml")), _File)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise BrokenProblem(f"{problem.label('waivers.toml')}: {error}. Fix the table.") from None
    for waived, reason in (found.mutants | found.secrets).items():
        if not reason.strip():
            raise BrokenProblem(f"{problem.label('waivers.toml')}: give a reason for {waived!r}.")
    return Waivers(found.mutants, found.secrets, in_notebook)
