problem = Problem("A sigmoid that is right in both tails", strand="basics", points=2)
SIZES = np.array([0, 1e-300, 1e-10, 1e-6, 1e-3, 0.1, 1, 5, 10, 15, 21, 27, 37, 100, 650, 700])


@problem.cases("sigmoid", count=42, rtol=1e-12, atol=0, plot=(-8, 8), keeps_arguments=True)
def twelve_digits(rng, size):
    """Is right to 12 digits for |z| ≤ 700, on arrays of any shape."""
    if size == 6:  # No stretch from 0 out to either tail may be weak.
        z = np.r_[SIZES, np.geomspace(1e-5, 1, 30).round(7), 1:40:0.25, 40:700:20]
        return [rng.permutation(np.r_[z, -z]).reshape(2, -1)]
    shape, reach = [(1,), (2,), (), (2, 3), (3, 1, 2)][size - 1], rng.choice([1, 30, 60, 700])
    return [np.array(rng.uniform(-reach, reach, shape).round(size // 3) + 0.0)]


@problem.check(keeps_arguments=True)
def stays_in_range(sigmoid):
    """Is finite and in [0, 1] for every finite z, and a huge entry leaves the others alone."""
    far = np.array([np.finfo(float).max, 1e160, 1e19, 1e5, 1500, 746, 710, 709.5, 701, *SIZES])
    for z in (np.r_[far, -far], far, -far):
        for z_i, value in zip(z, sigmoid(z), strict=True):
            assert 0 <= value <= 1, f"At z = {z_i:g}, your sigmoid gives {value}."
            assert z_i or abs(value - 0.5) < 1e-12, (
                f"In an array that starts with {z[0]:g}, your sigmoid gives {value} at z = 0."
            )
