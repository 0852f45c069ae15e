import torch

problem = Problem("A straight-through gradient")


@problem.cases("round_through", count=20, gradients=True)
def any_numbers(rng, size):
    """Rounds, and lets the gradient pass."""
    return [torch.tensor(rng.uniform(-3, 3, size).round(2), requires_grad=True)]
