"""Large classes, more cores, and submissions that are hard on the judge."""

import json
from pathlib import Path

from benchmarks.classes import FOUR, make_class
from benchmarks.timing import Figures, Timing, graded_afresh

ERRORS = ["def half(:", "undefined_name", "import nowhere", "np.ones(2) @ np.ones(3)", "1 / 0"]


def measure(folder: Path, long: bool) -> Figures:
    root = make_class(folder / "1000", FOUR, 1000)[0].root
    one, two = (graded_afresh(root, "I.3 in", cores) for cores in (1, 2))
    gain = f"{one.seconds / two.seconds:.2f} times: {two.seconds:.1f} s against {_shown(one)}"
    yield "Two cores against one, 1,000 submissions", gain
    if not long:
        return
    root = make_class(folder / "10000", FOUR, 10_000)[0].root
    yield "10,000 submissions, one core", _shown(graded_afresh(root, "I.3 in"))
    loud = "for _ in range(200): print('x' * 10**6)"
    root = make_class(folder / "loud", FOUR, 10, loud)[0].root
    yield "10 submissions that print 200 MB each", _shown(graded_afresh(root, "I.3 in"))
    root = make_class(folder / "heavy", FOUR, 30, outputs=20 * 10**6)[0].root
    yield "30 submissions with 20 MB of saved outputs", _shown(graded_afresh(root, "I.3 in"))
    root = make_class(folder / "errors", FOUR, 300)[0].root
    for number, path in enumerate(sorted((root / "in").iterdir())):
        path.write_text(_half_finished(path.read_text(), number))
    yield "300 half-finished submissions full of errors", _shown(graded_afresh(root, "I.3 in"))


def _half_finished(text: str, number: int) -> str:
    notebook = json.loads(text)
    answers = [cell for cell in notebook["cells"] if cell["id"].endswith("-answer")]
    for cell in answers[number % 2 :: 2]:
        cell["source"] = cell["source"][: len(cell["source"]) * (number % 9 + 1) // 10]
    notebook["cells"] += [answers[0] | {"source": source} for source in ERRORS * 2]
    return json.dumps(notebook)


def _shown(timing: Timing) -> str:
    return f"{timing.seconds:.1f} s, with the judge at {timing.megabytes:.0f} MB"
