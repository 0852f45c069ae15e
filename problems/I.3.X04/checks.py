problem = Problem("ReLU, its leak and its kink", strand="basics", points=2)
ALPHAS = [0.0, 0.01, 0.1, 0.2, 0.25, 0.9]


def pre_activations(rng, size):
    """Integers or floats; then large and tiny ones. Both signs and 0 are always there."""
    z = rng.permutation([-1, 0, 1] * [1, 1, 2, 2, 4, 4][size - 1])
    z = z * rng.integers(1, 10, z.size) * [1, 0.25, 1, 0.5, 2.0**20, 2.0**-200][size - 1]
    return z.reshape([(3,), (3,), (2, 3), (6, 1), (3, 4), (2, 3, 2)][size - 1])


@problem.cases("relu", count=12, atol=0, plot=(-3, 3), keeps_arguments=True)
def rectifies(rng, size):
    """Computes ReLU."""
    return [pre_activations(rng, size)]


@problem.cases("relu_prime", count=24, atol=0, keeps_arguments=True)
def chosen_subgradient(rng, size):
    """Gives ReLU's slope, and `at_zero` exactly at the kink."""
    return [pre_activations(rng, size), float(rng.choice([0, 0.1, 0.25, 0.3, 0.5, 0.5, 0.75, 1]))]


@problem.cases("leaky_relu", count=24, atol=0, keeps_arguments=True)
def leaks(rng, size):
    """Computes LeakyReLU with the slope that it is given."""
    return [pre_activations(rng, size), float(rng.choice(ALPHAS))]


@problem.cases("leaky_relu_prime", count=24, atol=0, keeps_arguments=True)
def left_slope_at_the_kink(rng, size):
    """Gives LeakyReLU's slope, and the left one at the kink."""
    return leaks(rng, size)
