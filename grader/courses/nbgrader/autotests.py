"""Has nbgrader write out each `### AUTOTEST`, with the reference running in our sandbox."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from grader.courses.nbgrader.config import CourseConfig
from grader.errors import GraderError
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig


def write_out_autotests(
    config: CourseConfig,
    path: Path,
    label: str,
    notebook: Any,
    launcher: Callable[[], Launcher],
    session_config: SessionConfig,
) -> None:
    from nbgrader.preprocessors import InstantiateTests

    step = config.make(InstantiateTests)
    asking = [number for number, cell in enumerate(notebook.cells) if _asks(step, cell)]
    if not asking or not step.enabled:
        return
    resources = _load_templates(config, step, path, label, notebook)
    failures: list[str] = []

    def evaluate(code: str) -> str | None:
        run = session.run(code, number + 1)
        if run.error:
            failures.append(f"cell {number + 1} raised {run.error.kind}: {run.error.message}")
        elif run.accident:
            failures.append(f"cell {number + 1} {run.accident.explanation}")
        if number in asking and not run.finished:
            causes = "; ".join(dict.fromkeys([failures[0], failures[-1]]))
            raise GraderError(f"{label}: an AUTOTEST needs the reference to run, but {causes}.")
        texts = [output["data"].get("text/plain") for output in run.outputs if "data" in output]
        return str(step.sanitizer(texts[-1])) if texts and texts[-1] else None

    step._execute_code_snippet = evaluate  # In place of a Jupyter kernel.
    with closing(launcher()) as starter, Session(starter, session_config) as session:
        for number, cell in enumerate(notebook.cells[: asking[-1] + 1]):
            try:
                step.preprocess_cell(cell, resources, number)
            except (ValueError, KeyError) as error:
                raise GraderError(f"{step.autotest_filename} is incomplete: {error}.") from None


def _asks(step: Any, cell: Any) -> bool:
    comments = (line for line in cell.source.split("\n") if line.lstrip().startswith("#"))
    return cell.cell_type == "code" and any(step.autotest_delimiter in line for line in comments)


def _load_templates(
    config: CourseConfig, step: Any, path: Path, label: str, notebook: Any
) -> dict[str, Any]:
    import yaml

    places = [folder / step.autotest_filename for folder in (path.parent, config.root)]
    templates = next(filter(Path.is_file, places), None)
    if templates is None:
        raise GraderError(
            f"{label} has an AUTOTEST, but there is no {step.autotest_filename} beside it or in "
            "the course's folder."
        )
    step.autotest_filename = str(templates)
    own = notebook.metadata.get("kernelspec", {}).get("name")
    try:
        kernels = yaml.safe_load(templates.read_bytes())
        kernel = next((name for name in (own, "python3", "python") if name in kernels), "python3")
        resources = {"kernel_name": kernel, "metadata": {"path": str(path.parent)}}
        step._load_test_template_file(resources)
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise GraderError(f"{templates} is damaged or lacks an entry: {error}") from None
    step.comment_strs[kernel] = "#"
    step.sanitizer = step.sanitizers.get(kernel) or type(step)().sanitizers["python3"]
    step.global_tests_loaded, step.enforce_metadata = True, False
    return resources
