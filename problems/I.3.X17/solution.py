def outer_lines(w, b, v, c):
    constant = (w == 0) & (b > 0)
    return tuple(
        (v[on] @ w[on], v[on] @ b[on] + c) for on in [(w < 0) | constant, (w > 0) | constant]
    )


def rogue_unit(low, high, x, shift):
    edge = np.clip(x, low, high)
    w = 1 / (x - edge)  # The unit is 0 at the edge, and 1 at x.
    return w, -w * edge, shift


extrapolation_reply = r"""The theorem promises a good network for each compact set, such as
$[-\pi, \pi]$, and the real line is not compact: a longer interval needs another network. No finite
ReLU network can do it. Past its last fold it is a straight line, which either runs off to infinity
or is constant, and a constant misses the sine by at least 1 again and again. Even on a compact set,
the theorem says only that good weights exist, not that training finds them."""
