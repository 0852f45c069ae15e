"""The first power is `base**0`."""


def powers(base):
    power = 1
    while True:
        power *= base
        yield power
