"""`problem.snippet`: ordinary code that runs beside the answer and beside the solution.

Its asserts must hold, and its last value, its printing and its exception must be the solution's.
`judge.snippets` rewrites it so that the comparing is done here, in the judge.
"""

import ast
import hashlib
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar, Self, Unpack

import msgspec
from msgspec.structs import replace

from grader.details import Call, Detail, Message, Mismatch
from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    Observed,
    Raises,
    Solution,
    SolutionFails,
    is_kind_of,
    names_of_errors,
)
from grader.judge.effects import Fault
from grader.judge.snippets.output import ExpectedOutput
from grader.judge.snippets.program import Program
from grader.judge.snippets.shown import ShownValue
from grader.judge.snippets.sites import AssertionSite
from grader.notebook.source import names_in, without_magics
from grader.runtime.wire.messages import (
    Capture,
    Effects,
    Hit,
    Inputs,
    Kind,
    Raised,
    RunSnippet,
    SnippetRan,
)
from grader.runtime.wire.peer import JudgePeer
from grader.values import behaviour, packing
from grader.values.compare import Tolerance
from grader.values.tolerance import Options

# From a line with no `raise`, these are slips in the solution and not what it is meant to do.
_SLIPS = {"NameError", "TypeError", "AttributeError", "ImportError", "OSError", "SyntaxError"}
_EVERYTHING = Capture(printed=True, files=True, figures=True)
_AFTER_CASES = 10**9  # A failing call with its smallest input teaches more, so it is shown first.


def declare(
    problem: Declarations,
    source: str,
    *,
    name: str | None = None,
    about: str | None = None,
    points: float | None = None,
    practice: bool = True,
    answers: Sequence[str] | None = None,
    setup: str = "",
    asserts_only: bool = False,
    raises: Raises = (),
    typed: Sequence[object] | None = None,
    **comparison: Unpack[Options],
) -> None:
    """Code that must do with the student's answer what it does with the solution.

    It sees the notebook's names, and what it needs from `setup` and from earlier snippets.
    `typed` are the lines that `input()` gets.
    """
    source = textwrap.dedent(source).strip("\n")
    try:
        if not ast.parse(without_magics(source)).body:
            raise ValueError("this snippet has no code")
    except SyntaxError as error:
        raise ValueError(
            f"line {error.lineno} of this snippet is not Python: {error.msg}"
        ) from None
    earlier = [check for check in problem.checks if isinstance(check, SnippetCheck)]
    check = SnippetCheck(
        name=name or f"snippet_{len(earlier) + 1}",
        about=about or "",
        answers=(answers,) if isinstance(answers, str) else tuple(answers or ()),
        points=points,
        practice=practice,
        source=source,
        earlier=(textwrap.dedent(setup), *(each.source for each in earlier)),
        order=len(earlier),
        asserts_only=asserts_only,
        raises=names_of_errors(raises),
        inputs=Inputs(None if typed is None else tuple(map(str, typed))),
        tolerance=Tolerance.of(**comparison),
    )
    problem.checks.append(check)


