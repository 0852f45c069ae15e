import torch

problem = Problem("Softmax")
problem.ban("softmax", "torch.softmax", "torch.nn.functional.softmax")


@problem.cases("softmax", count=20)
def small_batches(rng, size):
    """Normalises each row."""
    return [torch.tensor(rng.integers(-3, 4, (size, size + 1)), dtype=torch.float32)]
