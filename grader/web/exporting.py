"""The forms that export, which an assignment's pages and the term's share."""

import functools
import io
from collections.abc import Mapping

from flask import render_template, send_file
from flask.typing import ResponseReturnValue

from grader.gradebook.grades import Grades
from grader.gradebook.term import Term
from grader.grading.records import present_parts
from grader.reports.export import Present, Request, export
from grader.web.context import field, site
from grader.web.transfers import data_address, saved_uploads, scratch


def download(source: Grades | Term, filename: str) -> ResponseReturnValue:
    """The page that offers it shows the caveats."""
    with scratch() as folder:
        export(source, lambda _: (), Request(folder / filename))
        content = io.BytesIO((folder / filename).read_bytes())
    return send_file(content, as_attachment=True, download_name=filename)


def fill_in(
    source: Grades | Term, columns: Mapping[str, str], **page: object
) -> ResponseReturnValue:
    present: Present = functools.partial(present_parts, site().service.root)
    with scratch() as folder:
        into = saved_uploads(folder)[0]
        output = into.with_stem(f"{into.stem}-filled")
        named = {assignment: column for assignment, column in columns.items() if column}
        request = Request(output, into, named, so_far=bool(field("so_far")))
        told = export(source, present, request)
        address = data_address(output)
    return render_template(
        "staff/filled.html", told=told, filename=output.name, address=address, **page
    )
