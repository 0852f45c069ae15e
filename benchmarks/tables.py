"""Times the judge's work on one large frame: unpacking, comparing and digesting it."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from grader.judge.plain import packed, unpacked
from grader.values import behaviour
from grader.values.compare import Tolerance, differences


def measure(folder: Path, long: bool) -> Iterator[tuple[str, str]]:
    for rows in (100_000, 1_000_000) if long else (100_000,):
        rng = np.random.default_rng(0)
        frame = pd.DataFrame(rng.normal(size=(rows, 5)), columns=[*"abcde"]).assign(
            group=rng.choice([*"uvwxyz"], rows),
            day=pd.to_datetime(rng.integers(0, 10**9, rows), unit="s"),
            name=[f"customer {number}" for number in range(rows)],
        )
        shuffled = frame.sample(frac=1, random_state=0)
        one_wrong = shuffled.assign(e=shuffled.e.where(shuffled.index != 7, 0))
        for label, answer in (("shuffled", shuffled), ("shuffled, one cell wrong", one_wrong)):
            returned, expected = packed(answer), packed(frame)
            started = time.process_time()
            for difference in differences(unpacked(returned), unpacked(expected), Tolerance()):
                behaviour.of_difference(difference)
            seconds = time.process_time() - started
            yield f"A frame of {rows:,} rows and 8 columns, {label}", f"{seconds:.2f} CPU s"
