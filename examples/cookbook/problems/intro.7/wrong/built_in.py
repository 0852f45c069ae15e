"""Add the first number to the total of the rest."""


def total(numbers):
    return sum(numbers)
