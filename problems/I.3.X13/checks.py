from networks import widths_of

problem = Problem("Dead forever?", strand="practice", points=3)


@problem.cases("incoming_gradients", count=36, atol=1e-9, keeps_arguments=True)
def on_off_and_at_the_kink(rng, size):
    """Passes the gradient through the units that fire, and through no others."""
    n, d, m = rng.integers(1, size + 1, 3)
    X, W, b = (rng.integers(-2, 3, shape) * 0.5 for shape in [(n, d), (d, m), m])
    scale = 2.0**-200 if size == 5 else 1  # A unit fires however small its positive z is.
    return [X, W * scale, b * scale, rng.normal(0, 2, (n, m)).round(1) + 0.0]


def pre_activations(layers, x):
    signal = np.array([x])
    for W, b in layers:
        yield (z := np.dot(signal, W) + b)
        signal = z * (z.real > 0)


@problem.check
def one_step_revives_it(comeback):
    """A dead unit of the second hidden layer fires after one step."""
    layers, x, y = comeback()
    x, y, widths = float(x), float(y), widths_of(layers)
    fits = len(widths) == 4 and widths[0] == widths[3] == 1 and max(widths) <= 4
    assert fits, f"The widths are {widths}, not [1, at most 4, at most 4, 1]."
    (W, b), *above = layers
    _, before, (output,) = pre_activations(layers, x)
    assert (before < 0).any(), f"The second layer has z = {before}, so none of it is dead."
    # An imaginary nudge gives exact derivatives, without handing students the backward pass.
    nudged = [[*pre_activations([(W, b + 1j * e), *above], x)][2][0] for e in np.eye(widths[1])]
    step = 0.1 * (y - output) * np.imag(nudged)
    assert step.any(), "No gradient reaches the first layer. It needs an error, and a live path."
    _, after, _ = pre_activations([(W + x * step, b + step), *above], x)
    after = after.round(12) + 0.0  # Rounding error must not lift a unit that lands on 0.
    moved = ", ".join(f"from {p:g} to {q:g}" for p, q in zip(before, after, strict=True) if p < 0)
    assert (after[before < 0] > 0).any(), f"Where z was negative, the step takes it {moved}."