class SnippetCheck(Check, frozen=True, kw_only=True):
    source: str
    earlier: tuple[str, ...]
    order: int
    asserts_only: bool
    raises: tuple[str, ...]
    inputs: Inputs
    tolerance: Tolerance
    # The rest is learnt from the solution.
    request: RunSnippet | None = None  # What runs beside the answer.
    recording: RunSnippet | None = None  # What runs beside the solution.
    statements: tuple[str, ...] = ()
    sites: tuple[AssertionSite, ...] = ()
    shown: tuple[ShownValue, ...] = ()
    output: ExpectedOutput = ExpectedOutput()
    solution_digest: bytes = b""  # Most right answers send the very same bytes as the solution.

    reads_notebook: ClassVar[bool] = True

    def with_answers(self, stub: Sequence[str], solution: Sequence[str]) -> Self:
        used = self.names_used()
        found = [name for name in stub if name in used] or [n for n in solution if n in used]
        answers = self.answers or tuple(found or stub)
        subject = ", ".join(f"`{name}`" for name in answers) or "your answer"
        about = self.about or f"{'A' if self.practice else 'A hidden'} test of {subject}."
        return replace(self, answers=answers, about=about)

    def names_used(self) -> set[str]:
        return names_in(ast.parse(without_magics(self.source))).used

    def answer_kind(self) -> Kind:
        return "any"

    def rules(self) -> list[str]:
        subject = f"`{self.answers[0]}`" if self.answers else "your code"
        options = self.tolerance.sentences(self.answers[0]) if self.answers else []
        return [*self.output.rules(subject), *options]

    def stated_tolerance(self) -> tuple[float, float] | None:
        return self.tolerance.as_stated() if self.answers else None

    def prepare(self, solution: Solution) -> Self:
        seed, around = int(solution.rng.integers(2**31)), solution.surroundings
        # A last line such as `f(3) == 9` is an assertion, if it is true of the solution.
        for last_holds in (True, False):
            program = Program(self.source, self.earlier, around, self.asserts_only, last_holds)
            recording = RunSnippet(
                program=program.for_solution(),
                copied=program.names,
                capture=_EVERYTHING,
                inputs=self.inputs,
                seed=seed if program.uses_chance else None,
                reseeds=program.expects_from_chance,
            )
            ran = solution.step(partial(_run, recording))
            if not (ran.raised and program.asserts_last_value):
                break
        ready = replace(self, recording=recording, statements=tuple(program.statements))
        ready = replace(ready, raises=ready._expected_error(ran, solution))
        data_answers = {name for name, kind in solution.kinds.items() if kind != "function"}
        ready = ready._with_sites(program, ran, data_answers)
        output = ready._output(ran, around.solution_prints).expecting(ran.effects)
        holds_an_answer = not data_answers.isdisjoint(program.names)
        ready = replace(ready, output=replace(output, holds_an_answer=holds_an_answer))
        # Files and figures that are not compared are still cleared away.
        capture = Capture(
            printed=True, files=bool(ran.effects.files), figures=bool(ran.effects.figures)
        )
        judged = {site.number for site in ready.sites if site.decided_by == "judge"}
        # The student's program is tried on the solution, so a flaw in it costs no student a point.
        for hiding in (True, False):
            text = program.for_student(judged, hiding)
            ready = replace(ready, request=replace(recording, program=text, capture=capture))
            observed = solution.step(ready.observe)
            if ready.assess(observed).status == "passed":
                return replace(ready, solution_digest=_digest(observed))
        raise SolutionFails(
            "it gives another result when the snippet is run again. Seed whatever it leaves to "
            "chance, and let the snippet make the objects that it changes"
        )

    def _expected_error(self, ran: SnippetRan, solution: Solution) -> tuple[str, ...]:
        raised, statement = ran.raised, self.statements[ran.statement]
        if raised is None:
            if self.raises:
                raise SolutionFails(f"the snippet does not raise {self.raises[0]}")
            return ()
        if ran.statement == len(self.statements) - 1 and raised.kind != "NotImplementedError":
            if is_kind_of(raised, self.raises):
                return self.raises
            lines = solution.code.sources.get(raised.cell, "").split("\n")
            line = "".join(lines[raised.line - 1 : raised.line])
            on_purpose = re.search(r"\b(raise|assert)\b", line)
            may_be_meant = on_purpose or _SLIPS.isdisjoint((raised.kind, *raised.bases))
            is_a_call = not re.match(r"(assert|for|while|if|with|try)\b", statement)
            if raised.cell and may_be_meant and is_a_call and not self.asserts_only:
                return (raised.kind,)
        said = f"{raised.kind}: {raised.message}" if raised.message else raised.kind
        raise SolutionFails(f"its snippet raised {said}, at:\n{textwrap.indent(statement, '  ')}")

    def _with_sites(self, program: Program, ran: SnippetRan, data_answers: set[str]) -> Self:
        sites, shown = [], []
        for number, site in enumerate(program.sites):
            hits = [hit for hit in ran.hits if hit.site == number]
            if site.assertion:
                sites.append(AssertionSite.of(number, site, hits))
                continue
            for hit in hits:
                value = ShownValue.of(
                    hit, site.source, self.tolerance, bool(site.reads & data_answers)
                )
                # It does no harm for a function that draws to return its axes as well.
                if value and not (ran.effects.figures and value.expected is None):
                    shown.append(value)
        return replace(self, sites=tuple(sites), shown=tuple(shown))

    def _output(self, ran: SnippetRan, solution_prints: bool) -> ExpectedOutput:
        done, has_assertions = ran.effects, any(site.visits for site in self.sites)
        has_value = any(each.expected is not None for each in self.shown)
        judges_more = has_assertions or has_value or bool(self.raises)
        answer_prints = done.printed != ran.own_printing
        compared = Capture(
            printed=not self.asserts_only,
            files=not (self.asserts_only or judges_more),
            figures=not (self.asserts_only or judges_more),
        )
        did_something = done.printed or done.files or done.figures
        if not (judges_more or self.sites or self.asserts_only or self.shown or did_something):
            raise SolutionFails(
                "its snippet has nothing to compare. Let it assert something, print, or end in a "
                "value that is data and not an object"
            )
        # A function that prints on other calls may be here to show that it prints nothing.
        wants_silence = solution_prints and not (judges_more or did_something or self.sites)
        only_own = not answer_prints and not wants_silence
        return ExpectedOutput(compared=compared, only_own_printing=only_own)

    def carried(self, solution: Solution) -> Self:
        assert self.recording is not None
        ran = solution.step(partial(_run, replace(self.recording, goes_on=True)))
        if ran.raised and not is_kind_of(ran.raised, self.raises):
            raise SolutionFails(ran.raised.kind)
        hits = {site.number: [h for h in ran.hits if h.site == site.number] for site in self.sites}
        shown = []
        for each, hit in zip(self.shown, self._shown_hits(ran), strict=True):
            value = hit and ShownValue.of(hit, each.source, self.tolerance, each.is_an_answer)
            if not value:
                raise SolutionFails("it shows no value")
            shown.append(value)
        return replace(
            self,
            sites=tuple(site.expecting(hits[site.number]) for site in self.sites),
            shown=tuple(shown),
            output=self.output.expecting(ran.effects),
            solution_digest=b"",
        )

    def expected_values(self) -> list[bytes]:
        visits = [visit for site in self.sites for visit in site.visits]
        operands = [value for visit in visits for value in visit.instead or visit.expected]
        return [*operands, *(each.value.expected or b"" for each in self.shown)]

    def observe(self, peer: JudgePeer) -> Observed:
        assert self.request is not None
        return Observed((msgspec.msgpack.encode(_run(self.request, peer)),))

    def assess(self, observed: Observed) -> Finding:
        if _digest(observed) == self.solution_digest:
            return PASSED
        assert isinstance(observed.results[0], bytes)
        ran = msgspec.msgpack.decode(observed.results[0], type=SnippetRan)
        faults = list(self._assertion_faults(ran))
        error = None if self._is_expected(ran) else ran.raised
        if error and not faults:
            return self._error(error, ran)
        if not error:
            faults += self._other_faults(ran)
        if not faults:
            return PASSED
        marks = behaviour.digest(fault.mark for fault in faults)
        finding = Finding("failed", self._told(faults[0].details), size=self._size, behaviour=marks)
        return finding.held_if(all(fault.is_unread for fault in faults))

    @property
    def _size(self) -> float:
        return _AFTER_CASES * (1 if self.practice else 2) + self.order

    def _is_expected(self, ran: SnippetRan) -> bool:
        is_last = ran.statement == len(self.statements) - 1
        return ran.raised is None or (is_last and is_kind_of(ran.raised, self.raises))

    def _assertion_faults(self, ran: SnippetRan) -> Iterator[Fault]:
        sites, counts = {site.number: site for site in self.sites}, Counter[int]()
        for hit in ran.hits:
            if hit.site in sites and (fault := sites[hit.site].fault_at(counts[hit.site], hit)):
                yield Fault(fault.details, b"%d %d " % (hit.site, counts[hit.site]) + fault.mark)
            counts[hit.site] += 1

    def _other_faults(self, ran: SnippetRan) -> Iterator[Fault]:
        counts = Counter(hit.site for hit in ran.hits)
        yield from filter(None, (site.fault_in_count(counts[site.number]) for site in self.sites))
        if self.raises and ran.raised is None:
            raised = Mismatch("no exception", self.raises[0], "raised")
            yield Fault((Call(self.statements[-1]), raised), b"no exception")
        if fault := self.output.fault(ran, self.tolerance):
            yield fault._replace(details=(Call("\n".join(self.statements[-8:])), *fault.details))
        yield from filter(None, map(ShownValue.fault, self.shown, self._shown_hits(ran)))

    def _shown_hits(self, ran: SnippetRan) -> list[Hit | None]:
        hits = {
            each.site: iter([h for h in ran.hits if h.site == each.site]) for each in self.shown
        }
        return [next(hits[each.site], None) for each in self.shown]

    def _error(self, raised: Raised, ran: SnippetRan) -> Finding:
        counts = Counter(hit.site for hit in ran.hits)
        waiting = [
            site
            for site in self.sites
            if site.statement == ran.statement and counts[site.number] < len(site.visits)
        ]
        context = self.working_on(ran.statement)
        if len(waiting) == 1:  # Its next visit says which case was being tried.
            context = self._told(waiting[0].lead(counts[waiting[0].number]))
        mark = behaviour.digest([f"{ran.statement} {len(ran.hits)} {raised.kind}".encode()])
        if raised.kind in ("AssertionError", "Failed") and not raised.cell:
            said = Message(raised.message or "This does not hold.", secret=not self.practice)
            return Finding("failed", (*context, said), size=self._size, behaviour=mark)
        return replace(Finding.of_error(raised, *context, size=self._size), behaviour=mark)

    def working_on(self, progress: int) -> tuple[Detail, ...]:
        return self._told((Call(self.statements[min(progress, len(self.statements) - 1)]),))

    def _told(self, details: Sequence[Detail]) -> tuple[Detail, ...]:
        """A hidden snippet has the same values for everyone, so they wait for the deadline."""
        if self.practice:
            return tuple(details)
        return Message("A hidden test failed."), *(replace(each, secret=True) for each in details)

    def for_practice(self, graded: Self) -> Check:
        shown = [value for each in self.shown if (value := each.for_practice())]
        output = self.output.for_practice(self.tolerance)
        if output is None or len(shown) < len(self.shown):
            return self.for_grading_only()
        shipped = replace(self, earlier=(), recording=None, solution_digest=b"")
        return replace(shipped, shown=tuple(shown), output=output)

    def shipped_text(self) -> str:
        return f"{self.source}\n{self.request.program if self.request else ''}"

    def is_guessable(self) -> bool:
        values = (each.expected for each in self.shown if each.is_an_answer)
        is_a_choice = [isinstance(v, bool) or (isinstance(v, str) and len(v) == 1) for v in values]
        return bool(is_a_choice) and all(is_a_choice)

    def weaknesses(self) -> list[str]:
        if self.asserts_only and not self.sites:
            return ["it has no assertion of its own, so it passes unless some code raises"]
        return [weakness for site in self.sites if (weakness := site.weakness())]


def _run(request: RunSnippet, peer: JudgePeer) -> SnippetRan:
    ran = peer.ask(request)
    if not isinstance(ran, SnippetRan):
        raised = Raised("RuntimeError", "the reply did not fit the request")
        return SnippetRan([], Effects(), "", raised, 0)
    values = [ran.effects.figures, *(value for hit in ran.hits for value in hit.operands)]
    if not all(packing.within(value, peer.limit) for value in values if value):
        return SnippetRan([], Effects(), "", Raised("Unsendable", ""), 0)
    return replace(ran, statement=max(0, ran.statement))


def _digest(observed: Observed) -> bytes:
    assert isinstance(observed.results[0], bytes)
    return hashlib.blake2b(observed.results[0]).digest()
