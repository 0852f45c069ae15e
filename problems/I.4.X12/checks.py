from networks import random_layers

problem = Problem("Vanishing and exploding gradients", strand="practice", points=4)


def relu(z):
    return np.maximum(z, 0.0)


def step(z):
    return 1.0 * np.greater(z, 0)


@problem.cases("gradient_norms", count=18, rtol=1e-6, atol=0, keeps_arguments=True)
def shallow(rng, size):
    """Follows the gradient back through layers of any shape, with the activation given."""
    rows, *widths = rng.integers(1 + (size > 4), size // 2 + 3, size // 2 + 3)
    decimals, *pair = [(0, relu, step), (2, np.sin, np.cos)][size % 2]
    X = rng.normal(0, 1.5, (rows, widths[0])).round(decimals) + 0.0
    return [random_layers(rng, widths, decimals), X, *pair]


@problem.cases("gradient_norms", count=4, rtol=1e-6, atol=0, keeps_arguments=True)
def deep(rng, size):
    """Stays accurate where the gradient vanishes or explodes."""
    layers, X = random_layers(rng, [3] * (5 * size - 4), 2), rng.normal(size=(2, 3)).round(2)
    if size % 2:  # Large weights of both signs would be chaotic, and rounding would decide.
        return [[(abs(W), abs(b)) for W, b in layers], abs(X), relu, step]
    return [[(W / 100, b) for W, b in layers], X, np.sin, np.cos]


@problem.cases("growth_per_layer", points=1, count=12, rtol=1e-6, atol=0, keeps_arguments=True)
def uneven_steps(rng, size):
    """Finds the factor for each layer, when the layers differ, and when the sizes are tiny."""
    powers = rng.uniform(-size, size, size + 1) - 50 * (size == 6)
    return [[float(f"{10**power:.2g}") for power in powers]]


SYMBOLS = {"n": "positive integer", "v": "positive", "L": "positive integer"}
problem.formula("relu_gradient_growth", SYMBOLS, points=1)
