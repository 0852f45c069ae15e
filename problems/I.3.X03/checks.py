from networks import random_layers, widths_of

problem = Problem("Tanh is a sigmoid in disguise", strand="mathematics", points=4)


def logistic(z):
    return 1 / (1 + np.exp(-z))


def output(layers, x, activation):
    for depth, (W, b) in enumerate(layers):
        x = np.dot(activation(x) if depth else x, W) + b
    return x


@problem.check(points=1)
def rescaled_sigmoid(tanh_from_sigmoid):
    """The three numbers (a, k, c) make a σ(kz) + c equal to tanh z."""
    a, k, c = map(float, tanh_from_sigmoid)
    for z in (0, 1, -0.5, 4):
        yours = a * logistic(k * z) + c
        assert close(yours, np.tanh(z), atol=1e-6), (
            f"At z = {z}: {yours:.7g}, not {np.tanh(z):.7g}."
        )


problem.formula("tanh_prime_in_t", {"t": (-1, 1)}, points=1)


@problem.check(repeat=12, keeps_arguments=True)
def same_function(to_sigmoid_network, rng, size):
    """The sigmoid network has the tanh network's widths and outputs, at any depth."""
    widths = [[1, 1, 1], [2, 2, 2], [2, 3, 1], [3, 2], [3, 3, 3, 3], [1, 4, 2, 3, 5, 2]][size - 1]
    layers, X = random_layers(rng, widths, 2), rng.normal(size=(6, widths[0])).round(1)
    converted = to_sigmoid_network(layers)
    assert widths_of(converted) == widths, f"Widths {widths} became {widths_of(converted)}."
    gap = np.abs(output(converted, X, logistic) - output(layers, X, np.tanh)).max()
    assert gap <= 1e-9, f"For a network of widths {widths}, the outputs differ by {gap:.3g}."
