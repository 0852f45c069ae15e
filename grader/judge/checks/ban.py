"""`problem.ban`: an answer earns nothing if it uses what the student was to write."""

from typing import Self

from grader.judge.checks.base import PASSED, Check, Declarations, Finding, Observed, SolutionFails
from grader.runtime.wire.messages import Listed, ListNames
from grader.runtime.wire.peer import JudgePeer


def declare(problem: Declarations, answer: str, *names: str) -> None:
    """The answer earns nothing if it uses one of these, such as "scipy.special.expit"."""
    check = BanCheck(
        name=f"{answer}_shortcuts",
        about=f"`{answer}` does not use {_listed(names)}.",
        answers=(answer,),
        points=0,
        names=names,
    )
    problem.checks.append(check)


class BanCheck(Check, frozen=True, kw_only=True):
    names: tuple[str, ...]

    def rules(self) -> list[str]:
        return [f"`{self.answers[0]}` may not use {_listed(self.names)}."]

    def observe(self, peer: JudgePeer) -> Observed:
        reply = peer.ask(ListNames(self.answers[0]))
        reached = set(reply.names) if isinstance(reply, Listed) else set()
        used = []
        for name in self.names:
            package, *_, last = name.split(".")
            if reached & {f"{package}.{last}", f"*.{last}"}:
                used.append(name)
        return Observed(complaints=tuple(used))

    def expecting(self, observed: Observed) -> Self:
        if observed.complaints:
            raise SolutionFails(f"it uses {observed.complaints[0]}")
        return self

    def assess(self, observed: Observed) -> Finding:
        if not observed.complaints:
            return PASSED
        used = f"`{self.answers[0]}` uses `{observed.complaints[0]}`"
        text = f"{used}, but the task is to write that yourself."
        return Finding.saying("failed", text, size=0, behaviour=used)

    def forfeits(self, other: Check) -> bool:
        return self.answers[0] in other.answers


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)
