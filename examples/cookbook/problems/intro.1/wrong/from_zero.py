"""`range(n)` starts at 0, so the first line is empty."""


def triangle(n):
    for length in range(n):
        print("*" * length)
