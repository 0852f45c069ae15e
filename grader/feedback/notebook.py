"""Feedback as the self-check shows it. Styles are inline, since notebooks strip style sheets."""

from collections.abc import Sequence
from html import escape

from grader.feedback.html import details_html, with_code
from grader.feedback.model import CheckFeedback, ProblemFeedback
from grader.feedback.text import summary_line, tally
from grader.results import Status

_GREEN, _AMBER, _RED, _GREY = "#2f9e44", "#d98a00", "#e03131", "#868e96"
_LOOKS: dict[Status, tuple[str, str]] = {
    "passed": ("✓", _GREEN),
    "partial": ("◐", _AMBER),
    "needs-review": ("…", _GREY),
    "unanswered": ("○", _GREY),
    "failed": ("✗", _RED),
    "error": ("✗", _RED),
    "timeout": ("✗", _RED),
}
# Backgrounds are translucent, so that they suit a light theme and a dark one.
_STYLES = {
    "tried": "margin:4px 0;white-space:pre-wrap",
    "message": "white-space:pre-wrap",
    "picture": "display:block;max-width:100%;margin:4px 0",
    "rows": "width:fit-content;max-width:100%;overflow-x:auto",
    "caption": f"color:{_GREY};text-align:left",
    "returned": f"background:{_RED}30",
    "expected": f"background:{_GREEN}30",
}


def problem_html(problem: ProblemFeedback) -> str:
    title = f"<b>{escape(problem.id)} {escape(problem.title)}</b> &emsp;{tally(problem)}"
    parts = [f"<div>{title}</div>"]
    parts += [f"<div>{with_code(notice)}</div>" for notice in problem.notices]
    parts += [_check(check) for check in problem.checks]
    parts += [f"<div><b>Hint:</b> {with_code(hint)}</div>" for hint in problem.hints]
    return _card(_LOOKS[problem.status][1], "".join(parts))


def summary_html(problems: Sequence[ProblemFeedback]) -> str:
    rows = []
    for problem in problems:
        texts = [_icon(problem.status), escape(problem.id), escape(problem.title), tally(problem)]
        cells = "".join(f'<td style="text-align:left">{text}</td>' for text in texts)
        rows.append(f"<tr>{cells}</tr>")
    return _card(_GREY, f"<b>{summary_line(problems)}</b><table>{''.join(rows)}</table>")


def _check(check: CheckFeedback) -> str:
    headline = f"<div>{with_code(check.headline)}</div>" if check.headline else ""
    details = details_html(check.details, lambda name: f'style="{_STYLES[name]}"')
    return (
        f'<div style="float:left">{_icon(check.status)}</div>'
        f'<div style="margin-left:1.3em">{headline}{details}</div>'
    )


def _icon(status: Status) -> str:
    symbol, colour = _LOOKS[status]
    return f'<span style="color:{colour}" title="{status}">{symbol}</span>'


def _card(colour: str, body: str) -> str:
    style = f"border-left:4px solid {colour};padding:4px 12px;margin:4px 0;line-height:1.5"
    # The classes keep MathJax off any dollar signs in a student's values.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
