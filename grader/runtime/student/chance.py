"""Makes every source of chance repeatable, so that grades are."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# By name, as a notebook may assign to `random.seed`.
from random import Random, getstate, setstate
from random import seed as seed_python

from numpy.random import bit_generator, get_state, set_state
from numpy.random import seed as seed_numpy


def seed(number: int) -> None:
    seed_python(number)
    seed_numpy(number % 2**32)
    vars(bit_generator)["randbits"] = Random(number + 1).getrandbits  # For `default_rng()`.
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(number)


@contextmanager
def restored() -> Iterator[None]:
    """What is drawn in here does not change what the notebook draws next."""
    python_state, numpy_state, entropy = getstate(), get_state(), vars(bit_generator)["randbits"]
    torch = sys.modules.get("torch")
    torch_state = torch.get_rng_state() if torch else None
    try:
        yield
    finally:
        setstate(python_state)
        set_state(numpy_state)
        vars(bit_generator)["randbits"] = entropy
        if torch:
            torch.set_rng_state(torch_state)
