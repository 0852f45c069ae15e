def outer_lines(w, b, v, c):
    raise NotImplementedError


def rogue_unit(low, high, x, shift):
    raise NotImplementedError
