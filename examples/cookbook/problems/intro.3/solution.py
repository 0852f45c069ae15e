def average(numbers):
    if not numbers:
        raise ValueError("there are no numbers")
    return sum(numbers) / len(numbers)
