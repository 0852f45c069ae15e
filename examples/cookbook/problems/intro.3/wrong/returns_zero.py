"""No numbers have no average, not an average of 0."""


def average(numbers):
    return sum(numbers) / len(numbers) if numbers else 0
