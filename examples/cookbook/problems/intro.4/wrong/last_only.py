"""Each number replaces the total. Add it instead."""


def read_total():
    while line := input():
        total = int(line)
    return total
