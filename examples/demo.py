"""Grades the made-up class in `examples/class`, and shows one student's feedback."""

import subprocess
import sys
from pathlib import Path

from grader.runtime.session.launch import why_no_sandbox

ROOT = Path(__file__).resolve().parents[1]
BOOK = ["--gradebook", "grades/demo/gradebook.sqlite"]  # Apart from any real class.


def run(*arguments: str) -> int:
    print(f"\n$ grader {' '.join(arguments)}", flush=True)
    return subprocess.run([sys.executable, "-m", "grader", *arguments], cwd=ROOT).returncode


def main() -> int:
    unconfined = ["--no-sandbox"] if (reason := why_no_sandbox()) else []
    if reason:
        print(f"Grading our own examples unconfined, since {reason}.")
    else:
        print("Grading the example class inside the sandbox.")
    # It exits with 1, because one example is cut short and gets no score.
    run("grade", "I.3", "examples/class", "--time-limit", "2", "--fresh", *BOOK, *unconfined)
    return run("show", "I.3", "a-few-mistakes", *BOOK)


if __name__ == "__main__":
    sys.exit(main())
