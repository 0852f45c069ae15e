"""Fills the templates, and wraps a fragment as a page that needs no other file."""

import functools
from collections.abc import Callable
from importlib import resources
from pathlib import Path

import jinja2
from markupsafe import Markup

from grader.feedback.html import details_html, with_code
from grader.feedback.model import STATUS_WORDS, ProblemFeedback
from grader.reports.markdown import render_markdown
from grader.results import points


def fragment(template: str, **values: object) -> Markup:
    return Markup(_templates().get_template(template).render(values))


def problem_fragment(problem: ProblemFeedback) -> Markup:
    return fragment("problem.html", problem=problem)


def page(title: str, body: Markup) -> bytes:
    return fragment("page.html", title=title, body=body).encode(errors="replace")


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b"Shared by the reports and the site" in file.read(1000)  # The style sheet's start.


def _counted(count: float, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{points(count)} {noun}s"


_cached = functools.lru_cache(maxsize=1024)
FILTERS: dict[str, Callable[..., object]] = {  # The site's templates have these too.
    "points": points,
    "percent": "{:.0%}".format,
    "counted": _counted,
    "in_words": STATUS_WORDS.get,
    "with_code": lambda text: Markup(with_code(text)),
    "details": lambda details: Markup(details_html(details)),
    "problem_card": problem_fragment,
    "summary": lambda feedback: fragment("summary.html", feedback=feedback),
    "markdown": render_markdown,
    # A whole class shares its prompts and hints, so each is typeset once.
    "shared_markdown": _cached(render_markdown),
    # A hint is a docstring, in which p**L is a power and __init__ a name.
    "hint": _cached(functools.partial(render_markdown, emphasis=False)),
}


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= FILTERS
    style = resources.files("grader.reports").joinpath("style.css").read_text(encoding="utf-8")
    templates.globals["style"] = Markup(style)
    return templates
