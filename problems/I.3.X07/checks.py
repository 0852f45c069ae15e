problem = Problem("What a polynomial activation costs", strand="theory", points=2)

problem.formula("network_degree", {"p": "positive integer", "L": "positive integer"}, points=0.5)


@problem.cases("square_network_coefficients", points=1, count=36, atol=1e-9, keeps_arguments=True)
def any_width(rng, size):
    """Expands a network of squares into a parabola's coefficients."""
    w, b, v = rng.normal(0, 2, (3, size)).round(rng.choice([0, 2])) + 0.0
    if rng.random() < 0.25:  # The parabola may be flat, and still has three coefficients.
        w = np.zeros_like(w)
    return [w, b, v, round(rng.normal(0, 2), 1)]


problem.number("cubic_error_floor", points=0.5, rtol=1e-4, practice=False)
